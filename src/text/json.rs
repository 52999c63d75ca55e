//! JSON as JavaScript and Python write it.

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::borrow::Cow;

/// An object's keys, each with the text of its value. Only the values that matter need then be parsed.
pub struct RawObject<'a>(Vec<(Cow<'a, str>, &'a str)>);

/// An object's key. It is only copied if it has escapes.
#[derive(Deserialize)]
pub struct Key<'a>(#[serde(borrow)] pub Cow<'a, str>);

impl<'a> Visitor<'a> for RawObject<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<Map: MapAccess<'a>>(mut self, mut map: Map) -> Result<Self, Map::Error> {
        while let Some((Key(key), value)) = map.next_entry::<Key, &RawValue>()? {
            self.0.push((key, value.get()));
        }
        Ok(self)
    }
}

impl<'a> RawObject<'a> {
    pub fn read(json: &'a str) -> Option<Self> {
        let mut parser = serde_json::Deserializer::from_str(json);
        parser.deserialize_map(Self(Vec::with_capacity(8))).ok().filter(|_| parser.end().is_ok())
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (&str, &'a str)> {
        self.0.iter().map(|(key, value)| (&**key, *value))
    }

    /// As in JavaScript, the last of two equal keys counts, and `null` is as good as nothing.
    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.entries().rfind(|&(key, _)| key == name).map(|(_, value)| value).filter(|&value| value != "null")
    }

    pub fn text(&self, name: &str) -> Option<String> {
        serde_json::from_str(self.get(name)?).ok()
    }
}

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
