//! The `Valves` class in a plugin's source.

use super::blocks::indentation;
use super::statement::sets_valve_inside;
use super::{Valves, assignments, has_prefix};

fn is_header(line: &str) -> bool {
    let name = line.trim_start().strip_prefix("class ").map(str::trim_start);
    name.and_then(|name| name.strip_prefix("Valves")).is_some_and(|after| after.starts_with(['(', ':', ' ']))
}

fn ends_class(line: &str, class_indentation: usize) -> bool {
    indentation(line) <= class_indentation
        && ["class ", "def ", "async ", "@"].iter().any(|word| line.trim_start().starts_with(word))
}

/// Whether code outside the class changes a valve, which would override its default.
fn overrides(line: &str, previous: &str) -> bool {
    let code = line.trim_start();
    let in_call =
        code.split_once("Valves(").map(|(_, arguments)| arguments).filter(|_| !code.starts_with('#'));
    let continued = Some(code).filter(|code| previous.trim_end().ends_with("Valves(") && has_prefix(code));
    let attribute = code.strip_prefix("self.valves.").filter(|name| has_prefix(name));
    in_call.or(continued).or(attribute).is_some_and(sets_valve_inside)
}

/// The defaults in the source's `Valves` class. `None` if it has no such class.
pub fn read(source: &str) -> Result<Option<Valves>, String> {
    let source = &super::file::with_plain_line_ends(source);
    if !source.lines().any(is_header) {
        return Ok(None);
    }
    let (mut found, mut previous) = (Valves::default(), "");
    let mut lines = source.split_inclusive('\n').zip(1..).peekable();
    while let Some((line, number)) = lines.next() {
        if overrides(line, std::mem::replace(&mut previous, line)) {
            return Err(format!("line {number}: a valve is set outside the Valves class; move it there"));
        } else if !is_header(line) {
            continue;
        }
        let indent = indentation(line);
        let body: String =
            std::iter::from_fn(|| Some(lines.next_if(|(next, _)| !ends_class(next, indent))?.0)).collect();
        let valves = assignments::read_class(&body, number)?;
        if !found.is_empty() && !valves.is_empty() {
            return Err(format!("line {number}: a second Valves class has valves; keep one"));
        } else if found.is_empty() {
            found = valves;
        }
    }
    Ok(Some(found))
}
