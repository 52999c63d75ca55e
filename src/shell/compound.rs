//! Groups, conditionals, loops, `case`, functions and coprocesses.

use super::keyword::Keyword;
use super::reader::{Read, Reader};
use super::syntax::{CaseArm, Command, CommandKind, For, List, Part};
use super::words::is_name;

impl<'a> Reader<'a> {
    /// `None` if a simple command starts here.
    pub(super) fn compound_command(&mut self) -> Read<'a, Option<Command<'a>>> {
        let first = self.skip_blanks();
        let start = self.at;
        let kind = match self.keyword() {
            None if first == b'(' => self.nested(Self::parenthesised)?,
            None | Some((Keyword::Time, _)) => return Ok(None),
            Some((keyword, end)) => self.nested(|reader| reader.after_keyword(keyword, end))?,
        };
        let typed = self.since(start);
        let mut redirects = self.items();
        while self.skip_blanks() != 0
            && let Some(redirect) = self.redirect()?
        {
            redirects.push(redirect);
        }
        // A keyword can close an outer command right here, but not after a redirect.
        if !redirects.is_empty() && self.starts_word() {
            return self.unexpected();
        }
        Ok(Some(Command { typed, kind, redirects: redirects.into_bump_slice() }))
    }

    #[inline(never)]
    fn after_keyword(&mut self, keyword: Keyword, end: usize) -> Read<'a, CommandKind<'a>> {
        use Keyword::{Case, Coproc, Function, If, OpenBrace, OpenTest, Select, While};
        if matches!(keyword, Select | Function | Coproc | OpenTest) {
            self.bash_only()?;
        }
        let start = std::mem::replace(&mut self.at, end);
        Ok(match keyword {
            OpenBrace => CommandKind::Group(self.body_until(Keyword::CloseBrace)?),
            If => self.if_command()?,
            While => {
                let condition = self.body_until(Keyword::Do)?;
                CommandKind::While { condition, body: self.body_until(Keyword::Done)? }
            }
            Keyword::For | Select => self.for_command(keyword == Select)?,
            Case => self.case_command()?,
            OpenTest => self.condition()?,
            Function => {
                self.required_word()?;
                self.function_body(start)?.kind
            }
            Coproc => self.coprocess()?,
            _ => {
                self.at = start;
                return self.unexpected();
            }
        })
    }

    fn body(&mut self) -> Read<'a, List<'a>> {
        let list = self.list()?;
        if list.is_empty() { self.unexpected() } else { Ok(list) }
    }

    fn body_until(&mut self, closer: Keyword) -> Read<'a, List<'a>> {
        let list = self.body()?;
        self.expect_keyword(closer)?;
        Ok(list)
    }

    #[inline(never)]
    fn parenthesised(&mut self) -> Read<'a, CommandKind<'a>> {
        if let Some(expression) = self.double_parentheses()? {
            self.bash_only()?;
            return Ok(CommandKind::Arithmetic(expression));
        }
        self.expect(b'(')?;
        let list = self.body()?;
        self.expect(b')')?;
        Ok(CommandKind::Subshell(list))
    }

    fn if_command(&mut self) -> Read<'a, CommandKind<'a>> {
        let mut lists = self.items();
        loop {
            lists.push(self.body_until(Keyword::Then)?);
            lists.push(self.body()?);
            if !self.eat_keyword(Keyword::Elif) {
                break;
            }
        }
        if self.eat_keyword(Keyword::Else) {
            lists.push(self.body()?);
        }
        self.expect_keyword(Keyword::Fi)?;
        Ok(CommandKind::If(lists.into_bump_slice()))
    }

