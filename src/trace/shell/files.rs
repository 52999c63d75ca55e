//! What the shell knows about the files that a command opens, writes and finds.

use super::Interpreter;
use super::changes::Hazards;
use super::copies::Made;
use crate::action::{Access, Changes, Effect, Extent, FileUse, Finder, Printed};
use crate::disk::FileKind;
use crate::paths::glob::Glob;
use crate::paths::path;
use crate::text::Slices;
use crate::trace::program::Shell;
use crate::trace::{THROUGH_NEW_LINK, Traced};
use crate::value::hole::{self, Found};

/// A file that a redirect has opened.
#[derive(Clone, Copy)]
pub struct Descriptor<'a> {
    /// A hole if bash picks it.
    pub number: &'a str,
    pub path: &'a str,
    pub directories: &'a [&'a str],
}

/// These hold for the whole command, since the disk does not forget what a subshell did.
#[derive(Default)]
pub struct Files<'a> {
    /// All that may be open. A later entry for a number does not hide an earlier one.
    pub descriptors: Vec<Descriptor<'a>>,
    /// How many times `exec` has kept them open.
    pub lasting: usize,
    /// It may have replaced the standard input.
    pub has_new_input: bool,
    pub changes: Changes,
    /// Git has done more than read.
    pub has_changed_repository: bool,
    /// The last names of the links that were made, each with its target.
    pub links: Vec<(&'a str, &'a str)>,
    pub made: Vec<Made<'a>>,
    /// The last names of what was written.
    pub written: Vec<&'a str>,
    pub hazards: Hazards<'a>,
    /// One bit for each finder whose names may lie outside the project.
    pub outside_finders: u32,
    pub word_finders: u32,
    pub listing_finders: u32,
    /// Each with the command that it comes from.
    finders: Vec<(&'a str, &'a Finder<'a>)>,
}

/// The descriptor that a path stands for, if it is one of the command's own.
fn descriptor<'a>(components: &[&'a str]) -> Option<&'a str> {
    match *components {
        ["proc", "self", "fd", number] | ["proc", "self", "task", _, "fd", number] => Some(number),
        _ => None,
    }
}

/// What is left of a path if a variable is unset or a program prints nothing, as in `$none/etc/shadow`.
fn without_empty_folders(file: &FileUse) -> Option<String> {
    let (folders, name) = file.path.rsplit_once('/').filter(|_| hole::within(file.path))?;
    let is_plain_read = file.access == Access::Read && matches!(file.extent, Extent::Itself);
    let may_be_empty = |(at, folder): (usize, &str)| match folder {
        hole::text::INHERITED => is_plain_read,
        hole::text::WORD | hole::text::NUMBER => at == 0 && (is_plain_read || file.access.writes()),
        _ => false,
    };
    let left = folders.split('/').enumerate().map(|one| if may_be_empty(one) { "" } else { one.1 });
    Some(left.chain([name]).collect::<Vec<_>>().join("/")).filter(|path| path != file.path)
}

impl Files<'_> {
    /// Grows when a loop's next round could see something new.
    pub fn vagueness(&self) -> usize {
        self.changes as usize
            + usize::from(self.has_changed_repository)
            + usize::from(self.has_new_input)
            + self.descriptors.len().min(16)
            + self.links.len().min(1)
            + self.hazards.vagueness()
            + self.written.len().min(1)
    }
}

impl<'a> Interpreter<'a, '_, '_> {
    pub(super) fn use_file(&mut self, file: FileUse<'a>, typed: &'a str) -> Traced {
        if let Some(path) = without_empty_folders(&file) {
            self.use_file(FileUse { path: self.around.concat(&[&path]), glob: None, ..file }, typed)?;
        }
        let directories = if file.path.starts_with('/') { &[""] } else { file.directories };
        let is_special = |start: &&str| {
            start.starts_with("/dev") || start.starts_with("/proc") || hole::has(start, hole::is_found)
        };
        if !directories.iter().any(is_special)
            && !path::components(file.path).any(|name| matches!(name, "dev" | "proc"))
        {
            return self.use_ordinary(file, typed);
        }
        directories.iter().try_for_each(|directory| {
            let path = path::absolute(directory, file.path, self.around.arena);
            self.use_device(FileUse { path, glob: None, ..file }, self.files.descriptors.len(), typed)
        })
    }

