//! Claude Code's tools and files. Most tools are Copilot's under other names.

use super::copilot::mcp::OtherTool;
use super::copilot::request::PermissionRequest;
use super::copilot::search::{self, HINT};
use super::copilot::tools::{Review, Surroundings, Tool};
use super::fields::Fields;
use super::files;
use super::ruling::Judge;
use crate::ActionKind;
use crate::disk::{Disk, FileKind, links};
use crate::request::{Place, PlaceKind, Request};
use crate::text::Slices;
use crate::valves::Valve::{DenyPaths, ReadOnlyPaths, UrlAllowHosts, UrlDenyHosts, WritePaths};
use serde_json::{Value, json};

/// These touch nothing but the session itself, or speak only to the user.
const FREE: &str = "AskUserQuestion BashOutput CronDelete CronList EnterPlanMode ExitPlanMode KillShell ListAgents \
    ListMcpResourcesTool ProposeGoal PushNotification ReadNotifications RefreshMcpTools ReportFindings \
    ScheduleWakeup SendMessage StructuredOutput TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate \
    TodoWrite ToolSearch WaitForMcpServers";

/// The arguments in which other tools name files that they upload or run.
const FILE_ARGS: [&str; 4] = ["file_path", "file_paths", "local_path", "scriptPath"];
const PRIVATE: &str = "projects history.jsonl file-history paste-cache shell-snapshots session-env debug";
const WORKTREES: &str = "/.claude/worktrees/";
const REAL_GREP: &str = "unset -f grep 2>/dev/null; ";

/// What the policy says of the call in a hook's event.
pub fn review(name: &str, args: &Value, event: &Value, judge: &Judge) -> Review {
    let like = |tool: Tool, args: &Value| tool.review(args, judge, Surroundings::default());
    let on_file = |tool, field| like(tool, &json!({ "path": path(args.field(field), judge) }));
    match name {
        "Monitor" if args.field("command").is_null() => like(Tool::Fetch, &web_socket(args)),
        "Bash" | "Monitor" if args.field("ws").is_null() => bash(args, judge),
        "PowerShell" => like(Tool::OtherShell("command"), args),
        "Read" => on_file(Tool::Read, "file_path"),
        "LSP" => on_file(Tool::Read, "filePath"),
        "Write" | "Edit" | "MultiEdit" => on_file(Tool::Write, "file_path"),
        "NotebookEdit" => on_file(Tool::Write, "notebook_path"),
        "Grep" => grep(args, judge),
        "Glob" => glob(args, judge),
        "WebFetch" => like(Tool::Fetch, args),
        // A search shows parts of pages from any host.
        "WebSearch" if !judge.has_any(&[UrlAllowHosts, UrlDenyHosts]) => Review::default(),
        // The hook sees a sub-agent's calls, unless it runs on another machine.
        "Agent" | "Task" | "Skill" if args.field("isolation") != "remote" => like(Tool::Skill, args),
        "CronCreate" if args.field("durable") != true => Review::default(),
        "ExitWorktree" if args.field("action") == "keep" => Review::default(),
        _ if FREE.lists(name) => Review::default(),
        _ => other(OtherTool { name, args, servers: &[] }, event, judge),
    }
}

fn web_socket(args: &Value) -> Value {
    let url = args.field("ws").field("url").as_str().and_then(|url| url.strip_prefix("ws"));
    json!({ "url": url.map(|rest| ["http", rest].concat()) })
}

/// Claude Code trims a path, knows `~`, and works out `..` before it follows any link.
fn path(value: &Value, judge: &Judge) -> Option<String> {
    let text = value.as_str()?.trim_matches(files::is_blank);
    let whole = match files::below(text, "~") {
        Some(rest) => files::join(&judge.policy.places().home, rest),
        None => files::absolute(text, judge.directory),
    };
    let normal = if whole.contains("/.") { files::normalised(&whole, "") } else { whole };
    Some(if normal.is_empty() { "/".into() } else { normal })
}

