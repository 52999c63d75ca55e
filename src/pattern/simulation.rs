//! Runs every path of a program at once, so time is linear. It handles look-around, Unicode and holes.

use super::class::{Class, in_category};
use super::node::Anchor;
use super::program::{Program, State};
use crate::limits::Budget;
use crate::value::hole::{self, GAP, NUMBER};
use std::ops::Range;

/// How to read a text with holes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holes {
    /// It must match whatever they hold.
    Every,
    /// It is enough that they could make it match.
    Some,
}

/// One pass over the text.
pub struct Pass {
    pub start: usize,
    pub holes: Holes,
    pub runs_backward: bool,
    pub begins: Begins,
    /// Bytes that only a literal may match. Dots are left out, as people rarely escape them.
    pub spelled: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Begins {
    AtStart,
    Anywhere,
    /// Anywhere but inside a glob: `ls *.py` is no reason to think that `.*--force` matches.
    OutsideGlobs,
}

pub struct Simulation<'a> {
    program: &'a Program,
    text: &'a str,
    budget: &'a Budget,
    /// For each look-around and each [`Holes`], the places where it matches. Empty until needed.
    looks: Vec<[Vec<bool>; 2]>,
}

const DIGITS: u128 = 0x3ff << b'0';

impl<'a> Simulation<'a> {
    pub fn new(program: &'a Program, text: &'a str, budget: &'a Budget) -> Self {
        Self { program, text, budget, looks: program.looks.iter().map(|_| Default::default()).collect() }
    }

    /// Offers each place where a match ends, until one is accepted.
    pub fn run(&mut self, pass: &Pass, accepts: &mut dyn FnMut(usize) -> bool) -> bool {
        let program = self.program;
        let mut seen = vec![0; program.states.len()];
        let (mut stack, mut waiting, mut round) = (vec![pass.start], Vec::new(), 0_usize);
        let mut at = if pass.runs_backward { self.text.len() } else { 0 };
        self.budget.spend(16 + seen.len() / 4);
        loop {
            let (before, after) = self.neighbours(at);
            let next = if pass.runs_backward { before } else { after };
            let filled = next.filter(|&next| pass.holes == Holes::Some && hole::is_hole(next));
            let may_vanish = filled.is_some() || next == Some(GAP) && pass.holes == Holes::Some;
            if pass.begins == Begins::OutsideGlobs && filled.is_some_and(hole::is_glob) {
                stack.retain(|&state| state != pass.start);
            }
            // First what can be reached at this place, then what can be reached inside a hole that follows.
            for inside in [None].into_iter().chain(filled.map(Some)) {
                round += 1;
                stack.append(&mut waiting);
                while let Some(id) = stack.pop() {
                    if seen.get_mut(id).is_none_or(|last| std::mem::replace(last, round) == round) {
                        continue;
                    } else if !self.budget.spend(8) {
                        return false;
                    }
                    match program.states.get(id) {
                        Some(State::Char { class, next, .. }) => {
                            waiting.push(id);
                            stack.extend(inside.filter(|&hole| may_fill(class, hole)).map(|_| next));
                        }
                        Some(&State::Split(left, right)) => stack.extend([left, right]),
                        Some(&State::Anchor { anchor, next }) => {
                            if inside.is_some() && anchor != Anchor::Start
                                || self.holds(anchor, at, pass.holes)
                            {
                                stack.push(next);
                            } else if may_vanish {
                                waiting.push(id);
                            }
                        }
                        Some(&State::Look { look, is_negated, next }) => {
                            if inside.is_some() || self.look(look, at, pass.holes, is_negated) {
                                stack.push(next);
                            } else if may_vanish {
                                waiting.push(id);
                            }
                        }
                        Some(State::Match) | None => {
                            if accepts(at) {
                                return true;
                            }
                            waiting.extend(may_vanish.then_some(id));
                        }
                    }
                }
            }
            let Some(character) = next else { return false };
            let must_spell = pass.spelled.contains(&at) && character != '.';
            for id in waiting.drain(..) {
                if may_vanish {
                    stack.push(id);
                }
                if let Some(State::Char { class, repeats, next }) = program.states.get(id)
                    && takes(class, *repeats, character)
                    && (!must_spell || class.is_literal())
                {
                    stack.push(*next);
                }
            }
            at = if pass.runs_backward { at - character.len_utf8() } else { at + character.len_utf8() };
            if pass.begins != Begins::AtStart {
                stack.push(pass.start);
            } else if stack.is_empty() {
                return false;
            }
        }
    }

