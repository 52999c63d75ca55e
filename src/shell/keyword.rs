//! Reserved words.

use super::bytes::is_delimiter;
use super::reader::{Dialect, Read, Reader};
use crate::text::Slices;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keyword {
    If,
    Then,
    Elif,
    Else,
    Fi,
    While,
    For,
    Select,
    In,
    Do,
    Done,
    Case,
    Esac,
    Function,
    Coproc,
    Time,
    Not,
    OpenBrace,
    CloseBrace,
    OpenTest,
    CloseTest,
}

impl<'a> Reader<'a> {
    /// The reserved word that starts here, and where it ends.
    pub fn keyword(&self) -> Option<(Keyword, usize)> {
        if !matches!(self.raw(), b'c'..=b'f' | b'i' | b's'..=b'u' | b'w' | b'!' | b'[' | b'\\' | b']' | b'{' | b'}')
        {
            return None;
        }
        let (mut letters, mut length, mut at) = ([0; 8], 0, self.past_continuations(self.at));
        while !is_delimiter(self.text.byte(at)) {
            *letters.get_mut(length)? = self.text.byte(at);
            length += 1;
            at = if self.text.byte(at + 1) == b'\\' { self.past_continuations(at + 1) } else { at + 1 };
        }
        let keyword = match letters.get(..length)? {
            b"if" => Keyword::If,
            b"then" => Keyword::Then,
            b"elif" => Keyword::Elif,
            b"else" => Keyword::Else,
            b"fi" => Keyword::Fi,
            b"while" | b"until" => Keyword::While,
            b"for" => Keyword::For,
            b"select" => Keyword::Select,
            b"in" => Keyword::In,
            b"do" => Keyword::Do,
            b"done" => Keyword::Done,
            b"case" => Keyword::Case,
            b"esac" => Keyword::Esac,
            b"function" => Keyword::Function,
            b"coproc" => Keyword::Coproc,
            b"time" if self.dialect == Dialect::Bash => Keyword::Time,
            b"!" => Keyword::Not,
            b"{" => Keyword::OpenBrace,
            b"}" => Keyword::CloseBrace,
            b"[[" => Keyword::OpenTest,
            b"]]" => Keyword::CloseTest,
            _ => return None,
        };
        let goes_on = matches!(self.text.byte(at), b'<' | b'>')
            && self.text.byte(self.past_continuations(at + 1)) == b'(';
        (!goes_on).then_some((keyword, at))
    }

    pub fn eat_keyword(&mut self, wanted: Keyword) -> bool {
        self.skip_blanks();
        self.keyword().filter(|(found, _)| *found == wanted).map(|(_, end)| self.at = end).is_some()
    }

    pub fn expect_keyword(&mut self, wanted: Keyword) -> Read<'a, ()> {
        if self.eat_keyword(wanted) { Ok(()) } else { self.unexpected() }
    }
}