fn bash(args: &Value, judge: &Judge) -> Review {
    let mut review = Tool::Bash.review(args, judge, Surroundings::default());
    if let Some(command) = args.field("command").as_str().filter(|command| may_grep_folder(command, judge)) {
        let rewritten = review.changes.pop().map(|(_, command)| command);
        let command = rewritten.as_ref().and_then(Value::as_str).unwrap_or(command);
        review.changes.push(("command", [REAL_GREP, command].concat().into()));
    }
    review
}

/// In Claude Code's shell, `grep` is a function that runs ugrep, which reads a folder's files even without `-r`.
fn may_grep_folder(command: &str, judge: &Judge) -> bool {
    let actions = judge.policy.explain(&Request::shell(command), &judge.context()).actions;
    let has = |kind, is_wanted: &dyn Fn(&str) -> bool| {
        actions.iter().any(|action| action.kind == kind && action.target.as_deref().is_some_and(is_wanted))
    };
    let may_be_folder = |path: &str| !path.ends_with("/**") && kind_of(path, judge) != FileKind::File;
    has(ActionKind::Run, &|name| name == "grep") && has(ActionKind::Read, &may_be_folder)
}

fn kind_of(path: &str, judge: &Judge) -> FileKind {
    links::resolve(judge.disk, path).map_or(FileKind::Unknown, |real| judge.disk.kind(&real))
}

/// A search's globs start in its folder, and not in the shell's.
fn root(args: &Value, judge: &Judge) -> String {
    path(args.field("path"), judge).unwrap_or_else(|| judge.directory.into())
}

/// Such a glob may match more than it seems to: Claude Code tidies a path, and ripgrep skips a comment.
fn is_untidy(glob: &str) -> bool {
    glob.contains("./") || glob.contains("//") || glob.starts_with('#')
}

/// Spaces, and commas outside braces, separate globs.
fn globs(filter: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_break = |character| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        files::is_blank(character) || character == ',' && depth <= 0
    };
    let widest = |glob| match glob {
        "" => None,
        _ if is_untidy(glob) => Some("*").filter(|_| !glob.starts_with('!')),
        _ => Some(glob),
    };
    filter.split(is_break).filter_map(widest).chain([search::NO_GIT]).collect()
}

fn grep(args: &Value, judge: &Judge) -> Review {
    let (root, own) = (root(args, judge), args.field("glob").as_str().unwrap_or_default());
    let judge = &Judge { directory: &root, ..*judge };
    let request = |filter: &str| PermissionRequest {
        search: json!({ "roots": [root], "globs": globs(filter) }),
        ..PermissionRequest::read(root.as_str().into())
    };
    let mut review = Review::from(vec![judge.rule(request(own))]);
    if let Some(rewrite) = review.rulings.first().and_then(|whole| whole.decision.rewrite.clone()) {
        let mut filter = String::from(own);
        for glob in &rewrite.left_out {
            filter.push_str(" !");
            filter.extend(glob.chars().map(|one| if one == ',' || files::is_blank(one) { '?' } else { one }));
        }
        review.rulings.push(judge.without_rewrites().rule(request(&filter)).hinted(HINT));
        review.changes.push(("glob", filter.trim_start().into()));
        review.note = Some(rewrite.note);
    }
    review
}

/// An absolute pattern names its own folder.
fn glob(args: &Value, judge: &Judge) -> Review {
    let whole = args.field("pattern").as_str().unwrap_or_default().trim_end();
    let fixed = whole.before(whole.find(['*', '?', '[', '{']).unwrap_or(whole.len()));
    let (root, pattern) = match files::parent(fixed).filter(|_| files::is_absolute(whole)) {
        Some(folder) => (folder.into(), whole.after(folder.len()).trim_start_matches('/')),
        None => (root(args, judge), whole),
    };
    let judge = &Judge { directory: &root, ..*judge };
    let pattern = pattern.strip_prefix("./").map_or(pattern.into(), |rest| files::join(&root, rest));
    if is_untidy(&pattern) {
        return search::unfiltered_glob("*", &judge.without_rewrites());
    }
    let mut review = search::unfiltered_glob(&pattern, judge);
    if let Some((field, Value::String(pattern))) = review.changes.pop() {
        // A leading slash would name the root of the disk. Any other slash anchors the pattern just as well.
        let pattern = pattern.strip_prefix("/{").map(|rest| ["{-/-,", rest].concat()).unwrap_or(pattern);
        review.changes = vec![(field, pattern.into()), ("path", root.into())];
    }
    review
}

