//! A deny or ask line that names an option matches it in any position and any spelling.
//!
//! The command is written again with the line's own options where the line may expect them, and as it spells them.

use crate::action::{Layer, Mark};
use crate::pattern::Pattern;
use crate::programs::{Call, Role, Use};
use crate::text::Slices;
use crate::value::{Argument, hole};
use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;
use std::ops::Range;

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

/// A sign that the command has an option: the option's value, and the words that it takes.
type Found<'a> = (Option<Argument<'a>>, Range<usize>);

fn find<'a>(layer: &Layer<'a>, name: &str) -> Option<Found<'a>> {
    let given = options_of(layer).find(|given| match given.one.option {
        Some(option) => option.names().any(|own| own == name),
        None => given.one.written.trim_start_matches('-') == name.trim_start_matches('-'),
    });
    let found = given
        .map(|given| (Some(given.one.value).filter(|value| !value.text.is_empty()), given.start..given.end));
    found.or_else(|| is_implied(layer.calls.last()?, name).then_some((None, 0..0)))
}

/// Whether a word that is not listed as this option may do what it does.
fn is_implied(call: &Call, name: &str) -> bool {
    let has_name = |is_wanted: &dyn Fn(&str) -> bool| {
        call.row.option(name).is_some_and(|option| option.names().any(is_wanted))
    };
    let is_short_for_it = |word: &Argument| {
        word.text.len() > 2
            && call.row.option(word.text).is_none()
            && has_name(&|own| own.starts_with(word.text))
    };
    let implies = |one: &Use| match (one.role, one.written.trim_start_matches('-'), one.value.text.byte(0)) {
        // In a refspec, `+` forces and `:` deletes.
        (Role::Destroys, "", b'+') => has_name(&|own| own == "--force"),
        (Role::Destroys, "", b':') => has_name(&|own| own == "--delete"),
        (Role::Destroys, letter, _) if is_capital(letter) => {
            has_name(&|own| own == "--force" || own.after(1) == letter.to_ascii_lowercase())
        }
        _ => {
            one.value.text.contains(hole::ANY)
                && one.value.may_become_option()
                && (one.is_operand() || one.value.may_be_many())
                && call.separator.is_none_or(|separator| one.start < separator)
        }
    };
    call.uses.iter().any(implies)
        || call.unknown_option.is_some() && call.arguments.iter().any(is_short_for_it)
}

/// A capital that destroys is the small letter with `-f`, as in `git branch -D`.
fn is_capital(letter: &str) -> bool {
    matches!(letter.as_bytes(), [b'A'..=b'Z'])
}

/// The options that a word of the line stands for, if the command has them all. `-rf` is `-r` and `-f`.
fn matching<'a>(layer: &Layer<'a>, word: &str) -> Option<Vec<Found<'a>>> {
    let name = word.trim_end_matches('=');
    let is_forced = is_capital(name.after(1))
        && layer.row().option(name).is_some_and(|option| option.roles == [Role::Destroys]);
    let letters = || {
        let cluster = if is_forced { name.to_ascii_lowercase() + "f" } else { name.into() };
        cluster.chars().skip(1).map(|letter| find(layer, &format!("-{letter}"))).collect()
    };
    find(layer, name).map(|found| vec![found]).or_else(|| (name.byte(1) != b'-').then(letters)?)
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
        let value = givens.last().and_then(|(value, _)| *value);
        let attached = value.filter(|_| word.ends_with('=')).map_or("", |value| value.text);
        let text = arena.alloc_str(&[word, attached].concat());
        options.push([Some(Argument::new(text, text)), value.filter(|_| attached.is_empty())]);
        taken.extend(givens.into_iter().map(|(_, words)| words));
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