    /// A device stands for what is open on it, among the first `open` descriptors.
    fn use_device(&mut self, file: FileUse<'a>, open: usize, typed: &'a str) -> Traced {
        self.sink.spend(2 * file.path.len() + 16 * open)?;
        let components = path::resolve("", file.path, self.around.arena);
        let is_copied = matches!(file.extent, Extent::Copy { .. });
        let Some(number) = descriptor(components).filter(|_| !is_copied) else {
            let is_empty = matches!(components, ["dev", "null"])
                || matches!(components, ["dev", "zero" | "random" | "urandom"]) && !file.access.writes();
            return if is_empty && !is_copied && file.access != Access::Remove {
                Ok(())
            } else {
                self.use_ordinary(file, typed)
            };
        };
        // An output option may add any text to what the command prints.
        if self.frame.is_captured && file.access.writes() && number != "2" {
            self.print(hole::text::ANY);
        }
        for (index, opened) in self.files.descriptors.clone().into_iter().enumerate().take(open) {
            if opened.number == number || hole::within(number) || hole::within(opened.number) {
                for directory in opened.directories {
                    let path = path::absolute(directory, opened.path, self.around.arena);
                    self.nested(|shell| shell.use_device(FileUse { path, ..file }, index, typed))?;
                }
            }
        }
        let is_opened = self.files.descriptors.iter().take(open).any(|opened| opened.number == number);
        let is_standard = matches!(number, "1" | "2") || number == "0" && !file.access.writes();
        // A program may open its input anew, and then writes that file.
        if (is_standard || is_opened && number != "0") && file.access != Access::Remove {
            Ok(())
        } else {
            self.use_ordinary(file, typed)
        }
    }

    fn use_ordinary(&mut self, mut file: FileUse<'a>, typed: &'a str) -> Traced {
        // Only writes that were judged can add a name to a guarded folder.
        file.changes =
            if matches!(file.extent, Extent::Matches) { Changes::None } else { self.files.changes };
        (file.is_after_link, file.is_racing) = (!self.files.links.is_empty(), self.files.hazards.is_racing());
        if file.is_after_link {
            self.through_links(&file, typed)?;
            if let Extent::Copy { to, .. } = file.extent {
                self.through_links(&FileUse { path: to, extent: Extent::Itself, ..file }, typed)?;
            }
        }
        if matches!(file.extent, Extent::Walk(_))
            && file.changes == Changes::Unknown
            && self.around.disk.is_some()
        {
            file.is_folder |= self.has_made(&file, file.path, |made| made.is_folder || made.is_filled);
        }
        // A name from `mktemp` that was written as a file is no folder.
        if matches!(file.extent, Extent::Walk(_))
            && file.path.ends_with(hole::WORD)
            && !file.is_folder
            && self.has_made(&file, file.path, |made| !made.is_folder && !made.is_filled)
        {
            file.extent = Extent::Itself;
        }
        // What a redirect has made is a file, whatever has run since.
        if matches!(file.extent, Extent::Walk(_)) && self.state.get(self.content_key(file.path)).is_some() {
            file.changes = file.changes.min(Changes::Known);
        }
        if !file.path.is_ascii() {
            self.fill_finder(&mut file, typed)?;
        }
        self.sink.emit(Effect::File(self.around.arena.alloc(file)), typed)?;
        self.check_hazards(&file, typed)?;
        if file.access.writes() {
            self.copy_into_made(&file, typed)?;
            self.copy_made(&file, typed)?;
            self.copy_found(&file, typed)?;
            self.note_made(&file);
            self.note_write(&file, typed)?;
        }
        Ok(())
    }

    /// A use that may go through a new link is unclear, and the guards see it at the link's target too.
    fn through_links(&mut self, file: &FileUse<'a>, typed: &'a str) -> Traced {
        let (arena, start) = (self.around.arena, self.around.directory);
        let follows_last = file.is_folder || !matches!(file.access, Access::Remove | Access::Name);
        for directory in file.directories {
            let whole = path::absolute(directory, file.path, arena);
            self.sink.spend(self.files.links.len() * whole.len())?;
            let mut at =
                if whole.starts_with(start) && whole.byte(start.len()) == b'/' { start.len() } else { 0 };
            for name in path::components(whole.after(at)) {
                let (folder, rest) = (whole.before(at), whole.after(at + name.len()));
                at += name.len() + 1;
                let is_followed = !matches!(name, "" | "." | "..") && (follows_last || !rest.is_empty());
                let is_it = |(link, _): &&(&str, &str)| is_followed && Glob::of_value(link).overlaps(name);
                let Some(&(_, target)) = self.files.links.iter().rfind(is_it) else { continue };
                self.sink.unclear(typed, THROUGH_NEW_LINK)?;
                let path = self.around.concat(&[path::absolute(folder, target, arena), rest]);
                if !hole::has(path, hole::is_unbounded) {
                    self.sink
                        .emit(Effect::File(arena.alloc(FileUse { path, glob: None, ..*file })), typed)?;
                }
            }
        }
        Ok(())
    }

