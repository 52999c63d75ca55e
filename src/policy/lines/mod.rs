//! Lines that compile, or nearly, and still cannot do what they seem to. In a list that restricts, each is a hole.

pub mod exceptions;
mod globs;
mod mcp;
mod patterns;
mod readings;
mod shell;

use crate::pattern::Pattern;
use crate::text::Slices;
use crate::valves::{PREFIX, Scope, Type, Valve};

pub use readings::{other_globs, other_patterns, spaced_names};

/// Why an item cannot do what it seems to, and the lines that say what it seems to.
pub struct Mistake {
    pub cause: &'static str,
    pub repair: String,
}

fn mistake(cause: &'static str, repair: impl Into<String>) -> Option<Mistake> {
    Some(Mistake { cause, repair: repair.into() })
}

const STRAY_QUOTE: &str = "it ends in a quote that nothing opens, which would have to match too";

type Check = fn(&str) -> Option<Mistake>;

/// What a page or a word processor puts in place of plain characters.
const LOOK_ALIKES: [(char, &str); 9] = [
    ('\u{a0}', " "),
    ('\u{202f}', " "),
    ('\u{200b}', ""),
    ('\u{2013}', "--"),
    ('\u{2014}', "--"),
    ('\u{201c}', "\""),
    ('\u{201d}', "\""),
    ('\u{2018}', "'"),
    ('\u{2019}', "'"),
];

/// A mistake in a whole line, which splitting at commas would cut apart.
pub fn in_line(valve: Valve, line: &str) -> Option<Mistake> {
    let list = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    match list.filter(|list| list.len() > 4 && list.contains([',', '"', '\'']) && !list.contains(['[', ']']))
    {
        _ if !restricts(valve, line) => None,
        Some(list) => {
            let items: Vec<&str> =
                list.split(',').map(|item| item.trim().trim_matches(['"', '\''])).collect();
            mistake("it is in brackets, and is no JSON array", items.join("\n"))
        }
        None if valve.info().kind == Type::Patterns => None,
        None => comment_inside(line).or_else(|| globs::braces(line)),
    }
}

/// In `a/, # b/, c/` the comment may be meant for one item.
fn comment_inside(line: &str) -> Option<Mistake> {
    let (before, rest) = line.split_once(", # ").filter(|_| !line.starts_with('#'))?;
    let (comment, after) = rest.split_once(',')?;
    let is_item = |item: &str| item.trim().contains(['/', '.', '*']) && !item.trim().contains(' ');
    after.split(',').all(is_item).then(|| {
        mistake(
            "a comment runs to the end of its line, and takes the items after it along",
            format!("{before}\n# {comment}\n{}", after.trim()),
        )
    })?
}

/// A mistake that shows in an item's text.
pub fn in_text(valve: Valve, item: &str) -> Option<Mistake> {
    let info = valve.info();
    if item.contains('\x08') {
        return mistake(
            "it holds a backspace, which is what `\\b` is outside a raw string",
            item.replace('\x08', "\\b"),
        );
    } else if !restricts(valve, item) {
        return None;
    }
    let own: &[Check] = match (info.kind, info.scope) {
        (Type::Patterns, _) if item.starts_with("(?x") || item.starts_with('#') => return None,
        (Type::Patterns, Scope::Mcp) => mcp::CHECKS,
        (Type::Patterns, Scope::Commands) => shell::CHECKS,
        (Type::Patterns, _) => &[],
        (Type::Globs, _) => globs::CHECKS,
        (Type::Hosts | Type::Switch, _) => &[super::hosts::mistake],
    };
    let (sign, rest) = item.split_at(usize::from(info.kind == Type::Globs && item.starts_with('!')));
    let common: [Check; 4] = [bullet, quoted, valve_name, leading_sign];
    let of_kind = if info.kind == Type::Patterns { patterns::CHECKS } else { &[] };
    let found = look_alike(rest, info.kind)
        .or_else(|| common.iter().chain(of_kind).chain(own).find_map(|check| check(rest)))?;
    let lines: Vec<String> =
        found.repair.lines().map(|line| [sign, line.strip_prefix(sign).unwrap_or(line)].concat()).collect();
    mistake(found.cause, lines.join("\n"))
}

/// A mistake that shows in a compiled pattern.
pub fn in_pattern(valve: Valve, pattern: &Pattern) -> Option<Mistake> {
    let is_checked = valve.restricts() && !pattern.source.starts_with('#');
    patterns::open_by_accident(pattern).or_else(|| match valve.info().scope {
        _ if !valve.restricts() => patterns::empty_choice(&pattern.source),
        _ if !is_checked => None,
        Scope::Commands => patterns::anchor_inside(pattern).or_else(|| shell::never_matching(pattern)),
        _ => patterns::anchor_inside(pattern),
    })
}

/// Whether more would be approved without this item.
pub fn restricts(valve: Valve, item: &str) -> bool {
    valve.restricts() || item.starts_with('!') || valve.info().kind == Type::Globs && item.contains('!')
}

fn look_alike(item: &str, kind: Type) -> Option<Mistake> {
    // Dashes and curly quotes do occur inside the names of files.
    let is_in_name = kind == Type::Globs && !item.starts_with(['\u{201c}', '\u{2018}']);
    let suspects = LOOK_ALIKES.iter().take(if is_in_name { 3 } else { LOOK_ALIKES.len() });
    let retyped = suspects.fold(item.to_owned(), |text, (odd, plain)| text.replace(*odd, plain));
    let cause =
        "it holds a no-break or invisible space, a long dash or a curly quote, as text from a web page does";
    (retyped != item).then_some(Mistake { cause, repair: retyped })
}

fn bullet(item: &str) -> Option<Mistake> {
    let (mark, rest) = item.split_once(' ')?;
    let is_number = mark.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u8>().is_ok());
    ("- \u{2022} +".lists(mark) || is_number && rest.starts_with(|first: char| !first.is_uppercase()))
        .then(|| mistake("it starts with the mark of a list, which would have to match too", rest.trim()))?
}

fn leading_sign(item: &str) -> Option<Mistake> {
    let rest = item.strip_prefix(['=', ' '])?;
    mistake("it starts with a space or `=`, which would have to match too", rest.trim_start())
}

fn quoted(item: &str) -> Option<Mistake> {
    let item = item
        .strip_prefix("r")
        .filter(|rest| rest.starts_with("\"^") || rest.starts_with("'^"))
        .unwrap_or(item);
    let quote = item.chars().next().filter(|first| "\"'`".contains(*first))?;
    let inside = item.after(1).trim_end_matches([',', ';']);
    let pieces: Vec<&str> =
        inside.split(quote).filter(|piece| !piece.trim_matches([',', ' ']).is_empty()).collect();
    let is_optional = inside.starts_with('?') || inside.starts_with("*") && !inside.ends_with(quote);
    (!is_optional).then(|| mistake("it is in quotes, which would have to match too", pieces.join("\n")))?
}

fn valve_name(item: &str) -> Option<Mistake> {
    let (name, value) = item.split_once(['=', ':']).filter(|_| item.starts_with(PREFIX))?;
    Valve::in_any_case(name)
        .and(mistake("it starts with a valve's name, which is no part of its value", value.trim()))
}

/// The rule inside another agent's syntax, such as `Bash(rm:*)`.
fn inside_call<'a>(item: &'a str, names: &str) -> Option<&'a str> {
    let (name, inside) = item.trim_start_matches('^').strip_suffix(')')?.split_once('(')?;
    names.lists(&name.to_ascii_lowercase()).then_some(inside)
}
