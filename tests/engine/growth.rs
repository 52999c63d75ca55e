//! Whether work grows in step with the input. The seeded tests and the fuzz targets share this.

use valvegate::limits::REQUEST_BYTES;

/// In a family of inputs, the text between two of these is repeated.
pub const REPEAT: char = '\u{1}';
/// In repeated text, this stands for a number that differs each time.
pub const COUNTER: char = '\u{2}';

/// The member of a family that has about so many bytes.
fn member(family: &str, bytes: usize) -> String {
    let repeated = family.split(REPEAT).skip(1).step_by(2);
    let times = bytes / repeated.map(|piece| piece.replace(COUNTER, "000000").len()).sum::<usize>().max(1);
    let expand = |(index, piece): (usize, &str)| -> String {
        let times = if index % 2 == 1 { times } else { 1 };
        (0..times).map(|number| piece.replace(COUNTER, &format!("{number:06}"))).collect()
    };
    family.split(REPEAT).enumerate().map(expand).collect()
}

/// How to tell that work grows too fast, in the unit of one way to measure it.
pub struct Bounds {
    /// The most that four times the input may multiply the work by.
    pub factor: f64,
    /// Work below this is too small to compare.
    pub floor: u64,
    /// What a decision may take if it uses up its whole budget.
    pub ceiling: u64,
}

/// Work may grow faster than its input only while the budget counts it, and so ends it. This follows such growth
/// until it stops. If the work passes the ceiling first, it gives the sizes and their work.
pub fn unbounded_growth(
    family: &str,
    bounds: &Bounds,
    mut work: impl FnMut(&str) -> u64,
) -> Option<Vec<(usize, u64)>> {
    let mut measured: Vec<(usize, u64)> = Vec::new();
    let fixed = work(&member(family, 0));
    for bytes in std::iter::successors(Some(2 << 10), |bytes| Some(bytes * 4)) {
        let (before, now) =
            (measured.last().map(|&(_, work)| work), work(&member(family, bytes)).saturating_sub(fixed));
        measured.push((bytes, now));
        if before.is_some_and(|before| now >= bounds.floor && now as f64 <= before as f64 * bounds.factor) {
            return None;
        } else if before.is_some() && now > bounds.ceiling {
            return Some(measured);
        } else if bytes * 4 >= REQUEST_BYTES {
            break;
        }
    }
    None
}
