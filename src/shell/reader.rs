//! The reader's cursor: bytes, blanks, line continuations and errors.

use super::bytes::is_plain;
use super::redirect::PendingDocument;
use super::syntax::{List, ReadError};
use crate::limits::{NESTING, TOO_DEEP};
use crate::text::Slices;
use bumpalo::Bump;

pub(super) type Read<'a, T> = Result<T, &'a ReadError<'a>>;
pub(super) type Items<'a, T> = bumpalo::collections::Vec<'a, T>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Bash,
    /// `sh` may be dash, which splits bash's own syntax into other commands.
    Portable,
}

pub(super) struct Reader<'a> {
    pub text: &'a str,
    pub at: usize,
    pub arena: &'a Bump,
    pub dialect: Dialect,
    pub depth: usize,
    pub pending: Vec<PendingDocument<'a>>,
    pub in_substitution: bool,
    /// A here-document was opened in this substitution.
    pub has_document: bool,
    /// Only the first command is wanted, so a here-document without its end is unfinished.
    pub stops_at_line: bool,
}

/// The commands that could be read, and the error that came after them. Bash runs those before it meets it.
pub struct Script<'a> {
    pub list: List<'a>,
    pub error: Option<&'a ReadError<'a>>,
}

/// `depth` is how deeply the script is nested in others.
pub fn read<'a>(text: &'a str, dialect: Dialect, depth: usize, arena: &'a Bump) -> Script<'a> {
    // Bash drops NUL and uses the other two as its own marks, so it would not see what we see.
    let end = memchr::memchr3(0, 1, 0x7f, text.as_bytes());
    let mut reader = Reader::new(text.before(end.unwrap_or(text.len())), dialect, depth, arena);
    let mut list = Items::with_capacity_in(1, arena);
    let mut error = reader.pipelines(&mut list).and_then(|()| reader.expect_end()).err();
    if let Some(end) = end {
        let cause = "it holds a NUL or another control byte that bash would drop";
        error = Some(arena.alloc(ReadError { cause, place: text.after(end), is_unfinished: false }));
    }
    Script { list: list.into_bump_slice(), error }
}

