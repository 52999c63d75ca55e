//! The permission handler, which checks what the runtime makes of a tool call.

use super::asking::{Question, Settled};
use super::calls::Call;
use super::check::{Progress, ToolCall};
use super::hook::DEFERRED;
use super::shells::ShellUse;
use super::{Event, Host, Need, Session, Step};
use crate::agents::copilot::request::Field::{Path, Search, ShellType, ToolName};
use crate::agents::copilot::request::PermissionRequest;
use crate::agents::copilot::{mcp, reply, search, terminal, tools};
use crate::agents::fields::Fields;
use crate::agents::ruling::{Evaluator, Ruling};
use crate::decision::{Decision, Outcome};
use crate::valves::Valve;
use serde_json::Value;

/// The shells of sub-agents that no hook sees cannot be told apart.
const UNSEEN_SHELL: ShellUse = ShellUse { id: Some("\0unseen"), is_typed: false };

const OUT_OF_REACH: &str = "the sandbox cannot be set: the SDK must call the guard's own `onPermissionRequest`, \
    or a handler that passes its `this` on";

fn stricter(first: Ruling, second: Ruling) -> Ruling {
    if second.decision.outcome > first.decision.outcome { second } else { first }
}

impl Session {
    pub(super) fn on_request(&mut self, host: Host, event: &Event) -> Result<Step, String> {
        let request = PermissionRequest::from_value(event.request);
        if self.settings.has_sandbox && !event.can_reach_runtime {
            return Err(OUT_OF_REACH.into());
        }
        if request.is("hook") && event.request.field("hookMessage") == DEFERRED {
            return self.on_deferred_call(host, &request, event);
        }
        self.notice_files(host, request.to_request().subject());
        let (at, mut call) = self.calls.claim(&request, event.request.field("toolCallId")).unzip();
        let sandbox_step = match &call {
            Some(call) if call.is_sandbox_set => None,
            _ => self.sandbox_step(host, call.as_ref().and_then(|call| call.whole.as_ref()), event)?,
        };
        let needs_call =
            call.is_none() && self.is_early_grep(&request) && event.can_reach_runtime && event.call.is_null();
        let (step, decision) = match sandbox_step {
            Some(step) => (step, None),
            None if needs_call => (Need::Call.into(), None),
            None => self.check_request(host, request, call.as_mut(), event),
        };
        if let (Some(at), Some(mut call)) = (at, call) {
            // The request comes again with what is needed, and must find its call then.
            call.claimed.truncate(call.claimed.len().saturating_sub(step.need.is_some().into()));
            self.calls.put_back(at, call);
        }
        Ok(self.with_reply(step, decision.as_ref()))
    }

    fn on_deferred_call(
        &mut self,
        host: Host,
        request: &PermissionRequest,
        event: &Event,
    ) -> Result<Step, String> {
        let (id, as_sent) = (event.request.text("toolCallId"), event.request.field("toolArgs"));
        let (name, parsed) = (request[ToolName].as_str().unwrap_or_default(), tools::parse_args(as_sent));
        let call = ToolCall {
            name,
            id,
            args: parsed.as_ref().unwrap_or(as_sent),
            as_sent,
            deferred_as: Some(request),
        };
        match self.check_call(host, &call, event)? {
            Progress::Stopped(step) | Progress::Passed { step, changed_args: Value::Null, .. } => {
                Ok(self.with_reply(step, None))
            }
            Progress::Passed { .. } | Progress::Deferred => Err("a deferred call cannot be changed".into()),
        }
    }

    /// `decision` gives a refusal its valve.
    fn with_reply(&self, step: Step, decision: Option<&Decision>) -> Step {
        // The reply for nobody to ask carries no reason, so that case too is worded as a denial.
        let outcome = if step.refusal.is_some() { Outcome::Deny } else { Outcome::Allow };
        let (reason, valve) =
            (step.refusal.as_ref().map_or("", |refusal| &refusal.reason), decision.and_then(|one| one.valve));
        let reply = reply::permission(
            self.settings.sdk.dialect(self.state.runtime),
            outcome,
            reason,
            valve.map(Valve::name),
        );
        Step { reply: if step.need.is_none() { reply } else { Value::Null }, ..step }
    }

    /// The request is recorded unless the hook's record already tells all.
    fn check_request(
        &mut self,
        host: Host,
        request: PermissionRequest,
        mut call: Option<&mut Call>,
        event: &Event,
    ) -> (Step, Option<Decision>) {
        let is_recorded = call.as_ref().is_some_and(|call| call.whole.is_some());
        let is_waived = self.settings.only_logs && !request.needs_person();
        let is_free = request.is("custom-tool")
            && request[ToolName].as_str().is_some_and(|name| self.is_free_tool(name));
        if is_recorded && is_waived || is_free && !request.needs_person() {
            return (Step::default(), None);
        }
        let ruling = match &call {
            Some(call) if is_recorded => self.rule_again(host, &request, call, event),
            _ => self.rule_unseen(host, &request, event),
        };
        let as_sent = Some(event.request).filter(|_| ruling.request == request);
        let settled = match ruling.decision.outcome {
            Outcome::Ask if !is_waived => {
                match self.settle_request(host, &ruling, as_sent, call.as_deref(), event) {
                    Ok(settled) => settled,
                    Err(question) => return (*question, None),
                }
            }
            _ => ruling.decision.clone().into(),
        };
        let is_news = !is_recorded || !settled.is_allowed() || event.was_asked;
        match (&mut call, &ruling.leaves) {
            (Some(call), _) => call.answer = call.answer.or(settled.answer),
            (None, Some(left)) if settled.is_allowed() || is_waived => {
                self.has_state_changed |= self.state.shells.after(UNSEEN_SHELL, left);
            }
            (None, _) => {}
        }
        (self.report(host, Some(&ruling).filter(|_| is_news), as_sent, &settled), Some(settled.decision))
    }

