//! Files that the command makes, which a later copy takes along although the disk does not show them yet.

use super::Interpreter;
use crate::action::{Access, Effect, Extent, FileUse};
use crate::disk::FileKind;
use crate::paths::path;
use crate::text::Slices;
use crate::trace::{Surroundings, Traced};
use crate::value::hole;
use std::cell::OnceCell;

#[derive(Clone, Copy)]
pub struct Made<'a> {
    /// From the root, with its links not followed yet.
    path: &'a str,
    /// Where it leads, once that has been needed.
    real: &'a OnceCell<&'a [&'a str]>,
    pub is_folder: bool,
    /// It may hold files that are not noted.
    pub is_filled: bool,
    /// The folder on the disk that those files come from, if that is known.
    pub origin: Option<&'a str>,
}

impl<'a> Interpreter<'a, '_, '_> {
    pub(super) fn note_made(&mut self, file: &FileUse<'a>) {
        for directory in file.directories.iter().filter(|_| file.access == Access::Write) {
            let (paths, is_filled) = match file.extent {
                Extent::Itself => ([Some(file.path), None], false),
                Extent::Filled => ([Some(file.path), None], true),
                Extent::Walk(_)
                | Extent::Listing(_)
                | Extent::Shallow
                | Extent::Matches
                | Extent::Workplace
                | Extent::Checkout => return,
                Extent::Patch { .. } | Extent::Archive { .. } => ([Some("."), None], true),
                Extent::Copy { is_recursive, .. } => {
                    let name = file.path.trim_end_matches('/').base_name();
                    (self.destinations(file, directory, name), is_recursive || hole::within(name))
                }
            };
            let origin = matches!(file.extent, Extent::Copy { is_recursive: true, .. })
                .then(|| path::absolute(directory, file.path, self.around.arena))
                .filter(|source| self.around.disk.is_some_and(|disk| disk.is_folder(source)));
            for text in paths.into_iter().flatten() {
                self.add_made(directory, text, file.is_folder, is_filled, origin);
            }
        }
    }

