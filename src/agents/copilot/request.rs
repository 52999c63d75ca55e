//! Copilot's permission request, which is also the request of the public API and of decision logs.

use super::mcp;
use crate::agents::fields::{Fields, OBJECT};
use crate::request::{LEAVES_SANDBOX, Request, RequestKind, SearchRequest, Tool};
use crate::text::{Key, Slices};
use Field::*;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use std::ops::Index;

/// The kinds that have no valve of their own.
const OTHER_KINDS: &str =
    "memory custom-tool hook extension-management workflow extension-permission-access extension-env-access";

/// The fields that bear on a decision, in the order of [`NAMES`]. The rest of a request are hints.
#[derive(Clone, Copy)]
pub enum Field {
    Kind,
    FullCommandText,
    Command,
    ShellType,
    Path,
    /// Says that the path is a search tool's glob.
    Glob,
    FileName,
    ResolvedPath,
    FileEdits,
    Url,
    RedirectedFrom,
    ServerName,
    ToolName,
    Variables,
    ManagedApproval,
    SandboxBypass,
    /// A search tool's call: `{ roots, globs, namesOnly, noIgnore }`.
    Search,
    /// What the model says that a command is for, and a tool's arguments. They are only shown.
    Intention,
    Args,
}

#[rustfmt::skip]
static NAMES: [&str; Args as usize + 1] = [
    "kind", "fullCommandText", "command", "shellType", "path", "glob", "fileName", "resolvedPath", "fileEdits", "url",
    "redirectedFrom", "serverName", "toolName", "environmentVariables", "managedApprovalRequired",
    "requestSandboxBypass", "search", "intention", "args",
];

/// The value of each [`Field`], up to the last that is given. A field may hold any value, so that a wrong type
/// gets a denial that names the field.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PermissionRequest(Vec<Value>);

impl Index<Field> for PermissionRequest {
    type Output = Value;

    fn index(&self, field: Field) -> &Value {
        self.0.get(field as usize).unwrap_or(&Value::Null)
    }
}

fn place_of(name: &str) -> Option<usize> {
    NAMES.iter().position(|known| *known == name)
}

impl<'de> Deserialize<'de> for PermissionRequest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for PermissionRequest {
    type Value = Self;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a request")
    }

    fn visit_map<Map: MapAccess<'de>>(mut self, mut map: Map) -> Result<Self, Map::Error> {
        while let Some(Key(name)) = map.next_key()? {
            match place_of(&name) {
                Some(at) => self.set(at, map.next_value()?),
                None => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(self)
    }
}

/// The error is why the request is malformed.
type Read<T> = Result<T, &'static str>;

fn is_given(field: &Value) -> bool {
    !matches!(field, Value::Null | Value::Bool(false))
}

fn text<'a>(field: &'a Value, if_missing: &'static str) -> Read<&'a str> {
    field.as_str().filter(|text| !text.is_empty()).ok_or(if_missing)
}

fn either<'a>(first: &'a Value, second: &'a Value) -> &'a Value {
    if is_given(first) && first != "" { first } else { second }
}

fn items<'a>(field: &'a Value, if_no_list: &'static str) -> Read<&'a [Value]> {
    if is_given(field) { field.as_array().map(Vec::as_slice).ok_or(if_no_list) } else { Ok(&[]) }
}

/// A search for the files that one glob covers. A glob cannot leave its root, so any way out is the root.
fn search(path: &str) -> SearchRequest<'_> {
    let fixed = path.before(path.find(['*', '?', '[', '{', '\\']).unwrap_or(path.len()));
    let leaves = fixed.starts_with(['/', '~', '.']) || fixed.contains("/../") || fixed.byte(1) == b':';
    let (root, glob) = match fixed.rfind('/').filter(|_| leaves) {
        Some(slash) => (path.before(slash.max(1)), path.after(slash + 1)),
        None => (".", path),
    };
    SearchRequest {
        roots: vec![root],
        globs: Vec::from_iter(Some(glob).filter(|glob| !glob.is_empty())),
        shows_contents: true,
        skips_hidden: false,
        obeys_ignore_files: false,
    }
}

/// The runtime's search tools run ripgrep with `--hidden`.
fn tool_search(search: &Value) -> Read<SearchRequest<'_>> {
    const NO_TEXT: &str = "its `search` needs a list of `roots`, and may have a list of `globs`";
    let texts = |field: &str| -> Read<Vec<&str>> {
        items(search.field(field), NO_TEXT)?.iter().map(|item| text(item, NO_TEXT)).collect()
    };
    Ok(SearchRequest {
        roots: Some(texts("roots")?).filter(|roots| !roots.is_empty()).ok_or(NO_TEXT)?,
        globs: texts("globs")?,
        shows_contents: search.field("namesOnly") != true,
        skips_hidden: false,
        obeys_ignore_files: search.field("noIgnore") != true,
    })
}

