//! The cases in `tests/cases`, and those beside the checkout, through the same calls that hosts make.

use serde::Deserialize;
use serde_json::{Value, json};
use valvegate::api::{Call, State};
use valvegate::disk::{Disk, MemoryDisk};
use valvegate::valves::PREFIX;

const GROUP_KEYS: [&str; 11] =
    ["why", "valves", "userValves", "options", "context", "disk", "valve", "reason", "allow", "ask", "deny"];

pub struct Engine {
    state: State,
    disk: Option<MemoryDisk>,
    context: Value,
}

impl Engine {
    pub fn new(group: &Value, valves: Value, user_valves: Value) -> Self {
        let disk = group.get("disk").map(|files| MemoryDisk::deserialize(files).unwrap());
        let context = group.get("context").cloned().unwrap_or(json!({}));
        let mut engine = Self { state: State::default(), disk, context };
        engine.compile(group, valves, user_valves);
        engine
    }

    pub fn compile(&mut self, group: &Value, valves: Value, user_valves: Value) {
        let mut options =
            json!({ "workspace": "/srv/project", "home": "/home/agent", "userValves": user_valves });
        for (name, value) in group["options"].as_object().into_iter().flatten() {
            options[name] = value.clone();
        }
        let process = json!({ "cwd": "/", "home": "/" });
        self.call("compile", json!({ "valves": valves, "options": options, "process": process }));
    }

    pub fn call(&mut self, name: &str, body: Value) -> Value {
        let disk = self.disk.as_ref().map(|disk| disk as &dyn Disk);
        let answer =
            Call { state: &mut self.state, slot: 0, disk }.json(name, &mut body.to_string().into_bytes());
        serde_json::from_slice(&answer.unwrap()).unwrap()
    }

    /// What is wrong with the decision, if anything is.
    fn fault(
        &mut self,
        request: &Value,
        expect: &str,
        valve: Option<&Value>,
        reason: &str,
    ) -> Option<String> {
        let fields = match request {
            Value::String(command) => json!({ "kind": "shell", "fullCommandText": command }),
            Value::Object(_) => request.clone(),
            _ => json!({}),
        };
        let question = json!({ "request": fields, "context": self.context });
        let (decision, explanation) = (self.call("decide", question.clone()), self.call("explain", question));
        let valve = valve.map(|valve| json!(valve.as_str().map(|name| format!("{PREFIX}{name}"))));
        let fault = match valve {
            _ if decision["outcome"] != expect => format!("should be {expect}"),
            Some(valve) if decision["valve"] != valve => format!("should be decided by {valve}"),
            _ if !decision["reason"].as_str()?.contains(reason) => format!("should say \"{reason}\""),
            _ if explanation["reason"] != decision["reason"] => "differs in explain".into(),
            _ => return None,
        };
        Some(format!("{request} {fault}: {}", decision["reason"]))
    }
}

pub fn prefixed(valves: &Value) -> Value {
    let Value::Object(entries) = valves else { return valves.clone() };
    entries.iter().map(|(name, value)| (format!("{PREFIX}{name}"), value.clone())).collect()
}

/// One item for each case.
fn faults_of(group: &Value) -> Vec<Option<String>> {
    for key in group.as_object().unwrap().keys() {
        assert!(GROUP_KEYS.contains(&key.as_str()), "a group has the unknown key {key}");
    }
    let mut engine = Engine::new(group, prefixed(&group["valves"]), prefixed(&group["userValves"]));
    let mut faults = Vec::new();
    for expect in ["allow", "ask", "deny"] {
        for case in group[expect].as_array().into_iter().flatten() {
            let (request, own) = case.get("request").map_or((case, group), |request| (request, case));
            let demand = |name| own.get(name).or(group.get(name));
            let reason = demand("reason").and_then(Value::as_str).unwrap_or_default();
            faults.push(engine.fault(request, expect, demand("valve"), reason));
        }
    }
    faults
}

fn assert_none(faults: Vec<Option<String>>, least: usize) {
    let count = faults.len();
    let wrong: Vec<String> = faults.into_iter().flatten().collect();
    assert!(wrong.is_empty(), "{}\n{} of {count} cases fail", wrong.join("\n"), wrong.len());
    assert!(count >= least, "only {count} cases were found");
}

#[test]
fn every_case_gets_its_outcome() {
    let paths = std::fs::read_dir("tests/cases").unwrap().map(|file| file.unwrap().path());
    let files = paths.filter(|path| path.extension().is_some_and(|extension| extension == "json"));
    let groups =
        files.flat_map(|path| serde_json::from_slice::<Vec<Value>>(&std::fs::read(path).unwrap()).unwrap());
    assert_none(groups.flat_map(|group| faults_of(&group)).collect(), 400);
}

fn check_extra_cases(name: &str) {
    let Ok(text) = std::fs::read_to_string(format!("../shared/cases/{name}.jsonl")) else { return };
    let faults = text.lines().map(|line| {
        let case: Value = serde_json::from_str(line).unwrap();
        let mut engine = Engine::new(&case, case["valves"].clone(), case["userValves"].clone());
        let fault = engine.fault(&case["request"], case["expect"].as_str().unwrap(), None, "")?;
        Some(format!("{}: {fault}", case["id"]))
    });
    assert_none(faults.collect(), 1);
}

#[test]
fn the_model_labelled_decisions_if_present() {
    check_extra_cases("decisions");
}

#[test]
fn the_model_labelled_effects_if_present() {
    check_extra_cases("effects");
}

#[test]
fn coding_approves_just_the_routine_commands_if_present() {
    let Ok(text) = std::fs::read_to_string("../shared/cases/coding.jsonl") else { return };
    let coding = crate::support::preset("coding");
    let faults = text.lines().map(|line| {
        let case: Value = serde_json::from_str(line).unwrap();
        let decision = crate::support::decide(&coding, case["command"].as_str().unwrap());
        let is_right = case["routine"] == (decision.outcome == valvegate::decision::Outcome::Allow);
        (!is_right).then(|| format!("{case}: {}", decision.reason))
    });
    assert_none(faults.collect(), 1);
}
