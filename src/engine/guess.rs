//! What can be said about a folder without looking into it.

use super::files::{Inspector, Use, strictest};
use crate::action::{Access, Extent, FileUse, Finder, Printed, Search};
use crate::decision::{Advice, Outcome, Verdict, Why};
use crate::paths::filter::{Entry, Truth};
use crate::paths::glob::Glob;
use crate::paths::{Name, credentials, path, protected};
use crate::policy::judge::{Target, ask_last, first_objection};
use crate::policy::paths::{self, Reach};
use crate::request::PlaceKind;
use crate::text::Slices;
use crate::value::{self, hole};
use crate::valves::Valve;

/// Whether a walk from `root` could come to the file that lies at `below`.
fn may_reach(start: &Use, search: &Search, below: &[&str]) -> bool {
    let mut printed = start.file.path.trim_end_matches('/').to_owned();
    below.len() <= search.depth
        && below.iter().enumerate().all(|(at, name)| {
            printed.extend(["/", name]);
            let entry = Entry::new(&printed, start.directory, at + 1 < below.len());
            let is_hidden =
                search.skips_hidden && name.starts_with('.') && search.filter.forces.on(entry) == Truth::No;
            !is_hidden
                && if entry.is_folder {
                    search.filter.prunes.on(entry) != Truth::Yes
                } else {
                    search.filter.selects.on(entry) != Truth::No
                }
        })
}

