//! International host names in their ASCII form, as browsers and curl convert them.
//!
//! The full IDNA tables would add 50 kB to the download. So only characters that need no normalising are
//! converted, and a name with any other cannot be told.

use std::ops::RangeInclusive;

/// No name that DNS can hold has more characters.
const LONGEST_NAME: usize = 254;

/// Lower-case and caseless letters that IDNA keeps, and that never combine with a neighbour.
#[rustfmt::skip]
const LETTERS: &[RangeInclusive<char>] = &[
    // Latin
    'ß'..='ö', 'ø'..='ı', 'ĵ'..='ľ', 'ł'..='ň', 'ŋ'..='ž', 'ơ'..='ơ', 'ư'..='ư', 'ș'..='ț', 'ə'..='ə', 'ạ'..='ỹ',
    // Greek, Cyrillic, Armenian and Georgian
    'ά'..='ώ', 'а'..='џ', 'ґ'..='ӹ', 'ա'..='ֆ', 'ა'..='ჰ',
    // Hebrew and Arabic
    '\u{5d0}'..='\u{5ea}', '\u{621}'..='\u{63a}', '\u{641}'..='\u{64a}', '\u{679}'..='\u{6d3}',
    // Devanagari and Thai, with their vowel signs
    '\u{901}'..='\u{939}', '\u{93e}'..='\u{94d}', '\u{e01}'..='\u{e32}', '\u{e34}'..='\u{e39}', '\u{e40}'..='\u{e4e}',
    // Japanese, Chinese and Korean
    '々'..='々', 'ぁ'..='ゖ', 'ァ'..='ヾ', '\u{4e00}'..='\u{9fff}', '가'..='힣',
];

/// Among the letters, these signs are sorted by normalising. Their order is that of their code points.
fn is_sorted_sign(character: char) -> bool {
    matches!(character, '\u{94d}' | '\u{e38}' | '\u{e39}' | '\u{e48}'..='\u{e4b}')
}

fn map(character: char) -> Option<char> {
    let shifted = |from: char, to: char| char::from_u32(character as u32 - from as u32 + to as u32);
    let plain = match character {
        '。' | '｡' => '.',
        '！'..='～' => shifted('！', '!')?,
        '①'..='⑨' => shifted('①', '1')?,
        // Versions of IDNA disagree on the first, and the second becomes two characters.
        'ẞ' | 'İ' => return None,
        _ => character,
    };
    let lower = plain.to_lowercase().next()?;
    let is_known = matches!(lower, 'a'..='z' | '0'..='9' | '-' | '_' | '.')
        || LETTERS.iter().any(|letters| letters.contains(&lower));
    is_known.then_some(lower)
}

/// `None` if the name cannot be told.
pub fn to_ascii(name: &str) -> Option<String> {
    let decoded = percent_encoding::percent_decode_str(name).decode_utf8().ok()?;
    let mapped: Vec<char> = decoded.chars().map(map).collect::<Option<_>>()?;
    let is_unsorted = |pair: &[char]| matches!(*pair, [one, next] if is_sorted_sign(one) && is_sorted_sign(next) && one > next);
    if mapped.len() > LONGEST_NAME || mapped.windows(2).any(is_unsorted) {
        return None;
    }
    let encode = |label: &[char]| match label.iter().all(char::is_ascii) {
        true => Some(String::from_iter(label)),
        false => Some(format!("xn--{}", idna::punycode::encode(label)?)),
    };
    Some(mapped.split(|&character| character == '.').map(encode).collect::<Option<Vec<_>>>()?.join("."))
}
