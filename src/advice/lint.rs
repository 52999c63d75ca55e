//! Problems with valves: what is broken, what is idle, and what grants more than it seems to.

use crate::action::Layer;
use crate::limits::Budget;
use crate::pattern::Pattern;
use crate::policy::matching::Matcher;
use crate::policy::rules::{Flaw, LOOK_ALIKES, Rules};
use crate::programs::{self, Risk, UNKNOWN};
use crate::text::{Slices, Span, excerpt};
use crate::value::Argument;
use crate::value::hole;
use crate::valves::Valve::{self, *};
use crate::valves::{Fix, Problem, Severity, TABLE, Type, Valves};
use bumpalo::Bump;
use serde_json::Value;

/// Enough to work through, and a bound on the size of their fixes.
const MOST_PER_CHECK: usize = 20;

/// Each valve, with those that leave it nothing to do.
const OVERRIDDEN: &[(Valve, &[Valve])] = &[
    (ShellAllowPattern, &[AllowAll, AllowShell]),
    (AllowReadOnlyShell, &[AllowAll, AllowShell]),
    (WritePaths, &[AllowAll, AllowWrite]),
    (McpAllowPattern, &[AllowAll, AllowMcp]),
    (AskWhenUnmatched, &[AllowAll]),
];

pub fn problems(rules: &Rules) -> Vec<Problem> {
    let mut problems = errors(rules);
    problems.extend(idle(rules));
    if rules.switch(AllowShell).is_none() {
        problems.extend(openings(rules));
    }
    problems.extend(operators(rules).take(MOST_PER_CHECK));
    problems
}

pub fn errors(rules: &Rules) -> Vec<Problem> {
    let valves = &rules.valves;
    let unknown = valves.entries().filter(|(name, _)| Valve::named(name).is_none());
    let unknown = unknown.take(MOST_PER_CHECK).map(|(name, value)| unknown_name(name, value));
    let unreadable = TABLE.iter().filter_map(|info| unreadable_value(valves, info.valve));
    let flaws = TABLE
        .iter()
        .flat_map(|info| rules.flaws.iter().filter(|flaw| flaw.valve == info.valve).take(MOST_PER_CHECK));
    unknown.chain(unreadable).chain(flaws.map(|flaw| broken_item(valves, flaw))).collect()
}

fn unknown_name(name: &str, value: &Value) -> Problem {
    let shown = excerpt(name);
    let has_same_words =
        |known: &str| known.len() == name.len() && known.split('_').all(|word| name.contains(word));
    let distance = |known: &str| if has_same_words(known) { 0 } else { strsim::osa_distance(&shown, known) };
    let problem = |help: String| {
        Problem::new(Severity::Error, Some(name), format!("{shown} is no valve, so it is ignored"), help)
    };
    match TABLE
        .iter()
        .map(|info| (distance(info.name), info.name))
        .min()
        .filter(|&(distance, _)| distance <= 6)
    {
        None => problem("remove it".into())
            .with_fix(Fix { title: "Remove it".into(), valves: Valves::from_iter([(name, Value::Null)]) }),
        Some((_, known)) => {
            let valves = Valves::from_iter([(name, Value::Null), (known, value.clone())]);
            problem(format!("did you mean {known}?"))
                .with_fix(Fix { title: format!("Rename it to {known}"), valves })
        }
    }
}

/// What a valve does while it, or an item of it, is broken.
fn consequence(valve: Valve) -> &'static str {
    match valve {
        ShellDenyPattern | ShellAskPattern => "every command is denied until it is fixed",
        DenyPaths => "every read and write is denied until it is fixed",
        UrlDenyHosts => "every URL is denied until it is fixed",
        McpDenyPattern => "every MCP tool is denied until it is fixed",
        _ => "it approves nothing until it is fixed",
    }
}

fn unreadable_value(valves: &Valves, valve: Valve) -> Option<Problem> {
    let (name, value) = (valve.name(), valves.get(valve)?);
    let text = value.as_str().unwrap_or_default();
    let problem =
        |message: String, help: &str| Problem::new(Severity::Error, Some(name), message, help).at(text, text);
    if valve.info().kind == Type::Switch {
        let problem = problem(format!("{name} is neither on nor off, so it is off"), "use true or false");
        return valves
            .switch(valve)
            .is_none()
            .then(|| problem.with_fix(Fix::setting("Turn it off", valve, false)));
    }
    let problem = problem(format!("{name} {}", valves.text(valve).err()?), consequence(valve));
    let lines: Option<Vec<&str>> =
        value.as_array().and_then(|items| items.iter().map(Value::as_str).collect());
    Some(problem.with_fix(match lines {
        Some(lines) => Fix::setting("Join the items as lines", valve, lines.join("\n")),
        None => Fix::setting("Empty it", valve, ""),
    }))
}

fn replacing(text: &str, part: &str, replacement: &str) -> String {
    let place = text.locate(part).unwrap_or_default();
    let after = text.after(place.end);
    let after = if replacement.is_empty() { after.trim_start_matches([',', ' ', '\r', '\n']) } else { after };
    [text.before(place.start), replacement, after].concat().trim_end().into()
}

