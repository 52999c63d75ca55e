//! Open WebUI's Copilot plugin, where many users share one server: what each user's agent is given.
//!
//! The facts come from `src/python/guard.py`. They are plain JSON, since a serde type costs the wasm more.

use super::copilot::request::PermissionRequest;
use super::fields::{Fields, OBJECT};
use super::files;
use crate::decision::Outcome;
use crate::disk::{Disk, FileKind};
use crate::paths::given;
use crate::paths::{credentials, glob};
use crate::policy::Policy;
use crate::policy::rules::Rules;
use crate::request::Context;
use crate::text::Slices;
use crate::valves::Valve;
use serde_json::Value;

/// The plugin keeps each chat's files in `copilot_workspace/USER/CHAT`.
const WORKSPACES: &str = "copilot_workspace";
/// The plugin's session id for every request that has no chat.
const SHARED_ID: &str = "default";
/// It downloads, and writes to a folder that all users share.
const SKILLS_TOOL: &str = "manage_skills";
const SHARED_SKILLS: &str = "shared";
const PUBLISHING_TOOL: &str = "publish_file_from_workspace";

/// Why a confined user's call is denied.
pub const CONFINED: &str = "it could reach other users' files, so only admins may run it unless GUARD_SANDBOX or \
    GUARD_TRUST_USERS is on";

/// The server's variables that programs need in order to run and to reach the network.
const ORDINARY_VARIABLES: &str = "PATH HOME USER LOGNAME SHELL TERM TZ TMPDIR LANG LANGUAGE LC_* XDG_* *_HOME *_ROOT \
    LD_LIBRARY_PATH PYTHONPATH NODE_* VIRTUAL_ENV GOPATH GOROOT GOPROXY PIP_INDEX_URL UV_* NPM_CONFIG_* npm_config_* \
    *_PROXY *_proxy SSL_CERT_* *_CA_BUNDLE COPILOT* GH_HOST";
/// The runtime signs in with one of these.
const SIGN_IN_VARIABLES: &str = "COPILOT_* GITHUB_COPILOT_* GH_TOKEN GITHUB_TOKEN";

fn text<'a>(facts: &'a Value, name: &str) -> &'a str {
    facts.text(name).unwrap_or_default()
}

fn texts<'a>(facts: &'a Value, name: &str) -> impl Iterator<Item = &'a str> {
    facts.items(name).iter().filter_map(Value::as_str)
}

fn texts_where(facts: &Value, name: &str, is_wanted: &dyn Fn(&str) -> bool) -> Value {
    texts(facts, name).filter(|text| is_wanted(text)).collect()
}

/// One of the function's own valves.
fn is_on(facts: &Value, name: &str) -> bool {
    facts.field("settings").field(name) == true
}

fn is_admin(facts: &Value) -> bool {
    facts.field("role") == "admin"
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
    let keeps_all = shows_secrets(rules) && own.is_none_or(shows_secrets);
    let named = text(facts.field("settings"), "GUARD_VARIABLES").replace(',', " ");
    let is_kept = |name: &str| {
        named.split_whitespace().any(|one| one == name)
            || glob::lists(SIGN_IN_VARIABLES, name)
            || glob::lists(ORDINARY_VARIABLES, name) && !credentials::is_variable(name)
    };
    let without = texts_where(facts, "variables", &|name| !keeps_all && !is_kept(name));
    // The runtime saves long outputs there. One that serves several users cannot have a user's folder.
    let temp = workspaces_above(facts, text(facts, "directory")).map(|_| own_folder(facts, "tmp"));
    OBJECT.with("without", without).with("temp", temp.as_deref())
}

/// The runtime takes no other characters in an id, except `_`, which is kept for the ids that are made here.
fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '-'
}

/// The id under which the user's conversation is kept, and whether the user is the first to take it.
/// An id that is not the user's own is replaced by one that nobody else can ask for.
fn session_id(disk: &dyn Disk, facts: &Value) -> Result<(String, bool), String> {
    let (id, user, owner) = (text(facts, "sessionId"), text(facts, "userId"), text(facts, "owner"));
    if user.is_empty() {
        return Err("the pipe that starts the agent takes no `__user__`, so its user is unknown".into());
    } else if id.contains(['/', '\\']) {
        // The plugin makes paths from it, which could lead to another session's files.
        return Err("the chat's id holds a slash".into());
    }
    let has_transcript =
        |home| disk.kind(&[home, "/session-state/", id, "/events.jsonl"].concat()) != FileKind::Missing;
    let is_unused = owner.is_empty() && !texts(facts, "homes").any(has_transcript);
    if id != SHARED_ID && id.chars().all(is_plain) && (owner == user || is_unused) {
        return Ok((id.into(), is_unused));
    }
    let mut own = [user, "_"].concat();
    let rest = id.strip_prefix(&own).unwrap_or(id);
    rest.chars().for_each(|character| own.push(if is_plain(character) { character } else { '-' }));
    Ok((own, false))
}

/// The folder for the user's images, which the plugin would keep in one place and under one name for everyone.
pub fn images(facts: &Value) -> Value {
    own_folder(facts, "images").into()
}

