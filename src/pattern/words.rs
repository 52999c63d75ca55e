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

pub fn options(node: &Node) -> Vec<String> {
    let mut options: Vec<String> = Vec::new();
    for text in texts(node) {
        for word in
            text.split_whitespace().filter(|word| word.starts_with('-') && !word.trim_matches('-').is_empty())
        {
            let name = word.find('=').map_or(word, |at| word.split_at(at + 1).0);
            if options.len() < MOST_TEXTS && !options.iter().any(|known| known == name) {
                options.push(name.into());
            }
        }
    }
    options
}
