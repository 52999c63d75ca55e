//! Setting variables, and handing them to programs. `export X=1; prog` is judged like `X=1 prog`.

use super::Interpreter;
use crate::action::{Approval, Effect, Layer, Run};
use crate::programs::Tier;
use crate::programs::variables::{Influence, influence, steers_shell};
use crate::trace::Traced;
use crate::trace::program::{Shell, variable_approval, variable_effects};
use crate::value::{Argument, hole};

/// No pattern writes out more variables.
const MOST_WRITTEN_OUT: usize = 8;

#[derive(Clone, Copy)]
struct Export<'a> {
    name: &'a str,
    typed: &'a str,
    /// The `export` that set it. A pattern may write the variable out there too.
    statement: Option<Run<'a>>,
    /// It had no value before, so it has this one only where it is exported.
    is_new: bool,
    /// A program has run with it.
    is_used: bool,
}

/// The variables that later programs get.
#[derive(Default)]
pub struct Exports<'a>(Vec<Export<'a>>);

impl Exports<'_> {
    pub fn count(&self) -> usize {
        self.0.len()
    }
}

fn name_and_value<'a>(variable: &Layer<'a>) -> (&'a str, &'a str) {
    variable.name().split_once('=').unwrap_or_default()
}

impl<'a> Interpreter<'a, '_, '_> {
    pub(super) fn variable_layer(&self, name: &str, value: &str, typed: &'a str) -> Layer<'a> {
        let word = Argument::new(self.around.concat(&[name, "=", value]), typed);
        let is_transparent = influence(name, value) == Influence::Harmless;
        Layer { is_variable: true, is_transparent, ..Layer::new(self.around.arena.alloc([word])) }
    }

    /// Sets a variable in the shell itself.
    pub(super) fn set_variable(&mut self, name: &'a str, value: &'a str, typed: &'a str) -> Traced {
        self.declare(name, value, typed, None, false)?;
        self.state.set(name, value);
        Ok(())
    }

    /// Judges a variable now if the shell acts on it, and otherwise keeps it for the programs that get it.
    pub(super) fn declare(
        &mut self,
        name: &'a str,
        value: &'a str,
        typed: &'a str,
        statement: Option<Run<'a>>,
        is_exported: bool,
    ) -> Traced {
        self.sink.spend(256 + 8 * self.exports.0.len())?;
        let influence = influence(name, value);
        // The variable may be read-only.
        if self.state.is_unpredictable && self.state.get(name).is_some() {
            self.state.may_skip_rest_of_line();
        }
        if influence == Influence::Evaluated || steers_shell(name, influence) {
            self.state.may_skip_rest_of_line();
            let layers = self.around.arena.alloc([self.variable_layer(name, value, typed)]);
            self.give(layers, 0, &[], statement)?;
            // A relative folder in a search path is another one after each `cd`.
            let is_relative = |folder: &str| !folder.starts_with(['/', hole::INHERITED]);
            if influence != Influence::SearchPath || !value.split(':').any(is_relative) {
                return Ok(());
            }
        }
        // A variable that programs act on may well be exported already.
        let may_be_exported = is_exported || !matches!(influence, Influence::Harmless | Influence::Unknown);
        let new = Export { name, typed, statement, is_new: self.state.get(name).is_none(), is_used: false };
        match self.exports.0.iter_mut().find(|export| export.name == name) {
            Some(export) => *export = new,
            None if may_be_exported => self.exports.0.push(new),
            None => {}
        }
        Ok(())
    }

    /// Gives the last of these layers every variable around it.
    pub(super) fn give_variables(&mut self, layers: &'a [Layer<'a>], program: usize) -> Traced {
        let programs = layers.get(program..=program).unwrap_or_default();
        for (index, _) in layers.iter().enumerate().take(program).filter(|(_, layer)| layer.is_variable) {
            self.give(layers, index, programs, None)?;
        }
        if programs.iter().all(|program| {
            program.row().builtin.is_some() && program.calls.iter().all(|call| call.rest().is_none())
        }) {
            return Ok(());
        }
        for index in 0..self.exports.0.len() {
            let Some(export) = self.exports.0.get_mut(index) else { break };
            export.is_used = true;
            let export = *export;
            self.give_export(export, layers.get(program..).unwrap_or_default(), programs)?;
        }
        Ok(())
    }

    /// The same run with the exported variables in front, as a pattern may write them out.
    pub(super) fn behind_exports(&self, run: Run<'a>) -> Option<Run<'a>> {
        let is_plain = |statement: Run| {
            statement
                .own_layer()
                .is_some_and(|own| own.name() == "export" && !own.words.iter().any(Argument::is_option))
        };
        let mut layers = self.around.list();
        for export in self
            .exports
            .0
            .iter()
            .rev()
            .take(MOST_WRITTEN_OUT)
            .rev()
            .filter(|export| export.is_new && export.statement.is_some_and(is_plain))
        {
            layers.push(self.variable_layer(export.name, self.lookup(export.name), export.typed));
        }
        let layer = Some(layers.len()).filter(|&count| count > 0)? + run.layer;
        layers.extend(run.layers);
        Some(Run { layers: layers.into_bump_slice(), layer, ..run })
    }

    fn give_export(&mut self, export: Export<'a>, command: &[Layer<'a>], programs: &[Layer<'a>]) -> Traced {
        let mut layers = self.around.list();
        layers.push(self.variable_layer(export.name, self.lookup(export.name), export.typed));
        layers.extend(command);
        self.give(layers.into_bump_slice(), 0, programs, export.statement)
    }

    /// A shell that lives on gives its variables to programs that are not known yet.
    pub(super) fn leave_exports(&mut self) -> Traced {
        for export in std::mem::take(&mut self.exports.0) {
            let is_known_to_steer = influence(export.name, self.lookup(export.name)) != Influence::Unknown;
            if self.around.shell.is_some() || !export.is_used && is_known_to_steer {
                self.give_export(export, &[], &[])?;
            }
        }
        Ok(())
    }

    fn give(
        &mut self,
        layers: &'a [Layer<'a>],
        layer: usize,
        programs: &[Layer<'a>],
        alternative: Option<Run<'a>>,
    ) -> Traced {
        let Some(variable) = layers.get(layer) else { return Ok(()) };
        let ((name, value), typed) =
            (name_and_value(variable), variable.words.first().map_or("", |word| word.typed));
        self.sink.spend(1024 + 8 * value.len())?;
        let tier = variable_approval(name, value, programs, &self.site());
        let written_out = Some((0, name));
        let approval = self.around.arena.alloc(Approval { written_out, alternative, ..Approval::of(tier) });
        self.sink.emit(Effect::Run(Run { layers, layer, approval }), typed)?;
        if tier == Tier::Free {
            return Ok(());
        }
        // The value is not followed again for the commands that it holds.
        let exports = std::mem::take(&mut self.exports);
        variable_effects(self, name, value, programs, typed)?;
        self.exports = exports;
        Ok(())
    }
}
