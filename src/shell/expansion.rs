//! What starts with `$` or a backtick: parameters, substitutions and arithmetic.

use super::reader::{Read, Reader};
use super::syntax::{Edit, List, Operation, Parameter, Part};
use super::words::Parts;
use crate::limits::{NESTING, TOO_DEEP};
use bumpalo::collections::String as ArenaString;

const SPECIAL_PARAMETERS: &[u8] = b"@*#?-$!";

impl<'a> Reader<'a> {
    pub(super) fn dollar(&mut self, is_quoted: bool) -> Read<'a, Part<'a>> {
        let start = self.at;
        self.at += 1;
        let parameter = match self.peek() {
            b'(' => {
                return Ok(match self.nested(Self::double_parentheses)? {
                    Some(expression) => Part::Arithmetic(expression),
                    None => Part::Command { list: self.substitution()?, is_quoted },
                });
            }
            b'[' => {
                self.bash_only()?;
                return Ok(Part::Arithmetic(self.subscript()?.unwrap_or_default()));
            }
            b'{' => self.nested(|reader| reader.braced_parameter(is_quoted))?,
            first => {
                let name = if first.is_ascii_digit() { self.one_byte() } else { self.parameter_name() };
                if name.is_empty() {
                    return Ok(if is_quoted { Part::Quoted("$") } else { Part::Unquoted("$") });
                }
                // Bash's two passes disagree on whether the second `$` of `$$(` opens something.
                if name == "$" && matches!(self.peek(), b'(' | b'{' | b'[' | b'\'') {
                    return self.unsupported();
                }
                Parameter {
                    typed: "",
                    name,
                    is_indirect: false,
                    subscript: None,
                    operation: Operation::Value,
                }
            }
        };
        let parameter = self.arena.alloc(Parameter { typed: self.since(start), ..parameter });
        Ok(Part::Parameter { parameter, is_quoted })
    }