    fn for_command(&mut self, is_select: bool) -> Read<'a, CommandKind<'a>> {
        self.skip_blanks();
        if !is_select && let Some(header) = self.double_parentheses()? {
            self.bash_only()?;
            let count =
                |part: &Part| if let Part::Quoted(text) = part { text.matches(';').count() } else { 0 };
            if header.iter().map(count).sum::<usize>() != 2 {
                return self.unexpected();
            }
            self.skip_blanks();
            self.eat(b';');
            return Ok(CommandKind::ArithmeticFor { header, body: self.loop_body(true)? });
        }
        let Some(name) = self.required_word()?.unquoted().filter(|name| is_name(name)) else {
            return self.unexpected();
        };
        let mut words = None;
        let is_separated = matches!(self.skip_blanks(), b';' | b'\n');
        if !self.eat(b';') && self.skip_lines().map(|_| self.eat_keyword(Keyword::In))? {
            let mut list = self.items();
            while self.skip_blanks() != b'\n' && !self.eat(b';') {
                list.push(self.required_word()?);
            }
            words = Some(list.into_bump_slice());
        }
        let body = self.loop_body(is_separated || words.is_some())?;
        Ok(CommandKind::For(self.arena.alloc(For { name, words, body, is_select })))
    }

    fn loop_body(&mut self, takes_braces: bool) -> Read<'a, List<'a>> {
        self.skip_lines()?;
        if takes_braces && self.eat_keyword(Keyword::OpenBrace) {
            return self.body_until(Keyword::CloseBrace);
        }
        self.expect_keyword(Keyword::Do)?;
        self.body_until(Keyword::Done)
    }

    fn case_command(&mut self) -> Read<'a, CommandKind<'a>> {
        let subject = self.arena.alloc(self.required_word()?);
        self.skip_lines()?;
        self.expect_keyword(Keyword::In)?;
        let mut arms = self.items();
        while !self.skip_lines().map(|_| self.eat_keyword(Keyword::Esac))? {
            // Printed again inside a substitution, `(esac)` loses its parenthesis and ends the command.
            if self.eat(b'(') && self.eat_keyword(Keyword::Esac) {
                return self.unsupported();
            }
            let mut patterns = self.items();
            loop {
                patterns.push(self.required_word()?);
                self.skip_blanks();
                if !self.eat(b'|') {
                    break;
                }
            }
            self.expect(b')')?;
            arms.push(CaseArm { patterns: patterns.into_bump_slice(), body: self.list()? });
            if self.eat_pair(b';', b';') {
                self.eat(b'&');
            } else if !self.eat_pair(b';', b'&') {
                self.expect_keyword(Keyword::Esac)?;
                break;
            }
        }
        Ok(CommandKind::Case { subject, arms: arms.into_bump_slice() })
    }

    /// What follows the name of a function that begins at `start`.
    pub(super) fn function_body(&mut self, start: usize) -> Read<'a, Command<'a>> {
        self.skip_blanks();
        if self.eat(b'(') {
            self.skip_blanks();
            self.expect(b')')?;
        }
        self.skip_lines()?;
        match self.compound_command()? {
            None | Some(Command { kind: CommandKind::Function(_) | CommandKind::Coprocess { .. }, .. }) => {
                self.unexpected()
            }
            Some(body) => {
                let kind = CommandKind::Function(self.arena.alloc(body));
                Ok(Command { typed: self.since(start).trim_end(), kind, redirects: &[] })
            }
        }
    }

    fn coprocess(&mut self) -> Read<'a, CommandKind<'a>> {
        // Printed again inside a substitution, a simple coprocess gains a first word.
        if self.in_substitution {
            return self.unsupported();
        }
        let mut name = "COPROC";
        self.skip_blanks();
        let start = self.at;
        if self.keyword().is_none() {
            let candidate = self.name();
            let is_word = !candidate.is_empty() && !self.starts_word();
            if is_word && (self.skip_blanks() == b'(' || self.keyword().is_some()) {
                name = candidate;
            } else {
                self.at = start;
            }
        }
        let body = self.command()?;
        let is_odd = match body.kind {
            // Bash looks for a keyword or an assignment in the second word too.
            CommandKind::Simple { words: [_, second, ..], .. } => {
                self.inner(second.typed).keyword().is_some() || second.typed.contains('[')
            }
            CommandKind::Function(_) | CommandKind::Coprocess { .. } => true,
            _ => false,
        };
        if is_odd {
            self.unsupported()
        } else {
            Ok(CommandKind::Coprocess { name, body: self.arena.alloc(body) })
        }
    }
}
