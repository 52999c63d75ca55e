//! Walks of a folder, and the guarded files that they must leave out.

use super::files::{Inspector, Use};
use super::listings::hides_names;
use crate::action::{Access, Changes, Exclusion, ExclusionSyntax, Extent, FileUse, Search, Source};
use crate::decision::{Advice, Outcome, Verdict, Why};
use crate::disk::{FileKind, Probe, Reached, Walk};
use crate::limits::{KEY_FILE_BYTES, LEFT_OUT_NAMES, TOO_MANY_FILES};
use crate::paths::filter::Entry;
use crate::paths::{credentials, glob, path};
use crate::policy::judge::Target;
use crate::text::Slices;
use crate::value::hole;
use crate::valves::Valve;

pub(super) const CHANGED: &str =
    "an earlier part of the command may have changed the folder, so run this step as a command of its own";

/// What a walk came to.
struct Findings<'a> {
    /// The strictest verdict among the files that cannot be left out.
    verdict: Verdict<'a>,
    /// The same for the guarded files.
    guarded: Option<Verdict<'a>>,
    /// Lines of `.gitignore` that leave those out.
    names: Vec<String>,
    /// The guarded folder that the walk is in, below its root.
    folder: Vec<String>,
    unknown: Option<&'static str>,
}

/// Where a walk starts, under both of its names.
#[derive(Clone, Copy)]
pub(super) struct Root<'a> {
    named: &'a [&'a str],
    pub real: &'a [&'a str],
}

