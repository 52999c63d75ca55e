//! All lines of a valve as one lazy DFA, for the usual text: ASCII on one line.
//!
//! Look-around is left out, so a line that has some is only a candidate here.

use super::node::Anchor;
use super::program::{Program, State};
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{Builder, NFA, Transition};
use regex_automata::util::look::Look;
use regex_automata::util::primitives::StateID;
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};
use std::cell::RefCell;

pub struct Automaton {
    dfa: DFA,
    cache: RefCell<Cache>,
}

pub enum Scan {
    Found(usize),
    NotFound,
    /// The text is not for this automaton.
    Undecided,
}

/// One for each run of members.
fn transitions(mut members: u128, next: StateID) -> Vec<Transition> {
    let mut transitions = Vec::new();
    while members != 0 {
        let start = members.trailing_zeros();
        let end = start + (members >> start).trailing_ones();
        transitions.push(Transition { start: start as u8, end: end as u8 - 1, next });
        members &= u128::MAX.checked_shl(end).unwrap_or(0);
    }
    transitions
}

fn look(anchor: Anchor) -> Look {
    match anchor {
        Anchor::Start | Anchor::LineStart => Look::Start,
        Anchor::End | Anchor::LastLineEnd | Anchor::LineEnd => Look::End,
        Anchor::Boundary { is_negated: false, .. } => Look::WordAscii,
        Anchor::Boundary { is_negated: true, .. } => Look::WordAsciiNegate,
    }
}

fn nfa<'p>(lines: impl Iterator<Item = &'p Program>) -> Option<NFA> {
    let (mut builder, mut starts, mut offset) = (Builder::new(), Vec::new(), 0);
    for program in lines {
        let id = |state: usize| StateID::new(offset + state).ok();
        builder.start_pattern().ok()?;
        for state in &program.states {
            let added = match *state {
                State::Match => builder.add_match(),
                State::Char { ref class, next, .. } => {
                    builder.add_sparse(transitions(class.ascii, id(next)?))
                }
                State::Split(left, right) => builder.add_union(vec![id(left)?, id(right)?]),
                State::Anchor { anchor, next } => builder.add_look(id(next)?, look(anchor)),
                State::Look { next, .. } => builder.add_union(vec![id(next)?]),
            };
            added.ok()?;
        }
        starts.push(id(program.start)?);
        builder.finish_pattern(id(program.start)?).ok()?;
        offset += program.states.len();
    }
    let start = builder.add_union(starts).ok()?;
    builder.build(start, start).ok()
}

impl Automaton {
    pub fn new<'p>(lines: impl Iterator<Item = &'p Program>) -> Option<Self> {
        // Giving up at the first full cache bounds the time spent on building states.
        let config = DFA::config()
            .match_kind(MatchKind::All)
            .skip_cache_capacity_check(true)
            .minimum_cache_clear_count(Some(0));
        let dfa = DFA::builder().configure(config).build_from_nfa(nfa(lines)?).ok()?;
        Some(Self { cache: RefCell::new(dfa.create_cache()), dfa })
    }

    /// Offers each line and end of a match, shortest first, until one is accepted. If the text
    /// `goes_on`, a space and anything else may follow it.
    #[inline]
    pub fn scan(&self, text: &str, goes_on: bool, mut accepts: impl FnMut(usize, usize) -> bool) -> Scan {
        let Ok(mut cache) = self.cache.try_borrow_mut() else { return Scan::Undecided };
        self.try_scan(&mut cache, text, goes_on, &mut accepts).unwrap_or_else(|| {
            *cache = self.dfa.create_cache();
            Scan::Undecided
        })
    }

    /// `None` when the cache is full.
    fn try_scan(
        &self,
        cache: &mut Cache,
        text: &str,
        goes_on: bool,
        accepts: &mut dyn FnMut(usize, usize) -> bool,
    ) -> Option<Scan> {
        let mut state = self.dfa.start_state(cache, &start::Config::new().anchored(Anchored::Yes)).ok()?;
        // A match shows one byte after its end.
        for end in 0..=text.len() {
            state = match text.as_bytes().get(end) {
                Some(b'\n' | 0x80..) => return Some(Scan::Undecided),
                Some(&byte) => self.dfa.next_state(cache, state, byte).ok()?,
                // Python's `\B` never matches an empty text.
                None if end == 0 => return Some(Scan::Undecided),
                None if goes_on => self.dfa.next_state(cache, state, b' ').ok()?,
                None => self.dfa.next_eoi_state(cache, state).ok()?,
            };
            if state.is_match() {
                for index in 0..self.dfa.match_len(cache, state) {
                    let line = self.dfa.match_pattern(cache, state, index).as_usize();
                    if accepts(line, end) {
                        return Some(Scan::Found(line));
                    }
                }
            } else if state.is_dead() {
                return Some(Scan::NotFound);
            }
        }
        Some(if goes_on { Scan::Undecided } else { Scan::NotFound })
    }
}
