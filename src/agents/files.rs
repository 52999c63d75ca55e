//! Paths as agents' tools take them, and small looks at the disk.

use crate::disk::{Disk, FileKind};
use crate::paths::windows;
use crate::text::Slices;

pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || windows::is_absolute(path)
}

/// What JavaScript's `trim` takes away.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

pub fn join(folder: &str, name: &str) -> String {
    [folder.trim_end_matches('/'), "/", name].concat()
}

/// Not normalised, since `link/..` depends on the link. To a file tool, `~` is a plain name.
pub fn absolute(path: &str, directory: &str) -> String {
    if is_absolute(path) { path.into() } else { join(directory, path) }
}

/// The path with its `.` and `..` worked out, whatever links there are.
pub fn normalised(path: &str, directory: &str) -> String {
    let mut normal = String::new();
    for name in absolute(path, directory).split(['/', '\\']) {
        match name {
            "" | "." => {}
            ".." => normal.truncate(normal.rfind('/').unwrap_or(0)),
            _ => normal.extend(["/", name]),
        }
    }
    normal
}

/// The part of `path` below `folder`, which is empty for the folder itself.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

pub fn parent(path: &str) -> Option<&str> {
    path.rfind(['/', '\\']).filter(|_| path.len() > 1).map(|slash| path.before(slash.max(1)))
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
