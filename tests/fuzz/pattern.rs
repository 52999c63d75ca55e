//! A pattern, a line break and a text: no panic, the DFA agrees with the simulation, and work is bounded.
#![no_main]

mod work;

use valvegate::limits::Budget;
use valvegate::pattern::{Holes, Pattern, PatternSet, Query};

libfuzzer_sys::fuzz_target!(|input: &str| {
    check(input);
    work::assert_bounded(input, check);
});

fn check(input: &str) {
    let (source, text) = input.split_once('\n').unwrap_or((input, "ls -la"));
    match Pattern::new(source) {
        Err(error) => assert!(source.get(error.place).is_some()),
        Ok(pattern) => {
            let (set, budget) = (PatternSet::new(vec![pattern]), Budget::default());
            let (surely, possibly) = (Query::new(text, Holes::Every), Query::new(text, Holes::Some));
            let matches = set.find(&surely, &budget).is_some();
            let is_consistent = matches == set.lines[0].matches(&surely, &budget)
                && (!text.is_ascii() || matches == set.find(&possibly, &budget).is_some());
            assert!(is_consistent || budget.is_spent());
        }
    }
}
