//! Slices, spans and safe display of text.

use crate::limits::QUOTED_BYTES;
use serde::Serialize;
use std::fmt::Write;
use std::ops::Range;

/// Slicing that cannot panic: what is out of range is empty.
pub trait Slices {
    fn before(&self, end: usize) -> &str;
    fn after(&self, start: usize) -> &str;
    fn between(&self, start: usize, end: usize) -> &str;
    /// Zero past the end.
    fn byte(&self, at: usize) -> u8;
    /// For short texts, quicker than `contains`.
    fn has(&self, byte: u8) -> bool;
    /// Where `part` lies, if it was sliced from this text.
    fn locate(&self, part: &str) -> Option<Range<usize>>;
    /// Whether this list of words, separated by spaces, holds `word`.
    fn lists(&self, word: &str) -> bool;
    /// What follows the last `/`.
    fn base_name(&self) -> &str;
}

impl Slices for str {
    #[inline]
    fn before(&self, end: usize) -> &str {
        self.get(..end).unwrap_or_default()
    }

    #[inline]
    fn after(&self, start: usize) -> &str {
        self.get(start..).unwrap_or_default()
    }

    #[inline]
    fn between(&self, start: usize, end: usize) -> &str {
        self.get(start..end).unwrap_or_default()
    }

    #[inline(always)]
    fn has(&self, wanted: u8) -> bool {
        self.bytes().any(|byte| byte == wanted)
    }

    #[inline(always)]
    fn byte(&self, at: usize) -> u8 {
        self.as_bytes().get(at).copied().unwrap_or(0)
    }

    fn locate(&self, part: &str) -> Option<Range<usize>> {
        let start = part.as_ptr().addr().checked_sub(self.as_ptr().addr())?;
        (start + part.len() <= self.len()).then_some(start..start + part.len())
    }

    fn lists(&self, word: &str) -> bool {
        self.split_ascii_whitespace().any(|listed| listed == word)
    }

    fn base_name(&self) -> &str {
        self.after(self.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash + 1))
    }
}

/// A range of UTF-16 code units, as JavaScript counts them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn of(text: &str, bytes: Range<usize>) -> Self {
        Utf16Cursor::new(text).span(bytes)
    }
}

/// Turns byte offsets into UTF-16 offsets, at the cost of the distance from the last one.
pub struct Utf16Cursor<'a> {
    text: &'a str,
    is_ascii: bool,
    bytes: usize,
    units: usize,
}

impl<'a> Utf16Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, is_ascii: text.is_ascii(), bytes: 0, units: 0 }
    }

    pub fn span(&mut self, bytes: Range<usize>) -> Span {
        Span { start: self.seek(bytes.start), end: self.seek(bytes.end) }
    }

    fn seek(&mut self, to: usize) -> usize {
        if self.is_ascii {
            return to;
        }
        let distance = self.text.between(self.bytes.min(to), self.bytes.max(to)).encode_utf16().count();
        self.units = if to > self.bytes { self.units + distance } else { self.units - distance };
        self.bytes = to;
        self.units
    }
}

/// Appends text so that it can forge no log line and steer no terminal.
pub fn push_printable(out: &mut String, mut text: &str) {
    loop {
        let plain = text.bytes().position(|byte| !(b' '..=b'~').contains(&byte)).unwrap_or(text.len());
        out.push_str(text.before(plain));
        let Some(character) = text.after(plain).chars().next() else { return };
        text = text.after(plain + character.len_utf8());
        match character {
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            '\0'..='\x1f'
            | '\x7f'..='\u{9f}'
            | '\u{61c}'
            | '\u{200b}'..='\u{200f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}'
            | '\u{feff}' => _ = write!(out, "\\u{:04x}", u32::from(character)),
            _ => out.push(character),
        }
    }
}

/// Appends printable text, shortened when it is long.
pub fn push_excerpt(out: &mut String, text: &str) {
    let end = (0..=QUOTED_BYTES.min(text.len())).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
    push_printable(out, text.before(end));
    if end < text.len() {
        out.push_str("...");
    }
}

pub fn excerpt(text: &str) -> String {
    let mut out = String::new();
    push_excerpt(&mut out, text);
    out
}
