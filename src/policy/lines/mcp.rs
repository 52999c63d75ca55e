//! Mistakes in a pattern that denies or asks about MCP tools. It is matched against `server/tool`.

use super::patterns::{self, alternatives, outline, replacing, separated};
use super::{Check, Mistake, mistake};
use crate::text::Slices;

pub const CHECKS: &[Check] = &[patterns::spaced_choice, separators, other_notation, glob, without_server];

/// Words that start the names of tools, and of no server.
const VERBS: &str = "delete remove drop erase destroy purge wipe truncate create update write send execute";
/// Words that start the names of tools when another word follows.
const WEAK_VERBS: &str =
    "get list read set add put post edit move rename push merge run exec insert upload close cancel kill";

fn separators(line: &str) -> Option<Mistake> {
    let is_between_tools =
        |_: &str, after: &str| after.split(' ').next().is_some_and(|next| next.contains(['/', '_', '^']));
    let repair =
        separated(line, ",", &|_, _| true).or_else(|| separated(line, ";", &|_, _| true)).or_else(|| {
            separated(line, " ", &is_between_tools)
                .filter(|_| outline(line).split(' ').next().is_some_and(|first| first.contains(['/', '_'])))
        })?;
    mistake("commas, semicolons and spaces do not separate patterns; write one to a line", repair)
}

/// `mcp__server__tool`, `server:tool` and `server(tool)`, as other agents write them.
fn other_notation(line: &str) -> Option<Mistake> {
    let name = Some(line.trim_start_matches('^')).filter(|name| !name.contains('/'))?;
    let bare = name.strip_prefix("mcp__").or(name.strip_prefix("mcp:")).unwrap_or(name);
    let call = bare.strip_suffix(')').and_then(|call| call.split_once('('));
    let call = call.filter(|(server, tool)| {
        server.ends_with(char::is_alphanumeric)
            && tool.starts_with(char::is_alphabetic)
            && !tool.contains('|')
    });
    let named = bare.split_once("__").or(bare.split_once(':').filter(|(server, _)| !server.contains('?')));
    let (server, tool) = call.or(named).or((bare != name).then_some((bare, "")))?;
    mistake(
        "a tool is named server/tool here",
        format!("^{server}/{}", tool.trim_start_matches(':').trim_end_matches('*').trim_end_matches('.')),
    )
}

fn glob(line: &str) -> Option<Mistake> {
    let is_wildcard = |before: &str, after: &str| {
        let is_after_name = before.ends_with(|last: char| last.is_alphabetic() || "/-_".contains(last))
            && before.byte(before.len().wrapping_sub(2)) != b'\\';
        before.is_empty() || is_after_name && !after.is_empty() && !after.starts_with(['|', ')', '.'])
    };
    mistake(
        "`*` repeats the character before it; write .* for any text",
        replacing(line, "*", ".*", &is_wildcard)?,
    )
}

/// Whether the text up to the first wildcard starts a tool's name.
fn names_tool(alternative: &str) -> bool {
    let head = alternative.split(['.', '\\', '[']).next().unwrap_or_default();
    let is_joined = head.contains('_');
    head.split(['^', '(', ')', '|', ':']).any(|name| {
        let verb = name.before(name.bytes().take_while(u8::is_ascii_lowercase).count());
        let goes_on = is_joined || name.byte(verb.len()).is_ascii_uppercase();
        VERBS.lists(verb) || goes_on && WEAK_VERBS.lists(verb)
    })
}

fn with_server(alternative: &str) -> Option<String> {
    let name = alternative.trim_start_matches('^');
    if name.starts_with('/') {
        return Some(format!(".*{name}"));
    } else if name.contains('/') {
        return None;
    }
    // The runtime shows a tool as `server-tool`.
    let joined = name
        .rsplit_once('-')
        .filter(|(server, tool)| !server.contains(['.', '[', '(']) && tool.contains('_') && names_tool(tool));
    let closed = name.strip_suffix('$').filter(|name| !name.contains(['.', '[', '\\']));
    match (joined, closed) {
        _ if names_tool(name) => Some(format!(".*/{name}")),
        (Some((server, tool)), _) => Some(format!("^{server}/{tool}")),
        (None, Some(name)) => Some(format!("^{name}/|.*/{name}$")),
        (None, None) => None,
    }
}

fn without_server(line: &str) -> Option<Mistake> {
    let (flags, rest) = line.split_at(if line.starts_with("(?i)") { 4 } else { 0 });
    let repairs: Vec<String> =
        alternatives(rest).into_iter().map(|own| with_server(own).unwrap_or_else(|| own.into())).collect();
    let repair = [flags, &repairs.join("|")].concat();
    (repair != line).then(|| {
        mistake(
            "it names a tool or a server alone, and is matched against server/tool from the start",
            repair,
        )
    })?
}
