//! Putting an `ask` to a person.

use super::record::decision_value;
use super::{Event, Host, Need, Session, Step};
use crate::agents::copilot::request::{Field, PermissionRequest};
use crate::agents::fields::{Fields, OBJECT};
use crate::decision::{Decision, Outcome};
use crate::limits::SESSION_APPROVALS;
use crate::text::push_printable;
use serde_json::Value;

pub struct Question<'a> {
    pub request: &'a PermissionRequest,
    /// The request in the runtime's own words, if it is the runtime's.
    pub as_sent: Option<&'a Value>,
    pub decision: &'a Decision,
    /// The tool is known unless the hook never saw the call.
    pub tool_name: Option<&'a str>,
    pub tool_args: &'a Value,
    pub call_id: Option<&'a str>,
    /// Where the call's shell may be, if it keeps its state.
    pub directories: &'a [String],
}

/// The decision once any question is settled, and what the person said.
pub struct Settled {
    pub decision: Decision,
    pub answer: Option<bool>,
}

impl From<Decision> for Settled {
    fn from(decision: Decision) -> Self {
        Self { decision, answer: None }
    }
}

impl Settled {
    pub fn agreed(question: &Decision) -> Self {
        Self { decision: question.amended(Outcome::Allow, "a person agreed"), answer: Some(true) }
    }

    fn declined(question: &Decision, message: Option<&str>) -> Self {
        let mut note = String::from("a person declined");
        if let Some(message) = message.map(str::trim).filter(|message| !message.is_empty()) {
            note.push_str(", and said: ");
            push_printable(&mut note, message);
        }
        Self { decision: question.amended(Outcome::Deny, &note), answer: Some(false) }
    }

    pub fn is_allowed(&self) -> bool {
        self.decision.outcome == Outcome::Allow
    }
}

impl Question<'_> {
    /// What makes a later question the same one. A demand for a person is met each time anew.
    fn key(&self, directory: &str) -> Option<String> {
        let request = self.request.clone().with(Field::Intention, Value::Null);
        (request.has_valve() && !request.needs_person()).then(|| {
            let key = request.to_value().with("reason", &*self.decision.reason).with("cwd", directory);
            key.with("directories", self.directories.to_vec()).to_string()
        })
    }

    fn to_step(&self, session_id: Option<&str>, directory: &str) -> Box<Step> {
        let origin = OBJECT
            .with("sessionId", session_id)
            .with("cwd", directory)
            .with("toolName", self.tool_name)
            .with("toolArgs", self.tool_args.clone());
        let question = OBJECT
            .with("request", self.as_sent.cloned().unwrap_or_else(|| self.request.to_value()))
            .with("decision", decision_value(self.decision))
            .with("forPerson", self.decision.for_person())
            .with("origin", origin);
        Box::new(Step { question, ..Need::Answer.into() })
    }
}

impl Session {
    /// The error is the step that asks. Only `true` and `{ approve: true }` are a yes.
    pub(super) fn settle(
        &mut self,
        host: Host,
        question: &Question,
        event: &Event,
    ) -> Result<Settled, Box<Step>> {
        let (key, answer) = (question.key(self.directory(host)), event.answer);
        if !event.was_asked && key.as_ref().is_some_and(|key| self.state.approvals.contains(key)) {
            return Ok(Settled::agreed(question.decision));
        }
        if !event.was_asked && self.settings.can_ask {
            self.calls.note_asked(question.call_id);
            return Err(question.to_step(self.settings.session_id.as_deref(), self.directory(host)));
        }
        if answer.is_null() {
            return Ok(question.decision.amended(Outcome::Ask, "nobody could be asked").into());
        }
        if answer.field("timedOut") == true {
            return Ok(question.decision.amended(Outcome::Ask, "no answer came in time").into());
        }
        if answer != true && answer.field("approve") != true {
            return Ok(Settled::declined(question.decision, answer.text("message")));
        }
        if let Some(key) = key.filter(|_| answer.field("scope") == "session") {
            self.state.approvals.truncate(SESSION_APPROVALS - 1);
            self.state.approvals.insert(0, key);
            self.has_state_changed = true;
        }
        Ok(Settled::agreed(question.decision))
    }
}