    fn add_made(
        &mut self,
        directory: &str,
        text: &'a str,
        is_folder: bool,
        is_filled: bool,
        origin: Option<&'a str>,
    ) {
        let path = path::absolute(directory, text, self.around.arena);
        let real = self.around.arena.alloc(OnceCell::new());
        self.files.made.push(Made { path, real, is_folder, is_filled, origin });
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

    /// Where a path leads, as far as the disk tells.
    fn real(&self, directory: &str, path: &'a str) -> &'a [&'a str] {
        let Surroundings { arena, budget, disk, .. } = *self.around;
        let whole = path::absolute(directory, path, arena);
        budget.spend(256 + 8 * whole.len());
        disk.and_then(|disk| disk.resolve(whole))
            .map_or_else(|| path::resolve("", whole, arena), |real| real.components)
    }

    fn place_of(&self, made: &Made<'a>) -> &'a [&'a str] {
        made.real.get_or_init(|| self.real("", made.path))
    }

    /// Whether the command has made such a thing at this path, whatever its name looks like.
    pub(super) fn has_made(&self, file: &FileUse<'a>, path: &'a str, is_wanted: fn(&Made) -> bool) -> bool {
        self.is_made(file.directories, path, &is_wanted)
    }

    /// Whether the command has written this file through a link, or this is a link to a file that it has written.
    pub(super) fn is_written_under_other_name(&self, path: &str) -> bool {
        let has_other_name = |made: &Made| made.path.base_name() != path.base_name();
        self.is_made(self.state.directories, self.around.concat(&[path]), &has_other_name)
    }

    fn is_made(&self, directories: &[&str], path: &'a str, is_wanted: &dyn Fn(&Made) -> bool) -> bool {
        self.around.budget.spend(16 * self.files.made.len() * directories.len());
        let wanted = || self.files.made.iter().filter(|made| is_wanted(made));
        wanted().next().is_some()
            && directories
                .iter()
                .map(|directory| self.real(directory, path))
                .any(|real| wanted().any(|made| self.place_of(made) == real))
    }

    /// A destination that looks like a file's name may be a folder that the command has made.
    pub(super) fn copy_into_made(&mut self, file: &FileUse<'a>, typed: &'a str) -> Traced {
        let Extent::Copy { to, is_into_folder: false, is_recursive, filter } = file.extent else {
            return Ok(());
        };
        if !path::has_extension(to.base_name()) || !self.has_made(file, to, |made| made.is_folder) {
            return Ok(());
        }
        let extent = Extent::Copy { to, is_into_folder: true, is_recursive, filter };
        self.sink.emit(Effect::File(self.around.arena.alloc(FileUse { extent, ..*file })), typed)
    }

    /// Writes the copy of each file that the command has made in the source.
    pub(super) fn copy_made(&mut self, file: &FileUse<'a>, typed: &'a str) -> Traced {
        let Extent::Copy { to, is_recursive, .. } = file.extent else { return Ok(()) };
        let (own_name, count) = (file.path.trim_end_matches('/').base_name(), self.files.made.len());
        let is_known = |text: &&str| !hole::has(text, hole::is_unbounded);
        for directory in
            file.directories.iter().filter(|_| count > 0 && is_known(&file.path) && is_known(&to))
        {
            let source = self.real(directory, file.path);
            let has_holes = hole::within(file.path);
            self.sink.spend(16 * count)?;
            for index in 0..count {
                let Some(&made) = self.files.made.get(index) else { break };
                // Behind a glob, the disk has not told where links lead.
                self.sink.spend(if has_holes { 64 + 4 * made.path.len() } else { 0 })?;
                let named = has_holes.then(|| path::resolve("", made.path, self.around.arena));
                let place =
                    named.filter(|named| path::overlaps(named, source)).unwrap_or(self.place_of(&made));
                let is_taken = match place.len().cmp(&source.len()) {
                    std::cmp::Ordering::Less => made.is_filled,
                    std::cmp::Ordering::Equal => made.is_filled || hole::within(own_name),
                    std::cmp::Ordering::Greater => is_recursive,
                };
                if !is_taken || !path::overlaps(place, source) || !place.iter().all(is_known) {
                    continue;
                }
                let matched = place.get(source.len().wrapping_sub(1)).filter(|name| !hole::within(name));
                let name = if hole::within(own_name) { matched.copied().unwrap_or(".") } else { own_name };
                let below = place.get(source.len()..).unwrap_or_default();
                let extent = if made.is_filled { Extent::Filled } else { Extent::Itself };
                let destinations = self.destinations(file, directory, name);
                for start in destinations.into_iter().take(1 + usize::from(is_recursive)).flatten() {
                    let path = self.around.joined([start].into_iter().chain(below.iter().copied()), "/");
                    let (directories, is_folder) = (std::slice::from_ref(directory), made.is_folder);
                    let copy =
                        FileUse { path, directories, extent, is_folder, glob: None, splits: false, ..*file };
                    self.use_file(copy, typed)?;
                    if let Some(origin) = made.origin {
                        let inside = source.get(place.len()..).unwrap_or_default();
                        self.copy_origin(origin, inside, copy, file, typed)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// A finder may also find each file that the command has made.
    pub(super) fn copy_found(&mut self, file: &FileUse<'a>, typed: &'a str) -> Traced {
        let (Extent::Copy { to, is_into_folder, filter, .. }, Some(_)) = (file.extent, file.finder) else {
            return Ok(());
        };
        self.sink.spend(16 * self.files.made.len())?;
        let files = self.files.made.iter().filter(|made| !made.is_folder && !hole::within(made.path));
        for path in files.map(|made| made.path).collect::<Vec<_>>() {
            let to = self.around.concat(&[&to.replace(hole::is_found, path.base_name())]);
            let extent = Extent::Copy { to, is_into_folder, is_recursive: false, filter };
            let copy = FileUse { path, extent, finder: None, ..*file };
            self.sink.emit(Effect::File(self.around.arena.alloc(copy)), typed)?;
        }
        Ok(())
    }

    /// A copy of a copy takes the files of the first source. `inside` leads from there to the source of `second`.
    fn copy_origin(
        &mut self,
        origin: &'a str,
        inside: &[&'a str],
        written: FileUse<'a>,
        second: &FileUse<'a>,
        typed: &'a str,
    ) -> Traced {
        let Extent::Copy { filter, .. } = second.extent else { return Ok(()) };
        let source = self.around.joined([origin].into_iter().chain(inside.iter().copied()), "/");
        let is_folder = self.around.disk.is_some_and(|disk| disk.is_folder(source));
        let (path, extent) = if is_folder {
            let to = written.path;
            self.add_made(written.directories.first().unwrap_or(&""), to, true, true, Some(source));
            (
                self.around.concat(&[source, "/."]),
                Extent::Copy { to, is_into_folder: true, is_recursive: true, filter },
            )
        } else {
            (source, second.extent)
        };
        let copy = FileUse { path, extent, is_folder: false, ..written };
        self.sink.emit(Effect::File(self.around.arena.alloc(copy)), typed)
    }
}
