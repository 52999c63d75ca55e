//! A list of guarded names, and the one matcher for such lists.
//!
//! An entry is written as in `.gitignore`, and matches at any depth unless it starts with `/`. One that ends in `/`
//! is a folder with all that it holds, and any other is a file. A `!` entry takes names away from the entries
//! before it. Letter case never counts.

use super::glob::Glob;
use super::path;
use crate::text::Slices;
use crate::value::hole;
use std::ops::Range;

/// One bit for each entry.
type Entries = u128;

/// Folders that hold other people's code, where a name says nothing about this project.
const DEPENDENCIES: &str =
    "node_modules site-packages dist-packages .venv venv .tox .nox vendor bower_components Pods";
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
    segments: Vec<Vec<&'static str>>,
    /// For each ASCII character, the entries whose last segment may start with it, and may end with it.
    by_first: [Entries; 128],
    by_last: [Entries; 128],
    folders: Entries,
    exceptions: Entries,
}

fn glob(segment: &str) -> Glob<'_> {
    Glob::new(segment).ignoring_case(true)
}

impl NameList {
    pub fn new<const COUNT: usize>(entries: &'static [&'static str; COUNT]) -> Self {
        const { assert!(COUNT <= Entries::BITS as usize) };
        let split = |entry: &&'static str| path::components(entry.trim_start_matches(['!', '/'])).collect();
        let segments = entries.iter().map(split).collect();
        let mut list =
            Self { entries, segments, by_first: [0; 128], by_last: [0; 128], folders: 0, exceptions: 0 };
        for (index, entry) in entries.iter().enumerate() {
            let (bit, name) = (1 << index, entry.trim_matches(['!', '/']).base_name());
            let ends = [(&mut list.by_first, name.byte(0)), (&mut list.by_last, name.byte(name.len() - 1))];
            for (table, letter) in ends {
                let slots = if letter == b'*' {
                    0..128
                } else {
                    letter.to_ascii_lowercase()..letter.to_ascii_lowercase() + 1
                };
                table
                    .iter_mut()
                    .take(slots.end.into())
                    .skip(slots.start.into())
                    .for_each(|slot| *slot |= bit);
            }
            list.folders |= if entry.ends_with('/') { bit } else { 0 };
            list.exceptions |= if entry.starts_with('!') { bit } else { 0 };
        }
        list
    }

    /// All entries that guard something.
    pub fn entries(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.entries.iter().copied().filter(|entry| !entry.starts_with('!'))
    }

    fn candidates(&self, name: &str) -> Entries {
        let by = |table: &[Entries; 128], letter: u8| {
            table.get(usize::from(letter.to_ascii_lowercase())).copied().unwrap_or(Entries::MAX)
        };
        by(&self.by_first, name.byte(0)) & by(&self.by_last, name.byte(name.len().saturating_sub(1)))
    }

    fn each(&self, mut bits: Entries) -> impl Iterator<Item = (u32, &'static str)> + use<> {
        let entries = self.entries;
        std::iter::from_fn(move || {
            let index = (bits != 0).then(|| bits.trailing_zeros())?;
            bits &= bits - 1;
            Some((index, *entries.get(index as usize)?))
        })
    }

    /// The outermost components that an entry matches or, where they have holes, aims at.
    pub fn find(&self, name: Name) -> Option<Range<usize>> {
        let mut is_made_up = false;
        for (at, &component) in name.components.iter().enumerate() {
            let (is_last, candidates) = (at + 1 == name.components.len(), self.candidates(component));
            let kinds = if is_last && !name.is_folder { Entries::MAX } else { self.folders };
            for (index, entry) in self.each(candidates & kinds & !self.exceptions) {
                let (segments, path) =
                    (self.segments.get(index as usize)?.as_slice(), name.components.get(..=at)?);
                let length = match *segments {
                    // A folder that the command makes up may be any, so the last name has to tell by itself.
                    [.., "*"] if is_made_up => None,
                    [.., last] if is_made_up => matched_length(&[last], false, path, name.matches_dot_files),
                    _ => matched_length(segments, entry.byte(0) == b'/', path, name.matches_dot_files),
                };
                if let Some(length) = length.filter(|_| !self.is_excepted(component, index)) {
                    return Some(at + 1 - length..at + 1);
                }
            }
            is_made_up |= !is_last && hole::has(component, |one| one == hole::ANY);
        }
        None
    }

    /// Whether an exception takes the name away from the entry at this place.
    fn is_excepted(&self, name: &str, place: u32) -> bool {
        // A glob such as `*env*.py` is after what an exception names, wherever that stands in the list.
        self.each(self.candidates(name) & self.exceptions).any(|(index, exception)| {
            (index > place || hole::within(name)) && glob(exception.after(1)).covers(name)
        })
    }
}

/// How many of the path's last components an entry's segments match.
fn matched_length(
    segments: &[&str],
    is_absolute: bool,
    path: &[&str],
    matches_dot_files: bool,
) -> Option<usize> {
    let start = path.len().checked_sub(segments.len()).filter(|&start| !is_absolute || start == 0)?;
    let names = path.get(start..)?;
    let is_aimed = if is_absolute {
        !names.iter().any(|name| path::is_unbounded(name)) || aims_at(segments.last()?, names.last()?)
    } else {
        aims_at(segments.first()?, names.first()?)
    };
    let matches = |(segment, name): (&&str, &&str)| may_match(segment, name, matches_dot_files);
    (is_aimed && segments.iter().zip(names).all(matches)).then_some(names.len())
}

fn may_match(segment: &str, name: &str, matches_dot_files: bool) -> bool {
    let misses_dot = segment.starts_with('.') && name.starts_with(hole::is_glob) && !matches_dot_files;
    !misses_dot && (name.len() > LONGEST_NAME || glob(segment).overlaps(name))
}

/// Whether a name that may match the segment is after it. `*test*` matches `.env.test`, but is not.
fn aims_at(segment: &str, name: &str) -> bool {
    if !hole::within(name) || name.len() > LONGEST_NAME {
        return true;
    } else if name.contains(hole::ANY) {
        return glob(segment.trim_end_matches('*')).overlaps(name);
    }
    let letters = segment.bytes().filter(|&letter| letter != b'*').count();
    let is_enough = |shared: usize| {
        2 * shared > letters && shared >= letters.min(3)
            || shared >= 3 && TELLING.iter().any(|word| name.contains(word) && segment.contains(word))
    };
    // Lining the two up is slow, and cannot find more letters than both have.
    let bit = |letter: u8| 1u64 << (letter & 31 | !letter >> 1 & 32);
    let own = |letter: char| match letter {
        _ if letter.is_ascii() => bit(letter as u8),
        _ if hole::is_hole(letter) => 0,
        _ => u64::MAX,
    };
    let written = name.chars().fold(0, |bits, letter| bits | own(letter));
    name.starts_with('.') && segment.starts_with('.')
        || is_enough(segment.bytes().filter(|&letter| written & bit(letter) != 0).count())
            && is_enough(glob(segment).shared_letters(name).unwrap_or(0))
}
