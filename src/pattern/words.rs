//! The words that a pattern writes out.

use super::node::Node;

/// Enough for the alternatives of any line that a person writes.
const MOST_TEXTS: usize = 64;
const MOST_LETTERS: usize = 8;

/// Texts that the node matches, with a space for whatever is not written out.
fn texts(node: &Node) -> Vec<String> {
    let mut texts = match node {
        Node::Char(class) if (1..=MOST_LETTERS).contains(&class.named().count()) => {
            class.named().map(String::from).collect()
        }
        Node::Sequence(nodes) => {
            nodes.iter().fold(vec![String::new()], |starts, next| extended(starts, &texts(next)))
        }
        Node::Choice(nodes) => nodes.iter().flat_map(texts).collect(),
        Node::Repeat { node, min, max: Some(1) } => {
            texts(node).into_iter().chain((*min == 0).then(String::new)).collect()
        }
        Node::Repeat { node, .. } | Node::Look { node, is_negated: false, .. } => {
            texts(node).iter().map(|text| format!(" {text} ")).collect()
        }
        Node::Char(_) | Node::Anchor(_) | Node::Look { .. } => vec![" ".into()],
    };
    texts.truncate(MOST_TEXTS);
    texts
}

fn extended(mut starts: Vec<String>, ends: &[String]) -> Vec<String> {
    if let [end] = ends {
        starts.iter_mut().for_each(|start| start.push_str(end));
        return starts;
    }
    // Only the word that is under way needs to go on with each ending.
    let last_word = |start: &String| start.rsplit(' ').next().unwrap_or_default().to_owned();
    let longer = starts.iter().flat_map(|start| {
        ends.iter()
            .enumerate()
            .map(move |(at, end)| if at == 0 { start.clone() } else { last_word(start) } + end)
    });
    longer.take(MOST_TEXTS).collect()
}

/// The words that a pattern writes out, each once.
#[derive(Default)]
pub struct Written {
    /// Those that look like options, such as `-rf` or `--force`.
    pub options: Vec<String>,
    /// It has a dash with a wildcard after it, as in `-[a-z]*f`.
    pub has_open_option: bool,
    pub others: Vec<String>,
    /// The options in its negative look-aheads.
    pub excluded: Vec<String>,
}

impl Written {
    pub fn by(node: &Node) -> Self {
        let mut written = Self::default();
        for word in texts(node).iter().flat_map(|text| text.split_whitespace()) {
            if !word.starts_with('-') {
                add(&mut written.others, word);
            } else if word == "-" {
                written.has_open_option = true;
            } else if word != "--" {
                add(&mut written.options, word.find('=').map_or(word, |at| word.split_at(at + 1).0));
            }
        }
        written.exclude(node);
        written
    }

    fn exclude(&mut self, node: &Node) {
        match node {
            Node::Look { node, is_negated: true, is_behind: false } => {
                Self::by(node).options.iter().for_each(|option| add(&mut self.excluded, option))
            }
            _ => node.children().iter().for_each(|child| self.exclude(child)),
        }
    }
}

fn add(words: &mut Vec<String>, word: &str) {
    if words.len() < MOST_TEXTS && !words.iter().any(|known| known == word) {
        words.push(word.into());
    }
}
