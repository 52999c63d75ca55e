//! What one command leaves behind for the next in a shell that lasts.

use crate::support::valves;
use serde_json::json;
use valvegate::decision::Outcome::{self, Allow, Deny};
use valvegate::policy::{Places, Policy};
use valvegate::request::{Context, Request, ShellState};
use valvegate::valves::Valves;

/// The outcome of the last command, once the others have been approved.
fn outcome_after(earlier: &[&str], last: &str) -> Outcome {
    let given = valves(&json!({ "ALLOW_CODING_SHELL": true, "ALLOW_WRITE": true }));
    let places = Places { workspace: "/srv/project".into(), home: "/home/agent".into(), ..Places::default() };
    let policy = Policy::new(Ok(given), Ok(Valves::default()), places);
    let shell = Some(ShellState { directories: vec!["/srv/project".into()], variables: Vec::new() });
    let mut context = Context { shell, ..Context::default() };
    for command in earlier {
        let (decision, shell) = policy.evaluate(&Request::shell(command), &context, None);
        assert_eq!(decision.outcome, Allow, "{command}: {}", decision.reason);
        context.shell = shell;
    }
    policy.decide(&Request::shell(last), &context).outcome
}

#[test]
fn an_error_may_have_dropped_the_end_of_a_line() {
    assert_eq!(outcome_after(&["echo \"$OUT\"; cd src || exit"], "touch ../a"), Allow);
    assert_eq!(outcome_after(&[": \"${OUT:?}\"; cd src || exit"], "touch ../a"), Deny);
    assert_eq!(outcome_after(&["set -u", "echo \"$OUT\"; cd src || exit"], "touch ../a"), Deny);
}

#[test]
fn a_directory_that_was_moved_is_not_known() {
    assert_eq!(outcome_after(&["cd src/lib || exit", "mv a b"], "touch ../../a"), Allow);
    assert_eq!(outcome_after(&["cd src/lib || exit", "mv ../lib ../../lib"], "touch ../../a"), Deny);
}

#[test]
fn a_read_only_variable_keeps_its_value() {
    assert_eq!(outcome_after(&["d=../other"], "export d=build; rm -rf $d"), Allow);
    assert_eq!(outcome_after(&["readonly d=../other"], "export d=build; rm -rf $d"), Deny);
}
