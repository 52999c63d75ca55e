//! One action's outcome, and the reason that it is put into.

use super::{Decision, Outcome};
use crate::action::{Action, Cause, Effect};
use crate::request::Tool;
use crate::text::{push_excerpt, push_printable};
use crate::value;
use crate::valves::Valve;

/// Why an action got its outcome.
#[derive(Clone, Copy)]
pub enum Why<'a> {
    /// The action comes to nothing that a valve governs.
    NothingFound,
    /// It needs no approval. The text is the whole reason.
    Free(&'static str),
    Allowed,
    /// It is allowed once guarded files are left out.
    LeftOut,
    Listed,
    /// A list might match, once what is unknown is known.
    MaybeListed,
    /// A filled allow list does not have it.
    Unlisted,
    /// A `!` line of an allow list has it.
    TakenAway,
    /// The text names the valve that is at fault.
    BrokenList(&'a str),
    Credential,
    MaybeCredential,
    /// It belongs to another session, another user or the server.
    Private,
    Protected,
    /// It would remove the workspace, or all in it.
    TakesEverything,
    /// The text says what is wrong with the URL.
    Guarded(&'static str),
    Unmatched(Option<Cause<'a>>),
    UnmatchedWrite,
    NotWrittenOut,
    /// In these, the text is the cause.
    UnknownReach(&'static str),
    Unclear(&'static str),
    NotUnderstood(&'static str),
    NeedsPerson(&'static str),
}

/// What the model can do instead.
#[derive(Clone, Copy)]
pub enum Advice<'a> {
    WriteOnly {
        in_project: bool,
        globs: &'a str,
    },
    ReadOnly(&'a str),
    /// Words that would leave the guarded files out.
    Add(&'a str),
    /// The guarded names, if they are known.
    LeaveOut(&'a str),
    OnlyCommit,
}

#[derive(Clone, Copy)]
pub struct Verdict<'a> {
    pub outcome: Outcome,
    pub why: Why<'a>,
    pub valve: Option<Valve>,
    /// The line of that valve that matched.
    pub line: Option<&'a str>,
    /// The file that it is about, where the action only leads to that.
    pub reached: Option<&'a str>,
    pub advice: Option<Advice<'a>>,
    pub is_from_user: bool,
}

impl<'a> Verdict<'a> {
    pub const NOTHING_FOUND: Self = Self {
        outcome: Outcome::Allow,
        why: Why::NothingFound,
        valve: None,
        line: None,
        reached: None,
        advice: None,
        is_from_user: false,
    };

    pub fn new(outcome: Outcome, why: Why<'a>, valve: impl Into<Option<Valve>>) -> Self {
        Self { outcome, why, valve: valve.into(), ..Self::NOTHING_FOUND }
    }

    pub fn by_line(self, line: &'a str) -> Self {
        Self { line: Some(line), ..self }
    }

    pub fn reaching(self, file: &'a str) -> Self {
        // The names of other users' files are private too.
        let is_shown = self.outcome != Outcome::Allow && !matches!(self.why, Why::Private);
        Self { reached: self.reached.or(Some(file)).filter(|_| is_shown), ..self }
    }

    pub fn advising(self, advice: Advice<'a>) -> Self {
        Self { advice: Some(advice), ..self }
    }

    /// Orders verdicts so that the one which best explains the decision is the greatest. Of approvals, that is the
    /// one that grants most.
    pub fn weight(&self) -> (Outcome, u8) {
        let rank = match (self.why, self.valve) {
            _ if self.outcome != Outcome::Allow => 0,
            (Why::NothingFound, _) => 0,
            (Why::Free(_) | Why::LeftOut, _) => 1,
            (_, Some(Valve::ReadPaths | Valve::UrlAllowHosts)) => 2,
            (_, Some(Valve::AllowReadOnlyShell)) => 3,
            (_, Some(Valve::AllowCodingShell)) => 4,
            (_, Some(Valve::AllowWrite | Valve::WritePaths)) => 5,
            _ => 6,
        };
        (self.outcome, rank)
    }

    /// The first of the two, unless the other weighs more.
    pub fn or_stricter(self, other: Self) -> Self {
        if other.weight() > self.weight() { other } else { self }
    }

    pub fn decision(&self, action: &Action) -> Decision {
        let reason = match self.why {
            Why::Allowed => self.valve.map_or("", |valve| valve.info().approval),
            Why::Free(reason) => reason,
            Why::NothingFound => "it comes to nothing that a valve governs",
            Why::LeftOut => "the request is allowed with guarded files left out",
            _ => return self.refusal(action),
        };
        Decision { valve: self.valve, ..Decision::new(self.outcome, reason) }
    }

    /// What is held against the action, in words that do not name it.
    pub fn cause(&self) -> Option<String> {
        (self.outcome != Outcome::Allow).then(|| {
            let mut cause = String::new();
            self.push_finding(&mut cause);
            cause.trim_start().into()
        })
    }

    fn refusal(&self, action: &Action) -> Decision {
        let mut reason = String::with_capacity(256);
        match action.effect {
            _ if action.typed.is_empty() => reason.push_str("the request"),
            Effect::Tool(Tool::Other { .. }) => push_quoted(&mut reason, "a request of kind ", action.typed),
            Effect::Tool(Tool::Custom { .. }) => push_quoted(&mut reason, "the tool ", action.typed),
            _ => push_quoted(&mut reason, "", action.typed),
        }
        if let Some(file) = self.reached.filter(|file| *file != action.typed) {
            push_quoted(&mut reason, " can reach ", file);
            reason.push_str(", which");
        }
        self.push_finding(&mut reason);
        // A cause may end in advice of its own, after a semicolon.
        let own_advice = match self.why {
            Why::Unmatched(Some(Cause { text, .. })) => {
                text.find(';').map(|at| reason.len() - text.len() + at)
            }
            _ => None,
        };
        if self.is_from_user {
            reason.push_str(" (the user's own valves)");
        }
        let start = own_advice.unwrap_or(reason.len());
        self.push_advice(&mut reason);
        Decision { advice: start..reason.len(), valve: self.valve, ..Decision::new(self.outcome, reason) }
    }

    fn push_finding(&self, reason: &mut String) {
        let valve = self.valve.map_or("", Valve::name);
        let words: &[&str] = match self.why {
            Why::NothingFound | Why::Free(_) | Why::Allowed | Why::LeftOut => &[],
            Why::Listed if self.outcome == Outcome::Ask => &[" needs a person's approval under ", valve],
            Why::Listed => &[" is denied by ", valve],
            Why::MaybeListed => &[" is partly unknown until it runs, and might match ", valve],
            Why::Unlisted => &[" is not in ", valve],
            Why::TakenAway => &[" is a write that a `!` line takes away from ", valve],
            Why::BrokenList(culprit) => {
                &[" is denied because ", culprit, " is broken and might have matched"]
            }
            Why::Credential if self.reached.is_some() => &[" is a credential, and ", valve, " is off"],
            Why::Credential => &[" touches a credential, and ", valve, " is off"],
            Why::MaybeCredential => {
                &[" is only known at run time and could be a credential, and ", valve, " is off"]
            }
            Why::Private => &[" belongs to another session or to the server, and ", valve, " is off"],
            Why::Protected => &[
                " is protected, since a write there can run code or widen permissions, and is not named in ",
                valve,
            ],
            Why::TakesEverything => {
                &[" would remove a whole workspace, home or temporary folder, and ", valve, " is off"]
            }
            Why::Guarded(what) => &[what, ", and ", valve, " is off"],
            Why::Unmatched(_) => &[" is not allowed by ", valve],
            Why::UnmatchedWrite => &[" is a write that is not allowed by ", valve],
            Why::NotWrittenOut => &[" can make a program run other code, and is not written out in ", valve],
            Why::UnknownReach(cause) => &[" could reach files that ", valve, " guards: ", cause],
            Why::Unclear(cause) if self.valve.is_some_and(Valve::restricts) => {
                &[" might match ", valve, ": ", cause]
            }
            Why::Unclear(cause) => &[" is not allowed by ", valve, ": ", cause],
            Why::NotUnderstood(cause) if self.valve.is_some() => {
                &[" cannot be checked against ", valve, ": ", cause]
            }
            Why::NotUnderstood(cause) => &[" is denied: ", cause],
            Why::NeedsPerson(cause) => &[" needs a person's approval: ", cause],
        };
        words.iter().for_each(|word| reason.push_str(word));
        if let Why::Unmatched(Some(Cause { word, text })) = self.why {
            if word.is_empty() {
                reason.push_str(": it")
            } else {
                push_quoted(reason, ": ", &value::display(word))
            }
            reason.extend([" ", text]);
        }
    }

    fn push_advice(&self, reason: &mut String) {
        const TELL_THE_USER: &str = "; do not look for another way, and tell the user if you need this";
        match (self.advice, self.why) {
            (Some(Advice::WriteOnly { in_project: false, globs: "" }), _) => {}
            (Some(Advice::WriteOnly { in_project, globs }), _) => {
                reason.push_str(if in_project {
                    "; write in the workspace or the temporary folder"
                } else {
                    "; write only"
                });
                if !globs.is_empty() {
                    push_quoted(
                        reason,
                        if in_project { ", or in " } else { " in " },
                        &globs.trim().replace('\n', ", "),
                    );
                }
            }
            (Some(Advice::ReadOnly(globs)), _) => {
                push_quoted(reason, "; read only in ", &globs.trim().replace('\n', ", "))
            }
            (Some(Advice::Add(words)), _) => {
                reason.push_str("; name the files that you need, or leave the guarded ones out by adding ");
                push_printable(reason, words);
            }
            (Some(Advice::OnlyCommit), _) => {
                reason.push_str("; add `^0` to the revision, so that it must be a commit")
            }
            (Some(Advice::LeaveOut("")), _) => {
                reason.push_str("; name the files or the smaller folders that you need")
            }
            (Some(Advice::LeaveOut(names)), _) => {
                push_quoted(reason, "; name the files that you need, or use a filter that leaves out ", names)
            }
            (None, Why::Credential | Why::Private | Why::Protected | Why::Listed | Why::BrokenList(_))
                if self.outcome == Outcome::Deny =>
            {
                reason.push_str(TELL_THE_USER)
            }
            (None, Why::MaybeCredential | Why::MaybeListed) => reason.push_str("; write the value out"),
            (None, _) => {}
        }
    }
}

fn push_quoted(reason: &mut String, before: &str, text: &str) {
    reason.extend([before, "`"]);
    push_excerpt(reason, text);
    reason.push('`');
}
