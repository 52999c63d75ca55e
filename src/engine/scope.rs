//! Where on the disk a list or a private place can matter, so that a walk can skip the rest.

use super::files::Inspector;
use crate::action::Access;
use crate::paths::{Layout, path};
use crate::request::PlaceKind;

pub(super) struct Scope<'s> {
    /// Real paths.
    places: Vec<&'s [&'s str]>,
    /// A glob matches at any depth.
    is_anywhere: bool,
    layout: &'s Layout<'s>,
}

impl Scope<'_> {
    /// In a folder of dependencies, a name that a glob has for any depth says nothing about this project.
    pub fn may_reach_into(&self, folder: &[&str]) -> bool {
        let may_be_same = |(own, name): (&&str, &&str)| own.eq_ignore_ascii_case(name) || !own.is_ascii();
        self.places.iter().any(|place| place.iter().zip(folder).all(may_be_same))
            || self.is_anywhere && !self.layout.is_among_dependencies(folder)
    }
}

impl Inspector<'_> {
    pub(super) fn scope(&self, access: Access) -> Scope<'_> {
        let (arena, layout) = (self.around.arena, self.real_layout());
        let mut scope = Scope { places: Vec::new(), is_anywhere: false, layout };
        scope.places.extend(self.rule_aliases().iter().map(|&(real, _)| real));
        let private = layout.special.iter().filter(|(_, kind)| *kind == PlaceKind::Private);
        scope.places.extend(private.map(|&(place, _)| place));
        for judge in self.judges.each() {
            let taken_away =
                judge.rules.write_paths.iter().filter(|rule| rule.is_exception && access.writes());
            for rule in judge.blocking_globs(access).chain(taken_away) {
                scope.is_anywhere |= rule.is_for_any_depth();
                if !rule.is_for_any_depth() {
                    scope.places.push(path::resolve("", arena.alloc_str(&rule.fixed_start(layout)), arena));
                }
            }
        }
        scope
    }
}
