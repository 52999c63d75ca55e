//! Reading and setting variables.

use super::state::either;
use super::{Traced, Tracer};
use crate::action::{Approval, Effect, Layer, Run};
use crate::paths::credentials;
use crate::programs::variables::{Influence, influence};
use crate::shell::{Assignment, Form, Operation, Parameter, Part, Word, is_name};
use crate::text::Slices;
use crate::value::Argument;
use crate::value::hole;

const NUMBERS: &str =
    "? # $ RANDOM SRANDOM SECONDS LINENO BASHPID PPID UID EUID EPOCHSECONDS PIPESTATUS BASH_SUBSHELL";
/// Bash fills these with text from the command as it goes.
const ECHOES: &str = "_ REPLY OPTARG MAPFILE FUNCNAME DIRSTACK";

pub const EVALUATES: &str = "bash would evaluate text in it that is not known to be plain";

impl<'a> Tracer<'a, '_> {
    pub(super) fn lookup(&self, name: &str) -> &'a str {
        let is_special = name.byte(0) <= b'_';
        match (self.state.get(name), self.state.directories) {
            _ if is_special && NUMBERS.lists(name) && self.state.get(name).is_none() => hole::text::NUMBER,
            _ if is_special && (ECHOES.lists(name) || name.starts_with("BASH_")) => hole::text::ANY,
            (Some(value), _) => value.text,
            _ if self.state.is_unpredictable && name != "HOME" => hole::text::ANY,
            (None, _) if name == "HOME" => self.around.home,
            (None, [directory]) if name == "PWD" => directory,
            (None, _) if is_name(name) && !name.ends_with("PWD") => hole::text::INHERITED,
            (None, _) => hole::text::FOUND,
        }
    }

    /// Reports a variable that may hold an inherited credential.
    pub(super) fn reveal(&mut self, name: &str, typed: &'a str) -> Traced {
        let is_inherited = self.state.get(name).is_none_or(|value| value.may_be_inherited);
        if is_inherited && credentials::is_variable(name) { self.emit(Effect::Secret, typed) } else { Ok(()) }
    }

    pub(super) fn parameter(&mut self, parameter: &Parameter<'a>) -> Traced<&'a str> {
        let (mut name, typed) = (parameter.name, parameter.typed);
        let is_whole_array = matches!(parameter.subscript, Some([Part::Quoted("@" | "*")]));
        if parameter.is_indirect && is_whole_array && matches!(parameter.operation, Operation::Value) {
            return Ok(hole::text::FOUND);
        } else if parameter.is_indirect {
            name = self.lookup(name);
            self.state.may_skip_rest_of_line();
            if !is_name(name) || parameter.subscript.is_some() {
                self.hidden(typed, EVALUATES)?;
            }
        }
        self.reveal(name, typed)?;
        let mut value = self.lookup(name);
        if let Some(subscript) = parameter.subscript {
            if !is_whole_array {
                self.arithmetic(subscript, typed)?;
            }
            value = if super::state::is_number(value) { hole::text::NUMBER } else { either(value, "") };
        }
        let mut expand = |word| self.maybe(|tracer| tracer.value(&Word { typed, form: Form::Parts(word) }));
        Ok(match parameter.operation {
            Operation::Value => value,
            Operation::Length => hole::text::NUMBER,
            Operation::Default { word, assigns } => {
                let default = expand(word)?;
                if assigns {
                    self.state.may_skip_rest_of_line();
                    self.maybe(|tracer| tracer.assign(name, default, typed))?;
                }
                let is_set = !hole::known_prefix(value).is_empty();
                let is_plain = !self.names_credential(&[Argument::literal(default, typed)]);
                match either(value, hole::text::FOUND) {
                    _ if is_set => value,
                    found if is_plain => found,
                    _ => hole::text::ANY,
                }
            }
            Operation::Slice(bounds) => {
                self.maybe(|tracer| tracer.arithmetic(bounds, typed)).map(|()| hole::text::ANY)?
            }
            Operation::Prompt => self.hidden(typed, EVALUATES).map(|()| hole::text::ANY)?,
            Operation::Edit(word) => {
                expand(word)?;
                self.state.may_skip_rest_of_line();
                hole::text::ANY
            }
        })
    }

    /// The variable's value after this assignment.
    #[inline(never)]
    pub(super) fn assigned_value(&mut self, assignment: &Assignment<'a>) -> Traced<&'a str> {
        let value = self.value(&assignment.value)?;
        let old = self.lookup(assignment.name);
        let is_array = assignment.subscript.is_some() || assignment.value.typed.starts_with('(');
        if let Some(subscript) = assignment.subscript {
            self.arithmetic(subscript, assignment.typed)?;
        }
        Ok(match (is_array, assignment.appends) {
            (false, true) => self.concat(&[old, value]),
            // An array keeps its other elements, and a plain assignment to one changes only the first.
            _ if assignment.subscript.is_some() || assignment.appends => {
                either(either(old, value), hole::text::NUMBER)
            }
            _ => value,
        })
    }

    /// Sets a variable in the shell itself.
    pub(super) fn assign(&mut self, name: &'a str, value: &'a str, typed: &'a str) -> Traced {
        if self.influence(name, value, typed, false)? {
            let layers = self.around.arena.alloc([self.variable_layer(name, value, typed)]);
            self.emit(Effect::Run(Run { layers, layer: 0, need: Self::spelling_of(&layers[0]) }), typed)?;
        }
        self.state.set(name, value);
        self.spend(32)
    }

    /// Reports what the value itself would run. True if the variable may change what programs do.
    pub(super) fn influence(
        &mut self,
        name: &str,
        value: &'a str,
        typed: &'a str,
        is_exported: bool,
    ) -> Traced<bool> {
        self.spend(256)?;
        match influence(name, value, is_exported) {
            Influence::Harmless | Influence::Unknown => return Ok(false),
            Influence::Steers => self.state.may_skip_rest_of_line(),
            Influence::NamesCommand => self.screen(value, typed)?,
            Influence::Evaluated => self.hidden(typed, "bash would evaluate that variable")?,
        }
        Ok(true)
    }

    pub(super) fn variable_layer(&self, name: &str, value: &str, typed: &'a str) -> Layer<'a> {
        let word = Argument::literal("", typed).with_text(self.concat(&[name, "=", value]));
        let is_transparent = influence(name, value, true) == Influence::Harmless;
        Layer { words: self.around.arena.alloc([word]), tail: &[], marks: &[], program: None, is_transparent }
    }

    pub(super) fn spelling_of(variable: &Layer<'a>) -> Approval<'a> {
        let name = variable.words.first().and_then(|word| word.text.split('=').next()).unwrap_or_default();
        Approval::Spelling { word: 0, name }
    }
}
