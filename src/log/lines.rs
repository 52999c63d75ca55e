//! A JSON Lines log that arrives in chunks. Only its unfinished line is kept.

use super::entry::{Entry, NOT_JSON};
use crate::limits::{LOG_LINE_BYTES, LOG_LINE_TOO_LONG};
use crate::text::mend_surrogates;

#[derive(Default)]
pub struct Lines {
    unfinished: Vec<u8>,
    finished: usize,
}

/// Gets each line that is not blank: its number, counted from 1, and its entry or why it has none.
pub type Visit<'v> = &'v mut dyn FnMut(usize, Result<Entry, String>);

impl Lines {
    /// The log's last line is read once a line break follows it. An error is about the whole log.
    pub fn read(&mut self, mut chunk: &[u8], visit: Visit) -> Result<(), String> {
        while let Some(end) = memchr::memchr(b'\n', chunk) {
            self.keep(chunk.split_off(..=end).unwrap_or_default());
            if self.finished == 0 && is_utf16(&self.unfinished) {
                return Err("it is saved as UTF-16; save it as UTF-8".into());
            }
            self.finished += 1;
            read_line(&mut self.unfinished, self.finished, visit);
            self.unfinished.clear();
        }
        self.keep(chunk);
        Ok(())
    }

    /// Just enough of a long line is kept to refuse it for its length.
    fn keep(&mut self, bytes: &[u8]) {
        let room = LOG_LINE_BYTES + 1 - self.unfinished.len();
        self.unfinished.extend_from_slice(bytes.get(..room).unwrap_or(bytes));
    }
}

fn is_utf16(start: &[u8]) -> bool {
    matches!(start, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'{', 0, b'"', ..] | [0, b'{', 0, ..])
}

pub fn read_line(bytes: &mut [u8], number: usize, visit: Visit) {
    if bytes.len() > LOG_LINE_BYTES {
        return visit(number, Err(LOG_LINE_TOO_LONG.into()));
    }
    mend_surrogates(bytes);
    // The strict check is many times quicker on ASCII.
    let text = str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Into::into);
    let line = text.trim_start_matches('\u{feff}').trim();
    if !line.is_empty() {
        visit(number, Entry::read(line).map_err(|cause| likely_cause(line, cause)));
    }
}

fn likely_cause(line: &str, cause: String) -> String {
    match line {
        _ if cause != NOT_JSON => cause,
        "[" | "{" => "a log has each JSON object on one line, with no array around them".into(),
        _ if line.contains('\0') => "it holds NUL bytes, as UTF-16 does".into(),
        _ if line.contains('\r') => "its lines end in a lone CR, and must end in LF or CRLF".into(),
        _ => cause,
    }
}
