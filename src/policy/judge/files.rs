//! The outcome of a read or a write.

use super::{Judge, allowed, free};
use crate::action::{Access, Origin};
use crate::decision::Outcome::Deny;
use crate::decision::{Verdict, Why};
use crate::disk::{Disk, links};
use crate::paths::credentials::{self, Suspicion};
use crate::paths::path;
use crate::policy::matching::Matcher;
use crate::policy::paths::{self, Bases, Reach};
use crate::text::Slices;
use crate::value::hole;
use crate::valves::Valve::{self, *};

/// No longer path can be opened.
const LONGEST_PATH: usize = 4096;

fn unrestricted<'p>(access: Access) -> Verdict<'p> {
    free(match access {
        Access::Change | Access::Remove => {
            "the write follows its program, as PERMISSIONS_DENY_PATHS does not forbid it"
        }
        _ => "the read is not restricted by PERMISSIONS_DENY_PATHS",
    })
}

impl<'p, 'a> Judge<'p, 'a> {
    pub(super) fn file(
        &self,
        directory: &'a str,
        path: &'a str,
        access: Access,
        origin: Origin,
    ) -> Verdict<'p> {
        let (rules, Matcher { arena, budget }) = (self.rules, self.matcher);
        budget.spend(2 * (directory.len() + path.len()));
        let has_globs = rules.is_set(DenyPaths) || access == Access::Write && rules.is_set(WritePaths);
        let may_be_credential = || credentials::may_be_in(path) || credentials::may_be_in(directory);
        if access != Access::Write && !has_globs && self.disk.is_none() && !may_be_credential() {
            return unrestricted(access);
        }
        let base = |path: &'a str| if has_globs { path::resolve("", path, arena) } else { &[] };
        let mut bases = Bases { workspace: base(self.workspace), home: base(self.home) };
        let mut components = path::resolve(directory, path, arena);
        if let Some(verdict) = self.forbidden_file(components, bases, access, origin) {
            return verdict;
        }
        if let Some(disk) = self.disk.filter(|_| path.len() <= LONGEST_PATH && !budget.is_spent()) {
            let follow = |path: &str| self.follow_links(disk, directory, path);
            let base = |path| if has_globs { follow(path) } else { Some(&[][..]) };
            let (Some(real), Some(workspace), Some(home)) =
                (follow(path), base(self.workspace), base(self.home))
            else {
                return Verdict::new(Deny, Why::NotUnderstood("where its links lead cannot be told"), None);
            };
            (components, bases) = (real, Bases { workspace, home });
            if let Some(verdict) = self.forbidden_file(components, bases, access, origin) {
                return verdict;
            }
        }
        let is_computed = || components.iter().any(|name| path::may_climb(name));
        match (access, rules.any_shell.filter(|_| origin != Origin::Request), rules.switch(AllowWrite)) {
            _ if access != Access::Write => unrestricted(access),
            (Access::Write, Some(valve), _) => allowed(valve),
            _ if is_computed() => self.refused(
                Why::Unclear("the file that it writes is only known at run time"),
                self.write_valve(),
            ),
            (_, _, Some(valve)) => allowed(valve),
            _ => match paths::allowing(&rules.write_paths, components, bases, budget) {
                Some(rule) => allowed(WritePaths).by_line(&rule.source),
                None => self.refused(Why::UnmatchedWrite, self.write_valve()),
            },
        }
    }

    /// Where a path really leads, as far as it is known. `None` if the disk cannot tell.
    fn follow_links(&self, disk: &dyn Disk, directory: &str, path: &str) -> Option<&'a [&'a str]> {
        let whole = if path.starts_with('/') { path.into() } else { [directory, "/", path].concat() };
        let known = hole::known_prefix(&whole);
        let known = if known.len() < whole.len() {
            known.before(known.len() - known.base_name().len())
        } else {
            known
        };
        self.matcher.budget.spend(2000);
        let real = [&links::resolve(disk, known)?, "/", whole.after(known.len())].concat();
        Some(path::resolve("", self.matcher.arena.alloc_str(&real), self.matcher.arena))
    }

    fn write_valve(&self) -> Valve {
        self.rules.first_set(&[AllowWrite, WritePaths]).unwrap_or(AllowWrite)
    }

    fn forbidden_file(
        &self,
        path: &[&str],
        bases: Bases,
        access: Access,
        origin: Origin,
    ) -> Option<Verdict<'p>> {
        let (reach, suspicion) = match access {
            Access::Name => (Reach::Possibly, Suspicion::Low),
            Access::Filter => (Reach::Surely, Suspicion::WithDotFiles),
            Access::Remove => (Reach::OrBelow, Suspicion::Usual),
            _ => (Reach::Possibly, Suspicion::Usual),
        };
        let has = |is_wanted: fn(&str) -> bool| path.iter().any(|name| is_wanted(name));
        if self.rules.is_set(DenyPaths)
            && let Some(rule) =
                paths::denying(&self.rules.deny_paths, path, bases, reach, self.matcher.budget)
        {
            let why =
                if reach != Reach::Surely && has(hole::within) { Why::MaybeListed } else { Why::Listed };
            return Some(Verdict::new(Deny, why, DenyPaths).by_line(&rule.source));
        }
        self.broken(&[DenyPaths]).or_else(|| {
            let is_guarded = self.secrets_allowed(origin).is_none() && credentials::is_path(path, suspicion);
            is_guarded.then(|| {
                Verdict::new(
                    Deny,
                    if has(path::is_open) { Why::MaybeCredential } else { Why::Credential },
                    AllowSecrets,
                )
            })
        })
    }
}
