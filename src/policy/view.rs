//! A command as one line of text, for patterns to match.

use crate::action::{Layer, Mark};
use crate::paths::path;
use crate::pattern::Pattern;
use crate::programs::system_name;
use crate::text::Slices;
use crate::value::Argument;
use crate::value::hole::{self, GAP};
use crate::web;
use bumpalo::Bump;
use bumpalo::collections::{String as ArenaString, Vec as ArenaVec};
use std::borrow::Cow;
use std::ops::Range;

/// The characters by which a word as typed differs from its value, other than quotes.
pub const EXPANDING: &str = "$~*?`{[";
pub const QUOTES: &str = "\"'";

/// How much of a command is left out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
pub enum Detail {
    Verbatim,
    /// Harmless wrappers, unseen options and `/usr/bin/`. Harmless options before a subcommand go to the end.
    Usual,
    /// Also every option before a subcommand, and every program's directory, letter case and `@version`.
    Bare,
}

#[derive(Clone, Copy)]
pub struct Style<'p> {
    pub detail: Detail,
    /// Words are shown as typed, as far as this pattern spells such things.
    pub typed_for: Option<&'p Pattern>,
    pub resolves_parents: bool,
    /// For deny and ask lists: a word that may expand to nothing takes its space with it.
    pub is_generous: bool,
}

/// A slice of one word, which a pattern must spell out.
#[derive(Clone, Copy)]
pub struct Literal<'a> {
    pub layer: usize,
    pub word: usize,
    pub text: &'a str,
}

pub struct View<'a> {
    pub text: ArenaString<'a>,
    pub spelled: Range<usize>,
    /// Where names lie, in order.
    names: ArenaVec<'a, Range<usize>>,
    /// The text alone cannot tell, since a word may be empty.
    has_words: bool,
}

impl Style<'_> {
    pub fn new(detail: Detail) -> Self {
        Self { detail, typed_for: None, resolves_parents: false, is_generous: false }
    }
}

impl<'a> View<'a> {
    pub fn new(layers: &[Layer], style: Style, literal: Option<Literal>, arena: &'a Bump) -> Self {
        let length = layers.iter().flat_map(|layer| layer.words).map(|word| word.text.len() + 1).sum();
        let text = ArenaString::with_capacity_in(length, arena);
        let mut view =
            Self { text, spelled: 0..0, names: ArenaVec::with_capacity_in(2, arena), has_words: false };
        for (index, layer) in layers.iter().enumerate() {
            if style.detail > Detail::Verbatim
                && layer.is_transparent
                && index > 0
                && index + 1 < layers.len()
            {
                continue;
            }
            for (at, word) in layer.words.iter().enumerate() {
                let spelled = literal.filter(|literal| (literal.layer, literal.word) == (index, at));
                view.push_word(layer, at, word, style, spelled.map(|literal| literal.text));
            }
        }
        let moved = layers.iter().filter(|_| style.detail == Detail::Usual).flat_map(|layer| {
            layer
                .words
                .iter()
                .zip(layer.marks)
                .filter(|(_, mark)| **mark == Mark::Harmless)
                .map(|(word, _)| word)
        });
        for word in moved.chain(layers.iter().rev().flat_map(|layer| layer.tail)) {
            view.text.push(' ');
            view.text.push_str(&shown(word, word.text, style));
        }
        view
    }

    fn push_word(&mut self, layer: &Layer, at: usize, word: &Argument, style: Style, spelled: Option<&str>) {
        let (mark, is_program) = (layer.mark(at), at == 0 && !layer.is_variable);
        let value = match (style.detail, mark) {
            (Detail::Usual | Detail::Bare, Mark::Unseen | Mark::Harmless) | (Detail::Bare, Mark::Global) => {
                return;
            }
            (Detail::Usual, _) if is_program => system_name(word.text),
            (Detail::Bare, _) if is_program => word.text.base_name().split('@').next().unwrap_or(word.text),
            _ => word.text,
        };
        if std::mem::replace(&mut self.has_words, true) {
            let may_vanish = style.is_generous && word.splits && word.text.chars().all(hole::is_hole);
            self.text.push(if may_vanish { GAP } else { ' ' });
        }
        let (start, mut text) = (self.text.len(), shown(word, value, style));
        if is_program && style.detail == Detail::Bare {
            text = text.to_ascii_lowercase().into();
        }
        // The program `'cat docs/a'` is not `cat` with an argument. Only a pattern with quotes can name it.
        let is_quoted = text.starts_with(['"', '\'']) && style.typed_for.is_some();
        if is_program && !style.is_generous && !is_quoted && text.contains(char::is_whitespace) {
            self.text.push_str(&text.replace(char::is_whitespace, "\0"));
        } else if memchr::memchr2(b'\n', b'\r', text.as_bytes()).is_some() {
            self.text.push_str(&text.replace(['\n', '\r'], " "));
        } else {
            self.text.push_str(&text);
        }
        let name = match mark {
            _ if is_program => 0..self.text.len() - start,
            Mark::Subcommand => 0..text.len(),
            Mark::Url => web::host_range(&text),
            _ if layer.is_variable => 0..text.find('=').unwrap_or(0),
            _ => 0..0,
        };
        if !name.is_empty() {
            self.names.push(start + name.start..start + name.end);
        }
        if let Some(spelled) = spelled {
            let place = text.locate(spelled).or_else(|| text.find(spelled).map(|at| at..at + spelled.len()));
            // What is empty, or not in the view, cannot be spelled.
            self.spelled = place
                .filter(|place| !place.is_empty())
                .map_or(0..usize::MAX, |place| start + place.start..start + place.end);
        }
    }

