//! Git's pathspecs and `REV:PATH`, and the tracked files that they take in.

use super::filters::{is_unsure_glob, unsure};
use super::git::is_surely_commit;
use super::{Process, Site};
use crate::action::{Access, Exclusion, ExclusionSyntax, Extent, FileUse, Search, Source};
use crate::disk::FileKind;
use crate::paths::filter::{Filter, Test, Truth};
use crate::paths::glob::{self, Glob};
use crate::paths::path;
use crate::programs::{Call, Objects, Role, Use, Walk};
use crate::text::Slices;
use crate::trace::{Surroundings, Traced};
use crate::value::{self, Argument, hole};

/// The file of git's `REV:PATH` or `:N:PATH`.
pub(super) fn revision_path(word: &str) -> Option<&str> {
    let has_wildcard = || word.contains(|one| matches!(one, '*' | '?' | '[') || hole::is_glob(one));
    let is_pathspec = word.starts_with(':')
        && (matches!(word.byte(1), b'(' | b'/' | b'!' | b'^') || has_wildcard())
        || word.holds("[:");
    // Git skips a colon between braces, as in `HEAD^{/fix: typo}`.
    let mut depth = 0_usize;
    let is_separator = |one| {
        depth = (depth + usize::from(one == '{')).saturating_sub(usize::from(one == '}'));
        one == ':' && depth == 0
    };
    let (_, path) = word.split_once(is_separator).filter(|_| !is_pathspec)?;
    Some(
        path.strip_prefix(['0', '1', '2', '3'])
            .and_then(|rest| rest.strip_prefix(':'))
            .filter(|_| word.starts_with(':'))
            .unwrap_or(path),
    )
}

/// A pathspec without its magic, and whether it starts at the top of the repository. `None` if it leaves files out.
pub(super) fn pathspec(word: &str) -> Option<(&str, bool)> {
    let Some(rest) = word.strip_prefix(':') else { return Some((word, false)) };
    let short = rest.trim_start_matches(['/', '!', '^']);
    let (magic, path) = match rest.strip_prefix('(') {
        Some(long) => long.split_once(')').unwrap_or((long, "")),
        None => (rest.before(rest.len() - short.len()), short.trim_start_matches(':')),
    };
    let is_excluded = magic.contains(['!', '^']) || magic.split(',').any(|word| word == "exclude");
    (!is_excluded).then_some((path, magic.contains('/') || magic.split(',').any(|word| word == "top")))
}

/// Whether a pathspec stands for the whole working tree, or for all below the working directory.
pub(super) fn takes_whole_tree(word: &str, site: &Site) -> bool {
    pathspec(word).is_none_or(|(path, is_from_top)| {
        let is_free = |one| matches!(one, '.' | '/' | '*' | '?' | hole::ANY) || hole::is_glob(one);
        let value = if hole::within(path) { path.into() } else { Glob::new(path).to_value() };
        let wildcards =
            value.rsplit('/').take_while(|name| name.chars().all(|one| one != '.' && is_free(one)));
        let folder = value.before(value.len().saturating_sub(wildcards.map(|name| name.len() + 1).sum()));
        value.chars().all(is_free) || !is_from_top && site.holds(folder, |folder| is_top(folder, site))
    })
}

/// Whether a pathspec stands for a folder's or a wildcard's files, and not for one file or a branch.
pub(super) fn takes_unnamed_files<'a>(call: &Call, one: &Use<'a>, site: &Site<'a>) -> bool {
    let Surroundings { arena, budget, disk, .. } = *site.around;
    let Some((path, is_from_top)) = pathspec(one.value.text) else { return true };
    let is_folder = |directory: &&'a str| {
        let Some(disk) = disk.filter(|_| budget.spend(2000)) else { return false };
        let top = is_from_top.then(|| disk.repository(directory)).flatten();
        let is_branch = || may_be_commit(call, one, site) && disk.may_have_branch(directory, path);
        disk.is_folder(path::absolute(top.map_or(directory, |own| own.top), path, arena)) && !is_branch()
    };
    // A route such as `[id].tsx` is one file, unless its brackets match others.
    let is_route = !one.value.typed.contains(['*', '?']) && one.value.typed.has(b'[');
    let matches_others = |directory: &&str| {
        let glob = if hole::within(path) { one.value.typed } else { path };
        disk.is_some_and(|disk| disk.expand(directory, glob, budget).is_none_or(|found| !found.is_empty()))
    };
    path.ends_with('/')
        || one.value.text.holds("icase")
        || is_route && site.directories.iter().any(matches_others)
        || !is_route && path.contains(['*', '?', hole::STAR, hole::QUESTION])
        || site.directories.iter().any(is_folder)
}

