//! The runtime's tools, and what a call of each amounts to. A tool that is not here is an MCP tool or is
//! judged as a custom tool.

use super::request::Field::{FileEdits, FullCommandText, Intention, ShellType, Url};
use super::request::PermissionRequest;
use super::runtime::Runtime;
use super::{home, instructions, lsp, search, terminal};
use crate::agents::fields::{Fields, OBJECT};
use crate::agents::files;
use crate::agents::ruling::{Evaluator, Ruling};
use crate::decision::Outcome;
use crate::paths::given;
use crate::text::Slices;
use serde_json::Value;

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
pub struct ToolContext<'a> {
    pub runtime: Runtime,
    /// A program in the call's shell may take only part of a typed line.
    pub may_cut_lines: bool,
    /// The host's setting that lets sub-agents start where no hook sees them, while it is off.
    pub sub_agents_need: Option<&'a str>,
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
    pub narrowed: Option<PermissionRequest>,
}

impl From<Vec<Ruling>> for Review {
    fn from(rulings: Vec<Ruling>) -> Self {
        Self { rulings, ..Self::default() }
    }
}

impl From<Ruling> for Review {
    fn from(ruling: Ruling) -> Self {
        vec![ruling].into()
    }
}

impl Review {
    pub fn and(mut self, ruling: Option<Ruling>) -> Self {
        self.rulings.extend(ruling);
        self
    }

    pub fn whole(&self) -> Option<&PermissionRequest> {
        self.rulings.first().map(|whole| &whole.request)
    }

    /// The arguments with the changes made. `null` if there are none.
    pub fn changed_args(&self, args: &Value) -> Value {
        if self.changes.is_empty() || !args.is_object() {
            return Value::Null;
        }
        let mut args = args.clone();
        for (name, value) in &self.changes {
            args.set(name, value.clone());
        }
        args
    }
}

/// Older runtimes send JSON text, and `apply_patch` takes bare text. `None` if the arguments are not text.
pub fn parse_args(tool_args: &Value) -> Option<Value> {
    let text = tool_args.as_str()?;
    Some(serde_json::from_str(text).unwrap_or_else(|_| OBJECT.with("patch", text)))
}

/// The arguments that may name the runtime's own files.
pub fn naming_args(args: &Value) -> impl Iterator<Item = &str> {
    ["command", "path", "paths", "input", "patch"].into_iter().filter_map(|name| args.text(name))
}

/// A mistyped argument becomes a missing field, which the engine denies.
pub(super) fn path(args: &Value, field: &str, judge: &Evaluator) -> Option<String> {
    Some(given::absolute(args.text(field)?, judge.directory))
}

impl Tool {
    pub fn named(name: &str) -> Option<Self> {
        TOOLS.iter().find(|(names, _)| names.lists(name)).map(|&(_, tool)| tool)
    }

    /// The text that a shell is given.
    pub fn command(self, args: &Value) -> Option<&str> {
        matches!(self, Self::Bash | Self::OtherShell("command")).then(|| args.text("command"))?
    }

    pub fn review(self, args: &Value, judge: &Evaluator, around: ToolContext) -> Review {
        let whole = &judge.without_rewrites();
        let request = match self {
            Self::Bash => return bash(args, judge.rule(bash_request(args)), around.runtime),
            Self::Grep => return search::grep(args, judge, around.runtime),
            Self::Glob => return search::glob(args, judge, around.runtime),
            Self::TypeIntoBash => match args.text("input") {
                Some(input) => return terminal::typed(whole, input, around.may_cut_lines).into(),
                None => PermissionRequest::of_kind("shell"),
            },
            Self::OtherShell(field) => PermissionRequest::of_kind("shell")
                .with(FullCommandText, args.text(field))
                .with(ShellType, "powershell"),
            Self::Read => return read(args, whole, around.runtime),
            Self::Editor if args.text("command") == Some("view") => return read(args, whole, around.runtime),
            Self::Write | Self::Editor => PermissionRequest::write(path(args, "path", judge).as_deref()),
            Self::Patch => patch(args, judge),
            Self::Fetch => PermissionRequest::of_kind("url").with(Url, args.text("url")),
            Self::SessionStore => home::session_store(judge),
            Self::Sql if args.text("database") == Some("session_store") => home::session_store(judge),
            Self::Sql => return Review::default().and(sql(args, judge)),
            Self::LanguageServer => return lsp::rulings(args, whole).into(),
            Self::SubAgent => return sub_agent(args, judge, around),
            Self::Skill => {
                return Review::default().and(instructions::check(judge, around.skill_directories));
            }
            Self::Free => return Review::default(),
        };
        whole.rule(request).into()
    }
}

