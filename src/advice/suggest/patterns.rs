//! The pattern for one program, or why none is safe to propose.

use super::Added;
use crate::action::{Layer, Mark, Run};
use crate::limits::PATTERN_BYTES;
use crate::programs::variables::{Influence, influence};
use crate::programs::{Call, Language, Risk, Role, Row, Syntax, Use, system_name};
use crate::text::Slices;
use crate::value::Argument;
use crate::value::hole;
use crate::valves::Valve;
use rustc_hash::FxHashMap;

pub const DELETES: &str = "it deletes or overwrites for good";
pub const ELEVATES: &str = "it runs with other privileges, as sudo does";
pub const INLINE_CODE: &str = "it runs inline code";
pub const DOWNLOADED_CODE: &str = "it runs downloaded code";
const RUNS_ANYTHING: &str = "it can run any code that its arguments say";
const STEERS: &str = "it has an option or a variable that makes a program run other code";

/// Names that say "delete", for programs and subcommands that the table lacks.
const DELETING_WORDS: &str =
    "rm rmi clean remove delete del destroy prune purge uninstall drop wipe erase trash rimraf";
/// Python modules that run the code or the package named after them.
const RUNNING_MODULES: &str =
    "pip ensurepip timeit pdb code runpy cProfile profile trace asyncio IPython uv pipx";
/// A word that is no option, and no refspec that forces or deletes.
const PLAIN_WORD: &str = r"[\w./][\w./-]*";
const WORD_END: &str = "( |$)";

fn escape(word: &str) -> String {
    let pieces = word.split(hole::is_hole).map(|piece| regex::escape(&piece.replace(['\n', '\r'], " ")));
    ["-", "#", "&", "~"].iter().fold(pieces.collect::<Vec<_>>().join(".*"), |text, plain| {
        text.replace(&["\\", plain].concat(), plain)
    })
}

/// The first words of a layer, as a pattern sees them.
fn spell(layer: &Layer, count: usize) -> String {
    let seen = layer.words.iter().take(count).enumerate().filter(|(at, _)| layer.mark(*at) != Mark::Unseen);
    let words: Vec<String> =
        seen.map(|(at, word)| escape(if at == 0 { system_name(word.text) } else { word.text })).collect();
    format!("^{}", words.join(" "))
}

/// A pattern for just these words.
pub fn exact(run: &Run) -> String {
    let Some(layer) = run.layers.get(run.layer) else { return String::new() };
    spell(layer, usize::MAX) + if run.layer + 1 < run.layers.len() { " \\S" } else { "$" }
}

/// A pattern for this kind of work.
pub fn general(run: &Run) -> Result<String, &'static str> {
    let layer = run.layers.get(run.layer).ok_or(RUNS_ANYTHING)?;
    if let Some((word, name)) = run.approval.written_out {
        let value = layer.words.get(word).and_then(|word| word.text.strip_prefix(name)?.strip_prefix('='));
        let is_variable = layer.is_variable;
        let is_mild = |value| {
            name == "PYTHONPATH"
                || name == "DJANGO_SETTINGS_MODULE"
                || influence(name, value) == Influence::Unknown
        };
        return if is_variable && value.is_some_and(|value| !hole::within(value) && is_mild(value)) {
            Ok(spell(layer, word + 1) + WORD_END)
        } else {
            Err(STEERS)
        };
    }
    let named = layer.marks.iter().rposition(|mark| *mark == Mark::Subcommand).map_or(1, |at| at + 1);
    let usage = layer.calls.iter().find(|call| call.offset == named).ok_or(RUNS_ANYTHING)?;
    let program = usage.row;
    let has = |role| usage.uses.iter().any(|one| one.role == role);
    let first_operand = usage.operands().next();
    let through = |one: &Use| spell(layer, named + one.start + 1) + WORD_END;
    let is_refspec = |one: &Use| {
        one.role == Role::Remote && (one.value.text.starts_with(['+', ':']) || one.value.is_computed)
    };
    let says_delete = |word: &Argument| DELETING_WORDS.lists(word.text.base_name());
    match (program.risk, program.language) {
        (Risk::Elevates, _) => Err(ELEVATES),
        (risk, _)
            if risk == Risk::Deletes
                || has(Role::Destroys)
                || has(Role::Deletes)
                || usage.uses.iter().any(is_refspec) =>
        {
            Err(DELETES)
        }
        _ if (program.is_unknown() || program.risk == Risk::RunsProject)
            && layer.words.iter().take(named + 1).any(says_delete) =>
        {
            Err(DELETES)
        }
        _ if has(Role::Script) || has(Role::JoinedScript) || has(Role::RunsInput) => Err(INLINE_CODE),
        (_, Language::General) => interpreter(layer, usage),
        (Risk::Downloads, _) if first_operand.is_some() => Err(DOWNLOADED_CODE),
        (Risk::RunsAnything, _) => match first_operand {
            Some(one) if one.role == Role::ProgramFile && !one.value.is_computed => Ok(through(one)),
            Some(one) if one.role.takes_the_rest() && is_tame(one.value.text) => Ok(through(one)),
            _ => Err(RUNS_ANYTHING),
        },
        _ if program.operands == [Role::Subcommand]
            || layer.marks.contains(&Mark::Global)
            || layer.marks.contains(&Mark::Url) && !is_guarded(program) =>
        {
            Ok(exact(run))
        }
        (Risk::Downloads, _) => Ok(exact(run)),
        // The operand names one of the project's scripts.
        (Risk::RunsProject, _) if program.operands.first() == Some(&Role::Task) => {
            Ok(first_operand.filter(|one| !one.value.is_computed).map_or_else(|| exact(run), through))
        }
        _ if program.syntax == Syntax::Expression && is_guarded(program) => {
            Ok(spell(layer, named) + "(?!.* -delete)")
        }
        _ if is_guarded(program) => Ok(with_known_options(layer, named).unwrap_or_else(|| exact(run))),
        _ => Ok(spell(layer, named)),
    }
}

