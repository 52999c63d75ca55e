//! All lines of a valve as one lazy DFA, for the usual text: ASCII on one line.
//!
//! Look-around is left out, so a line that has some is only a candidate here.

use super::node::{Anchor, Node};
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};
use regex_syntax::hir::{self, ClassBytes, ClassBytesRange, Hir, Look, Repetition};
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

fn ascii_class(bits: u128) -> Hir {
    if bits.count_ones() == 1 {
        return Hir::literal([bits.trailing_zeros() as u8]);
    }
    let members = (0..128).filter(|byte| bits >> byte & 1 == 1);
    Hir::class(hir::Class::Bytes(ClassBytes::new(members.map(|byte| ClassBytesRange::new(byte, byte)))))
}

fn translate(node: &Node) -> Hir {
    let children = || node.children().iter().map(translate).collect();
    match *node {
        Node::Char(ref class) => ascii_class(class.ascii),
        Node::Sequence(_) => Hir::concat(children()),
        Node::Choice(_) => Hir::alternation(children()),
        Node::Repeat { ref node, min, max } => {
            Hir::repetition(Repetition { min, max, greedy: true, sub: Box::new(translate(node)) })
        }
        Node::Anchor(Anchor::Start | Anchor::LineStart) => Hir::look(Look::Start),
        Node::Anchor(Anchor::End | Anchor::LastLineEnd | Anchor::LineEnd) => Hir::look(Look::End),
        Node::Anchor(Anchor::Boundary { is_negated: false, .. }) => Hir::look(Look::WordAscii),
        Node::Anchor(Anchor::Boundary { is_negated: true, .. }) => Hir::look(Look::WordAsciiNegate),
        Node::Look { .. } => Hir::empty(),
    }
}

impl Automaton {
    pub fn new<'n>(lines: impl Iterator<Item = &'n Node>) -> Option<Self> {
        let lines: Vec<Hir> = lines.map(translate).collect();
        let nfa_config = thompson::Config::new().utf8(false).which_captures(WhichCaptures::None);
        let nfa = thompson::Compiler::new().configure(nfa_config).build_many_from_hir(&lines).ok()?;
        // Giving up at the first full cache bounds the time spent on building states.
        let config = DFA::config()
            .match_kind(MatchKind::All)
            .skip_cache_capacity_check(true)
            .minimum_cache_clear_count(Some(0));
        let dfa = DFA::builder().configure(config).build_from_nfa(nfa).ok()?;
        Some(Self { cache: RefCell::new(dfa.create_cache()), dfa })
    }

    /// Offers each line and end of a match, shortest first, until one is accepted.
    #[inline]
    pub fn scan(&self, text: &str, mut accepts: impl FnMut(usize, usize) -> bool) -> Scan {
        let Ok(mut cache) = self.cache.try_borrow_mut() else { return Scan::Undecided };
        self.try_scan(&mut cache, text, &mut accepts).unwrap_or_else(|| {
            *cache = self.dfa.create_cache();
            Scan::Undecided
        })
    }

    /// `None` when the cache is full.
    fn try_scan(
        &self,
        cache: &mut Cache,
        text: &str,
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
                break;
            }
        }
        Some(Scan::NotFound)
    }
}
