//! From a word to the paths that it comes to on the disk, and the outcome for each.

use super::Judges;
use super::aliases::LastRepository;
use super::rewrite::Rewriter;
use crate::action::{Access, Changes, Extent, FileUse, Origin, Run};
use crate::decision::{Outcome, Rewrite, Verdict, Why};
use crate::disk::{FileKind, Probe};
use crate::limits::{Budget, KEY_FILE_BYTES, TOO_MANY_FILES};
use crate::paths::glob::{self, Glob};
use crate::paths::{Layout, credentials, path};
use crate::policy::judge::Target;
use crate::request::PlaceKind;
use crate::text::Slices;
use crate::trace::Surroundings;
use crate::value::hole;
use crate::valves::Valve;
use std::cell::{Cell, OnceCell, RefCell};

/// A real path, and the name under which a list or a guard knows it.
pub(super) type Alias<'a> = (&'a [&'a str], &'a [&'a str]);

pub(super) struct Inspector<'a> {
    pub judges: Judges<'a>,
    pub around: &'a Surroundings<'a>,
    pub can_rewrite: bool,
    pub rewriter: RefCell<Rewriter<'a>>,
    /// Walks have a limit of their own.
    pub walk_budget: Budget,
    /// Where the command has moved or copied links to, each with the program that did.
    pub moved_links: RefCell<Vec<(&'a [&'a str], Option<Run<'a>>)>>,
    pub real_layout: OnceCell<Layout<'a>>,
    pub rule_aliases: OnceCell<&'a [Alias<'a>]>,
    /// For reads, and for writes.
    pub guard_aliases: [OnceCell<&'a [Alias<'a>]>; 2],
    pub last_repository: Cell<LastRepository<'a>>,
}

/// A use of a file, from one of its directories.
#[derive(Clone, Copy)]
pub(super) struct Use<'a> {
    pub file: FileUse<'a>,
    pub directory: &'a str,
    pub origin: Origin<'a>,
    /// The request names the path, and does not merely reach it.
    pub is_named: bool,
}

impl<'a> Use<'a> {
    pub fn of(&self, path: &'a str) -> Self {
        Self { file: FileUse { path, glob: None, finder: None, ..self.file }, ..*self }
    }

    pub fn with(&self, access: Access, extent: Extent<'a>) -> Self {
        Self { file: FileUse { access, extent, ..self.file }, ..*self }
    }

    pub fn target<'t>(&self, path: &'t [&'t str], layout: &'t Layout<'t>) -> Target<'t>
    where
        'a: 't,
    {
        let (FileUse { access, is_folder, .. }, Self { origin, is_named, .. }) = (self.file, *self);
        Target {
            path,
            layout,
            access,
            origin,
            is_folder,
            takes_contents: access == Access::Remove,
            is_named,
            may_be_new: true,
        }
    }
}

/// The strictest of some verdicts. It stops at a denial.
pub(super) fn strictest<'a>(verdicts: impl IntoIterator<Item = Verdict<'a>>) -> Verdict<'a> {
    let mut strictest = Verdict::NOTHING_FOUND;
    for verdict in verdicts {
        strictest = strictest.or_stricter(verdict);
        if strictest.outcome == Outcome::Deny {
            break;
        }
    }
    strictest
}

impl<'a> Inspector<'a> {
    pub fn new(judges: Judges<'a>, around: &'a Surroundings<'a>, can_rewrite: bool) -> Self {
        let (rewriter, real_layout, rule_aliases, guard_aliases) = Default::default();
        let walk_budget = Budget::for_walks();
        Self {
            judges,
            around,
            can_rewrite,
            rewriter,
            walk_budget,
            moved_links: RefCell::default(),
            real_layout,
            rule_aliases,
            guard_aliases,
            last_repository: Cell::default(),
        }
    }

    pub fn rewrite(&self, command: &str) -> Option<Box<Rewrite>> {
        self.rewriter.borrow().finish(command, self.around.subject)
    }

