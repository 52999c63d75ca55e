//! Valves: their table, their values, and the files that hold them.

mod assignments;
mod export;
mod file;
mod problem;
mod python;
mod table;

pub use export::Format;
pub use problem::{Fix, Problem, Severity};
pub use table::{Info, PREFIX, PRESETS, Role, Scope, TABLE, Type, Valve};

use crate::limits::VALVE_BYTES;
use crate::text::Slices;
use serde_json::{Map, Value};

/// Values by name, as they were given. Only names with the prefix are ever kept.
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
        object.as_object().into_iter().flatten().map(|(key, value)| (key, value.clone())).collect()
    }

    pub fn preset(name: &str) -> Option<Self> {
        let (_, settings) = PRESETS.iter().find(|preset| preset.0 == name)?;
        let value = |pattern: &str| if pattern.is_empty() { true.into() } else { pattern.into() };
        Some(settings.iter().map(|(valve, pattern)| (valve.name(), value(pattern))).collect())
    }

    pub fn set(&mut self, key: &str, value: Value) {
        if has_prefix(key) {
            self.0.insert(key.trim().to_ascii_uppercase(), value);
        }
    }

    /// These valves, with every value that `other` sets put in their place.
    pub fn overlaid(&self, other: &Valves) -> Valves {
        self.entries()
            .chain(other.entries().filter(|(_, value)| !value.is_null()))
            .map(|(key, value)| (key, value.clone()))
            .collect()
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
        match self.get(valve) {
            None => Some(valve.info().is_on),
            Some(Value::Bool(is_on)) => Some(*is_on),
            Some(Value::Number(number)) => {
                number.as_f64().filter(|n| *n == 0.0 || *n == 1.0).map(|n| n == 1.0)
            }
            Some(Value::String(text)) => read_switch(text),
            Some(_) => None,
        }
    }

    pub fn text(&self, valve: Valve) -> Result<&str, &'static str> {
        match self.get(valve) {
            None => Ok(""),
            Some(Value::String(text)) if text.len() > VALVE_BYTES => Err("is past the size limit of 256 KiB"),
            Some(Value::String(text)) => Ok(text),
            Some(_) => Err("must be a string"),
        }
    }

    /// The lines of a pattern valve or the entries of a list, as slices of its text.
    pub fn items(&self, valve: Valve) -> impl Iterator<Item = &str> {
        let separator = if valve.info().kind == Type::Patterns { '\n' } else { ',' };
        let text = self.text(valve).unwrap_or_default();
        let is_blank = |character: char| character.is_whitespace() || character == '\u{feff}';
        text.split(['\n', '\r', separator])
            .map(move |item| item.trim_matches(is_blank))
            .filter(|item| !item.is_empty())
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

fn read_switch(text: &str) -> Option<bool> {
    let word = text.trim().to_ascii_lowercase();
    ["0 no off n f false", "1 yes on y t true"].iter().position(|words| words.lists(&word)).map(|at| at == 1)
}
