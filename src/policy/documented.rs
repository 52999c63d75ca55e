//! What the documented Python handler would answer. Nothing enforces this: it is shown for comparison.

use super::rules::Rules;
use crate::decision::Outcome;
use crate::limits::Budget;
use crate::pattern::{Holes, Pattern, PatternSet, Query};
use crate::request::{Request, RequestKind, Tool};
use crate::valves::Valve;

/// The handler takes the valve's whole text for one pattern, line breaks and all.
pub fn whole_pattern(rules: &Rules) -> PatternSet {
    let text = rules.valves.text(Valve::ShellAllowPattern).ok().filter(|text| !text.is_empty());
    PatternSet::new(Vec::from_iter(text.and_then(|text| Pattern::new(text).ok())))
}

pub fn answer(rules: &Rules, pattern: &PatternSet, request: &Request) -> Outcome {
    let matches = |text: &str| {
        !text.is_empty() && pattern.find(&Query::new(text, Holes::Some), &Budget::default()).is_some()
    };
    let approves = rules.is_set(Valve::AllowAll)
        || match request.kind {
            RequestKind::Read { .. } | RequestKind::Search(_) | RequestKind::Fetch { .. } => true,
            RequestKind::Shell { command, .. } => rules.is_set(Valve::AllowShell) || matches(command),
            RequestKind::Write { .. } => rules.is_set(Valve::AllowWrite),
            RequestKind::Tool(Tool::Mcp { .. }) => rules.is_set(Valve::AllowMcp),
            _ => false,
        };
    if approves { Outcome::Allow } else { Outcome::Deny }
}
