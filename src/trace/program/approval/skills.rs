//! The scripts of skills, which a confined user may run.

use crate::action::Layer;
use crate::paths::path;
use crate::programs::Row;
use crate::request::PlaceKind;
use crate::text::Slices;
use crate::trace::program::Site;
use crate::value::hole;

/// Whether it runs a script of a skill, by its path or with no option for the interpreter.
pub(super) fn runs_skill(layer: &Layer, is_path: bool, site: &Site) -> bool {
    let layout = &site.around.layout;
    if !layout.special.iter().any(|(_, kind)| *kind == PlaceKind::Skill) {
        return false;
    }
    let script = match layer.words {
        [program, ..] if is_path => program.text,
        [program, script, ..] if Row::find(program.text).is_some_and(|row| row.runs_skills) => script.text,
        _ => return false,
    };
    let is_in_skill = |directory: &&str| {
        let whole = path::absolute(directory, script, site.around.arena);
        let path = path::resolve("", whole, site.around.arena);
        // A user may have written a skill's text, and chosen its id.
        let is_script = path.last().is_some_and(|name| !name.ends_with(".md") && !name.starts_with('.'));
        is_script
            && !hole::within(whole)
            && !whole.holds("..")
            && layout.place_of(path) == Some(PlaceKind::Skill)
    };
    !script.starts_with(['-', '+'])
        && !site.directories.is_empty()
        && site.directories.iter().all(is_in_skill)
}
