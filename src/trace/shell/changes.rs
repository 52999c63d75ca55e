//! Changes by one part of a command that make another part mean something else than the disk suggests.

use super::Interpreter;
use super::copies::Made;
use super::state::LINKS;
use crate::action::{Access, Changes, Extent, FileUse};
use crate::disk::is_ignore_file;
use crate::paths::glob::Glob;
use crate::paths::{path, protected};
use crate::text::Slices;
use crate::trace::program::Shell;
use crate::trace::{RACE, Surroundings, THROUGH_NEW_LINK, Traced};
use crate::value::hole;

const NEW_NAME: &str = "it may take a name that the same command makes";
const CHECKED_OUT: &str =
    "it may match files that git has just checked out; run this step as a command of its own";
const MOVED: &str = "the working directory was moved; enter it again by its new path";
const REMOVED_LINK: &str = "it may go through a link that the same command removes";
const IN_TRAP: &str = "a trap runs later, when the folder may hold other files";
const OPTION_NAME: &str = "a file that the same command makes would be taken for an option";

#[derive(Clone, Copy)]
struct Checkout<'a> {
    directory: &'a str,
    path: &'a str,
}

#[derive(Default)]
pub struct Hazards<'a> {
    /// How many times the content of a file was used.
    uses: usize,
    /// A job that uses files may still be running.
    has_job: bool,
    /// An earlier part of this pipeline uses files.
    is_in_pipeline: bool,
    /// Later parts of the command run at the same time as this one.
    pub is_beside_later_code: bool,
    /// This part runs at some later time, when any link or file may have been made.
    pub is_in_trap: bool,
    /// A trap has used a path that a later link could lead elsewhere.
    pub has_trap_on_path: bool,
    /// The folders that were moved, and the links that were removed.
    pub moved: Vec<&'a [&'a str]>,
    /// The last names of those links.
    pub removed_links: Vec<&'a str>,
    /// The last names of the patches and archives that were read.
    unpacked: Vec<&'a str>,
    /// A file was made whose name looks like an option.
    pub has_option_name: bool,
    /// One was made whose name falls apart into several words.
    has_odd_name: bool,
    /// The new work trees, which were filled with the files that git tracks.
    checkouts: Vec<Checkout<'a>>,
    /// How many programs fetched a URL or took a download, and the last names of what they may have saved.
    pub fetches: usize,
    pub downloads: &'a [&'a str],
    /// A variable may hold what was fetched.
    holds_download: bool,
}

impl Hazards<'_> {
    /// Grows when a loop's next round could see something new.
    pub fn vagueness(&self) -> usize {
        usize::from(self.has_job)
            + self.checkouts.len().min(1)
            + usize::from(self.has_option_name)
            + usize::from(self.has_odd_name)
            + usize::from(self.holds_download)
            + self.moved.len().min(1)
            + self.downloads.len().min(1)
    }

    pub fn is_racing(&self) -> bool {
        self.has_job || self.is_in_pipeline
    }
}

/// Whether a use takes in files that it does not name, and would follow a link among them.
fn may_follow_unnamed_link(file: &FileUse) -> bool {
    match file.extent {
        _ if file.finder.is_some_and(|finder| finder.search.follows_links) => true,
        Extent::Walk(search) => search.follows_links,
        Extent::Patch { .. } | Extent::Archive { .. } => file.access.writes(),
        Extent::Copy { is_recursive, .. } => is_recursive && !path::has_extension(file.path.base_name()),
        _ => false,
    }
}

/// Whether a use takes in no folder's files, as far as its path tells.
fn is_one_file(file: &FileUse) -> bool {
    matches!(file.extent, Extent::Itself)
        || matches!(file.extent, Extent::Copy { .. } | Extent::Walk(_))
            && path::has_extension(file.path.base_name())
            && !hole::has(file.path, hole::is_file_name)
}

fn may_bring_link(file: &FileUse) -> bool {
    file.access.writes()
        && matches!(
            file.extent,
            Extent::Copy { is_recursive: true, .. } | Extent::Patch { .. } | Extent::Archive { .. }
        )
}

impl<'a> Interpreter<'a, '_, '_> {
    /// For code that goes on running beside the rest of the command.
    pub(super) fn in_background<T>(&mut self, trace: impl FnOnce(&mut Self) -> Traced<T>) -> Traced<T> {
        let Hazards { uses, is_beside_later_code, .. } = self.files.hazards;
        self.files.hazards.is_beside_later_code = true;
        let result = trace(self)?;
        self.files.hazards.is_beside_later_code = is_beside_later_code;
        self.files.hazards.has_job |= self.files.hazards.uses > uses;
        Ok(result)
    }

