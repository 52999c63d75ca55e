//! The pre-tool hook of an agent's command line: one event in, and one reply out. Nothing is kept between events.

use super::claude;
use super::copilot::mcp::{self, OtherTool};
use super::copilot::request::PermissionRequest;
use super::copilot::tools::{self, Review, Surroundings, Tool};
use super::copilot::{home, reply};
use super::fields::Fields;
use super::files;
use super::ruling::{Judge, Ruling, strictest};
use crate::decision::Outcome;
use crate::disk::Disk;
use crate::limits::REQUEST_BYTES;
use crate::policy::Policy;
use crate::request::Place;
use crate::valves::{Role, Valve};
use serde_json::{Value, json};

/// What the host knows besides the event.
#[derive(Clone, Copy)]
pub struct Hook<'a> {
    pub policy: &'a Policy,
    pub disk: &'a dyn Disk,
    /// Otherwise the agent is Copilot CLI.
    pub is_claude: bool,
    /// Where Copilot CLI keeps its settings and sessions.
    pub agent_home: &'a str,
    /// Claude Code's folder for temporary files.
    pub scratch: &'a str,
    /// Where Claude Code's session started, since its events follow `cd`. Copilot's do not.
    pub project: Option<&'a str>,
}

struct ToolCall<'a> {
    name: &'a str,
    args: &'a Value,
    event: &'a Value,
}

impl Hook<'_> {
    /// `null` leaves the call to the agent's own rules.
    pub fn reply(&self, event: &Value) -> Value {
        let mut reply = self.answer(event).unwrap_or_else(|cause| {
            reply::hook("deny", &["valvegate refuses the call, since ", &cause].concat())
        });
        if self.is_claude && !reply.is_null() {
            reply.set("hookEventName", "PreToolUse".into());
            reply = json!({ "hookSpecificOutput": reply });
        }
        reply
    }

    fn answer(&self, event: &Value) -> Result<Value, String> {
        if let Some(error) = self.policy.errors().first() {
            let culprit = error.valve.as_deref().unwrap_or("the valves");
            return Err(["the user must mend ", culprit, ": ", &error.message].concat());
        }
        let [name, args] =
            if self.is_claude { ["tool_name", "tool_input"] } else { ["toolName", "toolArgs"] };
        let lacks = |field| ["the event has no usable `", field, "`"].concat();
        let parsed = tools::parse_args(event.field(args)).filter(|_| !self.is_claude);
        let call = &ToolCall {
            name: event.field(name).as_str().filter(|name| !name.is_empty()).ok_or_else(|| lacks(name))?,
            args: parsed
                .as_ref()
                .or(event.get(args))
                .filter(|args| args.is_object())
                .ok_or_else(|| lacks(args))?,
            event,
        };
        let directory = event.field("cwd").as_str().filter(|path| files::is_absolute(path));
        let directory = directory.ok_or_else(|| lacks("cwd"))?;
        let workspace = self.project.filter(|path| self.is_claude && files::is_absolute(path));
        let (Self { policy, disk, .. }, workspace) = (*self, workspace.unwrap_or(directory));
        let places = &self.places(call, workspace);
        let mut judge = Judge { policy, disk, directory, workspace, places, shell: None, can_rewrite: true };
        judge.workspace = claude::worktree(&judge).unwrap_or(workspace);

        let mut review = self.review(call, &judge);
        // Copilot's runtime drops changed arguments when it asks.
        if !self.is_claude && !review.changes.is_empty() && outcome(&review) == Outcome::Ask {
            review = self.review(call, &judge.without_rewrites());
        }
        Ok(self.reply_to(call, review))
    }

    fn places(&self, ToolCall { args, event, .. }: &ToolCall, workspace: &str) -> Vec<Place> {
        let Self { disk, policy, .. } = *self;
        if self.is_claude {
            let transcript = event.field("transcript_path").as_str().unwrap_or_default();
            return claude::places(disk, transcript, self.scratch, workspace).unwrap_or_default();
        }
        let mut places = Vec::new();
        // A sub-agent has an id of its own, and shares its parent's notes.
        for id in ["sessionId", "parentAgentId"] {
            places.extend(home::places(disk, self.agent_home, event.field(id).as_str()));
        }
        for text in tools::naming_args(args) {
            places.extend(home::saved_output_named_in(text, disk, policy.places().temp.as_deref()));
        }
        places
    }

    fn review(&self, call: &ToolCall, judge: &Judge) -> Review {
        let ToolCall { name, args, event } = *call;
        let mut review = match Tool::named(name) {
            _ if self.is_claude => claude::review(name, args, event, judge),
            Some(tool) => tool.review(args, judge, Surroundings::default()),
            None => vec![self.other_copilot_tool(call, judge)].into(),
        };
        let leaves_sandbox = ["dangerouslyDisableSandbox", "requestSandboxBypass"]
            .iter()
            .any(|field| args.field(field) == true || args.field(field) == "true");
        if let Some(whole) = review.whole().filter(|_| leaves_sandbox) {
            let request = PermissionRequest { request_sandbox_bypass: true.into(), ..whole.clone() };
            review.rulings.insert(0, judge.rule(request));
        }
        review
    }

    /// The servers in the user's settings tell where a name splits. There may be other servers, so a list that
    /// restricts holds for any split, and a guess approves nothing.
    fn other_copilot_tool(&self, &ToolCall { name, args, .. }: &ToolCall, judge: &Judge) -> Ruling {
        let unaided = OtherTool { name, args, servers: &[] }.guess(judge).ruling;
        let is_listed = unaided.decision.valve.is_some_and(Valve::restricts);
        if is_listed || unaided.decision.outcome == Outcome::Allow || !mcp::may_be_mcp(name) {
            return unaided;
        }
        let text = self.disk.read(&files::join(self.agent_home, "mcp-config.json"), REQUEST_BYTES);
        let text = text.and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_default();
        let settings: Value = serde_json::from_str(&text).unwrap_or_default();
        let servers = settings.field("mcpServers").as_object().into_iter().flatten();
        let servers = &Vec::from_iter(servers.map(|(server, _)| server.clone()));
        let mut ruling = OtherTool { name, args, servers }.guess(judge).ruling;
        ruling.decision.valve = None;
        ruling
    }

    /// Whether a valve that the user set grants this. A list that only confines grants nothing.
    fn is_granted(&self, ruling: &Ruling) -> bool {
        let is_set = |valve| self.policy.valves().get(valve).is_some();
        ruling.decision.valve.is_some_and(|valve| valve.info().role == Role::Grants && is_set(valve))
    }

    fn reply_to(&self, call: &ToolCall, review: Review) -> Value {
        let Some(ruling) = strictest(&review.rulings) else { return Value::Null };
        // An approval would also let a change through while the user wants only a plan.
        let is_planning = call.event.field("permission_mode") == "plan";
        let reason = &["valvegate: ", &ruling.decision.reason].concat();
        let mut reply = match ruling.decision.outcome {
            Outcome::Deny => return reply::hook("deny", reason),
            Outcome::Ask => reply::hook("ask", reason),
            Outcome::Allow if self.is_granted(ruling) && !is_planning => reply::hook("allow", reason),
            Outcome::Allow => Value::Null,
        };
        if let Some(args) = review.changed_args(call.args) {
            reply.set(if self.is_claude { "updatedInput" } else { "modifiedArgs" }, args);
        }
        if let Some(note) = review.note {
            reply.set("additionalContext", note.into());
        }
        reply
    }
}

fn outcome(review: &Review) -> Outcome {
    strictest(&review.rulings).map_or(Outcome::Allow, |ruling| ruling.decision.outcome)
}
