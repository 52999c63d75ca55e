//! Valves: their table, their values, and the files that hold them.

mod assignments;
mod blocks;
mod dotenv;
mod export;
mod file;
mod json;
pub mod live;
mod plugin;
mod problem;
mod python;
mod statement;
mod stray;
mod table;
mod words;

pub use export::Format;
pub use problem::{Fix, Problem, Severity};
pub use stray::Stray;
pub use table::{Info, PREFIX, PRESETS, Role, Scope, TABLE, Type, Valve};

use crate::limits::{QUOTED_BYTES, VALVE_BYTES};
use crate::text::Slices;
use serde_json::{Map, Value};

/// Values by name. A key that may be meant as a valve is kept too, as a [`Stray`]. No other key ever is.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(type = "ValveValues & { [other: string]: unknown }"))]
pub struct Valves(Map<String, Value>);

impl<Key: AsRef<str>> FromIterator<(Key, Value)> for Valves {
    fn from_iter<Entries: IntoIterator<Item = (Key, Value)>>(entries: Entries) -> Self {
        let mut valves = Self::default();
        entries.into_iter().for_each(|(key, value)| valves.set(key.as_ref(), value));
        valves
    }
}

pub fn has_prefix(key: &str) -> bool {
    key.trim_start().before(PREFIX.len()).eq_ignore_ascii_case(PREFIX)
}

impl Valves {
    pub fn from_object(object: &Value) -> Self {
        Self::from_entries(object.as_object().into_iter().flatten())
    }

    fn from_entries<'a>(entries: impl Iterator<Item = (&'a String, &'a Value)>) -> Self {
        let mut valves = Self::default();
        entries.for_each(|(key, value)| valves.set_nested(key, value));
        valves
    }

    /// What lies under a key is set with a dotted name, which makes a valve there a stray.
    fn set_nested(&mut self, key: &str, value: &Value) {
        let outer = if key.len() > QUOTED_BYTES { "..." } else { key };
        match value {
            _ if Valve::in_any_case(key).is_some() => {}
            Value::Object(object) => {
                let pair = object.get("name").and_then(Value::as_str).zip(object.get("value"));
                let pair = pair.filter(|(_, value)| !value.is_object() && !value.is_array());
                for (inner, value) in object.iter().map(|(inner, value)| (inner.as_str(), value)).chain(pair)
                {
                    self.set_nested(&format!("{outer}.{inner}"), value);
                }
                return;
            }
            Value::Array(items) if items.iter().any(Value::is_object) => {
                return items.iter().for_each(|item| self.set_nested(outer, item));
            }
            _ => {}
        }
        self.set_once(key, value.clone(), "in the same object");
    }

    pub fn preset(name: &str) -> Option<Self> {
        let (_, settings) = PRESETS.iter().find(|preset| preset.0 == name)?;
        let value = |pattern: &str| if pattern.is_empty() { true.into() } else { pattern.into() };
        Some(settings.iter().map(|(valve, pattern)| (valve.name(), value(pattern))).collect())
    }

    /// A list that is an array becomes lines.
    pub fn set(&mut self, key: &str, value: Value) {
        let value = lines_of(&value).map_or(value, Value::from);
        if let Some(valve) = Valve::in_any_case(key) {
            self.0.insert(valve.name().into(), value);
        } else if value.is_null() {
            self.0.remove(key);
        } else if Stray::of(key, &value).is_some() {
            self.0.insert(key.into(), value);
        }
    }

    /// A second value for the same name does not replace the first. It is kept beside it, in doubt.
    fn set_once(&mut self, key: &str, value: Value, place: &str) {
        let valve = Valve::in_any_case(key);
        let key = valve.map_or(key, |valve| valve.name());
        match self.0.get(key).filter(|first| !first.is_null() && (valve.is_some() || !value.is_null())) {
            None => self.set(key, value),
            Some(first) if *first == value => {}
            Some(_) => self.set(&stray::doubtful_key(key, &format!("set again {place}")), value),
        }
    }

    /// The keys that are no valve, each with what it was meant to be.
    pub fn strays(&self) -> impl Iterator<Item = (&str, Stray<'_>)> {
        let others = self.entries().filter(|(key, value)| Valve::named(key).is_none() && !value.is_null());
        others.filter_map(|(key, value)| Some((key.as_str(), self.in_context(Stray::of(key, value)?)?)))
    }

    /// A switch that was meant to be off restricts while it is on. To repeat a value is no mistake.
    fn in_context<'a>(&self, stray: Stray<'a>) -> Option<Stray<'a>> {
        let Some((valve, value)) = &stray.meant else { return Some(stray) };
        let is_repeat = stray.doubt.is_some_and(|doubt| doubt.starts_with("set again"))
            && self.get(*valve) == Some(value);
        let stays_on = *value == false && self.switch(*valve) == Some(true);
        let denies = stray.denies.or(stays_on.then_some(valve.info().scope));
        (!is_repeat).then_some(Stray { denies, ..stray })
    }

    /// These valves after a fix, in which `null` removes a key.
    pub fn fixed(&self, fix: &Fix) -> Valves {
        self.merged(&fix.valves, true)
    }

    /// These valves, with every value that `other` sets put in their place.
    pub fn overlaid(&self, other: &Valves) -> Valves {
        self.merged(other, false)
    }

    fn merged(&self, other: &Valves, takes_nulls: bool) -> Valves {
        let others = other.entries().filter(|(_, value)| takes_nulls || !value.is_null());
        self.entries().chain(others).map(|(key, value)| (key, value.clone())).collect()
    }

    pub fn entries(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.0.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, valve: Valve) -> Option<&Value> {
        self.0.get(valve.name()).filter(|value| !value.is_null())
    }

    /// `None` if the value is unreadable.
    pub fn switch(&self, valve: Valve) -> Option<bool> {
        self.get(valve).map_or(Some(valve.info().is_on), switch_of)
    }

    pub fn text(&self, valve: Valve) -> Result<&str, &'static str> {
        match self.get(valve) {
            None => Ok(""),
            Some(Value::String(text)) if text.len() > VALVE_BYTES => Err("is past the size limit of 256 KiB"),
            Some(Value::String(text)) => Ok(text),
            Some(_) => Err("must be a string or a list of strings"),
        }
    }

    /// The lines of a pattern valve or the entries of a list, as slices of its text.
    pub fn items(&self, valve: Valve) -> impl Iterator<Item = &str> {
        valve.info().kind.items(self.text(valve).unwrap_or_default())
    }

    /// Adds a line to a pattern valve or a list. False if it was there already.
    pub fn add(&mut self, valve: Valve, item: &str) -> bool {
        let value = match self.text(valve).unwrap_or_default().trim_end() {
            _ if self.items(valve).any(|known| known == item) => return false,
            "" => item.into(),
            text => format!("{text}\n{item}").into(),
        };
        self.set(valve.name(), value);
        true
    }
}

