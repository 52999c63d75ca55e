//! A word after expansion, as a program gets it.

use super::hole;
use crate::text::Slices;

#[derive(Clone, Copy, Debug)]
pub struct Argument<'a> {
    /// The value, with [holes](hole) where it is not known.
    pub text: &'a str,
    /// The word that it came from.
    pub typed: &'a str,
    pub is_computed: bool,
    /// It holds an unquoted expansion, so it may become any number of unrelated words.
    pub splits: bool,
    /// It may be no word at all, as the output of a program may.
    pub is_optional: bool,
}

impl<'a> Argument<'a> {
    pub fn literal(text: &'a str, typed: &'a str) -> Self {
        Self { text, typed, is_computed: false, splits: false, is_optional: false }
    }

    pub fn new(text: &'a str, typed: &'a str) -> Self {
        Self { text, typed, is_computed: hole::within(text), splits: false, is_optional: false }
    }

    /// Another value from the same word.
    pub fn with_text(&self, text: &'a str) -> Self {
        Self { text, is_computed: hole::within(text), ..*self }
    }

    pub fn may_be_many(&self) -> bool {
        self.is_computed && (self.splits || self.text.contains(hole::is_glob))
    }

    /// Whether its holes could make it, or a word that it splits into, an option.
    pub fn may_become_option(&self) -> bool {
        let is_free = |character| hole::is_unbounded(character) || hole::is_glob(character);
        self.is_computed
            && (self.text.starts_with(is_free)
                || self.splits && self.text.contains(is_free)
                || self.hides_option())
    }

    /// Whether an option is left if the numbers and words that it starts with turn out empty.
    fn hides_option(&self) -> bool {
        let rest = self.text.trim_start_matches([hole::NUMBER, hole::WORD]);
        let starts_option = rest.starts_with(['-', '+'])
            || rest.starts_with(hole::is_unbounded)
            || rest.starts_with(hole::is_glob);
        rest.len() < self.text.len() && starts_option && !self.typed.trim_start_matches('"').starts_with("$$")
    }

    /// Whether it may be a negative number with more after it, as `-1r` is.
    pub fn may_be_cluster(&self) -> bool {
        self.text.strip_prefix(hole::NUMBER).is_some_and(|rest| rest.byte(0).is_ascii_alphabetic())
    }

    /// Whether all that is unknown about it are names on the disk.
    pub fn holds_only_file_names(&self) -> bool {
        !self.is_option()
            && !self.text.contains([hole::ANY, hole::INHERITED])
            && !self.hides_option()
            && !self.may_be_cluster()
    }

    /// What is known of the other words that it may split into, if it is more than one hole.
    pub fn split_off_words(&self) -> Option<&'a str> {
        let text = self.splits.then_some(self.text)?;
        let hole = text.matches(hole::ANY).chain(text.matches(hole::is_unbounded)).next()?;
        (hole.len() < text.len()).then_some(hole)
    }

    pub fn is_option(&self) -> bool {
        self.text.byte(0) == b'-' && self.text.len() > 1
    }
}
