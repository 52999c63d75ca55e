//! A decision in the words of Copilot's SDK.

use super::runtime::Runtime;
use crate::decision::Outcome;
use serde::Deserialize;
use serde_json::{Value, json};

/// `Legacy` is the SDK before 0.3.0. Each dialect fails on the other's replies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    Legacy,
    Current,
}

/// The reply to a permission request. An `ask` that nobody has answered is a refusal.
pub fn permission(dialect: Dialect, outcome: Outcome, reason: &str, valve: Option<&str>) -> Value {
    match (dialect, outcome) {
        (Dialect::Legacy, Outcome::Allow) => json!({ "kind": "approved" }),
        (Dialect::Legacy, Outcome::Ask | Outcome::Deny) => json!({
            "kind": "denied-by-rules",
            "rules": [
                { "kind": "security-policy", "argument": reason },
                { "kind": "check-openwebui-valves", "argument": valve },
            ],
        }),
        (Dialect::Current, Outcome::Allow) => json!({ "kind": "approve-once" }),
        (Dialect::Current, Outcome::Ask) => json!({ "kind": "user-not-available" }),
        (Dialect::Current, Outcome::Deny) => json!({ "kind": "reject", "feedback": reason }),
    }
}

/// The pre-tool hook's `deny` or `ask`.
pub fn hook(decision: &str, reason: &str) -> Value {
    json!({ "permissionDecision": decision, "permissionDecisionReason": reason })
}

/// The prompt hook's reply that ends a turn before the model is called.
pub fn blocked_prompt(runtime: Runtime, reason: &str) -> Value {
    // Older runtimes know no `block`. They end the turn with an error if the prompt is not text.
    if runtime.is_early {
        json!({ "decision": "block", "reason": reason, "modifiedPrompt": {} })
    } else {
        json!({ "decision": "block", "reason": reason })
    }
}
