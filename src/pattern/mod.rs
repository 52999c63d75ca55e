//! Python's `re.match`, in linear time, on the engines of the `regex` crate.

mod automaton;
mod class;
mod escape;
mod node;
mod parse;
mod program;
mod shape;
mod simulation;
mod unicode;
mod words;

pub use parse::PatternError;
pub use simulation::Holes;

use crate::limits::Budget;
use crate::value::hole;
use automaton::{Automaton, Scan};
use node::Node;
use program::Program;
use simulation::{Begins, Pass, Simulation};
use std::cell::OnceCell;
use std::ops::Range;
use words::Written;

pub struct Pattern {
    pub source: String,
    node: Node,
    has_look_around: bool,
    /// The ASCII characters that it names in order to match them.
    named: u128,
    program: OnceCell<Program>,
    /// What follows an opening `.*`.
    floating: OnceCell<Option<Program>>,
    words: OnceCell<Written>,
    widened: OnceCell<Box<Pattern>>,
}

fn named_by(node: &Node) -> u128 {
    match node {
        Node::Char(class) => {
            class.named().filter(char::is_ascii).fold(0, |bits, name| bits | 1 << u32::from(name))
        }
        _ => node.children().iter().fold(0, |bits, child| bits | named_by(child)),
    }
}

fn names_any(named: u128, characters: &str) -> bool {
    characters.bytes().any(|byte| named >> byte & 1 == 1)
}

impl Pattern {
    pub fn new(source: &str) -> Result<Self, PatternError> {
        Ok(Self::of(source, parse::parse(source)?))
    }

    fn of(source: &str, node: Node) -> Self {
        let has_look_around = node.any(&|node| matches!(node, Node::Look { .. }));
        let (program, floating, words, widened) = Default::default();
        Self {
            source: source.into(),
            named: named_by(&node),
            node,
            has_look_around,
            program,
            floating,
            words,
            widened,
        }
    }

    /// Without its negative look-arounds, so that it also matches what those exempt.
    pub fn without_exceptions(&self) -> &Self {
        self.widened.get_or_init(|| Box::new(Self::of(&self.source, self.node.without_exceptions())))
    }

    /// Without its closing `.*` or `.*$`, so that a match ends where the pattern stops being specific.
    pub fn without_open_end(self) -> Self {
        Self { node: self.node.without_open_end(), ..self }
    }

    pub fn is_trivial(&self) -> bool {
        self.node.is_trivial()
    }

    pub fn has_look_around(&self) -> bool {
        self.has_look_around
    }

    pub fn size(&self) -> usize {
        self.node.size()
    }

    /// Whether it spells out one of these ASCII characters.
    pub fn spells(&self, characters: &str) -> bool {
        names_any(self.named, characters)
    }

    pub fn words(&self) -> &Written {
        self.words.get_or_init(|| Written::by(&self.node))
    }

    fn program(&self) -> &Program {
        self.program.get_or_init(|| Program::new(&self.node))
    }

    pub fn matches(&self, query: &Query, budget: &Budget) -> bool {
        let floating = (query.holes == Holes::Some && query.text.contains(hole::is_glob)).then(|| {
            self.floating.get_or_init(|| self.node.after_open_start().as_ref().map(Program::new)).as_ref()
        });
        let (program, begins) = match floating.flatten() {
            Some(program) => (program, Begins::OutsideGlobs),
            None => (self.program(), Begins::AtStart),
        };
        let spelled = query.spelled.clone();
        let pass = Pass { start: program.start, holes: query.holes, runs_backward: false, begins, spelled };
        Simulation::new(program, query.text, budget).run(&pass, &mut |end| query.may_end_at(end))
    }
}

/// A text, and what a match of it must satisfy.
pub struct Query<'a> {
    pub text: &'a str,
    pub holes: Holes,
    /// Whether a match may stop at this byte.
    pub is_good_end: &'a dyn Fn(usize) -> bool,
    /// Bytes that the match must cover, with literals.
    pub spelled: Range<usize>,
}

impl<'a> Query<'a> {
    pub fn new(text: &'a str, holes: Holes) -> Self {
        Self { text, holes, is_good_end: &|_| true, spelled: 0..0 }
    }

    fn may_end_at(&self, end: usize) -> bool {
        end >= self.spelled.end && (self.is_good_end)(end)
    }
}

/// The lines of one valve.
#[derive(Default)]
pub struct PatternSet {
    pub lines: Vec<Pattern>,
    automaton: Option<Automaton>,
    named: u128,
}

impl PatternSet {
    pub fn new(lines: Vec<Pattern>) -> Self {
        let automaton =
            if lines.is_empty() { None } else { Automaton::new(lines.iter().map(Pattern::program)) };
        Self { named: lines.iter().fold(0, |bits, line| bits | line.named), lines, automaton }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Whether any line spells out one of these ASCII characters.
    pub fn spells(&self, characters: &str) -> bool {
        names_any(self.named, characters)
    }

    /// The answer for every text that starts with `word` and a space, if they all get the same one.
    /// With `is_whole`, a match may not stop inside the word.
    pub fn settled_by(&self, word: &str, is_whole: bool) -> Option<Option<&Pattern>> {
        let is_good_end = |_, end| !is_whole || end == 0 || end == word.len();
        match self.automaton.as_ref()?.scan(word, true, is_good_end) {
            Scan::Found(index) => self.lines.get(index).filter(|line| !line.has_look_around).map(Some),
            Scan::NotFound => Some(None),
            Scan::Undecided => None,
        }
    }

    /// A line that matches.
    pub fn find(&self, query: &Query, budget: &Budget) -> Option<&Pattern> {
        let mut failed = Vec::new();
        let accepts = |index: usize, end: usize| {
            let Some(line) = self.lines.get(index) else { return false };
            if !budget.spend(2 + failed.len()) {
                // The decision is lost anyway, so stop scanning.
                return true;
            } else if !query.may_end_at(end) || failed.contains(&index) {
                return false;
            }
            let matches = !line.has_look_around && query.spelled.is_empty() || line.matches(query, budget);
            failed.extend((!matches).then_some(index));
            matches
        };
        match self
            .automaton
            .as_ref()
            .map_or(Scan::Undecided, |automaton| automaton.scan(query.text, false, accepts))
        {
            Scan::Found(index) => self.lines.get(index),
            Scan::NotFound => None,
            Scan::Undecided => self.lines.iter().find(|line| line.matches(query, budget)),
        }
    }
}
