//! The paths that a script of the project writes, as far as its name and its options tell.

use super::Process;
use super::packages::is_unlisted_tool;
use crate::action::Access;
use crate::paths::protected;
use crate::programs::{Risk, Role, Use, system_name, tasks};
use crate::text::Slices;

/// Whether a path may lie outside the project or be protected.
fn may_matter(path: &str) -> bool {
    path.starts_with(['/', '.']) && path != "." || path.holds("/../") || protected::is_name(path.base_name())
}

impl<'a: 'r, 'r> Process<'a, 'r, '_> {
    /// The path in a word that is handed on to a script, if it may lie outside or be protected, and is written.
    pub(super) fn written_by_script(&self, one: &Use<'a>) -> Option<(&'a str, Access)> {
        let (option, path) = self.option_and_value(one);
        // Sass and others take `from:to`.
        let path = path.cut(b':').filter(|(_, to)| to.starts_with("../")).map_or(path, |(_, to)| to);
        if !path.starts_with('.') && !may_matter(path) {
            return None;
        }
        self.around.budget.spend(64 * option.len());
        let layer = self.layers.get(self.layer)?;
        let is_tool = is_unlisted_tool(layer);
        let runs_project = || layer.calls.iter().any(|call| call.row.risk == Risk::RunsProject);
        if !is_tool && self.script_file().is_none() && !runs_project() {
            return None;
        } else if is_tool && may_matter(path.without_dot_slash()) || tasks::is_output_option(option) {
            // Nothing says that such a tool only reads the path.
            return Some((path, Access::Write));
        }
        self.around.budget.spend(512 + 4 * self.call.uses.len());
        let fixes = self.call.arguments.iter().any(|word| matches!(word.text, "--fix" | "--write"));
        let access = tasks::access_of(self.task_name()?).or(fixes.then_some(Access::Write))?;
        (!option.starts_with('-') || matches!(option, "--" | "--fix" | "--write")).then_some((path, access))
    }

    /// The script may take the word as an option with its value, or as the value of the word before it.
    fn option_and_value(&self, one: &Use<'a>) -> (&'a str, &'a str) {
        let text = one.value.text;
        let before = self.call.arguments.get(one.start.wrapping_sub(1)).filter(|word| !word.text.has(b'='));
        match text.cut(b'=') {
            // A setting, as in `-PbuildDir=out` or `output=a`, counts as an option of that name.
            Some((name, value)) if !name.starts_with('-') && matches!(one.written, "" | "-D" | "-P") => {
                (self.around.concat(&["--", name.rsplit('.').next().unwrap_or(name)]), value)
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
        let task = self.call.with_role(Role::Task).find(|one| one.is_operand()).map(|one| &one.value);
        let is_subcommand = self.call.offset > 1 && self.call.row.risk == Risk::RunsProject;
        let subcommand = || self.words().get(self.call.offset - 1).filter(|_| is_subcommand);
        let stem =
            || self.script_file()?.base_name().split('.').next().filter(|stem| !stem.contains(['_', '-']));
        task.or_else(subcommand).map(|word| word.text).or_else(stem)
    }
}