    /// A match may not stop inside a program's name, a subcommand or a URL's host.
    pub fn is_good_end(&self, end: usize) -> bool {
        let next_name = self.names.get(self.names.partition_point(|name| name.end <= end));
        next_name.is_none_or(|name| end <= name.start) && !self.is_inside_host(end)
    }

    fn is_inside_host(&self, end: usize) -> bool {
        const LONGEST_AUTHORITY: usize = 512;
        let (before, after) = self.text.as_bytes().split_at_checked(end).unwrap_or_default();
        let is_border = |byte: &&u8| matches!(byte, b' ' | b'/' | b'?' | b'#' | b'"' | b'\'');
        let mut rest = after.iter().take(LONGEST_AUTHORITY).take_while(|byte| !is_border(byte));
        let Some(&next) = rest.next() else { return false };
        let length = before.iter().rev().take(LONGEST_AUTHORITY).take_while(|byte| !is_border(byte)).count();
        let (scheme, passed) = before.split_at(before.len() - length);
        let is_at_port = next == b':' || passed.contains(&b':') && !passed.contains(&b'[');
        length > 0
            && scheme.ends_with(b"://")
            && (!is_at_port || next == b'@' || rest.any(|byte| matches!(byte, b'@' | 0x80..)))
    }
}

/// Whether resolving `..` could change a word.
pub fn may_climb(word: &Argument) -> bool {
    word.text.as_bytes().windows(2).any(|pair| pair == b"..") || word.is_computed && word.text.contains('/')
}

fn shown<'w>(word: &Argument<'w>, value: &'w str, style: Style) -> Cow<'w, str> {
    let text = style.typed_for.map_or(value.into(), |pattern| as_typed(word, value, pattern));
    if style.resolves_parents && may_climb(word) { without_parents(&text).into() } else { text }
}

fn as_typed<'w>(word: &Argument<'w>, value: &'w str, pattern: &Pattern) -> Cow<'w, str> {
    let typed = word.typed;
    let is_single_quoted =
        typed.starts_with('\'') && typed.matches('\'').count() == 2 && typed.ends_with('\'');
    let is_double_quoted = typed.starts_with('"') && typed.matches('"').count() == 2 && typed.ends_with('"');
    let active = if is_single_quoted {
        ""
    } else if is_double_quoted {
        "$`"
    } else {
        EXPANDING
    };
    let mut expanding = active.split("").filter(|one| !one.is_empty() && typed.contains(one)).peekable();
    let expands = expanding.peek().is_some();
    // `${x}` is spelled by its `$`. Braces by themselves make several words, which a typed word cannot show.
    let is_spelled = expanding.all(|one| if one == "{" { typed.holds("${") } else { pattern.spells(one) });
    match pattern.spells(QUOTES) {
        _ if typed.is_empty() || value.holds("..") && !typed.holds("..") => value.into(),
        true if is_spelled => typed.into(),
        true if typed.starts_with('"') && typed.ends_with('"') => format!("\"{value}\"").into(),
        false if is_spelled && expands => typed.replace(['"', '\''], "").into(),
        _ => value.into(),
    }
}

/// The word with each `dir/..` taken out. An option's name and a URL's host stay.
fn without_parents(word: &str) -> String {
    let kept = match word.find('=').filter(|&at| !word.before(at).contains('/')) {
        _ if word.holds("://") => word.len().min(web::authority(word).end + 1),
        Some(at) => at + 1,
        None => 0,
    };
    let mut names: Vec<&str> = Vec::new();
    for name in word.after(kept).split('/') {
        match (name, names.as_slice()) {
            ("", [_, ..]) | (".", [_, ..]) | ("..", [""]) => {}
            ("..", [.., last]) if !matches!(*last, "." | "..") => _ = names.pop(),
            _ if path::may_climb(name) => names = vec![hole::text::ANY],
            _ => names.push(name),
        }
    }
    let slash = if word.ends_with('/') && kept < word.len() || names == [""] { "/" } else { "" };
    [word.before(kept), &names.join("/"), slash].concat()
}
