//! An outcome for one action: deny lists, ask lists, the guards, what allows, and otherwise a refusal.

mod files;
mod urls;

use super::matching::{Matcher, has_word, stem};
use super::rules::Rules;
use super::view::Spelling;
use crate::action::{Action, Approval, Effect, Origin, Run};
use crate::decision::Outcome::{Allow, Ask, Deny};
use crate::decision::{Verdict, Why};
use crate::disk::Disk;
use crate::pattern::{Holes, Query};
use crate::text::Slices;
use crate::valves::Valve::{self, *};

/// The lists that might match inside a command that cannot be seen into.
const SHELL_LISTS: &[Valve] = &[ShellDenyPattern, DenyPaths, UrlDenyHosts, UrlAllowHosts, ShellAskPattern];

const VOUCHED: &str = "it is covered by the approval of the program that runs it";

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

impl<'p, 'a> Judge<'p, 'a> {
    pub fn verdict(&self, action: &Action<'a>) -> Verdict<'p> {
        let (rules, origin) = (self.rules, action.origin);
        match action.effect {
            Effect::Run(run) => self.run(run, origin),
            Effect::File { path, directories, access } => {
                let directories = if path.byte(0) == b'/' { &[""] } else { directories };
                if let [directory] = directories {
                    return self.file(directory, path, access, origin);
                }
                let verdicts = directories.iter().map(|directory| self.file(directory, path, access, origin));
                verdicts
                    .max_by_key(Verdict::weight)
                    .unwrap_or_else(|| self.refused(Why::Unmatched, DenyPaths))
            }
            Effect::Fetch { url, by, is_git_remote } => self.fetch(url, by, is_git_remote, origin),
            Effect::Tool { name } => self.tool(name),
            Effect::Secret => self
                .secrets_allowed(origin)
                .map_or(Verdict::new(Deny, Why::Credential, AllowSecrets), allowed),
            Effect::Unclear { cause, hides } => self.unclear(cause, hides, origin),
            Effect::Unreadable { cause } => match (rules.first_set(SHELL_LISTS), rules.any_shell) {
                (None, Some(valve)) => allowed(valve),
                (list, any_shell) => Verdict::new(
                    Deny,
                    Why::NotUnderstood(cause),
                    any_shell.and(list).unwrap_or(self.shell_valve()),
                ),
            },
            Effect::Malformed { cause } => Verdict::new(Deny, Why::NotUnderstood(cause), None),
            Effect::Other { is_known } => match (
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
            Effect::NeedsPerson { is_mandatory: false, .. } if rules.is_set(AllowAll) => allowed(AllowAll),
            Effect::NeedsPerson { cause, .. } => Verdict::new(Ask, Why::NeedsPerson(cause), None),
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
                let is_computed = has_word(own, |word| word.is_computed);
                let is_sure = !is_computed || self.matcher.allowing(set, own, 0, None).is_some();
                return Verdict::new(outcome, if is_sure { Why::Listed } else { Why::MaybeListed }, valve)
                    .by_line(&line.source);
            }
        }
        let required = match (run.need, rules.any_shell) {
            (_, Some(valve)) => return allowed(valve),
            (Approval::Nothing, _) => {
                return free("it needs no approval from PERMISSIONS_SHELL_ALLOW_PATTERN");
            }
            _ if origin == Origin::Vouched => {
                return free(VOUCHED);
            }
            (Approval::PatternOrReadOnly, _) if rules.is_set(AllowReadOnlyShell) => {
                return allowed(AllowReadOnlyShell);
            }
            (Approval::Spelling { word, name }, _) => {
                Some(Spelling { layer: run.layer, word, text: stem(name) })
            }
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
            (None, None) if origin == Origin::Vouched => free(VOUCHED),
            (None, None) => self.refused(Why::Unclear(cause), self.shell_valve()),
        }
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
