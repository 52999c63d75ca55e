//! Takes an input that holds the mark for repeated text as a family of large inputs, and measures their work.

#[path = "../engine/growth.rs"]
mod growth;

use cpu_time::ThreadTime;
use growth::{Bounds, REPEAT, unbounded_growth};

/// The fuzzer cannot run under valgrind, so it counts the processor time of its own thread.
const MICROSECONDS: Bounds = Bounds { factor: 7.0, floor: 200, ceiling: 3_000_000 };

pub fn assert_bounded(family: &str, work: impl Fn(&str)) {
    if family.len() < 256 && family.matches(REPEAT).count() >= 2 {
        let microseconds = |text: &str| {
            let start = ThreadTime::now();
            work(text);
            start.elapsed().as_micros() as u64
        };
        assert_eq!(unbounded_growth(family, &MICROSECONDS, microseconds), None, "(bytes, microseconds)");
    }
}
