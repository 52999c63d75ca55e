//! The requests in a pasted text: a log, or commands and JSON values in any mix.

use super::entry::{Entry, LogEntry, NOT_JSON};
use super::lines::read_line;
use crate::agents::files::is_blank;
use crate::shell::first_command_length;
use crate::text::{Slices, Span, Utf16Cursor, mend_surrogates};
use bumpalo::Bump;
use serde::Serialize;
use serde_json::value::RawValue;

/// Each search for a missing end reads all the rest, so only this many are made.
const MOST_UNFINISHED: usize = 16;

/// One request of a pasted text, or why that part is no request.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct TextEntry {
    /// Counted from 1.
    pub line: usize,
    /// Later than `line` if a quote, a here-document or a block goes on.
    pub last_line: usize,
    pub span: Span,
    #[serde(flatten)]
    pub content: Content,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub enum Content {
    Entry(LogEntry),
    Error { error: String },
}

impl From<Result<Entry<'_>, String>> for Content {
    fn from(entry: Result<Entry, String>) -> Self {
        entry.and_then(Entry::into_log_entry).map_or_else(|error| Self::Error { error }, Self::Entry)
    }
}

/// Spans are for the text with `\n` line ends, as a text box holds it.
pub fn read(pasted: &str) -> Vec<TextEntry> {
    let text = pasted.replace("\r\n", "\n").replace('\r', "\n");
    if is_log(&text) { read_log(&text) } else { read_mixed(&text) }
}

/// In a log, a line that is no JSON is damage and not a command.
fn is_log(text: &str) -> bool {
    let lines = || {
        text.lines().map(|line| line.trim_start_matches('\u{feff}')).filter(|line| !line.trim().is_empty())
    };
    let objects = || lines().filter(|line| line.starts_with('{') && line.trim_end().ends_with('}'));
    let is_record =
        |line| Entry::read(line).is_ok_and(|Entry { facts, .. }| facts.recorded.or(facts.expect).is_some());
    2 * objects().count() > lines().count() && objects().any(is_record)
}

fn read_log(text: &str) -> Vec<TextEntry> {
    let (mut entries, mut cursor) = (Vec::new(), Utf16Cursor::new(text));
    for (number, piece) in (1..).zip(text.lines()) {
        let span = cursor.span(text.locate(piece).unwrap_or_default());
        read_line(&mut Vec::from(piece), number, &mut |line, entry| {
            entries.push(TextEntry { line, last_line: line, span, content: entry.into() });
        });
    }
    entries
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
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    if values.next()?.is_ok() {
        return Some(values.byte_offset());
    }
    // A broken value that is spread over lines goes on while they are indented.
    let is_inner = |line: &&str| line.starts_with([' ', '\t', '}', ']']);
    let last = text.split('\n').skip(1).take_while(is_inner).last()?;
    Some(text.locate(last)?.end)
}

/// An object is one request, and an array is several.
fn read_json(piece: &str) -> Vec<Content> {
    let mut json = Vec::from(piece);
    mend_surrogates(&mut json);
    let json = String::from_utf8_lossy(&json);
    if !json.starts_with('[') {
        return vec![Entry::read(&json).into()];
    }
    match serde_json::from_str::<Vec<&RawValue>>(&json) {
        Ok(items) => items.iter().map(|item| Entry::read(item.get()).into()).collect(),
        Err(_) => vec![Err(NOT_JSON.into()).into()],
    }
}

/// The line is unfinished only because of an apostrophe, as in `echo it's late`. Bash would read on to the
/// next one, but whoever pasted the lines meant each as a command of its own.
fn has_stray_apostrophe(line: &str, arena: &Bump) -> bool {
    let is_finished = |line: &str| first_command_length(line, arena).is_some();
    let follows_letter = |&at: &usize| line.before(at).ends_with(char::is_alphanumeric);
    // In `python -c'`, it starts an option's value.
    let follows_option =
        |at: usize| line.before(at).rsplit(' ').next().is_some_and(|word| word.starts_with('-'));
    let apostrophe = line.rmatch_indices('\'').map(|(at, _)| at).find(follows_letter);
    apostrophe.is_some_and(|at| {
        let starts_value = follows_option(at) || line.holds("<<");
        !starts_value && !is_finished(line) && is_finished(&[line.before(at), line.after(at + 1)].concat())
    })
}

fn line_end(text: &str, from: usize) -> usize {
    text.after(from).find('\n').map_or(text.len(), |length| from + length)
}

fn command_length(text: &str, arena: &Bump) -> Option<usize> {
    let first_line = text.before(line_end(text, 0));
    if has_stray_apostrophe(first_line, arena) {
        return Some(first_line.len());
    }
    first_command_length(text, arena)
        .map(|length| line_end(text, text.before(length).trim_end_matches('\n').len()))
}

fn read_mixed(text: &str) -> Vec<TextEntry> {
    let (mut entries, mut cursor, mut arena) = (Vec::new(), Utf16Cursor::new(text), Bump::new());
    let (mut start, mut line, mut unfinished) = (0, 1, 0);
    while start < text.len() {
        let rest = text.after(start);
        let blank = rest.len() - rest.trim_start_matches(is_blank).len();
        let (length, contents) = if blank > 0 {
            (blank, Vec::new())
        } else if rest.starts_with('#') {
            (line_end(rest, 0), Vec::new())
        } else if starts_json(rest) {
            let length = json_length(rest).unwrap_or_else(|| line_end(rest, 0));
            (length, read_json(rest.before(length)))
        } else {
            arena.reset();
            let found = if unfinished < MOST_UNFINISHED { command_length(rest, &arena) } else { None };
            unfinished += usize::from(found.is_none());
            let length = found.unwrap_or_else(|| line_end(rest, 0));
            (length, vec![Ok(Entry::command(rest.before(length))).into()])
        };
        let span = cursor.span(start..start + length);
        let last_line = line + memchr::memchr_iter(b'\n', rest.before(length).as_bytes()).count();
        entries.extend(contents.into_iter().map(|content| TextEntry { line, last_line, span, content }));
        (start, line) = (start + length.max(1), last_line);
    }
    entries
}
