//! What goes with a folder that is deleted or moved away.

use super::files::{Inspector, Use};
use crate::action::{Access, Changes, Search};
use crate::decision::{Outcome, Verdict};
use crate::disk::{FileKind, Reached};
use crate::paths::{path, protected};
use crate::policy::judge::{Target, ask_last};

impl<'a> Inspector<'a> {
    /// What lists and guards have against all that the folder holds.
    pub(super) fn removed_folder(&self, one: Use<'a>, real: &'a [&'a str]) -> Verdict<'a> {
        let (layout, folder) = (self.real_layout(), path::join(real, self.around.arena));
        let (scope, reached) = (self.scope(Access::Remove), Use { is_named: false, ..one });
        let is_own = self.holds_own_files(folder, real);
        let is_guarded = |below: &[&str]| is_own && !below.iter().any(|name| protected::is_generated(name));
        let has_guards = self.unknown(reached, "").outcome != Outcome::Allow;
        let enters = |below: &[&str]| {
            is_guarded(below) && (below.is_empty() || has_guards && below.last() != Some(&".git"))
                || scope.may_reach_into(&[real, below].concat())
        };
        if !enters(&[]) {
            return Verdict::NOTHING_FOUND;
        }
        let judge = |entry: &Reached| {
            let target = Target {
                path: &[real, entry.below].concat(),
                is_folder: entry.kind == FileKind::Directory,
                takes_contents: false,
                // To name a folder of the workspace is to name what lies directly in it.
                is_named: one.is_named && entry.below.len() == 1 && layout.is_in_workspace(real),
                ..one.target(&[], layout)
            };
            let objection = self.judges.objection(&|judge| {
                if is_guarded(entry.below) { judge.objection(&target) } else { judge.listed(&target) }
            });
            let hidden = || self.by_content(&target).or_else(|| self.by_alias(&target));
            let objection = ask_last(objection, || is_guarded(entry.below).then(hidden).flatten());
            let permission =
                || Some(self.judges.verdict(&|judge| judge.permission(&target, one.file.writer)));
            ask_last(objection, permission).unwrap_or(Verdict::NOTHING_FOUND)
        };
        self.walk(reached, reached.of(folder), &Search::EVERYTHING, Changes::None, &enters, &judge)
    }

    /// Dependencies, build output, temporary files and a linked working tree are only copies.
    fn holds_own_files(&self, folder: &'a str, real: &[&str]) -> bool {
        let layout = self.real_layout();
        (layout.is_in_workspace(real) || !layout.is_in_temp(real))
            && !layout.own_part(real).iter().any(|name| protected::is_generated(name))
            && self.around.disk.is_some_and(|disk| !disk.is_linked_tree(folder))
    }
}
