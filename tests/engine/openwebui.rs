//! What each user's agent is given on an Open WebUI server.

use crate::cases::{Engine, prefixed};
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

const OWN: &str = "/data/copilot_workspace/ann/chat";

/// One user's session on a server that holds another user's files.
struct Site {
    engine: Engine,
    admitted: Value,
    log: Vec<Value>,
    scope: Value,
}

impl Site {
    fn new(valves: &Value, role: &str, settings: Value) -> Self {
        let disk = json!({
            "/data/copilot_workspace/ann/chat/a.txt": "", "/data/copilot_workspace/ann/chat/s.sh": "",
            "/data/copilot_workspace/ann/chat/.env": "", "/data/copilot_workspace/bob/talk/diary.txt": "",
            "/data/uploads/1_diary.txt": "", "/var/log/d.jsonl.1": "", "/var/log/other": "",
            "/data/skills/shared/tea/.owui_id": "1", "/data/skills/shared/tea/brew.py": "",
            "/data/skills/shared/tea/brew.sh": "", "/data/skills/shared/tea/SKILL.md": "",
            "/data/skills/shared/plot/.owui_id": "2", "/data/skills/shared/plot/SKILL.md": "---\nname: \"The plot\"\n",
        });
        let group = json!({ "disk": disk, "options": { "workspace": null } });
        let mut engine = Engine::new(&group, prefixed(valves), Value::Null);
        let facts = json!({
            "userId": "ann", "role": role, "sessionId": "chat", "owner": "ann", "data": "/data", "server": "/app",
            "log": "/var/log/d.jsonl", "directory": OWN, "homes": ["/data/.copilot"], "settings": settings,
            "skills": ["/data/skills/shared"], "skillIds": ["1"], "tools": ["manage_skills", "search"],
            "sdk": { "version": "1.0.28", "isPython": true },
        });
        let admitted = engine.call("openWebUISession", facts);
        Self { engine, admitted, log: Vec::new(), scope: Value::Null }
    }

    fn step(&mut self, tool: &str, args: Value) -> Value {
        let hook = json!({ "toolName": tool, "toolArgs": args, "workingDirectory": OWN, "toolCallId": "1" });
        let event =
            json!({ "session": "a", "settings": self.admitted["settings"], "hook": hook, "tools": [] });
        let step = self.engine.call("session", event);
        self.scope = step["scope"].clone();
        self.log.extend(step.get("record").cloned());
        step
    }

    fn bash(&mut self, command: &str) -> Value {
        self.step("bash", json!({ "command": command }))
    }

    /// Each line is a command. An empty `reason` demands that it runs.
    #[track_caller]
    fn expect(&mut self, reason: &str, commands: &str) {
        let fault = |command: &str| {
            let step = self.bash(command.trim());
            let is_right = step["need"].is_null()
                && step["refusal"]
                    .as_str()
                    .map_or(reason.is_empty(), |text| !reason.is_empty() && text.contains(reason));
            (!is_right).then(|| format!("{command}: {} {}", step["refusal"], step["need"]))
        };
        let faults: Vec<_> = commands.lines().filter_map(fault).collect();
        assert!(faults.is_empty(), "should say {reason:?}:\n{}", faults.join("\n"));
    }
}

fn coding() -> Value {
    json!({ "ALLOW_CODING_SHELL": true, "ALLOW_WRITE": true, "ASK_WHEN_UNMATCHED": true })
}

