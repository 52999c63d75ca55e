//! Fixes and suggestions allow what they were made for, and nothing else that is not routine.

use crate::support::{allows, decide, policy, preset, seeded};
use serde_json::{Value, json};
use valvegate::advice::suggest::{Suggestion, fix};
use valvegate::decision::Outcome::{self, Allow, Ask, Deny};
use valvegate::log::{entry::Entry, learn::Lesson};
use valvegate::policy::Policy;
use valvegate::request::{Context, Request, RequestKind, Tool};
use valvegate::valves::Valve;

fn fixed_for(before: &Policy, request: &Request, context: &Context) -> Option<Policy> {
    let after = before.with_valves(before.valves().fixed(&fix(before, request, context)?));
    assert_eq!(after.errors(), before.errors(), "{request:?}");
    Some(after)
}

fn fixed(before: &Policy, command: &str) -> Option<Policy> {
    fixed_for(before, &Request::shell(command), &Context::default())
}

fn outcome_after_fix(before: &Policy, command: &str) -> Option<Outcome> {
    fixed(before, command).map(|after| decide(&after, command).outcome)
}

/// A line of the log is a command or a record.
fn learnt(before: &Policy, log: &[Value]) -> (Policy, Suggestion) {
    let mut lesson = Lesson::default();
    for line in log {
        let line = if line.is_string() { json!({ "command": line }) } else { line.clone() }.to_string();
        lesson.learn(before, &Entry::read(&line).ok().unwrap());
    }
    let suggestion = lesson.finish(before);
    let after = before.with_valves(suggestion.valves.clone());
    assert_eq!(after.errors(), before.errors());
    (after, suggestion)
}

fn added(before: &Policy, log: Value) -> Vec<String> {
    let (_, suggestion) = learnt(before, log.as_array().unwrap());
    let shown = suggestion.added.iter().map(|one| format!("{} {} {}", one.valve.name(), one.line, one.count));
    shown.map(|line| line.replace("PERMISSIONS_", "")).collect()
}

#[test]
fn a_fix_allows_its_request_and_not_a_neighbour() {
    let before = policy(json!({ "SHELL_ALLOW_PATTERN": "^(echo|curl)" }));
    let long_copy = format!("cp {} out/", "src/some/long/name.txt ".repeat(20));
    for (command, neighbour) in [
        ("make all", "make install"),
        ("git log -3 | wc -l", "git log"),
        (&long_copy, "cp a b"),
        ("cp src/*.txt out/", "cp src/a.txt out/"),
        ("git commit -m 'fix it'", "git commit -m fix it"),
        ("awk '{ print $1 }' a", "awk '{ print $2 }' a"),
        ("git -C src log", "git -C .. log"),
        ("DRY=1 ./run.sh", "./run.sh"),
        ("uv run pytest", "uv run pytest --pdb"),
        ("in-house-tool check", "in-house-tool wipe"),
        ("ls | xargs wc -l", "ls | xargs rm"),
        ("echo > 'a [1].txt'", "echo > b/a.txt"),
        ("cp a b > log", "cp a b > c"),
        ("echo > /tmp/a", "echo > /tmp/b"),
        ("curl localhost:3000", "curl localhost:3000/admin"),
    ] {
        let after = fixed(&before, command).expect(command);
        assert!(allows(&after, command), "{command}");
        assert!(!allows(&after, neighbour) && allows(&after, "curl example.com"), "{command}");
    }
}

#[test]
fn a_fix_for_what_is_risky_or_unknown_only_asks() {
    let before = preset("safe");
    for command in [
        "rm -rf build",
        "mkdir a && rm b",
        "sudo make install",
        "mkfs /dev/sda",
        "mkfs.minix /dev/sda",
        "reboot",
        "rustup self uninstall",
        "in-house-tool install a",
        "apt install a",
        "dropdb prod",
        "git push --force",
        "cargo publish",
        "git commit -m 'a --no-verify b'",
        "gh api -X DELETE repos/a/b",
        "python -c 'import a, b;  print(a | b)'",
        "uv run python -c 1",
    ] {
        let after = fixed(&before, command).expect(command);
        assert_eq!(decide(&after, command).outcome, Ask, "{command}");
        let is_kept =
            |(name, value): (&String, &Value)| before.valves().entries().any(|old| old == (name, value));
        let changed: Vec<_> =
            after.valves().entries().filter(|entry| !is_kept(*entry)).map(|entry| entry.0).collect();
        assert_eq!(changed, [Valve::ShellAskPattern.name()], "{command}");
    }
}

