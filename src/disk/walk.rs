//! The entries that a program's walk of a folder can reach.

use super::ignore::IgnoreStack;
use super::{FileKind, Probe};
use crate::action::{Search, Source};
use crate::limits::{Budget, NESTING_OF_FOLDERS, TOO_MANY_FILES};
use crate::paths::filter::{Entry, Truth};
use crate::paths::path;
use crate::text::Slices;
use crate::value::{self, hole};
use bumpalo::Bump;
use rustc_hash::FxHashSet;

/// What one entry costs, apart from its filters and rules.
const ENTRY_STEPS: usize = 400;
pub const HISTORY: &str = "git's history may hold any file";
const UNREADABLE_FOLDER: &str = "a folder in it cannot be read";

/// An entry that the program acts on, or may.
#[derive(Clone, Copy)]
pub struct Reached<'r> {
    /// Its path as the program would print it.
    pub printed: &'r str,
    /// The names from the root down to it. There are none for the root itself.
    pub below: &'r [&'r str],
    pub kind: FileKind,
    /// It is a link, or lies behind one, so its path may not be its real one.
    pub is_linked: bool,
}

/// Why a walk did not see everything.
pub type Unknown = &'static str;

pub struct Walk<'w, 'a> {
    pub disk: &'w Probe<'a>,
    pub search: &'w Search<'a>,
    pub directory: &'a str,
    pub budget: &'w Budget,
    /// Whether the folder with these names below the root is worth a look.
    pub enters: &'w dyn Fn(&[&str]) -> bool,
    /// Gives false to end the walk.
    pub visit: &'w mut dyn FnMut(&Reached) -> bool,
}

struct Position<'n> {
    names: &'n Bump,
    printed: String,
    /// The absolute path, without a closing slash.
    path: String,
    below: Vec<&'n str>,
    ignored: IgnoreStack,
    /// The real paths of the folders that were entered through links.
    entered: FxHashSet<String>,
    filter_size: usize,
    is_ended: bool,
    unknown: Option<Unknown>,
}

