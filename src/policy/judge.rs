//! An outcome for one action: deny lists, ask lists, the guards, what allows, and otherwise a refusal.

use super::matching::{Matcher, stem};
use super::paths::{self, Bases, Reach};
use super::rules::Rules;
use super::view::Spelling;
use crate::action::{Access, Action, Deed, Naming, Need, Origin, Run};
use crate::credentials::{self, Suspicion};
use crate::decision::Outcome::{Allow, Ask, Deny};
use crate::decision::{Verdict, Why};
use crate::hole;
use crate::path::{self, Disk};
use crate::pattern::{Holes, Query};
use crate::text::Slices;
use crate::valves::Valve::{self, *};
use crate::web::{self, Target};

/// The lists that might match inside a command that cannot be seen into.
const SHELL_LISTS: &[Valve] = &[ShellDenyPattern, DenyPaths, UrlDenyHosts, UrlAllowHosts, ShellAskPattern];
/// No longer path can be opened.
const LONGEST_PATH: usize = 4096;

pub struct Judge<'p, 'a> {
    pub rules: &'p Rules,
    pub matcher: Matcher<'a>,
    pub workspace: &'a str,
    pub home: &'a str,
    pub disk: Option<&'a dyn Disk>,
}

fn allowed<'p>(valve: Valve) -> Verdict<'p> {
    Verdict::new(Allow, Why::Allowed, valve)
}

fn free<'p>(reason: &'static str) -> Verdict<'p> {
    Verdict::new(Allow, Why::Free(reason), None)
}

fn unrestricted<'p>(access: Access) -> Verdict<'p> {
    free(match access {
        Access::Change | Access::Remove => {
            "the write follows its program, as PERMISSIONS_DENY_PATHS does not forbid it"
        }
        _ => "the read is not restricted by PERMISSIONS_DENY_PATHS",
    })
}

impl<'p, 'a> Judge<'p, 'a> {
    pub fn verdict(&self, action: &Action<'a>) -> Verdict<'p> {
        let (rules, origin) = (self.rules, action.origin);
        match action.deed {
            Deed::Run(run) => self.run(run, origin),
            Deed::File { path, directories, access } => {
                let directories = if path.byte(0) == b'/' { &[""] } else { directories };
                if let [directory] = directories {
                    return self.file(directory, path, access, origin);
                }
                let verdicts = directories.iter().map(|directory| self.file(directory, path, access, origin));
                verdicts
                    .max_by_key(Verdict::weight)
                    .unwrap_or_else(|| self.refused(Why::Unmatched, DenyPaths))
            }
            Deed::Fetch { url, by, is_git_remote } => self.fetch(url, by, is_git_remote, origin),
            Deed::Tool { name } => self.tool(name),
            Deed::Secret => self
                .secrets_allowed(origin)
                .map_or(Verdict::new(Deny, Why::Credential, AllowSecrets), allowed),
            Deed::Unclear { cause, hides } => self.unclear(cause, hides, origin),
            Deed::Unreadable { cause } => match (rules.first_set(SHELL_LISTS), rules.any_shell) {
                (None, Some(valve)) => allowed(valve),
                (list, any_shell) => Verdict::new(
                    Deny,
                    Why::NotUnderstood(cause),
                    any_shell.and(list).unwrap_or(self.shell_valve()),
                ),
            },
            Deed::Malformed { cause } => Verdict::new(Deny, Why::NotUnderstood(cause), None),
            Deed::Other { is_known } => match (
                rules.is_set(AllowAll),
                rules.first_set(SHELL_LISTS).or(rules.first_set(&[McpDenyPattern])),
            ) {
                (true, Some(list)) if !is_known => {
                    Verdict::new(Deny, Why::NotUnderstood("the kind is unknown"), list)
                }
                (true, _) => allowed(AllowAll),
                (false, _) if is_known => self.refused(Why::Unmatched, AllowAll),
                (false, _) => Verdict::new(Deny, Why::Unclear("the kind is unknown"), AllowAll),
            },
            Deed::NeedsPerson { is_mandatory: false, .. } if rules.is_set(AllowAll) => allowed(AllowAll),
            Deed::NeedsPerson { cause, .. } => Verdict::new(Ask, Why::NeedsPerson(cause), None),
        }
    }

    fn refused(&self, why: Why, valve: Valve) -> Verdict<'p> {
        Verdict::new(if self.rules.is_set(AskWhenUnmatched) { Ask } else { Deny }, why, valve)
    }

