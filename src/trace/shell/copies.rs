//! Files that the command makes, which a later copy takes along although the disk does not show them yet.

use super::Interpreter;
use crate::action::{Access, Extent, FileUse};
use crate::disk::FileKind;
use crate::paths::path;
use crate::text::Slices;
use crate::trace::Traced;
use crate::value::hole;

#[derive(Clone, Copy)]
pub struct Made<'a> {
    path: &'a [&'a str],
    is_folder: bool,
    /// It may hold files that are not noted.
    is_filled: bool,
}

impl<'a> Interpreter<'a, '_, '_> {
    pub(super) fn note_made(&mut self, file: &FileUse<'a>) {
        for directory in file.directories.iter().filter(|_| file.access == Access::Write) {
            let (paths, is_filled) = match file.extent {
                Extent::Itself => ([Some(file.path), None], false),
                Extent::Filled => ([Some(file.path), None], true),
                Extent::Walk(_) => return,
                Extent::Patch { .. } | Extent::Archive { .. } => ([Some("."), None], true),
                Extent::Copy { is_recursive, .. } => {
                    let name = file.path.trim_end_matches('/').base_name();
                    (self.destinations(file, directory, name), is_recursive || hole::within(name))
                }
            };
            for text in paths.into_iter().flatten() {
                let path = path::resolve(directory, text, self.around.arena);
                self.files.made.push(Made { path, is_folder: file.is_folder, is_filled });
            }
        }
    }

    /// Where a copy may put a source of this name: in the destination, or in its place.
    fn destinations(&self, file: &FileUse<'a>, directory: &str, name: &str) -> [Option<&'a str>; 2] {
        let Extent::Copy { to, is_into_folder, .. } = file.extent else { return [None; 2] };
        let found =
            self.around.disk.and_then(|disk| disk.resolve(path::absolute(directory, to, self.around.arena)));
        let is_folder = is_into_folder
            || matches!(to.base_name(), "." | "..")
            || found.is_some_and(|found| found.kind == FileKind::Directory);
        let name = if name == ".." || hole::has(name, hole::is_unbounded) { "." } else { name };
        [Some(self.around.concat(&[to, "/", name])), (!is_folder).then_some(to)]
    }

    /// Whether the command has made a folder at this path, whatever its name looks like.
    pub(super) fn has_made_folder(&self, file: &FileUse<'a>) -> bool {
        file.directories.iter().any(|directory| {
            self.around.budget.spend(16 * self.files.made.len());
            let path = path::resolve(directory, file.path, self.around.arena);
            self.files.made.iter().any(|made| made.path == path && (made.is_folder || made.is_filled))
        })
    }

    /// Writes the copy of each file that the command has made in the source.
    pub(super) fn copy_made(&mut self, file: &FileUse<'a>, typed: &'a str) -> Traced {
        let Extent::Copy { to, is_recursive, .. } = file.extent else { return Ok(()) };
        let (own_name, count) = (file.path.trim_end_matches('/').base_name(), self.files.made.len());
        let is_known = |text: &&str| !hole::has(text, hole::is_unbounded);
        for directory in file.directories.iter().filter(|_| is_known(&file.path) && is_known(&to)) {
            let source = path::resolve(directory, file.path, self.around.arena);
            self.sink.spend(16 * count)?;
            for index in 0..count {
                let Some(&made) = self.files.made.get(index) else { break };
                let is_taken = match made.path.len().cmp(&source.len()) {
                    std::cmp::Ordering::Less => made.is_filled,
                    std::cmp::Ordering::Equal => made.is_filled || hole::within(own_name),
                    std::cmp::Ordering::Greater => is_recursive,
                };
                if !is_taken || !path::overlaps(made.path, source) || !made.path.iter().all(is_known) {
                    continue;
                }
                let matched = made.path.get(source.len().wrapping_sub(1)).filter(|name| !hole::within(name));
                let name = if hole::within(own_name) { matched.copied().unwrap_or(".") } else { own_name };
                let below = made.path.get(source.len()..).unwrap_or_default();
                let extent = if made.is_filled { Extent::Filled } else { Extent::Itself };
                let destinations = self.destinations(file, directory, name);
                for start in destinations.into_iter().take(1 + usize::from(is_recursive)).flatten() {
                    let path = self.around.joined([start].into_iter().chain(below.iter().copied()), "/");
                    let (directories, is_folder) = (std::slice::from_ref(directory), made.is_folder);
                    let copy =
                        FileUse { path, directories, extent, is_folder, glob: None, splits: false, ..*file };
                    self.use_file(copy, typed)?;
                }
            }
        }
        Ok(())
    }
}
