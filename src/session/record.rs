//! What is recorded of a decision.

use super::asking::Settled;
use super::{Host, Session, Step};
use crate::agents::fields::Fields;
use crate::agents::files;
use crate::agents::ruling::Ruling;
use crate::decision::{Decision, Outcome};
use crate::disk::links;
use crate::text::push_printable;
use serde_json::{Value, json};

pub fn decision_value(decision: &Decision) -> Value {
    json!({ "outcome": decision.outcome, "reason": decision.reason, "valve": decision.valve })
}

/// A replay has no disk, so a refused path is recorded with where it led.
fn replayable(host: Host, ruling: &Ruling, as_sent: Option<&Value>) -> Value {
    let mut request = as_sent.cloned().unwrap_or_else(|| ruling.request.to_value());
    let path = ruling.request.path.as_str().or(ruling.request.file_name.as_str());
    let path = path.filter(|path| ruling.decision.outcome != Outcome::Allow && files::is_absolute(path));
    let real = path.and_then(|path| links::resolve(host.disk, path).filter(|real| real != path));
    if let (Some(real), Value::Object(fields)) = (real, &mut request) {
        fields.entry("resolvedPath").or_insert(real.into());
    }
    request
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
            step.record = Value::without_nulls(json!({
                "request": replayable(host, ruling, as_sent),
                "decision": decision_value(&ruling.decision),
                "sessionId": settings.session_id,
                "user": settings.user,
                "cwd": judge.directory,
                "workspace": Some(judge.workspace).filter(|workspace| *workspace != judge.directory),
                "answer": settled.answer,
                "enforced": (!is_enforced).then_some(false),
            }));
        }
        if !settled.is_allowed() {
            let mut line = String::from(if is_enforced { "denied: " } else { "would refuse: " });
            push_printable(&mut line, &settled.decision.reason);
            step.log = (!settings.keeps_records).then_some(line);
            step.refusal = is_enforced.then(|| settled.decision.reason.to_string());
        }
        step
    }
}
