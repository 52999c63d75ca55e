//! The runtime's tools, and what a call of each amounts to. A tool that is not here is an MCP tool or is
//! judged as a custom tool.

use super::request::PermissionRequest;
use super::runtime::Runtime;
use super::{home, instructions, lsp, search, terminal};
use crate::agents::files;
use crate::agents::ruling::{Judge, Ruling};
use crate::text::Slices;
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Bash,
    /// Types into a bash that is running.
    TypeIntoBash,
    /// Runs text, in the named argument, that is not read as bash.
    OtherShell(&'static str),
    Read,
    Write,
    /// Reads or writes, as its `command` says.
    Editor,
    Patch,
    Grep,
    Glob,
    Fetch,
    Sql,
    /// Queries what all sessions have said.
    SessionStore,
    LanguageServer,
    SubAgent,
    Skill,
    /// Touches nothing but the session itself.
    Free,
}

/// Names, separated by spaces, and what they are.
const TOOLS: &[(&str, Tool)] = &[
    ("bash", Tool::Bash),
    ("view show_file", Tool::Read),
    ("create edit", Tool::Write),
    ("grep rg", Tool::Grep),
    ("glob", Tool::Glob),
    ("apply_patch", Tool::Patch),
    ("str_replace_editor", Tool::Editor),
    ("write_bash", Tool::TypeIntoBash),
    ("powershell local_shell", Tool::OtherShell("command")),
    ("write_powershell", Tool::OtherShell("input")),
    ("web_fetch", Tool::Fetch),
    ("sql", Tool::Sql),
    ("session_store_sql", Tool::SessionStore),
    ("lsp", Tool::LanguageServer),
    ("task", Tool::SubAgent),
    ("skill", Tool::Skill),
    ("read_bash stop_bash list_bash read_powershell stop_powershell list_powershell", Tool::Free),
    ("read_agent write_agent list_agents send_inbox context_board", Tool::Free),
    ("report_intent ask_user update_todo task_complete exit_plan_mode", Tool::Free),
    ("tool_search_tool fetch_copilot_cli_documentation", Tool::Free),
];

const PATCH_HEADERS: &[&str] = &["Add File:", "Update File:", "Delete File:", "Move to:"];

/// What, besides the policy, bears on a call.
#[derive(Clone, Copy, Default)]
pub struct Surroundings<'a> {
    pub runtime: Runtime,
    /// A program in the call's shell may take only part of a typed line.
    pub may_cut_lines: bool,
    /// Sub-agents may start even where no hook sees them.
    pub allows_sub_agents: bool,
    pub skill_directories: &'a [String],
}

/// What the policy says of a call. A free tool has no rulings.
#[derive(Default)]
pub struct Review {
    /// The first stands for the whole call, and the strictest decides.
    pub rulings: Vec<Ruling>,
    /// Arguments that must replace the model's. The rulings hold only for the changed call.
    pub changes: Vec<(&'static str, Value)>,
    /// What the model is to be told about the change.
    pub note: Option<String>,
    /// The search as it will run, if that differs from the first ruling's.
    pub narrowed: Option<Box<PermissionRequest>>,
}

impl From<Vec<Ruling>> for Review {
    fn from(rulings: Vec<Ruling>) -> Self {
        Self { rulings, ..Self::default() }
    }
}

impl Review {
    pub fn whole(&self) -> Option<&PermissionRequest> {
        self.rulings.first().map(|whole| &whole.request)
    }

    /// The arguments with the changes made, if there are any.
    pub fn changed_args(&self, args: &Value) -> Option<Value> {
        let mut args = args.as_object().filter(|_| !self.changes.is_empty())?.clone();
        for (name, value) in &self.changes {
            args.insert((*name).into(), value.clone());
        }
        Some(args.into())
    }
}

/// Older runtimes send JSON text, and `apply_patch` takes bare text. `None` if the arguments are not text.
pub fn parse_args(tool_args: &Value) -> Option<Value> {
    let text = tool_args.as_str()?;
    Some(serde_json::from_str(text).unwrap_or_else(|_| json!({ "patch": text })))
}

/// The arguments that may name the runtime's own files.
pub fn naming_args(args: &Value) -> impl Iterator<Item = &str> {
    ["command", "path", "paths", "input", "patch"].into_iter().filter_map(|name| args.get(name)?.as_str())
}

/// A mistyped argument becomes a missing field, which the engine denies.
fn text(value: &Value) -> Value {
    if value.is_string() { value.clone() } else { Value::Null }
}

pub(super) fn path(value: &Value, judge: &Judge) -> Value {
    value.as_str().map(|path| files::absolute(path, judge.directory)).into()
}

impl Tool {
    pub fn named(name: &str) -> Option<Self> {
        TOOLS.iter().find(|(names, _)| names.lists(name)).map(|&(_, tool)| tool)
    }

    /// The text that a shell is given.
    pub fn command(self, args: &Value) -> Option<&str> {
        matches!(self, Self::Bash | Self::OtherShell("command")).then(|| args["command"].as_str())?
    }