fn broken_item(valves: &Valves, flaw: &Flaw) -> Problem {
    let (valve, text) = (flaw.valve, valves.text(flaw.valve).unwrap_or_default());
    let item = text.between(flaw.item.start, flaw.item.end);
    let what = match valve.info().kind {
        _ if flaw.is_unsupported => "an unsupported pattern",
        Type::Globs => "an invalid glob",
        Type::Hosts => "an invalid host",
        _ => "an invalid pattern",
    };
    let message = format!("`{}` is {what}: {}", excerpt(item), flaw.cause);
    let retyped = item.replace('\x08', "\\b").replace('\u{200b}', "").replace(LOOK_ALIKES, " ");
    let repairs = [retyped.clone(), format!("{retyped})"), format!("{retyped}]"), format!(".{retyped}")];
    let is_repaired = |repair: &String| match valve.info().kind {
        Type::Patterns => repair != item && !flaw.is_unsupported && Pattern::new(repair).is_ok(),
        _ => retyped != item,
    };
    let fix = match repairs.into_iter().find(is_repaired) {
        Some(repair) => {
            Fix::setting(format!("Change it to {}", excerpt(&repair)), valve, replacing(text, item, &repair))
        }
        None => Fix::setting("Remove it", valve, replacing(text, item, "")),
    };
    let problem = Problem::new(Severity::Error, Some(valve.name()), message, consequence(valve));
    Problem { span: Span::of(text, flaw.place.clone()), ..problem }.with_fix(fix)
}

fn idle(rules: &Rules) -> impl Iterator<Item = Problem> {
    OVERRIDDEN.iter().filter(|(valve, _)| rules.is_set(*valve)).filter_map(|&(valve, others)| {
        let (other, text) = (rules.first_set(others)?, rules.valves.text(valve).unwrap_or_default());
        let message = format!("{} is idle while {} is on", valve.name(), other.name());
        let problem = Problem::new(
            Severity::Warning,
            Some(valve.name()),
            message,
            format!("turn {} off for it to take effect", other.name()),
        );
        Some(problem.at(text, text).with_fix(Fix::setting(
            format!("Turn {} off", other.name()),
            other,
            false,
        )))
    })
}

fn line_warning(rules: &Rules, valve: Valve, line: &Pattern, finding: &str, help: &str) -> Problem {
    let text = rules.valves.text(valve).unwrap_or_default();
    let item = rules.valves.items(valve).find(|item| *item == line.source).unwrap_or_default();
    let problem =
        Problem::new(Severity::Warning, Some(valve.name()), format!("`{}` {finding}", excerpt(item)), help);
    problem.at(text, item).with_fix(Fix::setting("Remove the line", valve, replacing(text, item, "")))
}

/// Lines that approve a program which runs arbitrary code, whatever its arguments.
fn openings(rules: &Rules) -> Vec<Problem> {
    let arena = Bump::new();
    let approving = |command: &str| {
        let any = Argument { is_computed: true, ..Argument::literal(hole::text::ANY, "") };
        let words: Vec<Argument> =
            command.split('/').map(|word| Argument::literal(word, word)).chain([any]).collect();
        let matcher = Matcher { arena: &arena, budget: &Budget::default() };
        matcher.allowing(&rules.shell_allow, &[Layer::new(&words, &UNKNOWN)], 0, None)
    };
    if let Some(line) = approving("unheard-of") {
        let help = "name the programs to approve, and put those to refuse in PERMISSIONS_SHELL_DENY_PATTERN";
        return vec![line_warning(
            rules,
            ShellAllowPattern,
            line,
            "approves programs that it does not name, so arbitrary code can run",
            help,
        )];
    }
    let risky = programs::rows()
        .filter(|row| matches!(row.risk, Risk::RunsAnything | Risk::RunsProject | Risk::Downloads));
    let commands = risky.flat_map(|row| row.names.split_ascii_whitespace().map(|name| (name, row.risk)));
    let usual = [
        ("python3", Risk::RunsAnything),
        ("python/-c", Risk::RunsAnything),
        ("python3/-c", Risk::RunsAnything),
        ("node/-e", Risk::RunsAnything),
        ("pip3", Risk::Downloads),
    ];
    let mut found: Vec<(&Pattern, &str, Risk)> = Vec::new();
    for (command, risk) in commands.chain(usual) {
        if let Some(line) =
            approving(command).filter(|line| !found.iter().any(|known| known.0.source == line.source))
        {
            found.push((line, command, risk));
        }
    }
    let warn = |(line, command, risk): (&Pattern, &str, Risk)| {
        let (what, help) = match risk {
            Risk::RunsProject => (
                "runs arbitrary code from the project's own scripts",
                "keep it if you trust the project and all that the agent may write to it",
            ),
            Risk::Downloads => (
                "downloads and runs arbitrary code",
                "spell out the arguments that it needs, and end the line with $",
            ),
            _ => ("runs arbitrary code", "spell out the arguments that it needs, and end the line with $"),
        };
        line_warning(
            rules,
            ShellAllowPattern,
            line,
            &format!("approves `{}`, which {what}", command.replace('/', " ")),
            help,
        )
    };
    found.into_iter().take(MOST_PER_CHECK).map(warn).collect()
}

/// Lines written for the whole text of a command.
fn operators(rules: &Rules) -> impl Iterator<Item = Problem> {
    let sets = [
        (ShellAllowPattern, &rules.shell_allow),
        (ShellAskPattern, &rules.shell_ask),
        (ShellDenyPattern, &rules.shell_deny),
    ];
    sets.into_iter().flat_map(move |(valve, set)| {
        let lines = set.lines.iter().filter(|line| !line.has_look_around() && line.spells("|&>"));
        let help =
            "a pattern sees one program at a time, without its redirects, so write a line for each program";
        lines.map(move |line| {
            line_warning(
                rules,
                valve,
                line,
                "spells a shell operator, which it can only find inside an argument",
                help,
            )
        })
    })
}
