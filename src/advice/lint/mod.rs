//! Problems with valves: what is broken, what is idle, and what grants more than it seems to.

mod items;
mod names;
mod warnings;

use crate::policy::rules::Rules;
use crate::text::Slices;
use crate::valves::{Problem, Scope, TABLE, Valves};

pub use warnings::warnings;

/// Enough to work through, and a bound on the size of their fixes.
const MOST_PER_CHECK: usize = 20;

pub fn errors(rules: &Rules) -> Vec<Problem> {
    let mut errors = names::errors(&rules.valves);
    for info in TABLE {
        errors.extend(items::unreadable(&rules.valves, info.valve));
        let flaws = rules.flaws.iter().filter(|flaw| flaw.valve == info.valve);
        errors.extend(flaws.take(MOST_PER_CHECK).map(|flaw| items::flawed(rules, flaw)));
    }
    errors
}

/// The errors in a user's own valves. `merged` has them on top of the admin's.
pub fn user_errors(merged: &Rules, own: &Valves) -> Vec<Problem> {
    let is_own = |problem: &Problem| own.entries().any(|(key, _)| Some(key) == problem.valve.as_ref());
    errors(merged).into_iter().filter(is_own).map(|problem| Problem { user: true, ..problem }).collect()
}

/// What a mistake costs while it denies this scope, or nothing.
fn consequence(denied: Option<Scope>) -> String {
    let requests = match denied {
        None => return "it approves nothing until it is fixed".into(),
        Some(Scope::Commands) => "command",
        Some(Scope::Reads) => "read",
        Some(Scope::Writes) => "write",
        Some(Scope::Files) => "read and write",
        Some(Scope::Urls) => "URL",
        Some(Scope::Mcp) => "MCP tool",
        Some(Scope::Tools) => "tool of the app",
        Some(Scope::Everything) => "request",
    };
    format!("every {requests} is denied until it is fixed")
}

/// `part` is a slice of `text`.
fn replacing(text: &str, part: &str, replacement: &str) -> String {
    let place = text.locate(part).unwrap_or_default();
    let (before, after) = (text.before(place.start), text.after(place.end));
    let next = after.trim_start_matches([',', ' ', '\r', '\n']);
    // A comment runs to the end of its line, so what followed the part moves down.
    let pieces = match replacement {
        "" => [before, "", "", next],
        _ if replacement.contains('#') => [before, replacement, "\n", next],
        _ => [before, replacement, "", after],
    };
    pieces.concat().trim_end().into()
}

fn commented(lines: &str) -> String {
    lines.lines().map(|line| format!("# {line}")).collect::<Vec<_>>().join("\n")
}

fn joined(first: &str, second: &str) -> String {
    [first.trim_end(), second].join("\n").trim().into()
}
