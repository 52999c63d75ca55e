//! Brace expansion: `a{b,c}` and `{1..3}`.

use super::syntax::Part;
use super::words::name_length;
use crate::limits::{BRACE_WORDS, Budget, NESTING, TOO_DEEP, TOO_MANY_WORDS, TOO_MUCH_WORK};
use crate::text::Slices;
use bumpalo::Bump;
use bumpalo::collections::String as ArenaString;

/// An unquoted character, or the index of a part that braces treat as a whole.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Atom {
    Char(char),
    Part(usize),
}

type Words = Result<Vec<Vec<Atom>>, &'static str>;

const UNCERTAIN: &str = "it uses a form of brace expansion that cannot be read with certainty";

pub fn are_present(parts: &[Part]) -> bool {
    parts.iter().any(|part| matches!(part, Part::Unquoted(text) if text.contains('{')))
}

/// The words that a word's braces expand to.
pub fn expand<'a>(
    parts: &[Part<'a>],
    arena: &'a Bump,
    budget: &Budget,
) -> Result<Vec<Vec<Part<'a>>>, &'static str> {
    let mut atoms = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        match part {
            Part::Unquoted(text) => atoms.extend(text.chars().map(Atom::Char)),
            _ => atoms.push(Atom::Part(index)),
        }
    }
    let words = expand_atoms(&atoms, 0, budget)?;
    words.iter().map(|word| assemble(word, parts, arena, *word != atoms)).collect()
}

/// The globs that a program's own glob with braces stands for. Backslashes stay in them.
pub fn alternatives<'a>(glob: &'a str, arena: &'a Bump, budget: &Budget) -> Option<Vec<&'a str>> {
    if !glob.contains('{') {
        return Some(vec![glob]);
    }
    let (mut parts, mut rest) = (Vec::new(), glob);
    while let Some(at) = rest.find('\\') {
        let end = at + 1 + rest.after(at + 1).chars().next().map_or(0, char::len_utf8);
        parts.extend([Part::Unquoted(rest.before(at)), Part::Quoted(rest.between(at, end))]);
        rest = rest.after(end);
    }
    parts.push(Part::Unquoted(rest));
    let text =
        |part: &Part<'a>| if let Part::Unquoted(text) | Part::Quoted(text) = *part { text } else { "" };
    let words = expand(&parts, arena, budget).ok()?;
    Some(words.iter().map(|word| &*arena.alloc_str(&word.iter().map(text).collect::<String>())).collect())
}

/// Bash expands braces in the raw text, so `{$,}x` and `$a{b,c}` make new expansions. Those are refused.
fn assemble<'a>(
    word: &[Atom],
    parts: &[Part<'a>],
    arena: &'a Bump,
    has_changed: bool,
) -> Result<Vec<Part<'a>>, &'static str> {
    let mut assembled = Vec::new();
    for run in word.chunk_by(|left, right| matches!((left, right), (Atom::Char(_), Atom::Char(_)))) {
        let mut text = ArenaString::new_in(arena);
        for atom in run {
            match atom {
                Atom::Char(character) => text.push(*character),
                Atom::Part(index) => assembled.extend(parts.get(*index)),
            }
        }
        let extends_name = matches!(assembled.last(), Some(Part::Parameter { parameter, .. })
            if !parameter.typed.ends_with('}') && (name_length(&text) > 0 || text.byte(0).is_ascii_digit()));
        if has_changed && extends_name
            || text.contains('$')
                && (has_changed || parts.iter().any(|part| matches!(part, Part::Parameter { .. })))
        {
            return Err(UNCERTAIN);
        }
        if !text.is_empty() {
            assembled.push(Part::Unquoted(text.into_bump_str()));
        }
    }
    Ok(assembled)
}

fn expand_atoms(mut rest: &[Atom], depth: usize, budget: &Budget) -> Words {
    if depth > NESTING {
        return Err(TOO_DEEP);
    }
    let mut words = vec![Vec::new()];
    while !rest.is_empty() {
        let (open, close) = first_group(rest, budget)?.unwrap_or((rest.len(), rest.len()));
        let choices = match rest.get(open + 1..close) {
            Some(inside) => choices(inside, depth, budget)?,
            None => vec![Vec::new()],
        };
        if words.len() * choices.len() > BRACE_WORDS {
            return Err(TOO_MANY_WORDS);
        }
        let prefix = rest.get(..open).unwrap_or_default();
        let mut product = Vec::new();
        for word in &words {
            for choice in &choices {
                if !budget.spend(256 + 8 * (word.len() + prefix.len() + choice.len())) {
                    return Err(TOO_MUCH_WORK);
                }
                product.push([word, prefix, choice].concat());
            }
        }
        words = product;
        rest = rest.get(close + 1..).unwrap_or_default();
    }
    Ok(words)
}

