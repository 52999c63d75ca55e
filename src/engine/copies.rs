//! What a copy, a patch or an archive writes.

use super::files::{Inspector, Use, strictest};
use crate::action::{Access, Changes, Extent, FileUse, Search};
use crate::decision::{Verdict, Why};
use crate::disk::{FileKind, Probe, Reached, archive};
use crate::limits::ARCHIVE_BYTES;
use crate::paths::filter::Filter;
use crate::paths::{Name, credentials, glob, path, protected};
use crate::policy::judge::Judge;
use crate::programs::patch;
use crate::text::Slices;
use crate::value::{self, hole};

const UNKNOWN_FILES: &str = "the files that it holds cannot be told";

impl<'a> Inspector<'a> {
    /// What `cp`, `mv` or `ln` writes for one source.
    pub(super) fn copy(
        &self,
        source: Use<'a>,
        to: &'a str,
        is_into_folder: bool,
        is_recursive: bool,
    ) -> Verdict<'a> {
        let (arena, disk) = (self.around.arena, self.around.disk);
        self.around.budget.spend(32 * to.len());
        let kind = |path: &'a str| {
            Some(disk?.resolve(path::absolute(source.directory, path, arena))?.kind)
                .filter(|kind| *kind != FileKind::Unknown)
        };
        let name = source.file.path.trim_end_matches('/').base_name();
        let inside = &*arena.alloc_str(&[to, "/", if name == ".." { "." } else { name }].concat());
        let is_folder = is_recursive
            && kind(source.file.path).map_or(!path::has_extension(name), |kind| kind != FileKind::File);
        // Unless the disk tells, a destination may be a folder or the new name.
        let destinations = match kind(to) {
            found if is_into_folder || matches!(to.base_name(), "." | "..") => {
                [Some(inside), Some(to).filter(|_| found == Some(FileKind::File))]
            }
            Some(FileKind::Directory) => [Some(inside), Some(to).filter(|_| is_folder)],
            Some(kind) if kind != FileKind::Missing || source.file.changes == Changes::None => {
                [Some(to), None]
            }
            _ => [Some(to), Some(inside).filter(|_| !path::has_extension(to.base_name()))],
        };
        let is_link = disk
            .and_then(|disk| disk.follow(path::absolute(source.directory, source.file.path, arena), false))
            .is_some_and(|found| found.kind == FileKind::Link);
        let is_renamed = |path: &str| path.len() == to.len() && destinations.iter().all(Option::is_some);
        let verdict = strictest(destinations.into_iter().flatten().map(|path| {
            let file = FileUse {
                is_folder: is_folder || is_renamed(path),
                extent: Extent::Itself,
                ..source.of(path).file
            };
            let destination = Use { file, ..source };
            // What only may be a folder may as well be a guarded file.
            let may_be_file = file.is_folder
                && !hole::has(path.base_name(), hole::is_glob)
                && ![kind(source.file.path), kind(path)].contains(&Some(FileKind::Directory));
            let as_file = may_be_file
                .then(|| self.by_name(Use { file: FileUse { is_folder: false, ..file }, ..source }));
            let on_the_way =
                self.detours(destination).or_stricter(as_file.flatten().unwrap_or(Verdict::NOTHING_FOUND));
            let verdict =
                match disk.filter(|_| kind(source.file.path) == Some(FileKind::Directory) && is_recursive) {
                    // `cp -T` would put the folder's files into the destination itself, which only guards mind.
                    Some(_) if is_renamed(path) && kind(to) == Some(FileKind::Directory) => {
                        self.by_name(destination).unwrap_or(Verdict::NOTHING_FOUND)
                    }
                    Some(disk) => self.fills_linked_folder(destination).unwrap_or_else(|| {
                        self.single(destination).or_stricter(self.copied_files(disk, source, destination))
                    }),
                    None if is_folder && !is_renamed(path) => self.guess_filled_folder(destination),
                    None if is_folder => self.guess_new_folder(destination),
                    None => self.copied_file(source, destination),
                };
            // A link to a folder gives the files there new names.
            let may_be_link = disk.is_some()
                && kind(path) != Some(FileKind::Directory)
                && (is_link || !is_recursive && kind(source.file.path) != Some(FileKind::File));
            let as_link = may_be_link.then(|| self.guess_new_folder(destination));
            verdict.or_stricter(on_the_way).or_stricter(as_link.unwrap_or(Verdict::NOTHING_FOUND))
        }));
        // An earlier step may have removed the folder that the disk shows.
        let in_its_place = Some(to).filter(|_| !is_into_folder && source.file.changes != Changes::None);
        let links = destinations.into_iter().chain([in_its_place]).flatten().filter(|_| is_link);
        verdict.or_stricter(strictest(links.map(|path| self.note_moved_link(source, path))))
    }

    fn copied_file(&self, source: Use<'a>, destination: Use<'a>) -> Verdict<'a> {
        let (verdict, name) = (self.single(destination), destination.file.path.base_name());
        let (Why::Protected, layout) = (verdict.why, self.real_layout()) else { return verdict };
        let is_named_so = |components: &[&str], layout| {
            protected::find(Name { components, is_folder: false, matches_dot_files: false }, layout, false)
                == Some(&[name])
        };
        let (arena, to) = (
            self.around.arena,
            path::absolute(destination.directory, destination.file.path, self.around.arena),
        );
        let to = self
            .around
            .disk
            .and_then(|disk| disk.resolve(to))
            .map_or(path::resolve("", to, arena), |real| real.components);
        // A spare copy is in force nowhere, unless it lies above the workspace.
        let is_spare = layout.is_in_temp(to)
            && to.split_last().is_some_and(|(_, folder)| !path::overlaps(folder, layout.workspace))
            && is_named_so(to, layout)
            && is_named_so(path::resolve(source.directory, source.file.path, arena), &self.around.layout)
            && !protected::marks_repository(name);
        let permission = |judge: &Judge<'a>| {
            let target = &destination.target(to, layout);
            let permission = judge.permission(target, destination.file.writer);
            judge.listed(target).map_or(permission, |listed| listed.or_stricter(permission))
        };
        if is_spare { self.judges.verdict(&permission) } else { verdict.reaching(name) }
    }

    fn copied_files(&self, disk: &Probe<'a>, source: Use<'a>, destination: Use<'a>) -> Verdict<'a> {
        let (arena, root) =
            (self.around.arena, self.root(disk, destination.directory, destination.file.path));
        let exists = disk.kind(path::join(root.real, arena)) != FileKind::Missing;
        let one =
            Use { file: FileUse { is_folder: false, ..destination.file }, is_named: false, ..destination };
        let judge = |entry: &Reached| {
            let printed = &[destination.file.path, "/", &entry.below.join("/")].concat();
            let verdict = self.entry(
                one,
                root,
                &Reached { printed, is_linked: exists && !entry.below.is_empty(), ..*entry },
            );
            let link = (entry.kind == FileKind::Link)
                .then(|| self.note_moved_link(destination, arena.alloc_str(printed)));
            let verdict = verdict.or_stricter(link.unwrap_or(Verdict::NOTHING_FOUND));
            // A copy of a protected file is no more in force than the original was.
            let from = &[path::resolve(source.directory, source.file.path, arena), entry.below].concat();
            let name = Name { components: from, is_folder: false, matches_dot_files: false };
            let is_as_before = || match verdict.why {
                Why::Protected => protected::find(name, &self.around.layout, false).is_some(),
                // A dependency's file only looks like a credential.
                Why::Credential => {
                    self.around.layout.is_among_dependencies(from)
                        && !credentials::is_path(name, &self.around.layout)
                }
                _ => false,
            };
            let is_scratch = !exists
                && !self.real_layout().is_in_workspace(root.real)
                && self.real_layout().is_in_temp(root.real);
            if is_scratch && is_as_before() { Verdict::NOTHING_FOUND } else { verdict }
        };
        let filter =
            if let Extent::Copy { filter, .. } = source.file.extent { *filter } else { Filter::NONE };
        self.walk(one, source, &Search { filter, ..Search::EVERYTHING }, Changes::None, &|_| true, &judge)
    }

    /// A second working tree holds each tracked file again, where a guard that is tied to a place misses it.
    pub(super) fn checkout(&self, folder: Use<'a>) -> Verdict<'a> {
        let (disk, layout) = (self.around.disk, self.real_layout());
        let repository = disk.and_then(|disk| disk.repository(folder.directory));
        let top = repository.map_or(self.around.workspace, |repository| repository.top);
        let top = folder.of(top).with(Access::Read, Extent::Itself);
        let named = path::resolve(folder.directory, folder.file.path, self.around.arena);
        let real = disk.map_or(named, |disk| self.root(disk, folder.directory, folder.file.path).real);
        let is_missed = layout.is_among_dependencies(real)
            || self.guess_places(top, &Search::EVERYTHING).is_some()
            || disk.and_then(|disk| self.unlisted_below(disk, top, top)).is_some();
        if !is_missed {
            return Verdict::NOTHING_FOUND;
        }
        self.unknown(top, "it copies every tracked file to a place where it is not guarded")
    }

    /// A program that prints what a compressed file holds prints every file of a tar archive.
    pub(super) fn inflate(&self, one: Use<'a>) -> Verdict<'a> {
        let (arena, own) = (self.around.arena, self.single(one));
        let is_archive = glob::lists("*.tar *.tar.* *.t?z *.tbz2 *.zip", one.file.path.base_name());
        let Some(disk) = self.around.disk.filter(|_| is_archive) else { return own };
        let content = disk.read(path::absolute(one.directory, one.file.path, arena), ARCHIVE_BYTES);
        let Some(names) = content.and_then(|content| archive::names(&content)) else {
            return own.or_stricter(self.unknown(one, UNKNOWN_FILES));
        };
        let member = |name: &String| {
            let path = value::from_input(arena.alloc_str(name), arena);
            self.by_name(Use { is_named: false, directory: self.around.workspace, ..one.of(path) })
        };
        let files = names.iter().filter(|name| !name.ends_with('/'));
        let guarded = self.on_walk_budget(|| strictest(files.filter_map(member)));
        own.or_stricter(if self.walk_budget.is_spent() { self.unknown(one, UNKNOWN_FILES) } else { guarded })
    }

    /// What a patch or an archive on the disk writes.
    pub(super) fn unpack(&self, one: Use<'a>) -> Verdict<'a> {
        let (arena, into) = (self.around.arena, one.of(".").with(Access::Write, Extent::Itself));
        let into = Use { file: FileUse { is_folder: true, ..into.file }, ..into };
        let Some(disk) = self.around.disk else {
            return if matches!(one.file.extent, Extent::Patch { .. }) {
                self.single(into)
            } else {
                self.guess_filled_folder(into)
            };
        };
        // The folder is plainly named, even where the files are not.
        let named = self.single(into);
        if matches!(named.why, Why::Protected | Why::Credential | Why::Private) {
            return named;
        }
        if let Some(refusal) = self.fills_linked_folder(into) {
            return named.or_stricter(refusal);
        }
        let content = disk.read(path::absolute(one.directory, one.file.path, arena), ARCHIVE_BYTES);
        let names = content.and_then(|content| match one.file.extent {
            Extent::Patch { strip } => Some(
                patch::files(&String::from_utf8_lossy(&content), strip)?
                    .into_iter()
                    .map(String::from)
                    .collect(),
            ),
            Extent::Archive { strip } => Some(
                archive::names(&content)?
                    .iter()
                    .filter_map(|name| name.splitn(strip + 1, '/').nth(strip))
                    .map(String::from)
                    .collect::<Vec<_>>(),
            ),
            _ => None,
        });
        let is_unguarded = matches!(one.file.extent, Extent::Archive { .. })
            && self.around.layout.is_among_dependencies(path::resolve("", one.directory, arena));
        let write = |name: &String| {
            let path = value::from_input(arena.alloc_str(name), arena);
            let file = FileUse { is_folder: name.ends_with('/'), ..into.of(path).file };
            let member = Use { file, is_named: false, ..into };
            // Among dependencies, a credential would lose its guard.
            let in_project =
                is_unguarded.then(|| self.by_name(Use { directory: self.around.workspace, ..member }));
            let secret = in_project.flatten().filter(|verdict| matches!(verdict.why, Why::Credential));
            secret.unwrap_or_else(|| self.single(member)).reaching(path)
        };
        let verdict = names.map(|names| {
            self.on_walk_budget(|| strictest(names.iter().filter(|name| !name.is_empty()).map(write)))
        });
        verdict.filter(|_| !self.walk_budget.is_spent()).unwrap_or_else(|| self.unknown(into, UNKNOWN_FILES))
    }
}
