//! Outcomes and their reasons.

mod verdict;

pub use verdict::{Advice, Verdict, Why};

use crate::action::ActionKind;
use crate::request::ShellState;
use crate::text::{Slices, Span};
use crate::valves::Valve;
use serde::Serialize;
use std::borrow::Cow;
use std::ops::Range;

/// In order of strictness, so that the strictest of several is their maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub enum Outcome {
    Allow,
    Ask,
    Deny,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Decision {
    pub outcome: Outcome,
    /// One plain line, free of control characters.
    pub reason: Cow<'static, str>,
    /// The bytes of the reason that tell the model what to do next.
    #[serde(skip)]
    pub advice: Range<usize>,
    /// The valve that decided. There is none for a malformed request.
    pub valve: Option<Valve>,
    /// Present only if the host can change the call. The outcome holds only for the changed call.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "types", ts(optional))]
    pub rewrite: Option<Box<Rewrite>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Rewrite {
    /// For a shell request, the text to run in its place.
    pub command: Option<String>,
    /// Globs, as for `rg --glob` but without the `!`, of what must be left out. A search tool's adapter
    /// applies these, then decides the changed call again without `can_rewrite`.
    pub left_out: Vec<String>,
    /// One sentence for the model.
    pub note: String,
}

/// One thing that a request would do, with its own decision.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "Action"))]
pub struct ExplainedAction {
    #[serde(flatten)]
    pub decision: Decision,
    pub kind: ActionKind,
    /// The command, path, URL or tool, on one line and shortened when long.
    pub text: String,
    /// Its place in the request's subject.
    pub span: Span,
    /// The pattern line, glob or host entry that matched.
    pub pattern: Option<String>,
    /// The program's name for a run, the absolute path for a read or write (with `*` where it is not known,
    /// and a closing `/**` for all under a folder), the URL for a fetch, or the tool's name.
    pub target: Option<String>,
    /// For a run, the program with its subcommands, such as `git push`.
    pub program: Option<String>,
    /// The reason without its subject and advice, so that like refusals share it. An approval has none.
    pub cause: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Explanation {
    #[serde(flatten)]
    pub decision: Decision,
    pub actions: Vec<ExplainedAction>,
    /// What the documented Python handler answers.
    #[cfg_attr(feature = "types", ts(type = r#""allow" | "deny""#))]
    pub documented_handler: Outcome,
    /// No disk was given, and the outcome rests on a guess about what a glob, a folder or an archive holds.
    pub needs_disk: bool,
    /// The shell's state after this request. Present when the context had a `shell`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "types", ts(optional))]
    pub shell: Option<ShellState>,
}

impl Decision {
    pub fn new(outcome: Outcome, reason: impl Into<Cow<'static, str>>) -> Self {
        Self { outcome, reason: reason.into(), advice: 0..0, valve: None, rewrite: None }
    }

    /// The reason without its advice.
    pub fn for_person(&self) -> String {
        [self.reason.before(self.advice.start), self.reason.after(self.advice.end)].concat()
    }
}
