//! Splits pasted text into its requests: commands and JSON values, in any mix.

use crate::shell::first_command_length;
use crate::text::{Slices, Span, Utf16Cursor};
use bumpalo::Bump;
use serde::de::IgnoredAny;

/// Each search for a missing end reads all the rest, so only this many are made.
const MOST_UNFINISHED: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub span: Span,
    /// Counted from 1.
    pub line: usize,
    pub is_json: bool,
}

/// `{ ls; }` and `[ -f x ]` are commands.
fn starts_json(text: &str) -> bool {
    let inside = text.strip_prefix('[').map_or(text, str::trim_start).strip_prefix('{').map(str::trim_start);
    let is_key = |rest: &str| {
        rest.split('"')
            .nth(1)
            .is_none_or(|after| after.trim_start().starts_with(':') || after.trim().is_empty())
    };
    inside.is_some_and(|inside| inside.starts_with('}') || inside.strip_prefix('"').is_some_and(is_key))
}

fn json_length(text: &str) -> Option<usize> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    if values.next()?.is_ok() {
        return Some(values.byte_offset());
    }
    // A broken value that is spread over lines goes on while they are indented.
    let is_inner = |line: &&str| line.starts_with([' ', '\t', '}', ']']);
    let last = text.split('\n').skip(1).take_while(is_inner).last()?;
    Some(text.locate(last)?.end)
}

pub fn split(text: &str) -> Vec<Piece> {
    let (mut pieces, mut cursor, mut arena) = (Vec::new(), Utf16Cursor::new(text), Bump::new());
    let (mut start, mut line, mut unfinished) = (0, 1, 0);
    while start < text.len() {
        let rest = text.after(start);
        let blank = rest.len()
            - rest.trim_start_matches(|first: char| first.is_whitespace() || first == '\u{feff}').len();
        let line_end = |from: usize| rest.after(from).find('\n').map_or(rest.len(), |length| from + length);
        let length = if blank > 0 {
            blank
        } else if rest.starts_with('#') {
            line_end(0)
        } else {
            let is_json = starts_json(rest);
            arena.reset();
            let found = match () {
                () if unfinished >= MOST_UNFINISHED => None,
                () if is_json => json_length(rest),
                () => first_command_length(rest, &arena)
                    .map(|length| line_end(rest.before(length).trim_end_matches('\n').len())),
            };
            unfinished += usize::from(found.is_none() && !is_json);
            let length = found.unwrap_or_else(|| line_end(0));
            pieces.push(Piece { span: cursor.span(start..start + length), line, is_json });
            length
        };
        line += memchr::memchr_iter(b'\n', rest.before(length).as_bytes()).count();
        start += length.max(1);
    }
    pieces
}
