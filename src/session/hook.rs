//! The pre-tool hook, which sees every tool call.

use super::check::{Progress, ToolCall};
use super::{Event, HookInput, Host, Session, Step};
use crate::agents::copilot::{reply, tools};
use crate::agents::fields::{Fields, OBJECT};
use serde_json::Value;

/// The reason of a hook's `ask` that is meant for the guard's own handler, which can reach the runtime. The
/// runtime then drops any changed arguments, and asks nothing more about the call.
pub const DEFERRED: &str = "valvegate checks this call with the runtime";

impl Session {
    pub(super) fn on_hook(&mut self, host: Host, input: &HookInput, event: &Event) -> Result<Step, String> {
        if event.own.field("permissionDecision") == "deny" {
            return Ok(Step { reply: event.own.clone(), ..Step::default() });
        }
        if input.tool_name.is_empty() {
            return Err("the hook's input has no `toolName`".into());
        }
        let (name, id) = (input.tool_name, input.tool_call_id);
        self.notice_directory(input);
        let runtime = self.settings.sdk.runtime(id.is_some(), input.working_directory.is_some());
        self.has_state_changed |= self.state.runtime.replace(runtime) != Some(runtime);
        if !event.was_asked {
            self.calls.forget(id);
        }

        let own_args = event.own.get("modifiedArgs").filter(|args| !args.is_null());
        let as_sent = own_args.unwrap_or(input.tool_args);
        let parsed = tools::parse_args(as_sent);
        let call =
            ToolCall { name, id, args: parsed.as_ref().unwrap_or(as_sent), as_sent, deferred_as: None };
        Ok(match self.check_call(host, &call, event)? {
            Progress::Deferred => Step { reply: reply::hook("ask", DEFERRED), ..Step::default() },
            Progress::Stopped(step) => Step {
                reply: step.refusal.as_ref().map_or(Value::Null, |why| reply::hook("deny", &why.reason)),
                ..step
            },
            Progress::Passed { step, changed_args, note, is_agreed } => {
                // "allow" skips the handler. That is right only for one that knows nothing of a person's yes.
                let skips_handler = is_agreed && self.settings.has_own_handler;
                Step { reply: passing_reply(event.own, changed_args, note, skips_handler), ..step }
            }
        })
    }
}

/// What the app's hook returned, less its decision, with the guard's changes.
fn passing_reply(own: &Value, changed_args: Value, note: Option<String>, skips_handler: bool) -> Value {
    let mut reply = OBJECT;
    for (name, value) in own.as_object().into_iter().flatten() {
        if !name.starts_with("permissionDecision") {
            reply.set(name, value.clone());
        }
    }
    let context = note.map(|note| match own.text("additionalContext") {
        Some(context) => [context, "\n", &note].concat(),
        None => note,
    });
    reply
        .with("modifiedArgs", changed_args)
        .with("additionalContext", context.as_deref())
        .with("permissionDecision", skips_handler.then_some("allow"))
}
