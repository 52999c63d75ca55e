//! A list of guarded names, and the one matcher for such lists.
//!
//! An entry is written as in `.gitignore`, and matches at any depth unless it starts with `/`. One that ends in `/`
//! is a folder with all that it holds, and any other is a file. A `!` entry takes names away from the entries
//! before it. Letter case never counts.

use super::entries::Entries;
use super::glob::Glob;
use super::path;
use crate::text::{Slices, Words};
use crate::value::hole;
use std::ops::Range;

/// Folders that hold other people's code, where a name says nothing about this project.
static DEPENDENCIES: Words =
    Words::new("node_modules site-packages dist-packages .venv venv .tox .nox vendor bower_components Pods");
/// Words that give a glob's aim away, however little of a name they are.
const TELLING: &[&str] = &["env", "secret", "cred", "pass", "id_", "rsa", ".db", "mrc", "trc", "token"];
/// No file has a longer name, so a longer glob is not worth the work of matching.
const LONGEST_NAME: usize = 1024;

pub fn is_dependency_folder(name: &str) -> bool {
    DEPENDENCIES.lists(name)
}

/// A path, with what is known about how it is meant.
#[derive(Clone, Copy)]
pub struct Name<'p> {
    pub components: &'p [&'p str],
    pub is_folder: bool,
    /// Its `*` matches a leading dot, as a program's own glob does and the shell's does not.
    pub matches_dot_files: bool,
}

pub struct NameList {
    entries: &'static [&'static str],
    /// Those of each entry.
    segments: Vec<Vec<Piece<'static>>>,
    /// For each ASCII character, the entries whose last segment may start with it, and may end with it.
    by_first: [Entries; 128],
    by_last: [Entries; 128],
    folders: Entries,
    exceptions: Entries,
}

/// A segment of an entry, or a component of a path.
#[derive(Clone, Copy)]
struct Piece<'p> {
    text: &'p str,
    /// One bit for each character that it writes out, or all bits if that cannot be told.
    letters: u64,
    has_wildcards: bool,
}

/// Both cases of a letter have the same bit.
fn bit(letter: u8) -> u64 {
    1 << (letter & 31 | !letter >> 1 & 32)
}

impl<'p> Piece<'p> {
    const EMPTY: Self = Self { text: "", letters: 0, has_wildcards: false };

    fn segment(text: &'p str) -> Self {
        let letters =
            text.bytes().filter(|&letter| letter != b'*').fold(0, |bits, letter| bits | bit(letter));
        Self { text, letters, has_wildcards: text.has(b'*') }
    }

    fn component(text: &'p str) -> Self {
        let mut piece = Self { text, ..Self::EMPTY };
        for letter in text.chars() {
            match letter {
                _ if letter.is_ascii() => piece.letters |= bit(letter as u8),
                _ if hole::is_hole(letter) => piece.has_wildcards = true,
                _ => piece.letters = u64::MAX,
            }
        }
        piece
    }

    /// Whether it lacks a letter that the other writes out, and has no wildcard to stand for that.
    fn lacks_letters_of(&self, other: &Piece) -> bool {
        !self.has_wildcards && other.letters & !self.letters != 0 && other.letters != u64::MAX
    }
}

fn glob(segment: &str) -> Glob<'_> {
    Glob::new(segment).ignoring_case(true)
}

