//! Valves in and out, and what a host may know about them.

use super::Answer;
use crate::agents::copilot::request::PermissionRequest;
use crate::limits::{FILE_BYTES, REQUEST_BYTES};
use crate::valves::{Info, PRESETS, TABLE, Valves};
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Deserialize)]
pub struct Export {
    pub valves: Value,
    pub format: String,
}

/// What the build writes into the bindings' source.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Description {
    pub valves: &'static [&'static Info],
    pub presets: Vec<(&'static str, Option<Valves>)>,
    pub request_fields: Vec<&'static str>,
    pub request_bytes: usize,
    pub file_bytes: usize,
}

pub fn read(source: &Value) -> Answer<Valves> {
    match source {
        Value::String(text) => Valves::read(text),
        Value::Object(_) | Value::Null => Ok(Valves::from_object(source)),
        _ => Err("the valves must be an object, or the text of a valves file".into()),
    }
}

pub fn export(Export { valves, format }: Export) -> Answer<String> {
    read(&valves)?.export(format.parse()?)
}

pub fn describe() -> Description {
    let presets = PRESETS.iter().map(|preset| (preset.0, Valves::preset(preset.0))).collect();
    Description {
        valves: TABLE,
        presets,
        request_fields: PermissionRequest::deciding_fields(),
        request_bytes: REQUEST_BYTES,
        file_bytes: FILE_BYTES,
    }
}
