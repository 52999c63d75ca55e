//! Sets of characters, with Python's categories and case folding.

use super::unicode;
use std::rc::Rc;

#[derive(Clone, Copy)]
pub enum Item {
    Range(u32, u32),
    /// `\w`, `\d`, `\s`, or with a capital letter, their opposites.
    Category(char),
}

#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub ignores_case: bool,
    pub is_ascii: bool,
    pub is_multiline: bool,
    pub dot_matches_all: bool,
    pub is_verbose: bool,
}

#[derive(Clone)]
pub struct Class {
    items: Vec<Item>,
    is_negated: bool,
    flags: Flags,
    /// One bit for each ASCII member.
    pub ascii: u128,
}

/// Characters that fold to a letter without being its upper or lower case.
const IRREGULAR: &str = "\u{b5}\u{130}\u{131}\u{17f}\u{1c5}\u{1c8}\u{1cb}\u{1f2}\u{345}\u{3c2}\u{3d0}\u{3d1}\u{3d5}\
    \u{3d6}\u{3f0}\u{3f1}\u{3f4}\u{3f5}\u{1e9b}\u{1e9e}\u{1fbe}\u{2126}\u{212a}\u{212b}";

fn upper(character: char) -> char {
    let mut upper = character.to_uppercase();
    if upper.len() == 1 { upper.next().unwrap_or(character) } else { character }
}

fn fold(character: char) -> char {
    upper(character).to_lowercase().next().unwrap_or(character)
}

pub fn in_category(letter: char, character: char, is_ascii: bool) -> bool {
    let edges = match letter.to_ascii_lowercase() {
        'w' => unicode::WORD,
        'd' => unicode::DIGIT,
        _ => unicode::SPACE,
    };
    let is_excluded = is_ascii && (!character.is_ascii() || ('\x1c'..='\x1f').contains(&character));
    let is_inside = !is_excluded && edges.partition_point(|&edge| edge <= u32::from(character)) % 2 == 1;
    is_inside == letter.is_ascii_lowercase()
}

impl Class {
    pub fn new(items: Vec<Item>, is_negated: bool, flags: Flags) -> Rc<Self> {
        let mut class = Self { items, is_negated, flags, ascii: 0 };
        class.ascii = match *class.items {
            [Item::Range(first, last)] if first == last && first < 128 && !flags.ignores_case => {
                if is_negated { !(1 << first) } else { 1 << first }
            }
            _ => (0..128_u8)
                .filter(|&byte| class.test(char::from(byte)))
                .fold(0, |bits, byte| bits | 1 << byte),
        };
        Rc::new(class)
    }

    pub fn literal(code: u32, flags: Flags) -> Rc<Self> {
        Self::new(vec![Item::Range(code, code)], false, flags)
    }

    pub fn dot(flags: Flags) -> Rc<Self> {
        Self::new(
            if flags.dot_matches_all { vec![] } else { vec![Item::Range(10, 10)] },
            true,
            Flags::default(),
        )
    }

    pub fn contains(&self, character: char) -> bool {
        if character.is_ascii() { self.ascii >> u32::from(character) & 1 == 1 } else { self.test(character) }
    }

    fn test(&self, character: char) -> bool {
        let has_item = self.items.iter().any(|item| match *item {
            Item::Category(letter) => in_category(letter, character, self.flags.is_ascii),
            Item::Range(first, last) => {
                self.any_case(character, |case| (first..=last).contains(&case.into()))
            }
        });
        has_item != self.is_negated
    }

    fn any_case(&self, character: char, is_wanted: impl Fn(char) -> bool) -> bool {
        if !self.flags.ignores_case {
            return is_wanted(character);
        } else if self.flags.is_ascii {
            return is_wanted(character.to_ascii_lowercase()) || is_wanted(character.to_ascii_uppercase());
        }
        let folded = fold(character);
        [character, folded, upper(folded)].into_iter().any(&is_wanted)
            || IRREGULAR.chars().any(|odd| is_wanted(odd) && fold(odd) == folded)
    }

    /// Any character of a line.
    pub fn is_dot(&self) -> bool {
        self.ascii | 1 << b'\n' == u128::MAX && self.contains('\u{e9}') && self.contains('\u{2603}')
    }

    /// One character, or its two cases.
    pub fn is_literal(&self) -> bool {
        !self.is_negated && self.items.len() <= 2 && self.named().count() == self.items.len()
    }

    /// The characters that the class names one by one in order to match them.
    pub fn named(&self) -> impl Iterator<Item = char> {
        self.items.iter().filter_map(|item| match *item {
            Item::Range(first, last) if first == last && !self.is_negated => char::from_u32(first),
            _ => None,
        })
    }
}
