//! `NAME=value` lines: `.env` files, Python assignments and pydantic fields.

use super::python::{self, Literal};
use super::{PREFIX, Type, Valve, Valves, has_prefix, read_switch};
use crate::text::{Slices, excerpt};
use serde_json::Value;

fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The body of `class NAME`, and the number of lines before it.
fn class_body<'a>(text: &'a str, name: &str) -> Option<(&'a str, usize)> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_header = |line: &&str| {
        let after =
            line.trim_start().strip_prefix("class ").and_then(|rest| rest.trim_start().strip_prefix(name));
        after.is_some_and(|after| after.starts_with(['(', ':', ' ']))
    };
    let (number, header) = text.split_inclusive('\n').enumerate().find(|(_, line)| is_header(line))?;
    let body = text.after(text.locate(header)?.end);
    let is_sibling = |line: &&str| {
        indent(line) <= indent(header)
            && ["class ", "def ", "async ", "@"].iter().any(|word| line.trim_start().starts_with(word))
    };
    let end = body.split_inclusive('\n').find(is_sibling).and_then(|line| body.locate(line));
    Some((body.before(end.map_or(body.len(), |line| line.start)), number + 1))
}

/// The defaults of a plugin's `Valves` class, if it has one.
pub fn read_plugin(source: &str) -> Result<Valves, String> {
    let source = with_plain_line_ends(source);
    class_body(&source, "Valves").map_or(Ok(Valves::default()), |(body, skipped)| read_lines(body, skipped))
}

pub fn read(text: &str) -> Result<Valves, String> {
    let text = with_plain_line_ends(text);
    let (body, skipped) = class_body(&text, "Valves").unwrap_or((&text, 0));
    read_lines(body, skipped)
}

fn read_lines(text: &str, skipped_lines: usize) -> Result<Valves, String> {
    let mut valves = Valves::default();
    let mut rest = text;
    while !rest.is_empty() {
        let mut statement =
            rest.trim_start_matches(|first: char| first.is_whitespace() || first == '\u{feff}');
        for opener in ["- ", "export", "set ", "ENV ", "self.", "valves."] {
            statement = statement
                .strip_prefix(opener)
                .map_or(statement, |after| after.trim_start_matches([' ', '\t']));
        }
        let name = statement.before(
            statement.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(statement.len()),
        );
        let fail = |name: &str, cause: &str| {
            let line = skipped_lines + 1 + text.before(text.len() - statement.len()).matches('\n').count();
            format!("line {line}: {}{cause}", excerpt(name))
        };
        rest = match (has_prefix(name), assigned(statement.after(name.len()))) {
            (true, Ok((value, rest))) => {
                if let Some(value) = value {
                    valves.set(name, typed(name, value));
                }
                rest
            }
            (true, Err(cause)) => return Err(fail(name, cause)),
            (false, Ok((_, rest))) if !name.is_empty() => rest,
            // Dropping this line in silence could drop a deny list.
            (false, _) if skipped_lines == 0 && may_set_valve(statement) => {
                return Err(fail(
                    "",
                    "a valve must be written as NAME=value, or the whole text as one JSON object",
                ));
            }
            (false, _) => python::skip_line(statement),
        };
    }
    Ok(valves)
}

fn may_set_valve(statement: &str) -> bool {
    let line = statement.split('\n').next().unwrap_or_default().to_ascii_uppercase();
    !line.starts_with(['#', ';', '/'])
        && line.split_once(PREFIX).is_some_and(|(_, after)| after.contains(['=', ':']))
}

/// `.env` files have only strings, so a switch's value gets its type here.
fn typed(name: &str, value: Value) -> Value {
    let is_switch =
        Valve::named(&name.to_ascii_uppercase()).is_some_and(|valve| valve.info().kind == Type::Switch);
    value.as_str().filter(|_| is_switch).and_then(read_switch).map_or(value.clone(), Value::Bool)
}

/// What follows a name: its value, unless it is only declared, and the text after the statement.
fn assigned(text: &str) -> Result<(Option<Value>, &str), &'static str> {
    const NO_VALUE: &str = " must be followed by = and a value";
    let line = text.split('\n').next().unwrap_or(text);
    let Some((between, _)) = line.split_once('=') else {
        let is_declared = line.trim().strip_prefix(':').is_some_and(|kind| "bool str".lists(kind.trim()));
        return if is_declared { Ok((None, text.after(line.len()))) } else { Err(NO_VALUE) };
    };
    let is_annotated = between.trim().starts_with(':');
    if !is_annotated && !between.trim().is_empty() {
        return Err(NO_VALUE);
    }
    let value = text
        .after(between.len() + 1)
        .trim_start_matches(|first: char| first.is_whitespace() && first != '\n');
    let is_spaced = !between.is_empty();
    let is_python = is_annotated || python::is_unmistakable(value, is_spaced);
    match python::value(value).filter(|_| is_python || is_spaced && value.starts_with(['"', '\''])) {
        Some((Literal::Value(value), rest)) => Ok((Some(value), rest)),
        Some((Literal::NoDefault, rest)) => Ok((None, rest)),
        None if is_python => Err(" has a value that is not a plain Python string, True, False or None"),
        None => dotenv_value(value).map(|(value, rest)| (Some(value.into()), rest)),
    }
}

fn dotenv_value(text: &str) -> Result<(String, &str), &'static str> {
    let mut characters = text.chars();
    let quote = match characters.next() {
        Some(quote @ ('"' | '\'' | '`')) => quote,
        Some('\u{201c}' | '\u{2018}' | '\u{201e}') => return Err(" has typographic quotes; use plain ones"),
        _ => {
            let line = text.split('\n').next().unwrap_or(text);
            let comment = line.find(" #").or(line.find("\t#")).or(line.starts_with("# ").then_some(0));
            return Ok((line.before(comment.unwrap_or(line.len())).trim().into(), text.after(line.len())));
        }
    };
    let mut value = String::new();
    loop {
        match characters.next().ok_or(" has a quote that is not closed")? {
            closer if closer == quote => break,
            // Any other escape, such as `\b`, is meant for the pattern.
            '\\' if quote == '"' => match characters.next() {
                Some('n') => value.push('\n'),
                Some('r') => value.push('\r'),
                Some(escaped @ ('"' | '\\')) => value.push(escaped),
                other => value.extend(['\\'].into_iter().chain(other)),
            },
            character => value.push(character),
        }
    }
    python::end_of_statement(characters.as_str())
        .map(|rest| (value, rest))
        .ok_or(" has text after its closing quote")
}
