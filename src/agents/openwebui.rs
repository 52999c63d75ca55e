//! Open WebUI's Copilot plugin, where many users share one server: what each user's agent is given.
//!
//! The facts come from `src/python/guard.py`. They are plain JSON, since a serde type costs the wasm more.

use super::fields::Fields;
use super::files;
use crate::disk::{Disk, FileKind, links};
use crate::paths::{credentials, glob};
use crate::policy::Policy;
use crate::policy::rules::Rules;
use crate::valves::Valve;
use serde_json::{Value, json};

/// The plugin keeps each chat's files in `copilot_workspace/USER/CHAT`.
const WORKSPACES: &str = "copilot_workspace";
/// The plugin's session id for every request that has no chat.
const SHARED_ID: &str = "default";
/// It downloads, and writes to a folder that all users share.
const SKILLS_TOOL: &str = "manage_skills";
const PUBLISHING_TOOL: &str = "publish_file_from_workspace";

/// The server's variables that programs need in order to run and to reach the network.
const ORDINARY_VARIABLES: &str = "PATH HOME USER LOGNAME SHELL TERM TZ TMPDIR LANG LANGUAGE LC_* XDG_* *_HOME *_ROOT \
    LD_LIBRARY_PATH PYTHONPATH NODE_* VIRTUAL_ENV GOPATH GOROOT GOPROXY PIP_INDEX_URL UV_* NPM_CONFIG_* npm_config_* \
    *_PROXY *_proxy SSL_CERT_* *_CA_BUNDLE COPILOT* GH_HOST";
/// The runtime signs in with one of these.
const SIGN_IN_VARIABLES: &str = "COPILOT_* GITHUB_COPILOT_* GH_TOKEN GITHUB_TOKEN";

fn text<'a>(facts: &'a Value, name: &str) -> &'a str {
    facts.field(name).as_str().unwrap_or_default()
}

fn texts<'a>(facts: &'a Value, name: &str) -> impl Iterator<Item = &'a str> {
    facts.field(name).as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// One of the function's own valves.
fn is_on(facts: &Value, name: &str) -> bool {
    facts.field("settings").field(name) == true
}

/// The folder that holds all users' workspaces, if this directory is one of the user's own.
fn workspaces_above<'a>(facts: &Value, directory: &'a str) -> Option<&'a str> {
    let user = Some(text(facts, "userId")).filter(|user| !user.is_empty())?;
    directory.get(..[directory, "/"].concat().find(&["/", user, "/"].concat())?)
}

/// How a runtime is started: the server's variables that it goes `without`, and its own `temp` folder.
/// The server's environment holds the key that signs admins' tokens, and any program can print it.
pub fn runtime(policy: &Policy, facts: &Value) -> Value {
    let (rules, own) = policy.rules();
    let shows_secrets = |rules: &Rules| rules.switch(Valve::AllowSecrets).is_some();
    let keeps_all = is_on(facts, "GUARD_LOG_ONLY") || shows_secrets(rules) && own.is_none_or(shows_secrets);
    let named = text(facts.field("settings"), "GUARD_VARIABLES").replace(',', " ");
    let is_kept = |name: &str| {
        named.split_whitespace().any(|one| one == name)
            || glob::lists(SIGN_IN_VARIABLES, name)
            || glob::lists(ORDINARY_VARIABLES, name) && !credentials::is_variable(name)
    };
    let without: Vec<Value> =
        texts(facts, "variables").filter(|name| !keeps_all && !is_kept(name)).map(Value::from).collect();
    // The runtime saves long outputs there. One that serves several users cannot have a user's folder.
    let temp = workspaces_above(facts, text(facts, "directory"))
        .map(|_| [text(facts, "data"), "/valvegate/tmp/", text(facts, "userId")].concat());
    json!({ "without": without, "temp": temp })
}

/// The id under which the user's conversation is kept, and whether the user is the first to take it.
/// An id that is not the user's own is replaced by one that nobody else can ask for.
fn session_id(disk: &dyn Disk, facts: &Value) -> (String, bool) {
    let (id, user, owner) = (text(facts, "sessionId"), text(facts, "userId"), text(facts, "owner"));
    // The runtime takes no other characters, and `_` is kept for the ids that are made here.
    let is_plain = |character: char| character.is_ascii_alphanumeric() || character == '-';
    let has_transcript =
        |home| disk.kind(&[home, "/session-state/", id, "/events.jsonl"].concat()) != FileKind::Missing;
    let is_unused = owner.is_empty() && !texts(facts, "homes").any(has_transcript);
    if id != SHARED_ID && id.chars().all(is_plain) && (owner == user || is_unused) {
        return (id.into(), is_unused);
    }
    let mut own = [user, "_"].concat();
    id.chars().for_each(|character| own.push(if is_plain(character) { character } else { '-' }));
    (own, false)
}

