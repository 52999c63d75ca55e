//! The actions that a program's arguments amount to, role by role.

use super::invocation::Call;
use super::{Traced, Tracer};
use crate::action::{Access, Deed, Layer, Naming, Need, Run};
use crate::argument::Argument;
use crate::credentials;
use crate::hole;
use crate::path;
use crate::programs::{Language, Program, Role, Syntax, Use};
use crate::shell::is_name;
use crate::text::Slices;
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
                Deed::Unclear { cause: "what that option does is not known", hides: wraps },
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
            // Dashed words of `find` end its starting points.
            Role::Name if row.syntax == Syntax::Words && matches!(value.text, "(" | ")" | "!" | ",") => {
                Ok(())
            }
            Role::Name => self.operand(value, typed, Access::Name),
            Role::Read => self.operand(value, typed, Access::Read),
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
                _ if value.text.starts_with(hole::MADE) => self.operand(value, typed, Access::Read),
                _ => Ok(()),
            },
            Role::Directory => self.change_directory(value, typed, false),
            Role::Url | Role::Remote => {
                let by = Some(Naming { layers, word: call.offset + one.end - 1 });
                let may_be_refspec = call
                    .usage
                    .uses
                    .iter()
                    .find(|first| first.role == Role::Remote)
                    .is_some_and(|first| first.start < one.start);
                match web::location(value.text, one.role == Role::Remote, may_be_refspec) {
                    _ if value.splits && !may_be_refspec => {
                        self.fetch(hole::text::MADE, typed, by, one.role == Role::Remote)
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
                    self.concat(&[found.trim_end_matches([hole::FOUND, hole::MADE]), hole::text::STAR]);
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
                let text = if reads { self.output_of(self.input.writers) } else { hole::text::MADE };
                // A `read` that fails to start leaves the old value.
                let old = self.state.get(value.text).map_or(text, |old| old.text);
                self.assign(value.text, super::state::either(old, text), typed)
            }
            Role::ShownVariable if value.is_computed || credentials::is_variable(value.text) => {
                self.emit(Deed::Secret, typed)
            }
            Role::ProcessFlags
                if value.is_computed
                    || value.text.contains('e') && value.text.len() < 8 && !value.text.contains(',') =>
            {
                self.emit(Deed::Secret, typed)
            }
            Role::Dumps => self.emit(Deed::Secret, typed),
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
        let need = Need::Spelling { word: call.offset + one.start, name: one.option };
        self.emit(Deed::Run(Run { layers, layer: call.layer, need }), typed)
    }

    pub(super) fn operand(&mut self, value: &Argument<'a>, typed: &'a str, access: Access) -> Traced {
        if value.text.is_empty() || value.text == path::PIPE && value.typed.ends_with(')') {
            return Ok(());
        }
        self.file(value.text, typed, access)?;
        if value.splits && value.text.chars().nth(1).is_some() {
            let unrelated =
                if value.text.contains(hole::MADE) { hole::text::MADE } else { hole::text::FOUND };
            self.file(unrelated, typed, access)?;
        }
        Ok(())
    }

    /// A word that may be a path, or hold one next to a separator.
    fn mention(&mut self, value: &Argument<'a>, typed: &'a str, separators: &[char]) -> Traced {
        // Most such words are no files at all, so one that is made up is not held against the command.
        let text = if value.is_computed {
            self.concat(&[&value.text.replace(hole::MADE, hole::text::FOUND)])
        } else {
            value.text
        };
        self.operand(&Argument { text, ..*value }, typed, Access::Read)?;
        if !text.contains(separators) || text.contains("://") || text.contains([' ', '\n']) {
            return Ok(());
        }
        text.split(separators)
            .try_for_each(|piece| self.operand(&value.with_text(piece), typed, Access::Read))
    }

    pub(super) fn filter(&mut self, glob: &'a str, typed: &'a str) -> Traced {
        self.globs_in(glob, typed)?.iter().try_for_each(|glob| self.file(glob.text, typed, Access::Filter))
    }

    /// A file that is edited in place, perhaps with a backup beside it.
    fn edit(&mut self, call: &Call<'a>, file: &Argument<'a>, typed: &'a str) -> Traced {
        self.operand(file, typed, Access::Write)?;
        for option in
            call.usage.uses.iter().filter(|one| one.role == Role::InPlace && !one.value.text.is_empty())
        {
            let suffix =
                if option.value.text.contains(['*', '/']) { hole::text::MADE } else { option.value.text };
            self.file(self.concat(&[file.text, suffix]), typed, Access::Write)?;
        }
        Ok(())
    }

    /// Files that are named after the last part of each URL.
    fn saves(&mut self, call: &Call<'a>, typed: &'a str) -> Traced {
        let urls = call.usage.uses.iter().filter(|one| one.role == Role::Url);
        let names = urls.map(|url| url.value.text.split(['?', '#']).next().unwrap_or_default().base_name());
        let mut names: Vec<&str> =
            names.map(|name| if name.contains(['{', '[', '%']) { hole::text::MADE } else { name }).collect();
        names.extend(names.is_empty().then_some(hole::text::FOUND));
        names.into_iter().try_for_each(|name| self.file(name, typed, Access::Write))
    }

    pub(super) fn fetch(
        &mut self,
        url: &'a str,
        typed: &'a str,
        by: Option<Naming<'a>>,
        is_git_remote: bool,
    ) -> Traced {
        self.spend(8 * url.len())?;
        self.emit(Deed::Fetch { url, by, is_git_remote }, typed)?;
        web::file_path(url).map_or(Ok(()), |path| self.file(self.concat(&[&path]), typed, Access::Read))
    }

    /// What `find` finds under each of its starting points.
    fn found_by(&self, call: &Call<'a>) -> Vec<&'a str> {
        let tests = call.usage.uses.iter().find(|one| one.role.is_risky()).map_or(0, |one| one.start);
        let is_aimed = self.names_credential(call.arguments.get(..tests).unwrap_or_default());
        let name = if is_aimed { hole::text::MADE } else { hole::text::FOUND };
        let is_start =
            |one: &&Use| one.role == Role::Name && !matches!(one.value.text, "(" | ")" | "!" | ",");
        let mut starts: Vec<&str> =
            call.usage.uses.iter().filter(is_start).map(|one| one.value.text).collect();
        starts.extend(starts.is_empty().then_some("."));
        if call.usage.has_option(Role::Read) {
            starts.push(hole::text::FOUND);
        }
        starts.into_iter().map(|start| self.concat(&[start.trim_end_matches('/'), "/", name])).collect()
    }

    fn execute(&mut self, call: &Call<'a>, one: &Use<'a>, layers: &'a [Layer<'a>]) -> Traced {
        let Some((layer, outer)) = layers.split_last() else { return Ok(()) };
        self.spend(64 * layer.words.len())?;
        let (words, rest) = layer.words.split_at_checked(call.offset + one.start + 1).unwrap_or_default();
        let is_closed = rest
            .get((one.end - one.start).saturating_sub(2))
            .is_some_and(|last| matches!(last.text, ";" | "+"));
        let (command, tail) =
            rest.split_at_checked(one.end - one.start - 1 - usize::from(is_closed)).unwrap_or_default();
        let wrappers = self.wrapped_in(outer, Layer { words, tail, ..*layer });
        let is_many = tail.first().is_some_and(|closer| closer.text == "+");
        let writes_operand =
            |word: &Argument| Program::find(word.text.base_name()).row.operands == [Role::Read, Role::Write];
        let has_output = command.iter().any(writes_operand);
        for found in self.found_by(call) {
            let mut command = self.replaced(command, "{}", found).to_vec();
            // `{} +` is any number of files, and the second may be an output, as with `uniq`.
            if let Some(&last) = command.last().filter(|_| is_many && has_output) {
                command.push(Argument { typed: last.typed.after(last.typed.len()), ..last });
            }
            let command = self.around.arena.alloc_slice_copy(&command);
            self.nested(|tracer| {
                tracer.in_subshell(|tracer| {
                    if one.role == Role::ExecutesThere {
                        tracer.state.enter(&[], false);
                    }
                    tracer.run(tracer.invocation(wrappers), command)
                })
            })?;
        }
        Ok(())
    }
}
