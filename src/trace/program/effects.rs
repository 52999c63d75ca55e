//! The actions that a program's arguments amount to, role by role.

use super::Process;
use crate::action::{Access, Effect, FileUse};
use crate::paths::credentials;
use crate::programs::{Builtin, Risk, Role, Use};
use crate::shell::is_name;
use crate::trace::Traced;
use crate::trace::shell::{CHANGES_READING, EVALUATES, is_harmless_shell_option};
use crate::value::{Argument, hole};

const COULD_BE_OPTION: &str = "it is only known at run time, and could be an option that writes or runs code";

impl<'a: 'r, 'r> Process<'a, 'r, '_> {
    pub fn effects(&mut self) -> Traced {
        self.unclear_options()?;
        self.without_vanishing_words()?;
        self.change_directory()?;
        if self.is_in_repository() && self.call.rest().is_none() {
            let directories = self.shell.site().directories;
            let typed = self.typed_whole();
            self.shell.sink().emit(Effect::Repository(directories), typed)?;
        }
        for one in self.call.uses {
            self.spill_over(one)?;
            self.expands_credential(one)?;
            self.effect(one)?;
        }
        for one in self.call.with_role(Role::TreeDirectory) {
            self.shell.enter(&one.value, self.typed(one))?;
        }
        self.inflates_input()?;
        self.walks()?;
        self.lists()?;
        self.works_in()?;
        self.clones()?;
        self.copies()?;
        if self.call.has(Role::Remove) {
            self.displaces();
        }
        self.embedded_code()
    }

    /// Whether its last operands are another program, which it must be possible to find.
    fn is_wrapper(&self) -> bool {
        let starts_program = |role: &Role| {
            matches!(
                role,
                Role::Command | Role::EnvCommand | Role::InputCommand | Role::JoinedScript | Role::Script
            )
        };
        let is_shell = self.call.row.alone == Some(Role::RunsInput) && !self.is_interpreter();
        is_shell || !self.call.row.covers_inner_command() && self.call.row.operands.iter().any(starts_program)
    }

    fn unclear_options(&mut self) -> Traced {
        if let Some(word) = self.call.computed_option {
            self.computed_option(word)?;
        }
        match (self.call.unknown_option, self.call.rest()) {
            (Some(word), _) if self.is_wrapper() => {
                self.shell.sink().hidden(word.typed, "what that option does is not known")
            }
            (Some(word), _) if self.has_embedded_code() => {
                self.shell.sink().unclear(word.typed, "what that option does is not known")
            }
            (_, Some(rest)) if self.call.is_rest_unsure => self.run_without(rest.start),
            _ => Ok(()),
        }
    }

    fn computed_option(&mut self, word: &Argument<'a>) -> Traced {
        let typed = if word.typed.is_empty() { self.typed_whole() } else { word.typed };
        let executes = || self.call.row.options().any(|option| option.roles.contains(&Role::Executes));
        if self.is_wrapper() || word.splits && word.text.contains(hole::ANY) && executes() {
            self.shell.sink().hidden(typed, COULD_BE_OPTION)
        } else if !self.call.row.has_risky_options() && !self.may_see_name_as_option(word) {
            Ok(())
        } else if word.holds_only_file_names() {
            let end = self.call.separator.unwrap_or(self.call.arguments.len());
            let mut names = self.call.arguments.iter().take(end).filter(|word| word.may_become_option());
            names.try_for_each(|name| self.operand(name, typed, FileUse::new("", Access::Argument)))
        } else {
            self.shell.sink().unclear(typed, COULD_BE_OPTION)
        }
    }

    /// A file named `-r` changes what a program does, though it runs no code. That counts only where it is seen.
    fn may_see_name_as_option(&self, word: &Argument) -> bool {
        word.holds_only_file_names()
            && (self.around.disk.is_some() || self.shell.site().has_option_name)
            && self.call.row.options().any(|option| !option.is_plain())
    }

