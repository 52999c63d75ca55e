//! Whether running a task, a script or another file of the project is routine.

use super::{Assessment, COMPUTED, DOWNLOADED, OUTSIDE, OUTWARD};
use crate::action::Layer;
use crate::paths::{glob, path};
use crate::programs::{Call, Language, Role, Row, Tier, Use, tasks};
use crate::text::Slices;
use crate::trace::Surroundings;
use crate::trace::program::environment::{is_harmful_command, starts_with_program};
use crate::trace::program::packages::is_unlisted_tool;
use crate::value::hole;

impl<'a> Assessment<'a> {
    pub(super) fn task(&mut self, name: &'a str) {
        match name {
            _ if hole::has(name, hole::is_unbounded) => self.refuse(name, COMPUTED),
            _ if tasks::has_shell_syntax(name) || starts_with_program(name) => {
                self.refuse(name, "may be run as a command line")
            }
            _ if self.site.is_download(name) => self.refuse(name, DOWNLOADED),
            _ if tasks::is_outward(name) => self.refuse(name, OUTWARD),
            _ => self.raise(Tier::Coding),
        }
    }

    /// Whether a build's folder says that it deploys, and its first task does not say otherwise.
    pub(super) fn works_outward(&self, call: &Call, folder: &str) -> bool {
        let task = call.operands().next().map_or("", |task| task.value.text);
        self.site.around.budget.spend(call.uses.len() + task.len());
        tasks::is_in_outward_folder(folder.base_name(), task)
    }

    /// The same for a folder that the command has entered, as `cd deploy && make` does.
    pub(super) fn outward_directory(&self, call: &Call) -> Option<&'a str> {
        let is_entered = |directory: &&&str| **directory != self.site.around.directory;
        let mut entered = self.site.directories.iter().filter(is_entered).map(|own| own.base_name());
        entered.find(|folder| call.row.operands == [Role::Task] && self.works_outward(call, folder))
    }

    /// A file of the project that is run, by its name, its folder's and that of what it links to.
    pub(super) fn script(&mut self, text: &'a str) {
        let Surroundings { arena, budget, disk, layout, .. } = *self.site.around;
        self.task(text.base_name());
        for &directory in self.site.directories {
            if let [.., folder, name] = layout.own_part(path::resolve(directory, text, arena))
                && tasks::is_in_outward_folder(folder, name)
                && text.has(b'/')
            {
                self.refuse(text, OUTWARD);
            }
            let real = disk.and_then(|disk| disk.resolve(path::absolute(directory, text, arena)));
            let other_name =
                real.and_then(|real| real.components.last()).filter(|name| **name != text.base_name());
            other_name.inspect(|name| self.task(name));
            let disk = disk.filter(|_| hole::has_only_globs(text) && !hole::within(directory));
            let matches = disk.and_then(|disk| disk.expand(directory, &glob::escape(text), budget));
            matches.into_iter().flatten().for_each(|name| self.task(name.base_name()));
        }
    }

    /// The arguments, from this one on, of a program that the project brings. Those of `test` only pick tests.
    pub(super) fn script_arguments(&mut self, call: &Call<'a>, start: usize, name: &str) {
        let words = call.arguments.get(start..).unwrap_or_default();
        self.site.around.budget.spend(8 * words.len());
        let is_inward = !words.is_empty() && tasks::is_inward(name);
        let operands = words.iter().filter(|word| !is_inward && !word.is_option()).take(2);
        let verb = operands.map(|word| word.text).find(|word| tasks::is_outward_verb(word));
        let is_switched_off = |at: usize| words.get(at + 1).is_some_and(|value| tasks::is_off(value.text));
        let mut options = words.iter().enumerate().filter(|&(at, _)| !is_switched_off(at));
        let option = options.find(|(_, word)| tasks::is_outward_option(word.text, is_inward));
        verb.or(option.map(|(_, word)| word.text)).inspect(|word| self.refuse(word, OUTWARD));
        // A script may run its arguments, as one that only sets up the environment does.
        let command = words.iter().skip_while(|word| word.text == "--").map(|word| word.text);
        if let Some(program) = command.clone().next().filter(|name| Row::find(name).is_some())
            && is_harmful_command(self.site.around.joined(command, " "), &self.site)
        {
            self.refuse(program, "may be run by the script that it is given to");
        }
    }

    /// An installed tool without a row may send anything to a URL, and run a command that it is given.
    pub(super) fn tool_arguments(&mut self, layer: &Layer<'a>) {
        let Some(words) = layer.words.get(1..).filter(|_| is_unlisted_tool(layer)) else { return };
        let rest = words.splitn(2, |word| word.text == "--").nth(1).unwrap_or_default();
        let rest = self.site.around.joined(rest.iter().map(|word| word.text), " ");
        for text in words.iter().map(|word| word.text).chain([rest]) {
            if text.holds("://")
                || text.starts_with("tcp:")
                || text == "--eval"
                || is_harmful_command(text, &self.site)
            {
                self.refuse(text, "is given to a tool that the engine does not know");
            }
        }
    }

    /// A test runner behind a script runs the code that it is given.
    pub(super) fn handed_on(&mut self, word: &'a str) {
        let path = word.cut(b'=').map_or(word, |(_, value)| value);
        let may_leave = path.starts_with('/') || path.holds("../");
        if may_leave && tasks::may_be_loaded(path.base_name()) && !self.site.is_in_project(path) {
            self.refuse(path, OUTSIDE);
        }
    }

    /// A file or a folder whose code runs.
    pub(super) fn project_file(&mut self, call: &Call, one: &Use<'a>) {
        let (text, is_value) = (one.value.text, !one.is_operand());
        let is_no_file =
            text == "-" || text.holds("://") || text.starts_with("tcp:") || text.starts_with("data:");
        // A value may be a list of paths, as a class path is.
        let lists_outside =
            || text.contains([':', ',']) && !text.split([':', ',']).all(|path| self.site.is_in_project(path));
        match text {
            "/dev/null" => {}
            _ if !self.site.is_in_project(text) || is_value && (is_no_file || lists_outside()) => {
                self.refuse(text, OUTSIDE)
            }
            // Node takes such a value for a URL, which names another file than the path does.
            _ if is_value && call.row.language == Language::General && text.contains(['%', '?', '#']) => {
                self.refuse(text, "may be taken for a URL")
            }
            _ if self.site.is_download(text.base_name()) => self.refuse(text, DOWNLOADED),
            _ => self.raise(Tier::Coding),
        }
    }
}