    fn one_byte(&mut self) -> &'a str {
        self.at += 1;
        self.since(self.at - 1)
    }

    fn parameter_name(&mut self) -> &'a str {
        match self.peek() {
            b'0'..=b'9' => self.joined_while(|byte| byte.is_ascii_digit()),
            byte if SPECIAL_PARAMETERS.contains(&byte) => self.one_byte(),
            _ => self.name(),
        }
    }

    /// The `(...)` of a command or process substitution.
    pub(super) fn substitution(&mut self) -> Read<'a, List<'a>> {
        self.peek();
        let (start, counts_parentheses) = (self.at, self.peek_second() == b'(');
        self.expect(b'(')?;
        let pending = std::mem::take(&mut self.pending);
        let outer = (self.in_substitution, self.has_document);
        (self.in_substitution, self.has_document) = (true, false);
        let list = self.nested(Self::list)?;
        self.expect(b')')?;
        let typed = self.since(start);
        // After `((`, bash finds the end by counting, so a stray parenthesis would end it elsewhere.
        let is_miscounted =
            counts_parentheses && ["#", "case", "<<", "\\\n"].iter().any(|odd| typed.contains(odd));
        if is_miscounted || !self.pending.is_empty() || !pending.is_empty() && typed.contains('\n') {
            self.at = start;
            return self.unsupported();
        }
        (self.in_substitution, self.has_document) = (outer.0, outer.1 || self.has_document);
        self.pending = pending;
        Ok(list)
    }

    pub(super) fn backticks(&mut self, is_quoted: bool, in_double_quotes: bool) -> Read<'a, Part<'a>> {
        let start = self.at;
        self.at += 1;
        let mut script = ArenaString::new_in(self.arena);
        loop {
            match self.peek() {
                0 => return self.unclosed(start, "it has a syntax error: a backtick is not closed"),
                b'`' => break,
                b'\\' => {
                    let escapes = |next| matches!(next, '$' | '`' | '\\') || in_double_quotes && next == '"';
                    if let Part::Quoted(text) = self.escaped(escapes) {
                        script.push_str(text);
                    }
                }
                _ => script.push_str(self.take_while(|byte| byte != b'`' && byte != b'\\')),
            }
        }
        let typed = self.since(start + 1);
        self.at += 1;
        let script = if script == typed { typed } else { script.into_bump_str() };
        let list = self.inner(script).nested(Self::script)?;
        Ok(Part::Command { list, is_quoted })
    }

    /// `((...))`, or `None` if the parentheses turn out to be two separate ones.
    pub(super) fn double_parentheses(&mut self) -> Read<'a, Option<&'a [Part<'a>]>> {
        let start = self.at;
        if !self.eat_pair(b'(', b'(') {
            return Ok(None);
        }
        let expression = self.arithmetic(b'(', b')')?;
        if self.raw() == b')' {
            self.at += 1;
            return Ok(Some(expression));
        }
        // Reading nested expansions a second time at every level would take exponential time.
        let is_flat = !["$(", "${", "$[", "`", "\n"].iter().any(|opener| self.since(start).contains(opener));
        let is_certain = is_flat && self.raw() != b'\\' && self.raw() != b'\n' && self.pending.is_empty();
        self.at = start;
        if is_certain { Ok(None) } else { self.unsupported() }
    }

    pub(super) fn subscript(&mut self) -> Read<'a, Option<&'a [Part<'a>]>> {
        if self.eat(b'[') { self.nested(|reader| reader.arithmetic(b'[', b']')).map(Some) } else { Ok(None) }
    }

    /// An expression up to the `closer` that balances an `opener` already read.
    fn arithmetic(&mut self, opener: u8, closer: u8) -> Read<'a, &'a [Part<'a>]> {
        let mut parts = self.items();
        let (mut depth, mut in_quotes) = (0_usize, false);
        loop {
            let part = match self.peek() {
                0 => return self.unexpected(),
                b'$' => self.dollar(true)?,
                b'`' => self.backticks(true, false)?,
                // Single quotes hide the closer from one of bash's passes and nothing from the other.
                b'\'' | b'\\' | b'{' => return self.unsupported(),
                b'}' if closer != b'}' => return self.unsupported(),
                b'<' | b'>' if self.peek_second() == b'(' && closer != b')' => return self.unsupported(),
                b'"' => {
                    in_quotes = !in_quotes;
                    self.at += 1;
                    continue;
                }
                byte if in_quotes && (byte == opener || byte == closer) => return self.unsupported(),
                _ if depth > NESTING => return self.fail(TOO_DEEP),
                byte if byte == closer && depth == 0 => {
                    self.at += 1;
                    return Ok(parts.into_bump_slice());
                }
                byte if byte == opener || byte == closer || byte == b'<' || byte == b'>' => {
                    depth = depth + usize::from(byte == opener) - usize::from(byte == closer);
                    Part::Quoted(self.one_byte())
                }
                _ => Part::Quoted(self.take_while(|byte| {
                    byte != opener && byte != closer && !b"$`'\\\"{}<>\0".contains(&byte)
                })),
            };
            parts.push(part);
        }
    }

    fn braced_parameter(&mut self, is_quoted: bool) -> Read<'a, Parameter<'a>> {
        self.at += 1;
        let prefix = self.peek();
        let has_prefix = matches!(prefix, b'#' | b'!') && self.peek_second() != b'}';
        self.at += usize::from(has_prefix);
        let name = self.parameter_name();
        if name.is_empty() || name == "$" && self.peek() != b'}' {
            return self.bad_substitution();
        }
        let subscript = self.subscript()?;
        let operation = if has_prefix && prefix == b'#' {
            if self.eat(b'}') { Operation::Length } else { return self.bad_substitution() }
        } else {
            self.operation(is_quoted)?
        };
        Ok(Parameter { typed: "", name, is_indirect: has_prefix && prefix == b'!', subscript, operation })
    }

    fn bad_substitution<T>(&mut self) -> Read<'a, T> {
        if self.peek() == 0 { self.unexpected() } else { self.fail("it has a bad substitution") }
    }

    fn operation(&mut self, is_quoted: bool) -> Read<'a, Operation<'a>> {
        let has_colon = self.eat(b':');
        Ok(match self.peek() {
            operator @ (b'-' | b'=') => {
                self.at += 1;
                Operation::Default { word: self.parameter_word(is_quoted)?, assigns: operator == b'=' }
            }
            b'+' => Operation::Edit(Edit::Alternative, self.parameter_word(is_quoted)?),
            b'?' => Operation::Edit(Edit::Required, self.parameter_word(is_quoted)?),
            _ if has_colon => Operation::Slice(self.arithmetic(b'{', b'}')?),
            b'}' if self.eat(b'}') => Operation::Value,
            b'#' | b'%' | b'/' | b'^' | b',' => Operation::Edit(Edit::Other, self.parameter_word(is_quoted)?),
            b'@' if self.eat(b'@') => {
                let letter = self.name();
                match letter {
                    _ if !self.eat(b'}') => return self.bad_substitution(),
                    "P" => Operation::Prompt,
                    _ => Operation::Edit(Edit::Other, &[]),
                }
            }
            _ => return self.bad_substitution(),
        })
    }

    fn parameter_word(&mut self, is_quoted: bool) -> Read<'a, &'a [Part<'a>]> {
        let mut parts = self.items();
        while !self.eat(b'}') {
            if self.peek() == 0 {
                return self.unexpected();
            }
            let is_special = if is_quoted {
                self.quoted_parameter_part(&mut parts)?
            } else {
                self.quoting_or_expansion(&mut parts)?
            };
            if !is_special {
                let start = self.at;
                self.at += 1;
                self.take_while(|byte| !b"}'\"\\$`<>\0".contains(&byte));
                parts.push(Part::Unquoted(self.since(start)));
            }
        }
        Ok(parts.into_bump_slice())
    }

    /// Inside `"${x:-...}"`, what quotes mean depends on the operator, and bash expands some text twice.
    /// So quotes pass only where every reading agrees.
    fn quoted_parameter_part(&mut self, parts: &mut Parts<'a>) -> Read<'a, bool> {
        let is_inert = |text: &str| !text.contains(['$', '`', '\\', '"', '\'', '{', '}', '(']);
        let start = self.at;
        let is_certain = match (self.peek(), self.peek_second()) {
            (b'\'', _) => {
                let text = self.single_quoted()?;
                parts.push(Part::Quoted(self.since(start)));
                is_inert(text)
            }
            (b'$', b'\'') => {
                self.at += 1;
                self.peek();
                let text = self.ansi_quoted()?;
                parts.push(Part::Quoted(text));
                is_inert(text)
            }
            (b'"', _) => {
                let first = parts.len();
                self.double_quoted(parts)?;
                let is_odd = |part: &Part| matches!(part, Part::Quoted(text) if text.contains(['$', '\'']));
                !self.since(start).contains(['\\', '`']) && !parts.iter().skip(first).any(is_odd)
            }
            (b'$', b'"') | (b'<' | b'>', b'(') => false,
            (b'$', _) => self.dollar(true).map(|part| parts.push(part)).map(|()| true)?,
            (b'`', _) => {
                parts.push(self.backticks(true, false)?);
                !self.since(start).contains('"')
            }
            (b'\\', _) => {
                parts.push(self.escaped(|next| matches!(next, '$' | '`' | '\\' | '"' | '}')));
                true
            }
            _ => return Ok(false),
        };
        if !is_certain {
            self.at = start;
            return self.unsupported();
        }
        Ok(true)
    }
}
