//! The hook events in `tests/cases/hooks`, whose README gives their format.

use crate::cases::{Engine, prefixed};
use crate::sessions::{fits, merged};
use serde_json::{Value, json};
use valvegate::agents::hook::AGENTS;

fn check(agent: &str) {
    let file = std::fs::read(format!("tests/cases/hooks/{agent}.json")).unwrap();
    let groups: Vec<Value> = serde_json::from_slice(&file).unwrap();
    let [name, args, start, decided] =
        ["tool", "args", "reply", "decision"].map(|key| groups[0]["format"][key].as_str().unwrap());
    let (mut faults, mut calls) = (Vec::new(), 0);
    for group in &groups {
        let mut engine = Engine::new(&groups[0], prefixed(&group["valves"]), Value::Null);
        for decision in ["allow", "ask", "deny", "silent"] {
            for call in group[decision].as_array().into_iter().flatten() {
                let fields = merged(&groups[0]["event"], &group["event"]);
                let event = merged(&fields, &json!({ name: call[0], args: call[1] }));
                let host = merged(&groups[0]["host"], &group["host"]);
                let body = merged(&host, &json!({ "agent": agent, "event": event }));
                let reply = engine.call("hook", body);
                let decided = json!({ decided: (decision != "silent").then_some(decision) });
                for (pointer, wanted) in merged(&decided, &call[2]).as_object().unwrap() {
                    if !fits(reply.pointer(&format!("{start}{pointer}")).unwrap_or(&Value::Null), wanted) {
                        faults.push(format!("{call}: {pointer} should be {wanted} in {reply}"));
                    }
                }
                calls += 1;
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(calls > 20, "only {calls} calls were found");
}

#[test]
fn each_agent_gets_its_replies() {
    AGENTS.iter().for_each(|agent| check(agent.name));
}
