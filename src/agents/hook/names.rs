//! MCP patterns that have a tool's true name, where the hook is only told the name that the agent gave it.

use crate::agents::ruling::{Evaluator, Ruling};
use crate::valves::{Scope, Valve, Valves};

/// The ruling of the deny and ask patterns, with `stand_in` for each character that the agent replaces. `None` if
/// that changes no pattern, or if none matches.
pub fn by_true_names(
    judge: &Evaluator,
    stand_in: char,
    rule: &dyn Fn(&Evaluator) -> Vec<Ruling>,
) -> Option<Ruling> {
    let mut valves = Valves::default();
    for list in Valve::blocking(&[Scope::Mcp]) {
        for line in judge.policy.valves().items(list) {
            let changed = changed(line, stand_in);
            if changed != line {
                valves.add(list, &changed);
            }
        }
    }
    let policy = &(!valves.is_empty()).then(|| judge.policy.with_valves(valves))?;
    let rulings = rule(&Evaluator { policy, ..*judge }).into_iter();
    let listed = rulings.filter(|ruling| ruling.decision.valve.is_some_and(Valve::restricts));
    listed.max_by_key(|ruling| ruling.decision.outcome)
}

/// Classes and the syntax of groups stay as they are.
fn changed(line: &str, stand_in: char) -> String {
    let (line, mut changed) = (line.replace("[.]", "\\."), String::new());
    let (mut characters, mut is_in_class) = (line.chars(), false);
    while let Some(one) = characters.next() {
        let escaped = if one == '\\' { characters.next() } else { None };
        let opens_group = || changed.trim_end_matches(|flag| "aimsux-".contains(flag)).ends_with("(?");
        let is_replaced = match (one, escaped) {
            (_, Some(literal)) => ".+:@ ".contains(literal),
            (':', _) => !opens_group(),
            _ => matches!(one, '@' | ' ') || !one.is_ascii(),
        };
        is_in_class = one == '[' || is_in_class && one != ']';
        if is_replaced && !is_in_class {
            changed.push(stand_in);
        } else {
            changed.push(one);
            changed.extend(escaped);
        }
    }
    changed
}
