//! The syntax of Python 3.11's `re`.

use super::class::{Class, Flags, Item, in_category};
use super::node::{Anchor, Node};
use crate::limits::{NESTING, PATTERN_BYTES, PATTERN_STATES};
use crate::text::Slices;
use rustc_hash::FxHashSet;
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct PatternError {
    pub cause: &'static str,
    pub place: Range<usize>,
    /// Python may well compile it, but it cannot be matched in linear time or is past a limit.
    pub is_unsupported: bool,
}

pub(super) type Parsed<T> = Result<T, PatternError>;

pub(super) struct Parser<'a> {
    pub text: &'a str,
    pub at: usize,
    pub flags: Flags,
    depth: usize,
    group_names: FxHashSet<&'a str>,
    /// The `a` or `u` of the global flags.
    global_kind: Option<char>,
}

pub fn parse(text: &str) -> Parsed<Node> {
    let too_big = |cause| Err(PatternError { cause, place: 0..text.len(), is_unsupported: true });
    if text.len() > PATTERN_BYTES {
        return too_big("it is past the size limit of 32 KiB");
    }
    let mut parser = Parser {
        text,
        at: 0,
        flags: Flags::default(),
        depth: 0,
        group_names: FxHashSet::default(),
        global_kind: None,
    };
    let node = parser.choice()?;
    if parser.eat(')') {
        return parser.invalid(parser.at - 1, "a `)` has no `(`");
    }
    if node.size() > PATTERN_STATES {
        too_big("its repeats are past the limit of 50,000 states")
    } else {
        Ok(node)
    }
}

impl<'a> Parser<'a> {
    pub fn peek(&self) -> Option<char> {
        self.text.after(self.at).chars().next()
    }

    pub fn next(&mut self) -> Option<char> {
        self.peek().inspect(|character| self.at += character.len_utf8())
    }

    pub fn eat(&mut self, wanted: char) -> bool {
        self.peek() == Some(wanted) && self.next().is_some()
    }

