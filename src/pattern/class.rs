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

fn is_in_run(code: u32, &(first, last, step, _): &(u32, u32, u8, i32)) -> bool {
    (first..=last).contains(&code) && (code - first).is_multiple_of(step.into())
}

fn fold(code: u32) -> u32 {
    let run = unicode::FOLDS.get(unicode::FOLDS.partition_point(|run| run.1 < code));
    code.wrapping_add_signed(run.filter(|run| is_in_run(code, run)).map_or(0, |run| run.3))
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
            Item::Range(first, last) => self.has_in_some_case(first, last, character),
        });
        has_item != self.is_negated
    }

    fn has_in_some_case(&self, first: u32, last: u32, character: char) -> bool {
        let has = |code: u32| (first..=last).contains(&code);
        // Of all ASCII letters, only i, k and s have cases outside it.
        if !self.flags.ignores_case {
            return has(character.into());
        } else if self.flags.is_ascii || character.is_ascii() && (last < 128 || !"iksIKS".contains(character))
        {
            return has(character.to_ascii_lowercase().into()) || has(character.to_ascii_uppercase().into());
        }
        let folded = fold(character.into());
        if first == last {
            return fold(first) == folded;
        }
        let mut unfolded = unicode::FOLDS.iter().map(|run| (folded.wrapping_add_signed(-run.3), run));
        has(folded) || unfolded.any(|(case, run)| has(case) && is_in_run(case, run))
    }

    /// Any character of a line.
    pub fn is_dot(&self) -> bool {
        let takes_the_rest = match *self.items {
            [] | [Item::Range(10, 10)] => self.is_negated,
            [Item::Category(one), Item::Category(other)] => one != other && one.eq_ignore_ascii_case(&other),
            _ => false,
        };
        takes_the_rest && self.ascii | 1 << b'\n' == u128::MAX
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