impl NameList {
    pub fn new<const COUNT: usize>(entries: &'static [&'static str; COUNT]) -> Self {
        const { assert!(COUNT <= Entries::ROOM, "`Entries` needs more bits") };
        Self::index(entries)
    }

    fn index(entries: &'static [&'static str]) -> Self {
        let (segments, none) = (Vec::new(), Entries::default());
        let (by_first, by_last) = ([none; 128], [none; 128]);
        let mut list = Self { entries, segments, by_first, by_last, folders: none, exceptions: none };
        for (index, entry) in entries.iter().enumerate() {
            let path = entry.trim_matches(['!', '/']);
            list.segments.push(path::components(path).map(Piece::segment).collect());
            let (first, last) = (path.base_name().byte(0), path.byte(path.len() - 1));
            for (table, letter) in [(&mut list.by_first, first), (&mut list.by_last, last)] {
                let own = usize::from(letter.to_ascii_lowercase());
                let slots = if letter == b'*' { 0..128 } else { own..own + 1 };
                table.get_mut(slots).unwrap_or_default().iter_mut().for_each(|slot| slot.insert(index));
            }
            if entry.ends_with('/') {
                list.folders.insert(index);
            }
            if entry.starts_with('!') {
                list.exceptions.insert(index);
            }
        }
        list
    }

    /// All entries that guard something.
    pub fn entries(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.entries.iter().copied().filter(|entry| !entry.starts_with('!'))
    }

    #[inline(always)]
    fn candidates(&self, name: &str) -> Entries {
        let by = |table: &[Entries; 128], letter: u8| {
            table.get(usize::from(letter.to_ascii_lowercase())).copied().unwrap_or(Entries::ALL)
        };
        by(&self.by_first, name.byte(0)) & by(&self.by_last, name.byte(name.len().saturating_sub(1)))
    }

    fn each(&self, mut bits: Entries) -> impl Iterator<Item = (usize, &'static str)> + use<> {
        let entries = self.entries;
        std::iter::from_fn(move || {
            let index = bits.pop()?;
            Some((index, *entries.get(index)?))
        })
    }

    /// The outermost components that an entry matches or, where they have holes, aims at.
    pub fn find(&self, name: Name) -> Option<Range<usize>> {
        let mut is_made_up = false;
        for (at, &component) in name.components.iter().enumerate() {
            let (is_last, candidates) = (at + 1 == name.components.len(), self.candidates(component));
            let kinds = if is_last && !name.is_folder { Entries::ALL } else { self.folders };
            let candidates = candidates & kinds & !self.exceptions;
            let own = if candidates.is_empty() { Piece::EMPTY } else { Piece::component(component) };
            for (index, entry) in self.each(candidates) {
                let segments = self.segments.get(index)?.as_slice();
                let last = segments.last()?;
                if own.lacks_letters_of(last) || last.lacks_letters_of(&own) {
                    continue;
                }
                let (path, dots) = (name.components.get(..=at)?, name.matches_dot_files);
                let length = match last.text {
                    // A folder that the command makes up may be any, so the last name has to tell by itself.
                    "*" if is_made_up => None,
                    _ if is_made_up => matched_length(&[*last], false, path, own, dots),
                    _ => matched_length(segments, entry.byte(0) == b'/', path, own, dots),
                };
                if let Some(length) = length.filter(|_| !self.is_excepted(component, index)) {
                    return Some(at + 1 - length..at + 1);
                }
            }
            is_made_up |= !is_last && hole::has(component, |one| one == hole::ANY);
        }
        None
    }

    /// The same for the path without one of these endings, if it has one.
    pub fn find_stem(&self, name: Name, endings: &[&str]) -> Option<Range<usize>> {
        let (last, folder) = name.components.split_last()?;
        let stem = endings.iter().find_map(|ending| last.strip_suffix(ending))?;
        self.find(Name { components: &[folder, &[stem]].concat(), ..name })
    }

    /// Whether an exception takes the name away from the entry at this place.
    fn is_excepted(&self, name: &str, place: usize) -> bool {
        // A glob such as `*env*.py` is after what an exception names, wherever that stands in the list.
        self.each(self.candidates(name) & self.exceptions).any(|(index, exception)| {
            (index > place || hole::within(name)) && glob(exception.after(1)).covers(name)
        })
    }
}

/// How many of the path's last components an entry's segments match. `last` is the very last.
fn matched_length(
    segments: &[Piece],
    is_absolute: bool,
    path: &[&str],
    last: Piece,
    matches_dot_files: bool,
) -> Option<usize> {
    let start = path.len().checked_sub(segments.len()).filter(|&start| !is_absolute || start == 0)?;
    let names = path.get(start..)?;
    let is_aimed = match names {
        _ if is_absolute => {
            !names.iter().any(|name| path::is_unbounded(name)) || aims_at(segments.last()?.text, last)
        }
        [first, _, ..] => aims_at(segments.first()?.text, Piece::component(first)),
        _ => aims_at(segments.first()?.text, last),
    };
    let matches = |(segment, name): (&Piece, &&str)| may_match(segment.text, name, matches_dot_files);
    (is_aimed && segments.iter().zip(names).all(matches)).then_some(names.len())
}

fn may_match(segment: &str, name: &str, matches_dot_files: bool) -> bool {
    let misses_dot = segment.starts_with('.') && name.starts_with(hole::is_glob) && !matches_dot_files;
    !misses_dot && (name.len() > LONGEST_NAME || glob(segment).overlaps(name))
}

/// Whether a name that may match the segment is after it. `*test*` matches `.env.test`, but is not.
fn aims_at(segment: &str, Piece { text: name, letters: written, has_wildcards }: Piece) -> bool {
    if !has_wildcards || name.len() > LONGEST_NAME {
        return true;
    } else if name.contains(hole::ANY) {
        return glob(segment.trim_end_matches('*')).overlaps(name);
    }
    let letters = segment.bytes().filter(|&letter| letter != b'*').count();
    let is_enough = |shared: usize| {
        2 * shared > letters && shared >= letters.min(3)
            || shared >= 3 && TELLING.iter().any(|word| segment.holds(word) && name.holds(word))
    };
    // A computed number may spell the digits.
    let digits =
        if name.contains(hole::NUMBER) { segment.bytes().filter(u8::is_ascii_digit).count() } else { 0 };
    // Lining the two up is slow, and cannot find more letters than both have.
    name.starts_with('.') && segment.starts_with('.')
        || is_enough(digits + segment.bytes().filter(|&letter| written & bit(letter) != 0).count())
            && glob(segment).shared_letters(name).is_some_and(|shared| is_enough(digits + shared))
}
