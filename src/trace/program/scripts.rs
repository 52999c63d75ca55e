//! The paths that a script of the project writes, as far as its name and its options tell.

use super::expansions::expanded;
use super::files::SEPARATORS;
use super::packages::is_unlisted_tool;
use super::{Process, Site};
use crate::action::{Access, FileUse, Layer};
use crate::disk::FileKind;
use crate::limits::Budget;
use crate::paths::glob::Glob;
use crate::paths::{path, protected};
use crate::programs::{ProgramOption, Risk, Role, Use, system_name, tasks};
use crate::text::Slices;
use crate::trace::{Surroundings, Traced};
use crate::value::hole;

const MANIFESTS: &str =
    "package.json deno.json pyproject.toml tox.ini composer.json justfile Rakefile Taskfile.yml";
/// Where monorepos keep their packages.
const PACKAGE_FOLDERS: &str = "packages apps libs services";

/// Whether a path's spelling shows that it may lie outside the project or be protected.
fn looks_guarded(path: &str) -> bool {
    path.starts_with(['/', '.']) || path.holds("../") || protected::is_name(path.base_name())
}

impl<'a> Site<'a> {
    /// A runner of scripts moves to the nearest folder that has a manifest.
    fn package_above(&self, directory: &'a str) -> Option<&'a str> {
        let Surroundings { arena, budget, disk, workspace, .. } = *self.around;
        let disk = disk.filter(|_| directory != workspace)?;
        let has_manifest = |folder: &&'a str| {
            MANIFESTS
                .split(' ')
                .any(|name| disk.kind(path::absolute(folder, name, arena)) != FileKind::Missing)
        };
        let folders = std::iter::successors(Some(directory), |path| Some(path.rsplit_once('/')?.0));
        folders.take_while(|_| budget.spend(8000)).find(has_manifest).filter(|top| *top != directory)
    }

    /// A path from each folder that such a runner may move to.
    pub(super) fn in_packages_above(&self, path: &'a str) -> Vec<&'a str> {
        let tops = self.directories.iter().filter_map(|directory| self.package_above(directory));
        tops.map(|top| path::absolute(top, path, self.around.arena)).collect()
    }

    /// Whether a word that only may be a written path counts as one. Any other is seldom a file, or harmless.
    pub(super) fn takes_for_path(&self, text: &str) -> bool {
        looks_guarded(text)
            || hole::has(text, |one| hole::is_unbounded(one) || hole::is_glob(one))
            || self.is_on_disk(text, true)
    }

    /// Nothing says that a tool without a row only reads a path. A word that starts with `.*` is a pattern.
    fn may_be_written_by_tool(&self, text: &str) -> bool {
        text != "."
            && !text.starts_with(".*")
            && (looks_guarded(text.without_dot_slash())
                || hole::has(text, hole::is_file_name)
                || self.is_on_disk(text, false))
    }

    /// Whether a relative path goes through a link, or with `or_exists`, whether there is anything at it.
    fn is_on_disk(&self, text: &str, or_exists: bool) -> bool {
        let Surroundings { arena, budget, disk, .. } = *self.around;
        let is_there = |directory: &&str| {
            let disk = disk.filter(|_| budget.spend(2000))?;
            let start = path::join(disk.resolve(arena.alloc_str(directory))?.components, arena);
            let found = disk.resolve(path::absolute(start, arena.alloc_str(text), arena))?;
            let exists = matches!(found.kind, FileKind::File | FileKind::Directory);
            Some(or_exists && exists || found.components != path::resolve(start, text, arena))
        };
        !text.is_empty() && self.directories.iter().any(|directory| is_there(directory) == Some(true))
    }
}

/// What a program's tasks do to the paths in its variables, as in `make clean DIR=out`.
pub(super) fn access_of_tasks(programs: &[Layer], budget: &Budget) -> Option<Access> {
    let calls =
        programs.iter().flat_map(|program| program.calls).filter(|call| budget.spend(4 * call.uses.len()));
    let names = calls.flat_map(|call| call.with_role(Role::Task)).map(|task| task.value.text);
    names.take_while(|name| budget.spend(256 + 16 * name.len())).find_map(tasks::access_of)
}

impl<'a: 'r, 'r> Process<'a, 'r, '_> {
    /// A word that is handed on to a script, which may write a path in it.
    pub(super) fn script_argument(&mut self, one: &Use<'a>, typed: &'a str) -> Traced {
        let Some((path, access)) = self.written_by_script(one) else {
            return self.mention(&one.value, typed, SEPARATORS);
        };
        // Writing is the job of a script such as `format`, and an output option writes on the side.
        let writer = tasks::access_of_option(self.option_and_value(one).0).is_none().then(|| self.own_run());
        let file = FileUse { writer, ..FileUse::new("", access) };
        self.operand(&one.value.with_text(path), typed, file)?;
        let others =
            if self.script_file().is_none() { self.shell.site().in_packages_above(path) } else { Vec::new() };
        others.into_iter().try_for_each(|path| self.shell.file(FileUse { path, ..file }, typed))
    }

    /// What follows a task's name may be its arguments, as in `just clean out` and `rake clean[out]`.
    pub(super) fn task_argument(&mut self, one: &Use<'a>, typed: &'a str) -> Traced {
        match one.value.text.cut(b'[') {
            _ if !one.is_operand() || self.call.row.operands != [Role::Task] => Ok(()),
            Some((_, list)) => list.trim_end_matches(']').split(',').try_for_each(|text| {
                self.script_argument(&Use { value: one.value.with_text(text), ..*one }, typed)
            }),
            None if one.start > 0 => self.script_argument(one, typed),
            None => Ok(()),
        }
    }

