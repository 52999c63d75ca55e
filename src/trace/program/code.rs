//! Code among a program's arguments: other commands, shell scripts, and the little languages of sed, awk and jq.

use super::command::row_of;
use super::packages::{is_installed, is_script, is_script_name};
use super::{Inner, Process, Relation, Script};
use crate::action::{Access, FileUse, Layer};
use crate::paths::path;
use crate::programs::{Builtin, Language, Risk, Role, Use, awk, jq, sed, tasks};
use crate::text::Slices;
use crate::trace::Traced;
use crate::trace::shell::COMPUTED_SCRIPT;
use crate::value::{self, Argument, hole};

/// Whether a path may stand for a pipe or a terminal, whose content cannot be judged.
pub(super) fn is_stream(path: &str) -> bool {
    let name = path.base_name();
    matches!(name, "-" | "stdin") || value::is_number(name) || hole::has(name, hole::is_unbounded)
}

fn is_command_line(word: &str) -> bool {
    word.contains([' ', '\t']) || tasks::has_shell_syntax(word)
}

impl<'a: 'r, 'r> Process<'a, 'r, '_> {
    pub(super) fn is_interpreter(&self) -> bool {
        self.call.row.language == Language::General
    }

    pub(super) fn has_embedded_code(&self) -> bool {
        matches!(self.call.row.language, Language::Sed | Language::Awk)
    }

