//! Places in a text, as JavaScript counts them.

use super::Slices;
use serde::Serialize;
use std::ops::Range;

/// A range of UTF-16 code units, as JavaScript counts them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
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