/// The first `{` that has a `}` after a comma or `..` of its own.
fn first_group(atoms: &[Atom], budget: &Budget) -> Result<Option<(usize, usize)>, &'static str> {
    let is = |at: usize, wanted: char| atoms.get(at) == Some(&Atom::Char(wanted));
    for open in (0..atoms.len()).filter(|&at| is(at, '{') && !(at == 0 && is(1, '}'))) {
        let (mut level, mut is_group) = (0_usize, false);
        for at in open + 1..atoms.len() {
            if !budget.spend(4) {
                return Err(TOO_MUCH_WORK);
            } else if is(at, '}') && level == 0 && is_group {
                // After an escaped blank, bash leaves `{}` alone, and that blank cannot be seen from here.
                return if is(open + 1, '}') { Err(UNCERTAIN) } else { Ok(Some((open, at))) };
            }
            level = (level + usize::from(is(at, '{'))).saturating_sub(usize::from(is(at, '}')));
            is_group |= level == 0 && (is(at, ',') || is(at, '.') && is(at + 1, '.') && !is(at + 2, '}'));
        }
    }
    Ok(None)
}

fn choices(inside: &[Atom], depth: usize, budget: &Budget) -> Words {
    let mut level = 0_usize;
    let is_separator = |atom: &Atom| {
        let is = |wanted| usize::from(*atom == Atom::Char(wanted));
        level = (level + is('{')).saturating_sub(is('}'));
        level == 0 && is(',') == 1
    };
    let alternatives: Vec<&[Atom]> = inside.split(is_separator).collect();
    if alternatives.len() == 1 {
        return sequence(inside);
    }
    let mut words = Vec::new();
    for alternative in alternatives {
        words.extend(expand_atoms(alternative, depth + 1, budget)?);
        if words.len() > BRACE_WORDS {
            return Err(TOO_MANY_WORDS);
        }
    }
    Ok(words)
}

fn sequence(inside: &[Atom]) -> Words {
    let characters =
        inside.iter().map(|atom| if let Atom::Char(character) = atom { Some(*character) } else { None });
    let text: String = characters.collect::<Option<_>>().ok_or(UNCERTAIN)?;
    let (first, last, step) = match *text.split("..").collect::<Vec<_>>() {
        [first, last] => (first, last, Ok(1)),
        [first, last, step] => (first, last, step.parse::<i32>()),
        _ => return Err(UNCERTAIN),
    };
    let step = step.map_err(|_| UNCERTAIN)?.unsigned_abs().max(1);
    let are_letters =
        |case: fn(&u8) -> bool| [first, last].iter().all(|end| end.len() == 1 && case(&end.byte(0)));
    let is_alphabetic = are_letters(u8::is_ascii_lowercase) || are_letters(u8::is_ascii_uppercase);
    let value = |end: &str| {
        if is_alphabetic { Ok(i64::from(end.byte(0))) } else { end.parse().map_err(|_| UNCERTAIN) }
    };
    let (from, to): (i64, i64) = (value(first)?, value(last)?);
    let steps = from.abs_diff(to) / u64::from(step);
    if steps >= BRACE_WORDS as u64 {
        return Err(TOO_MANY_WORDS);
    }
    let is_padded =
        |end: &str| end.trim_start_matches('-').strip_prefix('0').is_some_and(|rest| !rest.is_empty());
    let width = if is_padded(first) || is_padded(last) { first.len().max(last.len()) } else { 0 };
    if width > 9 {
        return Err(UNCERTAIN);
    }
    let stride = if from <= to { i64::from(step) } else { -i64::from(step) };
    let spell = |number: i64| {
        if is_alphabetic { char::from(number as u8).to_string() } else { format!("{number:0width$}") }
    };
    Ok((0..=steps as i64)
        .map(|index| spell(from + index * stride).chars().map(Atom::Char).collect())
        .collect())
}
