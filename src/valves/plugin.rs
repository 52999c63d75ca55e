//! The `Valves` class in a plugin's source.

use super::blocks::indentation;
use super::statement::sets_valve_inside;
use super::stray::doubtful_key;
use super::{PREFIX, TABLE, Type, Valve, Valves, assignments, has_prefix};
use crate::text::Slices;
use rustc_hash::FxHashSet;

/// A class's name, and the names of those that it inherits from.
fn class_of(line: &str) -> Option<(&str, impl Iterator<Item = &str>)> {
    let header = line.trim_start().strip_prefix("class ")?;
    let mut names = header.split(['(', ')', ',', ':', ' ', '.']).filter(|name| !name.is_empty());
    Some((names.next()?, names))
}

fn is_header(line: &str) -> bool {
    class_of(line).is_some_and(|(name, _)| name == "Valves")
}

fn ends_class(line: &str, class_indentation: usize) -> bool {
    indentation(line) <= class_indentation
        && ["class ", "def ", "async ", "@"].iter().any(|word| line.trim_start().starts_with(word))
}

const CALLS: [&str; 3] = ["Valves(", "Valves.model_validate(", "valves.model_copy("];

/// Follows the code outside the class, which may override a default.
#[derive(Default)]
struct Overrides {
    /// How many parentheses of a call of `Valves` are open.
    depth: usize,
    /// Each valve that is changed, with the first line that does so.
    found: Vec<(Valve, usize)>,
}

impl Overrides {
    fn read(&mut self, line: &str, number: usize) {
        let code = Some(line.trim_start())
            .filter(|code| !code.starts_with('#') && class_of(code).is_none())
            .unwrap_or_default();
        let in_call = if self.depth > 0 {
            Some(code)
        } else {
            CALLS
                .iter()
                .find_map(|call| code.find(call))
                .filter(|&at| !code.before(at).ends_with("User"))
                .map(|at| code.after(at))
        };
        let count = |bracket| in_call.unwrap_or_default().matches(bracket).count();
        self.depth = (self.depth + count('(')).saturating_sub(count(')'));
        let attribute = code.split("self.valves.").skip(1).find(|rest| {
            let after =
                rest.trim_start_matches(|one: char| one.is_ascii_uppercase() || one == '_').trim_start();
            has_prefix(rest)
                && !after.starts_with("==")
                && ["=", "+=", ": str ="].iter().any(|sign| after.starts_with(sign))
        });
        if in_call.is_some_and(sets_valve_inside)
            || attribute.is_some()
            || code.starts_with("setattr(self.valves,")
        {
            for info in TABLE.iter().filter(|info| code.holds(info.name)) {
                let is_new = self.found.iter().all(|(valve, _)| *valve != info.valve);
                self.found.extend(is_new.then_some((info.valve, number)));
            }
        }
    }
}

/// The defaults in the source's `Valves` class. `None` if it has no such class.
pub fn read(source: &str) -> Result<Option<Valves>, String> {
    let source = &super::file::with_plain_line_ends(source);
    if !source.lines().any(is_header) {
        return Ok(None);
    }
    let classes = source.lines().filter_map(class_of);
    let bases: FxHashSet<&str> =
        classes.filter(|(name, _)| *name == "Valves").flat_map(|(_, bases)| bases).collect();
    let is_related = |line: &str| {
        class_of(line).is_some_and(|(name, mut own)| {
            bases.contains(name) || name != "UserValves" && own.any(|base| base == "Valves")
        })
    };
    let (mut found, mut overrides, mut related) = (Valves::default(), Overrides::default(), Vec::new());
    let mut lines = source.split_inclusive('\n').zip(1..).peekable();
    while let Some((line, number)) = lines.next() {
        overrides.read(line, number);
        if !is_header(line) && !is_related(line) {
            continue;
        }
        let indent = indentation(line);
        let body: String =
            std::iter::from_fn(|| Some(lines.next_if(|(next, _)| !ends_class(next, indent))?.0)).collect();
        if !body.to_ascii_uppercase().holds(PREFIX) && !is_header(line) {
            continue;
        }
        let valves = assignments::read_class(&body, number)?;
        if !is_header(line) {
            // These are fields of `Valves` too, or of what is used in its place.
            let is_base = class_of(line).is_some_and(|(name, _)| bases.contains(name));
            let set = TABLE.iter().filter(|info| valves.get(info.valve).is_some());
            related.extend(
                set.filter_map(|info| Some((is_base, (info.valve, number, valves.get(info.valve)?.clone())))),
            );
        } else if !found.is_empty() && !valves.is_empty() {
            return Err(format!("line {number}: a second Valves class has valves; keep one"));
        } else if found.is_empty() {
            found = valves;
        }
    }
    let unset = |valve: Valve| if valve.info().kind == Type::Switch { false.into() } else { "".into() };
    let changed = overrides
        .found
        .iter()
        .map(|&(valve, number)| (valve, number, found.get(valve).cloned().unwrap_or(unset(valve))));
    let in_force =
        related.into_iter().filter(|(is_base, (valve, ..))| !is_base || found.get(*valve).is_none());
    for (valve, number, value) in changed.chain(in_force.map(|(_, setting)| setting)).collect::<Vec<_>>() {
        found.set(
            &doubtful_key(valve.name(), &format!("set outside the Valves class on line {number}")),
            value,
        );
    }
    Ok(Some(found))
}
