//! Lists, pipelines and compound commands: what runs, in which shell, and whether it surely does.

use super::Interpreter;
use super::state::{ALL_PARAMETERS, GLOB_OPTIONS, Moment};
use crate::action::{Approval, Effect, Layer, Run};
use crate::limits::LOOP_NAMES;
use crate::paths::glob::{self, Glob};
use crate::paths::path::SOMEWHERE;
use crate::paths::protected;
use crate::programs::{Builtin, Row, Tier};
use crate::shell::{Command, CommandKind, For, List, Pipeline, Separator, Word};
use crate::text::Slices;
use crate::trace::Traced;
use crate::trace::program::{Input, Shell};
use crate::value::hole::{self, Found};
use crate::value::{Argument, is_number};

/// A longer list of numbers is followed once, for any number.
const MOST_NUMBERS: usize = 16;

/// The builtin that a command is, if it is one with only these other words.
fn plain_builtin(command: &Command, is_allowed: impl Fn(&[Word]) -> bool) -> Option<Builtin> {
    let CommandKind::Simple { assignments: [], words: [name, others @ ..] } = command.kind else {
        return None;
    };
    is_allowed(others).then(|| Row::find(name.unquoted()?)?.builtin)?
}

/// Whether nothing runs after it: a plain `exit`, or a group that ends in one.
fn is_exit(pipeline: &Pipeline) -> bool {
    let is_status =
        |words: &[Word]| words.len() < 2 && words.iter().all(|word| word.unquoted().is_some_and(is_number));
    let ends_in_exit = |list: List| match list {
        [.., before, _] if matches!(before.followed_by, Separator::And | Separator::Or) => false,
        _ => list.last().is_some_and(is_exit),
    };
    match pipeline.commands {
        _ if pipeline.followed_by == Separator::Background => false,
        [Command { kind: CommandKind::Group(list), redirects: [], .. }] => ends_in_exit(list),
        [command] => command.redirects.is_empty() && plain_builtin(command, is_status) == Some(Builtin::Exit),
        _ => false,
    }
}

impl<'a> Interpreter<'a, '_, '_> {
    pub(super) fn list(&mut self, list: List<'a>) -> Traced {
        for chain in
            list.split_inclusive(|pipeline| !matches!(pipeline.followed_by, Separator::And | Separator::Or))
        {
            match chain.last() {
                Some(last) if last.followed_by == Separator::Background => {
                    // A job may get `/dev/null` for its input.
                    let file = self.frame.input.file.replace(hole::text::ANY);
                    self.in_background(|shell| shell.chain(chain))?;
                    self.frame.input.file = file;
                }
                _ => self.chain(chain)?,
            }
            if let Some(from) = self.state.may_skip_from
                && chain.last().is_some_and(|last| last.followed_by != Separator::Semicolon)
            {
                self.join(from)?;
                // Bash goes on at the next line of the script, not of a group.
                self.state.may_skip_from = Some(from).filter(|_| self.depth > 0);
            }
        }
        Ok(())
    }

    /// Pipelines joined by `&&` and `||`. After `&&`, what came before has worked.
    fn chain(&mut self, chain: List<'a>) -> Traced {
        let start = self.state.now();
        let exits_on_failure =
            matches!(chain, [.., before, last] if before.followed_by == Separator::Or && is_exit(last));
        let (mut certain, mut is_alternative) = (None, false);
        for (index, pipeline) in chain.iter().enumerate() {
            self.pipeline(pipeline)?;
            let certain = *certain.get_or_insert(self.state.now());
            let goes_on_after_failure = pipeline.followed_by != Separator::And || is_alternative;
            if pipeline.is_negated
                || is_alternative && index + 1 < chain.len()
                || goes_on_after_failure && !(exits_on_failure && index + 2 >= chain.len())
            {
                self.sink.spend(8 * (self.state.now() - start))?;
                self.state.join(start, certain);
            }
            is_alternative = pipeline.followed_by == Separator::Or;
            if pipeline.followed_by == Separator::Background {
                self.state.undo(start);
            }
        }
        Ok(())
    }

