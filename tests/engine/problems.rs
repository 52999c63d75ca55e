use crate::support::{decide, policy};
use serde_json::{Value, json};
use valvegate::decision::Outcome;
use valvegate::valves::{PRESETS, Severity, Valves};

/// The valves have one problem, at this text of its valve, and its fix leaves none of that kind.
fn has_problem(valves: Value, severity: Severity, words: &str, marked: &str) {
    let policy = policy(valves);
    let [problem] = &policy.problems()[..] else { panic!("{:?}", policy.problems()) };
    assert_eq!(problem.severity, severity);
    assert!(format!("{} {}", problem.message, problem.help).contains(words), "{problem:?}");
    let value = policy.valves().entries().find(|entry| Some(entry.0) == problem.valve.as_ref()).unwrap().1;
    let units: Vec<u16> = value.as_str().unwrap_or("").encode_utf16().collect();
    assert_eq!(String::from_utf16_lossy(&units[problem.span.start..problem.span.end]), marked);
    let fixed = policy.valves().fixed(problem.fix.as_ref().unwrap());
    assert_eq!(policy.with_valves(fixed).problems(), []);
}

#[test]
fn errors_have_a_span_and_a_fix() {
    let error = |valves, words, marked| has_problem(valves, Severity::Error, words, marked);
    error(json!({ "SHELL_ALLOW_PATTERN": "^echo 😀\n  ^(ls" }), "a `(` is not closed", "(");
    error(json!({ "SHELL_DENY_PATTERN": r"^(a)\1" }), "unsupported pattern: it has a back-reference", r"\1");
    error(json!({ "SHELL_DENY_PATTERN": "^rm\u{8}" }), "backspace", "^rm\u{8}");
    error(json!({ "SHELL_DENY_PATTERN": "a{99999}" }), "limit of 50,000 states", "a{99999}");
    error(json!({ "SHELL_ASK_PATTERN": "^git\u{a0}push" }), "no-break", "^git\u{a0}push");
    error(json!({ "SHELL_ALOW_PATTERN": "^ls" }), "did you mean PERMISSIONS_SHELL_ALLOW_PATTERN?", "");
    error(json!({ "WRITE_ALLOW": true }), "did you mean PERMISSIONS_ALLOW_WRITE?", "");
    error(json!({ "ALLOW_WRITE": "sure" }), "neither on nor off", "sure");
    error(json!({ "DENY_PATHS": ["a", 1] }), "must be a string", "");
    error(json!({ "DENY_PATHS": "a, b[, c" }), "every read and write is denied", "b[");
    error(json!({ "URL_DENY_HOSTS": "a.test:x" }), "invalid host", "a.test:x");
    error(json!({ "URL_ALLOW_HOSTS": "a.test, b.test/docs" }), "a host alone", "b.test/docs");
}

#[test]
fn warnings_have_a_span_and_a_fix() {
    let warning = |valves, words, marked| has_problem(valves, Severity::Warning, words, marked);
    warning(json!({ "MCP_ALLOW_PATTERN": "^a/" }), "idle while PERMISSIONS_ALLOW_MCP is on", "^a/");
    warning(json!({ "WRITE_PATHS": "a", "ALLOW_ALL": true }), "idle", "a");
    warning(json!({ "SHELL_ALLOW_PATTERN": "^ls\n^python3" }), "runs arbitrary code", "^python3");
    warning(json!({ "SHELL_ALLOW_PATTERN": "^npm test" }), "project's own scripts", "^npm test");
    warning(json!({ "SHELL_ALLOW_PATTERN": "^(?!rm)" }), "programs that it does not name", "^(?!rm)");
    warning(json!({ "SHELL_ALLOW_PATTERN": r"^ls \| wc" }), "shell operator", r"^ls \| wc");
    assert_eq!(policy(json!({ "WRITE_PATHS": "/opt/", "ALLOW_WRITE": true })).problems(), []);
}

#[test]
fn sound_valves_have_no_problems() {
    for (name, ..) in PRESETS.iter().filter(|preset| preset.0 != "dev") {
        assert_eq!(policy(json!({})).with_valves(Valves::preset(name).unwrap()).problems(), [], "{name}");
    }
    assert_eq!(
        policy(json!({ "SHELL_ALLOW_PATTERN": "^python -m json\\.tool\n^ls[^|;&]*$" })).problems(),
        []
    );
}

#[test]
fn a_broken_line_leaves_the_others_working() {
    let policy = policy(json!({ "SHELL_ALLOW_PATTERN": "^(cat\n^ls" }));
    assert_eq!(
        [decide(&policy, "ls").outcome, decide(&policy, "cat").outcome],
        [Outcome::Allow, Outcome::Deny]
    );
}
