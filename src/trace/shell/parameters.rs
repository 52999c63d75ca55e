//! The values of variables.

use super::state::{ALL_PARAMETERS, TRACING};
use super::{EVALUATES, Interpreter};
use crate::paths::{credentials, glob::Glob};
use crate::shell::{Assignment, Edit, Form, Operation, Parameter, Part, Word, is_name};
use crate::text::Slices;
use crate::trace::Traced;
use crate::trace::program::one_of;
use crate::value::{self, hole, join};

const NUMBERS: &str =
    "? # $ RANDOM SRANDOM SECONDS LINENO BASHPID PPID UID EUID EPOCHSECONDS PIPESTATUS BASH_SUBSHELL";
/// Bash fills these with text from the command as it goes.
const ECHOES: &str = "_ REPLY OPTARG MAPFILE FUNCNAME DIRSTACK";

impl<'a> Interpreter<'a, '_, '_> {
    pub(super) fn lookup(&self, name: &str) -> &'a str {
        let is_special = name.byte(0) <= b'_';
        let name = if matches!(name.byte(0), b'1'..=b'9' | b'*') { ALL_PARAMETERS } else { name };
        match (self.state.get(name), self.state.directories) {
            (None, _) if is_special && NUMBERS.lists(name) => hole::text::NUMBER,
            _ if is_special && (ECHOES.lists(name) || name.starts_with("BASH_")) => hole::text::ANY,
            (Some(value), _) => value.text,
            _ if self.state.is_unpredictable && name != "HOME" => hole::text::ANY,
            (None, _) if name == "HOME" => self.around.home,
            (None, _) if name == "TMPDIR" && self.around.has_temp => self.around.temp,
            (None, [directory]) if name == "PWD" => directory,
            (None, _) if matches!(name, "PWD" | "OLDPWD") && self.state.moves > 0 => hole::text::ANY,
            (None, _) if name == "OLDPWD" && self.around.shell.is_some() => hole::text::ANY,
            (None, _) if is_special && credentials::is_path_variable(name) => hole::text::ANY,
            (None, _) => hole::text::INHERITED,
        }
    }

    /// What is known of any one element of an array.
    pub(super) fn element(&self, name: &str) -> &'a str {
        let is_hidden = self.state.get(name).is_some_and(|value| value.may_hide_elements);
        if is_hidden { hole::text::ANY } else { self.lookup(name) }
    }

    /// Reports a variable that may hold an inherited credential.
    pub(super) fn reveal(&mut self, name: &str, typed: &'a str) -> Traced {
        let is_inherited = self.state.get(name).is_none_or(|value| value.may_be_inherited);
        let is_secret =
            is_inherited && credentials::is_variable(name) || name == "_" && self.state.get("_").is_some();
        if is_secret { self.sink.secret(typed, true) } else { Ok(()) }
    }

    /// A word of which only its being empty matters. That shows no credential, unless the shell prints commands.
    pub(super) fn presence(&mut self, word: &Word<'a>) -> Traced<&'a str> {
        let Form::Parts(parts) = word.form else { return self.value(word) };
        let mut others = parts.iter().filter(|part| !matches!(part, Part::Quoted("")));
        match (others.next(), others.next()) {
            (Some(Part::Parameter { parameter, .. }), None)
                if matches!(
                    parameter.operation,
                    Operation::Value
                        | Operation::Default { word: [], assigns: false }
                        | Operation::Edit(Edit::Required, [Part::Unquoted(_)])
                ) && parameter.subscript.is_none()
                    && !parameter.is_indirect
                    && credentials::is_variable(parameter.name)
                    && self.state.get(TRACING).is_none() =>
            {
                // `$_` holds a command's last word.
                self.state.set("_", hole::text::ANY);
                if matches!(parameter.operation, Operation::Edit(..)) {
                    self.state.may_skip_rest_of_line();
                }
                Ok(hole::text::INHERITED)
            }
            _ => self.value(word),
        }
    }

    pub(super) fn parameter(&mut self, parameter: &Parameter<'a>) -> Traced<&'a str> {
        let (mut name, typed) = (parameter.name, parameter.typed);
        let is_whole_array = matches!(parameter.subscript, Some([Part::Quoted("@" | "*")]));
        if parameter.is_indirect && is_whole_array && matches!(parameter.operation, Operation::Value) {
            return Ok(if self.state.get(name).is_none() { hole::text::INHERITED } else { hole::text::ANY });
        } else if parameter.is_indirect {
            name = self.lookup(name);
            self.state.may_skip_rest_of_line();
            if !is_name(name) || parameter.subscript.is_some() {
                self.sink.hidden(typed, EVALUATES)?;
            }
        }
        if !matches!(parameter.operation, Operation::Length | Operation::Edit(Edit::Alternative, _)) {
            self.reveal(name, typed)?;
        }
        let mut value = if parameter.subscript.is_some() { self.element(name) } else { self.lookup(name) };
        if let Some(subscript) = parameter.subscript {
            if !is_whole_array {
                self.arithmetic(subscript, typed)?;
            }
            // A variable that is no array has only its first element.
            value = if hole::is_alone(value) || is_whole_array { value } else { join(value, "") };
        }
        // Any one parameter may be missing.
        if name.byte(0).is_ascii_digit() && name != "0" && name != "1" && !hole::is_alone(value) {
            value = join(value, "");
        }
        let mut expand = |word| self.maybe(|shell| shell.value(&Word { typed, form: Form::Parts(word) }));
        Ok(match parameter.operation {
            Operation::Value => value,
            Operation::Length => hole::text::NUMBER,
            Operation::Default { word, assigns } => {
                let default = expand(word)?;
                if assigns {
                    self.state.may_skip_rest_of_line();
                    self.maybe(|shell| shell.set_variable(name, default, typed))?;
                }
                self.or_default(name, value, default)
            }
            Operation::Slice(bounds) => {
                self.maybe(|shell| shell.arithmetic(bounds, typed)).map(|()| hole::text::ANY)?
            }
            Operation::Prompt => self.sink.hidden(typed, EVALUATES).map(|()| hole::text::ANY)?,
            Operation::Edit(edit, word) => {
                let word = expand(word)?;
                let edited = self.edited(value, edit, word, typed);
                if edited.is_none() || edit == Edit::Required {
                    self.state.may_skip_rest_of_line();
                }
                edited.unwrap_or(hole::text::ANY)
            }
        })
    }

    /// `${name:-default}`
    fn or_default(&mut self, name: &str, value: &'a str, default: &'a str) -> &'a str {
        match value {
            _ if !hole::known_prefix(value).is_empty() => value,
            hole::text::INHERITED if name == "TMPDIR" && default == "/tmp" => default,
            hole::text::INHERITED if !value::is_number(default) => {
                let both = self.around.arena.alloc([value, default]);
                one_of(self, both, true)
            }
            _ => join(value, default),
        }
    }

    /// The value after an edit, where that can be told. `word` starts with the edit's operator.
    fn edited(&self, value: &'a str, edit: Edit, word: &'a str, typed: &str) -> Option<&'a str> {
        let is_literal =
            |text: &str| !hole::within(text) && Glob::new(text).is_literal() && !text.contains('\\');
        let ends_known = !value.base_name().contains(hole::is_unbounded) && !value.contains(hole::WORD);
        match (edit, word.split_at_checked(1)?) {
            (Edit::Required, _) => Some(value),
            (Edit::Other, ("#", "#*/")) if ends_known && typed.ends_with("##*/}") => Some(value.base_name()),
            (Edit::Other, ("%", suffix)) if is_literal(suffix) && !suffix.starts_with('%') => {
                value.strip_suffix(suffix)
            }
            (Edit::Other, ("#", prefix)) if is_literal(prefix) && !prefix.starts_with('#') => {
                value.strip_prefix(prefix)
            }
            _ => None,
        }
    }

    /// The variable's value after this assignment.
    pub(super) fn assigned_value(&mut self, assignment: &Assignment<'a>) -> Traced<&'a str> {
        let value = self.value(&assignment.value)?;
        let old = self.lookup(assignment.name);
        let is_array = assignment.subscript.is_some() || assignment.value.typed.starts_with('(');
        if let Some(subscript) = assignment.subscript {
            self.arithmetic(subscript, assignment.typed)?;
        }
        if assignment.subscript.is_some() || assignment.appends {
            self.reveal(assignment.name, assignment.typed)?;
        }
        Ok(match (is_array, assignment.appends) {
            (false, true) => self.around.concat(&[old, value]),
            // An array keeps its other elements.
            _ if assignment.subscript.is_some() || assignment.appends => {
                join(join(old, value), hole::text::NUMBER)
            }
            _ => value,
        })
    }
}
