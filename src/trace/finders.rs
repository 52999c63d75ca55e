//! `find` and `xargs`, which run a command on names that are only known at run time.

use super::invocation::Call;
use super::{Traced, Tracer};
use crate::action::Layer;
use crate::programs::{Program, Role, Use};
use crate::text::Slices;
use crate::value::Argument;
use crate::value::hole;

impl<'a> Tracer<'a, '_> {
    /// What `find` finds under each of its starting points.
    pub(super) fn found_by(&self, call: &Call<'a>) -> Vec<&'a str> {
        self.around.budget.spend(8 * call.usage.uses.len());
        let tests = call.usage.uses.iter().find(|one| one.role.is_risky()).map_or(0, |one| one.start);
        let is_aimed = self.names_credential(call.arguments.get(..tests).unwrap_or_default());
        let name = if is_aimed { hole::text::ANY } else { hole::text::FOUND };

        let mut starts: Vec<&str> =
            call.usage.uses.iter().filter(|one| one.role == Role::Name).map(|one| one.value.text).collect();
        starts.extend(starts.is_empty().then_some("."));
        if call.usage.has_option(Role::Read) {
            starts.push(hole::text::FOUND);
        }
        starts.into_iter().map(|start| self.concat(&[start.trim_end_matches('/'), "/", name])).collect()
    }

    #[inline(never)]
    pub(super) fn execute(&mut self, call: &Call<'a>, one: &Use<'a>, layers: &'a [Layer<'a>]) -> Traced {
        let Some((layer, outer)) = layers.split_last() else { return Ok(()) };
        self.spend(64 * layer.words.len())?;
        self.input.text = None;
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

    /// The command that `xargs` runs.
    #[inline(never)]
    pub(super) fn with_input(
        &self,
        xargs: Option<&Call<'a>>,
        command: &'a [Argument<'a>],
    ) -> &'a [Argument<'a>] {
        let input = self.output_of(self.input.writers);
        let uses = xargs.map_or(&[][..], |call| &call.usage.uses);
        let placeholder = uses.iter().rev().find(|one| one.role == Role::Placeholder);
        let mut words = self.list_of();
        match placeholder {
            Some(one) => words.extend(self.replaced(
                command,
                if one.value.text.is_empty() { "{}" } else { one.value.text },
                input,
            )),
            None => words.extend(command),
        }
        // A later option such as `-L` cancels the placeholder, and the input is added after all.
        let is_cancelled = |one: &Use| {
            uses.iter()
                .any(|later| later.start > one.start && "L l n --max-lines --max-args".lists(later.option))
        };
        if placeholder.is_none_or(is_cancelled) {
            let typed = command.last().map_or("", |last| last.typed.after(last.typed.len()));
            words.push(Argument { text: input, typed, is_computed: true, splits: true });
        }
        words.into_bump_slice()
    }

    pub(super) fn replaced(
        &self,
        words: &[Argument<'a>],
        placeholder: &str,
        value: &str,
    ) -> &'a [Argument<'a>] {
        let replace = |word: &Argument<'a>| match () {
            () if hole::within(placeholder) => word.with_text(hole::text::ANY),
            () if word.text.contains(placeholder) => {
                let fits = self.around.budget.spend(word.text.matches(placeholder).count() * value.len());
                word.with_text(if fits {
                    self.concat(&[&word.text.replace(placeholder, value)])
                } else {
                    hole::text::ANY
                })
            }
            () => *word,
        };
        self.around.arena.alloc_slice_fill_iter(words.iter().map(replace))
    }
}
