//! The cases in `tests/cases`, which also run through the package and in the browser.

use crate::support::policy_with_user;
use serde_json::Value;
use valvegate::decision::Outcome;
use valvegate::request::{Context, Field, Request};

fn field(value: &Value) -> Field<'_> {
    match value {
        Value::Null | Value::Bool(false) => Field::Absent,
        Value::String(text) => Field::Text(text),
        _ => Field::Other,
    }
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn request(json: &Value) -> Request<'_> {
    if let Value::String(command) = json {
        return Request::shell(command);
    }
    let edited = items(&json["fileEdits"]).flat_map(|edit| [&edit["before"]["path"], &edit["after"]["path"]]);
    Request {
        kind: field(&json["kind"]),
        full_command_text: field(&json["fullCommandText"]),
        command: field(&json["command"]),
        shell_type: field(&json["shellType"]),
        path: field(&json["path"]),
        glob: field(&json["glob"]),
        file_name: field(&json["fileName"]),
        url: field(&json["url"]),
        redirected_from: field(&json["redirectedFrom"]),
        server_name: field(&json["serverName"]),
        tool_name: field(&json["toolName"]),
        managed_approval_required: field(&json["managedApprovalRequired"]),
        request_sandbox_bypass: field(&json["requestSandboxBypass"]),
        other_paths: edited
            .chain([&json["resolvedPath"]])
            .map(field)
            .filter(|path| *path != Field::Absent)
            .collect(),
        environment_variables: items(&json["environmentVariables"]).map(field).collect(),
    }
}

#[test]
fn every_case_gets_its_outcome() {
    let (mut count, mut wrong) = (0, Vec::new());
    for file in std::fs::read_dir("tests/cases").unwrap() {
        let groups: Value = serde_json::from_slice(&std::fs::read(file.unwrap().path()).unwrap()).unwrap();
        for group in items(&groups) {
            let policy = policy_with_user(&group["valves"], &group["userValves"]);
            for (name, expected) in
                [("allow", Outcome::Allow), ("ask", Outcome::Ask), ("deny", Outcome::Deny)]
            {
                for case in items(&group[name]) {
                    let decision = policy.decide(&request(case), &Context::default());
                    wrong.extend(
                        (decision.outcome != expected)
                            .then(|| format!("{case} should be {name}: {}", decision.reason)),
                    );
                    count += 1;
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(count > 400, "only {count} cases were found");
}