const ORDINARY: &str = "cat a.txt *.txt | sort > b.txt
    set -e; mkdir -p d && cp a.txt d/ && mv b.txt c.txt && rm c.txt
    sed -i s/a/b/ a.txt; tar czf a.tgz a.txt; ls -R; find . -name '*.txt'
    for f in *.txt; do [ -f \"$f\" ] && wc -l \"$f\"; done
    test -d /data/copilot_workspace/ann/chat; git status; pgrep node; cat /proc/cpuinfo /var/log/other
    bash -c 'touch a.txt'
    echo steps > /data/.copilot/session-state/chat/plan.md
    cat /data/skills/shared/tea/SKILL.md /data/valvegate/images/ann/image_0.png
    python3 /data/skills/shared/tea/brew.py a.txt
    bash /data/skills/shared/tea/brew.sh
    /data/skills/shared/tea/brew.sh --strong
    cd /data/skills/shared/tea && python3 brew.py";

const CODE: &str = "bash s.sh
    ./s.sh
    . ./s.sh
    ./cat a.txt
    npm test
    make
    python3 -c 'print(1)'
    timeout 5 node a.js
    git commit -m a
    ln -s /usr d
    tar xf a.tar
    as a.s
    compgen -f /
    ls /proc/12/cwd/
    ls -l /proc/*/cwd
    wc --files0-from=a.txt
    md5sum -c a.txt
    file -f a.txt
    du --files0-from=a.txt
    awk -f s.sh a.txt
    PATH=.:$PATH cat a.txt
    cat /data/skills/shared/tea/$(cat a.txt)
    sed \"$(cat a.txt)\" a.txt
    cd \"$(cat a.txt)\" && ls
    find . -name a.txt -exec sh s.sh ';'
    bash /data/skills/shared/tea/SKILL.md
    node /data/skills/shared/tea/SKILL.md/
    python3 -i /data/skills/shared/tea/brew.py
    PYTHONPATH=. python3 /data/skills/shared/tea/brew.py
    export BASH_ENV=s.sh; bash /data/skills/shared/tea/brew.sh";

const FOREIGN: &str = "cat ../../bob/talk/diary.txt
    cat /data/uploads/*
    echo ../../*/*/d*
    echo /d*/*/bob/*/none*
    find / -name diary.txt -exec cat {} +
    grep -r a / --include=none
    test -e ../../bob/talk/diary.txt
    [ -e ../../bob/talk/none ]
    [[ ../../bob/talk/none -nt a.txt ]]
    ps -eo args
    pgrep -af a
    pgrep -f a
    top -bn1
    lsof
    cat /proc/1/cmdline
    cd /app && ls ../*/uploads/none*
    cat /dat$(whoami)/webui.db
    head /var/log/d.jsonl.1
    cat /var/log/*
    cat /data/valvegate/images/bob/image_0.png
    cat /data/skills/shared/plot/SKILL.md
    cat /data/skills/shared/later/SKILL.md";

#[test]
fn a_user_does_ordinary_work_and_reaches_nothing_of_others() {
    let by_pattern = json!({ "SHELL_ALLOW_PATTERN": "^(bash|npm|python3)\\b", "ALLOW_CODING_SHELL": true, "ALLOW_WRITE": true });
    for (valves, settings) in [
        (coding(), json!({})),
        (coding(), json!({ "GUARD_USERS_APPROVE": true })),
        (json!({ "ALLOW_SHELL": true }), json!({})),
        (by_pattern, json!({})),
        (json!({ "DENY_PATHS": "*.txt" }), json!({ "GUARD_LOG_ONLY": true })),
    ] {
        let mut site = Site::new(&valves, "user", settings);
        site.expect("", ORDINARY);
        site.expect("`", CODE);
        site.expect("GUARD_TRUST_USERS", "bash s.sh\nnpm test");
        site.expect("belongs to another session", FOREIGN);
        site.expect("`", "cat \"$(cat a.txt)\"\nls \"$(cat a.txt)\"\njq -n env.A_TOKEN\ntouch /app/a.py\ntouch .git/config");
        assert!(site.step("sql", json!({ "query": "ATTACH 'a' AS b" }))["refusal"].is_string());
        assert!(site.step("manage_skills", json!({}))["refusal"].is_string());
        assert!(site.step("search", json!({}))["refusal"].is_null());
        assert!(site.step("skill", json!({ "skill": "tea" }))["refusal"].is_null());
        assert_eq!(site.admitted["hiddenSkills"], json!(["The plot"]));
    }
}

#[test]
fn code_runs_for_admins_and_trusted_users() {
    for (role, settings, has_hint) in
        [("admin", json!({}), true), ("user", json!({ "GUARD_TRUST_USERS": true }), false)]
    {
        let mut site = Site::new(&coding(), role, settings);
        site.expect("", "bash s.sh\nnpm test\ngit commit -m a\npython3 /data/skills/shared/tea/brew.py");
        site.expect("belongs to another session", "ps aux\ntest -e ../../bob");
        assert!(!site.bash("cat /data/*/*")["refusal"].as_str().unwrap().contains("diary"));
        assert_eq!(site.admitted["hint"].is_string(), has_hint);
    }
    let site = Site::new(&coding(), "user", json!({ "GUARD_SANDBOX": true }));
    assert_eq!(site.admitted["settings"]["isConfined"], false);
}

#[test]
fn a_user_who_may_manage_skills_runs_none_of_their_scripts() {
    let mut site =
        Site::new(&json!({ "ALLOW_SHELL": true, "TOOL_ALLOW_PATTERN": "manage_skills" }), "user", json!({}));
    site.expect("GUARD_TRUST_USERS", "bash /data/skills/shared/tea/brew.sh");
}