fn places(disk: &dyn Disk, facts: &Value, workspace: &str) -> Vec<Value> {
    let mut places = Vec::new();
    let mut add = |path: &str, kind: &str| {
        let path = links::resolve(disk, path).unwrap_or_else(|| path.into());
        places.push(json!({ "path": path, "kind": kind }));
    };
    let (data, usual) = (text(facts, "data"), files::join(text(facts, "server"), WORKSPACES));
    for path in [data, text(facts, "log"), &usual, workspaces_above(facts, workspace).unwrap_or(&usual)] {
        add(path, "private");
    }
    texts(facts, "homes").for_each(|home| add(home, "private"));
    add(&files::join(data, ".copilot_tools"), "readable");
    // In the workspace, the agent could put a link in the folder's place.
    texts(facts, "skills").filter(|path| !path.starts_with(workspace)).for_each(|path| add(path, "readable"));
    places
}

/// The errors in the valves that this user may see.
fn notices(policy: &Policy, is_admin: bool) -> Vec<Value> {
    let errors = policy.errors().into_iter().filter(|error| is_admin || error.user);
    let line = |valve: &str, message: &str, help: &str| [valve, ": ", message, "; ", help].concat().into();
    errors
        .map(|error| line(error.valve.as_deref().unwrap_or("valves"), &error.message, &error.help))
        .collect()
}

/// The `settings` of a user's session, whether the host `claims` its id for the user, a tool to leave out,
/// and `notices` for the chat.
pub fn session(policy: &Policy, disk: &dyn Disk, facts: &Value) -> Result<Value, String> {
    let (workspace, is_admin) = (text(facts, "directory"), facts.field("role") == "admin");
    if text(facts, "userId").is_empty() {
        return Err("the pipe that starts the agent takes no `__user__`, so its user is unknown".into());
    } else if text(facts, "sessionId").contains(['/', '\\']) {
        // The plugin makes paths from it, which could lead to another session's files.
        return Err("the chat's id holds a slash".into());
    } else if workspace.ends_with(WORKSPACES) {
        return Err("the session's folder holds every user's workspace".into());
    }
    let (id, claims) = session_id(disk, facts);
    let is_watched = facts.field("task").is_null();
    let free: Vec<Value> =
        texts(facts, "tools").filter(|&name| name != SKILLS_TOOL).map(Value::from).collect();
    let settings = json!({
        "sessionId": id,
        "user": facts.field("user"),
        "sdk": facts.field("sdk"),
        "workspace": workspace,
        "places": places(disk, facts, workspace),
        "runtimeHomes": facts.field("homes"),
        "skillDirectories": facts.field("skills"),
        "mcpServers": facts.field("mcpServers"),
        "freeTools": free,
        "allowSubAgents": is_on(facts, "GUARD_SUB_AGENTS"),
        "canAsk": is_watched && (is_admin || is_on(facts, "GUARD_USERS_APPROVE")),
        "keepsRecords": true,
        "onlyLogs": is_on(facts, "GUARD_LOG_ONLY"),
        "hasSandbox": is_on(facts, "GUARD_SANDBOX") && !is_on(facts, "GUARD_LOG_ONLY"),
    });
    let notices = if is_watched { notices(policy, is_admin) } else { Vec::new() };
    // Before SDK 1.0, nothing sees what a sub-agent types into a shell.
    let hides_typing =
        is_on(facts, "GUARD_SUB_AGENTS") && text(facts.field("sdk"), "version").starts_with("0.");
    let excluded = hides_typing.then_some("write_bash");
    Ok(json!({ "settings": settings, "claims": claims, "excludedTool": excluded, "notices": notices }))
}

/// The file that a call hands to the user, which is a read of it. The plugin also takes a name wrapped in JSON,
/// which is given as `null`: a read that cannot be understood.
pub fn published_file(tool: &str, args: &Value) -> Option<Value> {
    let name = text(args, "filename").trim_matches(|one: char| one.is_whitespace() || one.is_control());
    (tool == PUBLISHING_TOOL).then(|| if name.starts_with('{') { Value::Null } else { name.into() })
}
