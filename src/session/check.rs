//! The way of one tool call: the policy's review, a person's answer, the sandbox, and the record.

use super::asking::{Question, Settled};
use super::calls::Call;
use super::shells::ShellUse;
use super::{Event, Host, Need, Session, Step};
use crate::agents::copilot::mcp::{self, OtherTool};
use crate::agents::copilot::reply::Dialect;
use crate::agents::copilot::request::{Field, PermissionRequest};
use crate::agents::copilot::runtime::Runtime;
use crate::agents::copilot::tools::{Review, Tool, ToolContext, naming_args};
use crate::agents::fields::Fields;
use crate::agents::openwebui;
use crate::agents::ruling::{Evaluator, Shell, strictest};
use crate::decision::{Decision, Outcome};
use crate::text::push_printable;
use serde_json::Value;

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
    /// It may run. The step has its record, and `changed_args` is `null` if there is no change.
    Passed { step: Step, changed_args: Value, note: Option<String>, is_agreed: bool },
    /// It needs the runtime, which only the handler can reach.
    Deferred,
}

/// What every stage of a check needs.
struct Check<'a> {
    host: Host<'a>,
    call: &'a ToolCall<'a>,
    event: &'a Event<'a>,
    tool: Option<Tool>,
    runtime: Runtime,
    /// The state of the call's shell, if it keeps one.
    shell: Option<Shell>,
}

impl Check<'_> {
    fn shell_use(&self) -> ShellUse<'_> {
        ShellUse { id: self.call.args.text("shellId"), is_typed: self.tool == Some(Tool::TypeIntoBash) }
    }

    /// Why the app's own hook wants a person asked, if it does.
    fn own_question(&self) -> Option<&str> {
        let own = self.event.own;
        (own.field("permissionDecision") == "ask")
            .then(|| own.text("permissionDecisionReason").unwrap_or("a hook asks"))
    }
}

impl Session {
    pub(super) fn check_call(
        &mut self,
        host: Host,
        call: &ToolCall,
        event: &Event,
    ) -> Result<Progress, String> {
        let check = self.start_check(host, call, event);
        let Some(review) = self.review(&check) else {
            return Ok(if event.can_reach_runtime {
                Progress::Stopped(Need::Tools.into())
            } else {
                Progress::Deferred
            });
        };
        let ruling = strictest(&review.rulings);
        let needs_sandbox = self.settings.has_sandbox
            && ruling.is_some_and(|ruling| ruling.decision.outcome != Outcome::Deny);
        if needs_sandbox && self.must_defer(&check) && review.changes.is_empty() {
            return Ok(Progress::Deferred);
        }
        let settled = match self.settle_call(&check, &review) {
            Ok(settled) => settled,
            Err(question) => return Ok(Progress::Stopped(*question)),
        };
        if needs_sandbox
            && event.can_reach_runtime
            && settled.is_allowed()
            && let Some(step) = self.sandbox_step(host, review.whole(), event)?
        {
            return Ok(Progress::Stopped(step));
        }
        let mut step = self.report(host, ruling, None, &settled);
        // The app's own question stands even where the guard only logs.
        if check.own_question().is_some() && !settled.is_allowed() {
            step.refusal = Some(settled.decision.clone());
        }
        Ok(if step.refusal.is_some() {
            Progress::Stopped(step)
        } else {
            self.pass(check, review, step, settled.answer)
        })
    }