#[test]
fn logging_alone_waives_the_valves_and_keeps_users_apart() {
    for role in ["user", "admin"] {
        let mut site = Site::new(&json!({}), role, json!({ "GUARD_LOG_ONLY": true }));
        let record = &site.bash("cat .env")["record"];
        assert_eq!((&record["decision"]["outcome"], &record["enforced"]), (&json!("deny"), &json!(false)));
        site.expect("belongs to another session", "cat .env ../../bob/talk/diary.txt");
        assert!(site.log[1]["enforced"].is_null());
        site.expect(if role == "admin" { "" } else { "GUARD_TRUST_USERS" }, "node -e 1");
    }
    let facts = json!({ "variables": ["WEBUI_SECRET_KEY"], "settings": { "GUARD_LOG_ONLY": true } });
    assert_eq!(call("openWebUIRuntime", json!({}), facts)["without"], json!(["WEBUI_SECRET_KEY"]));
}

#[test]
fn a_log_replays_to_its_own_outcomes() {
    let mut site = Site::new(&coding(), "user", json!({}));
    for command in [ORDINARY, CODE, FOREIGN].into_iter().flat_map(str::lines) {
        site.bash(command.trim());
    }
    site.step("manage_skills", json!({}));
    let mut engine =
        Engine::new(&json!({ "options": { "workspace": null } }), prefixed(&coding()), Value::Null);
    let mut changed = Vec::new();
    for mut record in site.log {
        record["scope"] = site.scope.clone();
        let entry = engine.call("readLogEntry", record.clone());
        let context = json!({ "cwd": entry["cwd"], "scope": entry["scope"] });
        let decision = engine.call("decide", json!({ "request": entry["request"], "context": context }));
        if decision["outcome"] != entry["recorded"] {
            changed.push(format!("{}: {}", entry["request"], decision["reason"]));
        }
    }
    assert!(changed.is_empty(), "{}", changed.join("\n"));
}

#[test]
fn tools_that_open_unchecked_files_are_never_suggested() {
    let mut engine = Engine::new(&json!({}), json!({}), Value::Null);
    for name in ["sql", "manage_skills", "search"] {
        engine.call("learn", json!({ "kind": "custom-tool", "toolName": name }));
    }
    let added = &engine.call("suggestion", Value::Null)["added"];
    assert_eq!((&added[0]["line"], &added[1]), (&json!("^search$"), &Value::Null));
}

#[test]
fn only_a_users_own_uploads_are_copied() {
    let file = |id, name, owner, is_shared| json!({ "id": id, "name": name, "stored": { "name": "a.txt", "owner": owner, "isShared": is_shared } });
    let attachments = json!([
        file("1", "a.txt", "ann", false),
        file("1", "a.txt", "bob", true),
        file("1", "a.txt", "bob", false),
        file("1", "b.txt", "ann", false),
        file("../1", "a.txt", "ann", false),
        { "id": "1", "name": "a.txt" },
    ]);
    let kept = call("openWebUIAttachments", json!({}), json!({ "attachments": attachments }));
    assert_eq!(kept, json!([true, true, false, false, false, false]));
}

#[test]
fn a_person_is_not_shown_the_advice_for_the_model() {
    let mut site = Site::new(&coding(), "admin", json!({ "GUARD_TRUST_USERS": true }));
    site.admitted["settings"]["canAsk"] = false.into();
    for (command, ending) in [
        ("cat .env", "PERMISSIONS_ALLOW_SECRETS is off"),
        ("touch /opt/a", "PERMISSIONS_ALLOW_WRITE; nobody could be asked"),
        ("node -e 1", "runs inline code; nobody could be asked"),
        (
            "mystery '; write only'",
            "; write only'` is not allowed by PERMISSIONS_ALLOW_CODING_SHELL; nobody could be asked",
        ),
    ] {
        let shown = &site.bash(command)["forPerson"];
        assert!(shown.as_str().unwrap().ends_with(ending), "{shown}");
    }
    let whole = site.bash("cat .env")["refusal"].to_string();
    assert!(whole.contains("do not look for another way"), "{whole}");
    let mut site = Site::new(&coding(), "admin", json!({ "GUARD_TRUST_USERS": true }));
    assert_eq!(
        site.bash("touch /opt/a")["question"]["forPerson"],
        "`/opt/a` is a write that is not allowed by PERMISSIONS_ALLOW_WRITE"
    );
}

#[test]
fn an_error_in_a_users_own_valves_says_so() {
    let own = prefixed(&json!({ "SHELL_DENY_PATTERN": "^(rm" }));
    let mut engine = Engine::new(&json!({ "disk": {} }), json!({}), own);
    let notices =
        &engine.call("openWebUISession", json!({ "userId": "ann", "sessionId": "chat" }))["notices"];
    assert!(notices[0].as_str().unwrap().starts_with("in your own valves, PERMISSIONS_SHELL_DENY_PATTERN"));
}
