//! Claude Code's tools and files. Most tools are Copilot's under other names.

mod skills;

use super::copilot::instructions;
use super::copilot::mcp::OtherTool;
use super::copilot::request::{Field, PermissionRequest};
use super::copilot::runtime::Runtime;
use super::copilot::search::{self, HINT};
use super::copilot::tools::{self, Review, Tool, ToolContext};
use super::fields::{Fields, OBJECT};
use super::files;
use super::hook::{Agent, HomeFiles, Hook, ToolCall, names};
use super::ruling::Evaluator;
use crate::action::{Access, Action, Effect, Extent, FileUse};
use crate::disk::FileKind;
use crate::paths::given;
use crate::paths::path;
use crate::request::{Place, PlaceKind};
use crate::text::Slices;
use crate::trace;
use crate::valves::{Role, Type};
use serde_json::Value;

pub const AGENT: Agent = Agent {
    name: "claude",
    tool_field: "tool_name",
    args_field: "tool_input",
    has_text_args: false,
    changes_field: "updatedInput",
    asks_with_changes: true,
    workspace,
    places,
    review,
    wrap: |reply| OBJECT.with("hookSpecificOutput", reply.with("hookEventName", "PreToolUse")),
};

const HOME_FILES: HomeFiles = HomeFiles {
    is_private: false,
    private: "projects history.jsonl file-history paste-cache shell-snapshots session-env debug backups ide",
    settings: "settings.json settings.local.json hooks plugins agents commands skills rules output-styles",
};

/// These touch nothing but the session itself, or speak only to the user.
const FREE: &str = "AskUserQuestion BashOutput CronDelete CronList EnterPlanMode ExitPlanMode KillShell ListAgents \
    ListMcpResourcesTool ProposeGoal PushNotification ReadNotifications RefreshMcpTools ReportFindings \
    ScheduleWakeup SendMessage StructuredOutput TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate \
    TodoWrite ToolSearch WaitForMcpServers";

/// The arguments in which other tools name files that they upload or run.
const FILE_ARGS: [&str; 4] = ["file_path", "file_paths", "local_path", "scriptPath"];
const WORKTREES: &str = "/.claude/worktrees/";
const REAL_GREP: &str = "unset -f grep 2>/dev/null; ";

fn review(hook: &Hook, &ToolCall { name, args, event, .. }: &ToolCall, judge: &Evaluator) -> Review {
    let like = |tool: Tool, args: &Value| tool.review(args, judge, ToolContext::default());
    let on_file = |tool, field| like(tool, &OBJECT.with("path", path(args.field(field), judge).as_deref()));
    // Claude Code loads a folder's instructions after a write there too.
    let write = |field| {
        on_file(Tool::Write, field)
            .and(instructions::check_around(judge, path(args.field(field), judge).as_deref()))
    };
    match name {
        "Monitor" if args.field("command").is_null() => like(Tool::Fetch, &web_socket(args)),
        "Bash" | "Monitor" if args.field("ws").is_null() => bash(hook, args, judge),
        "PowerShell" => like(Tool::OtherShell("command"), args),
        "Read" => on_file(Tool::Read, "file_path"),
        "LSP" => on_file(Tool::Read, "filePath"),
        "Write" | "Edit" | "MultiEdit" => write("file_path"),
        "NotebookEdit" => write("notebook_path"),
        "Grep" => grep(args, judge),
        "Glob" => glob(args, judge),
        "WebFetch" => like(Tool::Fetch, args),
        // A search shows parts of pages from any host.
        "WebSearch" if !judge.policy.has_list(|list| list.kind == Type::Hosts) => Review::default(),
        // The hook sees a sub-agent's calls, unless it runs on another machine.
        "Agent" | "Task" if args.field("isolation") != "remote" => like(Tool::Skill, args),
        "Skill" if args.field("isolation") != "remote" => skills::refusals(hook, args, judge)
            .into_iter()
            .map(Some)
            .fold(like(Tool::Skill, args), Review::and),
        "CronCreate" if args.field("durable") != true => Review::default(),
        "ExitWorktree" if args.field("action") == "keep" => Review::default(),
        _ if FREE.lists(name) => Review::default(),
        _ => other(OtherTool { name, args, servers: &[] }, event, judge),
    }
}

