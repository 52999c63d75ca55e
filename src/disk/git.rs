//! What a repository says about itself: where it is, and which files it tracks.

use super::{FileKind, Probe};
use crate::limits::GIT_INDEX_BYTES;
use crate::paths::path;
use crate::value::hole;

/// The bytes of an index entry before its flags: ten numbers and a SHA-1.
const ENTRY_HEAD: usize = 60;
const EXTENDED_FLAG: u16 = 0x4000;

#[derive(Clone, Copy)]
pub struct Repository<'a> {
    /// The top of the working tree, or a bare repository's own folder.
    pub top: &'a str,
    pub is_bare: bool,
}

impl<'a> Probe<'a> {
    /// The repository that git finds from a directory.
    pub fn repository(&self, directory: &'a str) -> Option<Repository<'a>> {
        let components = self.resolve(directory).filter(|_| !hole::within(directory))?.components;
        (0..=components.len()).rev().find_map(|length| {
            let top = path::join(components.get(..length)?, self.arena);
            let has = |name| self.kind(path::absolute(top, name, self.arena)) != FileKind::Missing;
            // An empty `.git` folder is no repository, and git looks past it.
            let is_work_tree = has(".git/HEAD") || self.git_marker(top) == FileKind::File;
            (is_work_tree || has("HEAD")).then_some(Repository { top, is_bare: !is_work_tree })
        })
    }

    /// What a folder's `.git` is: a folder in a repository, and a file in a submodule or a linked working tree.
    pub fn git_marker(&self, folder: &str) -> FileKind {
        self.kind(path::absolute(folder, ".git", self.arena))
    }

    /// A repository's own folder, which a linked working tree points to.
    pub(super) fn git_folder(&self, repository: Repository<'a>) -> Option<&'a str> {
        let own = path::absolute(repository.top, ".git", self.arena);
        let Some(pointer) = self.read(own, 4096) else { return Some(own) };
        let text = self.arena.alloc_str(&String::from_utf8_lossy(&pointer));
        Some(path::absolute(repository.top, text.strip_prefix("gitdir:")?.trim(), self.arena))
    }

    /// The folder that all working trees of a repository share.
    pub(super) fn common_folder(&self, own: &'a str) -> &'a str {
        self.read(path::absolute(own, "commondir", self.arena), 4096).map_or(own, |text| {
            path::absolute(own, self.arena.alloc_str(String::from_utf8_lossy(&text).trim()), self.arena)
        })
    }

    /// Whether a name may resolve to a ref in one of these places, or to one that is written out and no branch.
    pub fn may_have_ref(&self, directory: &'a str, places: &str, name: &str) -> bool {
        let names = places.split(' ').chain([""]).map(|place| [place, name].concat());
        self.may_have_any(directory, &mut names.filter(|full| !full.starts_with("refs/heads/")))
    }

    /// Whether `git checkout` may take the name for a branch.
    pub fn may_have_branch(&self, directory: &'a str, name: &str) -> bool {
        let places = ["refs/heads/", "refs/remotes/origin/"];
        self.may_have_any(directory, &mut places.iter().map(|place| [place, name].concat()))
    }

    fn may_have_any(&self, directory: &'a str, mut refs: &mut dyn Iterator<Item = String>) -> bool {
        let Some(repository) = self.repository(directory) else { return hole::within(directory) };
        let Some(own) = self.git_folder(repository).filter(|_| !repository.is_bare) else { return true };
        let common = self.common_folder(own);
        let has = |folder: &str, name: &str| {
            self.kind(self.arena.alloc_str(&[folder, "/", name].concat())) != FileKind::Missing
        };
        let packed =
            self.read(path::absolute(common, "packed-refs", self.arena), GIT_INDEX_BYTES).unwrap_or_default();
        let may_exist = |full: String| {
            has(own, &full)
                || has(common, &full)
                || full.starts_with("worktrees/")
                || full.starts_with("main-worktree/")
                || memchr::memmem::find(&packed, [" ", &full, "\n"].concat().as_bytes()).is_some()
        };
        has(common, "reftable") || Iterator::any(&mut refs, may_exist)
    }

    /// Whether a folder is one of a repository's further working trees, and not a submodule.
    pub fn is_linked_tree(&self, top: &'a str) -> bool {
        let own = self.git_folder(Repository { top, is_bare: false });
        own.is_some_and(|own| own.rsplit('/').nth(1) == Some("worktrees"))
    }

    /// The paths in the index, from the top. `None` if it cannot be read.
    pub fn tracked(&self, repository: Repository<'a>) -> Option<Vec<String>> {
        let folder = self.git_folder(repository)?;
        let index = &*self.arena.alloc_str(&[folder, "/index"].concat());
        if self.kind(index) == FileKind::Missing && !repository.is_bare {
            return Some(Vec::new());
        }
        index_paths(&self.read(index, GIT_INDEX_BYTES)?)
    }
}

fn number<const BYTES: usize>(rest: &mut &[u8]) -> Option<[u8; BYTES]> {
    rest.split_off(..BYTES)?.try_into().ok()
}

/// Reads versions 2 to 4 of git's index. One that is split or sparse does not list every file.
fn index_paths(mut rest: &[u8]) -> Option<Vec<String>> {
    rest.split_off(..4).filter(|magic| *magic == b"DIRC")?;
    let (version, count) = (u32::from_be_bytes(number(&mut rest)?), u32::from_be_bytes(number(&mut rest)?));
    let (mut paths, mut name) = (Vec::new(), Vec::new());
    for _ in 0..count {
        let start = rest.len();
        rest.split_off(..ENTRY_HEAD)?;
        let flags = u16::from_be_bytes(number(&mut rest)?);
        rest.split_off(..if flags & EXTENDED_FLAG == 0 { 0 } else { 2 })?;
        // Version 4 says how much of the previous name to drop.
        let dropped = if version == 4 { offset_number(&mut rest)? } else { name.len() };
        name.truncate(name.len().checked_sub(dropped)?);
        name.extend(rest.split_off(..memchr::memchr(0, rest)?)?);
        rest.split_off(..if version == 4 { 1 } else { 8 - (start - rest.len()) % 8 })?;
        // The flags hold the name's length, which goes wrong if hashes have another size.
        if name.is_empty() || name.ends_with(b"/") || usize::from(flags & 0xfff) != name.len().min(0xfff) {
            return None;
        }
        paths.push(String::from_utf8_lossy(&name).into_owned());
    }
    memchr::memmem::find(rest, b"link\0\0").is_none().then_some(paths)
}

fn offset_number(rest: &mut &[u8]) -> Option<usize> {
    let mut value = 0_usize;
    loop {
        let byte = *rest.split_off_first()?;
        value = value.checked_mul(128)?.checked_add(usize::from(byte & 0x7f))?;
        if byte < 0x80 {
            return Some(value);
        }
        value += 1;
    }
}
