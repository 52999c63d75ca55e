//! Holes stand for the parts of a word that are known only at run time. They are Unicode
//! noncharacters, so a value with holes is still a string.

/// Text that the command makes up as it runs. It may be anything, on purpose.
pub const ANY: char = '\u{fdd0}';
/// What a program finds, such as the file names that `find` prints.
pub const FOUND: char = '\u{fdd1}';
/// A variable that the command inherits.
pub const INHERITED: char = '\u{fdd2}';
/// A whole number.
pub const NUMBER: char = '\u{fdd3}';
/// A glob's `*` or `[...]`.
pub const STAR: char = '\u{fdd4}';
/// A glob's `?`.
pub const QUESTION: char = '\u{fdd5}';

pub fn is_hole(character: char) -> bool {
    (ANY..=QUESTION).contains(&character)
}

/// A hole that may hold anything, slashes and spaces too.
pub fn is_open(character: char) -> bool {
    (ANY..=INHERITED).contains(&character)
}

/// A hole that may hold more than a number.
pub fn is_wordy(character: char) -> bool {
    is_hole(character) && character != NUMBER
}

pub fn is_glob(character: char) -> bool {
    character == STAR || character == QUESTION
}

pub fn within(text: &str) -> bool {
    !text.is_ascii() && text.contains(is_hole)
}

/// The text before the first hole.
pub fn known_prefix(text: &str) -> &str {
    text.split(is_hole).next().unwrap_or_default()
}

/// The space before a word that may expand to nothing.
pub const GAP: char = '\u{fdd6}';

/// Values that are one hole and nothing else.
pub mod text {
    pub const ANY: &str = "\u{fdd0}";
    pub const FOUND: &str = "\u{fdd1}";
    pub const INHERITED: &str = "\u{fdd2}";
    pub const NUMBER: &str = "\u{fdd3}";
    pub const STAR: &str = "\u{fdd4}";
}
