//! Words that hold the names which another program finds.

use super::files::{Inspector, Use, strictest};
use super::folders::CHANGED;
use crate::action::{Access, Changes, ExclusionSyntax, Extent, FileUse, Finder, Printed, Search, Source};
use crate::decision::{Verdict, Why};
use crate::disk::{FileKind, Probe, Reached};
use crate::limits::TOO_MANY_FILES;
use crate::paths::filter::Entry;
use crate::paths::{glob, path, protected};
use crate::text::Slices;
use crate::value::hole;

impl<'a> Inspector<'a> {
    /// A word that holds names which a program finds.
    pub(super) fn found(&self, one: Use<'a>, finder: &'a Finder<'a>) -> Verdict<'a> {
        let mut directories = Vec::new();
        for &directory in finder.directories {
            // After `cd pkgs/*`, the finder starts in one of the folders that the glob matches.
            let disk =
                self.around.disk.filter(|_| hole::has_only_globs(directory) && !path::may_climb(directory));
            let matched = disk.and_then(|disk| disk.fill_folders(directory, self.around.budget));
            directories.extend(matched.filter(|folders| !folders.is_empty()).unwrap_or(vec![directory]));
        }
        let starts =
            directories.iter().flat_map(|directory| finder.roots.iter().map(move |root| (*directory, *root)));
        strictest(starts.map(|(directory, root)| {
            self.around.budget.spend(256);
            let start = Use { directory, ..one.of(root) };
            let everything = self.removes_all_found(one, start, &finder.search);
            let verdict = match self.around.disk {
                // Where nothing may be written, it does not matter that nothing is found today.
                _ if one.file.access.writes()
                    && self.judges.each().any(|judge| judge.allows_no_write(one.origin, one.file.writer)) =>
                {
                    self.guess_found(one, start, finder)
                }
                disk if finder.search.depth == 0 && finder.prints == Printed::WithRoot => {
                    // Inside a longer path, a name may make a file that the glob cannot find there yet.
                    let disk = disk.filter(|_| one.file.access.writes() && hole::has_only_globs(root));
                    let each = |disk: &Probe<'a>| {
                        let names = disk.expand(directory, &glob::escape(root), self.around.budget);
                        strictest(names.iter().flatten().map(|name| self.word(self.filled(one, name))))
                    };
                    let named = disk.map(|disk| self.on_walk_budget(|| each(disk)));
                    self.word(self.filled(one, root)).or_stricter(named.unwrap_or(Verdict::NOTHING_FOUND))
                }
                None => self.guess_found(one, start, finder),
                Some(disk) if hole::has_only_globs(root) => self.found_under_each(disk, one, start, finder),
                Some(disk) => self.found_under(disk, one, start, finder),
            };
            everything
                .filter(|own| matches!(own.why, Why::TakesEverything))
                .map_or(verdict, |own| verdict.or_stricter(own))
        }))
    }

    /// The use with a name in place of its hole for found names.
    pub(super) fn filled(&self, one: Use<'a>, name: &str) -> Use<'a> {
        let fill = |text: &str| &*self.around.arena.alloc_str(&text.replace(hole::is_found, name));
        let extent = match one.file.extent {
            Extent::Copy { to, is_into_folder, is_recursive, filter } => {
                Extent::Copy { to: fill(to), is_into_folder, is_recursive, filter }
            }
            extent => extent,
        };
        one.of(fill(one.file.path)).with(one.file.access, extent)
    }

    /// A finder whose root is a glob, which may match more once an earlier part of the command has run.
    fn found_under_each(
        &self,
        disk: &Probe<'a>,
        one: Use<'a>,
        start: Use<'a>,
        finder: &'a Finder<'a>,
    ) -> Verdict<'a> {
        let expand = || disk.expand(start.directory, &glob::escape(start.file.path), self.around.budget);
        let Some(roots) = self.on_walk_budget(expand) else { return self.unknown(one, TOO_MANY_FILES) };
        let later = match finder.changes {
            Changes::None => Verdict::NOTHING_FOUND,
            Changes::Unknown if one.file.access == Access::Read => self.unknown(one, CHANGED),
            _ if roots.is_empty() => self.guess_found(one, start, finder),
            _ => Verdict::NOTHING_FOUND,
        };
        later.or_stricter(strictest(
            roots.iter().map(|root| self.found_under(disk, one, start.of(root), finder)),
        ))
    }