    /// Whether a word starts with a found name that may start at the root.
    pub(super) fn may_find_absolute_path(&self, text: &str) -> bool {
        let found = text.chars().next().and_then(Found::of);
        found.and_then(|found| self.files.finders.get(found.finder)).is_some_and(|(_, finder)| {
            let is_absolute =
                |root: &&str| root.starts_with(|first| first == '/' || hole::is_unbounded(first));
            finder.prints == Printed::WithRoot && finder.roots.iter().any(is_absolute)
        })
    }

    /// Gives the use the finder of its first hole for found names. Other such holes may be anything.
    fn fill_finder(&mut self, file: &mut FileUse<'a>, typed: &'a str) -> Traced {
        if let Extent::Copy { to, .. } = &mut file.extent {
            *to = self.around.concat(&[
                &to.replace(|one| hole::is_found(one) && !file.path.contains(one), hole::text::ANY)
            ]);
        }
        let Some(found) = Found::within(file.path) else { return Ok(()) };
        let is_other = |one| hole::is_found(one) && one != found.hole();
        file.path = self.around.concat(&[&file.path.replace(is_other, hole::text::ANY)]);
        file.finder = self.files.finders.get(found.finder).map(|&(_, finder)| finder);
        // A finder's whole output may be empty, and then the rest of the word is the path.
        let rest = self.around.concat(&[&file.path.replace(hole::is_found, "")]);
        if found.is_single || rest.is_empty() {
            return Ok(());
        }
        self.use_ordinary(FileUse { path: rest, finder: None, ..*file }, typed)
    }

    fn note_write(&mut self, file: &FileUse<'a>, typed: &'a str) -> Traced {
        self.files.changes = self.files.changes.max(Changes::Known);
        let name = |path: &'a str| path.trim_end_matches('/').base_name();
        match file.extent {
            Extent::Copy { to, .. } => self.note_name(name(to), typed)?,
            Extent::Patch { .. } | Extent::Archive { .. } => {
                self.files.changes = Changes::Unknown;
                self.files.written.push(name(file.path));
                return Ok(());
            }
            Extent::Itself | Extent::Filled | Extent::Walk(_) => {}
            Extent::Listing(_) | Extent::Shallow | Extent::Matches | Extent::Workplace | Extent::Checkout => {
            }
        }
        self.note_name(name(file.path), typed)
    }

    /// The name under which the state keeps a file's content, so that it is joined and undone as a variable is.
    pub(super) fn content_key(&self, path: &str) -> &'a str {
        let directory = if path.starts_with('/') { &[] } else { self.state.directories };
        self.around.concat(&["/", &directory.join("\0"), "\0", path.without_dot_slash()])
    }

    pub(super) fn content_of(&self, path: &str) -> Option<&'a str> {
        self.around.budget.spend(self.files.written.len() * path.len());
        let may_be_it = |name: &&&str| Glob::of_value(name).overlaps(path.base_name());
        match self.files.written.iter().filter(may_be_it).count() {
            _ if self.is_written_under_other_name(path) => Some(hole::text::ANY),
            0 => None,
            1 => Some(self.state.get(self.content_key(path)).map_or(hole::text::ANY, |content| content.text)),
            _ => Some(hole::text::ANY),
        }
    }

    pub(super) fn register(&mut self, finder: Finder<'a>, is_single: bool) -> &'a str {
        let is_nested = |text: &&str| hole::has(text, hole::is_found);
        if finder.roots.iter().chain(finder.directories).any(is_nested) {
            return hole::text::ANY;
        }
        let finder = &*self.around.arena.alloc(Finder { changes: self.files.changes, ..finder });
        // A loop's body is followed more than once, and comes to the same finders.
        let is_same = |(place, known): &(&str, &Finder)| {
            std::ptr::eq(*place, self.sink.place)
                && (known.roots, known.directories, known.changes)
                    == (finder.roots, finder.directories, finder.changes)
                && known.search.filter.selects == finder.search.filter.selects
        };
        self.around.budget.spend(64 * self.files.finders.len() * finder.search.filter.selects.size());
        let place = self.files.finders.iter().position(is_same).unwrap_or(self.files.finders.len());
        let hole = Found { finder: place, is_single }.hole();
        if place == self.files.finders.len() && hole != hole::ANY {
            let site = self.site();
            self.files.outside_finders |=
                if finder.roots.iter().all(|root| site.is_in_project(root)) { 0 } else { 1 << place };
            let is_missing = |root: &&'a str| {
                let path = path::absolute(site.directories.first().unwrap_or(&""), root, self.around.arena);
                self.around
                    .disk
                    .is_some_and(|disk| !hole::within(path) && disk.kind(path) == FileKind::Missing)
            };
            self.files.word_finders |=
                u32::from(finder.search.depth == 0 && finder.roots.iter().any(is_missing)) << place;
            self.files.listing_finders |= u32::from(finder.search.depth > 0) << place;
            self.files.finders.push((self.sink.place, finder));
        }
        self.around.concat(&[hole.encode_utf8(&mut [0; 4])])
    }
}