impl Type {
    /// A comment starts with `#` and a space, where an item could start, and ends with its line.
    pub fn items(self, text: &str) -> impl Iterator<Item = &str> {
        let separator = if self == Type::Patterns { '\n' } else { ',' };
        let is_comment =
            |item: &str| item.starts_with('#') && matches!(item.trim_start_matches('#').byte(0), 0 | b' ');
        let lines = text.split(['\n', '\r']);
        let items = lines.flat_map(move |line| {
            line.split(separator).map(trimmed).take_while(move |item| !is_comment(item))
        });
        items.filter(|item| !item.is_empty())
    }

    /// The item that covers everything.
    pub fn catch_all(self) -> &'static str {
        match self {
            Type::Patterns => ".*",
            Type::Globs => "/**",
            Type::Hosts | Type::Switch => "*",
        }
    }
}

fn trimmed(item: &str) -> &str {
    item.trim_matches(|character: char| character.is_whitespace() || character == '\u{feff}')
}

/// An array of strings as lines. A form or a `.env` file holds such an array as its JSON text.
fn lines_of(value: &Value) -> Option<String> {
    if let Some(text) = value.as_str().filter(|text| text.trim_start().starts_with('[')) {
        return lines_of(&json::parse(text).ok().filter(Value::is_array)?);
    }
    Some(value.as_array()?.iter().map(Value::as_str).collect::<Option<Vec<_>>>()?.join("\n"))
}

pub fn switch_of(value: &Value) -> Option<bool> {
    match value {
        Value::Bool(is_on) => Some(*is_on),
        Value::Number(number) => number.as_f64().filter(|n| *n == 0.0 || *n == 1.0).map(|n| n == 1.0),
        Value::String(text) => read_switch(text),
        _ => None,
    }
}

fn read_switch(text: &str) -> Option<bool> {
    let word = text.trim().to_ascii_lowercase();
    ["0 no off n f false", "1 yes on y t true"].iter().position(|words| words.lists(&word)).map(|at| at == 1)
}
