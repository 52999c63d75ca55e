//! Errors for keys that are not read as valves.

use super::{MOST_PER_CHECK, commented, consequence, joined};
use crate::text::Slices;
use crate::text::excerpt;
use crate::valves::{Fix, Problem, Severity, Stray, Type, Valve, Valves, switch_of};
use serde_json::Value;

pub fn errors(valves: &Valves) -> Vec<Problem> {
    // Those that deny come first, so that the bound never hides the cause of a denial.
    let strays = |denies: bool| valves.strays().filter(move |(_, stray)| stray.denies.is_some() == denies);
    strays(true)
        .chain(strays(false))
        .take(MOST_PER_CHECK)
        .map(|(key, stray)| error(valves, key, &stray))
        .collect()
}

fn error(valves: &Valves, key: &str, stray: &Stray) -> Problem {
    let shown = excerpt(key);
    let problem = |message: String, help: String| Problem::new(Severity::Error, Some(key), message, help);
    let Some((valve, value)) = &stray.meant else {
        let fix = Fix { title: "Remove it".into(), valves: Valves::default() }.removing(key);
        return match stray.denies {
            None => {
                problem(format!("{shown} is no valve, so it is ignored"), "remove it".into()).with_fix(fix)
            }
            Some(_) => problem(
                format!("{shown} is no valve, and says neither allow nor deny"),
                consequence(stray.denies),
            ),
        };
    };
    let name = valve.name();
    let (message, advice, title) = match stray.doubt {
        Some(doubt) => (
            format!("{name} is {}", excerpt(doubt)),
            "set it once, for all cases,".into(),
            format!("Set {name} once"),
        ),
        None if key.contains('.') => (
            format!("{shown} is nested, so it is not read"),
            format!("move it to the top as {name},"),
            format!("Move it to {name}"),
        ),
        None => {
            (format!("{shown} is no valve"), format!("did you mean {name}?"), format!("Rename it to {name}"))
        }
    };
    let help = format!(
        "{advice} {}{}",
        if advice.ends_with(',') { "since " } else { "" },
        consequence(stray.denies)
    );
    let fix = merged(valves, *valve, value, stray.doubt)
        .map(|value| Fix::setting(title, *valve, value).removing(key));
    Problem { fix, ..problem(message, help) }
}

/// The valve's value with the stray one in it. Where the two disagree, the stricter one holds.
fn merged(valves: &Valves, valve: Valve, value: &Value, doubt: Option<&str>) -> Option<Value> {
    // What was granted only in some cases must not be granted in all.
    let is_partial =
        doubt.is_some_and(|doubt| ["condition", "sections", "outside"].iter().any(|word| doubt.holds(word)));
    if valve.info().kind == Type::Switch {
        let is_off = valves.get(valve).is_some() && valves.switch(valve) != Some(true);
        return Some((switch_of(value) == Some(true) && !is_off && !is_partial).into());
    }
    let (own, lines) =
        (valves.text(valve).ok()?, value.as_str().map_or_else(|| value.to_string(), String::from));
    // A continued line may have the dash of a YAML list.
    let lines = if doubt.is_some() { lines.trim_start_matches("- ") } else { &lines };
    let is_kept = valve.restricts() || !is_partial;
    let lines: Vec<String> = lines
        .lines()
        .map(|line| if is_kept || line.starts_with('!') { line.into() } else { commented(line) })
        .collect();
    Some(joined(own, &lines.join("\n")).into())
}
