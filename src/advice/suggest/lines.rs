//! The line that names one action, and as little else as a line can.

use super::Change;
use crate::action::{Action, Effect, Extent, FileUse, Layer};
use crate::decision::{Outcome, Verdict, Why};
use crate::limits::PROPOSED_RESTRICTION_CHARACTERS;
use crate::paths::{glob, path};
use crate::request::Tool;
use crate::text::Slices;
use crate::trace::Surroundings;
use crate::value::{Argument, hole};
use crate::valves::Valve;
use crate::web::{self, Target};

/// The line that would allow a refused action.
pub fn allowing(action: &Action, verdict: &Verdict, around: &Surroundings) -> Option<Change> {
    Some(match (action.effect, verdict.why) {
        (Effect::Run(run), _) => (Valve::ShellAllowPattern, exact_command(run.layers)?),
        // A pattern that writes out a private host opens it for that command alone.
        (Effect::Fetch { source: Some(source), .. }, Why::Guarded(_)) => {
            (Valve::ShellAllowPattern, exact_command(source.layers)?)
        }
        (Effect::Fetch { url, source, .. }, _) => {
            let Target { host, port, .. } = Target::of(url, source.is_some())?;
            let host = host?;
            (
                Valve::UrlAllowHosts,
                if web::is_private(&host) { format!("{host}:{}", port?) } else { host.to_string() },
            )
        }
        (Effect::File(file), Why::UnmatchedWrite) => (Valve::WritePaths, exact_path(file, verdict, around)?),
        (Effect::File(file), Why::Unlisted) => (Valve::ReadPaths, exact_path(file, verdict, around)?),
        (Effect::Tool(Tool::Mcp { .. }), _) => (Valve::McpAllowPattern, exact(action.typed)),
        (Effect::Tool(Tool::Custom { name }), _) => (Valve::ToolAllowPattern, exact(name)),
        _ => return None,
    })
}

/// The line that gives an action this outcome, whatever allows it.
pub fn restricting(
    action: &Action,
    verdict: &Verdict,
    around: &Surroundings,
    outcome: Outcome,
) -> Option<Change> {
    let asks = outcome == Outcome::Ask;
    Some(match action.effect {
        Effect::Run(run) => {
            let words = words(run.layers.get(run.layer..)?);
            let text = joined(&words, words.iter().any(|word| hole::within(word.text)));
            (if asks { Valve::ShellAskPattern } else { Valve::ShellDenyPattern }, loose(&text))
        }
        Effect::File(file) if file.access.writes() => {
            (Valve::WritePaths, ["!", &exact_path(file, verdict, around)?].concat())
        }
        Effect::Tool(Tool::Mcp { .. }) if asks => (Valve::McpAskPattern, loose(action.typed)),
        _ => return None,
    })
}

/// In the order in which a pattern sees them.
fn words<'a>(layers: &[Layer<'a>]) -> Vec<Argument<'a>> {
    let mut words = Vec::new();
    layers.iter().for_each(|layer| words.extend_from_slice(layer.words));
    layers.iter().rev().for_each(|layer| words.extend_from_slice(layer.tail));
    words
}

fn joined(words: &[Argument], as_typed: bool) -> String {
    let shown =
        words.iter().map(|word| if as_typed && !word.typed.is_empty() { word.typed } else { word.text });
    shown.collect::<Vec<_>>().join(" ")
}

/// `None` if every line for the command would approve others too.
fn exact_command(layers: &[Layer]) -> Option<String> {
    let words = words(layers);
    // A pattern sees no borders between words but the quotes that it writes out.
    let needs_typing = words.iter().any(|word| {
        word.text.is_empty() || word.text.contains(char::is_whitespace) || hole::within(word.text)
    });
    let is_fixed = |word: &Argument| {
        let is_literal = word.typed.trim_matches('\'') == word.text || !word.typed.contains(['$', '`']);
        let hides_option =
            word.text.split_whitespace().skip(1).any(|piece| piece.len() > 1 && piece.starts_with('-'));
        is_literal && !hides_option && !hole::has(word.text, |one| hole::is_hole(one) && !hole::is_glob(one))
    };
    (!needs_typing || words.iter().all(is_fixed)).then(|| exact(&joined(&words, needs_typing)))
}

fn push_escaped(line: &mut String, character: char) {
    match character {
        '\n' | '\r' => line.push(' '),
        _ if r"\.+*?()|[]{}^$".contains(character) => line.extend(['\\', character]),
        _ => line.push(character),
    }
}

fn exact(text: &str) -> String {
    let mut line = String::from("^");
    text.chars().for_each(|character| push_escaped(&mut line, character));
    line + "$"
}

/// A line for a list that restricts. It is short, and has a dot for whatever would look like a mistake there.
fn loose(text: &str) -> String {
    let known = hole::known_prefix(text);
    let (mut line, mut rest) = (String::from("^"), known.chars());
    for character in rest.by_ref().take(PROPOSED_RESTRICTION_CHARACTERS) {
        let is_plain = character.is_ascii_graphic() && !",;|&<>#".contains(character);
        let is_first_space = character == ' ' && !line.ends_with(' ');
        if is_plain || is_first_space { push_escaped(&mut line, character) } else { line.push('.') }
    }
    if known.len() == text.len() && rest.next().is_none() { line + "$" } else { line }
}

fn exact_path(file: &FileUse, verdict: &Verdict, around: &Surroundings) -> Option<String> {
    let named = match file.extent {
        Extent::Itself if file.finder.is_none() => file.path,
        Extent::Copy { to, is_into_folder: true, .. } if to.ends_with('/') || to == "." => {
            &[to, "/", file.path.trim_end_matches('/').base_name()].concat()
        }
        Extent::Copy { to, .. } => to,
        _ => verdict.reached?,
    };
    let whole = path::resolve(file.directories.first()?, named, around.arena);
    let inside = path::below(whole, around.layout.workspace);
    let names = inside.unwrap_or(whole).join("/");
    let is_top = names.is_empty() || around.layout.temps.contains(&whole);
    let is_unknown = hole::has(&names, |one| hole::is_hole(one) && !hole::is_glob(one));
    let glob = glob::escape(&names).replace([',', '{', '}', '\n', '\r'], "?").replace(' ', "\\ ");
    (!is_top && !is_unknown).then(|| [if inside.is_some() { "./" } else { "/" }, &glob].concat())
}