    pub fn file(&self, file: &FileUse<'a>, origin: Origin<'a>) -> Verdict<'a> {
        let is_from_root =
            file.path.starts_with('/') && matches!(file.extent, Extent::Itself) && file.finder.is_none();
        let judge = |directory| self.in_directory(Use { file: *file, directory, origin, is_named: true });
        match *file.directories {
            [only] => judge(only),
            [first, ..] if is_from_root => judge(first),
            _ => strictest(file.directories.iter().copied().map(judge)),
        }
    }

    /// After `cd pkgs/*`, a path starts in each folder that the glob matches.
    fn in_directory(&self, one: Use<'a>) -> Verdict<'a> {
        if one.file.path.starts_with('/')
            || !hole::has_only_globs(one.directory)
            || self.is_unrestricted(&one)
        {
            return self.word(one);
        }
        let is_stale = one.file.changes == Changes::Unknown
            || one.file.changes == Changes::Known && one.file.access.writes();
        match self.in_each(one, one.directory, &|directory| self.word(Use { directory, ..one })) {
            Some(verdict) if !is_stale && !path::may_climb(one.directory) => verdict,
            verdict => self.word(one).or_stricter(verdict.unwrap_or(Verdict::NOTHING_FOUND)),
        }
    }

    /// Judges a path with each folder that its globs match. `None` if the disk shows no such folder.
    fn in_each(
        &self,
        one: Use<'a>,
        path: &str,
        judge: &dyn Fn(&'a str) -> Verdict<'a>,
    ) -> Option<Verdict<'a>> {
        let disk = self.around.disk?;
        let paths = self.on_walk_budget(|| disk.fill_folders(path, self.around.budget));
        let verdict = self.on_walk_budget(|| strictest(paths.iter().flatten().map(|path| judge(path))));
        match paths.filter(|_| !self.walk_budget.is_spent()) {
            Some(paths) => (!paths.is_empty()).then_some(verdict),
            None => Some(self.unknown(one, TOO_MANY_FILES)),
        }
    }

    /// Whether nothing could be held against this use, whatever path it comes to.
    pub fn is_unrestricted(&self, one: &Use) -> bool {
        one.file.access == Access::Name
            && !matches!(one.file.extent, Extent::Workplace)
            && self.around.layout.special.iter().all(|(_, kind)| *kind != PlaceKind::Private)
            && !self.judges.each().any(|judge| judge.path_lists(Access::Name).next().is_some())
    }

    /// A path that may hold a glob or names that a program finds.
    pub fn word(&self, one: Use<'a>) -> Verdict<'a> {
        let FileUse { path, finder, .. } = one.file;
        self.around.budget.spend(2 * (one.directory.len() + path.len()));
        let is_only_glob =
            hole::has_only_globs(path) && (path.starts_with('/') || !hole::within(one.directory));
        let verdict = match (finder, self.around.disk) {
            _ if self.is_unrestricted(&one) => {
                self.judges.verdict(&|judge| judge.permission(&one.target(&[], &self.around.layout), None))
            }
            (Some(finder), _) => self.found(one, finder),
            (None, Some(disk)) if is_only_glob => self.glob(one, disk),
            (None, _) => self.path(one),
        };
        verdict.or_stricter(self.detours(one))
    }

    fn glob(&self, one: Use<'a>, disk: &Probe<'a>) -> Verdict<'a> {
        let FileUse { path, access, changes, .. } = one.file;
        let glob = one.file.glob.map_or_else(|| glob::escape(path), String::from);
        let Some(matches) = self.on_walk_budget(|| disk.expand(one.directory, &glob, self.around.budget))
        else {
            return self.unknown(one, TOO_MANY_FILES).or_stricter(self.path(one));
        };
        // The glob itself is judged where files may have come since, and where it is a way to remove everything.
        let is_stale = changes == Changes::Unknown && access != Access::Name
            || changes == Changes::Known && access == Access::Argument;
        let own = match () {
            () if is_stale => self.path(one),
            () if matches.is_empty() => self.path(
                one.of(self
                    .around
                    .arena
                    .alloc_str(&one.file.glob.map_or_else(|| crate::value::display(path), String::from))),
            ),
            () if access == Access::Remove => self
                .by_name(one)
                .filter(|verdict| matches!(verdict.why, Why::TakesEverything))
                .unwrap_or(Verdict::NOTHING_FOUND),
            () => Verdict::NOTHING_FOUND,
        };
        // No program removes `.` or `..`.
        let is_used = |found: &&&str| access != Access::Remove || !matches!(found.base_name(), "." | "..");
        let each = || strictest(matches.iter().filter(is_used).map(|found| self.matched(one, found, disk)));
        let verdict = self.on_walk_budget(each);
        // In `$d/new`, a loop has matched the folder before the rest was added.
        let may_be_new = access == Access::Write
            && matches!(one.file.extent, Extent::Itself)
            && !hole::within(path.base_name());
        let whole = path::absolute(one.directory, path, self.around.arena);
        let new =
            may_be_new.then(|| self.in_each(one, whole, &|path| self.single(one.of(path)).reaching(path)));
        let verdict = verdict.or_stricter(new.flatten().unwrap_or(Verdict::NOTHING_FOUND));
        let is_cut_short = self.walk_budget.is_spent();
        own.or_stricter(if is_cut_short { self.unknown(one, TOO_MANY_FILES) } else { verdict })
    }

    /// A name from the disk that the shell puts into the command, with the words that it may split into.
    pub fn name(&self, one: Use<'a>, name: &'a str) -> Verdict<'a> {
        let is_unquoted = one.file.splits && name.contains([' ', '\t', '\n', '*', '?', '[']);
        // `xargs` and `read` take quotes and backslashes out.
        let is_quoted = one.file.finder.is_some() && name.contains(['\'', '"', '\\']);
        let whole =
            if hole::has(name, hole::is_glob) { self.word(one.of(name)) } else { self.path(one.of(name)) };
        if !is_unquoted && !is_quoted {
            return whole;
        }
        let plain = self.around.arena.alloc_str(&name.replace(['\'', '"', '\\'], ""));
        let pieces = plain
            .split(|one: char| one.is_ascii_whitespace() && is_unquoted)
            .filter(|piece| !piece.is_empty());
        let as_word = |piece| {
            let file = FileUse {
                splits: false,
                ..one.of(self.around.arena.alloc_str(&Glob::new(piece).to_value())).file
            };
            self.word(Use { file, ..one })
        };
        whole.or_stricter(strictest(pieces.map(as_word)))
    }

    /// A path whose holes, if it has any, cannot be filled.
    pub fn path(&self, one: Use<'a>) -> Verdict<'a> {
        match one.file.extent {
            _ if one.file.access == Access::Argument => self.argument(one),
            Extent::Itself | Extent::Shallow => self.single(one),
            Extent::Walk(search) => self.folder(one, search),
            Extent::Copy { to, is_into_folder, is_recursive, .. } => {
                self.copy(one, to, is_into_folder, is_recursive)
            }
            Extent::Listing(search) => self.listing(one, search),
            Extent::Matches => self.matched_name(one),
            Extent::Workplace => self.workplace(one),
            Extent::Checkout => self.checkout(one),
            Extent::Filled => self.guess_filled_folder(one),
            Extent::Archive { .. } if one.file.access == Access::Read => self.inflate(one),
            Extent::Patch { .. } | Extent::Archive { .. } => self.unpack(one),
        }
    }

    fn workplace(&self, one: Use<'a>) -> Verdict<'a> {
        let file = FileUse { is_folder: true, ..one.with(Access::Write, Extent::Itself).file };
        let (folder, is_listed) =
            (Use { file, is_named: false, ..one }, |own: &Verdict| matches!(own.why, Why::Listed));
        // An ask list's question gives way to a refusal of the write itself.
        let question = || self.by_name(folder).filter(|own| own.outcome == Outcome::Ask && is_listed(own));
        let list = Some(self.single(folder)).filter(is_listed).or_else(question).and_then(|own| own.valve);
        self.judges.objection(&|judge| judge.build_in_folder_of(list?)).unwrap_or(Verdict::NOTHING_FOUND)
    }

    fn argument(&self, one: Use<'a>) -> Verdict<'a> {
        let (path, is_known) = (one.file.path, !hole::within(one.file.path));
        if is_known && !(path.starts_with('-') && path.len() > 1) {
            return Verdict::NOTHING_FOUND;
        }
        self.judges.verdict(&|judge| judge.name_as_option(one.origin, is_known))
    }

    /// What lists and guards have against the path as it is written.
    pub fn by_name(&self, one: Use<'a>) -> Option<Verdict<'a>> {
        let path = path::resolve(one.directory, one.file.path, self.around.arena);
        self.judges.objection(&|judge| judge.objection(&one.target(path, &self.around.layout)))
    }

    /// One file or folder, under each name that it has.
    pub fn single(&self, one: Use<'a>) -> Verdict<'a> {
        let (FileUse { path: text, access, .. }, Surroundings { arena, layout, .. }) =
            (one.file, self.around);
        let named = one.target(path::resolve(one.directory, text, arena), layout);
        let Some(disk) = self.around.disk else {
            // A word with no dot and no slash is seldom a file.
            return self.judge(one, &named, &named, !text.contains(['.', '/']) || text.holds("://"));
        };
        self.around.budget.spend(2000);
        let Some(real) = disk.follow(path::absolute(one.directory, text, arena), access != Access::Remove)
        else {
            let unknown =
                Verdict::new(Outcome::Deny, Why::NotUnderstood("where its links lead cannot be told"), None);
            return if access == Access::Mention && text.contains(' ') {
                self.judge(one, &named, &named, true)
            } else {
                unknown
            };
        };
        let is_folder = real.kind == FileKind::Directory || named.is_folder && real.kind != FileKind::File;
        let is_missing = real.kind == FileKind::Missing && one.file.changes != Changes::Unknown;
        let named = Target { is_folder, may_be_new: real.kind == FileKind::Missing, ..named };
        let verdict = self.judge(
            one,
            &named,
            &Target { path: real.components, layout: self.real_layout(), ..named },
            is_missing,
        );
        let verdict = verdict.or_stricter(self.through_old_link(one, named.path, real.components));
        // A key is known by its content, and git or a build may have only just written this one.
        let is_unseen = access == Access::Read && real.kind == FileKind::Missing && !is_missing;
        if is_unseen && credentials::may_hold_key(text) {
            verdict
                .or_stricter(self.unknown(one, "an earlier part of the command may put a private key there"))
        } else if access == Access::Remove && is_folder {
            verdict.or_stricter(self.removed_folder(one, real.components))
        } else {
            verdict
        }
    }

    /// `is_no_file` says that a word which only may be a path is none.
    pub fn judge(&self, one: Use<'a>, named: &Target, real: &Target, is_no_file: bool) -> Verdict<'a> {
        let objection = |target: &Target| self.judges.objection(&|judge| judge.objection(target));
        let mut verdict = objection(named).unwrap_or(Verdict::NOTHING_FOUND);
        if verdict.outcome == Outcome::Deny {
            return verdict;
        } else if self.around.disk.is_some() {
            let is_same = named.path == real.path && named.layout.workspace == real.layout.workspace;
            let others =
                [(!is_same).then(|| objection(real)).flatten(), self.by_alias(real), self.by_content(real)];
            verdict = verdict.or_stricter(strictest(others.into_iter().flatten()));
        }
        let permission = match one.file.access {
            Access::Mention if is_no_file => Verdict::NOTHING_FOUND,
            _ => self.judges.verdict(&|judge| judge.permission(real, one.file.writer)),
        };
        // That a place may not be written at all says more than that it is protected.
        permission.or_stricter(verdict)
    }

    /// A file whose name leaves open whether it is a credential, such as a `.pem` file or git's configuration.
    pub(super) fn by_content(&self, real: &Target) -> Option<Verdict<'a>> {
        let is_secret = match real.access {
            Access::Name => return None,
            _ if credentials::may_hold_key(real.path.last()?) => credentials::holds_private_key,
            Access::Read if credentials::is_git_config(real.path) || self.is_included_by_git(real) => {
                credentials::holds_git_token
            }
            Access::Read if real.path.last() == Some(&"auth.json") => credentials::holds_composer_login,
            Access::Read if credentials::may_hold_diff(real.path) => credentials::holds_diff,
            _ => return None,
        };
        let disk = self.around.disk.filter(|_| !real.layout.is_among_dependencies(real.path))?;
        disk.read(path::join(real.path, self.around.arena), KEY_FILE_BYTES)
            .filter(|content| is_secret(content))?;
        self.as_credential(real)
    }

    /// The denial of a file that counts as a credential, where that guard holds.
    pub(super) fn as_credential(&self, target: &Target) -> Option<Verdict<'a>> {
        let verdict = Verdict::new(Outcome::Deny, Why::Credential, Valve::AllowSecrets);
        self.judges.objection(&|judge| judge.guards_secrets(target).then_some(verdict))
    }

    pub fn on_walk_budget<T>(&self, work: impl FnOnce() -> T) -> T {
        self.around.budget.lent_from(&self.walk_budget, work)
    }

    /// The outcome where what a use reaches cannot be told.
    pub fn unknown(&self, one: Use<'a>, cause: &'static str) -> Verdict<'a> {
        if one.file.access == Access::Argument {
            return self.argument(one.of(hole::text::STAR));
        }
        let target = Target { is_named: false, ..one.target(&[], &self.around.layout) };
        self.judges.objection(&|judge| judge.unknown_reach(&target, cause)).unwrap_or(Verdict::NOTHING_FOUND)
    }

    pub fn repository(&self, directories: &[&'a str], origin: Origin<'a>) -> Verdict<'a> {
        let bare_top = |directory: &&'a str| match self.around.disk {
            Some(disk) => disk
                .repository(directory)
                .filter(|repository| repository.is_bare)
                .map(|repository| repository.top),
            None => Some(*directory).filter(|directory| {
                path::components(directory).any(|name| name.len() > 4 && name.ends_with(".git"))
            }),
        };
        let mut matched = Vec::new();
        for directory in directories.iter().filter(|directory| hole::has_only_globs(directory)) {
            matched.extend(
                self.around
                    .disk
                    .and_then(|disk| disk.fill_folders(directory, self.around.budget))
                    .unwrap_or_default(),
            );
        }
        strictest(directories.iter().chain(&matched).filter_map(bare_top).filter_map(|top| {
            let one =
                Use { file: FileUse::new("config", Access::Write), directory: top, origin, is_named: true };
            let config = one.target(path::resolve(top, "config", self.around.arena), self.real_layout());
            self.judges.objection(&|judge| judge.bare_repository(&config))
        }))
    }
}
