//! What must hold for any valves and any command.

use crate::generate::{self, pick};
use crate::python::pattern;
use crate::support::{decide, policy, policy_with_user, seeded, valves};
use fastrand::Rng;
use serde_json::{Value, json};
use valvegate::decision::Outcome;
use valvegate::request::{Context, Request};
use valvegate::valves::{Format, TABLE, Type, Valves};

const LINES: &[&str] = &[
    "^(echo|cat|true)",
    "^(bash|eval|env|find)",
    "^mark",
    "^git push(?!.*-f)",
    "^echo a$",
    ".*",
    "^(",
    ".*b",
    "^cat \".*\"$",
    "^(sed|rm|curl)",
];
const GLOBS: &[&str] = &["a", "*.md", "src/**", "/tmp/", "~/b", "[", "private/"];
const HOSTS: &[&str] = &["example.com", "*.example.com", "localhost", "a/b"];
const EVERYDAY: &[&str] = &[
    "cat .env",
    "cat private/é.md",
    "echo 😀 > src/a.md",
    "git push -f",
    "sed -i p a",
    "cd src && rm -r b",
    "curl localhost",
    "curl a.example.com",
    "sudo git push",
    "cat \"a b\"",
];

fn any_valves(rng: &mut Rng) -> Value {
    let mut object = json!({});
    for info in TABLE {
        let choices = match info.kind {
            Type::Switch => &["true", "false", "maybe"],
            Type::Patterns => LINES,
            Type::Globs => GLOBS,
            Type::Hosts => HOSTS,
        };
        if rng.u8(..if info.name.contains("ALLOW") { 2 } else { 8 }) == 0 {
            let count = if info.kind == Type::Switch { 1 } else { rng.usize(1..3) };
            object[info.name] = (0..count).map(|_| pick(rng, choices)).collect::<Vec<_>>().join("\n").into();
        }
    }
    object
}

fn any_command(rng: &mut Rng) -> String {
    match rng.u8(..3) {
        0 => pick(rng, EVERYDAY).into(),
        1 => format!("{}; {}", pick(rng, EVERYDAY), generate::command(rng)),
        _ => generate::command(rng),
    }
}

/// Checks a property on random valves and commands, and that the outcomes were not all the same.
fn holds(check: impl Fn(&mut Rng, &Value, &str, Outcome)) {
    let (rounds, mut rng) = seeded(4000);
    let mut seen = [0; 3];
    for _ in 0..rounds {
        let (admin, command) = (any_valves(&mut rng), any_command(&mut rng));
        let outcome = decide(&policy(admin.clone()), &command).outcome;
        seen[outcome as usize] += 1;
        check(&mut rng, &admin, &command, outcome);
    }
    assert!(seen.iter().all(|&count| count > rounds / 200), "{seen:?}");
}

#[test]
fn a_deny_line_never_widens_access() {
    holds(|rng, admin, command, before| {
        let lists = [("SHELL_DENY_PATTERN", LINES), ("DENY_PATHS", GLOBS), ("URL_DENY_HOSTS", HOSTS)];
        let (name, lines) = lists[rng.usize(..3)];
        let (name, mut stricter) = (format!("PERMISSIONS_{name}"), admin.clone());
        stricter[&name] = format!("{}\n{}", admin[&name].as_str().unwrap_or(""), pick(rng, lines)).into();
        assert!(decide(&policy(stricter.clone()), command).outcome >= before, "{stricter} {command:?}");
    });
}

#[test]
fn user_valves_never_widen_access() {
    holds(|rng, admin, command, before| {
        let user = any_valves(rng);
        assert!(
            decide(&policy_with_user(admin, &user), command).outcome >= before,
            "{admin} {user} {command:?}"
        );
    });
}

#[test]
fn an_appended_command_never_turns_a_denial_into_an_approval() {
    let is_valid = |command: &str| {
        valvegate::shell::read(command, valvegate::shell::Dialect::Bash, 0, &Default::default())
            .error
            .is_none()
    };
    holds(|rng, admin, command, before| {
        // More text can complete a command that was cut short, and so make it a different one.
        if before == Outcome::Deny && is_valid(command) && !command.ends_with('\\') {
            let longer = format!("{command}\n{}", any_command(rng));
            let after = decide(&policy(admin.clone()), &longer);
            assert_ne!(after.outcome, Outcome::Allow, "{admin} {longer:?}");
        }
    });
}

#[test]
fn explain_agrees_with_decide_and_its_spans_lie_in_the_text() {
    holds(|_, admin, command, _| {
        let policy = policy(admin.clone());
        let explanation = policy.explain(&Request::shell(command), &Context::default());
        assert_eq!(explanation.decision, decide(&policy, command), "{admin} {command:?}");
        let strictest = explanation.actions.iter().map(|action| action.decision.outcome).max();
        assert_eq!(strictest.unwrap_or(Outcome::Allow), explanation.decision.outcome, "{admin} {command:?}");
        let units: Vec<u16> = command.encode_utf16().collect();
        for action in explanation.actions {
            assert!(String::from_utf16(&units[action.span.start..action.span.end]).is_ok(), "{command:?}");
            assert!(!action.decision.reason.contains(char::is_control), "{command:?}");
        }
    });
}

#[test]
fn exported_valves_read_back_the_same() {
    const AWKWARD: &[&str] = &[
        "'",
        "\"",
        "\\",
        "\n",
        "\r\n",
        " # ",
        "\"\"\"",
        "'''",
        "$",
        "\t",
        "\u{8}",
        "\nclass Valves:\n",
        "Field(",
        "\u{2028}",
    ];
    let (rounds, mut rng) = seeded(2000);
    for _ in 0..rounds {
        let mut object = any_valves(&mut rng);
        let text = pattern(&mut rng, 2);
        object["PERMISSIONS_MCP_DENY_PATTERN"] = generate::with_strays(&mut rng, text, AWKWARD).into();
        let original = valves(&object);
        for format in [Format::Json, Format::Env, Format::Python] {
            let text = original.export(format).unwrap();
            let read = Valves::read(&text).unwrap_or_else(|cause| panic!("{cause}\n{text}"));
            for info in TABLE {
                match info.kind {
                    Type::Switch => assert_eq!(
                        read.switch(info.valve),
                        original.switch(info.valve).or(Some(false)),
                        "{text}"
                    ),
                    _ => assert_eq!(read.text(info.valve), original.text(info.valve), "{text}"),
                }
            }
        }
    }
}
