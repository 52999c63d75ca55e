//! Valves as the text of a file.

use super::{Info, TABLE, Type, Valves};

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
    pub fn export(&self, format: Format) -> Result<String, String> {
        let has_any = TABLE.iter().any(|info| self.get(info.valve).is_some());
        match format {
            Format::Json => {
                let lines = TABLE
                    .iter()
                    .filter(|info| self.get(info.valve).is_some())
                    .map(|info| self.json_line(info));
                Ok(format!("{{{}\n}}\n", lines.collect::<Result<Vec<_>, _>>()?.join(",")))
            }
            Format::Env => {
                let wanted = TABLE.iter().filter(|info| !has_any || self.get(info.valve).is_some());
                wanted.map(|info| self.env_line(info)).collect()
            }
            Format::Python => TABLE.iter().map(|info| self.python_field(info)).collect(),
        }
    }

    fn text_to_export(&self, info: &Info) -> Result<&str, String> {
        self.text(info.valve).map_err(|cause| format!("{} {cause}", info.name))
    }

    fn json_line(&self, info: &Info) -> Result<String, String> {
        let value = match info.kind {
            Type::Switch => (self.switch(info.valve) == Some(true)).to_string(),
            _ => json_string(self.text_to_export(info)?),
        };
        Ok(format!("\n  \"{}\": {value}", info.name))
    }

    fn env_line(&self, info: &Info) -> Result<String, String> {
        if info.kind == Type::Switch {
            return Ok(format!("{}={}\n", info.name, self.switch(info.valve) == Some(true)));
        }
        let text = self.text_to_export(info)?;
        // Readers of `.env` files agree on single quotes only around such text.
        Ok(if text.contains(['\'', '\n', '\r']) || text.contains("\\\\") || text.ends_with('\\') {
            let escaped =
                text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\r', "\\r");
            format!("{}=\"{escaped}\"\n", info.name)
        } else {
            format!("{}='{text}'\n", info.name)
        })
    }

    fn python_field(&self, info: &Info) -> Result<String, String> {
        let (kind, default) = match (info.kind, self.switch(info.valve)) {
            (Type::Switch, Some(true)) => ("bool", "True".into()),
            (Type::Switch, _) => ("bool", "False".into()),
            _ => ("str", python_string(self.text_to_export(info)?)),
        };
        let description = python_string(info.description);
        Ok(format!(
            "{}: {kind} = Field(\n    default={default},\n    description={description},\n)\n",
            info.name
        ))
    }
}

fn python_string(text: &str) -> String {
    let suits_raw =
        text.contains('\\') && !text.ends_with('\\') && !text.contains(|c: char| c == '"' || c.is_control());
    if suits_raw { format!("r\"{text}\"") } else { json_string(text) }
}

fn json_string(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}
