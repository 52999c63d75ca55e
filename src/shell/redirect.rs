//! Redirects and here-documents.

use super::reader::{Read, Reader};
use super::syntax::{Form, Part, Redirect, RedirectKind, Word};
use crate::text::Slices;
use bumpalo::collections::String as ArenaString;
use std::cell::Cell;

/// A here-document whose body starts after the next line break.
pub(super) struct PendingDocument<'a> {
    delimiter: &'a str,
    is_quoted: bool,
    strips_tabs: bool,
    body: &'a Cell<&'a [Part<'a>]>,
}

impl<'a> Reader<'a> {
    #[inline]
    pub(super) fn redirect(&mut self) -> Read<'a, Option<Redirect<'a>>> {
        if matches!(self.raw(), b'<' | b'>' | b'&' | b'{' | b'0'..=b'9') {
            self.read_redirect()
        } else {
            Ok(None)
        }
    }

    fn read_redirect(&mut self) -> Read<'a, Option<Redirect<'a>>> {
        let start = self.at;
        let variable = self.descriptor()?;
        let mut strips_tabs = false;
        let kind = match (self.peek(), self.peek_second()) {
            (b'&', b'>') => {
                self.bash_only()?;
                self.eat_pair(b'&', b'>');
                self.eat(b'>');
                RedirectKind::Write
            }
            (b'<' | b'>', b'(') => return Ok(None),
            (b'>', b'&') if self.eat_pair(b'>', b'&') => RedirectKind::CopyOutput,
            (b'<', b'&') if self.eat_pair(b'<', b'&') => RedirectKind::CopyInput,
            (b'<', b'>') if self.eat_pair(b'<', b'>') => RedirectKind::Write,
            (b'<', b'<') if self.eat_pair(b'<', b'<') => {
                if self.eat(b'<') {
                    RedirectKind::HereString
                } else {
                    strips_tabs = self.eat(b'-');
                    RedirectKind::HereDocument(self.arena.alloc(Cell::new(&[][..])))
                }
            }
            (b'<', _) if self.eat(b'<') => RedirectKind::Read,
            (b'>', _) if self.eat(b'>') => {
                _ = self.eat(b'>') || self.eat(b'|');
                RedirectKind::Write
            }
            _ => return Ok(None),
        };
        let target = self.target(matches!(kind, RedirectKind::CopyInput | RedirectKind::CopyOutput))?;
        if let RedirectKind::HereDocument(body) = kind {
            let (delimiter, is_quoted) = self.delimiter(target)?;
            self.pending.push(PendingDocument { delimiter, is_quoted, strips_tabs, body });
            self.has_document = true;
        }
        Ok(Some(Redirect { typed: self.since(start), variable, kind, target }))
    }

    /// Skips the `2` of `2>file` or the `{name}` of `{name}>file`, and gives that name.
    fn descriptor(&mut self) -> Read<'a, Option<&'a str>> {
        let start = self.at;
        let mut variable = None;
        let is_descriptor = if self.eat(b'{') {
            variable = Some(self.name()).filter(|name| !name.is_empty());
            // `{name[subscript]}>file` assigns too.
            if variable.is_some() && self.peek() == b'[' {
                return self.unsupported();
            }
            variable.is_some() && self.eat(b'}')
        } else {
            self.joined_while(|byte| byte.is_ascii_digit()).parse::<i32>().is_ok()
        };
        if !is_descriptor || !matches!(self.peek(), b'<' | b'>') || self.peek_second() == b'(' {
            self.at = start;
            return Ok(None);
        }
        if self.at > start + 1 {
            self.bash_only()?;
        }
        Ok(variable)
    }

    fn target(&mut self, copies: bool) -> Read<'a, Word<'a>> {
        self.skip_blanks();
        let start = self.at;
        // In `>&-word`, the dash is the whole target.
        if copies && self.eat(b'-') {
            return Ok(Word { typed: self.since(start), form: Form::Plain("-") });
        }
        let variable = self.descriptor()?;
        if self.at > start && (!copies || variable.is_some()) {
            return self.unexpected();
        }
        self.at = start;
        self.required_word()
    }

