//! What is known about the shell's variables and its directory, with a log that can take changes back.

use crate::paths::path::SOMEWHERE;
use crate::request::ShellState;
use crate::trace::Surroundings;
use crate::value::{self, hole};
use bumpalo::Bump;
use rustc_hash::FxHashMap;

/// Past this many, the directory counts as unknown.
const MOST_DIRECTORIES: usize = 8;
/// The variable that holds what is known of any one positional parameter.
pub const ALL_PARAMETERS: &str = "@";
/// The variable that is set once the shell may print each command.
pub const TRACING: &str = "SHELLOPTS";
/// The variable that is set once `globstar`, `nullglob` or `extglob` may be on.
pub const GLOB_OPTIONS: &str = "BASHOPTS";
/// The variable that is set once an unset one may be an error.
pub const NO_UNSET: &str = "-u";
/// A name that is pinned once no more links may be made.
pub const LINKS: &str = "/links";
/// The variable that holds the builtin, the end and the start of the last change of directory.
pub const LAST_MOVE: &str = "/";
/// A variable named `=NAME` says that `NAME` is read-only or that a trap relies on it. One named `=NAME=VALUE`
/// says which value it must keep.
const PIN: &str = "=";

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Value<'a> {
    pub text: &'a str,
    /// The command may not have set it, so it may still hold what the shell inherited.
    pub may_be_inherited: bool,
    /// Setting an array as a plain variable changes only its first element, so the others may be anything.
    pub may_hide_elements: bool,
    /// Its place in the log.
    set_at: usize,
}

/// What a change replaced.
#[derive(Clone, Copy)]
enum Change<'a> {
    Variable(&'a str, Option<Value<'a>>),
    Directories { old: &'a [&'a str], may_fail: bool },
}

/// A place in the log.
pub type Moment = usize;

pub struct State<'a> {
    pub directories: &'a [&'a str],
    /// Values set before this are not known here: a child shell may or may not get them.
    pub known_since: Moment,
    /// A function or a trap may change any variable at any time.
    pub is_unpredictable: bool,
    /// Since then, an error may have made bash skip the rest of the line.
    pub may_skip_from: Option<Moment>,
    /// How many changes of directory were traced.
    pub moves: usize,
    /// A function or a trap may change the directory at any time.
    pub cwd_unknown: bool,
    /// The variables that are known although the shell is unpredictable, since they cannot change unnoticed.
    pub pinned: &'a [&'a str],
    /// A pinned variable has got another value.
    pub has_broken_pin: bool,
    has_pins: bool,
    variables: FxHashMap<&'a str, Value<'a>>,
    log: Vec<Change<'a>>,
    arena: &'a Bump,
}

impl<'a> State<'a> {
    pub fn new(around: &Surroundings<'a>) -> Self {
        let arena = around.arena;
        let mut variables = FxHashMap::default();
        let directories: &[&str] = match around.shell {
            None => arena.alloc([around.directory]),
            Some(shell) => {
                let unknown = Value {
                    text: hole::text::ANY,
                    may_be_inherited: true,
                    may_hide_elements: false,
                    set_at: 0,
                };
                variables.extend(shell.variables.iter().map(|name| (name.as_str(), unknown)));
                let known = arena.alloc_slice_fill_iter(
                    shell.directories.iter().map(|directory| value::from_input(directory, arena)),
                );
                if known.is_empty() { &[SOMEWHERE] } else { known }
            }
        };
        Self {
            directories,
            known_since: 0,
            is_unpredictable: false,
            may_skip_from: None,
            moves: 0,
            cwd_unknown: false,
            pinned: &[],
            has_broken_pin: false,
            has_pins: variables.keys().any(|name| name.starts_with(PIN)),
            variables,
            log: Vec::new(),
            arena,
        }
    }

    pub fn remembered(&self, is_complete: bool) -> ShellState {
        let is_known = is_complete && !self.directories.iter().any(|directory| hole::within(directory));
        let directories =
            self.directories.iter().filter(|_| is_known).map(|&directory| directory.into()).collect();
        ShellState {
            directories,
            variables: self
                .variables
                .keys()
                .filter(|name| !name.starts_with('/'))
                .map(|&name| name.into())
                .collect(),
        }
    }

    pub fn now(&self) -> Moment {
        self.log.len()
    }