    /// Follows the parts of a pipeline, which run at the same time. `trace` gets the number of each.
    pub(super) fn side_by_side(
        &mut self,
        count: usize,
        mut trace: impl FnMut(&mut Self, usize) -> Traced,
    ) -> Traced {
        let Hazards { uses, is_in_pipeline, is_beside_later_code, fetches, .. } = self.files.hazards;
        let (mut written, start) = (self.files.written.len(), self.state.now());
        for part in 0..count {
            self.files.hazards.is_in_pipeline |= self.files.hazards.uses > uses;
            self.files.hazards.is_beside_later_code = is_beside_later_code || part + 1 < count;
            trace(self, part)?;
        }
        self.files.hazards.is_in_pipeline = is_in_pipeline;
        let has_fetched = self.files.hazards.fetches > fetches;
        if has_fetched {
            self.sink.spend(16 * self.state.now().saturating_sub(start))?;
            self.files.hazards.holds_download |= self.state.has_made_up_text(start);
            // After `exec`, the output may go to a file that was opened long before.
            written = if self.files.lasting > 0 { 0 } else { written };
        }
        if has_fetched || self.files.hazards.holds_download && self.files.written.len() > written {
            let mut downloads = self.around.list();
            downloads
                .extend(self.files.hazards.downloads.iter().chain(self.files.written.iter().skip(written)));
            self.sink.spend(16 * downloads.len())?;
            self.files.hazards.downloads = downloads.into_bump_slice();
        }
        Ok(())
    }

    pub(super) fn note_link(&mut self, name: &'a str, target: &'a str, typed: &'a str) -> Traced {
        self.files.links.push((name, target));
        self.state.touch(LINKS);
        if self.files.hazards.is_racing() { self.sink.unclear(typed, RACE) } else { Ok(()) }
    }

    /// Reports a use that an earlier change makes unclear, and notes what later changes must mind.
    pub(super) fn check_hazards(&mut self, file: &FileUse<'a>, typed: &'a str) -> Traced {
        let is_taken = file.access == Access::Read || matches!(file.extent, Extent::Copy { .. });
        let has_downloads = !self.files.hazards.downloads.is_empty();
        let takes_download = has_downloads && is_taken && self.site().is_download(file.path.base_name());
        self.files.hazards.has_trap_on_path |= self.files.hazards.is_in_trap && !self.is_clean_up(file);
        if may_bring_link(file) {
            self.state.touch(LINKS);
        }
        let (cause, hazards) = (self.hazard(file), &mut self.files.hazards);
        hazards.fetches += usize::from(takes_download);
        hazards.uses += usize::from(file.access != Access::Name);
        match file.extent {
            Extent::Patch { .. } | Extent::Archive { .. } => hazards.unpacked.push(file.path.base_name()),
            Extent::Checkout => hazards
                .checkouts
                .extend(file.directories.iter().map(|&directory| Checkout { directory, path: file.path })),
            _ => {}
        }
        cause.map_or(Ok(()), |cause| self.sink.unclear(typed, cause))
    }