#[test]
fn some_requests_have_no_fix() {
    let before = policy(json!({ "SHELL_ALLOW_PATTERN": "^echo", "SHELL_DENY_PATTERN": "^halt" }));
    for command in [
        "echo a",
        "halt",
        "$a",
        "git checkout \"$B\"",
        "mv \"$a\" \"$b\"",
        "echo < .env",
        "echo >> ~/.bashrc",
        "echo > ~/a",
        "echo > .git/hooks/pre-commit",
        "cp a AGENTS.md",
        "chmod -R 777 /",
        "curl 169.254.10.20",
    ] {
        assert_eq!(outcome_after_fix(&before, command), None, "{command}");
    }
}

#[test]
fn a_fix_names_a_tool_a_host_or_a_file_where_the_request_was_made() {
    let before = policy(json!({ "ALLOW_MCP": false, "URL_ALLOW_HOSTS": "a.example", "READ_PATHS": "docs/" }));
    let context = Context { directory: Some("/srv/project/web"), ..Context::default() };
    let mcp = |name| RequestKind::Tool(Tool::Mcp { server: "wiki", name });
    for (kind, valve, line) in [
        (RequestKind::Tool(Tool::Custom { name: "get.weather" }), Valve::ToolAllowPattern, r"^get\.weather$"),
        (mcp("find"), Valve::McpAllowPattern, "^wiki/find$"),
        (mcp("deletePage"), Valve::McpAskPattern, "^wiki/deletePage$"),
        (RequestKind::Fetch { urls: vec!["https://b.example/c"] }, Valve::UrlAllowHosts, "b.example"),
        (RequestKind::Write { paths: vec!["a.txt"] }, Valve::WritePaths, "./web/a.txt"),
        (RequestKind::Read { paths: vec!["a.txt"] }, Valve::ReadPaths, "./web/a.txt"),
    ] {
        let after = fixed_for(&before, &kind.into(), &context).expect(line);
        assert_eq!(after.valves().items(valve).last(), Some(line));
    }
}

#[test]
fn a_suggestion_takes_the_least_switches_that_cover_the_log() {
    let before = policy(json!({ "SHELL_ALLOW_PATTERN": "^npm test$", "ALLOW_MCP": false }));
    let tool = |name| json!({ "kind": "mcp", "serverName": "wiki", "toolName": name });
    for (log, expected) in [
        (json!(["ls", "ls", "npm test && git log"]), vec!["ALLOW_READ_ONLY_SHELL true 3"]),
        (json!(["ls", "git add . && git push"]), vec!["ALLOW_CODING_SHELL true 2"]),
        (json!(["mkdir a"]), vec!["ALLOW_CODING_SHELL true 1", "ALLOW_WRITE true 1"]),
        (json!([{ "kind": "write", "fileName": "a" }]), vec!["ALLOW_WRITE true 1"]),
        (json!([{ "kind": "write", "fileName": "a", "cwd": "/etc" }]), vec![]),
        (json!([{ "command": "make", "cwd": "/opt/other" }]), vec![]),
        (json!([tool("find"), tool("delete_page")]), vec!["MCP_ALLOW_PATTERN ^wiki/find$ 1"]),
        (json!(["rm -r build", "dropdb prod", "chmod -R 777 /", "sudo make", "cat .env"]), vec![]),
    ] {
        assert_eq!(added(&before, log.clone()), expected, "{log}");
    }
}

#[test]
fn a_suggestion_does_not_go_from_a_query_to_a_change() {
    let log = ["kubectl get pods", "terraform state list", "gh api repos/a/b"];
    let (after, _) = learnt(&preset("safe"), &log.map(Value::from));
    assert!(log.iter().all(|command| allows(&after, command)));
    for command in ["kubectl apply -f a", "terraform state rm a", "gh api repos/a/b -X DELETE"] {
        assert!(!allows(&after, command), "{command}");
    }
}