fn web_socket(args: &Value) -> Value {
    let url = args.field("ws").text("url").and_then(|url| url.strip_prefix("ws"));
    OBJECT.with("url", url.map(|rest| ["http", rest].concat()).as_deref())
}

/// Claude Code trims a path, knows `~`, and works out `..` before it follows any link.
fn path(value: &Value, judge: &Evaluator) -> Option<String> {
    let text = value.as_str()?.trim_matches(files::is_blank);
    let whole = match given::below(text, "~") {
        Some(rest) => given::join(&judge.policy.places().home, rest),
        None => given::absolute(text, judge.directory),
    };
    let normal = if whole.contains("/.") { given::normalised(&whole, "") } else { whole };
    Some(if normal.is_empty() { "/".into() } else { normal })
}

/// In Claude Code's shell, `grep` is a function that runs ugrep, which reads a folder's files even without `-r`.
fn bash(hook: &Hook, args: &Value, judge: &Evaluator) -> Review {
    let (mut runs_grep, mut may_read_folder, mut read) = (false, false, Vec::new());
    let ruling = hook.rule_command(args, judge, &mut |action, around| {
        runs_grep |= matches!(action.effect, Effect::Run(run) if run.own_layer().is_some_and(|own| own.name() == "grep"));
        may_read_folder = may_read_folder || may_name_folder(action, around);
        if let Effect::File(&FileUse { path, directories, access: Access::Read, extent: Extent::Itself, .. }) = action.effect {
            read.extend(directories.iter().map(|directory| given::normalised(path, directory)));
        }
    });
    // It takes `cat` and its like for a read, and loads the instructions of the file's folders.
    let leak = instructions::check_around(judge, read.iter().map(String::as_str));
    let mut review = tools::bash(args, ruling, Runtime::default()).and(leak);
    if runs_grep && may_read_folder {
        let rewritten = review.changes.pop().map(|(_, command)| command);
        let command = rewritten.as_ref().unwrap_or(args.field("command")).as_str().unwrap_or_default();
        review.changes.push(("command", [REAL_GREP, command].concat().into()));
    }
    review
}

/// Whether the action is judged as a read of one file, but may be given a folder.
fn may_name_folder(action: &Action, around: &trace::Surroundings) -> bool {
    let (Effect::File(file), Some(disk)) = (action.effect, around.disk) else { return false };
    let is_file = |directory: &&str| {
        let whole = around.arena.alloc_str(path::absolute(directory, file.path, around.arena));
        disk.resolve(whole).is_some_and(|real| real.kind == FileKind::File)
    };
    matches!(file.access, Access::Read | Access::Mention)
        && matches!(file.extent, Extent::Itself)
        && !file.directories.iter().all(is_file)
}

/// A search's globs start in its folder, and not in the shell's.
fn root(args: &Value, judge: &Evaluator) -> String {
    path(args.field("path"), judge).unwrap_or_else(|| judge.directory.into())
}

/// Such a glob may match more than it seems to, since Claude Code tidies a path.
fn is_untidy(glob: &str) -> bool {
    glob.contains("./") || glob.contains("//")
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
    filter.split(is_break).filter_map(widest).collect()
}

