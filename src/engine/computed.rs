//! What the disk can tell of a path with a variable, a number or a word in it that is only known at run time.

use super::files::{Inspector, Use, strictest};
use crate::action::{Access, Extent};
use crate::decision::Verdict;
use crate::disk::{FileKind, Probe};
use crate::paths::glob::{self, Glob};
use crate::paths::path;
use crate::text::Slices;
use crate::value::hole;

const MAY_BE_EMPTY: [char; 3] = [hole::INHERITED, hole::WORD, hole::NUMBER];
/// These are short, and may spell a name that the disk has.
const MAY_SPELL: [char; 2] = [hole::WORD, hole::NUMBER];

impl<'a> Inspector<'a> {
    pub(super) fn computed(&self, one: Use<'a>, disk: &Probe<'a>) -> Verdict<'a> {
        let (text, arena) = (one.file.path, self.around.arena);
        let whole = path::absolute(one.directory, text, arena);
        let is_followed = !matches!(one.file.access, Access::Name | Access::Argument | Access::Mention);
        if one.file.access == Access::Read && whole.contains(hole::ANY) && text.contains(hole::is_glob) {
            return self.unknown(one, "its folder is only known at run time");
        } else if !is_followed || whole.contains(|hole| hole == hole::ANY || hole::is_found(hole)) {
            return Verdict::NOTHING_FOUND;
        }
        self.around.budget.spend(256 + 8 * whole.len());
        let leaves_unknown = whole.rfind("/..").is_some_and(|at| hole::within(whole.before(at)));
        let known = if !text.starts_with('/') && one.directory.contains(MAY_BE_EMPTY) {
            let folders = self.spellings(one.directory, "", disk);
            let each = folders.into_iter().chain(self.emptied(one.directory));
            self.on_walk_budget(|| strictest(each.map(|directory| self.word(Use { directory, ..one }))))
        } else {
            self.computed_word(one, disk)
        };
        if !leaves_unknown || whole.contains(hole::INHERITED) {
            return known;
        }
        known.or_stricter(self.word(one.of(path::join(path::resolve("", whole, arena), arena))))
    }

    fn computed_word(&self, one: Use<'a>, disk: &Probe<'a>) -> Verdict<'a> {
        let text = one.file.path;
        // A word alone is seldom a file, and one that is written is seldom an old name. Then only links count.
        let is_new_name = text == hole::text::WORD
            || one.file.access == Access::Write && text.base_name().contains(hole::WORD);
        let is_link = |name: &&'a str| {
            disk.kind(path::absolute(one.directory, name, self.around.arena)) == FileKind::Link
        };
        let names = self
            .spellings(text, one.directory, disk)
            .into_iter()
            .filter(|name| !is_new_name || is_link(name));
        // Without its variable, `$DIR/` would be a walk of the whole disk.
        let walks_all = text.starts_with(MAY_BE_EMPTY) && !matches!(one.file.extent, Extent::Itself);
        let emptied = self.emptied(text).filter(|_| !walks_all).map(|path| self.word(one.of(path)));
        let spelled = self.on_walk_budget(|| strictest(names.map(|name| self.word(one.of(name)))));
        spelled.or_stricter(emptied.unwrap_or(Verdict::NOTHING_FOUND))
    }

    /// The path once its variables are unset and its programs print nothing, if anything is left.
    fn emptied(&self, path: &str) -> Option<&'a str> {
        let rest = Some(path.replace(MAY_BE_EMPTY, ""))
            .filter(|rest| !rest.is_empty() && rest.len() < path.len())?;
        Some(self.around.arena.alloc_str(&rest))
    }

    /// The path with each name on the disk that its numbers and words may spell. What follows them need not exist.
    fn spellings(&self, path: &str, directory: &str, disk: &Probe<'a>) -> Vec<&'a str> {
        let is_new = path.holds(path::TEMP_NAME);
        let Some(last) = path.rfind(MAY_SPELL).filter(|_| !is_new && !path.contains(hole::INHERITED)) else {
            return Vec::new();
        };
        let (start, rest) = path.split_at(last + path.after(last).find('/').unwrap_or(path.len() - last));
        let names = self.on_walk_budget(|| disk.expand(directory, &glob::escape(start), self.around.budget));
        let spelled = names.into_iter().flatten().filter(|name| Glob::of_value(name).overlaps(start));
        spelled.map(|name| &*self.around.arena.alloc_str(&[name, rest].concat())).collect()
    }
}