    fn broken(&self, lists: &[Valve]) -> Option<Verdict<'p>> {
        lists
            .iter()
            .find(|&&list| self.rules.is_broken(list))
            .map(|&list| Verdict::new(Deny, Why::BrokenList, list))
    }

    /// The valve that an admin would look at for a refused command.
    fn shell_valve(&self) -> Valve {
        self.rules.first_set(&[ShellAllowPattern, AllowReadOnlyShell]).unwrap_or(AllowShell)
    }

    fn secrets_allowed(&self, origin: Origin) -> Option<Valve> {
        self.rules.any_shell.filter(|_| origin != Origin::Request).or(self.rules.switch(AllowSecrets))
    }

    fn run(&self, run: Run<'a>, origin: Origin) -> Verdict<'p> {
        let rules = self.rules;
        if let Some(verdict) = self.broken(&[ShellDenyPattern, ShellAskPattern]) {
            return verdict;
        }
        let own = run.layers.get(run.layer..).unwrap_or_default();
        for (set, outcome, valve) in
            [(&rules.shell_deny, Deny, ShellDenyPattern), (&rules.shell_ask, Ask, ShellAskPattern)]
        {
            if let Some(line) = self.matcher.denying(set, own) {
                let is_computed = own.iter().any(|layer| layer.words.iter().any(|word| word.is_computed));
                let is_sure = !is_computed || self.matcher.allowing(set, own, 0, None).is_some();
                return Verdict::new(outcome, if is_sure { Why::Listed } else { Why::MaybeListed }, valve)
                    .by_line(&line.source);
            }
        }
        let required = match (run.need, rules.any_shell) {
            (_, Some(valve)) => return allowed(valve),
            (Need::Nothing, _) => return free("it needs no approval from PERMISSIONS_SHELL_ALLOW_PATTERN"),
            _ if origin == Origin::Vouched => {
                return free("it is covered by the approval of the program that runs it");
            }
            (Need::PatternOrReadOnly, _) if rules.is_set(AllowReadOnlyShell) => {
                return allowed(AllowReadOnlyShell);
            }
            (Need::Spelling { word, name }, _) => Some(Spelling { layer: run.layer, word, text: stem(name) }),
            _ => None,
        };
        match self.matcher.allowing(&rules.shell_allow, run.layers, run.layer, required) {
            Some(line) => allowed(ShellAllowPattern).by_line(&line.source),
            None if required.is_some() => self.refused(Why::Unspelled, ShellAllowPattern),
            None => self.refused(Why::Unmatched, self.shell_valve()),
        }
    }

    fn unclear(&self, cause: &'static str, hides: bool, origin: Origin) -> Verdict<'p> {
        let list = self.rules.first_set(SHELL_LISTS).filter(|_| hides);
        match (list, self.rules.any_shell) {
            (Some(ShellAskPattern), any_shell)
                if !self.rules.is_broken(ShellAskPattern)
                    && (any_shell.is_some()
                        || origin == Origin::Vouched
                        || self.rules.is_set(AskWhenUnmatched)) =>
            {
                Verdict::new(Ask, Why::Unclear(cause), ShellAskPattern)
            }
            (Some(list), _) => Verdict::new(Deny, Why::Unclear(cause), list),
            (None, Some(valve)) => allowed(valve),
            (None, None) if origin == Origin::Vouched => {
                free("it is covered by the approval of the program that runs it")
            }
            (None, None) => self.refused(Why::Unclear(cause), self.shell_valve()),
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
        let real = [&disk.resolve(known)?, "/", whole.after(known.len())].concat();
        Some(path::resolve("", self.matcher.arena.alloc_str(&real), self.matcher.arena))
    }

    fn file(&self, directory: &'a str, path: &'a str, access: Access, origin: Origin) -> Verdict<'p> {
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

    fn fetch(
        &self,
        url: &'a str,
        by: Option<Naming<'a>>,
        is_git_remote: bool,
        origin: Origin,
    ) -> Verdict<'p> {
        let rules = self.rules;
        let guarded = |what| {
            rules
                .switch(AllowPrivateUrls)
                .is_none()
                .then(|| Verdict::new(Deny, Why::Guarded(what), AllowPrivateUrls))
        };
        let unrestricted = free("the host is not restricted by PERMISSIONS_URL_DENY_HOSTS");
        if let Some(verdict) = self.broken(&[UrlDenyHosts]) {
            return verdict;
        }
        let Some(target) = Target::of(url, origin != Origin::Request) else {
            return match rules.first_set(&[UrlDenyHosts, UrlAllowHosts]) {
                _ if origin == Origin::Request => {
                    Verdict::new(Deny, Why::NotUnderstood("it is no valid URL"), None)
                }
                Some(list) => Verdict::new(Deny, Why::Unclear("its host cannot be told"), list),
                None if hole::within(url) && (is_git_remote || rules.any_shell.is_some()) => unrestricted,
                None => guarded(" has a host that cannot be told").unwrap_or(unrestricted),
            };
        };
        self.matcher.budget.spend(8 * (rules.deny_hosts.len() + rules.allow_hosts.len()));
        if let Some(rule) =
            rules.deny_hosts.iter().find(|rule| target.host.as_ref().is_some_and(|host| rule.denies(host)))
        {
            return Verdict::new(Deny, Why::Listed, UrlDenyHosts).by_line(&rule.source);
        }
        let listing = rules
            .allow_hosts
            .iter()
            .filter(|rule| rule.allows(&target))
            .max_by_key(|rule| rule.is_specific());
        if listing.is_none() && rules.is_set(UrlAllowHosts) {
            return Verdict::new(Deny, Why::Unlisted, UrlAllowHosts);
        }
        let schemes = if is_git_remote { "http https ssh git git+ssh" } else { "http https" };
        let is_lifted =
            || listing.is_some_and(|rule| rule.is_specific()) || by.is_some_and(|by| self.spells_host(by));
        let guard = match &target.host {
            _ if !schemes.lists(&target.scheme) => guarded(" is not an http(s) URL"),
            Some(host) if !web::is_private(host) || is_lifted() => None,
            _ => guarded(" is on a private host"),
        };
        guard.unwrap_or(listing.map_or(unrestricted, |rule| allowed(UrlAllowHosts).by_line(&rule.source)))
    }

    fn spells_host(&self, Naming { layers, word }: Naming<'a>) -> bool {
        let layer = layers.len().saturating_sub(1);
        let url = layers.last().and_then(|layer| layer.words.get(word)).map_or("", |word| word.text);
        let host = web::host_range(url);
        let spelling = Spelling { layer, word, text: url.between(host.start, host.end) };
        !host.is_empty()
            && self.matcher.allowing(&self.rules.shell_allow, layers, layer, Some(spelling)).is_some()
    }

    fn tool(&self, name: &str) -> Verdict<'p> {
        let (rules, budget) = (self.rules, self.matcher.budget);
        if let Some(line) = rules.mcp_deny.find(&Query::new(name, Holes::Some), budget) {
            return Verdict::new(Deny, Why::Listed, McpDenyPattern).by_line(&line.source);
        }
        self.broken(&[McpDenyPattern]).or(rules.switch(AllowMcp).map(allowed)).unwrap_or_else(|| match rules
            .mcp_allow
            .find(&Query::new(name, Holes::Every), budget)
        {
            Some(line) => allowed(McpAllowPattern).by_line(&line.source),
            None => self.refused(Why::Unmatched, rules.first_set(&[McpAllowPattern]).unwrap_or(AllowMcp)),
        })
    }
}