    fn delimiter(&self, word: Word<'a>) -> Read<'a, (&'a str, bool)> {
        let (delimiter, is_quoted) = match word.form {
            Form::Plain(text) => (text, false),
            Form::Quoted(text) => (text, true),
            Form::Parts(parts) => {
                let mut delimiter = ArenaString::new_in(self.arena);
                for part in parts {
                    let (Part::Unquoted(text) | Part::Quoted(text)) = part else { return self.unsupported() };
                    delimiter.push_str(text);
                }
                (delimiter.into_bump_str(), parts.iter().any(|part| matches!(part, Part::Quoted(_))))
            }
        };
        if word.typed.bytes().any(|byte| byte == b'$') || delimiter.bytes().any(|byte| byte < b' ') {
            return self.unsupported();
        }
        Ok((delimiter, is_quoted))
    }

    /// Steps over a line break and the bodies that follow it.
    pub(super) fn line_break(&mut self) -> Read<'a, ()> {
        self.at += 1;
        for document in std::mem::take(&mut self.pending) {
            let text = self.document_text(&document)?;
            document.body.set(if document.is_quoted {
                self.arena.alloc([Part::Quoted(text)])
            } else {
                self.inner(text).nested(Reader::document_body)?
            });
        }
        Ok(())
    }

    fn document_text(&mut self, document: &PendingDocument<'a>) -> Read<'a, &'a str> {
        let start = self.at;
        let is_verbatim = document.is_quoted && !document.strips_tabs;
        let mut edited = ArenaString::new_in(self.arena);
        let first = document.delimiter.byte(0);
        let end = loop {
            // Only a line that starts like the delimiter can end the body.
            if is_verbatim && first != 0 && self.raw() != first {
                let starts_line = |&at: &usize| self.text.byte(self.at + at - 1) == b'\n';
                self.at +=
                    memchr::memchr_iter(first, self.rest()).find(starts_line).unwrap_or(self.rest().len());
            }
            let line_start = self.at;
            if line_start >= self.text.len() {
                if self.stops_at_line {
                    return self.unclosed(start, "a here-document has no end");
                }
                break self.text.len();
            }
            let mut line = if document.is_quoted { self.line() } else { self.joined_line() };
            if document.strips_tabs {
                line = line.trim_start_matches('\t');
            }
            if line == document.delimiter {
                break line_start;
            }
            // In a substitution, a line that starts with the delimiter and holds a `)` ends the body too.
            if self.in_substitution
                && let Some(rest) = line.strip_prefix(document.delimiter).filter(|rest| rest.contains(')'))
            {
                let Some(place) = self.text.locate(rest).filter(|_| rest.starts_with(')')) else {
                    return self.unsupported();
                };
                self.at = place.start;
                break line_start;
            }
            if !is_verbatim {
                edited.push_str(line);
                edited.push('\n');
            }
        };
        let typed = self.text.between(start, end);
        Ok(if is_verbatim || edited == typed { typed } else { edited.into_bump_str() })
    }

    fn line(&mut self) -> &'a str {
        let line = self.line_text();
        self.at = self.text.len().min(self.at + 1);
        line
    }

    /// A line with its continuations, which bash joins before it looks for the delimiter.
    fn joined_line(&mut self) -> &'a str {
        let mut joined = ArenaString::new_in(self.arena);
        loop {
            let line = self.line();
            let backslashes = line.len() - line.trim_end_matches('\\').len();
            if backslashes % 2 == 1 && self.text.byte(self.at - 1) == b'\n' && !line.is_empty() {
                joined.push_str(line.before(line.len() - 1));
            } else if joined.is_empty() {
                return line;
            } else {
                joined.push_str(line);
                return joined.into_bump_str();
            }
        }
    }
}
