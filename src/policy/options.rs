//! A deny or ask line that names an option matches it in any position and any spelling.
//!
//! The command is written again with the line's own options where the line may expect them, and as it spells them.

use super::parts::Parts;
use crate::action::Layer;
use crate::programs::{Call, Role, Syntax, Use};
use crate::text::Slices;
use crate::value::{Argument, hole};
use bumpalo::Bump;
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
        Some(option) => given.one.written == name || option.names().any(|own| own == name),
        None => given.one.written.trim_start_matches('-') == name.trim_start_matches('-'),
    });
    let found = given.map(|given| {
        // Go's programs take `-n=a` for `-n a`.
        let value = given.one.value.with_text(given.one.value.text.trim_start_matches('='));
        (Some(value).filter(|value| !value.text.is_empty()), given.start..given.end)
    });
    found
        .or_else(|| find_unlisted(layer, name))
        .or_else(|| is_implied(layer.calls.last()?, name).then_some((None, 0..0)))
}

/// The places of the words that look like options, in the calls whose rows lack one.
pub fn unlisted<'a>(layer: &Layer<'a>) -> impl Iterator<Item = usize> + use<'a> {
    layer.calls.iter().filter(|call| call.unknown_option.is_some()).flat_map(|call| {
        let end = call.separator.or(call.rest().map(|rest| rest.start)).unwrap_or(call.arguments.len());
        let mut is_taken = vec![false; end];
        for one in call.uses.iter().filter(|one| one.option.is_some()) {
            is_taken.iter_mut().take(one.end).skip(one.start + 1).for_each(|is_taken| *is_taken = true);
        }
        let words = call.arguments.iter().zip(is_taken).enumerate();
        words.filter(|(_, (word, is_taken))| word.is_option() && !is_taken).map(|(at, _)| call.offset + at)
    })
}

/// An option that the row lacks, by its own name or one that the program's row gives it. The next word may be its value.
fn find_unlisted<'a>(layer: &Layer<'a>, name: &str) -> Option<Found<'a>> {
    let program = layer.calls.first().filter(|program| !program.has(Role::Module))?;
    let global = program.row.option(name);
    let is_letter = name.len() == 2
        && !program.row.is_unknown()
        && !program.has(Role::ProgramFile)
        && layer.row().syntax != Syntax::Words
        && layer.row().option(name).is_none();
    let is_it = |text: &str| {
        text == name
            || global.is_some_and(|option| option.names().any(|own| own == text))
            || is_letter && text.len() < 6 && text.byte(1) != b'-' && text.holds(name.after(1))
    };
    let at = unlisted(layer).find(|&at| layer.words.get(at).is_some_and(|word| is_it(word.text)))?;
    Some((layer.words.get(at + 1).copied().filter(|next| !next.is_option()), at..at + 1))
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
pub fn matching<'a>(layer: &Layer<'a>, word: &str) -> Option<Vec<Found<'a>>> {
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
            let masked = |message: &str| {
                &*arena.alloc_str(
                    &[option, &message.replace('-', "\u{2010}").replace(hole::is_hole, "_")].concat(),
                )
            };
            *word =
                Argument::new(masked(message), masked(word.typed.strip_prefix(option).unwrap_or(message)));
        }
    }
    Layer { words, ..*layer }
}

pub fn arranged<'a>(parts: &[&[Argument<'a>]], arena: &'a Bump) -> Layer<'a> {
    Layer::new(arena.alloc_slice_copy(&parts.concat()))
}

/// Whether these words give an option of the program itself, which may also stand before its subcommands.
fn is_global(layer: &Layer, word: &str, place: &Range<usize>) -> bool {
    let of_program = |name| layer.calls.first().and_then(|program| program.row.option(name));
    match options_of(layer).find(|given| given.start == place.start).and_then(|given| given.one.option) {
        Some(given) => of_program(given.name).is_some_and(|own| std::ptr::eq(own, given)),
        // After a script's name, it is the script's own.
        None => {
            !place.is_empty()
                && !layer.calls.iter().any(|call| call.has(Role::ProgramFile))
                && of_program(word.trim_end_matches('=')).is_some()
        }
    }
}

/// The options of a command by their letters: each alone, and all as one word in both orders.
pub fn clusters(layer: &Layer) -> Vec<String> {
    let letter = |given: Given| given.one.option?.names().find(|name| name.len() == 2)?.chars().next_back();
    let mut letters: Vec<char> = Vec::new();
    for letter in options_of(layer).filter_map(letter) {
        letters.extend((!letters.contains(&letter)).then_some(letter));
    }
    let whole = [String::from_iter(&letters), letters.iter().rev().collect()]
        .into_iter()
        .filter(|_| letters.len() > 1);
    letters.iter().map(char::to_string).chain(whole).map(|letters| format!("-{letters}")).collect()
}

/// The layer with those of a line's options that it has: before its subcommands, after them, and at its end.
pub fn respelled<'a>(
    parts: &Parts<'a>,
    spellings: &[String],
    operands: &[Argument<'a>],
    arena: &'a Bump,
) -> Vec<Layer<'a>> {
    let (Parts { layer, names, .. }, mut choices) = (parts, Vec::new());
    for word in spellings {
        let Some(givens) = matching(layer, word) else { continue };
        let value = givens.last().and_then(|(value, _)| *value);
        let attached = value.filter(|_| word.ends_with('=')).map_or("", |value| value.text);
        let text = arena.alloc_str(&[word, attached].concat());
        let words = [Argument::new(text, text)].into_iter().chain(value.filter(|_| attached.is_empty()));
        choices.push((Vec::from_iter(words), givens.iter().all(|(_, place)| is_global(layer, word, place))));
    }
    let has_unlisted = !choices.is_empty() && unlisted(layer).next().is_some();
    let flags =
        has_unlisted.then(|| choices.iter().filter_map(|(words, _)| words.first().copied()).collect());
    // A line with alternatives names each of them, and expects only one.
    if choices.len() > 1 {
        let all = choices.iter().flat_map(|(words, _)| words).copied().collect();
        choices.push((all, choices.iter().all(|(_, is_global)| *is_global)));
    }
    // What follows an option that the row lacks may as well be no value.
    choices.extend(flags.map(|flags| (flags, false)));
    let (program, subcommands) = names.split_at(names.len().min(1));
    let mut layers = Vec::new();
    for (options, is_global) in &choices {
        layers.push(arranged(&[names, options, operands], arena));
        layers.push(arranged(&[names, operands, options], arena));
        if *is_global && !subcommands.is_empty() {
            layers.push(arranged(&[program, options, subcommands, operands], arena));
        }
    }
    layers
}