impl<'a> Inspector<'a> {
    /// A path that is walked if it is a folder.
    pub(super) fn folder(&self, one: Use<'a>, search: &'a Search<'a>) -> Verdict<'a> {
        let access = one.file.access;
        let guess = || {
            let as_parent = access.writes().then(|| self.guess_new_folder(one));
            self.guess_folder(one, search).or_stricter(as_parent.unwrap_or(Verdict::NOTHING_FOUND))
        };
        let Some(disk) = self.around.disk else { return guess() };
        if self.may_have_held_key(disk, one, search, one.file.path) {
            return self.single(one).or_stricter(self.former_key(one));
        }
        let root = disk.resolve(path::absolute(one.directory, one.file.path, self.around.arena));
        let own = match root.map(|root| root.kind) {
            Some(FileKind::File) if self.may_have_been_folder(one, search) => self.single(one),
            None | Some(FileKind::File | FileKind::Other) => return self.single(one),
            Some(FileKind::Missing) if is_surely_no_folder(&one, search, self.can_rewrite) => {
                return self.single(one);
            }
            Some(FileKind::Directory) if !access.writes() => self.folder_itself(one),
            _ => guess(),
        };
        if own.outcome == Outcome::Deny {
            return own;
        }
        let reached =
            Use { is_named: self.can_rewrite && search.exclusion.is_some() && !access.writes(), ..one };
        let root = self.root(disk, one.directory, one.file.path);
        let is_submodule = |entry: &Reached| {
            !path::has_extension(entry.printed.base_name())
                && disk.git_marker(entry.printed) == FileKind::File
        };
        let as_key = |entry: &Reached| {
            let denial = || self.as_credential(&reached.target(&[], &self.around.layout));
            self.may_have_held_key(disk, one, search, entry.printed)
                .then(denial)
                .flatten()
                .unwrap_or(Verdict::NOTHING_FOUND)
        };
        let judge = |entry: &Reached| match entry.kind {
            // Git removes a submodule with all that is in it.
            _ if access.writes() && search.source == Source::GitIndex && is_submodule(entry) => {
                let path = self.around.arena.alloc_str(entry.printed);
                self.single(one.of(path).with(Access::Remove, Extent::Itself))
            }
            FileKind::Directory => Verdict::NOTHING_FOUND,
            FileKind::Link if !search.follows_links && access != Access::Name => Verdict::NOTHING_FOUND,
            _ => match self.entry(reached, root, entry).or_stricter(as_key(entry)) {
                // Git shows or restores a tracked file only if it differs, which is not known.
                Verdict { why: Why::Credential, .. }
                    if search.source == Source::GitIndex && search.exclusion.is_none() =>
                {
                    self.unknown(one, "git tracks a credential there")
                }
                verdict => verdict,
            },
        };
        // A move shows nothing by itself, and git restores only what it tracks, so what a build has made is no matter.
        let is_restored = access.writes() && search.source == Source::GitIndex;
        let changes = if access == Access::Mention || is_restored { Changes::None } else { one.file.changes };
        own.or_stricter(self.walk(reached, one, search, changes, &|_| true, &judge))
    }

    /// Git may know a folder under the name that a file has now. Its history is doubted only where that costs nothing.
    fn may_have_been_folder(&self, one: Use<'a>, search: &Search) -> bool {
        let is_free = self.can_rewrite && search.exclusion.is_some() || search.source == Source::GitIndex;
        search.source != Source::Folder && is_free && !path::has_extension(one.file.path.base_name())
    }

    /// A diff also shows the copy in the index, which may be a key that has been deleted since.
    fn may_have_held_key(&self, disk: &Probe<'a>, one: Use<'a>, search: &Search, path: &str) -> bool {
        let is_certificate = || {
            let whole = path::absolute(one.directory, self.around.arena.alloc_str(path), self.around.arena);
            disk.read(whole, KEY_FILE_BYTES).is_some_and(|content| credentials::holds_certificate(&content))
        };
        match search.source {
            Source::Folder => false,
            Source::GitHistory => credentials::may_hold_key(path),
            Source::GitIndex => {
                credentials::may_hold_key(path) && one.file.access == Access::Read && !is_certificate()
            }
        }
    }

    /// Only its content tells a key from a certificate, and the disk does not show what it once was.
    fn former_key(&self, one: Use<'a>) -> Verdict<'a> {
        let target = Target { is_named: false, ..one.target(&[], &self.around.layout) };
        let is_guarded = self.judges.each().any(|judge| judge.guards_secrets(&target));
        if is_guarded {
            self.unknown(one, "in git's history it may hold a private key")
        } else {
            Verdict::NOTHING_FOUND
        }
    }

    /// One match of a glob. Grep leaves out a guarded one of `*`, since its filters hold for its operands too.
    pub(super) fn matched(&self, one: Use<'a>, found: &'a str, disk: &Probe<'a>) -> Verdict<'a> {
        let verdict = self.name(one, found).reaching(found);
        if matches!(one.file.extent, Extent::Shallow) && verdict.valve.is_some_and(Valve::hides_names) {
            // A denied folder's own name may be seen.
            let is_folder = disk.is_folder(path::absolute(one.directory, found, self.around.arena));
            return if is_folder { self.matched_name(one.of(found)).reaching(found) } else { verdict };
        }
        let is_all = one.file.path.base_name() == hole::text::STAR && !one.file.splits;
        if verdict.outcome == Outcome::Allow || !is_all || one.file.access != Access::Read {
            return verdict;
        }
        let parent = one.of(found.before(found.len() - found.base_name().len()));
        if self.by_name(Use { file: FileUse { is_folder: true, ..parent.file }, ..one }).is_some() {
            return verdict;
        }
        let verdict = Verdict { advice: verdict.advice.or(Some(Advice::LeaveOut(""))), ..verdict };
        let Extent::Walk(search) = one.file.extent else { return verdict };
        if search.exclusion.is_none_or(|exclusion| exclusion.syntax != ExclusionSyntax::Grep) {
            return verdict;
        }
        let kind = disk.kind(path::absolute(one.directory, found, self.around.arena));
        let is_folder = kind == FileKind::Directory;
        let is_guarded =
            self.by_name(Use { file: FileUse { is_folder, ..one.of(found).file }, ..one }).is_some();
        if !is_guarded || !is_folder && kind != FileKind::File {
            return verdict;
        }
        let name = glob::escape(found.base_name()) + if is_folder { "/" } else { "" };
        self.leave_out(one, verdict, search, vec![name], true)
    }

    /// A folder that is about to be walked must be one that may be listed, and no guarded one.
    fn folder_itself(&self, one: Use<'a>) -> Verdict<'a> {
        let as_folder = Use { file: FileUse { is_folder: true, ..one.file }, ..one };
        let listing = self.single(as_folder.with(Access::Name, Extent::Itself));
        listing.or_stricter(self.by_name(as_folder).unwrap_or(listing))
    }

    pub(super) fn root(&self, disk: &Probe<'a>, directory: &'a str, text: &'a str) -> Root<'a> {
        let named = path::resolve(directory, text, self.around.arena);
        let real = disk.resolve(path::absolute(directory, text, self.around.arena));
        Root { named, real: real.map_or(named, |real| real.components) }
    }

    /// Judges an entry without asking the disk again, unless it is behind a link.
    pub(super) fn entry(&self, one: Use<'a>, root: Root<'a>, entry: &Reached) -> Verdict<'a> {
        if entry.is_linked && one.file.access != Access::Name {
            return self.single(
                one.of(self.around.arena.alloc_str(entry.printed)).with(one.file.access, Extent::Itself),
            );
        }
        let (named, real) = (
            [root.named, entry.below].concat(),
            (root.named != root.real).then(|| [root.real, entry.below].concat()),
        );
        let target = Target {
            is_folder: entry.kind == FileKind::Directory,
            takes_contents: false,
            may_be_new: false,
            ..one.target(&named, &self.around.layout)
        };
        self.judge(
            one,
            &target,
            &Target { path: real.as_ref().unwrap_or(&named), layout: self.real_layout(), ..target },
            false,
        )
    }

    /// Walks from `start`, and leaves guarded files out of the search where that can be done.
    pub(super) fn walk(
        &self,
        one: Use<'a>,
        start: Use<'a>,
        search: &Search<'a>,
        changes: Changes,
        enters: &dyn Fn(&[&str]) -> bool,
        judge: &dyn Fn(&Reached) -> Verdict<'a>,
    ) -> Verdict<'a> {
        let Some(disk) = self.around.disk else { return Verdict::NOTHING_FOUND };
        let mut findings = Findings {
            verdict: Verdict::NOTHING_FOUND,
            guarded: None,
            names: Vec::new(),
            folder: Vec::new(),
            unknown: None,
        };
        let mut visit = |entry: &Reached| {
            self.note(&mut findings, start, search, entry, judge(entry));
            findings.verdict.outcome != Outcome::Deny && findings.names.len() <= LEFT_OUT_NAMES
        };
        let (directory, budget) = (start.directory, self.around.budget);
        let walked = self.on_walk_budget(|| {
            Walk { disk, search, directory, budget, enters, visit: &mut visit }.run(start.file.path)
        });
        let is_cut_short = self.walk_budget.is_spent() || findings.names.len() > LEFT_OUT_NAMES;
        findings.unknown = walked
            .err()
            .or(is_cut_short.then_some(TOO_MANY_FILES))
            .or((changes == Changes::Unknown && search.depth > 0).then_some(CHANGED));
        if let Some(unlisted) = findings.unknown.and_then(|_| self.unlisted_below(disk, one, start)) {
            return findings.verdict.or_stricter(unlisted);
        }
        let unknown = findings
            .unknown
            .map(|cause| {
                // Under `ALLOW_SHELL` too, what was not seen must not be another's.
                let private =
                    self.guess_places(start, search).filter(|found| matches!(found.why, Why::Private));
                self.unknown_unless_named(one, cause).or_stricter(private.unwrap_or(Verdict::NOTHING_FOUND))
            })
            .filter(|verdict| verdict.outcome != Outcome::Allow);
        let Some(objection) = findings.guarded.into_iter().chain(unknown).reduce(Verdict::or_stricter) else {
            return findings.verdict;
        };
        // A name cannot keep a walk from a link that it has not seen, nor from a whole place.
        let may_leave_out = unknown.is_none()
            || !search.follows_links
                && self
                    .guess_places(start, search)
                    .is_none_or(|verdict| verdict.valve != Some(Valve::ReadPaths));
        if unknown.is_some() {
            findings.names.truncate(if is_cut_short { 0 } else { LEFT_OUT_NAMES });
            findings.names.extend(self.guarded_names(one, start));
        }
        let verdict = self.leave_out(one, objection, search, findings.names, may_leave_out);
        self.rewriter.borrow_mut().has_unseen |= unknown.is_some() && matches!(verdict.why, Why::LeftOut);
        findings.verdict.or_stricter(verdict)
    }

    /// Files that were not seen may have any name, so `READ_PATHS` must cover the whole folder.
    pub(super) fn unlisted_below(
        &self,
        disk: &Probe<'a>,
        one: Use<'a>,
        start: Use<'a>,
    ) -> Option<Verdict<'a>> {
        let path = &[self.root(disk, start.directory, start.file.path).real, &["any name"]].concat();
        let target = Target { is_folder: false, ..one.target(path, self.real_layout()) };
        Some(self.judges.verdict(&|judge| judge.permission(&target, None)))
            .filter(|verdict| one.file.access == Access::Read && matches!(verdict.why, Why::Unlisted))
    }

    /// Where the call can be changed, guarded names are left out under `ALLOW_SHELL` too, since that costs nothing.
    pub(super) fn unknown_unless_named(&self, one: Use<'a>, cause: &'static str) -> Verdict<'a> {
        let target = one.target(&[], &self.around.layout);
        let verdict = self.judges.objection(&|judge| judge.unknown_reach(&target, cause));
        if one.file.access == Access::Argument {
            self.unknown(one, cause)
        } else {
            verdict.unwrap_or(Verdict::NOTHING_FOUND)
        }
    }

    fn note(
        &self,
        findings: &mut Findings<'a>,
        start: Use<'a>,
        search: &Search,
        entry: &Reached,
        verdict: Verdict<'a>,
    ) {
        if verdict.outcome == Outcome::Allow {
            findings.verdict = findings.verdict.or_stricter(verdict);
            return;
        }
        let shown =
            |printed| &*self.around.arena.alloc_str(Entry::new(printed, start.directory, false).relative);
        let is_guarded = matches!(
            verdict.why,
            Why::Credential | Why::Private | Why::Listed | Why::Protected | Why::TakenAway
        );
        // Ripgrep's `**` does not get past a line break.
        if !is_guarded || entry.below.is_empty() || entry.printed.has(b'\n') {
            if verdict.outcome > findings.verdict.outcome {
                findings.verdict = verdict.reaching(shown(entry.printed));
            }
            return;
        }
        let is_stricter = findings.guarded.is_none_or(|known| verdict.outcome > known.outcome);
        let folder = &findings.folder;
        if !is_stricter
            && !folder.is_empty()
            && entry.below.get(..folder.len()).is_some_and(|own| own == folder)
        {
            return;
        }
        let (guarded, inside) = entry.below.split_at(self.outermost_guarded(start, entry));
        if is_stricter {
            // The reason does not give away the names in a denied folder.
            let hidden =
                if hides_names(&verdict) { inside.iter().map(|name| name.len() + 1).sum() } else { 0 };
            findings.guarded =
                Some(verdict.reaching(shown(entry.printed.before(entry.printed.len() - hidden))));
        }
        let is_folder = !inside.is_empty() || entry.kind == FileKind::Directory;
        if is_folder {
            findings.folder = guarded.iter().map(|&name| name.into()).collect();
        }
        let line = self.line(start, search, guarded, findings.names.len()) + if is_folder { "/" } else { "" };
        findings.names.extend((!findings.names.contains(&line)).then_some(line));
    }

    /// How many names lead to the entry, or to the guarded folder that it lies in.
    fn outermost_guarded(&self, start: Use<'a>, entry: &Reached) -> usize {
        let root = path::resolve(start.directory, start.file.path, self.around.arena);
        let path = [root, entry.below].concat();
        let is_guarded = |length: &usize| {
            let folder = start.target(path.split_at(root.len() + length).0, &self.around.layout);
            let folder = Target { is_folder: true, takes_contents: false, is_named: true, ..folder };
            self.judges.objection(&|judge| judge.objection(&folder)).is_some()
        };
        (1..entry.below.len()).find(is_guarded).unwrap_or(entry.below.len())
    }

    /// The line of `.gitignore` for what lies below a root, as exact as the program can take it. `count` lines
    /// came before. Past a few, bare names keep the command short.
    pub(super) fn line(&self, start: Use<'a>, search: &Search, below: &[&str], count: usize) -> String {
        let bare = || glob::escape(below.last().unwrap_or(&""));
        let is_below_root = || {
            let [root, directory] = [start.file.path, "."].map(|path| match self.around.disk {
                Some(disk) => self.root(disk, start.directory, path).real,
                None => path::resolve(start.directory, path, self.around.arena),
            });
            path::below(directory, root).is_some_and(|between| !between.is_empty())
        };
        let root = match search.exclusion.filter(|_| count < LEFT_OUT_NAMES / 2) {
            Some(Exclusion { syntax: ExclusionSyntax::Git | ExclusionSyntax::GitLog, .. }) => {
                self.below_top(start).filter(|_| search.source == Source::GitIndex)
            }
            // Ripgrep takes the working directory off a path first, and with it the names between it and the root.
            Some(Exclusion { syntax: ExclusionSyntax::Ripgrep | ExclusionSyntax::Tool, .. })
                if is_below_root() =>
            {
                return bare();
            }
            // Ripgrep matches a glob against the path as it prints it, from the working directory.
            Some(Exclusion { syntax: ExclusionSyntax::Ripgrep, has_own_roots: true, .. }) => {
                let root = start.file.path.strip_suffix('/').unwrap_or(start.file.path);
                let names = root.split('/').skip(usize::from(root == "." || root.starts_with("./")));
                names.map(|name| (!matches!(name, "" | "." | "..")).then_some(name)).collect()
            }
            Some(Exclusion { syntax: ExclusionSyntax::Ripgrep | ExclusionSyntax::Tool, .. }) => None,
            _ => return bare(),
        };
        let anchor = if root.is_some() { "/" } else { "" };
        [anchor, &glob::escape(&[&root.unwrap_or_default(), below].concat().join("/"))].concat()
    }

    /// The names from the top of its repository down to a root.
    fn below_top(&self, start: Use<'a>) -> Option<Vec<&'a str>> {
        let disk = self.around.disk?;
        let top = path::resolve("", disk.repository(start.directory)?.top, self.around.arena);
        path::below(self.root(disk, start.directory, start.file.path).real, top).map(Vec::from)
    }

    pub(super) fn leave_out(
        &self,
        one: Use<'a>,
        objection: Verdict<'a>,
        search: &Search<'a>,
        names: Vec<String>,
        is_enough: bool,
    ) -> Verdict<'a> {
        let Some(exclusion) = search.exclusion.filter(|_| is_enough) else {
            let names =
                Some(names.join(", ").replace("/,", ",").trim_end_matches('/').to_owned()).filter(|_| {
                    objection.reached.is_some() && names.len() <= 8 && search.source == Source::Folder
                });
            return objection
                .advising(Advice::LeaveOut(self.around.arena.alloc_str(&names.unwrap_or_default())));
        };
        let names = exclusion.missing(names);
        match () {
            () if names.is_empty() => Verdict::NOTHING_FOUND,
            // A write that silently skips files does something else than was asked.
            () if self.can_rewrite && exclusion.has_place() && !one.file.access.writes() => {
                self.rewriter.borrow_mut().leave_out(exclusion, names);
                Verdict::new(Outcome::Allow, Why::LeftOut, objection.valve)
            }
            () if exclusion.stand_in.is_some() || exclusion.syntax == ExclusionSyntax::Tool => {
                objection.advising(Advice::LeaveOut(""))
            }
            () => objection.advising(Advice::Add(self.around.arena.alloc_str(&exclusion.words(&names)))),
        }
    }
}

/// Whether a path that does not exist yet will be no folder to walk either.
fn is_surely_no_folder(one: &Use, search: &Search, can_rewrite: bool) -> bool {
    // A search of a file loses nothing if names are left out of it.
    let is_free_to_doubt = can_rewrite && search.source == Source::Folder && search.exclusion.is_some();
    let is_unchanged = one.file.changes != Changes::Unknown && search.source == Source::Folder;
    is_unchanged
        || one.file.access == Access::Mention
        || path::has_extension(one.file.path.base_name()) && !one.file.is_folder && !is_free_to_doubt
        || one.file.access.writes() && search.source == Source::Folder
}