/// The `chatId` that the plugin gets for the one that a message names, and whether the host `claims` it for the
/// user. The plugin reads and writes in the session folder of that name before it starts any agent.
pub fn chat(disk: &dyn Disk, facts: &Value) -> Result<Value, String> {
    let (named, (own, claims)) = (text(facts, "sessionId"), session_id(disk, facts)?);
    // Open WebUI knows a temporary chat by its id, and no session has a folder of such a name.
    let is_temporary = named.split_once(':').is_some_and(|(kind, rest)| {
        kind.len() > 1 && kind.chars().chain(rest.chars()).all(|one| is_plain(one) || one == '_')
    });
    Ok(OBJECT.with("chatId", if is_temporary { named } else { &own }).with("claims", claims))
}

/// A folder for each user in the data folder.
fn own_folder(facts: &Value, name: &str) -> String {
    [text(facts, "data"), "/valvegate/", name, "/", text(facts, "userId")].concat()
}

/// For each of a message's `attachments`, whether the plugin may copy it. The plugin makes a path from the `id`
/// and the `name` that the client gives, and `stored` is what the server has under that id.
pub fn attachments(facts: &Value) -> Value {
    let may_copy = |file: &Value| {
        let (stored, name) = (file.field("stored"), text(file, "name"));
        let may_read = is_admin(facts)
            || stored.field("isShared") == true
            || stored.text("owner") == facts.text("userId");
        may_read
            && stored.text("name") == Some(name)
            && ![text(file, "id"), name].concat().contains(['/', '\\'])
    };
    facts.items("attachments").iter().map(may_copy).collect()
}

/// The plugin puts every user's skills into one folder, each with the id that Open WebUI knows it by.
#[derive(Default)]
struct Skills {
    /// The folders whose entries are open only one by one.
    shared: Vec<String>,
    open: Vec<String>,
    /// The names of other users' skills, which the runtime must not load.
    hidden: Vec<String>,
}

impl Skills {
    fn of(disk: &dyn Disk, facts: &Value, workspace: &str) -> Self {
        let mut skills = Self::default();
        for folder in texts(facts, "skills") {
            if is_admin(facts) || folder.starts_with(workspace) || folder.base_name() != SHARED_SKILLS {
                skills.open.push(folder.into());
                continue;
            }
            skills.shared.push(folder.into());
            for (name, _) in files::entries(disk, folder) {
                skills.add(disk, facts, given::join(folder, &name));
            }
        }
        skills
    }

    fn add(&mut self, disk: &dyn Disk, facts: &Value, path: String) {
        let read = |name| files::text(disk, &given::join(&path, name)).unwrap_or_default();
        let id = read(".owui_id");
        if id.is_empty() || texts(facts, "skillIds").any(|own| own == id.trim()) {
            return self.open.push(path);
        }
        let page = read("SKILL.md");
        let name =
            page.lines().find_map(|line| line.strip_prefix("name:")).unwrap_or(path.base_name()).trim();
        self.hidden.push(serde_json::from_str(name).unwrap_or_else(|_| name.trim_matches('\'').into()));
    }
}

fn places(disk: &dyn Disk, facts: &Value, workspace: &str, skills: &Skills, runs_skills: bool) -> Vec<Value> {
    let mut places = Vec::new();
    let mut add = |path: &str, kind: &str| {
        let place = OBJECT.with("path", &*files::real(disk, path)).with("kind", kind);
        if !places.contains(&place) {
            places.push(place);
        }
    };
    let (data, usual) = (text(facts, "data"), given::join(text(facts, "server"), WORKSPACES));
    let (log, workspaces) = (text(facts, "log"), workspaces_above(facts, workspace).unwrap_or(&usual));
    // A rotated log has a longer name, and `/proc` shows every user's commands.
    for path in [data, log, &[log, "*"].concat(), &usual, workspaces, "/proc"] {
        add(path, "private");
    }
    texts(facts, "homes")
        .chain(skills.shared.iter().map(String::as_str))
        .for_each(|path| add(path, "private"));
    for path in
        [&given::join(data, ".copilot_tools"), &own_folder(facts, "images"), "/proc/cpuinfo", "/proc/meminfo"]
    {
        add(path, "readable");
    }
    // In the workspace, the agent could put a link in the folder's place.
    for path in skills.open.iter().filter(|path| !path.starts_with(workspace)) {
        add(path, if runs_skills { "skill" } else { "readable" });
    }
    places
}

/// Whether users other than admins are held to what reads and writes known files.
fn confines_users(policy: &Policy, facts: &Value) -> bool {
    !is_on(facts, "GUARD_TRUST_USERS") && !has_sandbox(facts) && !opens_everything(policy)
}

fn has_sandbox(facts: &Value) -> bool {
    is_on(facts, "GUARD_SANDBOX") && !is_on(facts, "GUARD_LOG_ONLY")
}

fn opens_everything(policy: &Policy) -> bool {
    policy.rules().0.switch(Valve::AllowSecrets).is_some()
}

