//! A simple command: its variables, its wrappers and the program inside them.

use super::fields::Fields;
use super::redirects::Openings;
use super::{Traced, Tracer};
use crate::action::{Approval, Effect, Layer, Mark, Run};
use crate::limits::{NESTING, TOO_DEEP};
use crate::programs::{Program, Role, UNKNOWN, Usage, Use, system_name};
use crate::shell::{Assignment, Redirect, Word, name_length};
use crate::text::Slices;
use crate::value::Argument;
use crate::value::hole;
use bumpalo::collections::Vec as ArenaVec;

/// One program with its arguments understood. A subcommand is a call of its own, after its parent's.
pub struct Call<'a> {
    pub program: &'static Program,
    pub usage: Usage<'a>,
    pub layer: usize,
    /// Where its arguments start among the layer's words.
    pub offset: usize,
    pub arguments: &'a [Argument<'a>],
}

/// A command that is being taken apart, from the outside in.
pub struct Invocation<'a> {
    pub layers: ArenaVec<'a, Layer<'a>>,
    pub calls: ArenaVec<'a, Call<'a>>,
    /// The layers that belong to an enclosing command, and were judged with it.
    inherited: usize,
    files: Openings<'a>,
}

impl Call<'_> {
    fn is_understood(&self) -> bool {
        self.usage.unknown_option.is_none() && self.usage.computed_option.is_none()
    }

    fn only_reads(&self) -> bool {
        let acts = |one: &Use| match one.role {
            Role::Acts | Role::Destroys => true,
            Role::DateFormat => !one.value.text.starts_with('+'),
            Role::Setting => !one.value.text.contains('.') && one.value.text != "list",
            _ => false,
        };
        let could_act = || {
            self.program.all_options().iter().any(|option| matches!(option.role, Role::Acts | Role::Destroys))
        };
        self.usage.unknown_option.is_none()
            && !self.usage.uses.iter().any(acts)
            && (self.usage.computed_option.is_none() || !could_act())
    }
}

