//! The cases in `tests/cases`, which also run through the package and in the browser.

use crate::support::policy_with_user;
use serde_json::Value;
use valvegate::agents::copilot::request::PermissionRequest;
use valvegate::decision::Outcome;
use valvegate::request::Context;

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn request(json: &Value) -> PermissionRequest {
    json.as_str().map_or_else(|| PermissionRequest::from_value(json.clone()), PermissionRequest::shell)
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
                    let decision = policy.decide(&request(case).to_request(), &Context::default());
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
