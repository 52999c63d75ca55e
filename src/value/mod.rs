//! Words with parts that are known only at run time.

mod argument;
pub mod hole;

pub use argument::Argument;

use bumpalo::Bump;

/// Stands for a character that cannot be shown as it is: a byte that is not UTF-8, or one of the engine's own.
pub const UNREADABLE: char = char::REPLACEMENT_CHARACTER;

/// Text from outside, in which no character can act as a hole. Its length stays the same, so spans still hold.
pub fn from_input<'a>(text: &'a str, arena: &'a Bump) -> &'a str {
    if text.is_ascii() || !text.contains(hole::is_reserved) {
        return text;
    }
    arena.alloc_str(&text.replace(hole::is_reserved, UNREADABLE.encode_utf8(&mut [0; 4])))
}

pub fn is_number(text: &str) -> bool {
    text.strip_prefix('-')
        .unwrap_or(text)
        .chars()
        .all(|digit| digit.is_ascii_digit() || digit == hole::NUMBER)
}

/// Whether git could take the text for an object's hash.
pub fn is_hash(text: &str) -> bool {
    text.len() >= 4 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// What is known of a value that is one of these two.
pub fn join<'a>(left: &'a str, right: &'a str) -> &'a str {
    let is_whole_number = |text: &str| !text.is_empty() && is_number(text);
    let is_harmless =
        |text: &str| text == hole::text::INHERITED || text == hole::text::WORD || is_number(text);
    match () {
        () if left == right => left,
        () if is_whole_number(left) && is_whole_number(right) => hole::text::NUMBER,
        () if is_harmless(left) && is_harmless(right) => hole::text::INHERITED,
        () => hole::text::ANY,
    }
}

/// Grows with each [`join`] that leaves less known.
pub fn vagueness(text: &str) -> usize {
    let ranks = [hole::text::NUMBER, hole::text::INHERITED, hole::text::ANY];
    ranks.iter().position(|rank| *rank == text).map_or(0, |at| at + 1)
}

/// The value as a person would read it, with a `*` for what is not known.
pub fn display(text: &str) -> String {
    text.replace(hole::is_hole, "*")
}
