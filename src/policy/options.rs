//! A deny or ask line that names an option matches it in any position and any spelling.
//!
//! The command is written again with the line's own options where the line may expect them, and as it spells them.

use crate::action::{Layer, Mark};
use crate::pattern::Pattern;
use crate::programs::{Role, Use};
use crate::text::Slices;
use crate::value::{Argument, hole};
use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;

/// A use of an option, with the words of the layer that it takes.
#[derive(Clone, Copy)]
struct Given<'a> {
    one: &'a Use<'a>,
    start: usize,
    end: usize,
}

fn options_of<'a>(layer: &Layer<'a>) -> impl Iterator<Item = Given<'a>> + use<'a> {
    layer.calls.iter().flat_map(|call| {
        let options = call.uses.iter().filter(|one| !one.is_operand());
        options.map(|one| Given { one, start: call.offset + one.start, end: call.offset + one.end })
    })
}

fn find<'a>(layer: &Layer<'a>, name: &str) -> Option<Given<'a>> {
    options_of(layer).find(|given| match given.one.option {
        Some(option) => option.names().any(|own| own == name),
        None => given.one.written.trim_start_matches('-') == name.trim_start_matches('-'),
    })
}

/// The options that a word of the line stands for, if the command has them all. `-rf` is `-r` and `-f`.
fn matching<'a>(layer: &Layer<'a>, word: &str) -> Option<Vec<Given<'a>>> {
    let name = word.trim_end_matches('=');
    let letters = || name.chars().skip(1).map(|letter| find(layer, &format!("-{letter}"))).collect();
    find(layer, name).map(|given| vec![given]).or_else(|| (name.byte(1) != b'-').then(letters)?)
}

/// The layer with a commit or tag message that holds nothing like an option.
pub fn without_options_in_messages<'a>(layer: &Layer<'a>, arena: &'a Bump) -> Layer<'a> {
    let words = arena.alloc_slice_copy(layer.words);
    for given in options_of(layer).filter(|given| given.one.role == Role::Message && !given.one.value.splits)
    {
        if let Some(word) = words.get_mut(given.end - 1) {
            let (option, message) =
                word.text.split_at(word.text.len().saturating_sub(given.one.value.text.len()));
            let text = arena
                .alloc_str(&[option, &message.replace('-', "\u{2010}").replace(hole::is_hole, "_")].concat());
            *word = Argument::new(text, text);
        }
    }
    Layer { words, ..*layer }
}

/// The layer with the line's options after its subcommands, and with them at its end.
pub fn respelled<'a>(layer: &Layer<'a>, line: &Pattern, arena: &'a Bump) -> Vec<Layer<'a>> {
    let (mut options, mut taken) = (Vec::new(), Vec::new());
    for word in line.option_words() {
        let Some(givens) = matching(layer, word) else { continue };
        let value = givens.last().map(|given| given.one).filter(|one| !one.value.text.is_empty());
        let attached = value.filter(|_| word.ends_with('=')).map_or("", |one| one.value.text);
        let text = arena.alloc_str(&[word, attached].concat());
        options.push([
            Some(Argument::new(text, text)),
            value.filter(|_| attached.is_empty()).map(|one| one.value),
        ]);
        taken.extend(givens.iter().map(|given| given.start..given.end));
    }
    let named = layer.marks.iter().rposition(|mark| *mark == Mark::Subcommand).unwrap_or(0);
    let is_name = |at: usize| at == 0 || layer.mark(at) == Mark::Subcommand;
    let words = || layer.words.iter().enumerate();
    let names = || words().filter(|&(at, _)| is_name(at)).map(|(_, word)| *word);
    let is_left = |&(at, word): &(usize, &Argument)| {
        at > named && word.text != "--" && !taken.iter().any(|words| words.contains(&at))
    };
    let is_option = |at: usize| options_of(layer).any(|given| (given.start..given.end).contains(&at));
    let operands: Vec<Argument> =
        words().filter(is_left).filter(|&(at, _)| !is_option(at)).map(|(_, word)| *word).collect();
    let arranged = |first: &[Argument<'a>], second: &[Argument<'a>]| {
        let words = ArenaVec::from_iter_in(names().chain(first.iter().chain(second).copied()), arena);
        Layer::new(words.into_bump_slice())
    };
    // A line with alternatives names each of them, and expects only one.
    let all: Vec<Argument> = options.iter().flatten().flatten().copied().collect();
    let each =
        options.iter().filter(|_| options.len() > 1).map(|option| option.iter().flatten().copied().collect());
    let choices = Some(all).filter(|all| !all.is_empty()).into_iter().chain(each);
    choices
        .flat_map(|options: Vec<Argument>| [arranged(&options, &operands), arranged(&operands, &options)])
        .collect()
}
