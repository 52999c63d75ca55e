//! Holes stand for the parts of a word that are known only at run time. They are Unicode noncharacters, so a
//! value with holes is still a string.
//!
//! INVARIANT: text from a request or the disk passes [`from_input`](super::from_input) before it becomes a value.

/// Text that the command makes up as it runs. It may be anything, on purpose.
pub const ANY: char = '\u{fdd0}';
/// Text that the machine's own set-up chose, such as an inherited variable.
pub const INHERITED: char = '\u{fdd1}';
/// A hash, a branch's name or the like. It is no option, and does not lead out of its folder.
pub const WORD: char = '\u{fdd2}';
/// A whole number.
pub const NUMBER: char = '\u{fdd3}';
/// A glob's `*` or `[...]`.
pub const STAR: char = '\u{fdd4}';
/// A glob's `?`.
pub const QUESTION: char = '\u{fdd5}';
const FIRST_FOUND: char = '\u{fdd6}';
const LAST_FOUND: char = '\u{fded}';
/// The space before a word that may expand to nothing.
pub const GAP: char = '\u{fdee}';
/// An unquoted `[`, until it is known whether a `]` closes it.
pub const BRACKET: char = '\u{fdef}';

/// Values that hold only holes.
pub mod text {
    pub const ANY: &str = "\u{fdd0}";
    pub const INHERITED: &str = "\u{fdd1}";
    pub const WORD: &str = "\u{fdd2}";
    pub const NUMBER: &str = "\u{fdd3}";
    /// Any number of numbers, one to a line.
    pub const NUMBERS: &str = "\u{fdd3}\n\u{fdd3}";
    pub const STAR: &str = "\u{fdd4}";
}

/// The hole for names that a program such as `find` prints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Found {
    /// Which of the command's finders prints them.
    pub finder: usize,
    /// It is one name, and not a whole output, which may be empty.
    pub is_single: bool,
}

impl Found {
    pub fn of(character: char) -> Option<Self> {
        let place = (FIRST_FOUND..=LAST_FOUND).position(|one| one == character)?;
        Some(Self { finder: place / 2, is_single: place % 2 == 1 })
    }

    /// The first one in a text.
    pub fn within(text: &str) -> Option<Self> {
        text.chars().find(|&character| is_found(character)).and_then(Self::of)
    }

    /// [`ANY`] once there are too many finders to tell apart.
    pub fn hole(self) -> char {
        (FIRST_FOUND..=LAST_FOUND).nth(2 * self.finder + usize::from(self.is_single)).unwrap_or(ANY)
    }
}

pub fn is_reserved(character: char) -> bool {
    (ANY..=BRACKET).contains(&character)
}

pub fn is_hole(character: char) -> bool {
    (ANY..=LAST_FOUND).contains(&character)
}

pub fn is_found(character: char) -> bool {
    (FIRST_FOUND..=LAST_FOUND).contains(&character)
}

/// A hole that may hold any path.
pub fn is_unbounded(character: char) -> bool {
    character == ANY || character == INHERITED || is_found(character)
}

/// A hole that may hold more than a number.
pub fn is_wordy(character: char) -> bool {
    is_hole(character) && character != NUMBER
}

pub fn is_glob(character: char) -> bool {
    character == STAR || character == QUESTION
}

/// A hole that is filled with names from the disk.
pub fn is_file_name(character: char) -> bool {
    is_glob(character) || is_found(character)
}

pub fn within(text: &str) -> bool {
    has(text, is_hole)
}

/// Whether the text has a hole of this kind.
#[inline]
pub fn has(text: &str, is_wanted: fn(char) -> bool) -> bool {
    !text.is_ascii() && text.contains(is_wanted)
}

/// Whether the text has holes, and the disk can fill them all.
pub fn has_only_globs(text: &str) -> bool {
    has(text, is_glob) && !text.contains(|one| is_hole(one) && !is_glob(one))
}

/// Whether the text is one hole and nothing else.
pub fn is_alone(text: &str) -> bool {
    text.len() == text::ANY.len() && text.starts_with(is_hole)
}

/// The text before the first hole.
pub fn known_prefix(text: &str) -> &str {
    text.split(is_hole).next().unwrap_or_default()
}
