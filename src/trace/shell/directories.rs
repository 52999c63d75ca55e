//! Changes of the working directory.

use super::Interpreter;
use super::state::LAST_MOVE;
use crate::action::{Access, Changes, FileUse};
use crate::paths::path;
use crate::programs::Builtin;
use crate::text::Slices;
use crate::trace::Traced;
use crate::trace::program::Shell;
use crate::value::{Argument, hole};

impl<'a> Interpreter<'a, '_, '_> {
    pub(super) fn cd(&mut self, builtin: Builtin, arguments: &[Argument<'a>], typed: &'a str) -> Traced {
        let home = Argument::new(self.lookup("HOME"), typed);
        let is_physical = arguments.first().is_some_and(|word| word.text == "-P");
        // `dirs -c` may have emptied the stack, and then `popd` fails.
        let is_computed = builtin == Builtin::Popd;
        let back = self
            .way_back(builtin)
            .map(|directory| Argument { is_computed, ..Argument::new(directory, typed) });
        let target = match arguments {
            [] if builtin == Builtin::Popd => back.as_ref(),
            [word] if word.text == "-" && builtin == Builtin::Cd => back.as_ref(),
            [] if builtin == Builtin::Cd => Some(&home),
            [target] if !target.text.starts_with(['-', '+']) && builtin != Builtin::Popd => Some(target),
            [option, target]
                if "-- -L -P".lists(option.text) && target.text != "-" && builtin == Builtin::Cd =>
            {
                Some(target)
            }
            _ => None,
        };
        let is_followed = |target: &&Argument| {
            self.state.get("CDPATH").is_none() && !(is_physical && target.text.holds(".."))
        };
        let from = self.state.directories;
        match target.filter(is_followed) {
            Some(target) => self.change_directory(target, typed, true)?,
            None => {
                arguments
                    .iter()
                    .try_for_each(|word| self.file(FileUse::new(word.text, Access::Name), word.typed))?;
                self.state.enter(&[], true);
            }
        }
        let mark = if builtin == Builtin::Pushd { "pushd" } else { "" };
        let last_move = match (from, self.state.directories) {
            ([from], [to]) => self.around.concat(&[mark, "\0", to, "\0", from]),
            _ => "",
        };
        self.state.set(LAST_MOVE, last_move);
        Ok(())
    }

    /// Where `cd -` or `popd` leads, if it undoes the last change of directory.
    fn way_back(&self, builtin: Builtin) -> Option<&'a str> {
        let (mark, rest) = self.state.get(LAST_MOVE)?.text.cut(0)?;
        let (to, from) = rest.cut(0).filter(|_| !hole::within(rest))?;
        let is_untouched = ["OLDPWD", "DIRSTACK", "PWD"].iter().all(|name| self.state.get(name).is_none());
        let is_undone = builtin == Builtin::Cd || !mark.is_empty();
        (is_untouched && is_undone && self.state.directories == [to]).then_some(from)
    }

    /// The shell resolves `..` in its own path. Any other program leaves that to the kernel.
    pub(super) fn change_directory(
        &mut self,
        target: &Argument<'a>,
        typed: &'a str,
        is_shell: bool,
    ) -> Traced {
        self.file(FileUse { is_folder: true, ..FileUse::new(target.text, Access::Name) }, typed)?;
        let (arena, disk) = (self.around.arena, self.around.disk);
        let (mut directories, has_absolute) = (self.around.list(), self.may_find_absolute_path(target.text));
        for &from in self.state.directories {
            self.sink.spend(4 * (from.len() + target.text.len()))?;
            // With an empty word, the shell stays where it is.
            directories.extend((target.text == hole::text::INHERITED).then_some(from));
            directories.extend(has_absolute.then(|| self.around.concat(&["/", target.text])));
            directories.push(match () {
                () if hole::has(target.text, hole::is_found) => path::absolute(from, target.text, arena),
                () if target.text.starts_with(hole::is_unbounded)
                    || target.splits && target.text.contains(hole::is_unbounded) =>
                {
                    path::join(&[target.text], arena)
                }
                () if is_shell || target.text.starts_with('/') => {
                    path::join(path::resolve(from, target.text, arena), arena)
                }
                () => self.around.concat(&[from, "/", target.text]),
            });
        }
        if is_shell && target.is_optional {
            directories.push(self.lookup("HOME"));
        }
        if is_shell && target.text.holds("..") {
            directories.extend(
                self.state.directories.iter().filter_map(|from| self.physical_fallback(from, target.text)),
            );
        }
        directories.dedup();
        let exists = |directory: &&'a str| disk.is_some_and(|disk| disk.is_folder(directory));
        let may_fail = self.files.changes != Changes::None
            || self.files.hazards.is_beside_later_code
            || target.is_computed
            || target.text.holds("/..")
            || !directories.iter().all(exists);
        // A folder that is entered by its path is the one that has this path now.
        if !self.files.hazards.moved.is_empty() && !self.has_lost_its_way(self.state.directories) {
            let is_entered = |folder: &[&str]| {
                directories.iter().any(|own| path::below(path::resolve("", own, arena), folder).is_some())
            };
            self.files.hazards.moved.retain(|folder| !is_entered(folder));
        }
        self.state.enter(directories.into_bump_slice(), may_fail);
        Ok(())
    }

    /// Where the kernel takes a `..` after a link. Bash goes there if its own path leads nowhere, or has no links in it.
    fn physical_fallback(&self, from: &'a str, target: &'a str) -> Option<&'a str> {
        let (arena, disk) = (self.around.arena, self.around.disk?);
        self.around.budget.spend(4000);
        let logical = disk.resolve(path::join(path::resolve(from, target, arena), arena))?;
        let physical = disk.resolve(path::absolute(from, target, arena))?.components;
        (physical != logical.components).then(|| path::join(physical, arena))
    }
}
