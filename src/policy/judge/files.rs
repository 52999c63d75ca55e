//! The outcome of a read or a write of one path.

use super::{Judge, allowed, ask_last, free, is_question};
use crate::action::{Access, Origin, Run};
use crate::decision::Outcome::{Allow, Ask, Deny};
use crate::decision::{Advice, Verdict, Why};
use crate::paths::{Layout, Name, credentials, path, protected};
use crate::policy::compile::List;
use crate::policy::paths::{self, PathRule, Reach};
use crate::programs::Wraps;
use crate::request::PlaceKind;
use crate::value::hole;
use crate::valves::Scope;
use crate::valves::Valve::{self, *};

/// One path, with all that is known about its use.
#[derive(Clone, Copy)]
pub struct Target<'t> {
    pub path: &'t [&'t str],
    pub layout: &'t Layout<'t>,
    pub access: Access,
    pub origin: Origin<'t>,
    pub is_folder: bool,
    /// It stands for files under it too, which were not looked at.
    pub takes_contents: bool,
    /// The request names it, and does not merely reach it.
    pub is_named: bool,
    pub may_be_new: bool,
}

impl Target<'_> {
    fn name(&self) -> Name<'_> {
        Name { components: self.path, is_folder: self.is_folder, matches_dot_files: false }
    }

    fn has(&self, is_wanted: fn(char) -> bool) -> bool {
        self.path.iter().any(|name| hole::has(name, is_wanted))
    }

    /// Whether it surely lies in the temporary folder, and apart from the workspace.
    fn is_scratch(&self) -> bool {
        self.layout.is_in_temp(self.path)
            && !self.path.iter().any(|name| path::is_unbounded(name) || path::may_climb(name))
            && !path::overlaps(self.path, self.layout.workspace)
    }

    /// Whether a special place of this kind lies in it.
    fn holds(&self, wanted: PlaceKind) -> bool {
        self.layout
            .special
            .iter()
            .any(|(place, kind)| *kind == wanted && path::below(place, self.path).is_some())
    }

    /// How allow lists compare it: for their globs, and for their exceptions.
    fn reaches(&self) -> (Reach, Reach) {
        let sure = if self.is_folder || self.access == Access::Remove {
            Reach::SurelyAsFolder
        } else {
            Reach::Surely
        };
        (sure, if self.takes_contents { Reach::OrBelow } else { Reach::Possibly })
    }
}

impl<'a> Judge<'a> {
    /// The lists that restrict this access and are set.
    pub fn path_lists(&self, access: Access) -> impl Iterator<Item = &'a List> + use<'a> {
        self.rules.lists(if access.writes() {
            &[Scope::Files, Scope::Writes]
        } else {
            &[Scope::Files, Scope::Reads]
        })
    }

    /// The globs that deny this access or ask about it, without their exceptions.
    pub fn blocking_globs(&self, access: Access) -> impl Iterator<Item = &'a PathRule> + use<'a> {
        self.path_lists(access).flat_map(|list| &list.globs).filter(|rule| !rule.is_exception)
    }

