//! What is wrong with a valve, where, and how to mend it.

use super::{Valve, Valves};
use crate::text::{Slices, Span};
use serde::Serialize;
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub enum Severity {
    Error,
    Warning,
}

/// A change to the valves: the whole new value of each one that changes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Fix {
    pub title: String,
    pub valves: Valves,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Problem {
    pub severity: Severity,
    pub valve: Option<String>,
    pub message: String,
    pub help: String,
    /// In the valve's value.
    pub span: Span,
    pub fix: Option<Fix>,
    pub user: bool,
}

impl Fix {
    pub fn setting(title: impl Into<String>, valve: Valve, value: impl Into<Value>) -> Self {
        Self { title: title.into(), valves: Valves::from_iter([(valve.name(), value.into())]) }
    }

    /// The same fix, which also removes a key that is no valve.
    pub fn removing(mut self, key: &str) -> Self {
        self.valves.0.insert(key.into(), Value::Null);
        self
    }
}

impl Problem {
    pub fn new(
        severity: Severity,
        valve: Option<&str>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        let (message, help, valve) = (message.into(), help.into(), valve.map(String::from));
        Self { severity, valve, message, help, span: Span::default(), fix: None, user: false }
    }

    /// `part` is a slice of `value`.
    pub fn at(self, value: &str, part: &str) -> Self {
        Self { span: Span::of(value, value.locate(part).unwrap_or_default()), ..self }
    }

    pub fn with_fix(self, fix: Fix) -> Self {
        Self { fix: Some(fix), ..self }
    }
}
