//! Decides each line of a log again, and tells what changed or failed.

use super::entry::Entry;
use super::lines::Lines;
use crate::decision::{Decision, Outcome};
use crate::policy::Policy;
use crate::text::excerpt;
use crate::valves::Valve;
use serde::Serialize;

/// A line that needs a look. Lines count from 1.
#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub enum Finding {
    Unreadable {
        line: usize,
        reason: String,
    },
    /// The outcome is not the recorded one.
    Changed {
        line: usize,
        subject: String,
        recorded: Outcome,
        #[serde(flatten)]
        decision: Decision,
    },
    /// The outcome is not the expected one.
    Failed {
        line: usize,
        subject: String,
        expect: Outcome,
        #[serde(flatten)]
        decision: Decision,
    },
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Totals {
    pub requests: usize,
    pub allow: usize,
    pub ask: usize,
    pub deny: usize,
    pub changed: usize,
    pub failed: usize,
    pub unreadable: usize,
    /// How many requests each valve stopped.
    pub refused_by: Vec<(Option<Valve>, usize)>,
}

#[derive(Default)]
pub struct Replay {
    lines: Lines,
    totals: Totals,
}

impl Replay {
    pub fn read(&mut self, policy: &Policy, chunk: &[u8]) -> Result<Vec<Finding>, String> {
        let mut findings = Vec::new();
        self.lines.read(chunk, &mut |line, entry| match entry {
            Ok(entry) => self.totals.judge(policy, &entry, line, &mut findings),
            Err(reason) => {
                self.totals.unreadable += 1;
                findings.push(Finding::Unreadable { line, reason });
            }
        })?;
        Ok(findings)
    }

    pub fn totals(&self) -> &Totals {
        &self.totals
    }
}

impl Totals {
    fn judge(&mut self, policy: &Policy, entry: &Entry, line: usize, findings: &mut Vec<Finding>) {
        let written = entry.request();
        let request = written.to_request();
        let decision = policy.decide(&request, &entry.facts.context());
        self.count(&decision);
        let differs = |outcome: &Outcome| *outcome != decision.outcome;
        if let Some(recorded) = entry.facts.recorded.filter(differs) {
            self.changed += 1;
            let subject = excerpt(request.subject());
            findings.push(Finding::Changed { line, subject, recorded, decision: decision.clone() });
        }
        if let Some(expect) = entry.facts.expect.filter(differs) {
            self.failed += 1;
            findings.push(Finding::Failed { line, subject: excerpt(request.subject()), expect, decision });
        }
    }

    fn count(&mut self, decision: &Decision) {
        self.requests += 1;
        match decision.outcome {
            Outcome::Allow => return self.allow += 1,
            Outcome::Ask => self.ask += 1,
            Outcome::Deny => self.deny += 1,
        }
        match self.refused_by.iter_mut().find(|(valve, _)| *valve == decision.valve) {
            Some((_, count)) => *count += 1,
            None => self.refused_by.push((decision.valve, 1)),
        }
    }
}
