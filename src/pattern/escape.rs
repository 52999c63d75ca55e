//! What follows a backslash.

use super::class::{Class, Item};
use super::node::{Anchor, Node};
use super::parse::{Parsed, Parser};

impl Parser<'_> {
    /// An escape outside a class. The backslash is at `start`.
    pub(super) fn escape(&mut self, start: usize) -> Parsed<Node> {
        let anchor = match self.peek() {
            Some('A') => Anchor::Start,
            Some('Z') => Anchor::End,
            Some(letter @ ('b' | 'B')) => {
                Anchor::Boundary { is_negated: letter == 'B', is_ascii: self.flags.is_ascii }
            }
            next => {
                // Digits are a character's code when they start with 0 or make three octal ones.
                if matches!(next, Some('1'..='9')) && self.digits(8, 3).len() < 3 {
                    self.at = start + 2;
                    return self.unsupported(start, "it has a back-reference");
                }
                self.at = start + 1;
                return Ok(Node::Char(Class::new(vec![self.escaped_item(start)?], false, self.flags)));
            }
        };
        self.next();
        Ok(Node::Anchor(anchor))
    }

    /// An escape that means the same inside a class and outside.
    pub(super) fn escaped_item(&mut self, start: usize) -> Parsed<Item> {
        let Some(letter) = self.next() else { return self.invalid(start, "it ends in a backslash") };
        let code = match letter {
            'd' | 'D' | 's' | 'S' | 'w' | 'W' => return Ok(Item::Category(letter)),
            'N' => return self.unsupported(start, "it names a character with `\\N`"),
            'a' => Some(7),
            'b' => Some(8),
            't' => Some(9),
            'n' => Some(10),
            'v' => Some(11),
            'f' => Some(12),
            'r' => Some(13),
            'x' => self.hexadecimal(2),
            'u' => self.hexadecimal(4),
            'U' => self.hexadecimal(8),
            '0'..='7' => {
                self.at -= 1;
                u32::from_str_radix(self.digits(8, 3), 8).ok().filter(|&code| code <= 0xff)
            }
            _ => (!letter.is_ascii_alphanumeric()).then_some(letter.into()),
        };
        code.map_or_else(
            || self.invalid(start, "Python knows no such escape"),
            |code| Ok(Item::Range(code, code)),
        )
    }

    fn hexadecimal(&mut self, length: usize) -> Option<u32> {
        let digits = self.digits(16, length);
        u32::from_str_radix(digits, 16).ok().filter(|&code| digits.len() == length && code <= 0x10_ffff)
    }
}
