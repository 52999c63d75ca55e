//! `[[ ... ]]`

use super::keyword::Keyword;
use super::reader::{Items, Read, Reader};
use super::syntax::{CommandKind, Test, Word};
use super::words::Context;
use crate::text::Slices;

const UNARY: &str = "-a -b -c -d -e -f -g -h -k -n -o -p -r -s -t -u -v -w -x -z -G -L -N -O -R -S";
const BINARY: &str = "= == != =~ -eq -ne -lt -le -gt -ge -nt -ot -ef";

impl<'a> Reader<'a> {
    pub(super) fn condition(&mut self) -> Read<'a, CommandKind<'a>> {
        let mut tests = self.items();
        self.tests(&mut tests)?;
        self.expect_keyword(Keyword::CloseTest)?;
        Ok(CommandKind::Condition(tests.into_bump_slice()))
    }

    fn tests(&mut self, tests: &mut Items<'a, Test<'a>>) -> Read<'a, ()> {
        loop {
            while self.skip_lines().map(|_| self.eat_keyword(Keyword::Not))? {}
            if self.eat(b'(') {
                self.nested(|reader| reader.tests(tests))?;
                self.expect(b')')?;
                self.skip_lines()?;
            } else {
                tests.push(self.test()?);
            }
            if !self.eat_pair(b'&', b'&') && !self.eat_pair(b'|', b'|') {
                return Ok(());
            }
        }
    }

    fn test(&mut self) -> Read<'a, Test<'a>> {
        let first = self.operand(Context::Word)?;
        let test = if let Some(operator) = first.unquoted().filter(|word| UNARY.lists(word)) {
            Test { operator, operands: self.arena.alloc([self.operand(Context::Word)?]) }
        } else if matches!(self.skip_blanks(), b'&' | b'|' | b')') || self.closes_condition() {
            Test { operator: "-n", operands: self.arena.alloc([first]) }
        } else {
            let operator = if !self.starts_word() && (self.eat(b'<') || self.eat(b'>')) {
                "<"
            } else if let Some(operator) = self.required_word()?.unquoted().filter(|word| BINARY.lists(word))
            {
                operator
            } else {
                return self.unexpected();
            };
            let context = match operator {
                "=~" => Context::Regex,
                "=" | "==" | "!=" => Context::Pattern,
                _ => Context::Word,
            };
            Test { operator, operands: self.arena.alloc([first, self.operand(context)?]) }
        };
        self.skip_lines()?;
        Ok(test)
    }

    fn closes_condition(&self) -> bool {
        matches!(self.keyword(), Some((Keyword::CloseTest, _)))
    }

    fn operand(&mut self, context: Context) -> Read<'a, Word<'a>> {
        self.skip_blanks();
        if self.closes_condition() {
            return self.unexpected();
        }
        let word = self.word_in(context)?;
        if word.typed.is_empty() { self.unexpected() } else { Ok(word) }
    }
}
