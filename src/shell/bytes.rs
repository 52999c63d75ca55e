//! What each byte means to bash, as one table look-up.

const DELIMITER: u8 = 1;
const SPECIAL: u8 = 2;
const NAME: u8 = 4;

const fn marked(mut table: [u8; 256], mut bytes: &[u8], class: u8) -> [u8; 256] {
    while let [byte, rest @ ..] = bytes {
        if let (_, [entry, ..]) = table.split_at_mut(*byte as usize) {
            *entry = class;
        }
        bytes = rest;
    }
    table
}

static CLASSES: [u8; 256] = {
    let table = marked([0; 256], b"\0 \t\n;&|()<>", DELIMITER);
    let table = marked(table, b"'\"\\$`*?[{~", SPECIAL);
    marked(table, b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_", NAME)
};

#[inline(always)]
fn class(byte: u8) -> u8 {
    CLASSES.get(usize::from(byte)).copied().unwrap_or(0)
}

/// It ends a word. Zero stands for the end of the text.
#[inline(always)]
pub fn is_delimiter(byte: u8) -> bool {
    class(byte) == DELIMITER
}

/// It means nothing anywhere in a word.
#[inline(always)]
pub fn is_plain(byte: u8) -> bool {
    class(byte) & (DELIMITER | SPECIAL) == 0
}

#[inline(always)]
pub fn is_name_byte(byte: u8) -> bool {
    class(byte) == NAME
}