impl<'a> Inspector<'a> {
    /// A walk passes unless its folder holds a guarded place, or its filter aims at a guarded name.
    pub(super) fn guess_folder(&self, one: Use<'a>, search: &Search<'a>) -> Verdict<'a> {
        let may_be_folder = !path::has_extension(one.file.path.base_name()) || one.file.is_folder;
        let as_folder = Use { file: FileUse { is_folder: may_be_folder, ..one.file }, ..one };
        let as_file = self.by_name(one).filter(|_| !one.file.is_folder);
        let inside = [as_file, self.guess_aims(one, search), self.guess_places(one, search)];
        self.single(as_folder).or_stricter(strictest(inside.into_iter().flatten()))
    }

    fn guess_aims(&self, start: Use<'a>, search: &Search) -> Option<Verdict<'a>> {
        let (arena, layout) = (self.around.arena, &self.around.layout);
        let mut verdict = None;
        search.filter.selects.aims(true, &mut |glob| {
            self.around.budget.spend(256 + 8 * glob.len());
            let is_absolute = glob.starts_with('/') && start.file.path.starts_with('/');
            let glob = &*arena.alloc_str(if is_absolute { &glob } else { glob.trim_start_matches('/') });
            let root = path::absolute(start.directory, start.file.path, arena);
            let target = start.target(path::resolve(root, glob, arena), layout);
            let name = Name { components: target.path, is_folder: false, matches_dot_files: true };
            verdict = ask_last(verdict, || {
                self.judges.objection(&|judge| {
                    let is_secret = target.access != Access::Name
                        && judge.guards_secrets(&target)
                        && credentials::is_path(name, layout);
                    let listed = judge.path_lists(target.access).find_map(|list| {
                        let is_aimed = |rule: &&paths::PathRule| {
                            rule.matches(target.path, layout, Reach::Surely)
                                || rule.is_aim_of(target.path, layout)
                        };
                        let rule = paths::denying(
                            &list.globs,
                            target.path,
                            layout,
                            Reach::Possibly,
                            self.around.budget,
                        )
                        .filter(is_aimed)?;
                        Some(list.verdict(Why::Listed).by_line(&rule.source))
                    });
                    let protected =
                        || judge.objection(&target).filter(|verdict| matches!(verdict.why, Why::Protected));
                    let secret = Verdict::new(Outcome::Deny, Why::Credential, Valve::AllowSecrets);
                    ask_last(listed, || is_secret.then_some(secret).or_else(protected))
                })
            });
        });
        verdict
    }

    /// What is held against the fixed places that a walk could come to.
    pub(super) fn guess_places(&self, start: Use<'a>, search: &Search) -> Option<Verdict<'a>> {
        let (arena, layout) = (self.around.arena, &self.around.layout);
        let root = path::resolve(start.directory, start.file.path, arena);
        let rules = self.judges.each().flat_map(|judge| {
            let taken_away =
                if start.file.access.writes() { &judge.rules.write_paths } else { &judge.rules.read_paths };
            judge.blocking_globs(start.file.access).chain(taken_away.iter().filter(|rule| rule.is_exception))
        });
        let private = layout.special.iter().filter(|(_, kind)| *kind == PlaceKind::Private);
        let private = private.map(|(place, _)| [path::join(place, arena), "/", hole::text::STAR].concat());
        let may_hold_home = !layout.is_in_workspace(root) || path::below(layout.home, root).is_some();
        let credentials =
            may_hold_home.then(|| credentials::fixed_places(self.around.home)).into_iter().flatten();
        let places = rules.filter_map(|rule| rule.anchored_example(layout)).chain(private).chain(credentials);
        first_objection(places.filter_map(|place| {
            self.around.budget.spend(256 + place.len() * search.filter.selects.size());
            let path = path::resolve("", arena.alloc_str(&place), arena);
            let (above, below) = path.split_at_checked(root.len()).filter(|(_, below)| !below.is_empty())?;
            let may_be_same =
                |(own, name): (&&str, &&str)| Glob::of_value(own).ignoring_case(true).overlaps(name);
            let is_under_root =
                above.iter().zip(root).all(may_be_same) && !root.iter().any(|name| path::is_unbounded(name));
            let path = [root, below].concat();
            let target = Target { is_named: false, is_folder: false, ..start.target(&path, layout) };
            let target = Some(&target).filter(|_| is_under_root && may_reach(&start, search, below))?;
            let permission = || {
                Some(self.judges.verdict(&|judge| judge.permission(target, start.file.writer)))
                    .filter(|verdict| verdict.outcome != Outcome::Allow)
            };
            let verdict = ask_last(self.judges.objection(&|judge| judge.objection(target)), permission)?;
            let why = if matches!(verdict.why, Why::MaybeListed) { Why::Listed } else { verdict.why };
            Some(
                Verdict { why, ..verdict }
                    .reaching(arena.alloc_str(&value::display(&below.join("/"))))
                    .advising(Advice::LeaveOut("")),
            )
        }))
    }

    /// A word that holds names which a program finds under `start`.
    pub(super) fn guess_found(&self, one: Use<'a>, start: Use<'a>, finder: &Finder<'a>) -> Verdict<'a> {
        let (search, root) = (&finder.search, start.file.path);
        if one.file.access == Access::Argument {
            let is_rooted = finder.prints == Printed::WithRoot
                && !root.starts_with(hole::is_hole)
                && !(root == "." && search.skips_hidden);
            return if is_rooted && !one.file.splits {
                Verdict::NOTHING_FOUND
            } else {
                self.path(one.of(hole::text::STAR))
            };
        }
        let is_file = path::has_extension(root.base_name());
        let below = |root: &str| [root.trim_end_matches('/'), "/", hole::text::WORD, "-"].concat();
        let some_name = match finder.prints {
            _ if is_file => root.into(),
            Printed::BelowRoot => below("."),
            _ => below(root),
        };
        let found = self.filled(one, &some_name);
        let found = Use { is_named: false, ..found };
        let start = start.with(
            if one.file.access == Access::Remove { Access::Write } else { one.file.access },
            Extent::Itself,
        );
        let everything = self.removes_all_found(one, start, search);
        // Without a disk, any name may be found.
        let any_name = one.of(hole::text::INHERITED);
        let any_name =
            any_name.target(path::resolve("", any_name.file.path, self.around.arena), &self.around.layout);
        let listed = self
            .around
            .disk
            .is_none()
            .then(|| self.judges.objection(&|judge| judge.listed(&any_name)))
            .flatten();
        let inside = [
            listed,
            everything,
            self.by_name(start),
            self.guess_aims(start, search),
            self.guess_places(start, search),
        ];
        strictest(inside.into_iter().flatten()).or_stricter(self.path(found))
    }

    /// What is held against removing the folder itself. Unless a name is asked for, a finder may find all that it holds.
    pub(super) fn removes_all_found(
        &self,
        one: Use<'a>,
        start: Use<'a>,
        search: &Search,
    ) -> Option<Verdict<'a>> {
        let takes_all = one.file.access == Access::Remove
            && !path::has_extension(start.file.path.base_name())
            && (may_reach(&start, search, &["a"])
                || search.filter.selects.on(Entry::new("a", "", true)) != Truth::No);
        takes_all.then(|| self.by_name(start.with(Access::Remove, Extent::Itself))).flatten()
    }

    /// A folder that gets files which cannot be told.
    pub(super) fn guess_filled_folder(&self, folder: Use<'a>) -> Verdict<'a> {
        let (path, layout) =
            (path::resolve(folder.directory, folder.file.path, self.around.arena), &self.around.layout);
        let target = Target { takes_contents: true, ..folder.target(path, layout) };
        let may_get_protected = protected::takes_everything(path, layout) && !layout.is_in_temp(path);
        let unknown =
            may_get_protected.then(|| self.unknown(folder, "the files that it writes cannot be told"));
        let permission = self.judges.verdict(&|judge| judge.permission(&target, folder.file.writer));
        let objection = self.judges.objection(&|judge| judge.objection(&target));
        strictest([self.single(folder), permission].into_iter().chain(objection).chain(unknown))
    }

    /// A path that may become a folder, which must not be one that protected places lie in.
    pub(super) fn guess_new_folder(&self, folder: Use<'a>) -> Verdict<'a> {
        let path = path::resolve(folder.directory, folder.file.path, self.around.arena);
        let target = Target { takes_contents: true, ..folder.target(path, &self.around.layout) };
        let protected = self
            .judges
            .objection(&|judge| judge.objection(&target))
            .filter(|verdict| matches!(verdict.why, Why::Protected));
        strictest([self.single(folder)].into_iter().chain(protected))
    }

    /// Every name that a list or a guard has against this use, as lines of `.gitignore`.
    pub(super) fn guarded_names(&self, one: Use<'a>, start: Use<'a>) -> Vec<String> {
        let (arena, layout) = (self.around.arena, &self.around.layout);
        let (root, target) =
            (path::resolve(start.directory, start.file.path, arena), one.target(&[], layout));
        let may_lie_below = |line: &&str| {
            let mut pairs = path::components(line.after(1)).zip(root);
            !line.starts_with('/') || pairs.all(|(own, name)| Glob::new(own).overlaps(name))
        };
        let real =
            self.around.disk.map_or(root, |disk| self.root(disk, start.directory, start.file.path).real);
        let is_installed =
            self.real_layout().is_among_dependencies(real) && !real.iter().any(|name| hole::within(name));
        let mut names: Vec<String> = Vec::new();
        for judge in self.judges.each() {
            let secrets = credentials::globs().filter(|_| {
                judge.guards_secrets(&target) && one.file.access != Access::Name && !is_installed
            });
            let guards =
                secrets.chain(protected::globs().filter(|_| one.file.access.writes())).filter(may_lie_below);
            let lists = judge.blocking_globs(one.file.access);
            let rules = lists.chain(judge.rules.read_paths.iter().filter(|rule| rule.is_exception));
            let private = layout
                .special
                .iter()
                .filter(|(place, kind)| *kind == PlaceKind::Private && path::below(place, root).is_some());
            let private =
                private.filter_map(|(place, _)| Some(crate::paths::glob::escape(place.last()?) + "/"));
            let guards = guards.map(|line| {
                line.strip_prefix('/').map_or(line.into(), |line| {
                    line.trim_end_matches('/').base_name().to_owned()
                        + if line.ends_with('/') { "/" } else { "" }
                })
            });
            // Git knows the files behind a denied link by their real names.
            let linked = self.rule_aliases().iter().filter_map(|&(real, path)| {
                judge.listed(&Target { path, layout: self.real_layout(), is_folder: true, ..target })?;
                real.last().filter(|own| Some(*own) != path.last()).map(|own| crate::paths::glob::escape(own))
            });
            let linked = linked.flat_map(|name| [name.clone() + "/", name]);
            for line in
                guards.chain(rules.flat_map(|rule| rule.as_exclusions(layout))).chain(private).chain(linked)
            {
                names.extend((!names.contains(&line)).then_some(line));
            }
        }
        names
    }
}
