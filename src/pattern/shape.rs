//! What a pattern's shape says about the texts that it can match.

use super::node::{Anchor, Node};
use super::{Holes, Pattern, Query};
use crate::limits::Budget;

const LETTERS: u128 = 0x07ff_fffe_07ff_fffe << 64;

/// A name that no pattern spells.
const UNHEARD_OF: &str = "qz9xj/jq7z";

fn bits(characters: &str) -> u128 {
    characters.bytes().fold(0, |bits, byte| bits | 1 << byte)
}

impl Pattern {
    /// Whether all that it matches holds one of the options that it writes out.
    pub fn needs_option(&self) -> bool {
        let words = self.words();
        self.node.needs(bits("-"))
            && !words.has_open_option
            && !words.others.iter().any(|word| word.contains('-'))
    }

    /// Whether it, or an alternative that names something, matches only with one of these characters.
    pub fn needs_one_of(&self, characters: &str) -> bool {
        let wanted = bits(characters);
        let is_bound = |branch: &Node| branch.needs(wanted) && branch.needs(LETTERS);
        self.node.needs(wanted) || self.node.any_consumed(&|node| node.branches().iter().any(is_bound))
    }

    /// Whether it, or an alternative that names something, matches only texts that start with one of these.
    pub fn needs_to_start_with(&self, characters: &str) -> bool {
        self.node.needs_to_start_with(bits(characters))
    }

    /// Whether a `^` comes after text, or text comes after a `$`.
    pub fn has_anchor_inside(&self) -> bool {
        self.node.any_consumed(&|node| {
            let Node::Sequence(nodes) = node else { return false };
            let is_text = |node: &Node| node.width().0 > 0;
            let is_end = |node: &Node| matches!(node, Node::Anchor(Anchor::End | Anchor::LastLineEnd));
            let is_start = |node: &Node| matches!(node, Node::Anchor(Anchor::Start));
            nodes.iter().skip_while(|node| !is_end(node)).any(is_text)
                || nodes.iter().rev().skip_while(|node| !is_start(node)).any(is_text)
        })
    }

    /// Whether it matches any text because all that it names is optional, and not through a wildcard.
    pub fn matches_all_by_accident(&self) -> bool {
        let is_loose = self.node.width().0 == 0 || self.node.any_consumed(&Node::has_empty_branch);
        is_loose
            && !self.node.opens_on_purpose()
            && self.matches(&Query::new(UNHEARD_OF, Holes::Every), &Budget::default())
    }
}

impl Node {
    fn branches(&self) -> &[Node] {
        if let Node::Choice(branches) = self { branches } else { &[] }
    }

    fn has_empty_branch(&self) -> bool {
        self.branches().iter().any(Node::is_trivial)
    }

    /// As `any`, but not inside look-around.
    fn any_consumed(&self, is_wanted: &dyn Fn(&Node) -> bool) -> bool {
        !matches!(self, Node::Look { .. })
            && (is_wanted(self) || self.children().iter().any(|child| child.any_consumed(is_wanted)))
    }

    fn needs(&self, wanted: u128) -> bool {
        match self {
            Node::Char(class) => class.ascii != 0 && class.ascii & !wanted == 0,
            Node::Sequence(nodes) => nodes.iter().any(|node| node.needs(wanted)),
            Node::Choice(nodes) => nodes.iter().all(|node| node.needs(wanted)),
            Node::Repeat { node, min, .. } => *min > 0 && node.needs(wanted),
            Node::Anchor(_) | Node::Look { .. } => false,
        }
    }

    /// The characters that a match can start with, and whether it can be empty.
    fn first(&self) -> (u128, bool) {
        let firsts = self.children().iter().map(Node::first);
        match self {
            Node::Char(class) => (if class.ascii == 0 { u128::MAX } else { class.ascii }, false),
            Node::Sequence(_) => {
                firsts.fold((0, true), |all, one| if all.1 { (all.0 | one.0, one.1) } else { all })
            }
            Node::Choice(_) => firsts.fold((0, false), |all, one| (all.0 | one.0, all.1 || one.1)),
            Node::Repeat { node, min, .. } => {
                let (first, may_be_empty) = node.first();
                (first, may_be_empty || *min == 0)
            }
            Node::Anchor(_) | Node::Look { .. } => (0, true),
        }
    }

    fn needs_to_start_with(&self, wanted: u128) -> bool {
        let (first, may_be_empty) = self.first();
        let in_branch = match self {
            Node::Sequence(nodes) => {
                let head = nodes.iter().find(|node| !node.is_trivial());
                head.is_some_and(|head| {
                    !head.branches().is_empty() && head.needs(LETTERS) && head.needs_to_start_with(wanted)
                })
            }
            _ => self
                .branches()
                .iter()
                .any(|branch| branch.needs(LETTERS) && branch.needs_to_start_with(wanted)),
        };
        first & !wanted == 0 && !may_be_empty || in_branch
    }

    /// Whether it starts with a wildcard or a look-around.
    fn opens_on_purpose(&self) -> bool {
        match self {
            Node::Char(class) => class.contains('q') && class.contains('z'),
            Node::Repeat { node, .. } => node.opens_on_purpose(),
            Node::Look { .. } => true,
            Node::Anchor(_) => false,
            Node::Choice(nodes) => nodes.iter().any(Node::opens_on_purpose) && !self.has_empty_branch(),
            Node::Sequence(nodes) => {
                let is_space = |node: &&Node| {
                    node.first().0 >> b'!' == 0 && !node.any(&|node| matches!(node, Node::Look { .. }))
                };
                nodes.iter().find(|node| !is_space(node)).is_some_and(Node::opens_on_purpose)
            }
        }
    }
}
