//! Turns a request into actions.
//!
//! [`shell`] follows what bash would do: its variables, directories and flow. [`program`] says what one program does
//! with its arguments, from its row of the table. The two meet only in [`program::Shell`].

mod program;
mod request;
mod shell;

use crate::action::{Action, Effect, Origin};
use crate::disk::Probe;
use crate::limits::{Budget, TOO_MUCH_WORK};
use crate::paths::Layout;
use crate::request::ShellState;
use crate::text::Slices;
use crate::value::Argument;
use bumpalo::Bump;
use bumpalo::collections::{String as ArenaString, Vec as ArenaVec};

pub use request::trace;

pub const RACE: &str = "it changes a file that another part of the command may be using at the same time";
pub const THROUGH_NEW_LINK: &str = "it may go through a link that the same command makes";

/// The receiver has seen enough, or nothing more can be said.
pub struct Stop;

pub type Traced<T = ()> = Result<T, Stop>;

/// What stays the same throughout one request.
pub struct Surroundings<'a> {
    /// The request's subject. Words that are slices of it have a place in it.
    pub subject: &'a str,
    pub directory: &'a str,
    pub workspace: &'a str,
    pub home: &'a str,
    pub temp: &'a str,
    /// The host has said that `$TMPDIR` is that folder.
    pub has_temp: bool,
    /// The disk may have folders whose entries must not be listed.
    pub hides_names: bool,
    pub has_read_only_paths: bool,
    pub is_confined: bool,
    pub layout: Layout<'a>,
    pub disk: Option<&'a Probe<'a>>,
    pub shell: Option<&'a ShellState>,
    pub arena: &'a Bump,
    pub budget: &'a Budget,
}

/// Hands actions to the receiver, with where they come from.
struct Sink<'a, 'r> {
    around: &'a Surroundings<'a>,
    receive: &'r mut dyn FnMut(&Action<'a>) -> Traced,
    /// The innermost command that is a slice of the subject.
    place: &'a str,
    origin: Origin<'a>,
}

impl<'a> Surroundings<'a> {
    fn list<T>(&self) -> ArenaVec<'a, T> {
        ArenaVec::new_in(self.arena)
    }

    fn concat(&self, pieces: &[&str]) -> &'a str {
        let length = pieces.iter().map(|piece| piece.len()).sum();
        self.budget.spend(length);
        let mut text = ArenaString::with_capacity_in(length, self.arena);
        pieces.iter().for_each(|piece| text.push_str(piece));
        text.into_bump_str()
    }

    fn joined<'t>(&self, pieces: impl Iterator<Item = &'t str>, separator: &str) -> &'a str {
        self.concat(&[&pieces.collect::<Vec<_>>().join(separator)])
    }

    /// The text from one word to another, if both are in the subject.
    fn typed_between(&self, first: &str, last: &str) -> Option<&'a str> {
        self.subject.get(self.subject.locate(first)?.start..self.subject.locate(last)?.end)
    }

    /// The text from the first of these words to the last.
    fn typed_across(&self, words: &[Argument<'a>]) -> &'a str {
        let ends = words.first().zip(words.last());
        let whole = ends.and_then(|(first, last)| self.typed_between(first.typed, last.typed));
        whole.unwrap_or_else(|| self.joined(words.iter().map(|word| word.typed), " "))
    }
}

impl<'a> Sink<'a, '_> {
    /// The text itself if it is a slice of the subject, and otherwise the command around it.
    fn place_of(&self, typed: &'a str) -> &'a str {
        if self.around.subject.locate(typed).is_some() { typed } else { self.place }
    }

    fn emit(&mut self, effect: Effect<'a>, typed: &'a str) -> Traced {
        let place = self.place_of(typed);
        (self.receive)(&Action { effect, typed, place, origin: self.origin })?;
        self.spend(64)
    }

    fn unclear(&mut self, typed: &'a str, cause: &'static str) -> Traced {
        self.emit(Effect::Unclear { cause, hides: false }, typed)
    }

    /// Code may run here that cannot be seen.
    fn hidden(&mut self, typed: &'a str, cause: &'static str) -> Traced {
        self.emit(Effect::Unclear { cause, hides: true }, typed)
    }

    fn secret(&mut self, typed: &'a str, is_sure: bool) -> Traced {
        self.emit(Effect::Secret { is_sure }, typed)
    }

    #[cold]
    fn give_up<T>(&mut self, typed: &'a str, cause: &'static str) -> Traced<T> {
        let place = self.place_of(typed);
        (self.receive)(&Action {
            effect: Effect::Unreadable { cause },
            typed,
            place,
            origin: Origin::Shell,
        })?;
        Err(Stop)
    }

    #[inline]
    fn spend(&mut self, steps: usize) -> Traced {
        if self.around.budget.spend(steps) {
            Ok(())
        } else {
            self.give_up(self.around.subject, TOO_MUCH_WORK)
        }
    }
}