/// The length of the lines that make up the first command, or `None` if it has no end or is not valid.
pub fn first_command_length(text: &str, arena: &Bump) -> Option<usize> {
    let mut reader = Reader::new(text, Dialect::Bash, 0, arena);
    reader.stops_at_line = true;
    match reader.list() {
        Ok(_) => Some(reader.at),
        Err(error) if error.is_unfinished => None,
        Err(_) => Some(reader.at),
    }
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, dialect: Dialect, depth: usize, arena: &'a Bump) -> Self {
        let pending = Vec::new();
        let (in_substitution, has_document, stops_at_line) = (false, false, false);
        Self { text, at: 0, arena, dialect, depth, pending, in_substitution, has_document, stops_at_line }
    }

    /// A reader for text that bash reads on its own: backticks and here-documents.
    pub fn inner(&self, text: &'a str) -> Self {
        Self::new(text, self.dialect, self.depth, self.arena)
    }

    pub fn script(&mut self) -> Read<'a, List<'a>> {
        let list = self.list()?;
        self.expect_end().map(|()| list)
    }

    fn expect_end(&mut self) -> Read<'a, ()> {
        if self.peek() == 0 { Ok(()) } else { self.unexpected() }
    }

    pub fn items<T>(&self) -> Items<'a, T> {
        Items::new_in(self.arena)
    }

    #[inline(always)]
    pub fn raw(&self) -> u8 {
        self.text.byte(self.at)
    }

    pub fn past_continuations(&self, mut at: usize) -> usize {
        while self.text.byte(at) == b'\\' && self.text.byte(at + 1) == b'\n' {
            at += 2;
        }
        at
    }

    /// The next byte, past any line continuations. Zero at the end.
    pub fn peek(&mut self) -> u8 {
        if self.raw() == b'\\' {
            self.at = self.past_continuations(self.at);
        }
        self.raw()
    }

    /// The byte after the one that [`Self::peek`] gave.
    pub fn peek_second(&self) -> u8 {
        self.text.byte(self.past_continuations(self.at + 1))
    }

    /// Rust 1.95 and 1.96 miscompile the shorter `at += usize::from(found)` (rust-lang/rust#158206).
    pub fn eat(&mut self, byte: u8) -> bool {
        if self.peek() != byte {
            return false;
        }
        self.at += 1;
        true
    }

    pub fn eat_pair(&mut self, first: u8, second: u8) -> bool {
        self.peek() == first && self.peek_second() == second && self.eat(first) && self.eat(second)
    }

    pub fn expect(&mut self, byte: u8) -> Read<'a, ()> {
        if self.eat(byte) { Ok(()) } else { self.unexpected() }
    }

    #[inline]
    pub fn since(&self, start: usize) -> &'a str {
        self.text.between(start, self.at)
    }

    pub fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    #[inline(always)]
    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let start = self.at;
        let bytes = self.text.as_bytes();
        let mut at = start;
        while let Some(&byte) = bytes.get(at)
            && wanted(byte)
        {
            at += 1;
        }
        self.at = at;
        self.since(start)
    }

    /// Takes the rest of the line, without its line break.
    pub fn line_text(&mut self) -> &'a str {
        let start = self.at;
        self.at += memchr::memchr(b'\n', self.rest()).unwrap_or(self.rest().len());
        self.since(start)
    }

    /// Takes a word of plain bytes that ends at a blank or at the end, if one starts here. Most do.
    #[inline(always)]
    pub fn plain_word(&mut self) -> Option<&'a str> {
        let start = self.at;
        let word = self.take_while(is_plain);
        if !word.is_empty() && matches!(self.raw(), 0 | b' ' | b'\n') {
            return Some(word);
        }
        self.at = start;
        None
    }

    /// Skips blanks and a comment, and gives the byte that follows.
    pub fn skip_blanks(&mut self) -> u8 {
        loop {
            match self.raw() {
                b' ' | b'\t' => self.at += 1,
                b'\\' if self.text.byte(self.at + 1) == b'\n' => self.at += 2,
                b'#' => _ = self.line_text(),
                byte => return byte,
            }
        }
    }

    /// Skips blank lines too, reading the here-documents that a line break starts.
    pub fn skip_lines(&mut self) -> Read<'a, u8> {
        loop {
            match self.skip_blanks() {
                b'\n' => self.line_break()?,
                byte => return Ok(byte),
            }
        }
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<'a, T>) -> Read<'a, T> {
        if self.depth >= NESTING {
            return self.fail(TOO_DEEP);
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    pub fn bash_only(&self) -> Read<'a, ()> {
        match self.dialect {
            Dialect::Bash => Ok(()),
            Dialect::Portable => self.fail("it gives `sh` syntax that only bash has"),
        }
    }

    #[cold]
    fn error(&self, cause: &'static str, is_unfinished: bool) -> &'a ReadError<'a> {
        let rest = self.text.after(self.at);
        let place =
            if rest.trim().is_empty() { self.text.trim_end().lines().last() } else { rest.lines().next() };
        self.arena.alloc(ReadError { cause, place: place.unwrap_or(rest), is_unfinished })
    }

    pub fn fail<T>(&self, cause: &'static str) -> Read<'a, T> {
        Err(self.error(cause, false))
    }

    /// The text ended inside something that began at `start`.
    pub fn unclosed<T>(&mut self, start: usize, cause: &'static str) -> Read<'a, T> {
        self.at = start;
        Err(self.error(cause, self.stops_at_line))
    }

    pub fn unexpected<T>(&mut self) -> Read<'a, T> {
        Err(self.syntax_error())
    }

    #[cold]
    fn syntax_error(&self) -> &'a ReadError<'a> {
        if self.at >= self.text.len() {
            return self.error("it has a syntax error: the text ends too soon", self.stops_at_line);
        }
        self.error("it has a syntax error", false)
    }

    /// Valid bash, but of a kind whose meaning depends on quirks of its parser.
    pub fn unsupported<T>(&self) -> Read<'a, T> {
        self.fail("it uses a form of bash syntax that cannot be read with certainty")
    }
}
