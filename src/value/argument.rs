//! A word after expansion, as a program gets it.

use crate::text::Slices;
use crate::value::hole;

#[derive(Clone, Copy, Debug)]
pub struct Argument<'a> {
    /// The value, with [holes](crate::value::hole) where it is not known.
    pub text: &'a str,
    /// The word that it came from.
    pub typed: &'a str,
    pub is_computed: bool,
    /// It holds an unquoted expansion, so it may become any number of unrelated words.
    pub splits: bool,
}

impl<'a> Argument<'a> {
    pub fn literal(text: &'a str, typed: &'a str) -> Self {
        Self { text, typed, is_computed: false, splits: false }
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
        let starts_freely = |text: &str| text.starts_with(hole::is_wordy);
        self.is_computed && (self.splits || starts_freely(self.text))
    }

    /// The hole for the other words that it may split into.
    pub fn split_off_words(&self) -> &'static str {
        if self.text.contains(hole::ANY) { hole::text::ANY } else { hole::text::FOUND }
    }

    pub fn is_option(&self) -> bool {
        self.text.byte(0) == b'-' && self.text.len() > 1
    }
}
