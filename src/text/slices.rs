//! Looking into text without a way to panic.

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
