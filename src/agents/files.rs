//! Small looks at the disk, and text as agents' tools take it.

use crate::disk::{Disk, FileKind, links};
use crate::limits::REQUEST_BYTES;
use crate::paths::given::{join, parent};

/// What JavaScript's `trim` takes away.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

/// Where a path leads, or the path itself if that cannot be told.
pub fn real(disk: &dyn Disk, path: &str) -> String {
    links::resolve(disk, path).unwrap_or_else(|| path.into())
}

/// A file's text. `None` if it cannot be read, or is past the limit.
pub fn text(disk: &dyn Disk, path: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&disk.read(path, REQUEST_BYTES)?).into_owned())
}

/// A folder's entries. One that cannot be read has none.
pub fn entries(disk: &dyn Disk, folder: &str) -> Vec<(String, FileKind)> {
    let mut entries = Vec::new();
    disk.list(folder, &mut |name, kind| entries.push((name.to_owned(), kind)));
    entries
}

/// The directory and each folder above it, up to the top of its repository if it is in one.
pub fn project_folders<'a>(disk: &dyn Disk, directory: &'a str) -> Vec<&'a str> {
    let mut folders: Vec<&str> = std::iter::successors(Some(directory), |folder| parent(folder)).collect();
    let top = folders.iter().position(|folder| disk.kind(&join(folder, ".git")) != FileKind::Missing);
    folders.truncate(top.unwrap_or(0) + 1);
    folders
}

/// The text as one word of bash.
pub fn quoted(text: &str) -> String {
    let is_plain =
        !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-./".contains(&byte));
    if is_plain { text.into() } else { ["'", &text.replace("'", "'\\''"), "'"].concat() }
}
