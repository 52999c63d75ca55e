//! Asking the policy about the requests that a tool call amounts to.

use super::copilot::request::PermissionRequest;
use crate::decision::{Decision, Explanation, Outcome};
use crate::disk::Disk;
use crate::policy::Policy;
use crate::request::{Context, Place, RequestKind, ShellState};
use crate::valves::Valve;

/// A policy, and where a call is made.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub policy: &'a Policy,
    pub disk: &'a dyn Disk,
    pub directory: &'a str,
    /// Where the session started.
    pub workspace: &'a str,
    pub places: &'a [Place],
    /// The state of a shell that lives on between calls.
    pub shell: Option<&'a ShellState>,
    pub can_rewrite: bool,
}

pub struct Ruling {
    pub request: PermissionRequest,
    pub decision: Decision,
    /// Present for a shell that lives on between calls.
    pub explanation: Option<Box<Explanation>>,
}

impl<'a> Judge<'a> {
    pub fn context(&self) -> Context<'a> {
        Context {
            directory: Some(self.directory),
            workspace: Some(self.workspace),
            disk: Some(self.disk),
            shell: self.shell.cloned(),
            can_rewrite: self.can_rewrite,
            places: self.places,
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
        let (neutral, context) = (request.to_request(), self.context());
        let explanation = self.shell.map(|_| Box::new(self.policy.explain(&neutral, &context)));
        let decision = match &explanation {
            Some(explanation) => explanation.decision.clone(),
            None => self.policy.decide(&neutral, &context),
        };
        Ruling { request, decision, explanation }
    }

    /// Whether the admin or the user has filled any of these lists.
    pub fn has_any(&self, lists: &[Valve]) -> bool {
        self.policy.layers().any(|valves| lists.iter().any(|&list| valves.items(list).next().is_some()))
    }
}

impl Ruling {
    /// A denial that the agent's own ways call for, and no valve.
    pub fn denial(request: PermissionRequest, reason: String) -> Self {
        Self { request, decision: Decision::new(Outcome::Deny, reason), explanation: None }
    }

    /// Adds to a refusal what the model can do about it.
    pub fn hinted(mut self, hint: &str) -> Self {
        if self.decision.outcome != Outcome::Allow {
            self.decision.reason.to_mut().extend([" (", hint, ")"]);
        }
        self
    }
}

/// The first of the strictest.
pub fn strictest(rulings: &[Ruling]) -> Option<&Ruling> {
    rulings.iter().rev().max_by_key(|ruling| ruling.decision.outcome)
}

impl Decision {
    pub(crate) fn amended(&self, outcome: Outcome, note: &str) -> Self {
        Self { valve: self.valve, ..Self::new(outcome, [&self.reason, "; ", note].concat()) }
    }
}