    fn neighbours(&self, at: usize) -> (Option<char>, Option<char>) {
        let (before, after) = self.text.split_at_checked(at).unwrap_or_default();
        (before.chars().next_back(), after.chars().next())
    }

    fn holds(&self, anchor: Anchor, at: usize, holes: Holes) -> bool {
        let (before, after) = self.neighbours(at);
        let is_unsure = |side: Option<char>| {
            side.is_some_and(|side| hole::is_hole(side) || side == GAP && holes == Holes::Some)
        };
        match anchor {
            Anchor::Start => at == 0,
            Anchor::LineStart => matches!(before, None | Some('\n')),
            Anchor::End => after.is_none(),
            Anchor::LineEnd => matches!(after, None | Some('\n')),
            Anchor::LastLineEnd => after.is_none() || after == Some('\n') && at + 1 == self.text.len(),
            Anchor::Boundary { .. } if is_unsure(before) || is_unsure(after) => holes == Holes::Some,
            Anchor::Boundary { is_negated, is_ascii } => {
                let is_word = |side: Option<char>| side.is_some_and(|side| in_category('w', side, is_ascii));
                !self.text.is_empty() && (is_word(before) != is_word(after)) != is_negated
            }
        }
    }

    fn look(&mut self, look: usize, at: usize, holes: Holes, is_negated: bool) -> bool {
        // To be sure that something does not match, no filling of the holes may make it match.
        let holes = if (holes == Holes::Every) != is_negated { Holes::Every } else { Holes::Some };
        let known = self.looks.get(look).and_then(|both| both.get(holes as usize)?.get(at));
        if let Some(&matches) = known {
            return matches != is_negated;
        }
        let Some(around) = self.program.looks.get(look).filter(|_| self.budget.spend(self.text.len())) else {
            return false;
        };
        let (start, runs_backward) = (around.start, around.runs_backward);
        let mut places = vec![false; self.text.len() + 1];
        let pass = Pass { start, holes, runs_backward, begins: Begins::Anywhere, spelled: 0..0 };
        self.run(&pass, &mut |end| places.get_mut(end).map(|place| *place = true).is_none());
        let matches = places.get(at) == Some(&true);
        if let Some(slot) = self.looks.get_mut(look).and_then(|both| both.get_mut(holes as usize)) {
            *slot = places;
        }
        matches != is_negated
    }
}

/// Whether the class matches this character or, for a hole, all that it may hold.
fn takes(class: &Class, repeats: bool, character: char) -> bool {
    match character {
        GAP => class.contains(' '),
        NUMBER => repeats && class.ascii & DIGITS == DIGITS,
        // `[^;&|]*` is written to take any file names, though a name could hold a `;`.
        _ if hole::is_glob(character) => repeats && "*a0.-_ ".chars().all(|usual| class.contains(usual)),
        _ if hole::is_hole(character) => repeats && class.is_dot(),
        _ => class.contains(character),
    }
}

/// Whether the class could match some character of the hole.
fn may_fill(class: &Class, hole: char) -> bool {
    match hole {
        NUMBER => class.ascii & (DIGITS | 1 << b'-') != 0,
        _ if hole::is_glob(hole) => class.ascii != 1 << b' ' && class.ascii != 1 << b'/',
        _ => true,
    }
}
