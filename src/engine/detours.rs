//! What a path comes to besides the file that the disk shows at its end.

use super::files::{Inspector, Use, strictest};
use crate::action::{Access, Extent, FileUse, Run};
use crate::decision::Verdict;
use crate::disk::FileKind;
use crate::paths::glob::Glob;
use crate::paths::{Name, path, protected};
use crate::shell::braces;
use crate::text::Slices;
use crate::trace::{RACE, THROUGH_NEW_LINK};
use bumpalo::collections::Vec as ArenaVec;

impl<'a> Inspector<'a> {
    /// Follows a path step by step, if something on the way could matter.
    pub(super) fn detours(&self, one: Use<'a>) -> Verdict<'a> {
        let (FileUse { path: text, access, extent, .. }, arena) = (one.file, self.around.arena);
        let is_written = access == Access::Write && matches!(extent, Extent::Itself);
        let mut verdict = if is_written { self.own_glob(one) } else { Verdict::NOTHING_FOUND };
        if let Some(disk) = self.around.disk.filter(|_| !text.is_ascii() || !one.directory.is_ascii()) {
            verdict = verdict.or_stricter(self.computed(one, disk));
        }
        let is_odd = text.starts_with("/proc") || text.starts_with("/dev") || text.holds("/..");
        if !is_odd && self.moved_links.borrow().is_empty() {
            return verdict;
        }
        let whole = path::absolute(one.directory, text, arena);
        let (mut reached, mut at, mut is_linked) = (ArenaVec::new_in(arena), 0, false);
        for name in path::components(whole) {
            is_linked |= self.meets_moved_link(one, &reached, false);
            if name == ".." && is_written && at > whole.len() - text.len() {
                verdict = verdict.or_stricter(self.folder_on_the_way(one.of(whole.before(at))));
            }
            at += name.len() + 1;
            // The guards of `ALLOW_SHELL` let an unknown place pass, and these are no unknown ones.
            if matches!(name, "cwd" | "root") && reached.first() == Some(&"proc") {
                let start = if name == "cwd" { one.directory } else { "" };
                let rest = path::resolve(start, whole.after(at).trim_start_matches('/'), arena);
                let real = one.of(path::join(rest, arena));
                return verdict.or_stricter(self.word(real));
            }
            path::push(&mut reached, name);
        }
        let goes_below = match extent {
            Extent::Walk(search) => search.follows_links,
            Extent::Copy { is_recursive, .. } => is_recursive,
            _ => false,
        };
        let follows_last =
            one.file.is_folder || text.ends_with('/') || !matches!(access, Access::Name | Access::Remove);
        is_linked |= follows_last && self.meets_moved_link(one, &reached, goes_below)
            || one.file.finder.is_some() && access != Access::Name && self.meets_moved_link(one, &[], true);
        if is_linked { verdict.or_stricter(self.through_new_link(one)) } else { verdict }
    }

    fn through_new_link(&self, one: Use<'a>) -> Verdict<'a> {
        self.judges.verdict(&|judge| judge.unclear(THROUGH_NEW_LINK, false, one.origin))
    }

    /// A link on the disk may lead to one that the command has made or moved.
    pub(super) fn through_old_link(&self, one: Use<'a>, named: &[&str], real: &[&str]) -> Verdict<'a> {
        let may_be_redirected = (one.file.is_after_link || self.meets_moved_link(one, &[], true))
            && !matches!(one.file.access, Access::Name | Access::Mention)
            && self.around.layout.own_part(named) != self.real_layout().own_part(real)
            && !real.ends_with(named);
        if may_be_redirected { self.through_new_link(one) } else { Verdict::NOTHING_FOUND }
    }

    /// Notes where the command puts a link that it moves or copies, under both names of that place.
    pub(super) fn note_moved_link(&self, one: Use<'a>, path: &'a str) -> Verdict<'a> {
        let whole = path::absolute(one.directory, path, self.around.arena);
        let real = self.around.disk.and_then(|disk| disk.follow(whole, false)).map(|found| found.components);
        let named = path::resolve("", whole, self.around.arena);
        self.moved_links.borrow_mut().extend(
            real.filter(|real| *real != named).into_iter().chain([named]).map(|link| (link, one.file.writer)),
        );
        if !one.file.is_racing {
            return Verdict::NOTHING_FOUND;
        }
        self.judges.verdict(&|judge| judge.unclear(RACE, false, one.origin))
    }

    /// The refusal to fill a folder into which the command has moved or copied a link.
    pub(super) fn fills_linked_folder(&self, folder: Use<'a>) -> Option<Verdict<'a>> {
        let path = path::resolve(folder.directory, folder.file.path, self.around.arena);
        self.meets_moved_link(folder, path, true).then(|| self.through_new_link(folder))
    }

    /// Whether the path may be a link that the command has moved or copied, or with `or_above` may hold one.
    fn meets_moved_link(&self, one: Use, path: &[&str], or_above: bool) -> bool {
        let links = self.moved_links.borrow();
        self.around.budget.spend(8 * links.len());
        // A copy does not go through the links that it makes itself.
        let is_own = |maker: Option<Run>| {
            maker.zip(one.file.writer).is_some_and(|(a, b)| std::ptr::eq(a.layers, b.layers))
        };
        links.iter().filter(|(_, maker)| !is_own(*maker)).any(|(link, _)| {
            (link.len() == path.len() || or_above && link.len() > path.len()) && path::overlaps(link, path)
        })
    }

    /// `mkdir -p` makes a folder that the path leaves again.
    fn folder_on_the_way(&self, one: Use<'a>) -> Verdict<'a> {
        let is_new = match self.around.disk {
            Some(disk) => disk.resolve(one.file.path).is_some_and(|found| found.kind == FileKind::Missing),
            None => one.file.is_folder && !one.file.path.ends_with("./"),
        };
        let folder = Use { file: FileUse { is_folder: true, ..one.file }, ..one };
        if is_new { self.single(folder) } else { Verdict::NOTHING_FOUND }
    }

    /// A formatter expands a quoted glob itself. As with a folder, only the protected files that it aims at count.
    fn own_glob(&self, one: Use<'a>) -> Verdict<'a> {
        let (text, arena) = (one.file.path, self.around.arena);
        if !text.bytes().any(|byte| matches!(byte, b'*' | b'?' | b'{')) {
            return Verdict::NOTHING_FOUND;
        }
        let globs = braces::alternatives(text, arena, self.around.budget).unwrap_or(vec![text]);
        let globs = globs.iter().flat_map(|glob| [(*glob).into(), glob.replace("**/", "")]);
        strictest(globs.filter_map(|glob: String| {
            self.around.budget.spend(256 + 64 * glob.len()).then_some(())?;
            let aim = one.of(arena.alloc_str(&Glob::new(&glob).to_value()));
            let components = path::resolve(one.directory, aim.file.path, arena);
            let name = Name { components, is_folder: false, matches_dot_files: false };
            if glob.len() != text.len() && (glob.holds("..") || glob.starts_with('/')) {
                return Some(self.single(aim));
            }
            protected::find(name, &self.around.layout, false).and_then(|_| self.by_name(aim))
        }))
    }
}
