//! Pathname expansion, as bash does it with its default options.

use super::{FileKind, Probe};
use crate::limits::{Budget, GLOB_MATCHES};
use crate::paths::glob::{self, Glob};
use crate::paths::path;
use crate::text::Slices;
use crate::value::{UNREADABLE, hole};

impl<'a> Probe<'a> {
    /// An absolute path with each folder that its globs match filled in. What follows them need not exist.
    pub fn fill_folders(&self, path: &str, budget: &Budget) -> Option<Vec<&'a str>> {
        let last = path.rfind(hole::is_glob)?;
        let end = last + path.after(last).find('/').unwrap_or(path.len() - last);
        let folders = self.expand("", &(glob::escape(path.before(end)) + "/"), budget)?;
        let filled =
            |folder: &str| &*self.arena.alloc_str(&[folder.trim_end_matches('/'), path.after(end)].concat());
        Some(folders.into_iter().map(filled).collect())
    }

    /// The paths that a glob matches, each as bash would hand it over. `None` if there are too many to tell.
    pub fn expand(&self, directory: &str, glob: &str, budget: &Budget) -> Option<Vec<&'a str>> {
        let mut matches = vec![""];
        let mut segments = glob.split('/').peekable();
        // Bash drops a match unless the names after the last wildcard exist too.
        let mut is_checked = true;
        while let Some(segment) = segments.next() {
            let (pattern, slash) = (Glob::new(segment), if segments.peek().is_some() { "/" } else { "" });
            let mut next = Vec::new();
            for start in matches {
                let mut add = |name: &str| next.push(&*self.arena.alloc_str(&[start, name, slash].concat()));
                if pattern.is_literal() {
                    add(&pattern.flatten().collect::<String>());
                    continue;
                }
                let takes_dot_files = { pattern }.next() == Some(Some('.'));
                // Dash, and bash before 5.2, let `.*` match the folder itself and the one above.
                [".", ".."]
                    .into_iter()
                    .filter(|name| takes_dot_files && pattern.may_cover(name))
                    .for_each(&mut add);
                // A `..` may follow a folder that the command has yet to make.
                let folder = path::absolute(directory, start, self.arena);
                let real = folder.holds("..").then(|| self.resolve(folder)).flatten();
                self.list(
                    real.map_or(folder, |real| path::join(real.components, self.arena)),
                    &mut |name, kind| {
                        let may_go_on = slash.is_empty() || kind != FileKind::File;
                        if budget.spend(32 + name.len() * segment.len())
                            && may_go_on
                            && (takes_dot_files || !name.starts_with('.'))
                            && pattern.may_cover(name)
                        {
                            add(name);
                        }
                    },
                );
                // A host cannot list a folder whose name is no text.
                if !budget.spend(2000) || folder.contains(UNREADABLE) || next.len() > GLOB_MATCHES {
                    return None;
                }
            }
            (matches, is_checked) = (next, !pattern.is_literal());
        }
        let exists = |found: &&'a str| {
            let kind =
                self.follow(path::absolute(directory, found, self.arena), false).map(|found| found.kind);
            hole::within(found)
                || kind != Some(FileKind::Missing) && !(found.ends_with('/') && kind == Some(FileKind::File))
        };
        Some(matches.into_iter().filter(|found| is_checked || exists(found)).collect())
    }
}