#[test]
fn what_is_left_out_is_what_stays_refused() {
    let left_out = |log: &[&str]| {
        let (_, suggestion) = learnt(&preset("safe"), &log.iter().map(|&one| one.into()).collect::<Vec<_>>());
        suggestion.left_out.into_iter().map(|one| (one.why, one.examples, one.count)).collect::<Vec<_>>()
    };
    let deletions = vec!["rm a".to_owned(), "rm b".to_owned()];
    assert_eq!(left_out(&["make", "rm a", "rm b", "rm a"]), [("it deletes files", deletions, 3)]);
    assert_eq!(left_out(&["mkdir a", "rm a"]), []);
}

#[test]
fn what_a_person_declined_keeps_its_outcome() {
    for (asks, outcome) in [(false, Deny), (true, Ask)] {
        let before = policy(json!({ "ASK_WHEN_UNMATCHED": asks }));
        let declined =
            ["make lint", "git add . && git commit -m 'a, b; c'", "echo > src/a.py", "echo > 'b c'"];
        let routine = ["make", "git add .", "echo > src/b.py"];
        let log = [
            declined.map(|command| json!({ "command": command, "answer": false })).as_slice(),
            &routine.map(Value::from),
        ]
        .concat();
        let (after, _) = learnt(&before, &log);
        assert_eq!(declined.map(|command| decide(&after, command).outcome), [outcome; 4]);
        assert_eq!(routine.map(|command| decide(&after, command).outcome), [Allow; 3]);
    }
    let write = |name, answer| json!({ "kind": "write", "fileName": name, "answer": answer });
    assert_eq!(
        added(&preset("safe"), json!([write("a", true), write("b", false)])),
        ["ALLOW_WRITE true 1", "WRITE_PATHS !./b 1"]
    );
    let tool = |answer| json!({ "kind": "custom-tool", "toolName": "pay", "answer": answer });
    assert_eq!(added(&preset("safe"), json!([tool(true)])), ["TOOL_ALLOW_PATTERN ^pay$ 1"]);
    assert_eq!(added(&preset("safe"), json!([tool(true), tool(false)])), [""; 0]);
}

/// The commands in the table's examples and in the cases.
fn known_commands() -> Vec<String> {
    fn collect(value: &Value, is_command: bool, commands: &mut Vec<String>) {
        match value {
            Value::String(text) if is_command && text.len() < 300 => commands.push(text.clone()),
            Value::Array(items) => items.iter().for_each(|item| collect(item, is_command, commands)),
            Value::Object(object) => object.iter().for_each(|(key, inner)| {
                collect(
                    inner,
                    is_command
                        || ["examples", "command", "fullCommandText", "allow", "ask", "deny"]
                            .contains(&key.as_str()),
                    commands,
                )
            }),
            _ => {}
        }
    }
    let files =
        ["src/programs/table", "tests/cases"].iter().flat_map(|folder| std::fs::read_dir(folder).unwrap());
    let mut commands = Vec::new();
    for path in files.map(|file| file.unwrap().path()).chain(["../shared/cases/coding.jsonl".into()]) {
        let Ok(text) = std::fs::read_to_string(&path) else { continue };
        let values: Vec<Value> = match path.extension().and_then(|extension| extension.to_str()) {
            Some("toml") => vec![toml::from_str(&text).unwrap()],
            Some("json") => vec![serde_json::from_str(&text).unwrap()],
            Some("jsonl") => text.lines().map(|line| serde_json::from_str(line).unwrap()).collect(),
            _ => continue,
        };
        values.iter().for_each(|value| collect(value, false, &mut commands));
    }
    commands.sort();
    commands.dedup();
    assert!(commands.len() > 2000, "only {} commands were found", commands.len());
    commands
}