fn other(tool: OtherTool, event: &Value, judge: &Judge) -> Review {
    let mut requests = mcp_requests(&tool, event);
    if requests.is_empty() {
        requests.push(tool.as_custom());
        let named = FILE_ARGS.iter().flat_map(|field| search::listed(tool.args.field(field)));
        requests.extend(named.map(|file| PermissionRequest::read(path(file, judge).into())));
    }
    Review::from(Vec::from_iter(requests.into_iter().map(|request| judge.rule(request))))
}

/// All that `mcp__server__tool` may stand for. Both parts may hold `__`, and other characters have become `_`.
fn mcp_requests(tool: &OtherTool, event: &Value) -> Vec<PermissionRequest> {
    let (true_server, mut requests) = (event.field("mcp_server").field("name").as_str(), Vec::new());
    if let Some(server) = tool.args.field("server").as_str().filter(|_| tool.name.starts_with("ReadMcp")) {
        return vec![tool.as_mcp(server, tool.name)];
    }
    let name = tool.name.strip_prefix("mcp__").unwrap_or_default();
    for at in (1..name.len().min(128)).filter(|&at| name.between(at, at + 2) == "__") {
        let request = tool.as_mcp(true_server.unwrap_or(name.before(at)), name.after(at + 2));
        if true_server.is_some_and(|server| server.len() == at) {
            return vec![request];
        }
        requests.push(request);
    }
    requests
}

/// The worktree that the session works in, if any. All of it would be protected, as it lies in `.claude`. It
/// cannot be the workspace where that would move the paths that a valve restricts.
pub fn worktree<'a>(judge: &Judge<'a>) -> Option<&'a str> {
    let below = judge.directory.strip_prefix(judge.workspace)?.strip_prefix(WORKTREES)?;
    let top = judge.directory.before(judge.directory.len() - below.len() + below.split('/').next()?.len());
    (!judge.has_any(&[DenyPaths, ReadOnlyPaths, WritePaths])).then_some(top)
}

/// Claude Code's own files, which are found from the transcript at `HOME/projects/PROJECT/SESSION.jsonl`.
/// `scratch` is its folder for temporary files.
pub fn places(disk: &dyn Disk, transcript: &str, scratch: &str, workspace: &str) -> Option<Vec<Place>> {
    use PlaceKind::{Notes, Private, Readable};
    let projects = files::parent(files::parent(transcript)?).filter(|path| path.base_name() == "projects")?;
    let session = files::below(transcript, projects)?.strip_suffix(".jsonl")?;
    // Only the two outer folders are resolved, since the agent can make links inside its own.
    let (home, scratch) = (links::resolve(disk, files::parent(projects)?)?, links::resolve(disk, scratch)?);
    let repository = files::project_folders(disk, workspace).pop()?.chars();
    let repository =
        String::from_iter(repository.map(|one| if one.is_ascii_alphanumeric() { one } else { '-' }));

    let mut places = Vec::new();
    let mut add = |parts: &[&str], kind| places.push(Place { path: parts.concat(), kind });
    PRIVATE.split(' ').for_each(|name| add(&[&home, "/", name], Private));
    add(&[&home, "/plans"], Notes);
    add(&[&home, "/projects/", session], Readable);
    add(&[&home, "/projects/", session, ".jsonl"], Readable);
    add(&[&home, "/projects/", files::parent(session)?, "/memory"], Notes);
    add(&[&home, "/projects/", &repository, "/memory"], Notes);
    add(&[&scratch, "/", session, "/tasks"], Readable);
    add(&[&scratch, "/", session, "/scratchpad"], Notes);
    Some(places)
}
