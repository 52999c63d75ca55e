//! A simple command: its variables, its wrappers and the program inside them.

use super::Interpreter;
use super::fields::Fields;
use super::redirects::Openings;
use crate::action::{Access, Approval, Changes, Effect, FileUse, Layer, Origin, Run};
use crate::limits::{NESTING, TOO_DEEP};
use crate::programs::{Builtin, Call, Role, Row, Tier};
use crate::shell::{Assignment, Redirect, Word, name_length};
use crate::text::Slices;
use crate::trace::Traced;
use crate::trace::program::{self, Inner, Input, Parsed, Process, Relation, Shell};
use crate::value::{Argument, hole};
use bumpalo::collections::Vec as ArenaVec;

/// A command that is being taken apart, from the outside in.
struct Invocation<'a> {
    layers: ArenaVec<'a, Layer<'a>>,
    /// The layers that belong to an enclosing command, and were judged with it.
    inherited: usize,
    files: Openings<'a>,
    is_installed: bool,
}

fn builtin_named(name: &str) -> Option<Builtin> {
    matches!(name.byte(0), b'e' | b'd' | b't' | b'l' | b'r' | b'[').then(|| Row::find(name)?.builtin)?
}

impl<'a, 'r> Interpreter<'a, 'r, '_> {
    pub(super) fn simple_command(
        &mut self,
        assignments: &[Assignment<'a>],
        words: &[Word<'a>],
        redirects: &[Redirect<'a>],
    ) -> Traced {
        let builtin = words.first().and_then(|name| builtin_named(name.typed));
        let arguments = match builtin {
            Some(Builtin::Export | Builtin::Declare | Builtin::Local | Builtin::Readonly) => {
                self.declaration_arguments(words)?
            }
            Some(Builtin::Test) => self.test_arguments(words)?,
            // `: "${TOKEN:?}"` only checks that the variable is set.
            _ if let [name, word] = words
                && name.typed == ":"
                && word.typed.starts_with("\"${")
                && !word.typed.has(b'@') =>
            {
                let checked = Argument::new(self.presence(word)?, word.typed);
                self.around.arena.alloc([Argument::literal(name.typed, name.typed), checked])
            }
            _ => self.arguments(words)?,
        };
        if arguments.is_empty() {
            for assignment in assignments {
                let value = self.assigned_value(assignment)?;
                self.set_variable(assignment.name, value, assignment.typed)?;
                if assignment.typed.after(assignment.name.len()).starts_with("=(")
                    && assignment.value.typed.ends_with(')')
                {
                    self.state.replaced_elements(assignment.name);
                }
            }
            let files = self.redirects(redirects)?;
            return self.open_all(files);
        }
        let files = if redirects.is_empty() { &[] } else { self.redirects(redirects)? };
        let mut invocation = Invocation { files, ..self.invocation(self.frame.wrappers) };
        let start = self.state.now();
        for assignment in assignments {
            let value = self.assigned_value(assignment)?;
            if assignment.name != "IFS" || builtin != Some(Builtin::Read) {
                self.add_variable(&mut invocation, assignment.name, value, assignment.typed)?;
            } else if !value.is_empty() {
                self.frame.input = Input { value: Some(hole::text::ANY), ..Input::default() };
            }
        }
        self.join(start)?;
        // After `x=1 declare x=2`, bash puts the old value back.
        let is_restored =
            |one: &Assignment| one.name != "IFS" && arguments.iter().any(|word| word.text.contains(one.name));
        if assignments.iter().any(is_restored) {
            return self.maybe(|shell| shell.invoke(invocation, arguments));
        }
        self.invoke(invocation, arguments)
    }

    /// After `export` and its kin, `name=value` is expanded as an assignment is.
    fn declaration_arguments(&mut self, words: &[Word<'a>]) -> Traced<&'a [Argument<'a>]> {
        let mut fields = Fields::new(false, words.len(), self.around.arena);
        for word in words {
            let name = name_length(word.typed);
            if name > 0 && word.typed.byte(name) == b'=' && !word.typed.replace("${", "").contains('{') {
                let text = self.value(word)?;
                fields.done.push(Argument::new(text, word.typed));
            } else {
                self.argument(word, &mut fields)?;
            }
        }
        Ok(fields.done.into_bump_slice())
    }

    /// A command that a program starts.
    pub(super) fn inner_command(&mut self, inner: Inner<'a>) -> Traced {
        self.related(inner.relation, |shell| {
            shell.frame.input.is_whole_text = false;
            let invocation =
                Invocation { is_installed: inner.is_installed, ..shell.invocation(shell.frame.wrappers) };
            shell.in_subshell(|shell| shell.invoke(invocation, inner.words))
        })
    }

    /// Follows code that a program runs, under the approval that `relation` gives it.
    pub(super) fn related(
        &mut self,
        relation: Relation<'a>,
        trace: impl FnOnce(&mut Self) -> Traced,
    ) -> Traced {
        let (origin, frame) = (self.sink.origin, self.frame);
        (self.sink.origin, self.frame.wrappers) = match (relation, origin) {
            (Relation::Wrapped(layers), _) => (origin, layers),
            (Relation::Screened, _) | (_, Origin::Screened) => (Origin::Screened, &[][..]),
            (Relation::Covered(run), _) => {
                let mut covers = self.around.list();
                covers.extend(if let Origin::Covered(outer) = origin { outer } else { &[] });
                covers.push(run);
                (Origin::Covered(covers.into_bump_slice()), &[][..])
            }
        };
        self.nested(trace)?;
        (self.sink.origin, self.frame) = (origin, frame);
        Ok(())
    }

    fn invocation(&self, wrappers: &[Layer<'a>]) -> Invocation<'a> {
        let mut layers = ArenaVec::with_capacity_in(wrappers.len() + 1, self.around.arena);
        layers.extend(wrappers);
        Invocation { layers, inherited: wrappers.len(), files: &[], is_installed: false }
    }

    fn add_variable(
        &mut self,
        invocation: &mut Invocation<'a>,
        name: &'a str,
        value: &'a str,
        typed: &'a str,
    ) -> Traced {
        if invocation.layers.len() > NESTING {
            return self.sink.give_up(self.sink.place, TOO_DEEP);
        }
        self.state.set(name, value);
        invocation.layers.push(self.variable_layer(name, value, typed));
        Ok(())
    }

    fn invoke(&mut self, mut invocation: Invocation<'a>, words: &'a [Argument<'a>]) -> Traced {
        let mut rest = words;
        while let Some(name) = rest.first() {
            if invocation.layers.len() > NESTING {
                return self.sink.give_up(self.sink.place, TOO_DEEP);
            } else if name.is_computed {
                self.sink
                    .hidden(self.around.typed_across(rest), "the program's name is only known at run time")?;
                self.files.changes = Changes::Unknown;
                self.print(hole::text::ANY);
                break;
            }
            rest = self.add_layer(&mut invocation, rest)?;
        }
        let layers = invocation.layers.into_bump_slice();
        let (start, mut files) = (self.state.now(), Some((invocation.files, self.state.directories)));
        let is_program = |(_, layer): &(usize, &Layer)| !layer.is_variable;
        let mut programs = layers.iter().enumerate().skip(invocation.inherited).filter(is_program).peekable();
        while let Some((index, layer)) = programs.next() {
            let is_innermost = programs.peek().is_none();
            self.give_variables(layers, index)?;
            self.approve(layers, index, words.last())?;
            if let Some((files, directories)) = files.take_if(|_| is_innermost) {
                self.open_in(files, directories)?;
            }
            self.execute(layers, index, layer, is_innermost && rest.is_empty())?;
        }
        files.map_or(Ok(()), |(files, directories)| self.open_in(files, directories))?;
        // With a folder, a builtin's name is that of a program, which cannot change the shell.
        let is_program_file = layers.last().is_some_and(|layer| layer.name().has(b'/'));
        match layers.last().and_then(|layer| layer.row().builtin) {
            Some(_)
                if !is_program_file
                    && layers
                        .iter()
                        .skip(invocation.inherited)
                        .filter(|layer| !layer.is_variable)
                        .count()
                        == 1 =>
            {
                Ok(())
            }
            Some(_) => self.join(start),
            None => {
                self.state.undo(start);
                Ok(())
            }
        }
    }

    /// Reports the run of one layer's program.
    fn approve(&mut self, layers: &'a [Layer<'a>], index: usize, last_word: Option<&Argument<'a>>) -> Traced {
        let Some(layer) = layers.get(index) else { return Ok(()) };
        let ends = layer.words.first().zip(last_word);
        let typed = ends.and_then(|(first, last)| self.around.typed_between(first.typed, last.typed));
        let typed = typed.unwrap_or_else(|| self.around.typed_across(layer.words));
        let is_free = layer.is_transparent && index + 1 < layers.len() || super::builtins::is_free(layer);
        let approval =
            if is_free { Approval::of(Tier::Free) } else { program::approval(layer, &self.site()) };
        let mut run = Run { layers, layer: index, approval: self.around.arena.alloc(approval) };
        if self.exports.count() > 0 && !is_free {
            run.approval =
                self.around.arena.alloc(Approval { alternative: self.behind_exports(run), ..approval });
        }
        self.sink.emit(Effect::Run(run), typed)?;
        if !self.files.links.is_empty() && layer.name().has(b'/') {
            self.file(FileUse::new(layer.name(), Access::Mention), typed)?;
        }
        // `git-push` is another name for `git push`, which deny lists must see.
        match program::without_dash(layer.words, self.around) {
            Some(words) => {
                self.inner_command(Inner { words, relation: Relation::Screened, is_installed: false })
            }
            None => Ok(()),
        }
    }

    /// Follows what one layer's program does.
    fn execute(&mut self, layers: &'a [Layer<'a>], index: usize, layer: &Layer<'a>, prints: bool) -> Traced {
        let (start_directories, row) = (self.state.directories, layer.row());
        for call in layer.calls {
            self.process(layers, index, call, start_directories).effects()?;
        }
        let Some(call) = layer.calls.last() else { return Ok(()) };
        if let Some(builtin) = row.builtin {
            self.builtin(builtin, call, layers, index)?;
        }
        if prints && self.frame.is_captured {
            let output = self.process(layers, index, call, start_directories).output();
            // A wrapper may run it many times, or not at all.
            let is_sure = |text: &&str| layers.len() == 1 || hole::is_alone(text);
            output.inspect(|text| self.print(Some(*text).filter(is_sure).unwrap_or(hole::text::ANY)));
        }
        self.files.has_changed_repository |= layer.calls.first().is_some_and(|first| first.row.in_repository)
            && (row.tier > Tier::ReadOnly || call.has(Role::Coding));
        self.files.hazards.fetches +=
            usize::from(call.has(Role::Url) || layer.calls.iter().any(|call| call.row.fetches));
        self.partial_readers += if row.partial_input { 1 } else { 0 };
        if !row.is_fully_known() && !matches!(self.sink.origin, Origin::Screened) {
            self.files.changes = Changes::Unknown;
        }
        Ok(())
    }

    fn process<'p>(
        &'p mut self,
        layers: &'a [Layer<'a>],
        layer: usize,
        call: &'a Call<'a>,
        start_directories: &'a [&'a str],
    ) -> Process<'a, 'r, 'p> {
        Process { around: self.around, shell: self, layers, layer, call, start_directories }
    }

    /// Adds the program that `words` start with. Gives the command that it wraps, if any.
    fn add_layer(
        &mut self,
        invocation: &mut Invocation<'a>,
        words: &'a [Argument<'a>],
    ) -> Traced<&'a [Argument<'a>]> {
        let Parsed { layer, inner } = program::parse(words, &self.site());
        self.sink.spend(0)?;
        invocation.layers.push(Layer { is_installed: invocation.is_installed, ..layer });
        let (Some((role, mut inner)), Some(call)) = (inner, layer.calls.last()) else { return Ok(&[]) };
        if role == Role::InputCommand {
            inner = self.process(&[], 0, call, &[]).with_input(inner);
            self.frame.input = Input::default();
        } else if role == Role::EnvCommand {
            while let [word, others @ ..] = inner
                && let Some((name, value)) =
                    word.text.split_once('=').filter(|(name, _)| !hole::within(name) && !word.splits)
            {
                self.maybe(|shell| shell.add_variable(invocation, name, value, word.typed))?;
                inner = others;
            }
            if inner.is_empty() {
                self.sink.secret(self.around.typed_across(words), true)?;
            }
        }
        // Some wrappers take options after their operands too.
        if inner.first().is_some_and(|name| name.text.starts_with('-')) {
            self.sink
                .hidden(self.around.typed_across(words), "where the wrapped command starts cannot be told")?;
        }
        Ok(inner)
    }
}