/// Whether git would take a commit in this word's place.
fn may_be_commit(call: &Call, one: &Use, site: &Site) -> bool {
    call.row.takes_commit
        && call.separator.is_none_or(|at| one.start < at)
        && site.around.budget.spend(call.uses.len())
        && call.operands().next().is_some_and(|first| first.start == one.start)
}

/// Whether a folder holds the workspace, the working directory or a repository of its own.
fn is_top(folder: &[&str], site: &Site) -> bool {
    let Surroundings { arena, disk, layout, .. } = *site.around;
    let is_inside = |directory: &&str| path::below(path::resolve("", directory, arena), folder).is_some();
    path::below(layout.workspace, folder).is_some()
        || site.directories.iter().any(is_inside)
        || disk.is_some_and(|disk| disk.git_marker(path::join(folder, arena)) == FileKind::Directory)
}

impl<'a: 'r, 'r> Process<'a, 'r, '_> {
    /// The absolute roots of git's pathspecs, and how it walks them.
    pub(super) fn git_search(&self) -> (&'a [&'a str], Search<'a>) {
        let (call, directories) = (self.call, self.shell.site().directories);
        let (mut roots, mut tests) = (self.around.list(), self.around.list());
        // Options such as `--all` stand for revisions.
        let mut has_revision = call.with_role(Role::Revision).any(|one| !one.is_operand());
        let (mut shown_files, mut has_sure_pathspec) = (0, false);
        for one in
            call.operands().filter(|one| matches!(one.role, Role::Revision | Role::Name | Role::Mention))
        {
            let text = one.value.text;
            if let Some(paths) = self.shown_by(one) {
                shown_files += 1;
                // It may be a folder, whose files `git grep` and `git diff` show, and `git show` only lists.
                let only_lists = call.row.objects == Objects::Shown;
                for folder in paths.filter(|path| !only_lists && !path::has_extension(path.base_name())) {
                    roots.push(folder);
                    tests.push(Test::Always(Truth::Yes));
                }
            } else if call.row.objects == Objects::Dumped && !one.value.is_computed && is_surely_commit(text)
            {
                shown_files += 1;
            } else if one.role == Role::Revision && !self.is_pathspec(one) {
                has_revision = true;
            } else if let Some((spec, is_from_top)) = pathspec(text) {
                // Without `--`, it may be the value of an option that the row lacks.
                let may_be_value = call.unknown_option.is_some() && call.separator.is_none();
                has_sure_pathspec |= !one.value.is_optional && !may_be_value;
                for &directory in directories {
                    let (root, test) = self.pathspec_test(self.start_of(directory, is_from_top), spec, text);
                    roots.push(root);
                    let inside = Test::Path(Glob::new(
                        self.around.concat(&[&glob::escape(root.trim_end_matches('/')), "/*"]),
                    ));
                    tests.push(test.unwrap_or(inside));
                }
            }
        }
        // One folder of a revision is compared with the whole working tree.
        has_revision |= shown_files == 1 && call.row.walk == Walk::GitIndex;
        let shows_file = shown_files > 0;
        let drops_pathspecs = call.has(Role::Unfiltered) && call.has(Role::Follows);
        let is_whole = drops_pathspecs || !has_sure_pathspec && (has_revision || !shows_file);
        if is_whole {
            roots.extend(directories.iter().map(|directory| self.top_of(directory)));
        }
        if !has_revision && self.leaves_repository(&roots) {
            return (roots.into_bump_slice(), Search::EVERYTHING);
        }
        // A directory that is not known may be a repository of its own.
        let may_be_nested =
            || self.around.disk.is_some() && directories.iter().any(|directory| hole::within(directory));
        let source = match call.row.walk {
            Walk::GitHistory => Source::GitHistory,
            _ if has_revision || shows_file || call.has(Role::Follows) => Source::GitHistory,
            _ if call.has(Role::Unfiltered) || call.has(Role::NoIgnore) => Source::Folder,
            _ if call.unknown_option.is_some() || may_be_nested() => Source::GitHistory,
            _ => Source::GitIndex,
        };
        let end = call.arguments.len();
        let takes_pathspecs = call.row.last != Some(Role::Text) && !shows_file;
        let lists_commits = tests.is_empty()
            && call.separator.is_none()
            && call.operands().all(|one| !one.value.text.starts_with(':'))
            && call.row.option("--sparse").is_some();
        let syntax = if lists_commits { ExclusionSyntax::GitLog } else { ExclusionSyntax::Git };
        let mut own = self.exclusion_at(syntax, self.word_before(end), 0..end);
        // `ls-files` cuts the folder that its pathspecs share off each exclusion too, unless one of those comes first.
        let first = call.operands().next().filter(|_| call.row.operands == [Role::Name]);
        if let Some(first) = first.filter(|one| pathspec(one.value.text).is_some()) {
            let exact: Vec<&str> = own.present.iter().copied().filter(|word| !word.holds(")**/")).collect();
            own = self.exclusion_at(syntax, self.word_before(first.start), 0..first.start);
            own.present = self.around.arena.alloc_slice_copy(&exact);
        }
        let in_its_place = || {
            let stand_in = Some(self.stand_in()?);
            Some(Exclusion { after: Some(self.typed_whole()), present: &[], stand_in, ..own })
        };
        // No pathspec reaches into the diff of a submodule, and git follows renames only for a single one.
        let exclusion = if takes_pathspecs { Some(own) } else { in_its_place() };
        // Inside `.git`, a file on the disk has no path from the top.
        let is_inside_git = source == Source::Folder
            && directories.iter().any(|directory| path::above_git_folder(directory).is_some());
        let exclusion = exclusion.filter(|_| !call.has(Role::Follows) && !is_inside_git);
        let selects = if is_whole { Test::Always(Truth::Yes) } else { Test::Any(tests.into_bump_slice()) };
        let filter = Filter { selects, ..Filter::NONE };
        (roots.into_bump_slice(), Search { source, filter, exclusion, ..Search::EVERYTHING })
    }

    /// For git's `REV:PATH`, that path from each directory. It starts at the top, unless it starts with a dot.
    pub(super) fn shown_by(&self, one: &Use<'a>) -> Option<impl Iterator<Item = &'a str> + use<'a>> {
        let file = revision_path(one.value.text)
            .filter(|_| self.call.separator.is_none_or(|separator| one.start < separator))?;
        let is_relative = file.starts_with("./") || file.starts_with("../");
        let start = |&directory: &&'a str| if is_relative { directory } else { self.top_of(directory) };
        let paths = self
            .shell
            .site()
            .directories
            .iter()
            .map(|directory| path::absolute(start(directory), file, self.around.arena));
        Some(paths.collect::<Vec<_>>().into_iter())
    }

    /// Git takes a word for a pathspec if it follows `--`, looks like one, or names a file.
    pub(super) fn is_pathspec(&self, one: &Use<'a>) -> bool {
        let text = one.value.text;
        let exists = |directory: &&str| match self.around.disk {
            // Inside `.git`, `HEAD` is a revision though a file has that name.
            _ if path::above_git_folder(directory).is_some() => false,
            Some(disk) => disk
                .resolve(path::absolute(directory, text, self.around.arena))
                .is_some_and(|found| found.kind != FileKind::Missing),
            // Without a disk, a word that may be either is judged as a path too.
            None => {
                !text.holds("..") && (text.starts_with(['.', '/']) || path::has_extension(text.base_name()))
            }
        };
        match self.call.separator {
            Some(separator) => one.start > separator,
            None if text.starts_with(':')
                || text.contains(['*', '?', '['])
                || hole::has(text, hole::is_file_name) =>
            {
                true
            }
            None => !one.value.is_computed && self.shell.site().directories.iter().all(exists),
        }
    }

    /// Whether a word that may be a pathspec is `HEAD`, or a hash or a branch that git has printed.
    pub(super) fn is_surely_revision(&self, one: &Use<'a>) -> bool {
        let text = one.value.text;
        let is_printed = text.contains(hole::WORD) && !text.starts_with('/') && !text.has(b'.');
        (is_printed || text.base_name() == "HEAD") && may_be_commit(self.call, one, &self.shell.site())
    }

    /// Given a path outside its repository, `git diff` compares two folders as they are on the disk.
    fn leaves_repository(&self, roots: &[&'a str]) -> bool {
        let (arena, directories) = (self.around.arena, self.shell.site().directories);
        let is_outside = |root: &&'a str| {
            let root = path::resolve("", root, arena);
            let lacks = |directory: &&'a str| {
                path::below(root, path::resolve("", self.top_of(directory), arena)).is_none()
            };
            directories.iter().any(lacks)
        };
        let may_leave = |one: &Use| one.value.text.starts_with('/') || one.value.text.holds("..");
        self.call.row.walk == Walk::GitIndex
            && self.call.operands().count() == 2
            && self.call.operands().any(may_leave)
            && roots.iter().any(is_outside)
    }

    /// Where a pathspec starts. Inside `.git`, that is always the top.
    fn start_of(&self, directory: &'a str, is_from_top: bool) -> &'a str {
        path::above_git_folder(directory)
            .unwrap_or_else(|| if is_from_top { self.top_of(directory) } else { directory })
    }

    /// The path of a pathspec up to its first wildcard, and if it has one, the test for what it matches there.
    fn pathspec_test(&self, directory: &'a str, spec: &'a str, word: &str) -> (&'a str, Option<Test<'a>>) {
        let arena = self.around.arena;
        // Git takes a `..` from where it really is.
        let real = self.around.disk.filter(|_| spec.holds("..")).and_then(|disk| disk.resolve(directory));
        let directory = real.map_or(directory, |real| path::join(real.components, arena));
        let wildcard = spec.find(|one| matches!(one, '*' | '?' | '[' | '\\') || hole::is_glob(one));
        let ignores_case = word.holds("icase");
        let Some(wildcard) = wildcard.or(ignores_case.then_some(0)) else {
            return (path::join(path::resolve(directory, spec, arena), arena), None);
        };
        let start = spec.before(wildcard).rfind('/').map_or(0, |slash| slash + 1);
        let root = path::join(path::resolve(directory, spec.before(start), arena), arena);
        let rest = value::display(spec.after(start)).replace("**/", "*");
        let glob =
            self.around.concat(&[&glob::escape(root.trim_end_matches('/')), "/", rest.trim_end_matches('/')]);
        let test = |glob| Test::Path(Glob::new(glob).ignoring_case(ignores_case));
        // Only a pathspec without wildcards stands for a folder's files too.
        let inside = if ignores_case || rest.ends_with('/') {
            test(self.around.concat(&[glob, "/*"]))
        } else {
            Test::Always(Truth::No)
        };
        let mut tests = bumpalo::vec![in arena; test(glob), inside];
        // Git also takes the pathspec letter by letter, as a route such as `app/[id]` is meant.
        if rest.contains(['[', '\\']) || word.holds("literal") {
            let exact = glob::escape(path::join(path::resolve(directory, spec, arena), arena));
            tests.extend(["", "/*"].map(|end| test(self.around.concat(&[&exact, end]))));
        }
        (
            root,
            Some(unsure(
                Test::Any(tests.into_bump_slice()),
                is_unsure_glob(glob) || rest.holds(".."),
                self.around,
            )),
        )
    }

    /// A pathspec whose files git changes or removes.
    pub(super) fn changed_by_git(
        &mut self,
        word: &Argument<'a>,
        typed: &'a str,
        file: FileUse<'a>,
    ) -> Traced {
        // A pathspec that only leaves files out stands for all the rest.
        let (spec, is_from_top) = pathspec(word.text).unwrap_or(("", true));
        for &directory in self.shell.site().directories {
            let (root, test) = self.pathspec_test(self.start_of(directory, is_from_top), spec, word.text);
            let (is_named, selects) = (test.is_none(), test.unwrap_or(Test::Always(Truth::Yes)));
            let search = Search {
                source: Source::GitIndex,
                filter: Filter { selects, ..Filter::NONE },
                ..Search::EVERYTHING
            };
            let path = if hole::has(spec, hole::is_unbounded) { spec } else { root };
            let access = if is_named { file.access } else { Access::Write };
            let extent = if access == Access::Remove {
                Extent::Itself
            } else {
                Extent::Walk(self.around.arena.alloc(search))
            };
            self.shell.file(FileUse { path, access, extent, is_folder: !is_named, ..file }, typed)?;
        }
        Ok(())
    }
}
