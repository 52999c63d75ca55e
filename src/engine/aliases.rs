//! The other names that links give to guarded places.

use super::files::{Alias, Inspector};
use crate::decision::Verdict;
use crate::disk::FileKind;
use crate::limits::LINKED_RULES;
use crate::paths::{Layout, path};
use crate::policy::judge::{Target, first_objection};
use crate::request::PlaceKind;
use crate::trace::Surroundings;
use crate::valves::Scope;
use bumpalo::collections::Vec as ArenaVec;

impl<'a> Inspector<'a> {
    /// Lists and guards hold through links in their own paths, such as `~/.ssh` linked to `~/dotfiles/ssh`.
    pub fn by_alias(&self, real: &Target) -> Option<Verdict<'a>> {
        let layout = self.real_layout();
        let is_plain_read = layout.is_in_workspace(real.path) && !real.access.writes();
        let in_home =
            if is_plain_read { &[] } else { *self.home_aliases.get_or_init(|| self.links_in(layout.home)) };
        let at_top = if real.access.writes() {
            *self.workspace_aliases.get_or_init(|| self.links_in(layout.workspace))
        } else {
            &[]
        };
        first_objection(self.rule_aliases().iter().chain(in_home).chain(at_top).filter_map(
            |&(leads_to, name)| {
                let path = &[name, path::below(real.path, leads_to)?].concat();
                self.judges.objection(&|judge| judge.objection(&Target { path, ..*real }))
            },
        ))
    }

    pub fn rule_aliases(&self) -> &'a [Alias<'a>] {
        self.rule_aliases.get_or_init(|| {
            let rules = self
                .judges
                .each()
                .flat_map(|judge| judge.rules.lists(Scope::PATHS))
                .flat_map(|list| &list.globs);
            self.aliases(
                rules
                    .filter(|rule| !rule.is_exception)
                    .take(LINKED_RULES)
                    .map(|rule| rule.fixed_start(self.real_layout()))
                    .collect(),
            )
        })
    }

    fn links_in(&self, folder: &[&str]) -> &'a [Alias<'a>] {
        let (folder, mut links) = (path::join(folder, self.around.arena), Vec::new());
        let mut note =
            |name: &str, kind| links.extend((kind == FileKind::Link).then(|| [folder, "/", name].concat()));
        self.around.disk.inspect(|disk| _ = disk.list(folder, &mut note));
        links.truncate(LINKED_RULES);
        self.aliases(links)
    }

    fn aliases(&self, paths: Vec<String>) -> &'a [Alias<'a>] {
        let (arena, workspace) = (self.around.arena, self.real_layout().workspace);
        let alias = |path: &String| {
            let path = &*arena.alloc_str(path);
            let (real, name) = (self.around.disk?.resolve(path)?.components, path::resolve("", path, arena));
            // A link to the workspace or above it is only a short cut.
            (real != name && path::below(workspace, real).is_none()).then_some((real, name))
        };
        ArenaVec::from_iter_in(paths.iter().filter_map(alias), arena).into_bump_slice()
    }

    /// The places of the request with their links followed.
    pub fn real_layout(&self) -> &Layout<'a> {
        self.real_layout.get_or_init(|| {
            let Surroundings { layout, arena, disk, .. } = *self.around;
            let real = |place: &'a [&'a str]| {
                disk.and_then(|disk| disk.resolve(path::join(place, arena)))
                    .map_or(place, |found| found.components)
            };
            // The agent can put a link in place of its own notes.
            let is_trusted = |kind| matches!(kind, PlaceKind::Private | PlaceKind::Protected);
            let special = layout
                .special
                .iter()
                .map(|&(place, kind)| (if is_trusted(kind) { real(place) } else { place }, kind));
            Layout {
                workspace: real(layout.workspace),
                home: real(layout.home),
                temps: arena.alloc_slice_fill_iter(layout.temps.iter().map(|temp| real(temp))),
                special: arena.alloc_slice_fill_iter(special),
            }
        })
    }
}