impl PermissionRequest {
    /// No other field can change a decision, so a host need not send it.
    pub fn deciding_fields() -> Vec<&'static str> {
        NAMES.iter().take(Intention as usize).copied().collect()
    }

    fn set(&mut self, at: usize, value: Value) {
        self.0.reserve(NAMES.len() - self.0.len());
        while self.0.len() <= at && !value.is_null() {
            self.0.push(Value::Null);
        }
        if let Some(field) = self.0.get_mut(at) {
            *field = value;
        }
        while self.0.pop_if(|last| last.is_null()).is_some() {}
    }

    #[inline(never)]
    pub fn with(mut self, field: Field, value: impl Into<Value>) -> Self {
        self.set(field as usize, value.into());
        self
    }

    pub fn of_kind(kind: &str) -> Self {
        Self::default().with(Kind, kind)
    }

    pub fn shell(command: &str) -> Self {
        Self::of_kind("shell").with(FullCommandText, command)
    }

    /// Without a path, the engine denies it.
    pub fn read(path: Option<&str>) -> Self {
        Self::of_kind("read").with(Path, path)
    }

    pub fn write(path: Option<&str>) -> Self {
        Self::of_kind("write").with(FileName, path)
    }

    pub fn custom_tool(name: &str, args: &Value) -> Self {
        Self::of_kind("custom-tool").with(ToolName, name).with(Args, args.clone())
    }

    /// The fields that are given, as a log holds them.
    pub fn to_value(&self) -> Value {
        NAMES.iter().zip(&self.0).fold(OBJECT, |object, (name, value)| object.with(name, value.clone()))
    }

    pub fn is(&self, kind: &str) -> bool {
        self[Kind].as_str() == Some(kind)
    }

    pub fn command_text(&self) -> Option<&str> {
        either(&self[FullCommandText], &self[Command]).as_str()
    }

    /// False for features such as memory, whose requests name nothing.
    pub fn has_valve(&self) -> bool {
        self[Kind].as_str().is_some_and(|kind| "shell read write url mcp custom-tool".lists(kind))
    }

    pub fn leaves_sandbox(&self) -> bool {
        is_given(&self[SandboxBypass])
    }

    pub fn needs_person(&self) -> bool {
        self.leaves_sandbox() || is_given(&self[ManagedApproval])
    }

    /// This request, with the other's demands for a person.
    pub fn with_demands_of(&self, other: &Self) -> Self {
        let (managed, bypass) = (other[ManagedApproval].clone(), other[SandboxBypass].clone());
        self.clone().with(ManagedApproval, managed).with(SandboxBypass, bypass)
    }

    /// Anything but an object gives a request with no `kind`.
    pub fn from_value(value: &Value) -> Self {
        let mut request = Self::default();
        for (at, name) in NAMES.iter().enumerate() {
            request.set(at, value.field(name).clone());
        }
        request
    }

    pub fn to_request(&self) -> Request<'_> {
        let needs_person = if is_given(&self[ManagedApproval]) {
            Some("a managed policy demands it")
        } else {
            self.leaves_sandbox().then_some(LEAVES_SANDBOX)
        };
        Request {
            kind: self.read_kind().unwrap_or_else(|cause| RequestKind::Malformed { cause }),
            needs_person,
        }
    }

    fn read_kind(&self) -> Read<RequestKind<'_>> {
        Ok(match text(&self[Kind], "it is not an object with a `kind`")? {
            "shell" => RequestKind::Shell {
                command: text(
                    either(&self[FullCommandText], &self[Command]),
                    "it has no command text in `fullCommandText` or `command`",
                )?,
                is_bash: !is_given(&self[ShellType]) || self[ShellType] == "bash",
            },
            "read" if is_given(&self[Search]) => RequestKind::Search(tool_search(&self[Search])?),
            "read" => match text(either(&self[Path], &self[FileName]), "it has no `path`")? {
                path if is_given(&self[Glob]) => RequestKind::Search(search(path)),
                path => RequestKind::Read { paths: self.paths(path)? },
            },
            "write" => {
                let path = text(either(&self[FileName], &self[Path]), "it has no `fileName`")?;
                RequestKind::Write { paths: self.paths(path)? }
            }
            "url" => {
                let mut urls = vec![text(&self[Url], "it has no `url`")?];
                if is_given(&self[RedirectedFrom]) {
                    urls.push(text(&self[RedirectedFrom], "it has no `url`")?);
                }
                RequestKind::Fetch { urls }
            }
            kind => RequestKind::Tool(self.tool(kind)?),
        })
    }

    /// The path under each of its keys, then where the runtime says that it leads, then both sides of each edit.
    fn paths<'a>(&'a self, first: &'a str) -> Read<Vec<&'a str>> {
        const NO_TEXT: &str = "one of its paths is no text";
        let mut paths = vec![first];
        for other in [Path, FileName, ResolvedPath].map(|field| &self[field]) {
            if is_given(other) && *other != first {
                paths.push(text(other, NO_TEXT)?);
            }
        }
        for edit in items(&self[FileEdits], NO_TEXT)? {
            for side in ["before", "after"] {
                let path = edit.field(side).field("path");
                if is_given(path) {
                    paths.push(text(path, NO_TEXT)?);
                }
            }
        }
        Ok(paths)
    }

    fn tool<'a>(&'a self, kind: &'a str) -> Read<Tool<'a>> {
        const NO_TEXT: &str = "a name in `environmentVariables` is no text";
        match (kind, text(&self[ToolName], "it has no `toolName`")) {
            ("mcp", tool) => {
                let (server, tool) = (text(&self[ServerName], "it has no `serverName`")?, tool?);
                Ok(Tool::Mcp { server, name: mcp::without_server(tool, server).unwrap_or(tool) })
            }
            ("custom-tool", Ok(name)) => Ok(Tool::Custom { name }),
            _ => {
                let names = items(&self[Variables], NO_TEXT)?;
                let variables = names.iter().map(|name| text(name, NO_TEXT)).collect::<Read<_>>()?;
                Ok(Tool::Other { kind, is_known: OTHER_KINDS.lists(kind), variables })
            }
        }
    }
}
