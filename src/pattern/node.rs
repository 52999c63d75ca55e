//! A parsed pattern. Groups and laziness are gone: neither changes where a match can end.

use super::class::Class;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Start,
    LineStart,
    End,
    /// `$`: the end, or before a final line break.
    LastLineEnd,
    LineEnd,
    Boundary {
        is_negated: bool,
        is_ascii: bool,
    },
}

#[derive(Clone)]
pub enum Node {
    Char(Rc<Class>),
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Repeat { node: Box<Node>, min: u32, max: Option<u32> },
    Anchor(Anchor),
    Look { node: Box<Node>, is_behind: bool, is_negated: bool },
}

impl Node {
    pub fn children(&self) -> &[Node] {
        match self {
            Node::Sequence(nodes) | Node::Choice(nodes) => nodes,
            Node::Repeat { node, .. } | Node::Look { node, .. } => std::slice::from_ref(node),
            Node::Char(_) | Node::Anchor(_) => &[],
        }
    }

    pub fn any(&self, is_wanted: &dyn Fn(&Node) -> bool) -> bool {
        is_wanted(self) || self.children().iter().any(|child| child.any(is_wanted))
    }

    /// About how many states it takes, with counted repeats written out.
    pub fn size(&self) -> usize {
        let inner = self.children().iter().map(Node::size).fold(1, usize::saturating_add);
        match *self {
            Node::Repeat { min, max, .. } => {
                inner.saturating_mul(max.unwrap_or(min.saturating_add(1)).max(1) as usize)
            }
            _ => inner,
        }
    }

    /// The fewest and the most characters that it matches.
    pub fn width(&self) -> (u32, u32) {
        let widths = self.children().iter().map(Node::width);
        match *self {
            Node::Char(_) => (1, 1),
            Node::Anchor(_) | Node::Look { .. } => (0, 0),
            Node::Choice(_) => widths.fold((u32::MAX, 0), |all, one| (all.0.min(one.0), all.1.max(one.1))),
            Node::Sequence(_) => {
                widths.fold((0, 0), |all, one| (all.0.saturating_add(one.0), all.1.saturating_add(one.1)))
            }
            Node::Repeat { ref node, min, max } => {
                let (fewest, most) = node.width();
                (fewest.saturating_mul(min), most.saturating_mul(max.unwrap_or(u32::MAX)))
            }
        }
    }

    fn is_dot_star(&self) -> bool {
        matches!(self, Node::Repeat { node, min: 0, max: None } if matches!(&**node, Node::Char(class) if class.is_dot()))
    }

    fn is_start(&self) -> bool {
        matches!(self, Node::Anchor(Anchor::Start | Anchor::LineStart))
    }

    /// Matches every text at once, as `^` does, or `.*` once it is dropped.
    pub fn is_trivial(&self) -> bool {
        match self {
            Node::Sequence(nodes) => nodes.iter().all(Node::is_trivial),
            _ => self.is_start(),
        }
    }

    /// The same pattern without a closing `.*` or `.*$`. On a single line, it matches the same texts.
    pub fn without_open_end(self) -> Node {
        self.trim_end(false)
    }

    /// `is_anchored` says that a `$` follows, which is put back unless a `.*` takes it away.
    fn trim_end(self, is_anchored: bool) -> Node {
        let end = || Node::Sequence(Vec::from_iter(is_anchored.then_some(Node::Anchor(Anchor::End))));
        match self {
            _ if self.is_dot_star() => Node::Sequence(Vec::new()),
            Node::Choice(nodes) => {
                Node::Choice(nodes.into_iter().map(|node| node.trim_end(is_anchored)).collect())
            }
            Node::Repeat { node, min: 0, max: Some(1) } => {
                Node::Choice(vec![node.trim_end(is_anchored), end()])
            }
            Node::Sequence(mut nodes) => {
                let mut is_anchored = is_anchored;
                let last = loop {
                    match nodes.pop() {
                        Some(Node::Anchor(Anchor::End | Anchor::LastLineEnd | Anchor::LineEnd)) => {
                            is_anchored = true
                        }
                        Some(node) if node.is_dot_star() => is_anchored = false,
                        Some(node) => break Some(node.trim_end(is_anchored)),
                        None => break is_anchored.then_some(Node::Anchor(Anchor::End)),
                    }
                };
                nodes.extend(last);
                Node::Sequence(nodes)
            }
            other if is_anchored => Node::Sequence(vec![other, end()]),
            other => other,
        }
    }

    /// The same pattern without its negative look-arounds.
    pub fn without_exceptions(&self) -> Node {
        let each = || self.children().iter().map(Node::without_exceptions).collect();
        match self {
            Node::Look { is_negated: true, .. } => Node::Sequence(Vec::new()),
            Node::Sequence(_) => Node::Sequence(each()),
            Node::Choice(_) => Node::Choice(each()),
            other => other.clone(),
        }
    }

    /// What follows an opening `.*`, if there is one.
    pub fn after_open_start(&self) -> Option<Node> {
        let Node::Sequence(nodes) = self else { return None };
        let mut rest = nodes.iter().skip_while(|node| node.is_start());
        rest.next()?.is_dot_star().then(|| Node::Sequence(rest.cloned().collect()))
    }
}