pub fn bash_request(args: &Value) -> PermissionRequest {
    PermissionRequest::of_kind("shell")
        .with(FullCommandText, args.text("command"))
        .with(Intention, args.text("description"))
}

/// The review of a command that has its ruling.
pub fn bash(args: &Value, ruling: Ruling, runtime: Runtime) -> Review {
    let (mut review, rewrite) = (Review::default(), ruling.decision.rewrite.as_deref());
    let rewritten = rewrite.and_then(|rewrite| rewrite.command.as_deref());
    let typed =
        rewritten.or(args.text("command")).filter(|_| runtime.has_terminal).and_then(terminal::verbatim);
    if let Some(command) = typed.as_deref().or(rewritten) {
        review.changes.push(("command", command.into()));
    }
    review.note = rewrite.map(|rewrite| rewrite.note.clone());
    review.and(Some(ruling))
}

/// The runtime may answer a read with the instructions of the file's folders.
fn read(args: &Value, judge: &Evaluator, runtime: Runtime) -> Review {
    let path = path(args, "path", judge);
    let leak = path
        .as_deref()
        .filter(|_| !runtime.is_early)
        .and_then(|path| instructions::check_around(judge, [path]));
    Review::from(judge.read(path.as_deref())).and(leak)
}

/// One request for all files, so that a person is asked once and a patch is never half applied.
fn patch(args: &Value, judge: &Evaluator) -> PermissionRequest {
    let text = args.text("input").or(args.text("patch")).unwrap_or_default();
    let named = |line: &str| {
        let header = line.trim_start_matches(files::is_blank).strip_prefix("*** ")?;
        let name = PATCH_HEADERS.iter().find_map(|start| header.strip_prefix(start))?;
        Some(given::absolute(name.trim_matches(files::is_blank), judge.directory))
    };
    let (mut first, mut edits) = (None, Vec::new());
    for path in text.split('\n').filter_map(named) {
        // The runtime takes out a `..` before it follows any link.
        let tidied = path.holds("/..").then(|| given::normalised(&path, ""));
        for path in [&path].into_iter().chain(&tidied) {
            edits.push(OBJECT.with("after", OBJECT.with("path", path.as_str())));
        }
        first.get_or_insert(path);
    }
    PermissionRequest::write(first.as_deref()).with(FileEdits, Value::Array(edits))
}

/// The session's own database is free, but two statements reach other files.
fn sql(args: &Value, judge: &Evaluator) -> Option<Ruling> {
    let query = args.text("query")?.to_ascii_lowercase().replace("*/", ";");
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
    Some(judge.rule(PermissionRequest::custom_tool("sql", args)).hinted(hint))
}

/// A sub-agent loads the instructions anew. Only the explorer has no shell, and so no `write_bash`.
fn sub_agent(args: &Value, judge: &Evaluator, around: ToolContext) -> Review {
    let is_unseen = around.runtime.is_early && args.text("agent_type") != Some("explore");
    let typing = around.sub_agents_need.filter(|_| is_unseen).map(|setting| unseen_typing(judge, setting));
    Review::default().and(typing).and(instructions::check(judge, around.skill_directories))
}

fn unseen_typing(judge: &Evaluator, setting: &str) -> Ruling {
    let mut ruling = judge.rule(terminal::unread("(whatever the sub-agent types)"));
    if ruling.decision.outcome != Outcome::Allow {
        let start = "the sub-agent is not started, since before Copilot SDK 1.0 a sub-agent could type any command \
            unseen: do the work yourself, or use the agent type `explore` (an admin can allow the others with ";
        ruling.decision.reason = [start, setting, ")"].concat().into();
        ruling.decision.advice = 0..0;
    }
    ruling
}
