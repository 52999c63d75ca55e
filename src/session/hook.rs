//! The pre-tool hook, which sees every tool call.

use super::asking::{Question, Settled};
use super::calls::Call;
use super::record::Origin;
use super::shells::{Shell, ShellUse};
use super::{Event, HookInput, Host, Need, Session, Step};
use crate::agents::copilot::mcp::{self, OtherTool};
use crate::agents::copilot::reply::{self, Dialect};
use crate::agents::copilot::request::PermissionRequest;
use crate::agents::copilot::runtime::Runtime;
use crate::agents::copilot::tools::{self, Review, Surroundings, Tool};
use crate::agents::fields::Fields;
use crate::agents::ruling::{Judge, strictest};
use crate::decision::{Decision, Outcome};
use crate::text::push_printable;
use serde_json::Value;

/// The reason of a hook's `ask` that is meant for the guard's own handler, which can reach the runtime. The
/// runtime then drops any changed arguments, and asks nothing more about the call.
pub const DEFERRED: &str = "valvegate checks this call with the runtime";

/// The arguments that may name the runtime's own files.
const NAMING_ARGS: &[&str] = &["command", "path", "paths", "input", "patch"];

/// A tool call, after the app's own hook.
pub struct ToolCall<'a> {
    pub name: &'a str,
    pub id: Option<&'a str>,
    pub args: &'a Value,
    /// The arguments as the runtime or the app's hook gave them.
    pub as_sent: &'a Value,
    /// The request that the call came back as, after it was deferred.
    pub deferred_as: Option<&'a PermissionRequest>,
}

pub enum Progress {
    /// The host must act first, or the call is refused.
    Stopped(Step),
    /// It may run. The step has its record.
    Passed {
        step: Step,
        changed_args: Option<Value>,
        note: Option<String>,
        is_agreed: bool,
    },
    Deferred,
}

impl Session {
    pub(super) fn on_hook(&mut self, host: Host, input: &HookInput, event: &Event) -> Result<Step, String> {
        if event.own.field("permissionDecision") == "deny" {
            return Ok(Step { reply: event.own.clone(), ..Step::default() });
        }
        if input.tool_name.is_empty() {
            return Err("the hook's input has no `toolName`".into());
        }
        self.notice_directory(input);
        let runtime =
            self.settings.sdk.runtime(input.tool_call_id.is_some(), input.working_directory.is_some());
        self.has_state_changed |= self.state.runtime.replace(runtime) != Some(runtime);
        if !event.was_asked {
            self.calls.forget(input.tool_call_id.as_deref());
        }

        let as_sent =
            event.own.get("modifiedArgs").filter(|args| !args.is_null()).unwrap_or(&input.tool_args);
        let parsed = tools::parse_args(as_sent);
        let (name, id, args) =
            (&*input.tool_name, input.tool_call_id.as_deref(), parsed.as_ref().unwrap_or(as_sent));
        Ok(match self.check_call(host, &ToolCall { name, id, args, as_sent, deferred_as: None }, event)? {
            Progress::Deferred => Step { reply: reply::hook("ask", DEFERRED), ..Step::default() },
            Progress::Stopped(step) => Step {
                reply: step.refusal.as_ref().map_or(Value::Null, |why| reply::hook("deny", why)),
                ..step
            },
            Progress::Passed { step, changed_args, note, is_agreed } => {
                // "allow" skips the handler, which only one that knows nothing of the person's yes should be.
                let skips_handler = is_agreed && self.settings.has_own_handler;
                Step { reply: passing_reply(&event.own, changed_args, note, skips_handler), ..step }
            }
        })
    }

