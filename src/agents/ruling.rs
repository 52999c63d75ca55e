//! Asking the policy about the requests that a tool call amounts to.

use super::copilot::request::PermissionRequest;
use super::copilot::terminal;
use crate::action::Action;
use crate::decision::{Decision, Outcome, Verdict, Why};
use crate::disk::Disk;
use crate::policy::Policy;
use crate::request::{Context, Place, RequestKind, ShellState};
use crate::trace::Surroundings;
use crate::valves::{Info, TABLE, Type};
use serde::{Deserialize, Serialize};

/// A policy, and where a call is made.
#[derive(Clone, Copy)]
pub struct Evaluator<'a> {
    pub policy: &'a Policy,
    pub disk: &'a dyn Disk,
    pub directory: &'a str,
    /// Where the session started.
    pub workspace: &'a str,
    pub places: &'a [Place],
    /// The state of a shell that lives on between calls.
    pub shell: Option<&'a ShellState>,
    pub can_rewrite: bool,
    pub is_confined: bool,
}

pub struct Ruling {
    pub request: PermissionRequest,
    pub decision: Decision,
    /// What the request leaves behind in a shell that lives on between calls.
    pub leaves: Option<Box<Shell>>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Shell {
    pub state: ShellState,
    /// A program that ran in it may take only part of a typed line.
    pub may_cut_lines: bool,
}

impl<'a> Evaluator<'a> {
    /// A judge for calls that run as they are, in a new shell and with no special places.
    pub fn new(policy: &'a Policy, disk: &'a dyn Disk, directory: &'a str, workspace: &'a str) -> Self {
        Self {
            policy,
            disk,
            directory,
            workspace,
            places: &[],
            shell: None,
            can_rewrite: false,
            is_confined: false,
        }
    }

    fn context(&self) -> Context<'a> {
        Context {
            directory: Some(self.directory),
            workspace: Some(self.workspace),
            disk: Some(self.disk),
            shell: self.shell.cloned(),
            can_rewrite: self.can_rewrite,
            places: self.places,
            temp: None,
            is_confined: self.is_confined,
        }
    }

    /// A judge for calls that run just as they are.
    pub fn without_rewrites(&self) -> Self {
        Self { can_rewrite: false, ..*self }
    }

    pub fn decide(&self, kind: RequestKind) -> Decision {
        self.policy.decide(&kind.into(), &self.context())
    }

    pub fn rule(&self, request: PermissionRequest) -> Ruling {
        if self.shell.is_some() {
            return self.rule_watching(request, &mut |_, _| {});
        }
        let decision = self.policy.decide(&request.to_request(), &self.context());
        Ruling { request, decision, leaves: None }
    }

    /// Follows the request to its end, also past a denial, and shows each action to `watch`.
    pub fn rule_watching(
        &self,
        request: PermissionRequest,
        watch: &mut dyn FnMut(&Action, &Surroundings),
    ) -> Ruling {
        let mut may_cut_lines = false;
        let mut observe = |action: &Action, verdict: &Verdict, around: &Surroundings| {
            if !matches!(verdict.why, Why::NothingFound) {
                may_cut_lines |= terminal::may_cut_lines(action);
                watch(action, around);
            }
        };
        let (decision, state) =
            self.policy.evaluate(&request.to_request(), &self.context(), Some(&mut observe));
        let leaves = self.shell.map(|_| Box::new(Shell { state: state.unwrap_or_default(), may_cut_lines }));
        Ruling { request, decision, leaves }
    }

    /// The ruling on a read of one file.
    pub fn read(&self, path: Option<&str>) -> Ruling {
        self.rule(PermissionRequest::read(path))
    }
}

impl Policy {
    /// Whether the admin or the user has filled a list whose row is wanted.
    pub(super) fn has_list(&self, is_wanted: fn(&Info) -> bool) -> bool {
        let mut lists = TABLE.iter().filter(|info| info.kind != Type::Switch && is_wanted(info));
        lists.any(|info| self.layers().any(|valves| valves.items(info.valve).next().is_some()))
    }
}

impl Ruling {
    /// A denial that the agent's own ways call for, and no valve.
    pub fn denial(request: PermissionRequest, reason: String) -> Self {
        Self { request, decision: Decision::new(Outcome::Deny, reason), leaves: None }
    }

    /// Adds to a refusal what the model can do about it.
    pub fn hinted(mut self, hint: &str) -> Self {
        if self.decision.outcome != Outcome::Allow {
            let Decision { reason, advice, .. } = &mut self.decision;
            reason.to_mut().extend([" (", hint, ")"]);
            // A hint that follows advice is part of it.
            if advice.start < advice.end {
                advice.end = reason.len();
            }
        }
        self
    }

    /// A denial, with a note that a person is shown too.
    pub fn denied(self, note: &str) -> Self {
        Self { decision: self.decision.amended(Outcome::Deny, note), ..self }
    }
}

/// The first of the strictest.
pub fn strictest(rulings: &[Ruling]) -> Option<&Ruling> {
    rulings.iter().rev().max_by_key(|ruling| ruling.decision.outcome)
}

impl Decision {
    pub(crate) fn amended(&self, outcome: Outcome, note: &str) -> Self {
        let reason = [&self.reason, "; ", note].concat();
        Self { valve: self.valve, advice: self.advice.clone(), ..Self::new(outcome, reason) }
    }
}
