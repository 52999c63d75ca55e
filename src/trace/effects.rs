//! The actions that a program's arguments amount to, role by role.

use super::invocation::Call;
use super::{Traced, Tracer};
use crate::action::{Access, Approval, Effect, Layer, Run, UrlSource};
use crate::paths::credentials;
use crate::programs::{Language, Role, Syntax, Use};
use crate::shell::is_name;
use crate::value::hole;
use crate::web;

impl<'a> Tracer<'a, '_> {
    pub(super) fn effects(&mut self, call: &Call<'a>, layers: &'a [Layer<'a>]) -> Traced {
        let row = call.program.row;
        let wraps = row.syntax == Syntax::OptionsFirst
            && row.is_closed
            && row.operands != [Role::Subcommand]
            && row.language != Language::Awk;
        if let Some(word) = call.usage.computed_option {
            let cause = "it is only known at run time, and could be an option that writes or runs code";
            let executes = call.program.all_options().iter().any(|option| option.role == Role::Executes);
            let typed = if word.typed.is_empty() { self.place } else { word.typed };
            // What the shell inherited is not the agent's to choose.
            let is_chosen = word.text.contains(|c| hole::is_hole(c) && c != hole::INHERITED);
            if wraps || executes && word.splits && is_chosen {
                self.hidden(typed, cause)?;
            } else if call.program.has_risky_options() {
                self.unclear(typed, cause)?;
            }
        }
        if let Some(word) = call.usage.unknown_option.filter(|_| wraps || call.program.has_risky_options()) {
            self.emit(
                Effect::Unclear { cause: "what that option does is not known", hides: wraps },
                word.typed,
            )?;
        }
        for one in &call.usage.uses {
            self.effect(call, one, layers)?;
        }
        if matches!(row.language, Language::Sed | Language::Awk | Language::Jq) {
            self.program_text(call, layers)?;
        }
        if row.is_builtin { self.builtin(call, layers) } else { Ok(()) }
    }

    fn effect(&mut self, call: &Call<'a>, one: &Use<'a>, layers: &'a [Layer<'a>]) -> Traced {
        let (value, row) = (&one.value, call.program.row);
        let typed = match call.arguments.get(one.start..one.end) {
            Some([word]) if !word.typed.is_empty() => word.typed,
            Some([] | [_]) | None => {
                self.typed_across(layers.get(call.layer).map_or(&[], |layer| layer.words))
            }
            Some(words) => self.typed_across(words),
        };
        let is_operand = one.option.is_empty();
        // A word that becomes several spills over into the operands after it.
        if value.may_be_many() && !one.role.takes_the_rest() {
            match row.operands.last() {
                Some(&role) if role.takes_the_rest() && role != Role::Subcommand => {
                    self.hidden(typed, "it may shift which program runs")?
                }
                Some(&role @ (Role::Read | Role::Revision | Role::Write)) if role != one.role => {
                    self.operand(
                        value,
                        typed,
                        if role == Role::Write { Access::Write } else { Access::Read },
                    )?;
                }
                _ => {}
            }
        }
        match one.role {
            Role::Read | Role::Mention if is_operand && call.usage.has_option(Role::InPlace) => {
                self.edit(call, value, typed)
            }
            Role::Name => self.operand(value, typed, Access::Name),
            Role::Read => self.operand(value, typed, Access::Read),
            Role::Text | Role::Code => Ok(()),
            _ => self.rarer_effect(call, one, layers, typed),
        }
    }

    /// Kept out of line, like other rare paths, since a function is compiled whole when it first runs.
    #[inline(never)]
    fn rarer_effect(
        &mut self,
        call: &Call<'a>,
        one: &Use<'a>,
        layers: &'a [Layer<'a>],
        typed: &'a str,
    ) -> Traced {
        let (value, row) = (&one.value, call.program.row);
        match one.role {
            // For these, and not for `tee` or `sort`, a dash is standard output.
            Role::Write
                if value.text == "-" && matches!(row.operands, [Role::Url] | [Role::Read, Role::Write]) =>
            {
                Ok(())
            }
            Role::Write => self.operand(value, typed, Access::Write),
            Role::Change => self.operand(value, typed, Access::Change),
            Role::Remove => self.operand(value, typed, Access::Remove),
            Role::Filter if value.text.starts_with('!') => Ok(()),
            Role::Filter => self.filter(value.text, typed),
            Role::Revision => self.mention(value, typed, &[':']),
            Role::Mention => self.mention(value, typed, &['=', '@', ':']),
            Role::Upload if value.text.contains("%output{") => {
                self.file(hole::text::ANY, typed, Access::Write)
            }
            Role::Upload => match value.text.split_once(['@', '<']) {
                Some((name, file))
                    if !name.contains([' ', '"', '&']) && !name.trim_end_matches('=').contains('=') =>
                {
                    self.operand(
                        &value.with_text(file.split(';').next().unwrap_or(file).trim_matches('"')),
                        typed,
                        Access::Read,
                    )
                }
                _ if value.text.starts_with(hole::ANY) => self.operand(value, typed, Access::Read),
                _ => Ok(()),
            },
            Role::Directory => self.change_directory(value, typed, false),
            Role::Url | Role::Remote => {
                let by = Some(UrlSource { layers, word: call.offset + one.end - 1 });
                let may_be_refspec = one.role == Role::Remote
                    && call
                        .usage
                        .first_operand()
                        .is_some_and(|first| first.role == Role::Remote && first.start < one.start);
                match web::location(value.text, one.role == Role::Remote, may_be_refspec) {
                    _ if value.splits && !may_be_refspec => {
                        self.fetch(hole::text::ANY, typed, by, one.role == Role::Remote)
                    }
                    web::Location::Url(url) => {
                        self.fetch(self.concat(&[&url]), typed, by, one.role == Role::Remote)
                    }
                    web::Location::Path => self.operand(value, typed, Access::Name),
                    web::Location::Helper => self.hidden(typed, "it has git run a helper program"),
                }
            }
            Role::Saves => self.saves(call, typed),
            Role::Runs => {
                self.spelled_option(call, one, layers, typed)?;
                self.mention(value, typed, &['='])?;
                match value.text.split_once('=').filter(|(key, _)| !key.contains(' ')) {
                    Some((key, _)) if key.to_ascii_lowercase().starts_with("alias.") => {
                        self.vouched(|tracer| tracer.hidden(typed, "it defines an alias"))
                    }
                    setting => self
                        .screen(setting.map_or(value.text, |(_, text)| text.trim_start_matches('!')), typed),
                }
            }
            Role::CodeFile if row.language == Language::Patterns => self.operand(value, typed, Access::Read),
            Role::CodeFile => {
                self.spelled_option(call, one, layers, typed)?;
                self.operand(value, typed, Access::Read)
            }
            Role::Hides => self.hidden(typed, "what it would run cannot be seen"),
            Role::Deletes => self.found_by(call).into_iter().try_for_each(|found| {
                let below =
                    self.concat(&[found.trim_end_matches([hole::FOUND, hole::ANY]), hole::text::STAR]);
                self.file(below, typed, Access::Write)?;
                self.file(found, typed, Access::Remove)
            }),
            Role::Executes | Role::ExecutesThere => self.execute(call, one, layers),
            Role::Script | Role::JoinedScript | Role::ScriptFile | Role::RunsInput => {
                self.shell_code(call, one, layers, typed)
            }
            Role::Command if row.vouches => {
                let command = call.arguments.get(one.start..).unwrap_or_default();
                self.vouched(|tracer| tracer.run(tracer.invocation(&[]), command))
            }
            Role::ShellOption if !Self::is_harmless_shell_option(value.text) => {
                self.hidden(typed, Self::CHANGES_READING)
            }
            Role::Subcommand if value.is_computed => {
                self.unclear(typed, "the subcommand is only known at run time")
            }
            Role::Variable if !is_name(value.text) => self.hidden(typed, super::parameters::EVALUATES),
            Role::Variable => {
                if call.program.name == "printf" {
                    self.spelled_option(call, one, layers, typed)?;
                }
                let reads = call.program.name != "printf" && call.program.name != "getopts";
                let text = if reads { self.output_of(self.input.writers) } else { hole::text::ANY };
                // A `read` that fails to start leaves the old value.
                let old = self.state.get(value.text).map_or(text, |old| old.text);
                self.assign(value.text, super::state::either(old, text), typed)
            }
            Role::ShownVariable if value.is_computed || credentials::is_variable(value.text) => {
                self.emit(Effect::Secret, typed)
            }
            Role::ProcessFlags
                if value.is_computed
                    || value.text.contains('e') && value.text.len() < 8 && !value.text.contains(',') =>
            {
                self.emit(Effect::Secret, typed)
            }
            Role::Dumps => self.emit(Effect::Secret, typed),
            _ => Ok(()),
        }
    }

    pub(super) fn spelled_option(
        &mut self,
        call: &Call<'a>,
        one: &Use<'a>,
        layers: &'a [Layer<'a>],
        typed: &'a str,
    ) -> Traced {
        let need = Approval::Spelling { word: call.offset + one.start, name: one.option };
        self.emit(Effect::Run(Run { layers, layer: call.layer, need }), typed)
    }
}
