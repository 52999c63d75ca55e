//! The value in a line of a `.env` file.

use super::python;
use crate::text::Slices;

/// The value, and the text after its statement.
pub fn value(text: &str) -> Result<(String, &str), &'static str> {
    let mut characters = text.chars();
    let quote = match characters.next() {
        Some(quote @ ('"' | '\'' | '`')) => quote,
        Some('\u{201c}' | '\u{2018}' | '\u{201e}') => return Err(" has typographic quotes; use plain ones"),
        _ => {
            let line = python::first_line(text);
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