    /// What a list or a guard has against a path. Every name that the path has must pass.
    pub fn objection(&self, target: &Target) -> Option<Verdict<'a>> {
        ask_last(self.listed(target), || match target.layout.place_of(target.path) {
            Some(PlaceKind::Notes) => None,
            Some(PlaceKind::Readable | PlaceKind::Skill) if !target.access.writes() => None,
            Some(PlaceKind::Open) => self.guarded_write(target, None),
            place => self.guarded(target, place).or_else(|| self.guarded_in_any_folder(target)),
        })
    }

    fn guarded(&self, target: &Target, place: Option<PlaceKind>) -> Option<Verdict<'a>> {
        self.guarded_secret(target, place).or_else(|| self.guarded_write(target, place))
    }

    /// `cd - && cat .env` plainly names a credential, though its folder is not known.
    fn guarded_in_any_folder(&self, target: &Target) -> Option<Verdict<'a>> {
        self.any_shell(target.origin)?;
        let names = target.path.get(target.path.iter().rposition(|name| name.contains(hole::ANY))? + 1..)?;
        if names.is_empty() || names.iter().any(|name| hole::within(name)) {
            return None;
        }
        let path = &[target.layout.workspace, &["any folder"], names].concat();
        self.guarded(&Target { path, ..*target }, None)
    }

    pub fn listed(&self, target: &Target) -> Option<Verdict<'a>> {
        let (_, reach) = target.reaches();
        self.path_lists(target.access).filter(|list| list.valve.blocks()).find_map(|list| {
            let (rules, is_for_writes) = (&list.globs, list.valve.info().scope == Scope::Writes);
            let why = || if target.has(hole::is_hole) { Why::MaybeListed } else { Why::Listed };
            let rule = paths::denying(rules, target.path, target.layout, reach, self.matcher.budget);
            // A bare name speaks of the project's files, and not of their copies in the temporary folder.
            let is_tied = |rule: &&PathRule| {
                !rule.is_for_any_depth()
                    && !rule.is_exception
                    && rule.matches(target.path, target.layout, reach)
            };
            let rule = match rule {
                Some(rule) if is_for_writes && rule.is_for_any_depth() && target.is_scratch() => {
                    rules.iter().find(is_tied)
                }
                rule => rule,
            };
            rule.map(|rule| list.verdict(why()).by_line(&rule.source)).or_else(|| self.broken(list.valve))
        })
    }

    /// Under `ALLOW_SHELL`, the guards hold only for what a command plainly names.
    fn is_guarded(&self, target: &Target) -> bool {
        self.any_shell(target.origin).is_none() || target.is_named && !target.has(|one| one == hole::ANY)
    }

    pub fn guards_secrets(&self, target: &Target) -> bool {
        self.rules.switch(AllowSecrets).is_none() && self.is_guarded(target)
    }

    fn guarded_secret(&self, target: &Target, place: Option<PlaceKind>) -> Option<Verdict<'a>> {
        // What belongs to others is guarded however a command comes to it.
        let is_private = matches!(place, Some(PlaceKind::Private | PlaceKind::Readable | PlaceKind::Skill))
            || target.access == Access::Remove && target.holds(PlaceKind::Private) && target.takes_contents;
        if is_private && self.rules.switch(AllowSecrets).is_none() {
            return Some(Verdict::new(Deny, Why::Private, AllowSecrets));
        } else if !self.guards_secrets(target)
            || target.access == Access::Name
            || !(credentials::is_path(target.name(), target.layout)
                || target.access == Access::Read && credentials::is_disk(target.path))
        {
            return None;
        }
        let is_new_env_file = target.access == Access::Write
            && target.may_be_new
            && target.layout.is_in_workspace(target.path)
            && target.path.last().is_some_and(|name| credentials::is_env_file(name) && !hole::within(name));
        Some(match () {
            () if is_new_env_file && self.rules.is_set(AllowCodingShell) => {
                self.refused(Why::Credential, AllowSecrets)
            }
            () if target.has(hole::is_unbounded) => Verdict::new(Deny, Why::MaybeCredential, AllowSecrets),
            () => Verdict::new(Deny, Why::Credential, AllowSecrets),
        })
    }

    fn guarded_write(&self, target: &Target, place: Option<PlaceKind>) -> Option<Verdict<'a>> {
        let Target { path, layout, access, .. } = *target;
        if !access.writes() || self.rules.is_set(AllowAll) || !self.is_guarded(target) {
            return None;
        } else if access == Access::Remove && protected::takes_everything(path, layout) {
            return Some(self.refused(Why::TakesEverything, AllowAll));
        }
        let is_around = |(special, kind): &(&[&str], PlaceKind)| {
            *kind == PlaceKind::Protected && path::below(path, special).is_some()
        };
        let is_in_other_case = |(special, kind): &(&[&str], PlaceKind)| {
            *kind == PlaceKind::Protected
                && special.len() == path.len()
                && special.iter().zip(path).all(|(own, name)| own.eq_ignore_ascii_case(name))
        };
        let is_special = place.is_some() && layout.special.iter().any(is_around)
            || layout.special.iter().any(is_in_other_case);
        let is_parent = target.takes_contents
            && (protected::is_parent(path, layout)
                || access == Access::Remove && target.holds(PlaceKind::Protected));
        let own_name = || path.split_last().map(|(name, _)| std::slice::from_ref(name));
        let names = protected::find(target.name(), layout, access == Access::Remove)
            .or_else(|| own_name().filter(|_| is_parent || is_special))?;
        let lifts = |rule: &PathRule| {
            !rule.is_exception
                && !is_parent
                && rule.writes_out(names)
                && rule.matches(path, layout, target.reaches().0)
        };
        (!self.rules.write_paths.iter().any(lifts)).then(|| self.refused(Why::Protected, WritePaths))
    }

    /// What the allow lists say about the place that a path really leads to. `writer` is the program whose job it is.
    pub fn permission(&self, target: &Target, writer: Option<Run>) -> Verdict<'a> {
        match (target.layout.place_of(target.path), target.access.writes()) {
            (Some(PlaceKind::Notes), _) => free("the agent's own notes need no approval"),
            (Some(PlaceKind::Readable | PlaceKind::Skill), false) => free("the read needs no approval"),
            (_, false) => self.read_permission(target),
            (_, true) => self.write_permission(target, writer),
        }
    }

    fn read_permission(&self, target: &Target) -> Verdict<'a> {
        let (Target { path, layout, access, .. }, rules) = (*target, &self.rules.read_paths);
        if let Some(verdict) = self.broken(ReadPaths) {
            return verdict;
        } else if !self.rules.is_set(ReadPaths) {
            return free("the read is not restricted by PERMISSIONS_DENY_PATHS");
        }
        let reaches =
            if access == Access::Name { (Reach::SurelyAsFolder, Reach::Possibly) } else { target.reaches() };
        // A folder of the workspace may be listed on the way to what may be read.
        let leads_there = |rule: &PathRule| {
            !rule.is_exception
                && (rule.anchored_example(layout).is_none() || rule.matches(path, layout, Reach::OrBelow))
        };
        match paths::deciding(rules, path, layout, reaches, self.matcher.budget) {
            _ if path.iter().any(|name| path::may_climb(name)) => Verdict::new(
                Deny,
                Why::Unclear("the file that it reads is only known at run time"),
                ReadPaths,
            ),
            Some(rule) if !rule.is_exception => allowed(ReadPaths).by_line(&rule.source),
            None if access == Access::Name
                && layout.is_in_workspace(path)
                && rules.iter().any(leads_there) =>
            {
                allowed(ReadPaths)
            }
            Some(rule) => Verdict::new(Deny, Why::Listed, ReadPaths).by_line(&rule.source),
            None => Verdict::new(Deny, Why::Unlisted, ReadPaths)
                .advising(Advice::ReadOnly(self.rules.valves.text(ReadPaths).unwrap_or_default())),
        }
    }

    /// The valve that lets a command write. For a confined user, that holds only in the project.
    fn shell_write(&self, origin: Origin) -> Option<Valve> {
        Self { is_confined: false, ..*self }.any_shell(origin)
    }

    /// Whether this write would be refused wherever it went.
    pub fn allows_no_write(&self, origin: Origin, writer: Option<Run>) -> bool {
        self.rules.first_set(&[AllowAll, WritePaths, AllowWrite]).or(self.shell_write(origin)).is_none()
            && !self.is_covered(origin)
            && !writer.is_some_and(|run| self.is_by_pattern(run))
    }

    fn write_permission(&self, target: &Target, writer: Option<Run>) -> Verdict<'a> {
        let (Target { path, layout, origin, .. }, rules) = (*target, self.rules);
        let is_in_project = || layout.is_in_project(path) && !path.iter().any(|name| path::may_climb(name));
        let by_shell = self.shell_write(origin).filter(|_| !self.is_confined || is_in_project());
        if let Some(valve) = rules.first_set(&[AllowAll]).or(by_shell) {
            return allowed(valve);
        }
        let is_remote = |run: &Run| run.own_layer().is_some_and(|layer| layer.row().wraps == Wraps::Remote);
        if matches!(origin, Origin::Covered(runs) if runs.iter().any(is_remote)) && self.is_covered(origin) {
            return free("the write is on another machine or in a container");
        }
        let valve = rules.first_set(&[WritePaths, AllowWrite]);
        // Where no write valve is set, a pattern for a program whose job is writing stands in for `ALLOW_WRITE`.
        let follows_program = || {
            valve.is_none() && (self.is_covered(origin) || writer.is_some_and(|run| self.is_by_pattern(run)))
        };
        let refused = |why| {
            let globs = rules.valves.text(WritePaths).unwrap_or_default();
            let advice =
                Advice::WriteOnly { in_project: rules.is_set(AllowWrite) || follows_program(), globs };
            self.refused(why, valve.unwrap_or(AllowWrite)).advising(advice)
        };
        match paths::deciding(&rules.write_paths, path, layout, target.reaches(), self.matcher.budget) {
            _ if path.iter().any(|name| path::may_climb(name)) => {
                refused(Why::Unclear("the file that it writes is only known at run time"))
            }
            Some(rule) if rule.is_exception => self.refused(Why::TakenAway, WritePaths).by_line(&rule.source),
            Some(rule) => allowed(WritePaths).by_line(&rule.source),
            None if rules.is_set(AllowWrite) && layout.is_in_project(path) => allowed(AllowWrite),
            None if follows_program() && layout.is_in_project(path) => {
                free("the write follows its program, as PERMISSIONS_DENY_PATHS does not forbid it")
            }
            None => refused(Why::UnmatchedWrite),
        }
    }

    /// The outcome where the disk could not show what a call reaches. `None` if nothing would have been guarded there.
    pub fn unknown_reach(&self, target: &Target, cause: &'static str) -> Option<Verdict<'a>> {
        let guard = match target.access {
            Access::Write | Access::Remove => Some(self.rules.first_set(&[WritePaths]).unwrap_or(AllowWrite))
                .filter(|_| self.is_guarded(target) && !self.rules.is_set(AllowAll)),
            Access::Read | Access::Mention => Some(AllowSecrets).filter(|_| self.guards_secrets(target)),
            Access::Name | Access::Argument => None,
        };
        let listed = self.path_lists(target.access).next().map(|list| self.may_reach(list, cause));
        ask_last(listed, || guard.map(|guard| self.refused(Why::UnknownReach(cause), guard)))
    }

    fn may_reach(&self, list: &List, cause: &'static str) -> Verdict<'a> {
        let why = Why::UnknownReach(cause);
        if list.outcome == Ask { list.verdict(why) } else { self.refused(why, list.valve) }
    }

    /// The outcome of a build in a folder that this valve lists, if it is a list for writes alone.
    pub fn build_in_folder_of(&self, valve: Valve) -> Option<Verdict<'a>> {
        let list = self.rules.lists(&[Scope::Writes]).find(|list| list.valve == valve)?;
        Some(self.may_reach(list, "it works in a read-only folder, and may write there"))
    }

    /// The outcome where a file's name is, or may be, an option of a program that has risky ones.
    pub fn name_as_option(&self, origin: Origin, is_sure: bool) -> Verdict<'a> {
        match is_sure {
            true => self.unclear("a file's name would be taken for an option", false, origin),
            false if self.rules.is_set(AllowCodingShell) => allowed(AllowCodingShell),
            false => self.unclear(
                "it is only known at run time, and could be an option that writes or runs code",
                false,
                origin,
            ),
        }
    }

    /// Git obeys the `config` of a bare repository, so one that the agent may write runs any code.
    pub fn bare_repository(&self, config: &Target) -> Option<Verdict<'a>> {
        let is_writable = self.objection(config).is_none_or(|verdict| is_question(&verdict))
            && self.write_permission(config, None).outcome == Allow;
        is_writable.then(|| {
            self.unclear("git would obey a bare repository that the agent may write", false, config.origin)
        })
    }
}
