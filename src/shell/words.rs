//! Words and quotes.

use super::bytes::{is_delimiter, is_name_byte, is_plain};
use super::reader::{Items, Read, Reader};
use super::syntax::{Form, Part, Word};
use crate::text::Slices;
use bumpalo::collections::String as ArenaString;

pub(super) type Parts<'a> = Items<'a, Part<'a>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    Word,
    /// After `==` in `[[ ]]`, where `@(a|b)` is one word.
    Pattern,
    /// After `=~`, where parentheses and `|` are text.
    Regex,
}

const UNCLOSED_QUOTE: &str = "it has a syntax error: a quote is not closed";

/// The length of the variable name that the text starts with.
pub fn name_length(text: &str) -> usize {
    if text.byte(0).is_ascii_digit() {
        0
    } else {
        text.bytes().take_while(|&byte| is_name_byte(byte)).count()
    }
}

pub fn is_name(text: &str) -> bool {
    !text.is_empty() && name_length(text) == text.len()
}

impl<'a> Reader<'a> {
    #[inline]
    pub(super) fn starts_word(&mut self) -> bool {
        let byte = self.peek();
        !is_delimiter(byte) || matches!(byte, b'<' | b'>') && self.peek_second() == b'('
    }

    /// Takes bytes across line continuations.
    pub(super) fn joined_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let start = self.at;
        let first = self.take_while(&wanted);
        if self.raw() != b'\\' {
            return first;
        }
        while wanted(self.peek()) {
            self.take_while(&wanted);
        }
        self.arena.alloc_str(&self.since(start).replace("\\\n", ""))
    }

    pub(super) fn name(&mut self) -> &'a str {
        if self.peek().is_ascii_digit() { "" } else { self.joined_while(is_name_byte) }
    }

    pub(super) fn required_word(&mut self) -> Read<'a, Word<'a>> {
        self.skip_blanks();
        if self.starts_word() { self.word() } else { self.unexpected() }
    }

    /// Most words are plain or one quoted string, and need no list of parts.
    #[inline]
    pub(super) fn word(&mut self) -> Read<'a, Word<'a>> {
        let start = self.at;
        let form = match self.raw() {
            b'\'' => Form::Quoted(self.single_quoted()?),
            b'"' => {
                self.at += 1;
                let text = self.take_while(|byte| !matches!(byte, b'"' | b'\\' | b'$' | b'`'));
                self.at = if self.raw() == b'"' { self.at + 1 } else { start };
                Form::Quoted(text)
            }
            _ => Form::Plain(self.take_while(is_plain)),
        };
        if is_delimiter(self.raw()) && !self.starts_word() {
            return Ok(Word { typed: self.since(start), form });
        }
        self.at = start;
        self.word_in(Context::Word)
    }

    pub(super) fn word_in(&mut self, context: Context) -> Read<'a, Word<'a>> {
        let start = self.at;
        let mut parts = self.items();
        let mut open_groups = 0_usize;
        loop {
            let byte = self.peek();
            let opens_group = byte == b'('
                && match (context, parts.last()) {
                    (Context::Pattern, Some(Part::Unquoted(text))) if open_groups == 0 => {
                        text.ends_with(['?', '*', '+', '@', '!'])
                    }
                    _ => context == Context::Regex || open_groups > 0,
                };
            // Bash finds the end of a group by counting parentheses, whatever they belong to.
            if open_groups > 0 && matches!(byte, b'$' | b'<' | b'>') && b"({[".contains(&self.peek_second()) {
                return self.unsupported();
            }
            if self.quoting_or_expansion(&mut parts)? {
                continue;
            }
            let text = if !is_delimiter(byte) {
                self.joined_while(|byte| is_plain(byte) || matches!(byte, b'*' | b'?' | b'[' | b'{' | b'~'))
            } else if byte != 0
                && (opens_group || open_groups > 0 || byte == b'|' && context == Context::Regex)
            {
                open_groups = open_groups + usize::from(opens_group) - usize::from(byte == b')');
                self.at += 1;
                self.since(self.at - 1)
            } else if open_groups > 0 {
                return self.unexpected();
            } else {
                return Ok(Word { typed: self.since(start), form: Form::Parts(parts.into_bump_slice()) });
            };
            parts.push(Part::Unquoted(text));
        }
    }

    /// Reads one quote, escape or expansion of an unquoted word, if one starts here.
    pub(super) fn quoting_or_expansion(&mut self, parts: &mut Parts<'a>) -> Read<'a, bool> {
        match (self.peek(), self.peek_second()) {
            (b'\'', _) => parts.push(Part::Quoted(self.single_quoted()?)),
            (b'"', _) => self.double_quoted(parts)?,
            (b'\\', _) => parts.push(self.escaped(|_| true)),
            (b'$', b'\'' | b'"') => {
                self.bash_only()?;
                self.at += 1;
                if self.peek() == b'\'' {
                    parts.push(Part::Quoted(self.ansi_quoted()?));
                }
            }
            (b'$', _) => parts.push(self.dollar(false)?),
            (b'`', _) => parts.push(self.backticks(false, false)?),
            (b'<' | b'>', b'(') => {
                self.at += 1;
                parts.push(Part::Process(self.substitution()?));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// A backslash and the character after it. The backslash stays unless it `escapes` that character.
    pub(super) fn escaped(&mut self, escapes: impl Fn(char) -> bool) -> Part<'a> {
        let start = self.at;
        let next = self.text.after(start + 1).chars().next();
        self.at += 1 + next.map_or(0, char::len_utf8);
        Part::Quoted(self.since(start + usize::from(next.is_some_and(escapes))))
    }

    pub(super) fn single_quoted(&mut self) -> Read<'a, &'a str> {
        let start = self.at;
        self.at += 1;
        let text = self.take_while(|byte| byte != b'\'');
        if self.raw() != b'\'' {
            return self.unclosed(start, UNCLOSED_QUOTE);
        }
        self.at += 1;
        Ok(text)
    }

    pub(super) fn double_quoted(&mut self, parts: &mut Parts<'a>) -> Read<'a, ()> {
        let start = self.at;
        self.at += 1;
        parts.push(Part::Quoted(""));
        self.quoted_text(parts, b'"')?;
        if self.eat(b'"') { Ok(()) } else { self.unclosed(start, UNCLOSED_QUOTE) }
    }

    pub(super) fn document_body(&mut self) -> Read<'a, &'a [Part<'a>]> {
        let mut parts = self.items();
        self.quoted_text(&mut parts, 0)?;
        Ok(parts.into_bump_slice())
    }

    /// Text in which only `$`, backticks and backslashes are special.
    fn quoted_text(&mut self, parts: &mut Parts<'a>, closer: u8) -> Read<'a, ()> {
        loop {
            parts.push(match self.peek() {
                byte if byte == closer || byte == 0 => return Ok(()),
                b'\\' => self.escaped(|next| matches!(next, '$' | '`' | '\\') || next == char::from(closer)),
                b'$' => self.dollar(true)?,
                b'`' => self.backticks(true, closer == b'"')?,
                _ => Part::Quoted(
                    self.take_while(|byte| byte != closer && !matches!(byte, b'\\' | b'$' | b'`')),
                ),
            });
        }
    }

    /// The quoted part of `$'...'`.
    pub(super) fn ansi_quoted(&mut self) -> Read<'a, &'a str> {
        let start = self.at;
        self.at += 1;
        let mut bytes = self.items();
        loop {
            let byte = self.raw();
            self.at += 1;
            match byte {
                0 => return self.unclosed(start, UNCLOSED_QUOTE),
                b'\'' => break,
                b'\\' => self.ansi_escape(&mut bytes)?,
                _ => bytes.push(byte),
            }
        }
        let bytes = bytes.into_bump_slice().split(|&byte| byte == 0).next().unwrap_or_default();
        if bytes.contains(&1) || bytes.contains(&0x7f) {
            self.at = start;
            return self.unsupported();
        }
        Ok(crate::value::from_input(
            ArenaString::from_utf8_lossy_in(bytes, self.arena).into_bump_str(),
            self.arena,
        ))
    }

    fn ansi_escape(&mut self, bytes: &mut Items<'a, u8>) -> Read<'a, ()> {
        let letter = self.raw();
        let (skipped, radix, most_digits) = match letter {
            b'0'..=b'7' => (0, 8, 3),
            b'x' if self.text.byte(self.at + 1) != b'{' => (1, 16, 2),
            b'u' => (1, 16, 4),
            b'U' => (1, 16, 8),
            b'c' | b'x' => return self.unsupported(),
            _ => {
                let mut table = b"abeEfnrtv\\'\"?".iter().zip(b"\x07\x08\x1b\x1b\x0c\n\r\t\x0b\\'\"?");
                let meaning = table.find(|(known, _)| **known == letter);
                bytes.push(meaning.map_or(b'\\', |(_, byte)| *byte));
                self.at += usize::from(meaning.is_some());
                return Ok(());
            }
        };
        let digits = self.text.after(self.at + skipped);
        let length = digits.chars().take(most_digits).take_while(|digit| digit.is_digit(radix)).count();
        match u32::from_str_radix(digits.before(length), radix) {
            Ok(code) if most_digits > 3 => {
                let character = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
                bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
            }
            Ok(code) => bytes.push(code as u8),
            Err(_) => bytes.extend([b'\\', letter]),
        }
        self.at += skipped + length;
        Ok(())
    }
}