impl<'a> Tracer<'a, '_> {
    pub(super) fn simple_command(
        &mut self,
        assignments: &[Assignment<'a>],
        words: &[Word<'a>],
        redirects: &[Redirect<'a>],
    ) -> Traced {
        let arguments = if words.first().is_some_and(|name| Self::declares(name.typed)) {
            self.declaration_arguments(words)?
        } else {
            self.arguments(words)?
        };
        if arguments.is_empty() {
            for assignment in assignments {
                let value = self.assigned_value(assignment)?;
                self.assign(assignment.name, value, assignment.typed)?;
            }
            let files = self.redirects(redirects)?;
            return self.open_all(files);
        }
        let files = if redirects.is_empty() { &[] } else { self.redirects(redirects)? };
        let mut invocation = Invocation { files, ..self.invocation(self.wrappers) };
        let start = self.state.now();
        for assignment in assignments {
            let value = self.assigned_value(assignment)?;
            let is_for_read =
                assignment.name == "IFS" && arguments.first().is_some_and(|name| name.text == "read");
            if !is_for_read {
                self.add_variable(&mut invocation, assignment.name, value, assignment.typed)?;
            }
        }
        self.join(start)?;
        self.run(invocation, arguments)
    }

    /// After `export` and its kin, `name=value` is expanded as an assignment is.
    #[inline(never)]
    fn declaration_arguments(&mut self, words: &[Word<'a>]) -> Traced<&'a [Argument<'a>]> {
        let mut fields = Fields::new(false, words.len(), self.around.arena);
        for word in words {
            let name = name_length(word.typed);
            if name > 0 && word.typed.byte(name) == b'=' && !word.typed.replace("${", "").contains('{') {
                let text = self.value(word)?;
                fields.done.push(Argument::literal("", word.typed).with_text(text));
            } else {
                self.argument(word, &mut fields)?;
            }
        }
        Ok(fields.done.into_bump_slice())
    }

    pub(super) fn invocation(&self, wrappers: &[Layer<'a>]) -> Invocation<'a> {
        let mut layers = ArenaVec::with_capacity_in(wrappers.len() + 1, self.around.arena);
        if !wrappers.is_empty() {
            layers.extend_from_slice(wrappers);
        }
        let calls = ArenaVec::with_capacity_in(1, self.around.arena);
        Invocation { layers, calls, inherited: wrappers.len(), files: &[] }
    }

    pub(super) fn wrapped_in(&self, wrappers: &[Layer<'a>], innermost: Layer<'a>) -> &'a [Layer<'a>] {
        self.around.arena.alloc_slice_copy(&[wrappers, &[innermost]].concat())
    }

    #[inline(never)]
    fn add_variable(
        &mut self,
        invocation: &mut Invocation<'a>,
        name: &'a str,
        value: &'a str,
        typed: &'a str,
    ) -> Traced {
        if invocation.layers.len() > NESTING {
            return self.give_up(self.place, TOO_DEEP);
        }
        self.influence(name, value, typed, true)?;
        self.state.set(name, value);
        invocation.layers.push(self.variable_layer(name, value, typed));
        Ok(())
    }

    pub(super) fn run(&mut self, mut invocation: Invocation<'a>, mut words: &'a [Argument<'a>]) -> Traced {
        let last_word = words.last();
        while let Some(name) = words.first() {
            if invocation.layers.len() > NESTING {
                return self.give_up(self.place, TOO_DEEP);
            } else if name.is_computed {
                self.hidden(self.typed_across(words), "the program's name is only known at run time")?;
                self.ran.push((&UNKNOWN, words));
                break;
            }
            words = self.add_layer(&mut invocation, words)?;
        }
        let layers = invocation.layers.into_bump_slice();
        for (index, layer) in layers.iter().enumerate().skip(invocation.inherited) {
            let typed = match (layer.words.first(), last_word) {
                (Some(first), Some(last)) => self.typed_between(first.typed, last.typed),
                _ => None,
            };
            let typed = typed.unwrap_or_else(|| self.typed_across(layer.words));
            let need = self.need(layer, index, &invocation.calls, index + 1 < layers.len());
            self.state.has_changed_disk |= matches!(need, Approval::Pattern);
            self.emit(Effect::Run(Run { layers, layer: index, need }), typed)?;
        }
        self.open_all(invocation.files)?;
        let (start, is_wrapped) = (self.state.now(), invocation.calls.len() > 1);
        for call in &invocation.calls {
            self.effects(call, layers)?;
        }
        match invocation.calls.last() {
            Some(call) if call.program.row.is_builtin && !is_wrapped => Ok(()),
            Some(call) if call.program.row.is_builtin => self.join(start),
            _ => {
                self.state.undo(start);
                Ok(())
            }
        }
    }

    fn need(&self, layer: &Layer<'a>, index: usize, calls: &[Call<'a>], wraps: bool) -> Approval<'a> {
        let name = layer.words.first().map_or("", |name| name.text);
        match layer.program {
            _ if layer.is_transparent && (wraps || layer.program.is_none()) => Approval::Nothing,
            None => Self::spelling_of(layer),
            Some(_) if name.has(b'/') && system_name(name).has(b'/') => Approval::Pattern,
            Some(program) if program.row.is_builtin && Self::is_free(program.name, layer.words) => {
                Approval::Nothing
            }
            Some(program)
                if program.row.is_read_only
                    && calls.iter().filter(|call| call.layer == index).all(Call::only_reads) =>
            {
                Approval::PatternOrReadOnly
            }
            Some(_) => Approval::Pattern,
        }
    }

    /// Adds the program that `words` start with. Gives the command that it wraps, if any.
    fn add_layer(
        &mut self,
        invocation: &mut Invocation<'a>,
        words: &'a [Argument<'a>],
    ) -> Traced<&'a [Argument<'a>]> {
        let name = words.first().map_or("", |name| name.text);
        let base_name = name.base_name();
        let is_system = base_name.len() == name.len() || base_name.len() == system_name(name).len();
        let mut program = Some(Program::find(base_name))
            .filter(|found| is_system || !found.row.is_builtin)
            .unwrap_or(&UNKNOWN);
        let (mut marks, mut offset) = (self.list_of(), 1);
        let layer = invocation.layers.len();
        let rest = loop {
            let arguments = words.get(offset..).unwrap_or_default();
            let usage = Usage::of(program, arguments, self.around.arena);
            self.spend(
                16 * usage
                    .uses
                    .last()
                    .map_or(0, |last| if last.role.takes_the_rest() { last.start } else { last.end }),
            )?;
            let call = Call { program, usage, layer, offset, arguments };
            let rest = call.usage.uses.last().copied().filter(|last| last.role.takes_the_rest());
            Self::mark(&call, &mut marks);
            let is_understood = call.is_understood() && !call.usage.has_option(Role::Hides);
            invocation.calls.push(call);
            match rest {
                Some(Use { role: Role::Subcommand, value, start, .. }) => {
                    (program, offset) = (program.subcommand(value.text), offset + start + 1);
                }
                _ => {
                    break rest.filter(|rest| {
                        is_understood && !program.row.vouches && rest.role != Role::JoinedScript
                    });
                }
            }
        };
        let (own, mut inner) =
            words.split_at_checked(rest.map_or(words.len(), |rest| offset + rest.start)).unwrap_or_default();
        let is_transparent = program.row.is_transparent && is_system;
        invocation.layers.push(Layer {
            marks: marks.into_bump_slice(),
            is_transparent,
            ..Layer::new(own, program)
        });
        self.ran.push((program, own));
        match rest.map(|rest| rest.role) {
            Some(Role::CommandWithVariables) => {
                while let [word, others @ ..] = inner
                    && let Some((name, value)) =
                        word.text.split_once('=').filter(|(name, _)| !hole::within(name) && !word.splits)
                {
                    self.maybe(|tracer| tracer.add_variable(invocation, name, value, word.typed))?;
                    inner = others;
                }
                if inner.is_empty() {
                    self.emit(Effect::Secret, self.typed_across(words))?;
                }
            }
            Some(Role::CommandWithInput) => inner = self.with_input(invocation.calls.last(), inner),
            _ => {}
        }
        // Some wrappers take options after their operands too.
        if inner.first().is_some_and(|name| name.text.starts_with('-')) {
            self.hidden(self.typed_across(words), "where the wrapped command starts cannot be told")?;
        }
        Ok(inner)
    }

    fn mark(call: &Call<'a>, marks: &mut ArenaVec<'a, Mark>) {
        let has_subcommands = call.program.row.operands == [Role::Subcommand];
        for one in &call.usage.uses {
            let word = call.arguments.get(one.start).map_or("", |word| word.text);
            let (mark, words) = match one.role {
                Role::Subcommand => (Mark::Subcommand, one.start..one.start + 1),
                Role::Url | Role::Remote => (Mark::Url, one.end.saturating_sub(1)..one.end),
                _ if has_subcommands && call.program.row.unseen.lists(word) => {
                    (Mark::Unseen, one.start..one.end)
                }
                _ => continue,
            };
            marks.resize(marks.len().max(call.offset), Mark::Plain);
            marks.resize(call.offset + words.start, if has_subcommands { Mark::Global } else { Mark::Plain });
            marks.resize(call.offset + words.end, mark);
        }
    }
}
