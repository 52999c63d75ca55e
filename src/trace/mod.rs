//! Turns a request into actions, by following what bash and each program would do with it.

mod arithmetic;
mod builtins;
mod effects;
mod expand;
mod fields;
mod finders;
mod flow;
mod invocation;
mod kinds;
mod operands;
mod parameters;
mod redirects;
mod scripts;
mod state;

use crate::action::{Access, Action, Effect, Layer, Origin};
use crate::disk::Disk;
use crate::limits::{Budget, NESTING, TOO_DEEP, TOO_MUCH_WORK};
use crate::paths::path;
use crate::programs::Program;
use crate::request::{Request, ShellState};
use crate::text::Slices;
use crate::value::Argument;
use bumpalo::Bump;
use bumpalo::collections::{String as ArenaString, Vec as ArenaVec};
use state::State;

/// The receiver has seen enough, or nothing more can be said.
pub struct Stop;

pub type Traced<T = ()> = Result<T, Stop>;

#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub directory: &'a str,
    pub home: &'a str,
    pub disk: Option<&'a dyn Disk>,
    pub shell: Option<&'a ShellState>,
    pub arena: &'a Bump,
    pub budget: &'a Budget,
}

/// What a command reads from its standard input.
#[derive(Clone, Copy, Default)]
struct Input<'a> {
    /// The range of [`Tracer::ran`] that may have written it.
    writers: (usize, usize),
    /// The whole text, when a here-document or a here-string gives it.
    text: Option<&'a str>,
}

struct Tracer<'a, 'r> {
    around: Surroundings<'a>,
    receive: &'r mut dyn FnMut(&Action<'a>) -> Traced,
    subject: &'a str,
    /// The innermost command that is a slice of the subject.
    place: &'a str,
    origin: Origin,
    depth: usize,
    state: State<'a>,
    input: Input<'a>,
    /// The wrappers around the script that is being traced.
    wrappers: &'a [Layer<'a>],
    /// Every program so far, with its words.
    ran: ArenaVec<'a, (&'static Program, &'a [Argument<'a>])>,
}

/// Hands each action of the request to `receive`. Gives the shell's state afterwards, if it had one.
pub fn trace<'a>(
    request: &Request<'a>,
    around: Surroundings<'a>,
    receive: &mut dyn FnMut(&Action<'a>) -> Traced,
) -> Option<ShellState> {
    let subject = request.subject();
    let mut tracer = Tracer {
        around,
        receive,
        subject,
        place: subject,
        origin: Origin::Request,
        depth: 0,
        state: State::new(around),
        input: Input::default(),
        wrappers: &[],
        ran: ArenaVec::with_capacity_in(4, around.arena),
    };
    let is_complete = tracer.request(request).is_ok();
    around.shell.map(|_| tracer.state.remembered(is_complete))
}

impl<'a> Tracer<'a, '_> {
    /// The text itself if it is a slice of the subject, and otherwise the command around it.
    fn place_of(&self, typed: &'a str) -> &'a str {
        if self.subject.locate(typed).is_some() { typed } else { self.place }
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
        if self.around.budget.spend(steps) { Ok(()) } else { self.give_up(self.subject, TOO_MUCH_WORK) }
    }

    fn nested<T>(&mut self, trace: impl FnOnce(&mut Self) -> Traced<T>) -> Traced<T> {
        if self.depth > NESTING {
            return self.give_up(self.place, TOO_DEEP);
        }
        self.depth += 1;
        let result = trace(self);
        self.depth -= 1;
        result
    }

    fn file(&mut self, path: &'a str, typed: &'a str, access: Access) -> Traced {
        if path::is_free_device(path) {
            return Ok(());
        }
        let access =
            if access == Access::Write && self.origin == Origin::Vouched { Access::Change } else { access };
        self.emit(Effect::File { path, directories: self.state.directories, access }, typed)
    }

    fn list_of<T>(&self) -> ArenaVec<'a, T> {
        ArenaVec::new_in(self.around.arena)
    }

    fn concat(&self, pieces: &[&str]) -> &'a str {
        let length = pieces.iter().map(|piece| piece.len()).sum();
        self.around.budget.spend(length);
        let mut text = ArenaString::with_capacity_in(length, self.around.arena);
        pieces.iter().for_each(|piece| text.push_str(piece));
        text.into_bump_str()
    }

    /// The text from one word to another, if both are in the subject.
    fn typed_between(&self, first: &str, last: &str) -> Option<&'a str> {
        self.subject.get(self.subject.locate(first)?.start..self.subject.locate(last)?.end)
    }

    /// The text from the first of these words to the last.
    fn typed_across(&self, words: &[Argument<'a>]) -> &'a str {
        let whole = words
            .first()
            .zip(words.last())
            .and_then(|(first, last)| self.typed_between(first.typed, last.typed));
        whole.unwrap_or_else(|| {
            self.concat(&[&words.iter().map(|word| word.typed).collect::<Vec<_>>().join(" ")])
        })
    }
}
