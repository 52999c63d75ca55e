//! Following links.

use super::{Disk, FileKind};
use crate::paths::{path, windows};
use crate::value::{self, UNREADABLE, hole};
use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;
use std::cell::RefCell;

/// Linux gives up on a path after this many links.
const MOST_LINKS: usize = 40;
/// No longer path or name can be opened.
const LONGEST_PATH: usize = 4096;
const LONGEST_NAME: usize = 1024;
/// The folders whose kind is remembered. The paths of one command mostly share their first ones.
const REMEMBERED: usize = 32;

/// The disk, for the length of one decision.
pub struct Probe<'a> {
    disk: &'a dyn Disk,
    pub(super) arena: &'a Bump,
    seen: RefCell<ArenaVec<'a, (&'a str, FileKind)>>,
}

/// Where a path leads.
#[derive(Clone, Copy)]
pub struct Resolved<'a> {
    pub components: &'a [&'a str],
    /// `Unknown` past a hole.
    pub kind: FileKind,
}

impl<'a> Probe<'a> {
    pub fn new(disk: &'a dyn Disk, arena: &'a Bump) -> Self {
        Self { disk, arena, seen: RefCell::new(ArenaVec::new_in(arena)) }
    }

    pub fn kind(&self, path: &'a str) -> FileKind {
        if let Some(&(_, kind)) = self.seen.borrow().iter().find(|(seen, _)| *seen == path) {
            return kind;
        }
        let (kind, mut seen) = (self.disk.kind(windows::to_native(path)), self.seen.borrow_mut());
        if seen.len() < REMEMBERED {
            seen.push((path, kind));
        }
        kind
    }

    /// Each name comes as a value.
    pub fn list(&self, path: &str, visit: &mut dyn FnMut(&str, FileKind)) -> bool {
        !path.contains(UNREADABLE)
            && self.disk.list(windows::to_native(path), &mut |name, kind| {
                visit(value::from_input(name, self.arena), kind)
            })
    }

    pub fn read(&self, path: &str, limit: usize) -> Option<Vec<u8>> {
        self.disk.read(windows::to_native(path), limit)
    }

    /// Follows every link in an absolute path, also if its end does not exist yet. `None` if that cannot be told.
    pub fn resolve(&self, path: &'a str) -> Option<Resolved<'a>> {
        self.follow(path, true)
    }

    /// Whether an absolute path leads to a folder.
    pub fn is_folder(&self, path: &'a str) -> bool {
        self.resolve(path).is_some_and(|found| found.kind == FileKind::Directory)
    }

    /// With `follows_last` off, a link at the end stays, as it does for `rm`.
    pub fn follow(&self, path: &'a str, follows_last: bool) -> Option<Resolved<'a>> {
        let mut ahead = ArenaVec::with_capacity_in(8, self.arena);
        ahead.extend(path::components(path).chain(path.ends_with('/').then_some("")));
        ahead.reverse();
        let mut reached = ArenaVec::with_capacity_in(8, self.arena);
        let (mut kind, mut links) = (FileKind::Directory, 0);
        let mut is_probed = path.len() <= LONGEST_PATH;
        while let Some(name) = ahead.pop() {
            path::push(&mut reached, name);
            is_probed &= !hole::within(name)
                && name.len() <= LONGEST_NAME
                && reached.first() != Some(&hole::text::ANY);
            // What the host sees under `/proc/self` is its own, and not the command's.
            if !is_probed || reached.first() == Some(&"proc") {
                kind = FileKind::Unknown;
                continue;
            } else if name.contains(UNREADABLE) {
                return None;
            } else if matches!(name, "" | ".") || kind == FileKind::Missing && name != ".." {
                continue;
            }
            let here = path::join(&reached, self.arena);
            kind = self.kind(here);
            if kind == FileKind::Link && links < MOST_LINKS && (follows_last || !ahead.is_empty()) {
                let target = self.target_of(here)?;
                reached.truncate(if target.starts_with('/') { 0 } else { reached.len() - 1 });
                ahead.extend(target.rsplit('/'));
                (kind, links) = (FileKind::Directory, links + 1);
            }
        }
        Some(Resolved { components: reached.into_bump_slice(), kind })
    }

    fn target_of(&self, link: &str) -> Option<&'a str> {
        let target = self.disk.link_target(windows::to_native(link))?;
        let is_windows = windows::to_native(link).len() < link.len();
        let target = if is_windows { windows::to_posix(&target) } else { target };
        Some(value::from_input(self.arena.alloc_str(&target), self.arena))
    }
}

/// Where a path leads, also if its end does not exist yet. `None` if that cannot be told.
pub fn resolve(disk: &dyn Disk, path: &str) -> Option<String> {
    let arena = Bump::new();
    Some(path::join(Probe::new(disk, &arena).resolve(path)?.components, &arena).into())
}