fn grep(args: &Value, judge: &Evaluator) -> Review {
    let (root, own) = (root(args, judge), args.text("glob").unwrap_or_default());
    let judge = &Evaluator { directory: &root, ..*judge };
    let request = |filter: &str| {
        let search = search::of(&[root.as_str().into()], &globs(filter));
        PermissionRequest::read(Some(&root)).with(Field::Search, search)
    };
    let mut review = Review::from(judge.rule(request(own)));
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
fn glob(args: &Value, judge: &Evaluator) -> Review {
    let whole = args.text("pattern").unwrap_or_default().trim_end();
    let fixed = whole.before(whole.find(['*', '?', '[', '{']).unwrap_or(whole.len()));
    let (root, pattern) = match given::parent(fixed).filter(|_| given::is_absolute(whole)) {
        Some(folder) => (folder.into(), whole.after(folder.len()).trim_start_matches('/')),
        None => (root(args, judge), whole),
    };
    let judge = &Evaluator { directory: &root, ..*judge };
    let pattern = pattern.strip_prefix("./").map_or(pattern.into(), |rest| given::join(&root, rest));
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

fn other(tool: OtherTool, event: &Value, judge: &Evaluator) -> Review {
    let mut review = mcp_tool(&tool, event, judge);
    if review.rulings.is_empty() {
        review.rulings.push(judge.rule(tool.as_custom()));
        for field in FILE_ARGS {
            for file in tool.args.items(field) {
                review.rulings.push(judge.read(path(file, judge).as_deref()));
            }
        }
    }
    review.and(names::by_true_names(judge, '_', &|judge| mcp_tool(&tool, &Value::Null, judge).rulings))
}

/// All that `mcp__server__tool` may stand for. Both parts may hold `__`, and other characters have become `_`.
fn mcp_tool(tool: &OtherTool, event: &Value, judge: &Evaluator) -> Review {
    let (true_server, mut review) = (event.field("mcp_server").text("name"), Review::default());
    if let Some(server) = tool.args.text("server").filter(|_| tool.name.starts_with("ReadMcp")) {
        return judge.rule(tool.as_mcp(server, tool.name)).into();
    }
    let name = tool.name.strip_prefix("mcp__").unwrap_or_default();
    for at in (1..name.len().min(128)).filter(|&at| name.between(at, at + 2) == "__") {
        let ruling = judge.rule(tool.as_mcp(true_server.unwrap_or(name.before(at)), name.after(at + 2)));
        if true_server.is_some_and(|server| server.len() == at) {
            return ruling.into();
        }
        review.rulings.push(ruling);
    }
    review
}

/// Where the session started.
fn project<'a>(hook: &Hook<'a>, directory: &'a str) -> &'a str {
    hook.project.filter(|path| given::is_absolute(path)).unwrap_or(directory)
}

/// The worktree that the session works in, if any. All of it would be protected, as it lies in `.claude`. It
/// cannot be the workspace where that would move the paths that a valve restricts.
fn workspace<'a>(hook: &Hook<'a>, directory: &'a str) -> &'a str {
    let project = project(hook, directory);
    match directory.strip_prefix(project).and_then(|rest| rest.strip_prefix(WORKTREES)) {
        Some(below)
            if !hook.policy.has_list(|list| list.kind == Type::Globs && list.role != Role::Confines) =>
        {
            directory.before(directory.len() - below.len() + below.find('/').unwrap_or(below.len()))
        }
        _ => project,
    }
}

/// The `HOME` and the `PROJECT/SESSION` of a transcript at `HOME/projects/PROJECT/SESSION.jsonl`.
fn split_transcript(transcript: &str) -> Option<(&str, &str)> {
    let projects = given::parent(given::parent(transcript)?).filter(|path| path.base_name() == "projects")?;
    Some((given::parent(projects)?, given::below(transcript, projects)?.strip_suffix(".jsonl")?))
}

fn places(hook: &Hook, &ToolCall { directory, event, .. }: &ToolCall) -> Vec<Place> {
    use PlaceKind::{Notes, Readable};
    let transcript = event.text("transcript_path").and_then(split_transcript);
    let home = transcript.map_or(hook.agent_home, |(home, _)| home);
    let mut places = HOME_FILES.places(hook.disk, home, workspace(hook, directory));
    let Some((_, session)) = transcript else { return places };
    // Only the two outer folders are resolved, since the agent can make links inside its own.
    let (home, scratch) = (files::real(hook.disk, home), files::real(hook.disk, hook.scratch));
    let top = files::project_folders(hook.disk, project(hook, directory)).pop().unwrap_or_default();
    let repository =
        String::from_iter(top.chars().map(|one| if one.is_ascii_alphanumeric() { one } else { '-' }));

    let mut add = |parts: &[&str], kind| places.push(Place { path: parts.concat(), kind });
    add(&[&home, "/plans"], Notes);
    add(&[&home, "/projects/", session], Readable);
    add(&[&home, "/projects/", session, ".jsonl"], Readable);
    add(&[&home, "/projects/", given::parent(session).unwrap_or(session), "/memory"], Notes);
    add(&[&home, "/projects/", &repository, "/memory"], Notes);
    add(&[&scratch, "/", session, "/tasks"], Readable);
    add(&[&scratch, "/", session, "/scratchpad"], Notes);
    places
}
