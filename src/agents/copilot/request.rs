//! Copilot's permission request, which is also the request of the public API and of decision logs.

use super::mcp;
use crate::request::{LEAVES_SANDBOX, Request, RequestKind, SearchRequest, Tool};
use crate::text::{Key, Slices};
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// The kinds that have no valve of their own.
const OTHER_KINDS: &str =
    "memory custom-tool hook extension-management workflow extension-permission-access extension-env-access";

/// Declares the fields with their names in JSON. For so many, serde's derives would add 10 kB to the download.
macro_rules! fields {
    ($($(#[$doc:meta])* $field:ident: $name:literal,)*) => {
        /// The fields that bear on a decision. The rest of a request are hints.
        ///
        /// A field may hold any value, so that a wrong type gets a denial that names the field.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct PermissionRequest {
            $($(#[$doc])* pub $field: Value,)*
        }

        impl PermissionRequest {
            /// No other field can change a decision, so a host need not send it.
            pub fn deciding_fields() -> Vec<&'static str> {
                [$($name),*].into_iter().filter(|name| !matches!(*name, "intention" | "args")).collect()
            }

            fn field_mut(&mut self, name: &str) -> Option<&mut Value> {
                match name {
                    $($name => Some(&mut self.$field),)*
                    _ => None,
                }
            }

            fn fields(&self) -> impl Iterator<Item = (&str, &Value)> {
                [$(($name, &self.$field)),*].into_iter()
            }
        }
    };
}

fields! {
    kind: "kind",
    full_command_text: "fullCommandText",
    command: "command",
    shell_type: "shellType",
    path: "path",
    /// Says that `path` is a search tool's glob.
    glob: "glob",
    file_name: "fileName",
    resolved_path: "resolvedPath",
    file_edits: "fileEdits",
    url: "url",
    redirected_from: "redirectedFrom",
    server_name: "serverName",
    tool_name: "toolName",
    environment_variables: "environmentVariables",
    managed_approval_required: "managedApprovalRequired",
    request_sandbox_bypass: "requestSandboxBypass",
    /// A search tool's call: `{ roots, globs, namesOnly, noIgnore }`.
    search: "search",
    /// What the model says that a command is for, and a tool's arguments. They are only shown.
    intention: "intention",
    args: "args",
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
            match self.field_mut(&name) {
                Some(field) => *field = map.next_value()?,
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
        items(&search[field], NO_TEXT)?.iter().map(|item| text(item, NO_TEXT)).collect()
    };
    Ok(SearchRequest {
        roots: Some(texts("roots")?).filter(|roots| !roots.is_empty()).ok_or(NO_TEXT)?,
        globs: texts("globs")?,
        shows_contents: search["namesOnly"] != true,
        skips_hidden: false,
        obeys_ignore_files: search["noIgnore"] != true,
    })
}

impl PermissionRequest {
    pub fn of_kind(kind: &str) -> Self {
        Self { kind: kind.into(), ..Self::default() }
    }

    pub fn shell(command: &str) -> Self {
        Self { full_command_text: command.into(), ..Self::of_kind("shell") }
    }

    pub fn read(path: Value) -> Self {
        Self { path, ..Self::of_kind("read") }
    }

    pub fn write(file_name: Value) -> Self {
        Self { file_name, ..Self::of_kind("write") }
    }

    pub fn custom_tool(name: &str, args: Value) -> Self {
        Self { tool_name: name.into(), args, ..Self::of_kind("custom-tool") }
    }

    /// The fields that are given, as a log holds them.
    pub fn to_value(&self) -> Value {
        self.fields()
            .filter(|(_, value)| !value.is_null())
            .map(|(name, value)| (name, value.clone()))
            .collect()
    }

    pub fn command_text(&self) -> Option<&str> {
        either(&self.full_command_text, &self.command).as_str()
    }

    /// False for features such as memory, whose requests name nothing.
    pub fn has_valve(&self) -> bool {
        self.kind.as_str().is_some_and(|kind| "shell read write url mcp custom-tool".lists(kind))
    }

    pub fn leaves_sandbox(&self) -> bool {
        is_given(&self.request_sandbox_bypass)
    }

    pub fn needs_person(&self) -> bool {
        self.leaves_sandbox() || is_given(&self.managed_approval_required)
    }

    /// This request, with the other's demands for a person.
    pub fn with_demands_of(&self, other: &Self) -> Self {
        Self {
            managed_approval_required: other.managed_approval_required.clone(),
            request_sandbox_bypass: other.request_sandbox_bypass.clone(),
            ..self.clone()
        }
    }

    /// Anything but an object gives a request with no `kind`.
    pub fn from_value(value: Value) -> Self {
        let mut request = Self::default();
        if let Value::Object(entries) = value {
            for (name, value) in entries {
                if let Some(field) = request.field_mut(&name) {
                    *field = value;
                }
            }
        }
        request
    }

    pub fn to_request(&self) -> Request<'_> {
        let needs_person = if is_given(&self.managed_approval_required) {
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
        Ok(match text(&self.kind, "it is not an object with a `kind`")? {
            "shell" => RequestKind::Shell {
                command: text(
                    either(&self.full_command_text, &self.command),
                    "it has no command text in `fullCommandText` or `command`",
                )?,
                is_bash: !is_given(&self.shell_type) || self.shell_type == "bash",
            },
            "read" if is_given(&self.search) => RequestKind::Search(tool_search(&self.search)?),
            "read" => match text(either(&self.path, &self.file_name), "it has no `path`")? {
                path if is_given(&self.glob) => RequestKind::Search(search(path)),
                path => RequestKind::Read { paths: self.paths(path)? },
            },
            "write" => {
                let path = text(either(&self.file_name, &self.path), "it has no `fileName`")?;
                RequestKind::Write { paths: self.paths(path)? }
            }
            "url" => {
                let mut urls = vec![text(&self.url, "it has no `url`")?];
                if is_given(&self.redirected_from) {
                    urls.push(text(&self.redirected_from, "it has no `url`")?);
                }
                RequestKind::Fetch { urls }
            }
            kind => RequestKind::Tool(self.tool(kind)?),
        })
    }

    /// The path, then where the runtime says that it leads, then both sides of each edit.
    fn paths<'a>(&'a self, first: &'a str) -> Read<Vec<&'a str>> {
        const NO_TEXT: &str = "one of its paths is no text";
        let mut paths = vec![first];
        if is_given(&self.resolved_path) {
            paths.push(text(&self.resolved_path, NO_TEXT)?);
        }
        for edit in items(&self.file_edits, NO_TEXT)? {
            for side in ["before", "after"] {
                if let Some(path) =
                    edit.get(side).and_then(|side| side.get("path")).filter(|path| is_given(path))
                {
                    paths.push(text(path, NO_TEXT)?);
                }
            }
        }
        Ok(paths)
    }

    fn tool<'a>(&'a self, kind: &'a str) -> Read<Tool<'a>> {
        const NO_TEXT: &str = "a name in `environmentVariables` is no text";
        match (kind, text(&self.tool_name, "it has no `toolName`")) {
            ("mcp", tool) => {
                let (server, tool) = (text(&self.server_name, "it has no `serverName`")?, tool?);
                Ok(Tool::Mcp { server, name: mcp::without_server(tool, server).unwrap_or(tool) })
            }
            ("custom-tool", Ok(name)) => Ok(Tool::Custom { name }),
            _ => {
                let names = items(&self.environment_variables, NO_TEXT)?;
                let variables = names.iter().map(|name| text(name, NO_TEXT)).collect::<Read<_>>()?;
                Ok(Tool::Other { kind, is_known: OTHER_KINDS.lists(kind), variables })
            }
        }
    }
}
