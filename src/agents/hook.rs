//! The pre-tool hook of an agent's command line: one event in, and one reply out. Nothing is kept between events.

pub(super) mod command;
pub(super) mod names;

use super::copilot::request::Field::SandboxBypass;
use super::copilot::tools::{self, Review};
use super::copilot::{self, reply};
use super::fields::Fields;
use super::ruling::{Evaluator, Ruling, strictest};
use super::{claude, files};
use crate::decision::Outcome;
use crate::disk::Disk;
use crate::paths::given;
use crate::policy::Policy;
use crate::request::{Place, PlaceKind};
use crate::valves::Role;
use serde_json::Value;

pub const AGENTS: [&Agent; 2] = [&claude::AGENT, &copilot::cli::AGENT];

/// All that the hook must know of one agent.
pub struct Agent {
    pub name: &'static str,
    /// The event's fields for the tool and its arguments.
    pub tool_field: &'static str,
    pub args_field: &'static str,
    /// The arguments may also come as text.
    pub has_text_args: bool,
    /// The reply's field for changed arguments, and whether they hold when a person is asked.
    pub changes_field: &'static str,
    pub asks_with_changes: bool,
    /// The workspace for a call in this directory.
    pub workspace: for<'a> fn(&Hook<'a>, &'a str) -> &'a str,
    /// The agent's own files.
    pub places: fn(&Hook, &ToolCall) -> Vec<Place>,
    pub review: fn(&Hook, &ToolCall, &Evaluator) -> Review,
    /// What is printed for a reply that is not silent.
    pub wrap: fn(Value) -> Value,
}

/// What the host knows besides the event.
#[derive(Clone, Copy)]
pub struct Hook<'a> {
    pub agent: &'a Agent,
    pub policy: &'a Policy,
    pub disk: &'a dyn Disk,
    /// Where the agent keeps its settings and sessions.
    pub agent_home: &'a str,
    /// Claude Code's folder for temporary files.
    pub scratch: &'a str,
    /// Where Claude Code's session started, since its events follow `cd`. Copilot's do not.
    pub project: Option<&'a str>,
    /// The long options of the processes above the hook, of which the agent is one. `None` if they cannot be seen.
    pub options: Option<&'a [Value]>,
    /// The `CDPATH` that the agent's shell inherits.
    pub cd_path: &'a str,
}

pub struct ToolCall<'a> {
    pub name: &'a str,
    pub args: &'a Value,
    pub directory: &'a str,
    pub event: &'a Value,
}

/// What an agent keeps in its home. The lists have names, separated by spaces.
pub struct HomeFiles {
    /// Nothing in it may be read, and not only the `private` part.
    pub is_private: bool,
    pub private: &'static str,
    /// What sets the agent's permissions and instructions, or makes it run code.
    pub settings: &'static str,
}

impl HomeFiles {
    /// The home is guarded under any name, and inside a project too. Where the work is done in the home itself,
    /// only the listed files are.
    pub fn places(&self, disk: &dyn Disk, home: &str, workspace: &str) -> Vec<Place> {
        let (home, mut places) = (&files::real(disk, home), Vec::new());
        let is_workplace = given::below(&files::real(disk, workspace), home).is_some();
        let mut add = |names: &str, kind| {
            for name in names.split(' ') {
                places.push(Place { path: given::join(home, name), kind });
            }
        };
        add(if is_workplace { self.settings } else { "." }, PlaceKind::Protected);
        add(if self.is_private && !is_workplace { "." } else { self.private }, PlaceKind::Private);
        places
    }
}

impl Hook<'_> {
    /// `null` leaves the call to the agent's own rules.
    pub fn reply(&self, event: &Value) -> Value {
        let reply = self.answer(event).unwrap_or_else(|cause| {
            reply::hook("deny", &["valvegate refuses the call, since ", &cause].concat())
        });
        if reply.is_null() { reply } else { (self.agent.wrap)(reply) }
    }

    fn answer(&self, event: &Value) -> Result<Value, String> {
        let Self { agent, policy, disk, .. } = *self;
        if let Some(error) = policy.errors().first() {
            let culprit = error.valve.as_deref().unwrap_or("the valves");
            return Err(["the user must mend ", culprit, ": ", &error.message].concat());
        }
        let lacks = |field| ["the event has no usable `", field, "`"].concat();
        let name = event.text(agent.tool_field).filter(|name| !name.is_empty());
        let name = name.ok_or_else(|| lacks(agent.tool_field))?;
        let parsed = tools::parse_args(event.field(agent.args_field)).filter(|_| agent.has_text_args);
        let args = parsed.as_ref().unwrap_or(event.field(agent.args_field));
        if !args.is_object() {
            return Err(lacks(agent.args_field));
        }
        let directory =
            event.text("cwd").filter(|path| given::is_absolute(path)).ok_or_else(|| lacks("cwd"))?;

        let call = &ToolCall { name, args, directory, event };
        let (workspace, places) = ((agent.workspace)(self, directory), &(agent.places)(self, call));
        let judge =
            Evaluator { places, can_rewrite: true, ..Evaluator::new(policy, disk, directory, workspace) };
        let mut review = self.review(call, &judge);
        let asks = strictest(&review.rulings).is_some_and(|ruling| ruling.decision.outcome == Outcome::Ask);
        if asks && !agent.asks_with_changes && !review.changes.is_empty() {
            review = self.review(call, &judge.without_rewrites());
        }
        Ok(self.reply_to(call, review))
    }

    fn review(&self, call: &ToolCall, judge: &Evaluator) -> Review {
        let mut review = (self.agent.review)(self, call, judge);
        let is_on = |name| call.args.field(name) == true || call.args.text(name) == Some("true");
        let leaves_sandbox = is_on("dangerouslyDisableSandbox") || is_on("requestSandboxBypass");
        if let Some(whole) = review.whole().filter(|_| leaves_sandbox) {
            review.rulings.insert(0, judge.rule(whole.clone().with(SandboxBypass, true)));
        }
        review
    }

    /// Whether a valve that the user set grants this. A list that only confines grants nothing.
    fn is_granted(&self, ruling: &Ruling) -> bool {
        let is_set = |valve| self.policy.valves().get(valve).is_some();
        ruling.decision.valve.is_some_and(|valve| valve.info().role == Role::Grants && is_set(valve))
    }

    fn reply_to(&self, call: &ToolCall, review: Review) -> Value {
        let Some(ruling) = strictest(&review.rulings) else { return Value::Null };
        // An approval would also let a change through while the user wants only a plan.
        let is_planning = call.event.text("permission_mode") == Some("plan");
        let reason = &["valvegate: ", &ruling.decision.reason].concat();
        let reply = match ruling.decision.outcome {
            Outcome::Deny => return reply::hook("deny", reason),
            Outcome::Ask => reply::hook("ask", reason),
            Outcome::Allow if self.is_granted(ruling) && !is_planning => reply::hook("allow", reason),
            Outcome::Allow => Value::Null,
        };
        reply
            .with(self.agent.changes_field, review.changed_args(call.args))
            .with("additionalContext", review.note.as_deref())
    }
}