/// Whether a pattern for the program must keep its deleting options out.
fn is_guarded(program: &Row) -> bool {
    program
        .options()
        .flat_map(|option| option.roles)
        .any(|role| matches!(role, Role::Destroys | Role::Deletes))
}

fn is_tame(name: &str) -> bool {
    let program = Row::find(name.base_name()).unwrap_or(Row::unknown());
    let is_simple = !is_guarded(program) && !program.operands.iter().any(|role| role.takes_the_rest());
    is_simple
        && !hole::within(name)
        && matches!(program.risk, Risk::None | Risk::RunsProject)
        && !program.has_risky_options()
}

/// Any plain words, and only the options that were seen.
fn with_known_options(layer: &Layer, named: usize) -> Option<String> {
    let is_plain = |text: &str| {
        !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_./-".contains(c))
    };
    let arguments = layer.words.get(named..).filter(|words| words.iter().all(|word| is_plain(word.text)))?;
    let options: String = arguments
        .iter()
        .filter(|word| word.text.starts_with('-'))
        .map(|word| format!("| {}", escape(word.text)))
        .collect();
    Some(format!("{}( {PLAIN_WORD}{options})*$", spell(layer, named)))
}

fn interpreter(layer: &Layer, usage: &Call) -> Result<String, &'static str> {
    let target =
        usage.uses.iter().find(|one| one.is_operand() && one.start < one.end || one.role == Role::Code);
    let Some(one) = target else {
        let asks_version = matches!(layer.words, [_, option] if matches!(option.text, "--version" | "-V"));
        return if asks_version { Ok(spell(layer, 2) + "$") } else { Err(INLINE_CODE) };
    };
    let (script, extension) = (one.value.text, one.value.text.rsplit('.').next().unwrap_or_default());
    let is_local = script.trim_start_matches("./").starts_with(|first: char| first.is_ascii_alphanumeric())
        && script.chars().all(|c| c.is_ascii_alphanumeric() || "_./-".contains(c));
    match one.role {
        _ if one.role == Role::Code
            || one.value.is_computed
            || script == "-"
            || script.starts_with("/dev/") =>
        {
            Err(INLINE_CODE)
        }
        Role::Module if RUNNING_MODULES.lists(script) => Err(RUNS_ANYTHING),
        _ if one.start == 0 && is_local && "py js mjs cjs ts rb pl php".lists(extension) => {
            Ok(format!(r"{} (\./)?\w[\w./-]*\.{extension}{WORD_END}", spell(layer, 1)))
        }
        _ => Ok(spell(layer, 2 + one.start) + WORD_END),
    }
}

/// One line for patterns that differ only in a plain last word: `^git (add|diff)`.
pub fn merge(lines: Vec<Added>) -> Vec<Added> {
    let (mut merged, mut places): (Vec<Added>, FxHashMap<String, usize>) = Default::default();
    for one in lines {
        let is_plain = one.line.after(1).chars().all(|c| c.is_ascii_alphanumeric() || c == ' ' || c == '-');
        let start = one.line.before(one.line.rfind(' ').unwrap_or(0) + 1);
        let place = (is_plain && one.valve == Valve::ShellAllowPattern)
            .then(|| *places.entry(start.into()).or_insert(merged.len()));
        match place.and_then(|place| merged.get_mut(place)) {
            Some(group) if group.line.len() + one.line.len() < PATTERN_BYTES => {
                let words = group.line.after(start.len()).trim_matches(['(', ')']);
                group.line = format!("{start}({words}|{})", one.line.after(start.len()));
                group.count += one.count;
            }
            // The group is full, so this line starts the next one.
            Some(_) => {
                places.insert(start.into(), merged.len());
                merged.push(one);
            }
            None => merged.push(one),
        }
    }
    merged
}

pub fn tool(name: &str) -> Result<String, &'static str> {
    let deletes = name.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| DELETING_WORDS.lists(word));
    if deletes { Err(DELETES) } else { Ok(format!("^{}$", escape(name))) }
}