    /// The layers around a command that this program runs. Its own words end before the argument `end`.
    pub(super) fn wrapping(&self, end: usize, tail: &'a [Argument<'a>]) -> Relation<'a> {
        let mut layers = self.around.list::<Layer>();
        layers.extend(self.layers.iter().take(self.layer + 1));
        if let Some(own) = layers.last_mut() {
            *own =
                Layer { words: own.words.get(..self.call.offset + end).unwrap_or(own.words), tail, ..*own };
        }
        Relation::Wrapped(layers.into_bump_slice())
    }

    /// Shows lists and guards a value that may be a command.
    pub(super) fn screen(&mut self, text: &'a str, typed: &'a str) -> Traced {
        self.shell.script(Script::screened(text), typed)
    }

    /// The same command as if one argument were the value of the unknown option before it.
    pub(super) fn run_without(&mut self, argument: usize) -> Traced {
        let skipped = self.call.offset + argument;
        let is_kept = |&(at, _): &(usize, &Argument)| at != skipped && at + 1 != skipped;
        let mut words = self.around.list();
        words.extend(self.words().iter().enumerate().filter(is_kept).map(|(_, word)| *word));
        self.shell.sink().spend(64 * words.len())?;
        self.shell.run(Inner {
            words: words.into_bump_slice(),
            relation: Relation::Screened,
            is_installed: false,
        })
    }

    pub(super) fn inner_program(&mut self, one: &Use<'a>, typed: &'a str) -> Traced {
        let (name, row) = (one.value.text, self.call.row);
        let mut words = self.call.arguments.get(one.start..).unwrap_or_default();
        let mut is_own = false;
        match one.role {
            Role::Subcommand if one.value.is_computed => {
                return self.shell.sink().unclear(typed, "the subcommand is only known at run time");
            }
            // Some runners hand the word to a shell.
            Role::Package | Role::Command if row.covers_inner_command() && is_command_line(name) => {
                self.screen(name, typed)?;
                return self
                    .shell
                    .sink()
                    .unclear(typed, "it may be run as a command line; leave out the quotes");
            }
            Role::Subcommand if is_script_name(self.call, name) && may_be_program(words) => {}
            Role::Module
                if row.subcommand(name).is_none()
                    && (!row_of(name).is_unknown() || self.call.separator.is_some()) => {}
            Role::Package => {
                is_own = is_script(name) || is_installed(self.call, name, &self.shell.site()) == Some(true)
            }
            Role::Command if row.covers_inner_command() => is_own = is_script(name),
            Role::EnvCommand if row.covers_inner_command() => {
                let is_assignment = |word: &&Argument| word.text.has(b'=');
                for (at, word) in words.iter().enumerate().take_while(|(_, word)| is_assignment(word)) {
                    self.assignment(&Use { value: *word, start: one.start + at, ..*one }, word.typed)?;
                    words = words.get(1..).unwrap_or_default();
                }
            }
            Role::ProgramFile if self.is_interpreter() => {
                return self.mention(&one.value, one.value.typed, &[]);
            }
            Role::ProgramFile if is_stream(name) || name.starts_with('+') || one.value.splits => {
                return self.shell.sink().hidden(typed, "the script that it runs cannot be seen");
            }
            Role::ProgramFile => {
                self.operand(&one.value, one.value.typed, FileUse::new("", Access::Read))?;
                // A script named `env` is not that program.
                if words.len() == 1 && row_of(name).is_fully_known() {
                    return Ok(());
                }
                let mut command = self.around.list();
                command.push(
                    one.value.with_text(self.around.concat(&[if name.has(b'/') { "" } else { "./" }, name])),
                );
                command.extend(words.iter().skip(1));
                if let Some(first) = command.first_mut().filter(|first| first.is_computed) {
                    *first = first.with_text(self.around.concat(&["./", &value::display(name.base_name())]));
                }
                words = command.into_bump_slice();
            }
            _ => return Ok(()),
        }
        self.shell.run(Inner { words, relation: Relation::Covered(self.own_run()), is_installed: is_own })
    }

    /// An option or a setting that runs code.
    pub(super) fn runs(&mut self, one: &Use<'a>, typed: &'a str) -> Traced {
        self.demand_written_out(
            one.start,
            if one.is_operand() { one.value.text } else { one.written },
            typed,
        )?;
        self.mention(&one.value, typed, &['='])?;
        // A setting is `key=value`, or with `git config`, the word before its value.
        let is_setting = one.is_operand() && self.is_in_repository() && self.call.offset > 2;
        let key_before = || {
            self.words()
                .get(self.call.offset - 1)
                .filter(|_| is_setting)
                .map(|key| (key.text, one.value.text))
        };
        let setting = key_before().or(one.value.text.split_once('=').filter(|(key, _)| !key.contains(' ')));
        if is_setting {
            self.shell.file(FileUse::new(".git/config", Access::Write), typed)?;
        }
        match setting {
            Some((key, _)) if key.before(6).eq_ignore_ascii_case("alias.") => {
                self.screen(hole::text::ANY, typed)
            }
            _ => self.screen(setting.map_or(one.value.text, |(_, text)| text.trim_start_matches('!')), typed),
        }
    }

    pub(super) fn code_file(&mut self, one: &Use<'a>, typed: &'a str) -> Traced {
        if self.call.row.language != Language::Patterns {
            self.demand_written_out(one.start, one.written, typed)?;
            if is_stream(one.value.text) || one.value.text == path::PIPE {
                self.screen(hole::text::ANY, typed)?;
            }
        }
        self.operand(&one.value, typed, FileUse::new("", Access::Read))
    }

    pub(super) fn shell_code(&mut self, one: &Use<'a>, typed: &'a str) -> Traced {
        let (row, input) = (self.call.row, self.shell.site().input);
        let later = self.call.arguments.get(one.start..).unwrap_or_default();
        let text = match (one.role, input.value.filter(|_| input.is_whole_text)) {
            _ if self.is_interpreter() => return Ok(()),
            (Role::RunsInput, Some(text)) => text,
            (Role::RunsInput, None) => {
                return self
                    .shell
                    .sink()
                    .hidden(typed, "it runs a script from its input, which cannot be seen");
            }
            (Role::Script, _) if one.value.text == "-" && row.builtin == Some(Builtin::Trap) => return Ok(()),
            (Role::Script, _) if one.is_operand() && one.value.text.starts_with(['+', '-']) => {
                hole::text::ANY
            }
            (Role::JoinedScript, _) if later.len() > 1 => {
                self.around.joined(later.iter().map(|word| word.text), " ")
            }
            _ => one.value.text,
        };
        let is_covered =
            row.covers_inner_command() && one.role != Role::RunsInput || row.language == Language::Patterns;
        // `$0` comes first, and is seldom used.
        let skipped = if one.role == Role::Script { 2 } else { 0 };
        let parameters = later.iter().skip(skipped).map(|word| word.text).reduce(value::join);
        let script = Script {
            text,
            language: if row.language == Language::Patterns { Language::Sh } else { row.language },
            relation: if is_covered {
                Relation::Covered(self.own_run())
            } else {
                self.wrapping(one.start, &[])
            },
            builtin: row.builtin,
            parameters: parameters.filter(|_| one.role != Role::JoinedScript),
            zero: later.get(1).filter(|_| one.role == Role::Script).map(|word| word.text),
            is_from_input: one.role == Role::RunsInput,
        };
        self.shell.script(script, typed)
    }

    /// The program's own script, from all the arguments that give a piece of it.
    pub(super) fn embedded_code(&mut self) -> Traced {
        let language = self.call.row.language;
        let is_patch = self.call.row.alone == Some(Role::Patch);
        let is_read = is_patch || matches!(language, Language::Sed | Language::Awk | Language::Jq);
        let Some(first) = self.call.with_role(Role::Code).next().filter(|_| is_read) else { return Ok(()) };
        let typed = first.value.typed;
        let text = self.around.joined(self.call.with_role(Role::Code).map(|one| one.value.text), "\n");
        self.shell.sink().spend(8 * text.len())?;
        match language {
            _ if is_patch => self.apply(text, None, typed),
            _ if hole::has(text, hole::is_wordy) => self.shell.sink().unclear(typed, COMPUTED_SCRIPT),
            Language::Sed => self.sed_script(text, first),
            // A computed number may be empty.
            Language::Awk => [text, &text.replace(hole::NUMBER, "")]
                .iter()
                .try_for_each(|text| self.awk_program(text, typed)),
            _ if jq::reaches_out(text) || jq::reaches_out(&text.replace(hole::NUMBER, "")) => {
                self.shell.sink().secret(typed, false)
            }
            _ => Ok(()),
        }
    }

    fn sed_script(&mut self, text: &'a str, first: &Use<'a>) -> Traced {
        let typed = first.value.typed;
        let Some(effects) = sed::effects(text) else {
            return self.shell.sink().unclear(typed, "the sed script cannot be read");
        };
        effects.into_iter().try_for_each(|effect| match effect {
            sed::Effect::Read(path) => self.shell.file(FileUse::new(path, Access::Read), typed),
            sed::Effect::Write(path) => self.shell.file(FileUse::new(path, Access::Write), typed),
            sed::Effect::Run(command) => {
                let script = self.call.arguments.get(first.end - 1).map_or("", |word| word.text);
                self.demand_written_out(first.end - 1, script, typed)?;
                self.screen(if command.is_empty() { hole::text::ANY } else { command }, typed)
            }
        })
    }

    fn awk_program(&mut self, text: &str, typed: &'a str) -> Traced {
        let effects = awk::effects(text);
        if effects.runs {
            self.shell.sink().hidden(typed, "the awk program may run a command")?;
        } else if effects.opens_files {
            self.shell.sink().unclear(typed, "the awk program may open a file")?;
            self.shell.file(FileUse::new(hole::text::INHERITED, Access::Write), typed)?;
        }
        if effects.shows_environment { self.shell.sink().secret(typed, false) } else { Ok(()) }
    }
}

/// A runner of scripts falls back on any program of that name. Whether these words may well be meant for one.
fn may_be_program(words: &[Argument]) -> bool {
    let Some((name, arguments)) = words.split_first() else { return false };
    let row = row_of(name.text);
    let acts_alone = row.alone.is_some() || !matches!(row.risk, Risk::None | Risk::RunsProject);
    !row.is_unknown() && !tasks::is_usual_script(name.text) && (acts_alone || !arguments.is_empty())
}