/// The valves that hold under `GUARD_LOG_ONLY`. They leave only the guards that keep users apart.
fn floor(is_confined: bool, may_manage_skills: bool) -> String {
    OBJECT
        .with(Valve::AllowShell.name(), true)
        .with(Valve::AllowWrite.name(), true)
        .with(Valve::AllowPrivateUrls.name(), true)
        .with(Valve::WritePaths.name(), (!is_confined).then_some("/**"))
        .with(
            Valve::ToolAllowPattern.name(),
            if is_confined && !may_manage_skills { "(?!manage_skills$).+" } else { ".*" },
        )
        .to_string()
}

/// What an admin is told when the valves approve more than other users get.
fn hint(policy: &Policy, facts: &Value) -> Option<&'static str> {
    let wider = [Valve::AllowCodingShell, Valve::AllowShell, Valve::ShellAllowPattern];
    (is_admin(facts) && confines_users(policy, facts) && policy.rules().0.first_set(&wider).is_some())
        .then_some(
            "users who are not admins cannot run code, since it could read other users' files; \
        GUARD_SANDBOX or GUARD_TRUST_USERS lets them",
        )
}

/// Tools that open files which no valve checks. `sql` needs approval only for such statements.
pub fn reaches_shared_files(tool: &str) -> bool {
    tool == SKILLS_TOOL || tool == "sql"
}

/// The errors in the valves that this user may see.
fn notices(policy: &Policy, is_admin: bool) -> Vec<Value> {
    let mut lines = Vec::new();
    for error in policy.errors().iter().filter(|error| is_admin || error.user) {
        let valve = error.valve.as_deref().unwrap_or("valves");
        lines.push(
            [
                if error.user { "in your own valves, " } else { "" },
                valve,
                ": ",
                &error.message,
                "; ",
                &error.help,
            ]
            .concat()
            .into(),
        );
    }
    lines
}

/// The `settings` of a user's session, whether the host `claims` its id for the user, a tool to leave out,
/// the skills to switch off, and `notices` and a `hint` for the chat.
pub fn session(policy: &Policy, disk: &dyn Disk, facts: &Value) -> Result<Value, String> {
    let (workspace, is_admin) = (text(facts, "directory"), is_admin(facts));
    let (id, claims) = session_id(disk, facts)?;
    if workspace.ends_with(WORKSPACES) {
        return Err("the session's folder holds every user's workspace".into());
    }
    let is_watched = facts.field("task").is_null();
    let is_confined = !is_admin && confines_users(policy, facts);
    let managing = PermissionRequest::custom_tool(SKILLS_TOOL, &OBJECT);
    // A user who may manage skills can edit their scripts.
    let may_manage_skills =
        Policy::new(Ok(policy.valves().clone()), Ok(Default::default()), policy.places().clone())
            .decide(&managing.to_request(), &Context::default())
            .outcome
            == Outcome::Allow;
    let has_floor = is_on(facts, "GUARD_LOG_ONLY") && !opens_everything(policy);
    let skills = Skills::of(disk, facts, workspace);
    let settings = OBJECT
        .with("sessionId", &*id)
        .with("user", facts.text("user"))
        .with("sdk", facts.field("sdk").clone())
        .with("workspace", workspace)
        .with(
            "places",
            Value::Array(places(disk, facts, workspace, &skills, !is_confined || !may_manage_skills)),
        )
        .with("runtimeHomes", facts.field("homes").clone())
        .with("skillDirectories", skills.open)
        .with("mcpServers", facts.field("mcpServers").clone())
        .with("freeTools", texts_where(facts, "tools", &|name| name != SKILLS_TOOL))
        .with("allowSubAgents", is_on(facts, "GUARD_SUB_AGENTS"))
        .with("canAsk", is_watched && (is_admin || is_on(facts, "GUARD_USERS_APPROVE")))
        .with("keepsRecords", true)
        .with("onlyLogs", is_on(facts, "GUARD_LOG_ONLY"))
        .with("floor", has_floor.then(|| floor(is_confined, may_manage_skills)))
        .with("isConfined", is_confined)
        .with("hasSandbox", has_sandbox(facts));
    let notices = if is_watched { notices(policy, is_admin) } else { Vec::new() };
    // Before SDK 1.0, nothing sees what a sub-agent types into a shell.
    let hides_typing =
        is_on(facts, "GUARD_SUB_AGENTS") && text(facts.field("sdk"), "version").starts_with("0.");
    Ok(OBJECT
        .with("settings", settings)
        .with("claims", claims)
        .with("excludedTool", hides_typing.then_some("write_bash"))
        .with("hiddenSkills", skills.hidden)
        .with("hint", hint(policy, facts).filter(|_| is_watched))
        .with("notices", Value::Array(notices)))
}

/// The file that a call hands to the user, which is a read of it. The plugin also takes a name wrapped in JSON,
/// which is a read that cannot be understood.
pub fn published_file(tool: &str, args: &Value) -> Option<PermissionRequest> {
    let name = text(args, "filename").trim_matches(|one: char| one.is_whitespace() || one.is_control());
    (tool == PUBLISHING_TOOL)
        .then(|| PermissionRequest::read(Some(name).filter(|name| !name.starts_with('{'))))
}
