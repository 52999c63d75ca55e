//! What may be learnt from a log: its routine work, and never what a person declined.

use super::entry::{Entry, Facts};
use super::lines::Lines;
use super::replay::Finding;
use crate::advice::suggest::{Added, Learner, LeftOut, Suggestion};
use crate::agents::copilot::request::PermissionRequest;
use crate::decision::Outcome;
use crate::policy::Policy;
use crate::request::Context;
use crate::text::excerpt;
use rustc_hash::FxHashSet;

const DECLINED: &str = "a person or an `expect` said no";

#[derive(Default)]
pub struct Lesson {
    lines: Lines,
    learner: Learner,
    declined: Declined,
}

/// The requests that must stay refused, each kept once.
#[derive(Default)]
struct Declined {
    requests: Vec<(PermissionRequest, Facts)>,
    texts: FxHashSet<String>,
    count: usize,
}

impl Lesson {
    pub fn learn(&mut self, policy: &Policy, entry: &Entry) {
        let request = entry.request();
        if entry.facts.is_declined() {
            self.declined.keep(request, &entry.facts);
        } else {
            self.learner.learn(policy, &request.to_request());
        }
    }

    /// Learns from the next bytes of a log, and gives its bad lines.
    pub fn read(&mut self, policy: &Policy, chunk: &[u8]) -> Result<Vec<Finding>, String> {
        let (mut lines, mut findings) = (std::mem::take(&mut self.lines), Vec::new());
        lines.read(chunk, &mut |line, entry| {
            let cause = entry.map(|entry| self.learn(policy, &entry)).err();
            findings.extend(cause.map(|reason| Finding::Unreadable { line, reason }));
        })?;
        self.lines = lines;
        Ok(findings)
    }

    pub fn finish(self, policy: &Policy) -> Suggestion {
        let mut suggestion = self.learner.finish(policy);
        self.declined.keep_refused(policy, &mut suggestion);
        if let Some((first, _)) = self.declined.requests.first() {
            let example = excerpt(first.to_request().subject());
            suggestion.left_out.push(LeftOut { why: DECLINED, example, count: self.declined.count });
        }
        suggestion
    }
}

impl Declined {
    fn keep(&mut self, request: PermissionRequest, facts: &Facts) {
        self.count += 1;
        let Context { directory, workspace, .. } = facts.context();
        let text = format!(
            "{}\0{}\0{}",
            request.to_value(),
            directory.unwrap_or_default(),
            workspace.unwrap_or_default()
        );
        if self.texts.insert(text) {
            self.requests.push((request, facts.clone()));
        }
    }

    /// A line that other requests taught may approve a declined one too. Such lines are taken out again.
    fn keep_refused(&self, before: &Policy, suggestion: &mut Suggestion) {
        let mut after = before.with_valves(suggestion.valves.clone());
        for (request, facts) in &self.requests {
            let (request, context) = (request.to_request(), facts.context());
            let allows = |policy: &Policy| policy.decide(&request, &context).outcome == Outcome::Allow;
            if allows(before) {
                continue;
            }
            while allows(&after) && !suggestion.added.is_empty() {
                let actions = after.explain(&request, &context).actions;
                let approves = |added: &Added| {
                    actions.iter().any(|action| {
                        action.decision.valve == Some(added.valve)
                            && action.pattern.as_ref().is_none_or(|line| *line == added.line)
                    })
                };
                // If no line can be blamed, none can be trusted.
                let is_known = suggestion.added.iter().any(approves);
                suggestion.added.retain(|added| is_known && !approves(added));
                suggestion.valves = before.valves().clone();
                suggestion.added.iter().for_each(|added| _ = suggestion.valves.add(added.valve, &added.line));
                after = before.with_valves(suggestion.valves.clone());
            }
        }
    }
}