impl<'a> Walk<'_, 'a> {
    /// Visits what can be reached from a root. It goes on past what it cannot see.
    pub fn run(&mut self, root: &'a str) -> Result<(), Unknown> {
        let whole = path::absolute(self.directory, root, self.disk.arena);
        let found = self
            .disk
            .resolve(whole)
            .filter(|_| !hole::within(whole))
            .ok_or("its folder is only known at run time")?;
        let (names, filter) = (Bump::new(), &self.search.filter);
        let path = path::join(found.components, &names).trim_end_matches('/');
        let is_at_dot = self.search.obeys_ignore_files
            && self.disk.resolve(self.directory).is_some_and(|here| here.components == found.components);
        let mut position = Position {
            names: &names,
            printed: root.into(),
            path: path.into(),
            below: Vec::new(),
            ignored: IgnoreStack::new(path, is_at_dot),
            entered: FxHashSet::default(),
            filter_size: filter.selects.size() + filter.prunes.size() + filter.forces.size(),
            is_ended: false,
            unknown: None,
        };
        let is_folder = found.kind == FileKind::Directory;
        let is_selected = filter.selects.on(Entry::new(root, self.directory, is_folder)) != Truth::No;
        // A file that is named is taken whatever the filters say.
        if (is_selected || !is_folder)
            && !(self.visit)(&Reached { printed: root, below: &[], kind: found.kind, is_linked: true })
        {
            return Ok(());
        }
        match (self.search.source, found.kind) {
            _ if self.search.depth == 0 => {}
            (Source::Folder, FileKind::Directory) => self.folder_tree(&mut position),
            (Source::Folder, FileKind::Unknown) => position.unknown = Some(UNREADABLE_FOLDER),
            (Source::Folder, _) => {}
            (_, FileKind::File) if path::has_extension(root.base_name()) => {}
            (Source::GitIndex, _) => self
                .index(&mut position)
                .unwrap_or_else(|| position.unknown = Some("git's index cannot be read")),
            (Source::GitHistory, _) => position.unknown = Some(HISTORY),
        }
        position.unknown.map_or(Ok(()), Err)
    }

    fn folder_tree(&mut self, position: &mut Position) {
        if self.search.obeys_ignore_files {
            for (slash, _) in position.path.match_indices('/') {
                let folder = position.path.before(slash);
                let has = |name: &str| {
                    self.disk.kind(self.disk.arena.alloc_str(&[folder, "/", name].concat()))
                        != FileKind::Missing
                };
                position.ignored.enter(self.disk, folder, has);
            }
        }
        position.entered.insert(position.path.clone());
        self.folder(position, false);
    }

    fn folder<'n>(&mut self, position: &mut Position<'n>, is_linked: bool) {
        let mut entries: Vec<(&'n str, FileKind)> = Vec::new();
        let path = if position.path.is_empty() { "/" } else { &position.path };
        let is_listed =
            self.disk.list(path, &mut |name, kind| entries.push((position.names.alloc_str(name), kind)));
        if !is_listed || position.below.len() > NESTING_OF_FOLDERS {
            position.unknown = Some(UNREADABLE_FOLDER);
            return;
        }
        let has = |wanted: &str| entries.iter().any(|(name, _)| *name == wanted);
        let level =
            self.search.obeys_ignore_files.then(|| position.ignored.enter(self.disk, &position.path, has));
        let steps = ENTRY_STEPS + 16 * (position.filter_size + position.ignored.line_count());
        let lengths = (position.printed.len(), position.path.len());
        for (name, kind) in entries {
            if !self.budget.spend(steps) {
                (position.is_ended, position.unknown) = (true, Some(TOO_MANY_FILES));
            }
            if position.is_ended {
                return;
            }
            position.descend(name);
            self.entry(position, name, kind, is_linked);
            position.printed.truncate(lengths.0);
            position.path.truncate(lengths.1);
            position.below.pop();
        }
        level.into_iter().for_each(|level| position.ignored.leave(level));
    }

    fn entry(&mut self, position: &mut Position, name: &str, mut kind: FileKind, mut is_linked: bool) {
        let (search, mut is_new) = (self.search, true);
        is_linked |= kind == FileKind::Link;
        if kind == FileKind::Link && search.follows_links {
            self.budget.spend(20 * ENTRY_STEPS);
            let Some(target) = self.disk.resolve(self.disk.arena.alloc_str(&position.path)) else {
                position.unknown = Some("where a link in it leads cannot be told");
                return;
            };
            kind = target.kind;
            is_new = kind != FileKind::Directory
                || position.entered.insert(path::join(target.components, position.names).into());
        }
        let entry = Entry::new(&position.printed, self.directory, kind == FileKind::Directory);
        let entry = Entry { is_link: kind == FileKind::Link, ..entry };
        if (search.skips_hidden || search.obeys_ignore_files) && search.filter.forces.on(entry) == Truth::No {
            let is_hidden = search.skips_hidden && name.starts_with('.');
            if position.ignored.ignores(&position.path, entry.is_folder).unwrap_or(is_hidden) {
                return;
            }
        }
        let is_entered = entry.is_folder
            && is_new
            && position.below.len() < search.depth
            && search.filter.prunes.on(entry) != Truth::Yes;
        if search.filter.selects.on(entry) != Truth::No {
            position.is_ended = !(self.visit)(&Reached {
                printed: &position.printed,
                below: &position.below,
                kind,
                is_linked,
            });
        }
        if is_entered && !position.is_ended && (self.enters)(&position.below) {
            self.folder(position, is_linked);
        }
    }

    /// The files that git tracks under the root.
    fn index(&mut self, position: &mut Position) -> Option<()> {
        let arena = self.disk.arena;
        let Some(repository) = self.disk.repository(self.directory) else {
            // Outside a repository, `git diff` compares folders.
            self.folder_tree(position);
            return Some(());
        };
        let inside = position
            .path
            .strip_prefix(repository.top.trim_end_matches('/'))?
            .trim_start_matches('/')
            .to_owned();
        let root = position.printed.len();
        for tracked in self.disk.tracked(repository)? {
            let rest = tracked
                .strip_prefix(&inside)
                .and_then(|rest| if inside.is_empty() { Some(rest) } else { rest.strip_prefix('/') });
            let Some(rest) = rest.map(|rest| value::from_input(rest, arena)) else { continue };
            self.budget.spend(ENTRY_STEPS + 16 * position.filter_size).then_some(())?;
            position.printed.truncate(root);
            position.printed.extend(["/", rest]);
            if self.search.filter.selects.on(Entry::new(&position.printed, self.directory, false))
                != Truth::No
            {
                let below: Vec<&str> = rest.split('/').collect();
                // The index does not say here what the entry is, so whoever opens it has to look.
                if !(self.visit)(&Reached {
                    printed: &position.printed,
                    below: &below,
                    kind: FileKind::Unknown,
                    is_linked: false,
                }) {
                    break;
                }
            }
        }
        Some(())
    }
}

impl<'n> Position<'n> {
    fn descend(&mut self, name: &'n str) {
        if !self.printed.ends_with('/') {
            self.printed.push('/');
        }
        self.printed.push_str(name);
        self.path.extend(["/", name]);
        self.below.push(name);
    }
}
