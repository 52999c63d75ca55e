//! Users' text made safe for a log or a terminal.

use super::Slices;
use crate::limits::QUOTED_BYTES;
use std::fmt::Write;

/// Appends text so that it can forge no log line and steer no terminal.
pub fn push_printable(out: &mut String, mut text: &str) {
    loop {
        let plain = text.bytes().position(|byte| !(b' '..=b'~').contains(&byte)).unwrap_or(text.len());
        out.push_str(text.before(plain));
        let Some(character) = text.after(plain).chars().next() else { return };
        text = text.after(plain + character.len_utf8());
        match character {
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            '\0'..='\x1f'
            | '\x7f'..='\u{9f}'
            | '\u{61c}'
            | '\u{200b}'..='\u{200f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}'
            | '\u{feff}' => _ = write!(out, "\\u{:04x}", u32::from(character)),
            _ => out.push(character),
        }
    }
}

/// Appends printable text, shortened when it is long.
pub fn push_excerpt(out: &mut String, text: &str) {
    let end = (0..=QUOTED_BYTES.min(text.len())).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
    push_printable(out, text.before(end));
    if end < text.len() {
        out.push_str("...");
    }
}

pub fn excerpt(text: &str) -> String {
    let mut out = String::new();
    push_excerpt(&mut out, text);
    out
}