    /// A monorepo's runner may work at the top, in the package around it, or in any of the others.
    pub(super) fn enter_packages(&mut self) {
        let is_at_top = |option: &ProgramOption| option.roles.contains(&Role::AtTop);
        let directories = if self.call.has(Role::Package) { self.shell.site().directories } else { &[] };
        for directory in directories {
            // `npx` moves only within one of a monorepo's packages.
            let moves_to = |top: &&str| match self.call.row.risk {
                Risk::Downloads => *top != self.around.workspace,
                _ => self.call.row.options().any(is_at_top),
            };
            self.shell
                .site()
                .package_above(directory)
                .filter(moves_to)
                .inspect(|top| self.shell.may_enter(top));
        }
        if !self.call.has(Role::AtTop) || !self.shell.site().is_in_workspace(".") {
            return;
        }
        self.shell.may_enter(self.around.workspace);
        // A package may be picked by its folder.
        for name in self
            .call
            .with_role(Role::AtTop)
            .map(|one| one.value.text)
            .filter(|name| !name.is_empty() && !name.holds(".."))
        {
            let folder = path::absolute(self.around.workspace, name, self.around.arena);
            if self.around.disk.is_none_or(|disk| disk.is_folder(folder)) {
                self.shell.may_enter(folder);
            }
        }
        for name in PACKAGE_FOLDERS.split(' ') {
            let folder = path::absolute(self.around.workspace, name, self.around.arena);
            if self.around.disk.is_some_and(|disk| disk.is_folder(folder)) {
                self.shell.may_enter(self.around.concat(&[folder, "/", hole::text::STAR]));
            }
        }
    }

    /// The path in such a word, if it is written.
    fn written_by_script(&self, one: &Use<'a>) -> Option<(&'a str, Access)> {
        let (option, path) = self.option_and_value(one);
        // Sass and others take `from:to`.
        let path = path.cut(b':').filter(|(_, to)| to.starts_with("../")).map_or(path, |(_, to)| to);
        let may_expand = hole::within(path) || path.contains(['~', '<', '*', '$']);
        if self.around.disk.is_none() && !looks_guarded(path) && !may_expand {
            return None;
        }
        self.around.budget.spend(64 * option.len());
        let (layer, site) = (self.layers.get(self.layer)?, self.shell.site());
        let runs_project = || layer.calls.iter().any(|call| call.row.risk == Risk::RunsProject);
        let access = if is_unlisted_tool(layer) {
            tasks::access_of_option(option).or(site.may_be_written_by_tool(path).then_some(Access::Write))
        } else if self.script_file().is_some() || runs_project() {
            self.access_by_words(option)
        } else {
            None
        };
        // A script may expand the word again.
        let path = match access? {
            Access::Remove if path.has(b'*') => self.around.concat(&[&Glob::new(path).to_value()]),
            _ => expanded(path, &site).unwrap_or(path),
        };
        Some((path, access.filter(|_| site.takes_for_path(path))?))
    }

    /// What a script does to the value of this option, as its name and its arguments tell.
    fn access_by_words(&self, option: &str) -> Option<Access> {
        let has = |options: &str| {
            !self.around.budget.spend(4 * self.call.uses.len())
                || self.call.arguments.iter().any(|word| options.lists(word.text))
        };
        if let Some(access) = tasks::access_of_option(option) {
            return Some(if has("--clearCache --emptyOutDir") { Access::Remove } else { access });
        } else if option.starts_with('-') && !matches!(option, "--" | "--fix" | "--write" | "-w") {
            return None;
        }
        let name = self.task_name()?;
        self.around.budget.spend(512 + 4 * self.call.uses.len() + 16 * name.len()).then_some(())?;
        tasks::access_of(name).or(has("--fix --write").then_some(Access::Write))
    }

    /// The script may take the word as an option with its value, or as the value of the word before it.
    fn option_and_value(&self, one: &Use<'a>) -> (&'a str, &'a str) {
        let text = one.value.text;
        let before = self.call.arguments.get(one.start.wrapping_sub(1)).filter(|word| !word.text.has(b'='));
        match text.cut(b'=') {
            // A setting, as in `-PbuildDir=out` or `output=a`, counts as an option of that name.
            Some((name, value)) if !name.starts_with('-') && matches!(one.written, "" | "-D" | "-P") => {
                let option = self.around.concat(&["--", name.rsplit('.').next().unwrap_or(name)]);
                let is_named = tasks::access_of_option(option).is_some() || !one.is_operand();
                (if is_named { option } else { name }, value)
            }
            _ if !one.is_operand() => (one.written, text),
            Some(pair) => pair,
            None if text.starts_with("-o") => text.split_at(2),
            None => (before.map_or("", |word| word.text), text),
        }
    }

    /// The file or the module that gets these arguments, if the table has no row for it.
    fn script_file(&self) -> Option<&'a str> {
        let name = self.words().get(self.call.offset - 1)?.text;
        let is_own = self.call.offset > 1 || system_name(name).contains(['/', '.']);
        (is_own && self.call.row.is_unknown()).then_some(name)
    }

    /// The name under which the script is run. Of a file's name only a single word counts, unlike `clean_data.py`.
    fn task_name(&self) -> Option<&'a str> {
        let task = self.call.with_role(Role::Task).min_by_key(|one| !one.is_operand()).map(|one| &one.value);
        let is_subcommand = self.call.offset > 1 && self.call.row.risk == Risk::RunsProject;
        let subcommand = || self.words().get(self.call.offset - 1).filter(|_| is_subcommand);
        let stem =
            || self.script_file()?.base_name().split('.').next().filter(|stem| !stem.contains(['_', '-']));
        task.or_else(subcommand).map(|word| word.text).or_else(stem)
    }
}
