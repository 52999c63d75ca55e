//! Errors for values and items that cannot be used. A fix keeps what was written, as a comment if need be.

use super::{commented, consequence, joined, replacing};
use crate::policy::compile::{Compiler, Flaw, FlawKind};
use crate::policy::lines::exceptions::Idle;
use crate::policy::rules::Rules;
use crate::text::{Slices, Span, excerpt};
use crate::valves::{Fix, Problem, Role, Scope, Severity, Type, Valve, Valves};

/// How many mistakes inside each other one fix undoes, and how much text it works through.
const MOST_ROUNDS: usize = 6;
const MOST_BYTES: usize = 4096;

pub fn unreadable(valves: &Valves, valve: Valve) -> Option<Problem> {
    let (name, value, info) = (valve.name(), valves.get(valve)?, valve.info());
    let text = value.as_str().unwrap_or_default();
    let problem = |message: String, help: String| {
        Problem::new(Severity::Error, Some(name), message, help).at(text, text)
    };
    if info.kind == Type::Switch {
        let problem =
            problem(format!("{name} is neither on nor off, so it is off"), "use true or false".into());
        return valves
            .switch(valve)
            .is_none()
            .then(|| problem.with_fix(Fix::setting("Turn it off", valve, false)));
    }
    let problem = problem(
        format!("{name} {}", valves.text(valve).err()?),
        consequence(valve.restricts().then_some(info.scope)),
    );
    // Only its author can shorten a text that is too long.
    let fix = (!value.is_string()).then(|| {
        let (title, lines) = last_resort(valve, &value.to_string());
        Fix::setting(title, valve, lines)
    });
    Some(Problem { fix, ..problem })
}

pub fn flawed(rules: &Rules, flaw: &Flaw) -> Problem {
    let (valve, text) = (flaw.valve, rules.valves.text(flaw.valve).unwrap_or_default());
    let item = text.between(flaw.item.start, flaw.item.end);
    let finding = match (&flaw.kind, valve.info().kind) {
        (FlawKind::Misleading { .. } | FlawKind::IdleException(_), _) => "cannot do what it seems to",
        (FlawKind::Unsupported, _) => "is an unsupported pattern",
        (FlawKind::Invalid, Type::Globs) => "is an invalid glob",
        (FlawKind::Invalid, Type::Hosts) => "is an invalid host",
        (FlawKind::Invalid, _) => "is an invalid pattern",
    };
    let message = format!("`{}` {finding}: {}", excerpt(item), flaw.cause);
    let help = consequence(rules.is_restricting(flaw).then_some(valve.info().scope));
    let fix = match flaw.kind {
        FlawKind::IdleException(idle) => exception_fix(&rules.valves, valve, item, idle),
        _ if item.starts_with('!') && !valve.blocks() && valve.info().kind != Type::Globs => {
            exception_fix(&rules.valves, valve, item, Idle::Uncovered)
        }
        _ => {
            let (title, lines) = match repaired(flaw, item) {
                Some(lines) => (title_for(&lines), lines),
                None => last_resort(valve, item),
            };
            Fix::setting(title, valve, replacing(text, item, &lines))
        }
    };
    let problem = Problem::new(Severity::Error, Some(valve.name()), message, help);
    Problem { span: Span::of(text, flaw.place.clone()), ..problem }.with_fix(fix)
}

fn title_for(lines: &str) -> String {
    let items: Vec<&str> = lines.lines().filter(|line| !line.starts_with("# ")).collect();
    if items.is_empty() {
        "Make it a comment".into()
    } else {
        format!("Change it to {}", excerpt(&items.join(" and ")))
    }
}

/// For an item whose meaning cannot be told. What it might have denied stays denied.
fn last_resort(valve: Valve, item: &str) -> (String, String) {
    let info = valve.info();
    match info.role {
        Role::Denies | Role::Asks if !item.starts_with('!') => (
            "Keep it as a comment, and match everything".into(),
            joined(&commented(item), info.kind.catch_all()),
        ),
        Role::Grants | Role::Confines if info.kind == Type::Globs && item.contains('!') => {
            ("Keep it as a comment, and take everything away".into(), joined(&commented(item), "!/**"))
        }
        _ => ("Make it a comment".into(), commented(item)),
    }
}

/// Lines with no flaw that say what the item was meant to.
fn repaired(flaw: &Flaw, item: &str) -> Option<String> {
    let mut lines = first_repair(flaw, item, flaw.place.start.saturating_sub(flaw.item.start))?;
    for _ in 0..MOST_ROUNDS {
        let valves = Valves::from_iter([(flaw.valve.name(), lines.as_str().into())]);
        let mut flaws = Compiler::flaws_of(&valves, flaw.valve);
        flaws.retain(|flaw| !matches!(flaw.kind, FlawKind::IdleException(_)));
        if flaws.is_empty() {
            return Some(lines);
        } else if lines.len() > MOST_BYTES {
            break;
        }
        // From the end, so that a repair does not move the other flaws.
        let last_before =
            |end| flaws.iter().filter(|flaw| flaw.item.start < end).max_by_key(|flaw| flaw.item.start);
        for flaw in std::iter::successors(last_before(usize::MAX), |flaw| last_before(flaw.item.start)) {
            let item = lines.get(flaw.item.clone())?;
            lines = replacing(
                &lines,
                item,
                &first_repair(flaw, item, flaw.place.start.saturating_sub(flaw.item.start))?,
            );
        }
    }
    None
}

/// One step towards a sound item. `at` is where in it the flaw starts.
fn first_repair(flaw: &Flaw, item: &str, at: usize) -> Option<String> {
    let (info, restricts) = (flaw.valve.info(), flaw.valve.restricts());
    let repair = match (&flaw.kind, info.kind, item.byte(at)) {
        (FlawKind::Misleading { repair }, ..) => repair.clone(),
        (FlawKind::Invalid, Type::Patterns, b'(') if flaw.cause.holds("not closed") => format!("{item})"),
        (FlawKind::Invalid, Type::Patterns, b'[') if !restricts => format!("{item}]"),
        // The start of a line matches all that the whole line does.
        (_, Type::Patterns, _) if restricts && at > 1 && !item.contains('|') => {
            joined(&commented(item), item.before(at))
        }
        (FlawKind::Invalid, Type::Globs, _) if item.contains('[') && !item.contains(']') => {
            item.replace('[', "\\[")
        }
        _ => String::new(),
    };
    Some(repair).filter(|repair| !repair.trim().is_empty() && repair != item)
}

fn exception_fix(valves: &Valves, valve: Valve, item: &str, idle: Idle) -> Fix {
    let (text, info) = (valves.text(valve).unwrap_or_default(), valve.info());
    let without = replacing(text, item, "");
    if idle == Idle::TooEarly {
        return Fix::setting("Move it to the end", valve, joined(without.trim_end_matches(','), item));
    }
    let mut fix = Fix::setting("Make it a comment", valve, replacing(text, item, &commented(item)));
    let list = if info.scope == Scope::Reads {
        Some(Valve::DenyPaths)
    } else {
        Valve::with(&[Role::Denies], &[info.scope]).pop()
    };
    if let Some(list) = list.filter(|_| !valve.blocks()) {
        fix.title = format!("Move it to {}", list.name());
        fix.valves.set(list.name(), joined(valves.text(list).unwrap_or_default(), item.after(1)).into());
    }
    fix
}
