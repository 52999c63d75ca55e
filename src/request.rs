//! What is asked, and what the host knows about where it is asked.

use crate::paths::path::Disk;

/// A request's field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Field<'a> {
    /// Missing, `null` or `false`.
    #[default]
    Absent,
    Text(&'a str),
    /// Text past the size limit, which need not be copied to be refused.
    TooLong,
    /// Of any other type.
    Other,
}

/// The fields that bear on a decision. The rest of a request are hints.
#[derive(Clone, Debug, Default)]
pub struct Request<'a> {
    pub kind: Field<'a>,
    pub full_command_text: Field<'a>,
    pub command: Field<'a>,
    pub shell_type: Field<'a>,
    pub path: Field<'a>,
    /// Says that `path` is a search tool's glob.
    pub glob: Field<'a>,
    pub file_name: Field<'a>,
    pub url: Field<'a>,
    pub redirected_from: Field<'a>,
    pub server_name: Field<'a>,
    pub tool_name: Field<'a>,
    pub managed_approval_required: Field<'a>,
    pub request_sandbox_bypass: Field<'a>,
    /// `resolvedPath`, and the paths in `fileEdits`.
    pub other_paths: Vec<Field<'a>>,
    pub environment_variables: Vec<Field<'a>>,
}

impl<'a> Request<'a> {
    pub fn shell(text: &'a str) -> Self {
        Self { kind: Field::Text("shell"), full_command_text: Field::Text(text), ..Self::default() }
    }

    /// The field that says what is asked for. Spans count from its start.
    pub fn subject(&self) -> Field<'a> {
        let either =
            |first, second| if matches!(first, Field::Absent | Field::Text("")) { second } else { first };
        match self.kind {
            Field::Text("shell") => either(self.full_command_text, self.command),
            Field::Text("read") => either(self.path, self.file_name),
            Field::Text("write") => either(self.file_name, self.path),
            Field::Text("url") => self.url,
            _ => self.tool_name,
        }
    }

    pub fn subject_text(&self) -> &'a str {
        if let Field::Text(text) = self.subject() { text } else { "" }
    }
}

/// What a shell that lives on between requests may remember.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct ShellState {
    /// Empty when that is not known.
    pub directories: Vec<String>,
    pub variables: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Context<'a> {
    pub directory: Option<&'a str>,
    pub disk: Option<&'a dyn Disk>,
    pub shell: Option<ShellState>,
}