    pub fn review(self, args: &Value, judge: &Judge, around: Surroundings) -> Review {
        let one = |request| vec![judge.without_rewrites().rule(request)];
        Review::from(match self {
            Self::Bash => return bash(args, judge, around.runtime),
            Self::Grep => return search::grep(args, judge, around.runtime),
            Self::Glob => return search::glob(args, judge, around.runtime),
            Self::TypeIntoBash => match args["input"].as_str() {
                Some(input) => terminal::typed(judge, input, around.may_cut_lines),
                None => one(PermissionRequest::of_kind("shell")),
            },
            Self::OtherShell(field) => one(PermissionRequest {
                full_command_text: text(&args[field]),
                shell_type: "powershell".into(),
                ..PermissionRequest::of_kind("shell")
            }),
            Self::Read => read(args, judge, around.runtime),
            Self::Editor if args["command"] == "view" => read(args, judge, around.runtime),
            Self::Write | Self::Editor => one(PermissionRequest::write(path(&args["path"], judge))),
            Self::Patch => one(patch(args, judge)),
            Self::Fetch => {
                one(PermissionRequest { url: text(&args["url"]), ..PermissionRequest::of_kind("url") })
            }
            Self::SessionStore => one(home::session_store(judge)),
            Self::Sql if args["database"] == "session_store" => one(home::session_store(judge)),
            Self::Sql => Vec::from_iter(sql(args, judge)),
            Self::LanguageServer => lsp::rulings(args, judge),
            Self::SubAgent => sub_agent(args, judge, around),
            Self::Skill => Vec::from_iter(instructions::check(judge, around.skill_directories)),
            Self::Free => Vec::new(),
        })
    }
}

fn bash(args: &Value, judge: &Judge, runtime: Runtime) -> Review {
    let ruling = judge.rule(PermissionRequest {
        full_command_text: text(&args["command"]),
        intention: text(&args["description"]),
        ..PermissionRequest::of_kind("shell")
    });
    let rewrite = ruling.decision.rewrite.as_deref();
    let mut command = rewrite.and_then(|rewrite| rewrite.command.clone());
    if runtime.has_terminal {
        command = command.as_deref().or(args["command"].as_str()).and_then(terminal::verbatim).or(command);
    }
    Review {
        changes: Vec::from_iter(command.map(|command| ("command", command.into()))),
        note: rewrite.map(|rewrite| rewrite.note.clone()),
        ..vec![ruling].into()
    }
}

/// The runtime may answer a read with the instructions of the file's folders.
fn read(args: &Value, judge: &Judge, runtime: Runtime) -> Vec<Ruling> {
    let path = path(&args["path"], judge);
    let leak =
        path.as_str().filter(|_| !runtime.is_early).and_then(|path| instructions::check_around(judge, path));
    let mut rulings = vec![judge.without_rewrites().rule(PermissionRequest::read(path))];
    rulings.extend(leak);
    rulings
}

/// One request for all files, so that a person is asked once and a patch is never half applied.
fn patch(args: &Value, judge: &Judge) -> PermissionRequest {
    let text = args["input"].as_str().or(args["patch"].as_str()).unwrap_or_default();
    let named = |line: &str| {
        let header = line.trim_start_matches(files::is_blank).strip_prefix("*** ")?;
        let name = PATCH_HEADERS.iter().find_map(|start| header.strip_prefix(start))?;
        Some(files::absolute(name.trim_matches(files::is_blank), judge.directory))
    };
    let paths: Vec<String> = text.split('\n').filter_map(named).collect();
    PermissionRequest {
        file_edits: paths.iter().map(|path| json!({ "after": { "path": path } })).collect(),
        ..PermissionRequest::write(paths.into_iter().next().into())
    }
}

/// The session's own database is free, but two statements reach other files.
fn sql(args: &Value, judge: &Judge) -> Option<Ruling> {
    let query = args["query"].as_str()?.to_ascii_lowercase().replace("*/", ";");
    let is_word_break = |character: char| !character.is_ascii_alphanumeric() && character != '_';
    let has_statement = |keyword: &str| {
        query.split([';', '\n', '\r']).any(|statement| {
            statement.trim_start_matches([' ', '\t', '\x0c', '\u{feff}']).split(is_word_break).next()
                == Some(keyword)
        })
    };
    let hint = if has_statement("vacuum") && query.split(is_word_break).any(|word| word == "into") {
        "VACUUM INTO writes a file"
    } else {
        has_statement("attach").then_some("ATTACH opens another file")?
    };
    Some(judge.rule(PermissionRequest::custom_tool("sql", args.clone())).hinted(hint))
}

/// A sub-agent loads the instructions anew. Only the explorer has no shell, and so no `write_bash`.
fn sub_agent(args: &Value, judge: &Judge, around: Surroundings) -> Vec<Ruling> {
    let is_unseen = around.runtime.is_early && !around.allows_sub_agents && args["agent_type"] != "explore";
    let hint = "on this SDK a sub-agent could type any command: do the work yourself";
    let mut rulings = Vec::from_iter(is_unseen.then(|| terminal::unreadable(judge, "write_bash", hint)));
    rulings.extend(instructions::check(judge, around.skill_directories));
    rulings
}
