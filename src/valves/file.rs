//! Valves from the text of a file, in any of the forms that people keep them in.
//!
//! No message quotes a value, since the same file may hold tokens.

use super::{PREFIX, Valves, assignments};
use crate::limits::{FILE_BYTES, FILE_TOO_LONG};
use crate::text::{Slices, excerpt};
use serde_json::Value;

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
        let text = text.trim_start_matches('\u{feff}');
        // Copied from a page or a chat, JSON comes with a fence or a comment above it.
        let is_preamble = |line: &&str| {
            line.trim().is_empty()
                || ["```", "//", "#"].iter().any(|mark| line.trim_start().starts_with(mark))
        };
        let preamble: usize = text.split_inclusive(['\n', '\r']).take_while(is_preamble).map(str::len).sum();
        let start = text.after(preamble).trim_start();
        let is_array =
            start.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['{', ']', '[']));
        if text.trim().is_empty() {
            Err("no valves found: the text is empty".into())
        } else if start.starts_with('{') || is_array {
            let lines_before = "\n".repeat(text.before(preamble).matches('\n').count());
            let json = lines_before + start.trim_end().trim_end_matches('`');
            from_json(
                &serde_json::from_str(&json)
                    .map_err(|error| format!("the valves are not valid JSON: {error}"))?,
            )
        } else {
            Some(assignments::read(text)?)
                .filter(|valves| !valves.is_empty())
                .ok_or_else(|| no_valves("the text"))
        }
    }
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
    let own = Valves::from_object(function);
    if !own.is_empty() {
        return Ok(own);
    }
    let source = function.get("content").and_then(Value::as_str).unwrap_or_default();
    let defaults =
        assignments::read_plugin(source).map_err(|cause| format!("in the function's source, {cause}"))?;
    Ok(defaults.overlaid(&function.get("valves").map(Valves::from_object).unwrap_or_default()))
}
