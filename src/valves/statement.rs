//! The parts of one assignment, which may be a line of a `.env` file or of Python.

use super::python::{self, Literal, first_line};
use super::{PREFIX, Valve, dotenv};
use crate::text::Slices;

pub const NOT_PLAIN: &str = " has a value that is not a plain Python string, list, True, False or None";
const NOT_A_LIST: &str =
    " has a list that is not made of plain strings in square brackets, with commas between them";
pub const NOT_READ: &str =
    "a valve must be written as NAME=value on a line of its own, or the whole text as one JSON object";

pub fn is_space(character: char) -> bool {
    character.is_whitespace() && character != '\n' || character == '\u{feff}'
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || "_-.".contains(character)
}

/// The name that a statement starts with, after words such as `export`, and the text that follows it.
pub fn split_name(mut text: &str) -> (&str, &str) {
    for opener in ["-", "export", "set", "ENV"] {
        let after = text.strip_prefix(opener).filter(|after| after.starts_with(is_space));
        text = after.map_or(text, |after| after.trim_start_matches(is_space));
    }
    let text = text.trim_start_matches("self.").trim_start_matches("valves.");
    text.split_at(text.find(|character| !is_in_name(character)).unwrap_or(text.len()))
}

/// Whether what follows a name is only a type.
pub fn is_declaration(text: &str) -> bool {
    first_line(text).trim().strip_prefix(':').is_some_and(|kind| "bool str".lists(kind.trim()))
}

/// Whether the prefix is followed, somewhere on, by what could give a value.
pub fn mentions_valve(code: &str) -> bool {
    code.to_ascii_uppercase().split_once(PREFIX).is_some_and(|(_, after)| after.contains(['=', ':']))
}

/// Whether a valve's name is directly followed by `=`, or stands in quotes before a `:`.
pub fn sets_valve_inside(code: &str) -> bool {
    code.split(PREFIX).skip(1).any(|after| {
        let rest = after.trim_start_matches(is_in_name);
        let is_key = rest.starts_with(['"', '\'']) && rest.after(1).trim_start().starts_with(':');
        let is_assigned = rest.trim_start().strip_prefix('=').is_some_and(|value| !value.starts_with('='));
        (is_key || is_assigned)
            && Valve::named(&[PREFIX, after.before(after.len() - rest.len())].concat()).is_some()
    })
}

#[derive(Clone, Copy)]
pub struct RightSide<'a> {
    /// From the value's start to the end of the file.
    text: &'a str,
    /// It can be nothing but Python.
    is_python: bool,
    has_spaces: bool,
}

impl<'a> RightSide<'a> {
    pub fn after_name(text: &'a str) -> Option<Self> {
        let (between, _) = first_line(text).split_once('=')?;
        let is_type =
            |kind: &str| kind.trim_start().starts_with(|first: char| first.is_alphabetic() || first == '"');
        let is_annotated = between.trim().strip_prefix(':').is_some_and(is_type);
        let (text, has_spaces) =
            (text.after(between.len() + 1).trim_start_matches(is_space), !between.is_empty());
        (is_annotated || between.trim().is_empty()).then(|| Self {
            text,
            is_python: is_annotated || python::is_unmistakable(text, has_spaces),
            has_spaces,
        })
    }

    /// Whether it is a `.env` value without quotes.
    pub fn is_bare(self) -> bool {
        !self.is_python && !self.text.starts_with(['"', '\'', '`'])
    }

    /// The code of the value, which `rest` follows.
    pub fn code(self, rest: &str) -> &'a str {
        if self.is_python || self.has_spaces { self.text.before(self.text.len() - rest.len()) } else { "" }
    }

    pub fn in_python(self) -> Self {
        Self { is_python: true, ..self }
    }

    /// Its value, if that may be the name of a Python variable.
    pub fn variable(self) -> Option<&'a str> {
        let (name, after) = split_name(self.text);
        (self.has_spaces && python::end_of_statement(after).is_some()).then_some(name)
    }

    /// The value, and the text after it.
    pub fn value(self) -> Result<(Literal, &'a str), &'static str> {
        let may_be_python = self.is_python || self.has_spaces && self.text.starts_with(['"', '\'']);
        let is_bash_array = !self.has_spaces && self.text.strip_prefix('(').is_some_and(python::lacks_comma);
        match may_be_python.then(|| python::value(self.text)).flatten() {
            _ if is_bash_array => Err(NOT_A_LIST),
            Some(read) => Ok(read),
            None if self.is_python && self.text.starts_with('[') => Err(NOT_A_LIST),
            None if self.is_python => Err(NOT_PLAIN),
            None => dotenv::value(self.text).map(|(value, rest)| (Literal::Value(value.into()), rest)),
        }
    }

    /// Skips another setting's value, unless it hides a valve.
    pub fn skip(self) -> Result<&'a str, &'static str> {
        if self.is_python {
            return python::skip_statement(self.text);
        }
        let (hides_valve, rest) = match dotenv::value(self.text) {
            Err(_) => (sets_valve_inside(first_line(self.text)), python::skip_line(self.text)?),
            Ok((value, rest)) if self.is_bare() || value.starts_with('{') => {
                (sets_valve_inside(&value), rest)
            }
            // A quote that was left open swallows the lines up to the next one.
            Ok((value, rest)) => (value.lines().any(sets_restriction), rest),
        };
        if hides_valve { Err(NOT_READ) } else { Ok(rest) }
    }
}

pub fn sets_restriction(line: &str) -> bool {
    let (name, after) = split_name(line.trim_start());
    after.trim_start().starts_with('=') && Valve::in_any_case(name).is_some_and(Valve::restricts)
}
