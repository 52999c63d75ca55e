//! Making a policy from valves and options.

use super::{Answer, Call, valves};
use crate::policy::{Places, Policy};
use crate::request::{Place, PlaceKind};
use crate::text::{Slices, excerpt};
use crate::valves::Valves;
use serde::Deserialize;
use serde_json::Value;
use std::rc::Rc;

const OPTIONS: [&str; 4] = ["workspace", "home", "userValves", "valvesFile"];

/// What a policy is made from. A mistake in it is one of the policy's problems, and never the call's error.
#[derive(Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct PolicySource {
    /// An object, or the text of a valves file.
    #[cfg_attr(feature = "types", ts(type = "unknown"))]
    pub valves: Value,
    #[cfg_attr(feature = "types", ts(type = "unknown"))]
    pub options: Value,
    pub process: Process,
}

/// What the host's process knows about where it runs.
#[derive(Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Process {
    pub cwd: String,
    pub home: String,
    /// `$TMPDIR`.
    pub temp: Option<String>,
}

impl Process {
    /// A path that starts with `~` is left for the policy, which knows its own home.
    fn absolute(&self, path: &str) -> String {
        let has_start = path.starts_with(['/', '\\']) || path.byte(1) == b':' || after_tilde(path).is_some();
        if has_start { path.into() } else { format!("{}/{path}", self.cwd) }
    }
}

fn after_tilde(path: &str) -> Option<&str> {
    path.strip_prefix('~').filter(|rest| matches!(rest.byte(0), 0 | b'/' | b'\\'))
}

fn one_or_many(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn check_options(options: &Value) -> Answer<()> {
    let entries = match options {
        Value::Null => return Ok(()),
        Value::Object(entries) => entries,
        _ => return Err("the policy's options must be an object".into()),
    };
    for (name, value) in entries {
        if !OPTIONS.contains(&name.as_str()) {
            let (name, known) = (excerpt(name), OPTIONS.join(", "));
            return Err(format!("`{name}` is not an option of a policy; the options are {known}"));
        }
        let is_right = match name.as_str() {
            "userValves" => true,
            "valvesFile" => one_or_many(value).iter().all(Value::is_string),
            _ => value.is_string(),
        };
        if !is_right && !value.is_null() {
            return Err(format!("the option `{name}` must be a path"));
        }
    }
    Ok(())
}

fn places(options: &Value, process: &Process) -> Places {
    let path = |value: &Value| Some(process.absolute(value.as_str().filter(|path| !path.is_empty())?));
    let workspace = options.get("workspace").and_then(path);
    let home = options.get("home").and_then(path).unwrap_or_else(|| "~".into());
    let valves_files = options.get("valvesFile").into_iter().flat_map(one_or_many).filter_map(path);
    Places {
        is_workspace_assumed: workspace.is_none(),
        workspace: workspace.unwrap_or_else(|| process.cwd.clone()),
        home: after_tilde(&home).map_or_else(|| home.clone(), |rest| [&process.home, rest].concat()),
        temp: process.temp.as_deref().filter(|path| !path.is_empty()).map(|path| process.absolute(path)),
        special: valves_files.map(|path| Place { path, kind: PlaceKind::Protected }).collect(),
    }
}

impl PolicySource {
    pub fn compile(&self) -> Policy {
        let admin = check_options(&self.options).and_then(|()| valves::read(&self.valves));
        let own = self.options.get("userValves").filter(|own| **own != "" && **own != false);
        Policy::new(admin, valves::read(own.unwrap_or(&Value::Null)), places(&self.options, &self.process))
    }
}

/// Puts the policy in the call's slot, and answers with its valves as they were read.
pub fn compile(call: &mut Call, source: PolicySource) -> Answer<Valves> {
    let (policy, policies) = (source.compile(), &mut call.state.policies);
    let valves = policy.valves().clone();
    policies.resize(policies.len().max(call.slot + 1), None);
    *policies.get_mut(call.slot).ok_or("there is no such slot")? = Some(Rc::new(policy));
    Ok(valves)
}