    pub fn get(&self, name: &str) -> Option<Value<'a>> {
        let value = *self.variables.get(name)?;
        let is_known =
            (!self.is_unpredictable || self.pinned.contains(&name)) && value.set_at >= self.known_since;
        Some(if is_known { value } else { Value { text: hole::text::ANY, ..value } })
    }

    /// Whether a variable has got text that may be anything since that moment.
    pub fn has_made_up_text(&self, since: Moment) -> bool {
        self.log.iter().skip(since).any(|change| {
            let Change::Variable(name, _) = change else { return false };
            !name.starts_with('/') && self.get(name).is_some_and(|value| value.text.contains(hole::ANY))
        })
    }

    /// From now on, the variable may only be set to this value again, or with `None` not at all.
    pub fn pin(&mut self, name: &str, text: Option<&str>) {
        self.set(self.arena.alloc_str(&[PIN, name].concat()), "");
        text.inspect(|text| self.set(self.arena.alloc_str(&[PIN, name, PIN, text].concat()), ""));
        self.has_pins = true;
    }

    /// Notes a change to something other than a variable, which may be pinned as well.
    pub fn touch(&mut self, name: &str) {
        self.has_broken_pin |= self.has_pins && self.variables.contains_key([PIN, name].concat().as_str());
    }

    pub fn set(&mut self, name: &'a str, text: &'a str) {
        if self.has_pins {
            let has = |key: &[&str]| self.variables.contains_key(key.concat().as_str());
            self.has_broken_pin |= has(&[PIN, name]) && !has(&[PIN, name, PIN, text]);
        }
        let is_alike = |old: &str| old == text || value::is_number(old) && value::is_number(text);
        let may_hide_elements =
            self.get(name).is_some_and(|old| old.may_hide_elements || !is_alike(old.text));
        let new = Value { text, may_be_inherited: false, may_hide_elements, set_at: self.now() };
        let old = self.variables.insert(name, new);
        self.log.push(Change::Variable(name, old));
    }

    /// The value that was just set stands for all of the variable's elements.
    pub fn replaced_elements(&mut self, name: &str) {
        if let Some(value) = self.variables.get_mut(name) {
            value.may_hide_elements = false;
        }
    }

    pub fn enter(&mut self, directories: &'a [&'a str], may_fail: bool) {
        self.moves += 1;
        let is_lost = self.cwd_unknown || directories.is_empty();
        let old = std::mem::replace(&mut self.directories, if is_lost { &[SOMEWHERE] } else { directories });
        self.log.push(Change::Directories { old, may_fail });
    }

    pub fn may_skip_rest_of_line(&mut self) {
        self.may_skip_from.get_or_insert(self.log.len());
    }

    /// The changes since `moment` were made in a subshell.
    pub fn undo(&mut self, moment: Moment) {
        while self.log.len() > moment {
            match self.log.pop() {
                Some(Change::Variable(name, Some(old))) => _ = self.variables.insert(name, old),
                Some(Change::Variable(name, None)) => _ = self.variables.remove(name),
                Some(Change::Directories { old, .. }) => self.directories = old,
                None => {}
            }
        }
        self.may_skip_from = self.may_skip_from.map(|from| from.min(moment));
    }

    /// The changes since `moment` may or may not have happened, and so may each `cd` since `attempted`.
    pub fn join(&mut self, attempted: Moment, moment: Moment) {
        for (at, &change) in self.log.iter().enumerate().skip(attempted) {
            match change {
                Change::Variable(name, old) if at >= moment => {
                    let Some(value) = self.variables.get_mut(name) else { continue };
                    // A variable that was not set before is seldom inherited, so a name from the disk stays one.
                    let is_name =
                        old.is_none() && hole::is_alone(value.text) && value.text.starts_with(hole::is_found);
                    if !is_name {
                        value.text =
                            value::join(value.text, old.map_or(hole::text::INHERITED, |old| old.text));
                    }
                    value.may_be_inherited |= old.is_none_or(|old| old.may_be_inherited);
                    value.may_hide_elements |= old.is_some_and(|old| old.may_hide_elements);
                    value.set_at = value.set_at.min(old.map_or(usize::MAX, |old| old.set_at));
                }
                Change::Directories { old, may_fail } if may_fail || at >= moment => {
                    let mut all = self.directories.to_vec();
                    all.extend(old.iter().filter(|directory| !self.directories.contains(directory)));
                    let is_lost = all.len() > MOST_DIRECTORIES || all.contains(&SOMEWHERE);
                    self.directories = if is_lost { &[SOMEWHERE] } else { self.arena.alloc_slice_copy(&all) };
                }
                _ => {}
            }
        }
    }

    /// A number that grows whenever [`Self::join`] leaves less known. A loop is done when it stays the same.
    pub fn vagueness(&self) -> usize {
        let directories =
            if self.directories == [SOMEWHERE] { MOST_DIRECTORIES + 1 } else { self.directories.len() };
        self.variables
            .values()
            .map(|one| 1 + value::vagueness(one.text) + usize::from(one.may_hide_elements))
            .sum::<usize>()
            + directories
            + usize::from(self.is_unpredictable)
    }

    pub fn variable_count(&self) -> usize {
        self.variables.len()
    }
}
