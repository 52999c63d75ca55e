//! What is recorded of a decision.

use super::asking::Settled;
use super::{Host, Session, Step};
use crate::agents::copilot::request::Field::{FileName, Path};
use crate::agents::fields::{Fields, OBJECT};
use crate::agents::ruling::Ruling;
use crate::decision::{Decision, Outcome};
use crate::disk::links;
use crate::paths::given;
use crate::text::push_printable;
use crate::valves::Valve;
use serde_json::Value;

pub fn decision_value(decision: &Decision) -> Value {
    let outcome = match decision.outcome {
        Outcome::Allow => "allow",
        Outcome::Ask => "ask",
        Outcome::Deny => "deny",
    };
    let mut value = OBJECT.with("outcome", outcome).with("reason", &*decision.reason);
    value.set("valve", decision.valve.map(Valve::name).into());
    value
}

/// A replay has no disk, so a refused path is recorded with where it led.
fn replayable(host: Host, ruling: &Ruling, as_sent: Option<&Value>) -> Value {
    let request = as_sent.cloned().unwrap_or_else(|| ruling.request.to_value());
    let path = ruling.request[Path].as_str().or(ruling.request[FileName].as_str());
    let path = path.filter(|path| ruling.decision.outcome != Outcome::Allow && given::is_absolute(path));
    let real = path.and_then(|path| links::resolve(host.disk, path).filter(|real| real != path));
    let real = real.filter(|_| request.is_object() && request.field("resolvedPath").is_null());
    request.with("resolvedPath", real.as_deref())
}

impl Session {
    /// A step with the record or the log line of a decision, and as yet no reply. The record holds what the
    /// policy said, so an `ask` stays an `ask`.
    pub(super) fn report(
        &self,
        host: Host,
        ruling: Option<&Ruling>,
        as_sent: Option<&Value>,
        settled: &Settled,
    ) -> Step {
        let (settings, mut step) = (&self.settings, Step::default());
        let is_enforced = !settings.only_logs || ruling.is_some_and(|ruling| ruling.request.needs_person());
        if let Some(ruling) = ruling.filter(|_| settings.keeps_records) {
            let judge = self.judge(host);
            step.record = OBJECT
                .with("request", replayable(host, ruling, as_sent))
                .with("decision", decision_value(&ruling.decision))
                .with("sessionId", settings.session_id.as_deref())
                .with("user", settings.user.as_deref())
                .with("cwd", judge.directory)
                .with("workspace", Some(judge.workspace).filter(|workspace| *workspace != judge.directory))
                .with("answer", settled.answer)
                .with("enforced", (!is_enforced).then_some(false));
        }
        if !settled.is_allowed() {
            if !settings.keeps_records {
                let start = if is_enforced { "denied: " } else { "would refuse: " };
                push_printable(step.log.insert(start.into()), &settled.decision.reason);
            }
            step.refusal = is_enforced.then(|| settled.decision.clone());
        }
        step
    }
}
