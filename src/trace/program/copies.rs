//! What a program that copies, moves or links files does to them.

use super::Process;
use crate::action::{Access, Extent, FileUse};
use crate::disk::FileKind;
use crate::paths::filter::Filter;
use crate::paths::path;
use crate::programs::{Role, Use};
use crate::text::Slices;
use crate::trace::Traced;
use crate::value::Argument;

impl<'a: 'r, 'r> Process<'a, 'r, '_> {
    /// A relative target starts in the link's folder, which is the destination or the one above it. With `-r` it
    /// starts in the working directory.
    pub(super) fn link_target(&mut self, target: &Argument<'a>, typed: &'a str) -> Traced {
        let is_relative = !target.text.starts_with('/') && !target.is_computed;
        let Some(to) =
            self.call.with_role(Role::Destination).next().filter(|to| is_relative && !to.value.is_computed)
        else {
            return self.operand(target, typed, FileUse::new("", Access::Read));
        };
        let to = to.value.text;
        [".", to, &[to.before(to.len() - to.base_name().len()), "."].concat()].iter().try_for_each(|folder| {
            let path = self.around.concat(&[folder, "/", target.text]);
            self.shell.file(FileUse::new(path, Access::Mention), typed)
        })
    }

    /// Each source of `cp`, `mv` or `ln` is written at the destination.
    pub(super) fn copies(&mut self) -> Traced {
        for destination in self.call.with_role(Role::Destination) {
            let is_source = |one: &&Use| {
                one.start != destination.start
                    && one.role != Role::Destination
                    && (one.role.reads() || one.role.writes())
            };
            let sources = self.call.operands().filter(is_source).collect::<Vec<_>>();
            self.shell.sink().spend(64 * sources.len())?;
            let (to, typed) = (destination.value, self.typed(destination));
            let file = FileUse { writer: Some(self.own_run()), ..FileUse::new("", Access::Write) };
            if to.may_be_many() || sources.is_empty() {
                self.operand(&to, typed, file)?;
            }
            // An option that the row lacks may take a source as its value.
            let has_several = sources.first().map(|one| one.start) != sources.last().map(|one| one.start)
                && self.call.unknown_option.is_none();
            let is_into_folder = !destination.is_operand() || has_several || to.text.ends_with('/');
            let filter = if self.call.has(Role::Exclude) {
                self.around.arena.alloc(self.search().filter)
            } else {
                &Filter::NONE
            };
            let may_rename = destination.is_operand() && !has_several && self.may_be_missing(to.text);
            for source in &sources {
                let is_recursive =
                    self.call.has(Role::Recursive) || matches!(source.role, Role::Tree | Role::Remove);
                let extent = Extent::Copy { to: to.text, is_into_folder, is_recursive, filter };
                self.operand(&source.value, typed, FileUse { extent, ..file })?;
                self.copies_otherwise(source, may_rename, typed, FileUse { extent, ..file })?;
            }
            // One link is not made through another of the same call.
            for source in
                sources.iter().filter(|source| source.role == Role::Link).map(|source| source.value.text)
            {
                self.shell.link(to.text.trim_end_matches('/').base_name(), source, typed)?;
                self.shell.link(source.trim_end_matches('/').base_name(), source, typed)?;
            }
        }
        Ok(())
    }

    /// After a closing slash, rsync and BSD's `cp` copy only what a folder holds. Rsync also makes a missing
    /// destination a folder, unless it copies one file. With `may_rename`, any program may do so.
    fn copies_otherwise(
        &mut self,
        source: &Use<'a>,
        may_rename: bool,
        typed: &'a str,
        file: FileUse<'a>,
    ) -> Traced {
        let (Extent::Copy { to, is_into_folder, is_recursive: true, filter }, word) =
            (file.extent, &source.value)
        else {
            return Ok(());
        };
        let is_one_file = |directory: &&str| match self.around.disk {
            Some(disk) => {
                disk.kind(path::absolute(directory, word.text, self.around.arena)) == FileKind::File
            }
            None => path::has_extension(word.text.base_name()) && !word.is_computed,
        };
        let path = match source.role {
            Role::Tree | Role::Read if word.text.ends_with('/') => self.around.concat(&[word.text, "."]),
            Role::Tree if !is_into_folder && !self.shell.site().directories.iter().all(is_one_file) => {
                word.text
            }
            _ if may_rename && !self.shell.site().directories.iter().all(is_one_file) => {
                self.around.concat(&[word.text, "/."])
            }
            _ => return Ok(()),
        };
        let extent = Extent::Copy { to, is_into_folder: true, is_recursive: true, filter };
        self.shell.file(FileUse { path, extent, splits: word.splits, ..file }, typed)
    }

    /// Notes each folder that the program moves, and each link that it removes.
    pub(super) fn displaces(&mut self) {
        let is_link = |path: &'a str, directory: &str| {
            let whole = path::absolute(directory, path, self.around.arena);
            self.around.disk.is_some_and(|disk| disk.kind(whole) == FileKind::Link)
        };
        let (moves, directories) = (self.call.has(Role::Destination), self.shell.site().directories);
        for path in self.call.with_role(Role::Remove).map(|one| one.value.text) {
            let is_link = directories.iter().any(|directory| is_link(path, directory));
            if moves || is_link {
                self.shell.moves_away(path, is_link);
            }
        }
    }

    /// Whether a destination that seems to be a folder may be missing, and so become the source's new name.
    fn may_be_missing(&self, to: &'a str) -> bool {
        let (name, arena) = (to.trim_end_matches('/'), self.around.arena);
        let Some(disk) = self.around.disk.filter(|_| !matches!(name.base_name(), "" | "." | "..")) else {
            return false;
        };
        self.shell.site().directories.iter().any(|directory| {
            match disk.is_folder(path::absolute(directory, to, arena)) {
                true => self.shell.written(name).is_some(),
                false => to.ends_with('/'),
            }
        })
    }
}
