//! The pre-tool hook of Copilot CLI and Claude Code.

use super::{Answer, Call};
use crate::agents::fields::Fields;
use crate::agents::hook::Hook;
use serde_json::Value;

/// The reply for `{ agent, event, agentHome, scratch, project }`, as [`Hook`] describes them. The agent is
/// `copilot` or `claude`. On an error the host must refuse the call.
pub fn reply(call: &Call, body: &Value) -> Answer<Value> {
    let text = |name| body.field(name).as_str();
    let hook = Hook {
        policy: &*call.policy()?,
        disk: call.disk.ok_or("a hook needs the host's disk")?,
        is_claude: text("agent") == Some("claude"),
        agent_home: text("agentHome").unwrap_or_default(),
        scratch: text("scratch").unwrap_or("/tmp"),
        project: text("project"),
    };
    Ok(hook.reply(body.field("event")))
}