    fn found_under(
        &self,
        disk: &Probe<'a>,
        one: Use<'a>,
        start: Use<'a>,
        finder: &'a Finder<'a>,
    ) -> Verdict<'a> {
        let (one, root) = (Use { is_named: false, ..one }, self.root(disk, start.directory, start.file.path));
        let is_same_path = hole::is_alone(one.file.path)
            && one.directory == start.directory
            && matches!(one.file.extent, Extent::Itself);
        let top =
            (finder.prints == Printed::BelowDirectory).then(|| disk.repository(start.directory)).flatten();
        let used_as = |name: &str| {
            let filled = self.filled(one, name);
            let file = FileUse { finder: Some(finder), changes: Changes::None, ..filled.file };
            self.name(Use { file, ..filled }, filled.file.path)
        };
        // Unlike `find`, a search or git may print a path without the folders in front.
        let Search { exclusion, obeys_ignore_files, skips_hidden, .. } = finder.search;
        let may_drop_folders = exclusion.is_some() || obeys_ignore_files || skips_hidden;
        let is_nested = |entry: &Reached| {
            top.is_some() && !entry.below.is_empty() && disk.git_marker(entry.printed) != FileKind::Missing
        };
        let judge = |entry: &Reached| {
            let is_plain = entry.kind == FileKind::File
                && !entry.printed.bytes().any(|byte| b" \t\n*?['\"\\".contains(&byte));
            let name = match finder.prints {
                Printed::WithRoot if is_same_path && is_plain && one.file.access != Access::Argument => {
                    return self.entry(one, root, entry);
                }
                Printed::BelowRoot
                    if entry.below.is_empty()
                        && entry.kind == FileKind::Directory
                        && finder.roots.len() == 1 =>
                {
                    return Verdict::NOTHING_FOUND;
                }
                // Grep and ripgrep pass over the links that they meet.
                _ if entry.kind == FileKind::Link
                    && finder.search.exclusion.is_some_and(|own| {
                        matches!(own.syntax, ExclusionSyntax::Grep | ExclusionSyntax::Ripgrep)
                    }) =>
                {
                    return Verdict::NOTHING_FOUND;
                }
                // Only `find` prints folders, and git those that are repositories of their own.
                _ if entry.kind == FileKind::Directory
                    && finder.search.exclusion.is_some()
                    && !is_nested(entry) =>
                {
                    return Verdict::NOTHING_FOUND;
                }
                Printed::BelowRoot if !entry.below.is_empty() => entry.printed.base_name(),
                _ if one.file.access == Access::Argument
                    && may_drop_folders
                    && entry.printed.base_name().starts_with('-') =>
                {
                    entry.printed.base_name()
                }
                Printed::BelowDirectory if !is_same_path || one.file.access == Access::Argument => {
                    // Git prints a path from the working directory or from the top, as its subcommand has it.
                    let starts = [Some(start.directory), top.map(|repository| repository.top)];
                    let names = starts
                        .into_iter()
                        .flatten()
                        .map(|from| Entry::new(entry.printed, from, false).relative);
                    return strictest(names.map(used_as));
                }
                _ => entry.printed,
            };
            used_as(name)
        };
        // What git prints from its history matters only if it is on the disk now, where git mostly tracks it.
        let is_past = matches!(one.file.extent, Extent::Walk(own) if own.source == Source::GitHistory);
        let source = match finder.search.source {
            Source::GitHistory if !is_past => Source::GitIndex,
            source => source,
        };
        let is_copied = matches!(one.file.extent, Extent::Copy { .. });
        let is_stale = finder.changes == Changes::Unknown
            || finder.changes == Changes::Known && (one.file.access == Access::Argument || is_copied);
        let guess = if is_stale || hole::within(start.file.path) {
            self.guess_found(one, start, finder)
        } else {
            Verdict::NOTHING_FOUND
        };
        // Git prints a link, a submodule or a repository as one name, also where that is the pathspec.
        let printed = start.file.path;
        let is_one_name = top.is_some_and(|own| path::join(root.real, self.around.arena) != own.top)
            && (disk.kind(printed) == FileKind::Link || disk.git_marker(printed) != FileKind::Missing);
        let itself = is_one_name
            .then(|| judge(&Reached { printed, below: &[], kind: FileKind::Link, is_linked: true }));
        let changes = if one.file.access.writes() { Changes::None } else { finder.changes };
        let verdict = guess.or_stricter(itself.unwrap_or(Verdict::NOTHING_FOUND)).or_stricter(self.walk(
            one,
            start,
            &Search { source, ..finder.search },
            changes,
            &|_| true,
            &judge,
        ));
        if source == Source::Folder || finder.changes != Changes::Unknown {
            return verdict;
        }
        // By then git may have staged more of the folder.
        let obeys_ignore_files = !one.file.access.writes();
        let folder = &Search { source: Source::Folder, obeys_ignore_files, ..finder.search };
        let enters = |below: &[&str]| {
            below.last().is_none_or(|name| *name != ".git" && !protected::is_generated(name))
        };
        verdict.or_stricter(self.walk(one, start, folder, Changes::None, &enters, &judge))
    }
}
