//! The sessions in `tests/cases/sessions`, whose README gives their format.

use crate::cases::{Engine, prefixed};
use serde_json::{Value, json};

pub fn merged(first: &Value, second: &Value) -> Value {
    let fields = [first, second].into_iter().filter_map(Value::as_object).flatten();
    fields.map(|(name, value)| (name.clone(), value.clone())).collect()
}

pub fn fits(found: &Value, wanted: &Value) -> bool {
    match (found, wanted) {
        (Value::String(text), Value::String(part)) => text.contains(part),
        (_, Value::String(part)) => found.to_string().contains(part),
        _ => found == wanted,
    }
}

fn faults_of(session: &Value) -> Vec<String> {
    let user_valves = prefixed(&session["userValves"]);
    let mut engine = Engine::new(session, prefixed(&session["valves"]), user_valves.clone());
    let (mut name, mut state, mut faults) = (0, Value::Null, Vec::new());
    for (at, step) in session["steps"].as_array().unwrap().iter().enumerate() {
        if let Some(valves) = step.get("valves") {
            engine.compile(session, prefixed(valves), user_valves.clone());
        }
        name += usize::from(step["restart"] == true);
        let host = json!({ "session": name.to_string(), "settings": session["settings"], "state": state });
        let mut event = merged(step, &host);
        for hook in ["hook", "prompt"].into_iter().filter(|hook| step.get(hook).is_some()) {
            event[hook] = merged(&session["input"], &step[hook]);
        }
        let answer = engine.call("session", event);
        state = answer.get("state").cloned().unwrap_or(state);
        for (pointer, wanted) in step["expect"].as_object().unwrap() {
            if !fits(answer.pointer(pointer).unwrap_or(&Value::Null), wanted) {
                faults.push(format!(
                    "{} step {}: {pointer} should be {wanted} in {answer}",
                    session["why"],
                    at + 1
                ));
            }
        }
    }
    faults
}

#[test]
fn every_session_gets_its_steps() {
    let paths = std::fs::read_dir("tests/cases/sessions").unwrap().map(|file| file.unwrap().path());
    let files = paths.filter(|path| path.extension().is_some_and(|extension| extension == "json"));
    let read = |path| serde_json::from_slice::<Vec<Value>>(&std::fs::read(path).unwrap()).unwrap();
    let sessions: Vec<Value> = files.flat_map(read).collect();
    let faults: Vec<String> = sessions.iter().flat_map(faults_of).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(sessions.len() > 30, "only {} sessions were found", sessions.len());
}
