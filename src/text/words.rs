//! A fixed list of words that is asked often.

use rustc_hash::FxHashSet;
use std::sync::OnceLock;

pub struct Words {
    /// Separated by spaces.
    list: &'static str,
    set: OnceLock<FxHashSet<&'static str>>,
}

impl Words {
    pub const fn new(list: &'static str) -> Self {
        Self { list, set: OnceLock::new() }
    }

    pub fn lists(&self, word: &str) -> bool {
        self.set.get_or_init(|| self.list.split_ascii_whitespace().collect()).contains(word)
    }
}
