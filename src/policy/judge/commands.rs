//! The outcome of running a program, and of shell text that cannot be seen into.

use super::{Judge, allowed, free};
use crate::action::{Origin, Run};
use crate::decision::Outcome::Deny;
use crate::decision::{Verdict, Why};
use crate::pattern::Pattern;
use crate::policy::matching::{has_word, stem};
use crate::policy::view::Literal;
use crate::programs::Tier;
use crate::valves::Scope;
use crate::valves::Valve::{self, *};

const COVERED: &str = "it is covered by the approval of the program that runs it";

impl<'a> Judge<'a> {
    pub fn run(&self, run: Run<'a>, origin: Origin) -> Verdict<'a> {
        self.listed_command(run).unwrap_or_else(|| self.approval(run, origin))
    }

    fn listed_command(&self, run: Run) -> Option<Verdict<'a>> {
        let own = run.layers.get(run.layer..).unwrap_or_default();
        self.by_lists(&[Scope::Commands], |list| {
            let line = self.matcher.denying(&list.patterns, own)?;
            let is_sure = !has_word(own, |word| word.is_computed)
                || self.matcher.allowing(&list.patterns, own, 0, None).is_some();
            Some(list.verdict(if is_sure { Why::Listed } else { Why::MaybeListed }).by_line(&line.source))
        })
    }

    fn approval(&self, run: Run<'a>, origin: Origin) -> Verdict<'a> {
        let (rules, approval) = (self.rules, run.approval);
        let switch = match approval.tier {
            Tier::Free | Tier::ReadOnly => rules.first_set(&[AllowReadOnlyShell, AllowCodingShell]),
            Tier::Coding => rules.first_set(&[AllowCodingShell]),
            Tier::Pattern => None,
        };
        if approval.tier == Tier::Free && rules.any_shell.is_none() {
            return free("it needs no approval from PERMISSIONS_SHELL_ALLOW_PATTERN");
        } else if let Some(valve) = rules.any_shell.or(switch) {
            return allowed(valve);
        } else if self.is_covered(origin) {
            return free(COVERED);
        }
        match self.approving_line(run).or_else(|| self.approving_line(approval.alternative?)) {
            Some(line) => allowed(ShellAllowPattern).by_line(&line.source),
            None if approval.written_out.is_some() => self.refused(Why::NotWrittenOut, ShellAllowPattern),
            None => {
                let has_switch = rules.first_set(&[AllowReadOnlyShell, AllowCodingShell]).is_some();
                self.refused(Why::Unmatched(approval.cause.filter(|_| has_switch)), self.shell_valve())
            }
        }
    }

    fn approving_line(&self, run: Run) -> Option<&'a Pattern> {
        let literal =
            run.approval.written_out.map(|(word, text)| Literal { layer: run.layer, word, text: stem(text) });
        self.matcher.allowing(&self.rules.shell_allow, run.layers, run.layer, literal)
    }

    /// Whether a run that is not read-only has its approval, if it has one at all, from a pattern.
    pub(super) fn is_by_pattern(&self, run: Run) -> bool {
        !self.rules.is_set(AllowCodingShell) || self.approving_line(run).is_some()
    }

    /// The `coding` switch approves `uv run` only together with what that runs, but a pattern covers both.
    pub(super) fn is_covered(&self, origin: Origin) -> bool {
        match origin {
            Origin::Request | Origin::Shell => false,
            Origin::Covered(runs) => runs.iter().any(|&run| self.is_by_pattern(run)),
            Origin::Screened => true,
        }
    }

    /// The valve that an admin would look at for a refused command.
    fn shell_valve(&self) -> Valve {
        self.rules.first_set(&[ShellAllowPattern, AllowCodingShell, AllowReadOnlyShell]).unwrap_or(AllowShell)
    }

    pub fn unclear(&self, cause: &'static str, hides: bool, origin: Origin) -> Verdict<'a> {
        let (rules, is_covered) = (self.rules, self.is_covered(origin));
        let would_pass = rules.any_shell.is_some() || is_covered || rules.is_set(AskWhenUnmatched);
        match (rules.lists(Scope::SHELL).next().filter(|_| hides), rules.any_shell) {
            (Some(list), _) if would_pass => list.verdict(Why::Unclear(cause)),
            (Some(list), _) => Verdict::new(Deny, Why::Unclear(cause), list.valve),
            (None, Some(valve)) => allowed(valve),
            (None, None) if is_covered => free(COVERED),
            (None, None) => self.refused(Why::Unclear(cause), self.shell_valve()),
        }
    }

    pub fn unreadable(&self, cause: &'static str) -> Verdict<'a> {
        match (self.rules.lists(Scope::SHELL).next().map(|list| list.valve), self.rules.any_shell) {
            (None, Some(valve)) => allowed(valve),
            (list, any_shell) => Verdict::new(
                Deny,
                Why::NotUnderstood(cause),
                any_shell.and(list).unwrap_or(self.shell_valve()),
            ),
        }
    }
}
