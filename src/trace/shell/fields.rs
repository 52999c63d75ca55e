//! Collects the pieces of a word into arguments: splitting at blanks, and turning globs into holes.

use crate::text::Slices;
use crate::value::Argument;
use crate::value::hole::{self, ANY, BRACKET, QUESTION, STAR};
use bumpalo::Bump;
use bumpalo::collections::{String as ArenaString, Vec as ArenaVec};

pub struct Fields<'a> {
    pub done: ArenaVec<'a, Argument<'a>>,
    pub typed: &'a str,
    /// Assignments, `case` and `[[ ]]` neither split nor glob.
    is_single: bool,
    text: ArenaString<'a>,
    exists: bool,
    splits: bool,
    /// An expansion has brought a hole that leaves no word if it is empty.
    has_hole: bool,
    /// An unquoted expansion has brought a backslash, which is an escape if the word is a glob.
    has_escape: bool,
    arena: &'a Bump,
}

impl<'a> Fields<'a> {
    pub fn new(is_single: bool, capacity: usize, arena: &'a Bump) -> Self {
        let (done, text) = (ArenaVec::with_capacity_in(capacity, arena), ArenaString::new_in(arena));
        Self {
            done,
            typed: "",
            is_single,
            text,
            exists: false,
            splits: false,
            has_hole: false,
            has_escape: false,
            arena,
        }
    }

    pub fn is_single(&self) -> bool {
        self.is_single
    }

    pub fn push_quoted(&mut self, text: &str) {
        self.text.push_str(text);
        self.exists = true;
    }

    pub fn push_unquoted(&mut self, text: &str) {
        if self.is_single {
            return self.push_quoted(text);
        }
        self.exists |= !text.is_empty();
        self.text.extend(text.chars().map(|character| match character {
            '*' => STAR,
            '?' => QUESTION,
            '[' => BRACKET,
            _ => character,
        }));
    }

    /// The value of an expansion. `is_many` is for `"$@"`, which is several words even in quotes.
    pub fn push_expanded(&mut self, text: &str, is_quoted: bool, is_many: bool) {
        if is_quoted || self.is_single {
            self.splits |= is_many;
            self.has_hole |= is_many;
            return self.push_quoted(text);
        }
        for (index, piece) in text.split([' ', '\t', '\n']).enumerate() {
            if index > 0 {
                self.end_field();
            }
            self.splits |= is_many || hole::has(piece, hole::is_wordy);
            self.has_hole |= hole::within(piece);
            self.has_escape |= piece.has(b'\\');
            self.push_unquoted(piece);
        }
    }

    pub fn end_field(&mut self) {
        if std::mem::take(&mut self.exists) {
            let (text, splits) = (self.take_text(), std::mem::take(&mut self.splits));
            let is_unsure = std::mem::take(&mut self.has_escape) && hole::has(text, hole::is_glob);
            let text = if is_unsure { hole::text::ANY } else { text };
            let is_optional = std::mem::take(&mut self.has_hole) && text.chars().all(hole::is_hole);
            self.done.push(Argument { splits, is_optional, ..Argument::new(text, self.typed) });
        }
    }

    /// A list of numbers may hold only one. The fields from `start` on are then one word, as in `/proc/$(pgrep a)/environ`.
    pub fn add_unsplit(&mut self, start: usize) {
        let Some(fields @ [first, .., last]) = self.done.get(start..) else { return };
        if first.text.ends_with(hole::NUMBER) && !hole::is_alone(first.text) && !hole::is_alone(last.text) {
            let rests = fields.iter().skip(1).map(|field| field.text.trim_start_matches(hole::NUMBER));
            let whole = first
                .with_text(self.arena.alloc_str(&rests.fold(first.text.to_owned(), |all, rest| all + rest)));
            self.done.insert(start + 1, whole);
        }
    }

    pub fn take_text(&mut self) -> &'a str {
        let text = std::mem::replace(&mut self.text, ArenaString::new_in(self.arena)).into_bump_str();
        if text.is_ascii() || !text.contains(BRACKET) {
            return text;
        }
        let names: Vec<String> = text.split('/').map(close_brackets).collect();
        self.arena.alloc_str(&names.join("/"))
    }
}

/// All from the first `[` to the last `]` becomes a `*`, which matches whatever the brackets do, and themselves.
fn close_brackets(name: &str) -> String {
    let Some(open) = name.find(BRACKET) else { return name.into() };
    let rest = name.after(open);
    let (hole, after) = match rest.rfind(']') {
        _ if rest.contains(hole::is_unbounded) => (ANY, ""),
        Some(close) if close > BRACKET.len_utf8() => (STAR, rest.after(close + 1)),
        _ => return name.replace(BRACKET, "["),
    };
    format!("{}{hole}{}", name.before(open), after.replace(BRACKET, "["))
}