    fn pipeline(&mut self, pipeline: &Pipeline<'a>) -> Traced {
        let frame = self.frame;
        if pipeline.is_timed {
            let mut wrappers = self.around.list();
            wrappers.extend(frame.wrappers);
            let words = self.around.arena.alloc([Argument::literal("time", "time")]);
            wrappers.push(Layer { is_transparent: true, ..Layer::new(words) });
            self.frame.wrappers = wrappers.into_bump_slice();
        }
        let commands = pipeline.commands;
        if let Some(first) =
            commands.first().filter(|first| pipeline.is_negated && first.typed.starts_with('('))
            && self.state.get(GLOB_OPTIONS).is_some()
        {
            self.sink.hidden(first.typed, "with `extglob`, `!(` starts a glob")?;
        }
        self.side_by_side(commands.len(), |shell, at| match commands.get(at..) {
            Some([only]) if at == 0 => shell.command(only),
            Some([last]) => shell.in_subshell(|shell| shell.command(last)),
            Some([command, ..]) => {
                let output = shell.capture(|shell| shell.in_subshell(|shell| shell.command(command)))?;
                let value = Some(if pipeline.pipes_errors { hole::text::ANY } else { output });
                shell.frame.input = Input { value, ..Input::default() };
                Ok(())
            }
            _ => Ok(()),
        })?;
        self.frame = frame;
        Ok(())
    }

    fn command(&mut self, command: &Command<'a>) -> Traced {
        let (place, frame, start) = (self.sink.place, self.frame, self.state.now());
        let (open, lasting) = (self.files.descriptors.len(), self.files.lasting);
        self.sink.place = self.sink.place_of(command.typed);
        if let CommandKind::Simple { assignments, words } = command.kind {
            self.simple_command(assignments, words, command.redirects)?;
        } else {
            let files = self.redirects(command.redirects)?;
            self.open_all(files)?;
            // An earlier command of the group may take part of the text.
            let file = self.frame.input.file.and(Some(hole::text::ANY));
            (self.frame.input.is_whole_text, self.frame.input.file) = (false, file);
            self.nested(|shell| shell.compound(command))?;
        }
        // A redirect that fails skips its command.
        if command.redirects.iter().any(|redirect| !matches!(redirect.target.typed, "/dev/null" | "1" | "2"))
        {
            self.join(start)?;
            if let CommandKind::Simple { words, .. } = command.kind {
                self.note_content(words, command.redirects);
            }
        }
        if self.files.lasting == lasting {
            self.files.descriptors.truncate(open);
        }
        (self.sink.place, self.frame) = (place, frame);
        Ok(())
    }

    fn compound(&mut self, command: &Command<'a>) -> Traced {
        self.sink.spend(64)?;
        match command.kind {
            CommandKind::Simple { .. } => self.command(command),
            CommandKind::Group(list) => self.list(list),
            CommandKind::Subshell(list) => self.in_subshell(|shell| shell.list(list)),
            CommandKind::If(lists) => lists.iter().try_for_each(|list| self.maybe(|shell| shell.list(list))),
            CommandKind::While { condition, body } => self.repeatedly(&mut |shell| {
                shell.list(condition)?;
                shell.list(body)
            }),
            CommandKind::For(header) => self.for_loop(header, command.typed),
            CommandKind::ArithmeticFor { header, body } => {
                self.arithmetic_clauses(header, command.typed, 0..1)?;
                self.repeatedly(&mut |shell| {
                    shell.arithmetic_clauses(header, command.typed, 1..3)?;
                    shell.list(body)
                })
            }
            CommandKind::Case { subject, arms } => {
                self.value(subject)?;
                arms.iter().try_for_each(|arm| {
                    self.maybe(|shell| {
                        arm.patterns.iter().try_for_each(|pattern| shell.value(pattern).map(drop))
                    })?;
                    self.maybe(|shell| shell.list(arm.body))
                })
            }
            CommandKind::Condition(tests) => {
                self.builtin_syntax(command.typed)?;
                tests.iter().try_for_each(|test| self.maybe(|shell| shell.condition(test, command.typed)))
            }
            CommandKind::Arithmetic(expression) => {
                self.builtin_syntax(command.typed)?;
                self.arithmetic(expression, command.typed)
            }
            CommandKind::Function(body) => {
                self.sink.unclear(command.typed, "it defines a function")?;
                self.later(|shell| shell.command(body))
            }
            CommandKind::Coprocess { name, body } => {
                self.set_variable(name, hole::text::NUMBER, command.typed)?;
                self.in_background(|shell| shell.in_subshell(|shell| shell.command(body)))
            }
        }
    }

    /// Syntax that acts like a program, and needs no approval.
    fn builtin_syntax(&mut self, typed: &'a str) -> Traced {
        let words = self.around.arena.alloc([Argument::literal(typed.before(2), typed)]);
        let layers = self.around.arena.alloc([Layer::new(words)]);
        self.sink
            .emit(Effect::Run(Run { layers, layer: 0, approval: &const { Approval::of(Tier::Free) } }), typed)
    }