    /// A person is asked at most once about a tool call.
    fn settle_request(
        &mut self,
        host: Host,
        ruling: &Ruling,
        as_sent: Option<&Value>,
        call: Option<&Call>,
        event: &Event,
    ) -> Result<Settled, Box<Step>> {
        let (earlier, call_id) = (call.and_then(|call| call.answer), event.request.text("toolCallId"));
        // A yes to the call is no yes to leaving the sandbox.
        if earlier == Some(true) && !ruling.request.leaves_sandbox() {
            return Ok(Settled::agreed(&ruling.decision));
        }
        if !event.was_asked && (earlier.is_some() || self.calls.was_asked(call_id)) {
            return Ok(ruling
                .decision
                .amended(Outcome::Deny, "a person was already asked about this tool call")
                .into());
        }
        let question = Question {
            request: &ruling.request,
            as_sent,
            decision: &ruling.decision,
            tool_name: call.map(|call| &*call.tool_name),
            tool_args: &Value::Null,
            call_id,
            directories: ruling.leaves.as_ref().map_or(&[], |shell| &shell.state.directories),
        };
        self.settle(host, &question, event)
    }

    /// The valves or the disk may have changed since the hook, and the runtime adds flags and paths.
    fn rule_again(&self, host: Host, request: &PermissionRequest, call: &Call, event: &Event) -> Ruling {
        let judge = Evaluator { directory: &call.directory, shell: call.shell.as_ref(), ..self.judge(host) };
        let Some(whole) = call.whole.as_ref().filter(|whole| !whole.is("custom-tool") && !whole.is("mcp"))
        else {
            return self.rule_unseen(host, request, event);
        };
        let mut again =
            Evaluator { can_rewrite: call.rewritten.is_some(), ..judge }.rule(whole.with_demands_of(request));
        if again.decision.rewrite.as_ref().is_some_and(|rewrite| rewrite.command != call.rewritten) {
            again = Ruling::denial(
                again.request,
                "the files that it searches have just changed: run it again".into(),
            );
        }
        if request.is("shell") {
            return again;
        }
        let part = judge.rule(if whole[Search].is_object() && request.is("read") {
            // The runtime may find other roots in the arguments than the hook did.
            let roots = Value::Array(vec![request[Path].clone()]);
            request.clone().with(Search, whole[Search].clone().with("roots", roots))
        } else {
            search::as_widest_search(request.clone(), &judge)
        });
        // Whether a command may reach a private host depends on the pattern that approved the command.
        let is_settled_by_command =
            call.command.is_some() && part.decision.valve == Some(Valve::AllowPrivateUrls);
        if is_settled_by_command { again } else { stricter(again, part) }
    }

    fn is_early_grep(&self, request: &PermissionRequest) -> bool {
        self.state.runtime.is_some_and(|runtime| runtime.is_early) && search::is_from_grep(request)
    }

    /// A request whose call the hook did not judge.
    fn rule_unseen(&self, host: Host, request: &PermissionRequest, event: &Event) -> Ruling {
        let (judge, mut request) = (self.judge(host), request.clone());
        if request.is("mcp") {
            return mcp::rule_request(&judge, request, event.request.field("toolTitle"));
        }
        if self.is_early_grep(&request) {
            return search::rule_unseen_grep(request, event.call.field("arguments"), &judge);
        }
        request = search::as_widest_search(request, &judge);
        if !request[Search].is_null() {
            return judge.rule(request).hinted(search::HINT);
        }
        // The request does not say which shell it is for.
        if self.settings.is_windows && request.is("shell") {
            request = request.with(ShellType, "powershell");
        }
        let has_terminal = self.state.runtime.is_some_and(|runtime| runtime.has_terminal);
        let Some(command) = request.command_text().filter(|_| has_terminal && request.is("shell")) else {
            return judge.rule(request);
        };
        let shell = self.state.shells.before(UNSEEN_SHELL, judge.directory);
        let judge = Evaluator { shell: Some(&shell.state), ..judge };
        let ruling = judge.rule(request.clone());
        if !terminal::is_altered(command) {
            return ruling;
        }
        stricter(
            ruling,
            terminal::unreadable(
                &judge,
                command,
                "a terminal would alter its tabs, `!` or special characters",
            ),
        )
    }
}
