//! The other names that links and git give to guarded places.

use super::files::{Alias, Inspector};
use crate::action::Access;
use crate::decision::Verdict;
use crate::disk::{FileKind, Repository};
use crate::limits::LINKED_RULES;
use crate::paths::{Layout, path, protected};
use crate::policy::judge::{Target, first_objection};
use crate::request::PlaceKind;
use crate::trace::Surroundings;
use crate::valves::Scope;
use bumpalo::collections::Vec as ArenaVec;

/// The files of one folder come in a row, and mostly belong to one repository.
#[derive(Clone, Copy, Default)]
pub(super) struct LastRepository<'a> {
    folder: &'a str,
    top: &'a str,
    aliases: &'a [Alias<'a>],
}

impl<'a> Inspector<'a> {
    /// Lists and guards hold through links in their own paths, such as `~/.ssh` linked to `~/dotfiles/ssh`.
    pub fn by_alias(&self, real: &Target) -> Option<Verdict<'a>> {
        let (layout, [for_reads, for_writes]) = (self.real_layout(), &self.guard_aliases);
        let shows_nothing = real.access == Access::Name || real.may_be_new;
        let guards = match real.access.writes() {
            true => *for_writes.get_or_init(|| self.written_aliases()),
            false if shows_nothing && layout.is_in_workspace(real.path) => &[],
            false => *for_reads.get_or_init(|| self.aliases(self.links_near_top(0))),
        };
        let folder = real.path.split_last().filter(|_| real.access.writes());
        let of_git = folder.map_or(&[][..], |(_, folder)| self.git_aliases(folder));
        first_objection(self.rule_aliases().iter().chain(guards).chain(of_git).filter_map(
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

    /// A write must also spare what folders of settings link to, and what git obeys in the workspace.
    fn written_aliases(&self) -> &'a [Alias<'a>] {
        let all = [self.aliases(self.links_near_top(2)), self.git_aliases(self.real_layout().workspace)];
        self.around.arena.alloc_slice_copy(&all.concat())
    }

    /// Whether git's configuration includes a file from outside the workspace.
    pub(super) fn is_included_by_git(&self, real: &Target) -> bool {
        !real.layout.is_in_workspace(real.path)
            && self.git_aliases(real.layout.workspace).iter().any(|(place, _)| *place == real.path)
    }

    /// What git obeys in the repository around a folder counts as part of its `.git`.
    fn git_aliases(&self, folder: &[&str]) -> &'a [Alias<'a>] {
        let Surroundings { arena, budget, disk, home, .. } = *self.around;
        let (mut last, folder) = (self.last_repository.get(), path::join(folder, arena));
        let Some(disk) = disk.filter(|_| folder != last.folder) else { return last.aliases };
        budget.spend(500 * path::components(folder).count());
        // Only `objects` tells git's own folder from one that has a file named `head`.
        let is_real =
            |own: &Repository<'a>| !own.is_bare || disk.is_folder(path::absolute(own.top, "objects", arena));
        let repository = disk.repository(folder).filter(is_real);
        let top = repository.map_or("none", |own| own.top);
        if top != last.top {
            budget.spend(20_000);
            let name = &*arena.alloc_slice_copy(&[self.real_layout().workspace, &[".git", "hooks"]].concat());
            let places = disk.configuration(repository, home).places;
            let aliases = places.into_iter().filter_map(|path| self.alias(path, name));
            // A folder named `.git` is protected by that name.
            let aliases = aliases.filter(|(real, _)| !real.contains(&".git"));
            last.aliases = ArenaVec::from_iter_in(aliases, arena).into_bump_slice();
        }
        self.last_repository.set(LastRepository { folder, top, ..last });
        last.aliases
    }

    /// The links in the home and the workspace, and `depth` levels down in their folders of settings.
    fn links_near_top(&self, depth: usize) -> Vec<String> {
        let layout = self.real_layout();
        // Deeper in a home, `.local/bin` links to the programs of a project, which must stay writable.
        let tops = [(layout.workspace, depth), (layout.home, depth / 2)];
        let mut links = Vec::new();
        for (top, depth) in tops {
            let start = links.len();
            self.add_links(path::join(top, self.around.arena), depth, true, &mut links);
            links.truncate(start + LINKED_RULES);
        }
        links
    }

    fn add_links(&self, folder: &str, depth: usize, is_top: bool, links: &mut Vec<String>) {
        let (is_of_git, mut folders) = (folder.ends_with("/.git"), Vec::new());
        let is_entered = |name: &str| match () {
            () if is_top => name.starts_with('.') && protected::holds_settings(name),
            () => !is_of_git || name == "hooks",
        };
        let mut note = |name: &str, kind| match kind {
            FileKind::Link => links.push([folder, "/", name].concat()),
            FileKind::Directory if depth > 0 && is_entered(name) => {
                folders.push([folder, "/", name].concat())
            }
            _ => {}
        };
        self.around.disk.inspect(|disk| _ = disk.list(folder, &mut note));
        for folder in folders.iter().take(LINKED_RULES) {
            self.add_links(folder, depth - 1, false, links);
        }
    }

    fn aliases(&self, paths: Vec<String>) -> &'a [Alias<'a>] {
        let arena = self.around.arena;
        let alias = |path: &String| {
            let path = &*arena.alloc_str(path);
            self.alias(path, path::resolve("", path, arena))
        };
        ArenaVec::from_iter_in(paths.iter().filter_map(alias), arena).into_bump_slice()
    }

    fn alias(&self, path: &'a str, name: &'a [&'a str]) -> Option<Alias<'a>> {
        let real = self.around.disk?.resolve(path)?.components;
        // A link to the workspace or above it is only a short cut.
        (real != name && path::below(self.real_layout().workspace, real).is_none()).then_some((real, name))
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
