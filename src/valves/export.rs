//! Valves as the text of a file.

use super::{Info, TABLE, Type, Valves};
use crate::text::Slices;
use crate::text::excerpt;
use serde_json::Value;

#[derive(Clone, Copy, Debug)]
pub enum Format {
    Json,
    Env,
    /// Fields for a plugin's `Valves` class: all of them, so that Open WebUI's form shows all.
    Python,
}

impl std::str::FromStr for Format {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "json" => Ok(Format::Json),
            "env" => Ok(Format::Env),
            "python" => Ok(Format::Python),
            _ => Err("the format must be json, env or python"),
        }
    }
}

impl Valves {
    /// A misspelt name is written too, so that the file has the same mistake and loses nothing.
    pub fn export(&self, format: Format) -> Result<String, String> {
        let (is_json, mut lines) = (matches!(format, Format::Json), Vec::new());
        let has_any = TABLE.iter().any(|info| self.get(info.valve).is_some());
        for info in TABLE {
            match (format, self.get(info.valve)) {
                (Format::Json, None) => {}
                (Format::Env, None) if has_any => {}
                _ => lines.push(line(format, info.name, &self.value_to_export(info)?, info.description)),
            }
        }
        for (key, _) in self.strays() {
            let value = self.0.get(key).unwrap_or(&Value::Null);
            let is_name = key.starts_with(char::is_alphabetic)
                && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            if !is_json && (!is_name || value.is_array() || value.is_object()) {
                return Err(format!("{} cannot be written in this format; fix it first", excerpt(key)));
            }
            lines.push(line(format, key, value, ""));
        }
        Ok(if is_json { format!("{{{}\n}}\n", lines.join(",")) } else { lines.concat() })
    }

    fn value_to_export(&self, info: &Info) -> Result<Value, String> {
        match info.kind {
            Type::Switch => Ok((self.switch(info.valve) == Some(true)).into()),
            _ => self.text(info.valve).map(Value::from).map_err(|cause| format!("{} {cause}", info.name)),
        }
    }
}

fn line(format: Format, name: &str, value: &Value, description: &str) -> String {
    match (format, value) {
        (Format::Json, _) => format!("\n  {}: {value}", json_string(name)),
        (Format::Env, Value::String(text)) => format!("{name}={}\n", env_string(text)),
        (Format::Env, _) => format!("{name}={value}\n"),
        (Format::Python, _) => {
            let (kind, default) = match value {
                Value::Bool(is_on) => ("bool", if *is_on { "True" } else { "False" }.into()),
                Value::String(text) => ("str", python_string(text)),
                _ => ("str", python_string(&value.to_string())),
            };
            let description = python_string(description);
            format!("{name}: {kind} = Field(\n    default={default},\n    description={description},\n)\n")
        }
    }
}

fn env_string(text: &str) -> String {
    // Readers of `.env` files agree on single quotes only around such text.
    if text.contains(['\'', '\n', '\r']) || text.holds("\\\\") || text.ends_with('\\') {
        let escaped =
            text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\r', "\\r");
        format!("\"{escaped}\"")
    } else {
        format!("'{text}'")
    }
}

fn python_string(text: &str) -> String {
    // Open WebUI takes these words for an import wherever they stand, and rewrites them.
    if ["from utils", "from apps", "from main", "from config"].iter().any(|words| text.contains(words)) {
        return json_string(text).replace("from ", "from\\x20");
    }
    let suits_raw =
        text.contains('\\') && !text.ends_with('\\') && !text.contains(|c: char| c == '"' || c.is_control());
    if suits_raw { format!("r\"{text}\"") } else { json_string(text) }
}

fn json_string(text: &str) -> String {
    Value::from(text).to_string()
}
