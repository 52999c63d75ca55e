//! Lists, pipelines and compound commands: what runs, in which shell, and whether it surely does.

use super::state::{Moment, is_number};
use super::{Input, Traced, Tracer};
use crate::action::{Approval, Effect, Layer, Run};
use crate::paths::path::SOMEWHERE;
use crate::programs::UNKNOWN;
use crate::shell::{Command, CommandKind, For, List, Pipeline, Separator};
use crate::text::Slices;
use crate::value::Argument;
use crate::value::hole;

/// A longer list of numbers is followed once, for any number.
const MOST_NUMBERS: usize = 16;

/// A plain `exit`, after which nothing runs.
fn is_exit(pipeline: &Pipeline) -> bool {
    let status = |command: &Command<'_>| {
        command.typed.strip_prefix("exit").is_some_and(|rest| matches!(rest, "" | " 1" | " 2"))
    };
    matches!(pipeline.commands, [command] if status(command))
}

impl<'a> Tracer<'a, '_> {
    pub(super) fn list(&mut self, list: List<'a>) -> Traced {
        for chain in
            list.split_inclusive(|pipeline| !matches!(pipeline.followed_by, Separator::And | Separator::Or))
        {
            self.chain(chain)?;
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
                self.spend(8 * (self.state.now() - start))?;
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
        let (input, wrappers) = (self.input, self.wrappers);
        if pipeline.is_timed {
            let words = self.around.arena.alloc([Argument::literal("time", "time")]);
            self.wrappers =
                self.wrapped_in(wrappers, Layer { is_transparent: true, ..Layer::new(words, &UNKNOWN) });
        }
        if let [command] = pipeline.commands {
            self.command(command)?;
        } else {
            let first_writer =
                if input.writers.0 < input.writers.1 { input.writers.0 } else { self.ran.len() };
            for command in pipeline.commands {
                let start = self.state.now();
                self.command(command)?;
                self.state.undo(start);
                self.input = Input { writers: (first_writer, self.ran.len()), text: None };
            }
        }
        (self.input, self.wrappers) = (input, wrappers);
        Ok(())
    }

    fn command(&mut self, command: &Command<'a>) -> Traced {
        let (place, input, start) = (self.place, self.input, self.state.now());
        self.place = self.place_of(command.typed);
        if let CommandKind::Simple { assignments, words } = command.kind {
            self.simple_command(assignments, words, command.redirects)?;
        } else {
            let files = self.redirects(command.redirects)?;
            self.open_all(files)?;
            // An earlier command of the group may take part of the text.
            self.input.text = None;
            self.nested(|tracer| tracer.compound(command))?;
        }
        // A redirect that fails skips its command.
        if command.redirects.iter().any(|redirect| !matches!(redirect.target.typed, "/dev/null" | "1" | "2"))
        {
            self.join(start)?;
        }
        (self.place, self.input) = (place, input);
        Ok(())
    }

    #[inline(never)]
    fn compound(&mut self, command: &Command<'a>) -> Traced {
        self.spend(64)?;
        match command.kind {
            CommandKind::Simple { .. } => self.command(command),
            CommandKind::Group(list) => self.list(list),
            CommandKind::Subshell(list) => self.in_subshell(|tracer| tracer.list(list)),
            CommandKind::If(lists) => {
                lists.iter().try_for_each(|list| self.maybe(|tracer| tracer.list(list)))
            }
            CommandKind::While { condition, body } => self.repeatedly(&mut |tracer| {
                tracer.list(condition)?;
                tracer.list(body)
            }),
            CommandKind::For(header) => self.for_loop(header, command.typed),
            CommandKind::ArithmeticFor { header, body } => {
                self.arithmetic_clauses(header, command.typed, 0..1)?;
                self.repeatedly(&mut |tracer| {
                    tracer.arithmetic_clauses(header, command.typed, 1..3)?;
                    tracer.list(body)
                })
            }
            CommandKind::Case { subject, arms } => {
                self.value(subject)?;
                arms.iter().try_for_each(|arm| {
                    self.maybe(|tracer| {
                        arm.patterns.iter().try_for_each(|pattern| tracer.value(pattern).map(drop))
                    })?;
                    self.maybe(|tracer| tracer.list(arm.body))
                })
            }
            CommandKind::Condition(tests) => {
                self.builtin_syntax(command.typed)?;
                tests.iter().try_for_each(|test| self.maybe(|tracer| tracer.condition(test, command.typed)))
            }
            CommandKind::Arithmetic(expression) => {
                self.builtin_syntax(command.typed)?;
                self.arithmetic(expression, command.typed)
            }
            CommandKind::Function(body) => {
                self.unclear(command.typed, "it defines a function")?;
                self.later(|tracer| tracer.command(body))
            }
            CommandKind::Coprocess { name, body } => {
                self.assign(name, hole::text::NUMBER, command.typed)?;
                self.in_subshell(|tracer| tracer.command(body))
            }
        }
    }

    /// Syntax that acts like a program, and needs no approval.
    fn builtin_syntax(&mut self, typed: &'a str) -> Traced {
        let words = self.around.arena.alloc([Argument::literal(typed.before(2), typed)]);
        let layers = self.around.arena.alloc([Layer::new(words, &UNKNOWN)]);
        self.emit(Effect::Run(Run { layers, layer: 0, need: Approval::Nothing }), typed)
    }

    fn for_loop(&mut self, header: &For<'a>, typed: &'a str) -> Traced {
        let any =
            [Argument { is_computed: true, splits: true, ..Argument::literal(hole::text::FOUND, typed) }];
        let mut values = header.words.map_or(Ok(any.as_slice()), |words| self.arguments(words))?;
        let any_number = [Argument { text: hole::text::NUMBER, ..any[0] }];
        if values.len() > MOST_NUMBERS
            && values.iter().all(|value| is_number(value.text) && !value.text.is_empty())
        {
            values = &any_number;
        }
        let once = |tracer: &mut Self, text: &'a str| {
            tracer.maybe(|tracer| {
                tracer.assign(header.name, text, typed)?;
                tracer.list(header.body)
            })
        };
        if header.is_select {
            return self.repeatedly(&mut |tracer| once(tracer, hole::text::ANY));
        }
        for value in values {
            if !value.may_be_many() {
                once(self, value.text)?;
                continue;
            }
            let is_whole = !value.splits || value.text.chars().count() == 1;

            self.repeatedly(&mut |tracer| {
                once(tracer, value.text)?;
                if is_whole { Ok(()) } else { once(tracer, value.split_off_words()) }
            })?;
        }
        Ok(())
    }

    pub(super) fn join(&mut self, since: Moment) -> Traced {
        if self.state.now() > since {
            self.spend(8 * (self.state.now() - since))?;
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
            self.spend(8 * self.state.variable_count())?;
            let vagueness = self.state.vagueness();
            self.maybe(&mut *trace)?;
            if self.state.vagueness() == vagueness {
                return Ok(());
            }
        }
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
