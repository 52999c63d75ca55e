//! One line as a graph of states, which both the DFA and the simulation run.

use super::class::Class;
use super::node::{Anchor, Node};
use std::rc::Rc;

pub enum State {
    Match,
    /// `repeats` says that the class is under a `*` or `+`, so it can take a hole of any length.
    Char {
        class: Rc<Class>,
        repeats: bool,
        next: usize,
    },
    Split(usize, usize),
    Anchor {
        anchor: Anchor,
        next: usize,
    },
    Look {
        look: usize,
        is_negated: bool,
        next: usize,
    },
}

pub struct LookAround {
    pub start: usize,
    /// A look-ahead is compiled in reverse, so that one pass from the end finds everywhere it holds.
    pub runs_backward: bool,
}

pub struct Program {
    pub states: Vec<State>,
    pub looks: Vec<LookAround>,
    pub start: usize,
}

const MATCH: usize = 0;

impl Program {
    pub fn new(node: &Node) -> Self {
        let mut program = Self { states: vec![State::Match], looks: Vec::new(), start: MATCH };
        program.start = program.compile(node, MATCH, false);
        program
    }

    fn add(&mut self, state: State) -> usize {
        self.states.push(state);
        self.states.len() - 1
    }

    /// Gives the state that matches `node` and goes on to `next`.
    fn compile(&mut self, node: &Node, next: usize, backward: bool) -> usize {
        match *node {
            Node::Char(ref class) => self.add(State::Char { class: class.clone(), repeats: false, next }),
            Node::Anchor(anchor) => self.add(State::Anchor { anchor, next }),
            Node::Sequence(ref nodes) if backward => {
                nodes.iter().fold(next, |next, node| self.compile(node, next, true))
            }
            Node::Sequence(ref nodes) => {
                nodes.iter().rfold(next, |next, node| self.compile(node, next, false))
            }
            Node::Choice(ref nodes) => {
                let starts: Vec<usize> =
                    nodes.iter().map(|node| self.compile(node, next, backward)).collect();
                starts.into_iter().reduce(|left, right| self.add(State::Split(left, right))).unwrap_or(next)
            }
            Node::Repeat { ref node, min, max: Some(max) } => {
                let optional = (min..max).fold(next, |rest, _| {
                    let once = self.compile(node, rest, backward);
                    self.add(State::Split(once, next))
                });
                (0..min).fold(optional, |next, _| self.compile(node, next, backward))
            }
            Node::Repeat { ref node, min, max: None } => {
                let again = self.add(State::Match);
                let once = self.compile(node, again, backward);
                if let (Node::Char(_), Some(State::Char { repeats, .. })) =
                    (&**node, self.states.get_mut(once))
                {
                    *repeats = true;
                }
                if let Some(state) = self.states.get_mut(again) {
                    *state = State::Split(once, next);
                }
                if min == 0 {
                    again
                } else {
                    (1..min).fold(once, |next, _| self.compile(node, next, backward))
                }
            }
            Node::Look { ref node, is_behind, is_negated } => {
                let start = self.compile(node, MATCH, !is_behind);
                self.looks.push(LookAround { start, runs_backward: !is_behind });
                self.add(State::Look { look: self.looks.len() - 1, is_negated, next })
            }
        }
    }
}