/// The command with a word added, dropped or replaced, or with its quotes taken out.
fn mutated(command: &str, random: &mut fastrand::Rng) -> String {
    const WORDS: &str = "-f --force --hard -D --delete --no-verify --exec=sh -XDELETE --global apply delete rm push \
        publish deploy install / /etc/passwd ~/.bashrc ../other .git/config AGENTS.md .env";
    let mut words: Vec<&str> = command.split(' ').collect();
    let (at, word) =
        (random.usize(..words.len()), random.choice(WORDS.split(' ').collect::<Vec<_>>()).unwrap());
    match random.u8(..8) {
        0 => return command.replace(['"', '\''], ""),
        1 => _ = words.remove(at),
        2..5 => words[at] = word,
        _ => words.insert(at + 1, word),
    }
    words.join(" ")
}

/// Mutations of a command, and the known commands that sort next to it.
fn neighbours(commands: &[String], at: usize, random: &mut fastrand::Rng) -> Vec<String> {
    let near = commands.iter().skip(at.saturating_sub(5)).take(11).cloned();
    near.chain((0..20).map(|_| mutated(&commands[at], random))).collect()
}

/// The words of each action whose outcome is at least this strict, however they are quoted.
fn actions(policy: &Policy, command: &str, least: Outcome) -> Vec<String> {
    let actions = policy.explain(&Request::shell(command), &Context::default()).actions;
    let wanted = actions.iter().filter(|action| action.decision.outcome >= least);
    wanted.map(|action| action.text.replace(['"', '\'', '\\', ' '], "")).collect()
}

fn starting_points() -> [Policy; 4] {
    [policy(json!({})), preset("read-only"), policy(json!({ "WRITE_PATHS": "docs/" })), preset("coding")]
}

#[test]
fn no_fix_approves_another_command_that_is_not_routine() {
    let (rounds, mut random) = seeded(1500);
    let (commands, coding, policies) = (known_commands(), preset("coding"), starting_points());
    let (mut fixes, mut wrong) = (0, Vec::new());
    for _ in 0..rounds {
        let (at, before) = (random.usize(..commands.len()), random.choice(&policies).unwrap());
        let command = &commands[at];
        let Some(after) = fixed(before, command) else { continue };
        let asks = decide(&after, command).outcome == Ask;
        // A line sees only one program's words, so it approves those very words in any command and directory.
        let own = actions(&coding, command, Allow);
        let is_part = |other: &str| actions(&coding, other, Ask).iter().all(|action| own.contains(action));
        for other in neighbours(&commands, at, &mut random) {
            if allows(&after, &other)
                && !allows(before, &other)
                && (asks || other != *command && !is_part(&other))
            {
                wrong.push(format!("the fix for {command:?} approves {other:?}"));
            }
        }
        fixes += 1;
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(fixes > rounds / 4, "only {fixes} fixes were made");
}

#[test]
fn no_suggestion_approves_what_is_not_routine_or_was_declined() {
    let (rounds, mut random) = seeded(1500);
    let (commands, coding, policies) = (known_commands(), preset("coding"), starting_points());
    // Git may work in a bare repository only if the agent cannot write there.
    let without_writes = policy(json!({ "ALLOW_CODING_SHELL": true }));
    let mut approved = 0;
    for _ in 0..rounds / 10 {
        let before = random.choice(&policies).unwrap();
        let places: Vec<usize> = (0..8).map(|_| random.usize(..commands.len())).collect();
        let line = |(index, &at): (usize, &usize)| json!({ "command": commands[at], "answer": index > 1 });
        let (after, _) = learnt(before, &places.iter().enumerate().map(line).collect::<Vec<_>>());
        let is_new = |command: &str| allows(&after, command) && !allows(before, command);
        for (index, &at) in places.iter().enumerate() {
            assert!(index > 1 || !is_new(&commands[at]), "{:?} was declined", commands[at]);
            for other in neighbours(&commands, at, &mut random).iter().filter(|other| is_new(other)) {
                assert!(
                    allows(&coding, other) || allows(&without_writes, other),
                    "{other:?} is approved by {:?}",
                    after.valves()
                );
                approved += 1;
            }
        }
    }
    assert!(approved > rounds, "only {approved} commands were approved");
}
