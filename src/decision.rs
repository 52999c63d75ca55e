//! Outcomes and their reasons.

use crate::action::{Action, ActionKind, Effect};
use crate::request::ShellState;
use crate::text::{Span, push_excerpt};
use crate::valves::Valve;
use serde::Serialize;
use std::borrow::Cow;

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
    /// The shell's state after this request. Present when the context had a `shell`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "types", ts(optional))]
    pub shell: Option<ShellState>,
}

/// Why an action got its outcome.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Why {
    Allowed,
    /// It needs no approval. The text is the whole reason.
    Free(&'static str),
    Listed,
    /// A list might match, once what is unknown is known.
    MaybeListed,
    /// A filled allow list does not have it.
    Unlisted,
    BrokenList,
    Credential,
    MaybeCredential,
    /// The text says what is wrong with the URL.
    Guarded(&'static str),
    Unmatched,
    UnmatchedWrite,
    Unspelled,
    /// The text is the cause.
    Unclear(&'static str),
    NotUnderstood(&'static str),
    NeedsPerson(&'static str),
}

/// One action's outcome, before it is put into words.
#[derive(Clone, Copy)]
pub struct Verdict<'p> {
    pub outcome: Outcome,
    pub why: Why,
    pub valve: Option<Valve>,
    /// The line of that valve that matched.
    pub line: Option<&'p str>,
    pub is_from_user: bool,
}

impl<'p> Verdict<'p> {
    pub fn new(outcome: Outcome, why: Why, valve: impl Into<Option<Valve>>) -> Self {
        Self { outcome, why, valve: valve.into(), line: None, is_from_user: false }
    }

    pub fn by_line(self, line: &'p str) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Orders verdicts so that the one which best explains the decision is the greatest.
    pub fn weight(&self) -> (Outcome, bool) {
        (self.outcome, !matches!(self.why, Why::Free(_)))
    }

    pub fn decision(&self, action: &Action) -> Decision {
        Decision { outcome: self.outcome, reason: self.reason(action), valve: self.valve, rewrite: None }
    }

    fn reason(&self, action: &Action) -> Cow<'static, str> {
        let valve = self.valve.map_or("", Valve::name);
        let words: &[&str] = match self.why {
            Why::Allowed => return self.valve.map_or("", |valve| valve.info().approval).into(),
            Why::Free(reason) => return reason.into(),
            Why::Listed if self.outcome == Outcome::Ask => &[" needs a person's approval under ", valve],
            Why::Listed => &[" is denied by ", valve],
            Why::MaybeListed => &[" is partly unknown until it runs, and might match ", valve],
            Why::Unlisted => &[" is not in ", valve],
            Why::BrokenList => &[" is denied because ", valve, " is broken and might have matched"],
            Why::Credential => &[" touches a credential, and ", valve, " is off"],
            Why::MaybeCredential => {
                &[" is only known at run time and could be a credential, and ", valve, " is off"]
            }
            Why::Guarded(what) => &[what, ", and ", valve, " is off"],
            Why::Unmatched => &[" is not allowed by ", valve],
            Why::UnmatchedWrite => &[" is a write that is not allowed by ", valve],
            Why::Unspelled => &[" can make a program run other code, and is not spelled out in ", valve],
            Why::Unclear(cause) if is_list(self.valve) => &[" might match ", valve, ": ", cause],
            Why::Unclear(cause) => &[" is not allowed by ", valve, ": ", cause],
            Why::NotUnderstood(cause) if self.valve.is_some() => {
                &[" cannot be checked against ", valve, ": ", cause]
            }
            Why::NotUnderstood(cause) => &[" is denied: ", cause],
            Why::NeedsPerson(cause) => &[" needs a person's approval: ", cause],
        };
        let mut reason = String::with_capacity(192);
        if action.typed.is_empty() {
            reason.push_str("the request");
        } else {
            reason.push_str(if matches!(action.effect, Effect::Other { .. }) {
                "a request of kind `"
            } else {
                "`"
            });
            push_excerpt(&mut reason, action.typed);
            reason.push('`');
        }
        words.iter().for_each(|word| reason.push_str(word));
        if self.is_from_user {
            reason.push_str(" (the user's own valves)");
        }
        reason.into()
    }
}

fn is_list(valve: Option<Valve>) -> bool {
    use Valve::{DenyPaths, McpDenyPattern, ShellAskPattern, ShellDenyPattern, UrlAllowHosts, UrlDenyHosts};
    matches!(
        valve,
        Some(ShellDenyPattern | ShellAskPattern | DenyPaths | UrlAllowHosts | UrlDenyHosts | McpDenyPattern)
    )
}