    fn hazard(&self, file: &FileUse<'a>) -> Option<&'static str> {
        Some(match () {
            () if !self.files.links.is_empty() && may_follow_unnamed_link(file) => THROUGH_NEW_LINK,
            () if self.files.hazards.is_in_trap && !is_one_file(file) => IN_TRAP,
            () if !file.path.starts_with('/') && self.has_lost_its_way(file.directories) => MOVED,
            () if self.climbs_from_removed_link(file) => REMOVED_LINK,
            () if self.may_meet_checked_out_link(file) => THROUGH_NEW_LINK,
            () if file.access.writes() && self.may_take_new_name(file) => NEW_NAME,
            () if self.may_take_checkout(file) => CHECKED_OUT,
            () if file.access == Access::Argument && self.files.hazards.has_option_name => OPTION_NAME,
            () => return None,
        })
    }

    /// Whether a glob or a finder may reach what git has just put there, or a move may take a new work tree along.
    fn may_take_checkout(&self, file: &FileUse<'a>) -> bool {
        if self.files.hazards.checkouts.is_empty() {
            let reads_all = file.access == Access::Read
                && matches!(file.extent, Extent::Itself)
                && file.path.base_name() == hole::text::STAR;
            return self.files.has_changed_repository && self.around.disk.is_some() && reads_all;
        }
        let is_used = file.access == Access::Read || file.access.writes();
        is_used && hole::has(file.path, hole::is_file_name)
            || matches!(file.extent, Extent::Copy { .. })
                && self.has_made(file, file.path, |made| made.is_folder)
    }

    /// Whether the command has moved one of these directories, or a folder above it.
    pub(super) fn has_lost_its_way(&self, directories: &[&str]) -> bool {
        let moved = &self.files.hazards.moved;
        self.around.budget.spend(16 * moved.len() * directories.len());
        let is_moved = |directory: &&str| {
            let directory = path::resolve("", directory, self.around.arena);
            let holds_it =
                |folder: &&[&str]| folder.len() <= directory.len() && path::overlaps(folder, directory);
            moved.iter().filter(|folder| !folder.iter().any(|name| path::is_unbounded(name))).any(holds_it)
        };
        !moved.is_empty() && directories.iter().any(is_moved)
    }

    /// The disk still shows such a link, and so takes a `..` after it to the wrong folder.
    fn climbs_from_removed_link(&self, file: &FileUse) -> bool {
        let links = &self.files.hazards.removed_links;
        let has_link = |path: &&str| {
            !self.around.budget.spend(links.len() * path.len())
                || path::components(path).any(|name| links.contains(&name))
        };
        !links.is_empty()
            && file.path.holds("..")
            && file.directories.iter().chain([&file.path]).any(has_link)
    }

    /// Removing what lies directly in the temporary folder goes through no link that a later step could make.
    fn is_clean_up(&self, file: &FileUse) -> bool {
        // What `mktemp` has made is no link.
        let path = file.path.strip_suffix('/').filter(|path| path.ends_with(hole::WORD)).unwrap_or(file.path);
        let is_at_top =
            |(folder, name): (&str, &str)| [self.around.temp, "/tmp"].contains(&folder) && !name.is_empty();
        matches!(file.access, Access::Name | Access::Argument)
            || file.access == Access::Remove && path.rsplit_once('/').is_some_and(is_at_top)
    }

    /// A new work tree has the same links as the one that it was made from.
    fn may_meet_checked_out_link(&self, file: &FileUse<'a>) -> bool {
        let Surroundings { arena, budget, disk, .. } = *self.around;
        let is_linked = |checkout: &Checkout<'a>, directory: &str| {
            let disk = disk.filter(|_| file.access != Access::Name && budget.spend(4000))?;
            let tree = path::resolve(checkout.directory, checkout.path, arena);
            let below = path::below(path::resolve(directory, file.path, arena), tree)?;
            let top = disk.repository(checkout.directory)?.top;
            let twin = path::resolve(top, arena.alloc_str(&below.join("/")), arena);
            Some(disk.resolve(path::join(twin, arena))?.components != twin)
        };
        self.files.hazards.checkouts.iter().any(|checkout| {
            file.directories.iter().any(|directory| is_linked(checkout, directory) == Some(true))
        })
    }

    /// Whether a finder or a glob may come to a new name that falls apart, or that is protected once it is copied.
    fn may_take_new_name(&self, file: &FileUse) -> bool {
        let is_protected = |name: &&str| !self.around.budget.spend(256) || protected::is_name(name);
        let is_copy = |made: &Made| !self.around.budget.spend(4) || made.origin.is_some();
        let is_copied = file.finder.is_some() && matches!(file.extent, Extent::Copy { .. });
        self.files.hazards.has_odd_name && (file.finder.is_some() || file.splits)
            || is_copied
                && (self.files.written.iter().any(is_protected) || self.files.made.iter().any(is_copy))
    }

    /// Notes the last name of something that was written or removed.
    pub(super) fn note_name(&mut self, name: &'a str, typed: &'a str) -> Traced {
        self.files.written.push(name);
        let hazards = &mut self.files.hazards;
        hazards.has_option_name |= name.starts_with('-');
        // Such a name falls apart when it is passed on, and an ignore file decides what a search finds.
        let is_odd =
            name.bytes().any(|byte| matches!(byte, 0..=b' ' | b'\'' | b'"' | b'\\' | b'*' | b'?' | b'['));
        hazards.has_odd_name |= is_odd;
        if is_odd || is_ignore_file(name) {
            self.files.changes = Changes::Unknown;
        }
        if !hazards.is_racing() {
            return Ok(());
        }
        self.around.budget.spend(hazards.unpacked.len() * name.len());
        let may_be_it = |unpacked: &&str| hole::within(name) || Glob::of_value(unpacked).overlaps(name);
        // A copy that is under way may take a protected name along.
        if hazards.unpacked.iter().any(may_be_it) || hazards.has_job && protected::is_name(name) {
            self.sink.unclear(typed, RACE)
        } else {
            Ok(())
        }
    }
}
