//! The actions that a request amounts to.

use crate::programs::Program;
use crate::value::Argument;

#[derive(Clone, Copy)]
pub struct Action<'a> {
    pub effect: Effect<'a>,
    /// The text that asks for it. Where it can be, it is a slice of the request's subject.
    pub typed: &'a str,
    /// The innermost slice of the request's subject that holds it.
    pub place: &'a str,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Request,
    Shell,
    /// Run by a program whose own approval covers it, as with `ssh` or `uv run`.
    Vouched,
}

#[derive(Clone, Copy)]
pub enum Effect<'a> {
    Run(Run<'a>),
    /// `path` may start in any of the `directories`.
    File {
        path: &'a str,
        directories: &'a [&'a str],
        access: Access,
    },
    /// `by` is the command that names it.
    Fetch {
        url: &'a str,
        by: Option<UrlSource<'a>>,
        is_git_remote: bool,
    },
    Tool {
        name: &'a str,
    },
    /// A variable that holds a credential, or the whole environment.
    Secret,
    /// Valid, but with an effect that cannot be told. If it `hides` code, any list might have matched.
    Unclear {
        cause: &'static str,
        hides: bool,
    },
    /// Shell text that cannot be read.
    Unreadable {
        cause: &'static str,
    },
    Malformed {
        cause: &'static str,
    },
    /// A kind of request that has no valve of its own.
    Other {
        is_known: bool,
    },
    /// The runtime says that only a person may approve this.
    NeedsPerson {
        cause: &'static str,
        is_mandatory: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Only the name, size or type.
    Name,
    Read,
    /// A program's glob for files to read.
    Filter,
    /// Follows the write valves.
    Write,
    /// A write that its program's approval covers.
    Change,
    /// The same, with everything under the path.
    Remove,
}

/// One layer of a command: `CI=1`, `sudo -u app` and `npm test` in `CI=1 sudo -u app npm test`.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub words: &'a [Argument<'a>],
    /// What follows the inner layers, as the `;` of `find -exec` does.
    pub tail: &'a [Argument<'a>],
    /// One for each of the first words.
    pub marks: &'a [Mark],
    /// The row that applies. `None` for a variable.
    pub program: Option<&'static Program>,
    pub is_transparent: bool,
}

impl<'a> Layer<'a> {
    pub fn new(words: &'a [Argument<'a>], program: &'static Program) -> Self {
        Self { words, tail: &[], marks: &[], program: Some(program), is_transparent: false }
    }

    pub fn mark(&self, word: usize) -> Mark {
        self.marks.get(word).copied().unwrap_or(Mark::Plain)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Plain,
    Subcommand,
    /// An option before a subcommand, which deny and ask patterns look through.
    Global,
    /// One that all patterns look through.
    Unseen,
    Url,
}

#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub layers: &'a [Layer<'a>],
    /// The layer that needs approval.
    pub layer: usize,
    pub need: Approval<'a>,
}

#[derive(Clone, Copy)]
pub enum Approval<'a> {
    Nothing,
    PatternOrReadOnly,
    Pattern,
    /// A pattern that spells out `name`, which is a slice of this word of the layer.
    Spelling {
        word: usize,
        name: &'a str,
    },
}

/// A word of the last layer.
#[derive(Clone, Copy)]
pub struct UrlSource<'a> {
    pub layers: &'a [Layer<'a>],
    pub word: usize,
}

impl Effect<'_> {
    pub fn kind(&self) -> ActionKind {
        match self {
            Effect::Run(_) | Effect::Unclear { .. } | Effect::Unreadable { .. } => ActionKind::Run,
            Effect::File { access: Access::Name | Access::Read | Access::Filter, .. } | Effect::Secret => {
                ActionKind::Read
            }
            Effect::File { .. } => ActionKind::Write,
            Effect::Fetch { .. } => ActionKind::Fetch,
            Effect::Tool { .. } => ActionKind::Tool,
            Effect::Malformed { .. } | Effect::Other { .. } | Effect::NeedsPerson { .. } => ActionKind::Other,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub enum ActionKind {
    Run,
    Read,
    Write,
    Fetch,
    Tool,
    Other,
}