    fn change_directory(&mut self) -> Traced {
        let last = self.call.with_role(Role::LastDirectory).next_back();
        for one in self.call.with_role(Role::Directory).chain(last) {
            // A pattern for a subcommand means this project, wherever the option stands.
            let runs_project = self.call.offset > 1 && self.call.row.risk == Risk::RunsProject;
            if runs_project && !one.is_operand() && !self.shell.site().is_in_project(one.value.text) {
                self.demand_written_out(one.start, one.written, self.typed(one))?;
            }
            self.shell.enter(&one.value, self.typed(one))?;
        }
        self.enter_packages();
        Ok(())
    }

    /// A word that becomes several spills over into the operands after it.
    fn spill_over(&mut self, one: &Use<'a>) -> Traced {
        if !one.value.may_be_many() || one.role.takes_the_rest() {
            return Ok(());
        }
        self.displace_operand(one)?;
        match self.call.row.operands.last() {
            Some(Role::Subcommand | Role::Name | Role::Mention) | None => Ok(()),
            Some(role) if role.takes_the_rest() => {
                let typed = self.typed(one);
                self.shell.sink().hidden(typed, "it may shift which program runs")
            }
            Some(&role)
                if role != one.role
                    && (role.reads() || role.writes())
                    && Some(one.role) != self.call.row.last =>
            {
                self.effect(&Use { role, written: "", ..*one })
            }
            Some(_) => Ok(()),
        }
    }

    fn effect(&mut self, one: &Use<'a>) -> Traced {
        use Role::*;
        let (value, typed) = (&one.value, self.typed(one));
        match one.role {
            Name | Mention | Read | Project | Tree | Revision => self.read(one, typed),
            Write | WriteOrStdout | Change | Folder | Remove | Pathspec | Link => self.write(one, typed),
            Patch | Archive => self.unpack(one, typed),
            Saves => self.saves(typed),
            Url | Remote => self.url(one, typed),
            Upload => self.upload(value, typed),
            Runs => self.runs(one, typed),
            Hides => self.shell.sink().hidden(typed, "what it would run cannot be seen"),
            CodeFile => self.code_file(one, typed),
            Script | JoinedScript | RunsInput => self.shell_code(one, typed),
            Subcommand | Command | EnvCommand | Package | Module | ProgramFile => {
                self.inner_program(one, typed)
            }
            Executes | ExecutesThere => self.execute(one),
            Deletes => self.delete_found(one, typed),
            ShellOption if is_harmless_shell_option(value.text) => Ok(()),
            ShellOption => self.shell.sink().hidden(typed, CHANGES_READING),
            Assignment => self.assignment(one, typed),
            Variable => self.set_variable(one, typed),
            ShownVariable if !value.is_computed && !credentials::is_variable(value.text) => Ok(()),
            ShownVariable | Secret => self.shell.sink().secret(typed, !value.is_computed),
            Settings | Remotes => self.shows_settings(one, typed),
            // The shell follows the command that it wraps.
            InputCommand => Ok(()),
            // These are judged together, before or after the rest.
            Directory | LastDirectory | TreeDirectory | AtTop | Destination | Workplace | Code => Ok(()),
            Task => self.task_argument(one, typed),
            // These only decide which switch approves the command.
            Coding | Acts | Destroys => Ok(()),
            // These only change what other roles mean.
            InPlace | Placeholder | Recursive | Include | Exclude | ExcludeDir | Glob | FileType | Hidden
            | NoIgnore | Follows | Depth | Unfiltered => Ok(()),
            Text => self.file_in_text(one, typed).and_then(|()| self.shell.shows_matches(value)),
            Message => self.shell.shows_matches(value),
        }
    }

    fn set_variable(&mut self, one: &Use<'a>, typed: &'a str) -> Traced {
        if !is_name(one.value.text) {
            return self.shell.sink().hidden(typed, EVALUATES);
        }
        let value = match self.call.row.builtin {
            Some(Builtin::Read) => self.line_of_input(),
            Some(Builtin::Printf) => {
                self.demand_written_out(one.start, one.written, typed).map(|()| hole::text::ANY)?
            }
            _ => hole::text::ANY,
        };
        self.shell.assign(one.value.text, value, typed)
    }
}