    pub fn digits(&mut self, radix: u32, most: usize) -> &'a str {
        let start = self.at;
        self.at +=
            self.text.after(start).chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        self.text.between(start, self.at)
    }

    pub fn invalid<T>(&self, start: usize, cause: &'static str) -> Parsed<T> {
        Err(PatternError { cause, place: start..self.at, is_unsupported: false })
    }

    pub fn unsupported<T>(&self, start: usize, cause: &'static str) -> Parsed<T> {
        Err(PatternError { cause, place: start..self.at, is_unsupported: true })
    }

    fn choice(&mut self) -> Parsed<Node> {
        let first = self.sequence(self.depth == 0)?;
        if self.peek() != Some('|') {
            return Ok(first);
        }
        let mut choices = vec![first];
        while self.eat('|') {
            choices.push(self.sequence(false)?);
        }
        Ok(Node::Choice(choices))
    }

    fn sequence(&mut self, is_first: bool) -> Parsed<Node> {
        let mut nodes = Vec::new();
        while let Some(character) = self.peek().filter(|next| !matches!(next, '|' | ')')) {
            let start = self.at;
            self.next();
            let node = match character {
                ' ' | '\t'..='\r' if self.flags.is_verbose => continue,
                '#' if self.flags.is_verbose => {
                    self.skip_past('\n')?;
                    continue;
                }
                '*' | '+' | '?' | '{' => match self.count(character, start)? {
                    Some((min, max)) => self.repeat(nodes.pop(), min, max, start)?,
                    None => Node::Char(Class::literal(character.into(), self.flags)),
                },
                '(' => match self.group(start, is_first && nodes.is_empty())? {
                    Some(node) => node,
                    None => continue,
                },
                '[' => self.class(start)?,
                '\\' => self.escape(start)?,
                '.' => Node::Char(Class::dot(self.flags)),
                '^' => Node::Anchor(if self.flags.is_multiline { Anchor::LineStart } else { Anchor::Start }),
                '$' => {
                    Node::Anchor(if self.flags.is_multiline { Anchor::LineEnd } else { Anchor::LastLineEnd })
                }
                _ => Node::Char(Class::literal(character.into(), self.flags)),
            };
            nodes.push(node);
        }
        Ok(Node::Sequence(nodes))
    }

    /// Skips a comment. False if the text ends first.
    fn skip_past(&mut self, closer: char) -> Parsed<bool> {
        loop {
            match self.next() {
                Some('\\') if self.next().is_none() => {
                    return self.invalid(self.at - 1, "it ends in a backslash");
                }
                Some(character) if character != closer => {}
                last => return Ok(last.is_some()),
            }
        }
    }

    /// `None` for a `{` that starts no count, which is an ordinary character.
    fn count(&mut self, operator: char, start: usize) -> Parsed<Option<(u32, Option<u32>)>> {
        match operator {
            '*' => return Ok(Some((0, None))),
            '+' => return Ok(Some((1, None))),
            '?' => return Ok(Some((0, Some(1)))),
            _ => {}
        }
        let min = self.digits(10, usize::MAX);
        let max = if self.eat(',') { self.digits(10, usize::MAX) } else { min };
        if self.at == start + 1 || !self.eat('}') {
            self.at = start + 1;
            return Ok(None);
        }
        let number = |digits: &str| (!digits.is_empty()).then(|| digits.parse().unwrap_or(u32::MAX));
        let (min, max) = (number(min).unwrap_or(0), number(max));
        if min == u32::MAX || max.is_some_and(|max| max < min || max == u32::MAX) {
            return self.invalid(start, "a count is out of range");
        }
        Ok(Some((min, max)))
    }

    fn repeat(&mut self, node: Option<Node>, min: u32, max: Option<u32>, start: usize) -> Parsed<Node> {
        match node {
            None | Some(Node::Anchor(_)) => self.invalid(start, "there is nothing to repeat"),
            Some(Node::Repeat { .. }) => self.invalid(start, "a repeat follows a repeat"),
            Some(_) if !self.eat('?') && self.eat('+') => {
                self.unsupported(start, "it has a possessive count")
            }
            Some(node) => Ok(Node::Repeat { node: Box::new(node), min, max }),
        }
    }

    /// `None` for a comment or global flags.
    fn group(&mut self, start: usize, is_first: bool) -> Parsed<Option<Node>> {
        let outer = self.flags;
        let mut look = None;
        if self.eat('?') {
            match self.next() {
                Some(':') => {}
                Some('=') => look = Some((false, false)),
                Some('!') => look = Some((false, true)),
                Some('<') if self.eat('=') => look = Some((true, false)),
                Some('<') if self.eat('!') => look = Some((true, true)),
                Some('P') if self.eat('<') => self.group_name(start)?,
                Some('P') if self.eat('=') => return self.unsupported(start, "it has a back-reference"),
                Some('(') => return self.unsupported(start, "it has a conditional"),
                Some('>') => return self.unsupported(start, "it has an atomic group"),
                Some('#') if self.skip_past(')')? => return Ok(None),
                Some('a' | 'i' | 'm' | 's' | 'u' | 'x' | '-') => {
                    self.at -= 1;
                    if self.inline_flags(start)? {
                        return if is_first {
                            Ok(None)
                        } else {
                            self.invalid(start, "global flags must come first")
                        };
                    }
                }
                _ => return self.invalid(start, "Python knows no such group"),
            }
        }
        if self.depth >= NESTING {
            return self.unsupported(start, "it is past the nesting limit of 64 levels");
        }
        self.depth += 1;
        let node = self.choice()?;
        self.depth -= 1;
        self.flags = outer;
        if !self.eat(')') {
            self.at = start + 1;
            return self.invalid(start, "a `(` is not closed");
        }
        match look {
            Some((true, _)) if node.width().0 != node.width().1 => {
                self.invalid(start, "a look-behind must have a fixed width")
            }
            Some((is_behind, is_negated)) => {
                Ok(Some(Node::Look { node: Box::new(node), is_behind, is_negated }))
            }
            None => Ok(Some(node)),
        }
    }

    fn group_name(&mut self, start: usize) -> Parsed<()> {
        let name = self.text.after(self.at).split('>').next().unwrap_or_default();
        self.at += name.len();
        let is_identifier = name.starts_with(|first: char| !in_category('d', first, false))
            && name.chars().all(|character| in_category('w', character, false));
        if !self.eat('>') || !is_identifier || !self.group_names.insert(name) {
            return self.invalid(start, "a group's name is missing, malformed or used twice");
        }
        Ok(())
    }

    /// True for global flags, false for those of a group.
    #[inline(never)]
    fn inline_flags(&mut self, start: usize) -> Parsed<bool> {
        let rest = self.text.after(self.at);
        let letters = rest.split([')', ':']).next().unwrap_or_default();
        self.at += letters.len();
        let closer = self.next();
        let (on, off) = letters.split_once('-').unwrap_or((letters, ""));
        let kind = on.chars().find(|letter| matches!(letter, 'a' | 'u'));
        let is_global = closer == Some(')');
        let is_valid = closer.is_some()
            && on.chars().all(|letter| "imsx".contains(letter) || Some(letter) == kind)
            && off.chars().all(|letter| "imsx".contains(letter))
            && !"imsx".chars().any(|letter| on.contains(letter) && off.contains(letter))
            && (!letters.contains('-') || !is_global && !off.is_empty())
            && (!is_global || kind.is_none_or(|kind| *self.global_kind.get_or_insert(kind) == kind));
        if !is_valid {
            return self.invalid(start, "Python accepts no such flags");
        }
        let flags = &mut self.flags;
        for letter in "imsxau".chars().filter(|&letter| letters.contains(letter)) {
            let is_on = on.contains(letter);
            match letter {
                'i' => flags.ignores_case = is_on,
                'm' => flags.is_multiline = is_on,
                's' => flags.dot_matches_all = is_on,
                'x' => flags.is_verbose = is_on,
                'a' | 'u' => flags.is_ascii = letter == 'a',
                _ => {}
            }
        }
        Ok(is_global)
    }

    #[inline(never)]
    fn class(&mut self, start: usize) -> Parsed<Node> {
        let is_negated = self.eat('^');
        let mut items = Vec::new();
        while items.is_empty() || !self.eat(']') {
            let item_start = self.at;
            let first = self.class_item(start)?;
            if self.text.after(self.at).starts_with("-]") || !self.eat('-') {
                items.push(first);
                continue;
            }
            match (first, self.class_item(start)?) {
                (Item::Range(first, _), Item::Range(last, _)) if first <= last => {
                    items.push(Item::Range(first, last))
                }
                _ => return self.invalid(item_start, "a range of characters is not valid"),
            }
        }
        Ok(Node::Char(Class::new(items, is_negated, self.flags)))
    }

    fn class_item(&mut self, class_start: usize) -> Parsed<Item> {
        match self.next() {
            Some('\\') => self.escaped_item(self.at - 1),
            Some(character) => Ok(Item::Range(character.into(), character.into())),
            None => self.invalid(class_start, "a `[` is not closed"),
        }
    }
}
