//! Mistakes in names, lines and files, their fixes, and the sound valves next to them.

use crate::support::{policy, seeded};
use serde_json::{Value, json};
use valvegate::decision::Outcome;
use valvegate::policy::Policy;
use valvegate::request::{Context, Request, RequestKind, Tool};
use valvegate::valves::{Format, PREFIX, TABLE, Type, Valve, Valves};

fn compiled(valves: Valves) -> Policy {
    policy(json!({})).with_valves(valves)
}

/// The valves after each error's fix in turn.
fn mended(mut valves: Valves) -> Valves {
    for _ in 0..12 {
        let Some(error) = compiled(valves.clone()).errors().into_iter().next() else { return valves };
        valves = valves.fixed(error.fix.as_ref().unwrap_or_else(|| panic!("no fix: {error:?}")));
    }
    panic!("the fixes do not end: {valves:?}")
}

/// Whether one ordinary request of each kind is denied.
fn denials(valves: &Valves) -> [bool; 5] {
    let policy = compiled(valves.clone());
    let requests = [
        Request::shell("true"),
        RequestKind::Read { paths: vec!["q"] }.into(),
        RequestKind::Write { paths: vec!["q"] }.into(),
        RequestKind::Fetch { urls: vec!["https://q.example"] }.into(),
        RequestKind::Tool(Tool::Mcp { server: "q", name: "q" }).into(),
    ];
    requests.map(|request| policy.decide(&request, &Context::default()).outcome == Outcome::Deny)
}