    pub(super) fn check_call(
        &mut self,
        host: Host,
        call: &ToolCall,
        event: &Event,
    ) -> Result<Progress, String> {
        for text in NAMING_ARGS.iter().filter_map(|name| call.args.get(name)?.as_str()) {
            self.notice_files(host, text);
        }
        let (tool, runtime) = (Tool::named(call.name), self.state.runtime.unwrap_or_default());
        let usage =
            ShellUse { id: call.args["shellId"].as_str(), is_typed: tool == Some(Tool::TypeIntoBash) };
        let keeps_state = usage.is_typed || runtime.has_terminal && tool == Some(Tool::Bash);
        let shell = keeps_state.then(|| self.state.shells.before(usage, self.directory(host)));

        let may_defer = self.may_defer(call, event, runtime);
        let can_list_tools =
            event.tools.is_none() && !runtime.has_terminal && (event.can_reach_runtime || may_defer);
        let Some(mut review) =
            self.review(host, tool, call, shell.as_ref(), event.tools.as_deref(), can_list_tools)
        else {
            return Ok(if event.can_reach_runtime {
                Progress::Stopped(Need::Tools.into())
            } else {
                Progress::Deferred
            });
        };
        if let Some(request) = call.deferred_as.filter(|request| request.needs_person()) {
            let whole = review.rulings.first().map(|whole| whole.request.with_demands_of(request));
            review.rulings.insert(0, self.judge(host).rule(whole.unwrap_or_else(|| request.clone())));
        }
        let is_denied =
            strictest(&review.rulings).is_some_and(|ruling| ruling.decision.outcome == Outcome::Deny);
        let needs_sandbox = self.settings.has_sandbox && !review.rulings.is_empty() && !is_denied;
        if needs_sandbox && !event.can_reach_runtime && may_defer && review.changes.is_empty() {
            return Ok(Progress::Deferred);
        }

        let settled = match self.settle_call(host, call, &review, shell.as_ref(), event) {
            Ok(settled) => settled,
            Err(question) => return Ok(Progress::Stopped(*question)),
        };
        if needs_sandbox
            && event.can_reach_runtime
            && settled.is_allowed()
            && let Some(step) =
                self.sandbox_step(host, review.rulings.first().map(|whole| &whole.request), event)?
        {
            return Ok(Progress::Stopped(step));
        }
        let mut step = self.report(host, strictest(&review.rulings), None, &settled);
        if !settled.is_allowed() && own_question(&event.own).is_some() && !is_denied {
            step.refusal = Some(settled.decision.reason.to_string());
        }
        if step.refusal.is_some() {
            return Ok(Progress::Stopped(step));
        }

        if self.settings.only_logs {
            (review.changes, review.note) = (Vec::new(), None);
        } else if let Some(note) = review.note.clone().filter(|_| runtime.is_early) {
            // An early runtime drops a hook's context, but shows the model the changed arguments.
            review.changes.push(("note", note.into()));
        }
        let (changed_args, note) = (review.changed_args(call.args), review.note.take());
        for explanation in review.rulings.iter().filter_map(|ruling| ruling.explanation.as_ref()) {
            self.has_state_changed |= self.state.shells.after(usage, explanation);
        }
        if tool == Some(Tool::SubAgent) && runtime.is_early {
            self.calls.forget_searches();
        }
        let command =
            tool.and_then(|tool| tool.command(changed_args.as_ref().unwrap_or(call.args))).map(String::from);
        self.remember(
            host,
            call,
            review,
            Call {
                command,
                shell: shell.map(|shell| shell.state),
                answer: settled.answer,
                is_sandbox_set: event.is_sandbox_set,
                ..Call::default()
            },
        );
        Ok(Progress::Passed { step, changed_args, note, is_agreed: settled.answer == Some(true) })
    }

    /// Whether the call would come back whole as a request to the guard's handler.
    fn may_defer(&self, call: &ToolCall, event: &Event, runtime: Runtime) -> bool {
        let has_own_say = event.own.get("modifiedArgs").is_some() || own_question(&event.own).is_some();
        let Session { settings, .. } = self;
        call.deferred_as.is_none()
            && !runtime.has_terminal
            && !settings.has_own_handler
            && !settings.only_logs
            && !has_own_say
    }

