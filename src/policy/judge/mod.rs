//! An outcome for one action: deny lists, ask lists, the guards, what allows, and otherwise a refusal.

mod commands;
mod files;
mod tools;
mod urls;

pub use files::Target;

use super::compile::List;
use super::matching::Matcher;
use super::rules::Rules;
use crate::action::Origin;
use crate::decision::Outcome::{Allow, Ask, Deny};
use crate::decision::{Verdict, Why};
use crate::valves::Valve::{self, *};
use crate::valves::{Role, Scope};

/// One set of valves at work on one request.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub rules: &'a Rules,
    pub matcher: Matcher<'a>,
    /// A valve that approves every command then lifts no guard.
    pub is_confined: bool,
}

fn allowed<'a>(valve: Valve) -> Verdict<'a> {
    Verdict::new(Allow, Why::Allowed, valve)
}

pub fn free<'a>(reason: &'static str) -> Verdict<'a> {
    Verdict::new(Allow, Why::Free(reason), None)
}

fn is_question(verdict: &Verdict) -> bool {
    verdict.outcome == Ask && verdict.valve.is_some_and(|valve| valve.info().role == Role::Asks)
}

/// The first objection, unless that is only an ask list's question. A person's yes to that must not lift a guard,
/// so whatever `rest` objects to takes its place.
pub fn ask_last<'a>(
    first: Option<Verdict<'a>>,
    rest: impl FnOnce() -> Option<Verdict<'a>>,
) -> Option<Verdict<'a>> {
    match first {
        Some(verdict) if is_question(&verdict) => rest().filter(|verdict| verdict.outcome != Allow).or(first),
        _ => first.or_else(rest),
    }
}

/// The first of these objections, with [`ask_last`] between each two.
pub fn first_objection<'a>(mut objections: impl Iterator<Item = Verdict<'a>>) -> Option<Verdict<'a>> {
    let first = objections.next()?;
    ask_last(Some(first), || objections.find(|verdict| !is_question(verdict)))
}

impl<'a> Judge<'a> {
    fn refused(&self, why: Why<'a>, valve: Valve) -> Verdict<'a> {
        Verdict::new(if self.rules.is_set(AskWhenUnmatched) { Ask } else { Deny }, why, valve)
    }

    fn broken(&self, list: Valve) -> Option<Verdict<'a>> {
        self.rules
            .is_broken(list)
            .then(|| Verdict::new(Deny, Why::BrokenList(self.rules.culprit(list)), list))
    }

    /// The denial by a broken list of this scope, or else the strictest verdict that `find` has from a list.
    fn by_lists(
        &self,
        scope: &'a [Scope],
        find: impl Fn(&'a List) -> Option<Verdict<'a>>,
    ) -> Option<Verdict<'a>> {
        let lists = || self.rules.lists(scope);
        lists().find_map(|list| self.broken(list.valve)).or_else(|| lists().find_map(find))
    }

    /// The valve that approves whatever this origin does, if it is a command and one does.
    fn any_shell(&self, origin: Origin) -> Option<Valve> {
        self.rules.any_shell.filter(|_| !self.is_confined && !matches!(origin, Origin::Request))
    }

    pub fn secret(&self, is_sure: bool, origin: Origin) -> Verdict<'a> {
        let lifting = self.rules.switch(AllowSecrets).or(self.any_shell(origin).filter(|_| !is_sure));
        lifting.map_or(Verdict::new(Deny, Why::Credential, AllowSecrets), allowed)
    }
}
