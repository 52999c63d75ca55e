//! Valves from the text of a file, in any of the forms that people keep them in.
//!
//! No message quotes a value, since the same file may hold tokens.

use super::{PREFIX, Valves, assignments, json, plugin};
use crate::limits::{FILE_BYTES, FILE_TOO_LONG};
use crate::text::{Slices, excerpt};
use serde_json::Value;

const NO_STORED_VALVES: &str = "the export holds a function's source but no stored valves, as every file from \
    Open WebUI's Export buttons does; get them from /api/v1/functions/export?include_valves=true";

pub fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn no_valves(what: &str) -> String {
    format!("no valves found: {what} has no key that starts with {PREFIX}")
}

impl Valves {
    pub fn read(text: &str) -> Result<Valves, String> {
        if text.len() > FILE_BYTES {
            return Err(FILE_TOO_LONG.into());
        } else if text.contains('\0') {
            return Err("the valves text holds NUL bytes, as UTF-16 does; save it as UTF-8".into());
        }
        let text = &with_plain_line_ends(text.trim_start_matches('\u{feff}'));
        if text.trim().is_empty() {
            return Err("no valves found: the text is empty".into());
        } else if let Some(json) = as_json(text) {
            return from_json(&json::parse(&json)?);
        }
        let valves = plugin::read(text)?.map_or_else(|| assignments::read(text), Ok)?;
        if valves.is_empty() { Err(no_valves("the text")) } else { Ok(valves) }
    }
}

/// The text, if it is JSON, without the fence that it has when it is copied from a page or a chat.
fn as_json(text: &str) -> Option<String> {
    let is_preamble = |line: &&str| {
        line.trim().is_empty() || ["```", "//", "#"].iter().any(|mark| line.trim_start().starts_with(mark))
    };
    let preamble: usize = text.split_inclusive('\n').take_while(is_preamble).map(str::len).sum();
    let start = text.after(preamble).trim();
    let is_array =
        start.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['{', ']', '[', '/']));
    let is_object = start.starts_with('{') && !start.starts_with("{%") && !start.starts_with("{{");
    (is_object || is_array || start.starts_with("/*"))
        .then(|| "\n".repeat(text.before(preamble).matches('\n').count()) + start.trim_end_matches('`'))
}

fn from_json(json: &Value) -> Result<Valves, String> {
    let functions = match json {
        Value::Array(functions) => functions.as_slice(),
        Value::Object(object) if object.is_empty() => return Ok(Valves::default()),
        _ => std::slice::from_ref(json),
    };
    let mut candidates = Vec::new();
    for function in functions {
        let valves = from_function(function.get("function").unwrap_or(function))?;
        if !valves.is_empty() {
            let id = function.get("id").and_then(Value::as_str);
            candidates.push((id.map_or("one without an id".into(), excerpt), valves));
        }
    }
    match candidates.pop() {
        None if functions
            .iter()
            .any(|function| function.get("content").is_some() && function.get("valves").is_none()) =>
        {
            Err(format!("no valves found: {NO_STORED_VALVES}"))
        }
        None => Err(no_valves(if json.is_array() { "the export" } else { "the object" })),
        Some((_, valves)) if candidates.is_empty() => Ok(valves),
        Some((last, _)) => {
            let others: Vec<&str> = candidates.iter().take(8).map(|(id, _)| id.as_str()).collect();
            Err(format!(
                "more than one function in the export has valves ({} and {last}); export only one",
                others.join(", ")
            ))
        }
    }
}

/// An object of valves, or an exported function: its stored valves over the defaults in its source.
fn from_function(function: &Value) -> Result<Valves, String> {
    let (source, stored) = (function.get("content").and_then(Value::as_str), function.get("valves"));
    let beside = function.as_object().into_iter().flatten().filter(|(key, _)| !"valves meta".lists(key));
    if source.is_none() && stored.is_none() || !Valves::from_entries(beside).is_empty() {
        return Ok(Valves::from_object(function));
    }
    let defaults = plugin::read(source.unwrap_or_default())
        .map_err(|cause| format!("in the function's source, {cause}"))
        .map(Option::unwrap_or_default);
    match stored {
        None if !defaults.as_ref().is_ok_and(Valves::is_empty) => Err(NO_STORED_VALVES.into()),
        _ => Ok(defaults?.overlaid(&stored.map(Valves::from_object).unwrap_or_default())),
    }
}