    /// `None` if the runtime's list of tools is needed first.
    fn review(
        &self,
        host: Host,
        tool: Option<Tool>,
        call: &ToolCall,
        shell: Option<&Shell>,
        listed: Option<&[Value]>,
        can_list_tools: bool,
    ) -> Option<Review> {
        let (settings, runtime) = (&self.settings, self.state.runtime.unwrap_or_default());
        let can_rewrite = call.deferred_as.is_none();
        let judge = &Judge { shell: shell.map(|shell| &shell.state), can_rewrite, ..self.judge(host) };
        if let Some(tool) = tool {
            let around = Surroundings {
                runtime,
                may_cut_lines: shell.is_some_and(|shell| shell.may_cut_lines),
                allows_sub_agents: settings.allow_sub_agents,
                skill_directories: &settings.skill_directories,
            };
            return Some(tool.review(call.args, judge, around));
        }

        let other = OtherTool { name: call.name, args: call.args, servers: &settings.mcp_servers };
        // Up to SDK 0.2.2 every MCP call reaches the handler, which is told the server's name.
        let handler_sees_mcp = runtime.is_early && settings.sdk.dialect(Some(runtime)) == Dialect::Legacy;
        let is_left_to_handler =
            if mcp::may_be_mcp(call.name) { handler_sees_mcp } else { settings.has_own_handler };
        if is_left_to_handler || self.is_free_tool(call.name) {
            return Some(Review::default());
        }
        if let Some(request) = listed.and_then(|tools| other.look_up(tools)) {
            return Some(vec![judge.rule(request)].into());
        }
        let guess = other.guess(judge);
        (guess.is_sure || !can_list_tools).then(|| vec![guess.ruling].into())
    }

    pub(super) fn is_free_tool(&self, name: &str) -> bool {
        self.settings.free_tools.iter().any(|free| free == name)
    }

    /// The policy's decision, after any question that it or the app's hook has for a person.
    fn settle_call(
        &mut self,
        host: Host,
        call: &ToolCall,
        review: &Review,
        shell: Option<&Shell>,
        event: &Event,
    ) -> Result<Settled, Box<Step>> {
        let ruling = strictest(&review.rulings);
        let mut decision = ruling.map_or(Decision::new(Outcome::Allow, ""), |ruling| ruling.decision.clone());
        let is_waived = self.settings.only_logs;
        match own_question(&event.own) {
            Some(reason) if decision.outcome == Outcome::Allow || is_waived => {
                decision = Decision::new(Outcome::Ask, reason)
            }
            _ if decision.outcome != Outcome::Ask || is_waived => return Ok(decision.into()),
            _ => {}
        }
        let unjudged =
            PermissionRequest { tool_name: call.name.into(), ..PermissionRequest::of_kind("hook") };
        let (session_id, directory) = (self.settings.session_id.clone(), self.directory(host).to_owned());
        let question = Question {
            request: review.rulings.first().map_or(&unjudged, |whole| &whole.request),
            as_sent: None,
            decision: &decision,
            origin: Origin {
                session_id: session_id.as_deref(),
                directory: &directory,
                tool_name: Some(call.name),
                tool_args: call.as_sent,
            },
            call_id: call.id,
            directories: shell.map_or(&[], |shell| &shell.state.directories),
        };
        self.settle(&question, event)
    }

    /// Keeps the call for the handler. `rest` has what the review does not say.
    fn remember(&mut self, host: Host, call: &ToolCall, review: Review, rest: Call) {
        let first = review.rulings.into_iter().next();
        let (whole, rewrite) = first.map(|whole| (whole.request, whole.decision.rewrite)).unzip();
        self.calls.add(Call {
            id: call.id.map(String::from),
            tool_name: call.name.into(),
            directory: self.directory(host).into(),
            whole: review.narrowed.map(|search| *search).or(whole),
            rewritten: rewrite.flatten().and_then(|rewrite| rewrite.command),
            ..rest
        });
    }
}

/// Why the app's own hook wants a person asked, if it does.
fn own_question(own: &Value) -> Option<String> {
    (own["permissionDecision"] == "ask").then(|| {
        let mut reason = String::new();
        push_printable(&mut reason, own["permissionDecisionReason"].as_str().unwrap_or("a hook asks"));
        reason
    })
}

/// What the app's hook returned, less its decision, with the guard's changes.
fn passing_reply(
    own: &Value,
    changed_args: Option<Value>,
    note: Option<String>,
    skips_handler: bool,
) -> Value {
    let mut reply = own.as_object().cloned().unwrap_or_default();
    reply.retain(|name, _| !name.starts_with("permissionDecision"));
    let context = note.map(|note| match own["additionalContext"].as_str() {
        Some(context) => [context, "\n", &note].concat().into(),
        None => note.into(),
    });
    let decision = skips_handler.then(|| "allow".into());
    for (name, value) in
        [("modifiedArgs", changed_args), ("additionalContext", context), ("permissionDecision", decision)]
    {
        value.into_iter().for_each(|value| _ = reply.insert(name.into(), value));
    }
    if reply.is_empty() { Value::Null } else { reply.into() }
}
