//! The paths that a script of the project writes, as far as its name and its options tell.

use super::Process;
use crate::action::Access;
use crate::paths::protected;
use crate::programs::{Call, Risk, Role, Use, tasks};
use crate::text::Slices;

impl<'a: 'r, 'r> Process<'a, 'r, '_> {
    /// The path in a word that is handed on to a script, if it may lie outside or be protected, and is written.
    pub(super) fn written_by_script(&self, one: &Use<'a>) -> Option<(&'a str, Access)> {
        let (option, path) = self.option_and_value(one);
        if !path.starts_with(['/', '.']) && !protected::is_name(path.base_name()) {
            return None;
        }
        self.around.budget.spend(64 * option.len());
        let is_script =
            |call: &Call| call.row.risk == Risk::RunsProject || call.row.is_unknown() && call.offset > 1;
        let layer = self.layers.get(self.layer)?;
        if !layer.calls.iter().any(is_script) && !layer.name().starts_with("./") {
            return None;
        } else if tasks::is_output_option(option) {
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
            _ if !one.is_operand() => (one.written, text),
            Some(pair) => pair,
            None if text.starts_with("-o") => text.split_at(2),
            None => (before.map_or("", |word| word.text), text),
        }
    }

    /// The name under which a package manager runs the script.
    fn task_name(&self) -> Option<&'a str> {
        let task = self.call.with_role(Role::Task).find(|one| one.is_operand()).map(|one| &one.value);
        let is_subcommand = self.call.offset > 1 && self.call.row.risk == Risk::RunsProject;
        let subcommand = || self.words().get(self.call.offset - 1).filter(|_| is_subcommand);
        Some(task.or_else(subcommand)?.text)
    }
}
