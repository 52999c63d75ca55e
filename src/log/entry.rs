//! One line of a log: a request, `{ "command": ... }` or a decision record.

use crate::agents::copilot::request::PermissionRequest;
use crate::decision::Outcome;
use crate::request::Context;
use crate::text::excerpt;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use std::borrow::Cow;

/// The parser's own message is not passed on, since it may quote a token.
pub const NOT_JSON: &str = "it is not valid JSON";

/// What a line says about its request.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(optional_fields))]
pub struct Facts {
    /// The outcome that a decision record holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recorded: Option<Outcome>,
    /// The outcome that the line demands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expect: Option<Outcome>,
    /// Where the request's relative paths start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    /// Where the session started.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workspace: Option<String>,
    /// What a person answered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<bool>,
    /// Whose agent made the request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
}

/// A request from a log or from pasted text.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct LogEntry {
    #[cfg_attr(feature = "types", ts(type = "RequestLike"))]
    pub request: Value,
    #[serde(flatten)]
    pub facts: Facts,
}

/// A line whose request is still the line's own text.
pub struct Entry<'a> {
    request: Written<'a>,
    pub facts: Facts,
}

enum Written<'a> {
    Json(&'a str),
    Command(String),
}

/// An object's keys, each with the text of its value. Only the values that matter are then parsed.
struct Fields<'a>(Vec<(Cow<'a, str>, &'a str)>);

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Visitor<'a> for Fields<'a> {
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

impl<'a> Fields<'a> {
    fn read(json: &'a str) -> Result<Self, &'static str> {
        let mut parser = serde_json::Deserializer::from_str(json);
        let fields = parser.deserialize_map(Fields(Vec::with_capacity(8)));
        fields.and_then(|fields| parser.end().map(|()| fields)).map_err(|_| {
            if serde_json::from_str::<&RawValue>(json).is_ok() { "it is not a JSON object" } else { NOT_JSON }
        })
    }

    /// As in JavaScript, the last of two equal keys counts.
    fn get(&self, name: &str) -> Option<&'a str> {
        self.0.iter().rfind(|(key, _)| key == name).map(|&(_, value)| value)
    }

    fn given(&self, name: &str) -> Option<&'a str> {
        self.get(name).filter(|&value| value != "null")
    }

    fn text(&self, name: &str) -> Option<String> {
        serde_json::from_str(self.given(name)?).ok()
    }

    fn outcome(&self, name: &str) -> Result<Option<Outcome>, String> {
        self.given(name).map(|json| outcome(json).ok_or_else(|| no_outcome(name))).transpose()
    }

    /// `json` is the text of these fields.
    fn request(&self, json: &'a str) -> Result<Written<'a>, &'static str> {
        if self.get("kind").is_some() {
            return Ok(Written::Json(json));
        }
        let command = self.text("fullCommandText").or_else(|| self.text("command"));
        command.map(Written::Command).ok_or("it has no `kind`, `command` or `request`")
    }

    /// A line with such a key would pass, whatever its request got.
    fn misspelt_expect(&self) -> Option<&str> {
        let is_misspelt = |key: &str, value: &str| {
            let key = key.trim().to_ascii_lowercase();
            let most_typos = if outcome(value).is_some() { 3 } else { 1 };
            key.contains("expect") || strsim::osa_distance(&key, "expect") <= most_typos
        };
        // No key of a record or a request is near, so most lines need no closer look.
        let may_be_near =
            |key: &str| key != "expect" && key.bytes().filter(|byte| b"xpcXPC".contains(byte)).count() > 1;
        self.0.iter().find(|(key, value)| may_be_near(key) && is_misspelt(key, value)).map(|(key, _)| &**key)
    }
}

fn outcome(json: &str) -> Option<Outcome> {
    let word = json.strip_prefix('"')?.strip_suffix('"')?.trim();
    let outcomes = [("allow", Outcome::Allow), ("ask", Outcome::Ask), ("deny", Outcome::Deny)];
    outcomes.into_iter().find(|(name, _)| word.eq_ignore_ascii_case(name)).map(|(_, outcome)| outcome)
}

fn no_outcome(field: &str) -> String {
    format!("`{field}` must be \"allow\", \"ask\" or \"deny\"")
}

fn is_object(json: &&str) -> bool {
    json.starts_with('{')
}

impl<'a> Entry<'a> {
    pub fn read(line: &'a str) -> Result<Self, String> {
        let fields = Fields::read(line)?;
        if let Some(key) = fields.misspelt_expect() {
            return Err(format!("the key `{}` must be spelt `expect`", excerpt(key)));
        }
        let recorded = match fields.get("decision").filter(is_object) {
            Some(decision) => {
                let recorded = Fields::read(decision)?.get("outcome").and_then(outcome);
                Some(recorded.ok_or_else(|| no_outcome("decision.outcome"))?)
            }
            None => fields.outcome("recorded")?,
        };
        let request = match fields.get("request") {
            // A record keeps its request as it was, even a malformed one.
            Some(request) if recorded.is_some() => Written::Json(request),
            Some(request) if is_object(&request) => Fields::read(request)?.request(request)?,
            _ => fields.request(line)?,
        };
        let facts = Facts {
            recorded,
            expect: fields.outcome("expect")?,
            cwd: fields.text("cwd"),
            workspace: fields.text("workspace"),
            answer: fields.get("answer").and_then(|answer| answer.parse().ok()),
            user: fields.text("user"),
        };
        Ok(Self { request, facts })
    }

    pub fn command(command: &str) -> Self {
        Self { request: Written::Command(command.into()), facts: Facts::default() }
    }

    pub fn request(&self) -> Result<PermissionRequest, String> {
        match &self.request {
            Written::Command(command) => Ok(PermissionRequest::shell(command)),
            // A field that is set twice is rare, and only the slower reader takes it.
            Written::Json(json) => match Some(*json).filter(is_object).map(serde_json::from_str) {
                Some(Ok(request)) => Ok(request),
                _ => self.request_value().map(PermissionRequest::from_value),
            },
        }
    }

    fn request_value(&self) -> Result<Value, String> {
        match &self.request {
            Written::Command(command) => Ok(json!({ "kind": "shell", "fullCommandText": command })),
            Written::Json(json) => serde_json::from_str(json).map_err(|_| NOT_JSON.into()),
        }
    }

    pub fn to_log_entry(&self) -> Result<LogEntry, String> {
        Ok(LogEntry { request: self.request_value()?, facts: self.facts.clone() })
    }
}

impl Facts {
    /// A log is judged without the disk, which may have changed or be another machine's.
    pub fn context(&self) -> Context<'_> {
        fn given(path: &Option<String>) -> Option<&str> {
            path.as_deref().filter(|path| !path.is_empty())
        }
        Context { directory: given(&self.cwd), workspace: given(&self.workspace), ..Context::default() }
    }

    /// A person said no, or the line expects a refusal.
    pub fn is_declined(&self) -> bool {
        self.answer == Some(false) || self.expect.is_some_and(|expect| expect != Outcome::Allow)
    }
}