/// Rows of `mistake => its repair`, or of a sound value alone, under the name of their valve.
#[test]
fn lines_are_repaired_and_their_sound_neighbours_pass() {
    let (mut valve, mut wrong) = (Valve::AllowAll, Vec::new());
    for row in include_str!("lines.txt").lines().filter(|row| !row.is_empty()) {
        if let Some(named) = Valve::named(row) {
            valve = named;
            continue;
        }
        let (typed, expected) = row.split_once("  =>  ").unwrap_or((row, row));
        let valves = mended(Valves::from_iter([(valve.name(), typed.replace('¶', "\n").into())]));
        let got = valves.text(valve).unwrap().replace('\n', "¶");
        wrong.extend((got != expected).then(|| format!("{typed}  =>  {got}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_near_name_denies_and_is_renamed() {
    let names = [
        (
            Valve::ShellDenyPattern,
            "PERMISSION_SHELL_DENY_PATTERN PERMISIONS_SHELL_DENY_PATTERN SHELL_DENY_PATTERN shellDenyPattern \
            PERMISSIONS_SHELL_BLOCK_PATTERN PERMISSIONS_SHELL_DENYLIST PERMISSIONS_DENY_COMMANDS PERMISSIONS_SHEL_DNY_PATERN \
            permissions.shell-deny-pattern VALVEGATE_SHELL_DENY_PATTERN PERMISSIONS_SHELL_DENY_PATTERN_2 PERMISSIONS_DENY_PATTERN \
            PERMISSIONSSHELLDENYPATTERN COPILOT_PERMISSIONS_SHELL_DENY_PATTERN COPILOT_SHELL_DENY_PATTERN PERMISSIONS_SHELL_PATTERN",
        ),
        (
            Valve::ShellAskPattern,
            "PERMISSIONS_SHELL_CONFIRM_PATTERN PERMISSIONS_SHELL_AKS_PATTERN PERMISSIONS_SHELL_ASX_PATTERN",
        ),
        (
            Valve::DenyPaths,
            "DENY_PATHS PERMISSIONS_DENY_PATH PERMISSIONS_DENIED_FILES permissionsDenyPaths PERMS_DENY_PATHS DENY_PAHTS",
        ),
        (Valve::UrlDenyHosts, "PERMISSIONS_URL_DENY_HOST PERMISSIONS_BLOCKED_DOMAINS URL_DENY_HOSTS"),
        (
            Valve::McpDenyPattern,
            "PERMISSIONS_MPC_DENY_PATTERN PERMISSIONS_TOOL_DENY_PATTERN MCP_DENY_PATTERN",
        ),
    ];
    for (valve, name) in
        names.iter().flat_map(|(valve, names)| names.split_whitespace().map(move |name| (*valve, name)))
    {
        let valves =
            Valves::from_object(&json!({ name: "b", valve.name(): "a", "PERMISSIONS_ALLOW_ALL": true }));
        assert!(denials(&valves).contains(&true), "{name}");
        let exported = Valves::read(&valves.export(Format::Json).unwrap()).unwrap();
        assert_eq!(mended(exported).text(valve), Ok("a\nb"), "{name}");
    }
}

#[test]
fn unrelated_settings_and_secrets_are_dropped() {
    let names = "GH_TOKEN ALLOWED_HOSTS CORS_ALLOW_ORIGIN EXCLUDE_KEYWORDS ENABLE_MCP_SERVER ENABLE_MCP READ_ONLY DENO_PATH \
        REAL_PATH PATH SHELL BLOCKED_WORDS USER_PERMISSIONS_CHAT_DELETE USER_PERMISSIONS_WORKSPACE_TOOLS_ACCESS DISABLED_SKILLS \
        NGINX_DENY_PATHS BLOCK_SIZE LOG_PATH DENY_MESSAGE permissions";
    for name in names.split_whitespace() {
        for value in [json!("a"), json!(true), json!(false)] {
            assert!(Valves::from_object(&json!({ name: value })).is_empty(), "{name}: {value}");
        }
    }
    let secrets = json!({ "PERMISSIONS_API_TOKEN": "a", "PERMISSIONS_CLIENT_SECRET": "a", "PERMISSIONS_HOOK": "https://a.test/b" });
    assert!(Valves::from_object(&secrets).is_empty());
}

#[test]
fn a_doubtful_file_denies_what_the_valve_governs() {
    let shell = [true, false, false, false, false];
    let files = [
        ("@SHELL_DENY_PATTERN=^a\n@SHELL_DENY_PATTERN=^b", shell, json!({ "SHELL_DENY_PATTERN": "^a\n^b" })),
        ("@SHELL_DENY_PATTERN=^a\n  b -c", shell, json!({ "SHELL_DENY_PATTERN": "^a\nb -c" })),
        ("@SHELL_DENY_PATTERN='^a'\n\n^b", shell, json!({ "SHELL_DENY_PATTERN": "^a\n^b" })),
        ("if prod:\n    @SHELL_DENY_PATTERN = '^a'\nA = 1", shell, json!({ "SHELL_DENY_PATTERN": "^a" })),
        ("if [ $A ]; then\nexport @ALLOW_SHELL=1\nfi", shell, json!({ "ALLOW_SHELL": false })),
        ("[a]\n@SHELL_ALLOW_PATTERN=^a\n[b]\nB=1", shell, json!({ "SHELL_ALLOW_PATTERN": "# ^a" })),
        ("@ALLOW_MPC=false", [false, false, false, false, true], json!({ "ALLOW_MCP": false })),
        ("@ALLOW_URL=false", [false, false, false, true, false], json!({ "URL_DENY_HOSTS": "*" })),
        ("@DENYLIST=^a", [true; 5], json!({ "SHELL_DENY_PATTERN": "^a" })),
        ("@ALLOW_URL=true", [false; 5], json!({})),
    ];
    for (text, denied, fixed) in files {
        let valves = Valves::read(&format!("@ALLOW_ALL=1\n{text}").replace('@', PREFIX)).unwrap();
        assert_eq!(denials(&valves), denied, "{text}");
        let mut expected = crate::support::valves(&fixed);
        expected.set(Valve::AllowAll.name(), true.into());
        assert_eq!(mended(valves), expected, "{text}");
    }
    for text in [
        r#"{ "@DENY_PATHS": "a", "@DENY_PATHS": "b" }"#,
        r#"{ "@DENY_PATHS": "a", "env": { "@DENY_PATHS": ["b"] } }"#,
    ] {
        let valves = Valves::read(&text.replace('@', PREFIX)).unwrap();
        assert!(denials(&valves)[1], "{text}");
        assert_eq!(mended(valves).text(Valve::DenyPaths), Ok("a\nb"));
    }
}

fn misspelt(name: &str, random: &mut fastrand::Rng) -> String {
    let (mut letters, at) = (name.as_bytes().to_vec(), random.usize(..name.len() - 1));
    match random.usize(..5) {
        0 => drop(letters.remove(at)),
        1 => letters.swap(at, at + 1),
        2 => letters.insert(at, letters[at]),
        3 => letters[at] = random.u8(b'A'..=b'Z'),
        _ => drop(letters.drain(..PREFIX.len())),
    }
    String::from_utf8(letters).unwrap()
}

/// Whatever valve the fix chooses, the result approves no more than the right name would have.
#[test]
fn a_rename_keeps_type_direction_and_both_values() {
    let (rounds, mut random) = seeded(3000);
    for _ in 0..rounds {
        let info = TABLE[random.usize(..TABLE.len())];
        let name = misspelt(info.name, &mut random);
        let values: [Value; 2] = if info.kind == Type::Switch {
            [random.bool().into(), random.bool().into()]
        } else {
            ["a".into(), "b".into()]
        };
        if name == info.name {
            continue;
        }
        let valves = Valves::from_object(&json!({ info.name: values[0], &name: values[1] }));
        let fixed = mended(valves);
        let others: Vec<_> = fixed.entries().filter(|(key, _)| *key != info.name).collect();
        if info.valve.restricts() {
            assert!(fixed.text(info.valve) == Ok("a\nb") && others.is_empty(), "{name}: {fixed:?}");
        } else if info.kind == Type::Switch {
            assert!(fixed.switch(info.valve) == Some(false) || values[0] == true, "{name}: {fixed:?}");
        } else {
            assert!(fixed.text(info.valve).unwrap().starts_with('a'), "{name}: {fixed:?}");
        }
        let grants =
            |(key, value): &(&String, &Value)| !Valve::named(key).unwrap().restricts() && **value != false;
        assert!(!others.iter().any(grants), "{name}: {fixed:?}");
    }
}

/// Random lines: the fixes end, keep the sound line beside them, and never empty a list.
#[test]
fn a_fix_never_lifts_a_list() {
    let pieces: Vec<&str> =
        r#"rm¦git push¦a.test¦src/¦ ¦,¦;¦|¦\|¦&&¦*¦.*¦(¦)¦[¦]¦{¦}¦^¦$¦\¦\\b¦ # ¦"¦!¦/¦- ¦Bash(¦é¦>"#
            .split('¦')
            .collect();
    let lists: Vec<_> = TABLE.iter().filter(|info| info.valve.restricts()).collect();
    let (rounds, mut random) = seeded(3000);
    for _ in 0..rounds {
        let valve = lists[random.usize(..lists.len())].valve;
        let line: String = (0..random.usize(1..6)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let fixed = mended(Valves::from_iter([(valve.name(), format!("kept.test\n{line}").into())]));
        assert_eq!(fixed.items(valve).next(), Some("kept.test"), "{line}");
        for word in
            ["rm", "git push", "src"].into_iter().filter(|word| line.contains(word) && !line.contains('#'))
        {
            let is_kept = |value: &Value| word.split(' ').all(|part| value.as_str().unwrap().contains(part));
            assert!(fixed.entries().any(|(_, value)| is_kept(value)), "{} {line}: {fixed:?}", valve.name());
        }
    }
}

#[test]
fn an_exception_in_a_list_that_has_none_moves_to_the_deny_list() {
    let lists = [
        (Valve::UrlAllowHosts, "*.example.com", Valve::UrlDenyHosts, "a.example.com"),
        (Valve::ShellAllowPattern, "^git", Valve::ShellDenyPattern, "^git push"),
    ];
    for (list, item, denying, exception) in lists {
        let valves = mended(Valves::from_iter([(list.name(), format!("{item}\n!{exception}").into())]));
        assert_eq!(valves.text(denying), Ok(exception));
    }
}
