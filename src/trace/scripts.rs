//! Code inside a command: shell scripts, and the little languages of sed, awk and jq.

use super::invocation::Call;
use super::{Input, Traced, Tracer};
use crate::action::{Access, Approval, Effect, Layer, Origin, Run};
use crate::programs::{Language, Program, Role, Use, awk, sed};
use crate::shell::{self, Dialect, Script};
use crate::text::Slices;
use crate::value::Argument;
use crate::value::hole;

const COMPUTED_SCRIPT: &str = "the script is only known at run time";

/// Whether the text has holes that could hold more than a number.
fn is_open(text: &str) -> bool {
    !text.is_ascii() && text.contains(hole::is_wordy)
}

/// A shell goes on wherever a command leaves the input that they share, even in the middle of a quote.
/// Most programs take all of a short text, and these can take a part.
fn may_read_itself(script: &str, ran: &[(&Program, &[Argument])]) -> bool {
    const PARTIAL_READERS: &str = "read mapfile readarray head dd od xxd hexdump cmp sed stdbuf sh bash";
    let is_reader = |&(program, _): &(&Program, &[Argument])| PARTIAL_READERS.lists(program.name);
    script.len() > 2048 || ran.iter().any(is_reader)
}

impl<'a> Tracer<'a, '_> {
    pub(super) fn script(&mut self, text: &'a str, dialect: Dialect) -> Traced {
        self.spend(4 * text.len())?;
        let Script { list, error } = shell::read(text, dialect, self.depth, self.around.arena);
        self.list(list)?;
        match error {
            None => Ok(()),
            Some(error) if self.origin == Origin::Vouched => self.hidden(error.place, error.cause),
            Some(error) => self.give_up(error.place, error.cause),
        }
    }

    /// For what a program runs under its own approval. Deny and ask lists still see it.
    pub(super) fn vouched(&mut self, trace: impl FnOnce(&mut Self) -> Traced) -> Traced {
        let outer = (self.origin, self.wrappers);
        (self.origin, self.wrappers) = (Origin::Vouched, &[]);
        self.nested(|tracer| tracer.in_subshell(trace))?;
        (self.origin, self.wrappers) = outer;
        Ok(())
    }

    /// Shows deny and ask lists a value that may be a command.
    pub(super) fn screen(&mut self, text: &'a str, typed: &'a str) -> Traced {
        self.spend(4 * text.len())?;
        self.vouched(|tracer| match shell::read(text, Dialect::Bash, tracer.depth, tracer.around.arena) {
            _ if is_open(text) => tracer.hidden(typed, COMPUTED_SCRIPT),
            Script { list, error: None } => tracer.list(list),
            Script { error: Some(error), .. } if text.contains(['\n', ';', '&', '|', '$', '`']) => {
                tracer.hidden(typed, error.cause)
            }
            _ => Ok(()),
        })
    }

    #[inline(never)]
    pub(super) fn shell_code(
        &mut self,
        call: &Call<'a>,
        one: &Use<'a>,
        layers: &'a [Layer<'a>],
        typed: &'a str,
    ) -> Traced {
        let text = match one.role {
            Role::ScriptFile if call.usage.has_option(Role::RunsInput) => return Ok(()),
            Role::ScriptFile => {
                let (path, name) = (one.value.text, one.value.text.base_name());
                let is_stream =
                    matches!(name, "-" | "stdin") || name.bytes().all(|byte| byte.is_ascii_digit());
                if is_stream || path.starts_with('+') || hole::within(name) || one.value.splits {
                    return self.hidden(typed, "the script that it runs cannot be seen");
                }
                let mut command = self.list_of();
                command.push(if one.value.is_computed { one.value.with_text(name) } else { one.value });
                command.extend(call.arguments.iter().skip(one.end));
                self.vouched(|tracer| tracer.run(tracer.invocation(&[]), command.into_bump_slice()))?;
                return self.operand(&one.value, typed, Access::Read);
            }
            Role::RunsInput if call.usage.has_option(Role::TakesScript) => return Ok(()),
            Role::RunsInput => match self.input.text {
                Some(text) => text,
                None => return self.hidden(typed, "it runs a script from its input, which cannot be seen"),
            },
            Role::Script if one.value.text.starts_with(['+', '-']) && call.program.name != "trap" => {
                hole::text::ANY
            }
            Role::Script if one.value.text == "-" => return Ok(()),
            Role::Script => one.value.text,
            _ => match call.arguments.get(one.start..).unwrap_or_default() {
                [word] => word.text,
                words => self.concat(&[&words.iter().map(|word| word.text).collect::<Vec<_>>().join(" ")]),
            },
        };
        let row = call.program.row;
        let dialect = if row.language == Language::Bash { Dialect::Bash } else { Dialect::Portable };
        let run = |tracer: &mut Self| match row.language {
            _ if hole::within(text) => tracer.hidden(typed, COMPUTED_SCRIPT),
            Language::OtherShell => tracer.hidden(typed, "it is for a shell other than bash"),
            _ => {
                let first = tracer.ran.len();
                tracer.script(text, dialect)?;
                let is_unsure = one.role == Role::RunsInput
                    && may_read_itself(text, tracer.ran.get(first..).unwrap_or_default());
                if is_unsure { tracer.hidden(typed, "the script may read from its own text") } else { Ok(()) }
            }
        };
        if row.vouches || row.language == Language::Patterns {
            return self.vouched(run);
        }
        let Some((layer, outer)) = layers.split_last() else { return Ok(()) };
        let words = layer.words.get(..call.offset + one.start).unwrap_or(layer.words);
        let saved = (self.wrappers, self.input, self.state.known_since);
        self.wrappers = self.wrapped_in(outer, Layer { words, ..*layer });
        self.input = Input { text: None, ..self.input };
        self.nested(|tracer| match call.program.name {
            "eval" => tracer.maybe(run),
            "trap" => tracer.later(run),
            _ => {
                tracer.state.known_since = tracer.state.now();
                tracer.in_subshell(run)
            }
        })?;
        (self.wrappers, self.input, self.state.known_since) = saved;
        Ok(())
    }

    #[inline(never)]
    pub(super) fn program_text(&mut self, call: &Call<'a>, layers: &'a [Layer<'a>]) -> Traced {
        let mut pieces = call.usage.uses.iter().filter(|one| one.role == Role::Code);
        let Some(first) = pieces.next() else { return Ok(()) };
        let typed = first.value.typed;
        let others: Vec<&str> = pieces.flat_map(|next| ["\n", next.value.text]).collect();
        let text = if others.is_empty() {
            first.value.text
        } else {
            self.concat(&[first.value.text, &others.concat()])
        };
        self.spend(4 * text.len())?;
        match call.program.row.language {
            _ if is_open(text) => self.unclear(typed, COMPUTED_SCRIPT),
            Language::Sed => {
                let Some(effects) = sed::effects(text) else {
                    return self.unclear(typed, "the sed script cannot be read");
                };
                effects.into_iter().try_for_each(|effect| match effect {
                    sed::Effect::Read(path) => self.file(path, typed, Access::Read),
                    sed::Effect::Write(path) => self.file(path, typed, Access::Write),
                    sed::Effect::Run(command) => {
                        let word = call.offset + first.end - 1;
                        let name = layers
                            .last()
                            .and_then(|layer| layer.words.get(word))
                            .map_or("", |word| word.text);
                        self.emit(
                            Effect::Run(Run {
                                layers,
                                layer: call.layer,
                                need: Approval::Spelling { word, name },
                            }),
                            typed,
                        )?;
                        self.screen(if command.is_empty() { hole::text::ANY } else { command }, typed)
                    }
                })
            }
            Language::Awk => {
                let effects = awk::effects(text);
                if effects.runs {
                    self.hidden(typed, "the awk program may run a command")?;
                } else if effects.opens_files {
                    self.unclear(typed, "the awk program may open a file")?;
                    self.file(hole::text::FOUND, typed, Access::Change)?;
                }
                if effects.shows_environment { self.emit(Effect::Secret, typed) } else { Ok(()) }
            }
            _ => {
                let is_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '$');
                let mut words =
                    text.split(|c| !is_word(c)).map(|word| word.split('.').next().unwrap_or(word));
                let opens = |word| matches!(word, "env" | "$ENV" | "import" | "include");
                if words.any(opens) { self.emit(Effect::Secret, typed) } else { Ok(()) }
            }
        }
    }
}