    fn for_loop(&mut self, header: &For<'a>, typed: &'a str) -> Traced {
        let parameters =
            [Argument { is_computed: true, ..Argument::literal(self.lookup(ALL_PARAMETERS), typed) }];
        let mut values = header.words.map_or(Ok(parameters.as_slice()), |words| self.arguments(words))?;
        let any_number = [Argument::new(hole::text::NUMBER, typed)];
        if values.len() > MOST_NUMBERS
            && values.iter().all(|value| is_number(value.text) && !value.text.is_empty())
        {
            values = &any_number;
        }
        let once = |shell: &mut Self, text: &'a str| {
            shell.maybe(|shell| {
                shell.set_variable(header.name, text, typed)?;
                shell.list(header.body)
            })
        };
        if header.is_select {
            return self.repeatedly(&mut |shell| once(shell, hole::text::ANY));
        }
        for value in values {
            if !value.is_computed {
                once(self, value.text)?;
                continue;
            }
            self.shows_matches(value)?;
            let text = match Found::within(value.text).filter(|_| value.splits && hole::is_alone(value.text))
            {
                Some(found) => {
                    self.around.concat(&[Found { is_single: true, ..found }.hole().encode_utf8(&mut [0; 4])])
                }
                None => value.text,
            };
            let (written, directories) = (self.files.written.len(), self.state.directories);
            self.repeatedly(&mut |shell| {
                once(shell, text)?;
                value.split_off_words().map_or(Ok(()), |words| once(shell, words))
            })?;
            // In `docs/$name`, the glob finds only what is there already, and the name may make a new file.
            if self.files.written.len() > written && hole::has_only_globs(text) {
                self.names_to_follow(text, directories, written)
                    .into_iter()
                    .try_for_each(|name| once(self, name))?;
            }
        }
        Ok(())
    }

    /// What a loop's glob matches on the disk, and among the first `written` names of the command. Of very many
    /// names, only the protected ones are worth a round.
    fn names_to_follow(&self, text: &str, directories: &[&str], written: usize) -> Vec<&'a str> {
        let Some(disk) = self.around.disk else { return Vec::new() };
        let (glob, mut names) = (glob::escape(text), Vec::new());
        for directory in directories.iter().filter(|directory| !hole::within(directory)) {
            names.extend(disk.expand(directory, &glob, self.around.budget).unwrap_or_default());
        }
        let (own, folder) =
            (Glob::of_value(text.base_name()), text.before(text.len() - text.base_name().len()));
        self.around.budget.spend(written * text.len());
        let made =
            self.files.written.iter().take(written).filter(|name| !hole::within(name) && own.covers(name));
        names.extend(made.map(|name| self.around.concat(&[folder, name])));
        if names.len() > LOOP_NAMES {
            names.retain(|name| protected::is_name(name.trim_end_matches('/').base_name()));
        }
        names
    }

    pub(super) fn join(&mut self, since: Moment) -> Traced {
        if self.state.now() > since {
            self.sink.spend(8 * (self.state.now() - since))?;
            self.state.join(since, since);
        }
        Ok(())
    }

    /// For code that may not run, or not to its end.
    pub(super) fn maybe<T>(&mut self, trace: impl FnOnce(&mut Self) -> Traced<T>) -> Traced<T> {
        let start = self.state.now();
        let result = trace(self)?;
        self.join(start)?;
        Ok(result)
    }

    pub(super) fn in_subshell(&mut self, trace: impl FnOnce(&mut Self) -> Traced) -> Traced {
        let start = self.state.now();
        trace(self)?;
        self.state.undo(start);
        Ok(())
    }

    /// For a loop's body, until another round could see nothing new.
    fn repeatedly(&mut self, trace: &mut dyn FnMut(&mut Self) -> Traced) -> Traced {
        loop {
            self.sink.spend(8 * self.state.variable_count())?;
            let vagueness = self.vagueness();
            self.maybe(&mut *trace)?;
            if self.vagueness() == vagueness {
                return Ok(());
            }
        }
    }

    fn vagueness(&self) -> usize {
        self.state.vagueness() + self.files.vagueness() + self.exports.count()
    }

    /// For a function or a trap, which may run at any later time and in any directory.
    pub(super) fn later(&mut self, trace: impl FnOnce(&mut Self) -> Traced) -> Traced {
        self.state.is_unpredictable = true;
        let directories = std::mem::replace(&mut self.state.directories, &[SOMEWHERE]);
        let moves = self.state.moves;
        self.maybe(trace)?;
        self.state.directories = directories;
        if self.state.moves > moves {
            self.state.cwd_unknown = true;
            self.state.enter(&[], false);
        }
        Ok(())
    }
}