    fn start_check<'a>(&mut self, host: Host<'a>, call: &'a ToolCall, event: &'a Event) -> Check<'a> {
        for text in naming_args(call.args) {
            self.notice_files(host, text);
        }
        let (tool, runtime) = (Tool::named(call.name), self.state.runtime.unwrap_or_default());
        let mut check = Check { host, call, event, tool, runtime, shell: None };
        if tool == Some(Tool::TypeIntoBash) || runtime.has_terminal && tool == Some(Tool::Bash) {
            check.shell = Some(self.state.shells.before(check.shell_use(), self.directory(host)));
        }
        check
    }

    /// Whether the runtime is out of reach, and the call would come back whole to the guard's handler.
    fn must_defer(&self, check: &Check) -> bool {
        let has_own_say = check.event.own.get("modifiedArgs").is_some() || check.own_question().is_some();
        let comes_back = !check.runtime.has_terminal && !self.settings.has_own_handler && !has_own_say;
        comes_back
            && !check.event.can_reach_runtime
            && check.call.deferred_as.is_none()
            && !self.settings.only_logs
    }

    /// `None` if the runtime's list of tools is needed first.
    fn review(&self, check: &Check) -> Option<Review> {
        let (call, shell) = (check.call, check.shell.as_ref());
        let can_rewrite = call.deferred_as.is_none();
        let judge =
            &Evaluator { shell: shell.map(|shell| &shell.state), can_rewrite, ..self.judge(check.host) };
        let setting = if self.settings.sdk.is_python { "GUARD_SUB_AGENTS" } else { "`allowSubAgents`" };
        let around = ToolContext {
            runtime: check.runtime,
            may_cut_lines: shell.is_some_and(|shell| shell.may_cut_lines),
            sub_agents_need: (!self.settings.allow_sub_agents).then_some(setting),
            skill_directories: &self.settings.skill_directories,
        };
        let mut review = match check.tool {
            Some(tool) => tool.review(call.args, judge, around),
            None => self.review_other_tool(check, judge)?,
        };
        if let Some(request) = call.deferred_as.filter(|request| request.needs_person()) {
            let whole = review.whole().unwrap_or(request).with_demands_of(request);
            review.rulings.insert(0, judge.rule(whole));
        }
        Some(review)
    }

    fn review_other_tool(&self, check: &Check, judge: &Evaluator) -> Option<Review> {
        let (settings, Check { call, event, runtime, .. }) = (&self.settings, check);
        // Up to SDK 0.2.2 every MCP call reaches the handler, which is told the server's name.
        let handler_sees_mcp = runtime.is_early && settings.sdk.dialect(Some(*runtime)) == Dialect::Legacy;
        let is_left_to_handler =
            if mcp::may_be_mcp(call.name) { handler_sees_mcp } else { settings.has_own_handler };
        if self.is_free_tool(call.name) {
            let read = openwebui::published_file(call.name, call.args);
            return Some(Review::default().and(read.map(|read| judge.rule(read))));
        } else if is_left_to_handler {
            return Some(Review::default());
        }
        let other = OtherTool { name: call.name, args: call.args, servers: &settings.mcp_servers };
        if let Some(request) = event.tools.and_then(|tools| other.look_up(tools)) {
            return Some(judge.rule(request).into());
        }
        let can_list_tools = event.can_reach_runtime && !runtime.has_terminal || self.must_defer(check);
        let guess = other.guess(judge);
        (guess.is_sure || event.tools.is_some() || !can_list_tools).then(|| guess.ruling.into())
    }

    pub(super) fn is_free_tool(&self, name: &str) -> bool {
        self.settings.free_tools.iter().any(|free| free == name)
    }

    /// The policy's decision, after any question that it or the app's hook has for a person.
    fn settle_call(&mut self, check: &Check, review: &Review) -> Result<Settled, Box<Step>> {
        let (ruling, call, is_waived) = (strictest(&review.rulings), check.call, self.settings.only_logs);
        let mut decision = ruling.map_or(Decision::new(Outcome::Allow, ""), |ruling| ruling.decision.clone());
        match check.own_question() {
            Some(reason) if decision.outcome == Outcome::Allow || is_waived => {
                decision = Decision::new(Outcome::Ask, "");
                push_printable(decision.reason.to_mut(), reason);
            }
            _ if decision.outcome != Outcome::Ask || is_waived => return Ok(decision.into()),
            _ => {}
        }
        let unjudged = PermissionRequest::of_kind("hook").with(Field::ToolName, call.name);
        let question = Question {
            request: review.whole().unwrap_or(&unjudged),
            as_sent: None,
            decision: &decision,
            tool_name: Some(call.name),
            tool_args: call.as_sent,
            call_id: call.id,
            directories: check.shell.as_ref().map_or(&[], |shell| &shell.state.directories),
        };
        self.settle(check.host, &question, check.event)
    }

    /// Makes the review's changes, and notes what the call leaves behind.
    fn pass(&mut self, check: Check, mut review: Review, step: Step, answer: Option<bool>) -> Progress {
        if self.settings.only_logs {
            (review.changes, review.note) = (Vec::new(), None);
        } else if let Some(note) = review.note.clone().filter(|_| check.runtime.is_early) {
            // An early runtime drops a hook's context, but shows the model the changed arguments.
            review.changes.push(("note", note.into()));
        }
        for left in review.rulings.iter().filter_map(|ruling| ruling.leaves.as_ref()) {
            self.has_state_changed |= self.state.shells.after(check.shell_use(), left);
        }
        if check.tool == Some(Tool::SubAgent) && check.runtime.is_early {
            self.calls.forget_searches();
        }
        let (changed_args, first) = (review.changed_args(check.call.args), review.rulings.into_iter().next());
        let (whole, rewrite) = first.map(|whole| (whole.request, whole.decision.rewrite)).unzip();
        let args = if changed_args.is_null() { check.call.args } else { &changed_args };
        self.calls.add(Call {
            id: check.call.id.map(String::from),
            tool_name: check.call.name.into(),
            directory: self.directory(check.host).into(),
            shell: check.shell.map(|shell| shell.state),
            whole: review.narrowed.or(whole),
            rewritten: rewrite.flatten().and_then(|rewrite| rewrite.command),
            command: check.tool.and_then(|tool| tool.command(args)).map(String::from),
            answer,
            is_sandbox_set: check.event.is_sandbox_set,
            claimed: Vec::new(),
        });
        Progress::Passed { step, changed_args, note: review.note, is_agreed: answer == Some(true) }
    }
}
