//! What each user's agent is given on an Open WebUI server.

use crate::cases::Engine;
use serde_json::{Value, json};

fn call(name: &str, valves: Value, more: Value) -> Value {
    let disk = json!({ "/data/.copilot/session-state/old/events.jsonl": "" });
    let mut facts = json!({
        "userId": "ann", "role": "user", "sessionId": "chat", "data": "/data", "server": "/app", "log": "/log",
        "directory": "/data/copilot_workspace/ann/chat", "homes": ["/data/.copilot"],
    });
    facts.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    Engine::new(&json!({ "disk": disk }), valves, Value::Null).call(name, facts)
}

#[test]
fn a_user_gets_only_their_own_conversations() {
    for (id, owner, given, claims) in [
        ("old", "ann", "old", false),
        ("old", "bob", "ann_old", false),
        ("old", "", "ann_old", false),
        ("new", "", "new", true),
        ("local:a", "", "ann_local-a", false),
        ("default", "", "ann_default", false),
        ("bob_default", "ann", "ann_bob-default", false),
        ("..", "", "ann_--", false),
    ] {
        let answer = call("openWebUISession", json!({}), json!({ "sessionId": id, "owner": owner }));
        assert_eq!((&answer["settings"]["sessionId"], &answer["claims"]), (&json!(given), &json!(claims)));
    }
}

#[test]
fn a_runtime_gets_only_ordinary_variables_of_the_server() {
    let names = ["PATH", "https_proxy", "GH_TOKEN", "UV_PUBLISH_TOKEN", "REDIS_URL", "WEBUI_SECRET_KEY"];
    let without = |valves, settings| {
        call("openWebUIRuntime", valves, json!({ "variables": names, "settings": settings }))["without"]
            .clone()
    };
    assert_eq!(without(json!({}), json!({})), json!(names[3..]));
    assert_eq!(without(json!({}), json!({ "GUARD_VARIABLES": "A, UV_PUBLISH_TOKEN" })), json!(names[4..]));
    assert_eq!(without(json!({ "PERMISSIONS_ALLOW_SECRETS": true }), json!({})), json!([]));
}

#[test]
fn a_runtime_that_users_share_gets_no_users_temporary_folder() {
    let temp = |facts| call("openWebUIRuntime", json!({}), facts)["temp"].clone();
    assert_eq!(temp(json!({})), "/data/valvegate/tmp/ann");
    assert_eq!(temp(json!({ "directory": "/data/copilot_workspace" })), Value::Null);
}
