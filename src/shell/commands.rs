//! Lists, pipelines and simple commands.

use super::bytes::is_delimiter;
use super::keyword::Keyword;
use super::reader::{Items, Read, Reader};
use super::syntax::{Assignment, Command, CommandKind, Element, Form, List, Part, Pipeline, Separator, Word};
use super::words::name_length;
use crate::text::Slices;

/// The builtins whose arguments may be `name=(...)`.
const DECLARATIONS: &str = "declare typeset local export readonly alias eval let";

impl<'a> Reader<'a> {
    /// Reads up to whatever cannot start a command.
    pub(super) fn list(&mut self) -> Read<'a, List<'a>> {
        let mut list = self.items();
        self.pipelines(&mut list)?;
        Ok(list.into_bump_slice())
    }

    pub(super) fn pipelines(&mut self, list: &mut Items<'a, Pipeline<'a>>) -> Read<'a, ()> {
        let mut needs_more = false;
        while self.starts_command()? {
            let mut pipeline = self.pipeline()?;
            let separator = self.separator()?;
            pipeline.followed_by = separator.unwrap_or(Separator::Semicolon);
            needs_more = matches!(separator, Some(Separator::And | Separator::Or));
            list.push(pipeline);
            if !needs_more && self.skip_blanks() == b'\n' && self.stops_at_line && self.depth == 0 {
                self.line_break()?;
                break;
            }
            if separator.is_none() {
                break;
            }
        }
        if needs_more { self.unexpected() } else { Ok(()) }
    }

    fn starts_command(&mut self) -> Read<'a, bool> {
        use Keyword::{CloseBrace, Do, Done, Elif, Else, Esac, Fi, Then};
        Ok(match self.skip_lines()? {
            0 | b')' | b';' => false,
            b'd' | b'e' | b'f' | b't' | b'}' => {
                !matches!(self.keyword(), Some((Then | Elif | Else | Fi | Do | Done | Esac | CloseBrace, _)))
            }
            _ => true,
        })
    }

    fn separator(&mut self) -> Read<'a, Option<Separator>> {
        Ok(Some(match self.skip_blanks() {
            b'\n' => Separator::Line,
            b'&' if self.eat_pair(b'&', b'&') => Separator::And,
            b'|' if self.eat_pair(b'|', b'|') => Separator::Or,
            b'&' if self.eat(b'&') => Separator::Background,
            b';' if !matches!(self.peek_second(), b';' | b'&') => {
                // Bash 5.2 prints a substitution and reads it again, and loses this `;` on the way.
                if self.in_substitution && self.has_document {
                    return self.unsupported();
                }
                self.at += 1;
                if self.skip_blanks() == b'\n' { Separator::Line } else { Separator::Semicolon }
            }
            _ => return Ok(None),
        }))
    }

    fn pipeline(&mut self) -> Read<'a, Pipeline<'a>> {
        let mut pipeline = Pipeline {
            commands: &[],
            is_negated: false,
            is_timed: false,
            pipes_errors: false,
            followed_by: Separator::Line,
        };
        while matches!(self.skip_blanks(), b'!' | b't') {
            if self.eat_keyword(Keyword::Not) {
                pipeline.is_negated = true;
            } else if self.eat_keyword(Keyword::Time) {
                pipeline.is_timed = true;
                self.skip_word("-p")?;
                self.skip_word("--")?;
            } else {
                break;
            }
            if matches!(self.skip_blanks(), 0 | b'\n' | b';') {
                return Ok(pipeline);
            }
        }
        let mut commands = Items::with_capacity_in(2, self.arena);
        loop {
            commands.push(self.command()?);
            if self.skip_blanks() != b'|' || self.peek_second() == b'|' {
                return Ok(Pipeline { commands: commands.into_bump_slice(), ..pipeline });
            }
            self.at += 1;
            pipeline.pipes_errors |= self.eat(b'&');
            self.skip_lines()?;
        }
    }

    fn skip_word(&mut self, wanted: &str) -> Read<'a, ()> {
        self.skip_blanks();
        let start = self.at;
        if !wanted.bytes().all(|byte| self.eat(byte)) || !is_delimiter(self.peek()) {
            self.at = start;
        } else if self.starts_word() {
            return self.unsupported();
        }
        Ok(())
    }

    pub(super) fn command(&mut self) -> Read<'a, Command<'a>> {
        match self.compound_command()? {
            Some(command) => Ok(command),
            None => self.simple_command(),
        }
    }

    pub(super) fn simple_command(&mut self) -> Read<'a, Command<'a>> {
        let (start, mut end) = (self.at, self.at);
        let (mut assignments, mut redirects) = (self.items(), self.items());
        let mut words = Items::with_capacity_in(6, self.arena);
        loop {
            if matches!(self.skip_blanks(), 0 | b'\n' | b'|') {
                break;
            }
            let word_start = self.at;
            if let Some(text) = self.plain_word() {
                if !words.is_empty() || !text.has(b'=') {
                    words.push(Word { typed: text, form: Form::Plain(text) });
                    end = self.at;
                    continue;
                }
                self.at = word_start;
            }
            if let Some(redirect) = self.redirect()? {
                redirects.push(redirect);
            } else if !self.starts_word() {
                break;
            } else if words.is_empty()
                && let Some(assignment) = self.assignment(assignments.is_empty() || redirects.is_empty())?
            {
                assignments.push(assignment);
            } else {
                words.push(self.argument(words.first())?);
            }
            end = self.at;
        }
        if self.peek() == b'(' && words.len() == 1 && assignments.is_empty() && redirects.is_empty() {
            return self.function_body(start);
        }
        if end == start {
            return self.unexpected();
        }
        let kind = CommandKind::Simple {
            assignments: assignments.into_bump_slice(),
            words: words.into_bump_slice(),
        };
        Ok(Command { typed: self.text.between(start, end), kind, redirects: redirects.into_bump_slice() })
    }

    #[inline]
    fn argument(&mut self, program: Option<&Word<'a>>) -> Read<'a, Word<'a>> {
        let start = self.at;
        let word = self.word()?;
        if self.raw() != b'(' || !program.is_some_and(|program| DECLARATIONS.lists(program.typed)) {
            return Ok(word);
        }
        let Some(name) = word.unquoted() else { return Ok(word) };
        if name_length(name) == 0 || !matches!(name.after(name_length(name)), "=" | "+=") {
            return Ok(word);
        }
        let parts = self.arena.alloc([Part::Unquoted(name), self.array()?]);
        Ok(Word { typed: self.since(start), form: Form::Parts(parts) })
    }

    /// After `x=1 >file`, bash still takes assignments but no longer reads brackets as one piece.
    #[inline(never)]
    fn assignment(&mut self, reads_brackets: bool) -> Read<'a, Option<Assignment<'a>>> {
        let start = self.at;
        let name = self.name();
        if name.is_empty() || !matches!(self.peek(), b'=' | b'+' | b'[') {
            self.at = start;
            return Ok(None);
        }
        let subscript = self.subscript()?;
        let appends = self.eat_pair(b'+', b'=');
        if !appends && !self.eat(b'=') {
            self.at = start;
            return if subscript.is_some() { self.unsupported() } else { Ok(None) };
        }
        if appends || subscript.is_some() {
            self.bash_only()?;
        }
        if !reads_brackets && (subscript.is_some() || self.peek() == b'(') {
            return self.unsupported();
        }
        let value_start = self.at;
        let value = if self.peek() == b'(' {
            let form = Form::Parts(self.arena.alloc([self.array()?]));
            Word { typed: self.since(value_start), form }
        } else {
            self.word()?
        };
        Ok(Some(Assignment { typed: self.since(start), name, subscript, appends, value }))
    }

    #[inline(never)]
    fn array(&mut self) -> Read<'a, Part<'a>> {
        self.bash_only()?;
        self.expect(b'(')?;
        if !self.pending.is_empty() {
            return self.unsupported();
        }
        let mut elements = self.items();
        while self.skip_lines()? != b')' {
            let subscript = self.subscript()?;
            if subscript.is_some() && !self.eat(b'=') {
                return self.unsupported();
            }
            let value = if subscript.is_some() { self.word()? } else { self.required_word()? };
            elements.push(Element { subscript, value });
        }
        self.at += 1;
        if self.starts_word() { self.unsupported() } else { Ok(Part::Array(elements.into_bump_slice())) }
    }
}
