//! Calls that show only names. A guarded folder may be seen, but not the names in it.

use super::files::{Inspector, Use};
use crate::action::{Access, ExclusionSyntax, Extent, FileUse, Search};
use crate::decision::{Verdict, Why};
use crate::disk::{Reached, Walk};
use crate::limits::{LEFT_OUT_NAMES, TOO_MANY_FILES};
use crate::paths::glob;
use crate::text::Slices;
use crate::value::hole;
use crate::valves::Valve;
use std::cell::RefCell;

pub(super) fn hides_names(verdict: &Verdict) -> bool {
    matches!(verdict.why, Why::Private) || verdict.valve.is_some_and(Valve::hides_names)
}

impl<'a> Inspector<'a> {
    /// One match of a glob, which shows a name from its folder.
    pub(super) fn matched_name(&self, one: Use<'a>) -> Verdict<'a> {
        let path = one.file.path.trim_end_matches('/');
        let folder = path.before(path.len() - path.base_name().len());
        let verdict = if hole::within(folder) { Verdict::NOTHING_FOUND } else { self.names_in(one, folder) };
        // The workspace itself may lie in a private folder.
        if matches!(verdict.why, Why::Private) { self.names_in(one, path) } else { verdict }
    }

    fn names_in(&self, one: Use<'a>, folder: &str) -> Verdict<'a> {
        let path = self.around.arena.alloc_str(folder);
        let file = FileUse { is_folder: true, extent: Extent::Itself, ..one.of(path).file };
        Some(self.single(Use { file, ..one })).filter(hides_names).unwrap_or(Verdict::NOTHING_FOUND)
    }

    /// A listing leaves out each guarded folder that it would show a name from.
    pub(super) fn listing(&self, one: Use<'a>, search: &Search<'a>) -> Verdict<'a> {
        let Some(disk) = self.around.disk else { return Verdict::NOTHING_FOUND };
        let (root, scope) = (self.root(disk, one.directory, one.file.path), self.scope(Access::Name));
        let hidden: RefCell<Vec<Vec<String>>> = RefCell::default();
        let is_hidden = |below: &[&str]| {
            hidden
                .borrow()
                .iter()
                .any(|folder| below.get(..folder.len()).is_some_and(|start| start == folder))
        };
        let enters = |below: &[&str]| {
            !is_hidden(below) && (search.follows_links || scope.may_reach_into(&[root.real, below].concat()))
        };
        let mut objection = Verdict::NOTHING_FOUND;
        let mut visit = |entry: &Reached| {
            let judge = |length: usize| {
                let below = entry.below.get(..length).unwrap_or_default();
                if entry.is_linked && search.follows_links {
                    return self.names_in(one, &[one.file.path, "/", &below.join("/")].concat());
                }
                self.entry(one, root, &Reached { below, kind: crate::disk::FileKind::Directory, ..*entry })
            };
            let (depth, is_guarded) = (entry.below.len(), |length: &usize| hides_names(&judge(*length)));
            if depth > 1 && !is_hidden(entry.below) && [depth - 1, depth].iter().all(is_guarded) {
                let length = (1..depth).find(is_guarded).unwrap_or(1);
                let folder: Vec<String> = entry.below.iter().take(length).map(|&name| name.into()).collect();
                let shown = self.around.arena.alloc_str(&folder.join("/"));
                objection = objection.or_stricter(judge(length).reaching(shown));
                hidden.borrow_mut().push(folder);
            }
            hidden.borrow().len() <= LEFT_OUT_NAMES
        };
        if enters(&[]) {
            let (directory, budget) = (one.directory, self.around.budget);
            let mut walk = Walk { disk, search, directory, budget, enters: &enters, visit: &mut visit };
            // What the engine cannot list, the program cannot either.
            _ = self.on_walk_budget(|| walk.run(one.file.path));
        }
        let hidden = hidden.into_inner();
        if self.walk_budget.is_spent() || hidden.len() > LEFT_OUT_NAMES {
            return objection.or_stricter(self.unknown(one, TOO_MANY_FILES));
        } else if hidden.is_empty() {
            return objection;
        }
        let is_find = search.exclusion.is_some_and(|exclusion| exclusion.syntax == ExclusionSyntax::Find);
        // After a root's own slash, BSD's find prints another.
        let slash = if one.file.path.ends_with('/') { "*" } else { "/" };
        let lines = hidden.iter().map(|folder| match &folder.join("/") {
            below if is_find => [&glob::escape(one.file.path), slash, &glob::escape(below), "/"].concat(),
            below => self.line(one, search, &Vec::from_iter(below.split('/')), 0) + "/",
        });
        self.leave_out(one, objection, search, lines.collect(), true)
    }
}
