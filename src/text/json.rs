//! JSON as JavaScript and Python write it.

/// Turns the escape of each lone surrogate, which Rust's text cannot hold, into that of U+FFFD.
pub fn mend_surrogates(json: &mut [u8]) {
    let unit = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while let Some(distance) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += distance;
        match unit(json, at) {
            Some(0xd800..0xdc00) if matches!(unit(json, at + 6), Some(0xdc00..0xe000)) => at += 6,
            Some(0xd800..0xe000) => {
                json.iter_mut().skip(at + 2).zip(b"fffd").for_each(|(old, new)| *old = *new)
            }
            _ => {}
        }
        at += 2;
    }
}
