//! Valves compiled once, and the strictest outcome of a request's actions.

pub(crate) mod compile;
mod documented;
mod hosts;
mod judge;
pub(crate) mod lines;
pub(crate) mod matching;
mod paths;
pub(crate) mod rules;
mod view;

use crate::action::{Action, Effect};
use crate::advice::lint;
use crate::decision::{Decision, ExplainedAction, Explanation, Outcome, Verdict, Why};
use crate::limits::{Budget, TOO_MUCH_WORK};
use crate::pattern::PatternSet;
use crate::request::{Context, Place, Request, ShellState};
use crate::text::{Slices, Utf16Cursor, excerpt};
use crate::trace::{self, Stop, Surroundings};
use crate::valves::{Problem, Severity, Valves};
use bumpalo::Bump;
use judge::Judge;
use matching::Matcher;
use rules::Rules;
use rustc_hash::FxHashSet;
use std::cell::{Cell, OnceCell};

/// Where paths start.
#[derive(Clone, Debug, Default)]
pub struct Places {
    pub workspace: String,
    /// Nobody chose the workspace, so a request's own directory takes its place.
    pub is_workspace_assumed: bool,
    pub home: String,
    /// `$TMPDIR`, if the host has one. `/tmp` always counts.
    pub temp: Option<String>,
    /// Places that hold for every request, such as the valves file.
    pub special: Vec<Place>,
}

pub struct Policy {
    places: Places,
    admin: Rules,
    /// The admin's valves with the user's on top, and the user's alone.
    user: Option<(Rules, Valves)>,
    /// Valves that could not be read at all. They might have denied anything, so everything is denied.
    failures: Vec<Problem>,
    documented_pattern: OnceCell<PatternSet>,
}

/// Sees each action with its verdict.
pub type Observer<'o> = &'o mut dyn FnMut(&Action, &Verdict);

thread_local! {
    static SPARE_ARENA: Cell<Option<Bump>> = const { Cell::new(None) };
}

/// Memory is kept for the next decision, unless this one needed unusually much.
fn with_arena<T>(work: impl FnOnce(&Bump) -> T) -> T {
    const KEPT_BYTES: usize = 256 << 10;
    let mut arena = SPARE_ARENA.take().unwrap_or_default();
    let result = work(&arena);
    arena.reset();
    SPARE_ARENA.set((arena.chunk_capacity() <= KEPT_BYTES).then_some(arena));
    result
}

impl Policy {
    /// Each set of valves is what was read, or why it could not be.
    pub fn new(valves: Result<Valves, String>, user_valves: Result<Valves, String>, places: Places) -> Self {
        let mut failures = Vec::new();
        let mut or_empty = |read: Result<Valves, String>, user: bool| {
            read.unwrap_or_else(|cause| {
                let help = "every request is denied until the valves can be read";
                failures.push(Problem { user, ..Problem::new(Severity::Error, None, cause, help) });
                Valves::default()
            })
        };
        let (valves, own) = (or_empty(valves, false), or_empty(user_valves, true));
        let user = (!own.is_empty()).then(|| (Rules::new(valves.overlaid(&own)), own));
        Self { places, admin: Rules::new(valves), user, failures, documented_pattern: OnceCell::new() }
    }

    /// The same policy with other valves for the admin.
    pub fn with_valves(&self, valves: Valves) -> Self {
        let own = self.user.as_ref().map(|(_, own)| own.clone()).unwrap_or_default();
        Self { failures: self.failures.clone(), ..Self::new(Ok(valves), Ok(own), self.places.clone()) }
    }

    pub fn valves(&self) -> &Valves {
        &self.admin.valves
    }

    /// The admin's valves, and then those with the user's on top. Each must approve a request.
    pub fn layers(&self) -> impl Iterator<Item = &Valves> {
        [&self.admin].into_iter().chain(self.user.as_ref().map(|(rules, _)| rules)).map(|rules| &rules.valves)
    }

    pub fn places(&self) -> &Places {
        &self.places
    }

    /// The problems that are errors. They cost far less to find than the warnings do.
    pub fn errors(&self) -> Vec<Problem> {
        let own = self.user.iter().flat_map(|(merged, own)| lint::user_errors(merged, own));
        self.failures.iter().cloned().chain(lint::errors(&self.admin)).chain(own).collect()
    }

    pub fn problems(&self) -> Vec<Problem> {
        [self.errors(), lint::warnings(&self.admin)].concat()
    }

    pub fn decide(&self, request: &Request, context: &Context) -> Decision {
        self.evaluate(request, context, None).0
    }

    pub fn explain(&self, request: &Request, context: &Context) -> Explanation {
        let subject = request.subject();
        let (mut actions, mut seen, mut cursor) =
            (Vec::new(), FxHashSet::default(), Utf16Cursor::new(subject));
        let mut record = |action: &Action, verdict: &Verdict| {
            let (place, kind) =
                (subject.locate(action.place).unwrap_or(0..subject.len()), action.effect.kind());
            // A loop's body is traced once for each round.
            if seen.insert((place.clone(), action.typed.len(), kind, verdict.outcome as u8, verdict.valve)) {
                let (decision, pattern) = (verdict.decision(action), verdict.line.map(String::from));
                actions.push(ExplainedAction {
                    decision,
                    kind,
                    text: excerpt(action.typed),
                    span: cursor.span(place),
                    pattern,
                    target: None,
                });
            }
        };
        let (decision, shell) = self.evaluate(request, context, Some(&mut record));
        let pattern = self.documented_pattern.get_or_init(|| documented::whole_pattern(&self.admin));
        Explanation {
            decision,
            actions,
            documented_handler: documented::answer(&self.admin, pattern, request),
            shell,
        }
    }

    /// Without an observer, it stops at the first denial.
    pub fn evaluate(
        &self,
        request: &Request,
        context: &Context,
        mut observer: Option<Observer>,
    ) -> (Decision, Option<ShellState>) {
        if let Some(failure) = self.failures.first() {
            let reason =
                format!("the request is denied because the valves cannot be read: {}", failure.message);
            return (
                Decision { outcome: Outcome::Deny, reason: reason.into(), valve: None, rewrite: None },
                context.shell.clone(),
            );
        }
        with_arena(|arena| {
            let budget = &Budget::default();
            let (Places { workspace, home, .. }, disk) = (&self.places, context.disk);
            let directory = context.directory.unwrap_or(workspace);
            let workspace = if self.places.is_workspace_assumed {
                context.workspace.unwrap_or(directory)
            } else {
                workspace
            };
            let judge = |rules| Judge { rules, matcher: Matcher { arena, budget }, workspace, home, disk };
            let (admin, user) = (judge(&self.admin), self.user.as_ref().map(|(rules, _)| judge(rules)));
            let mut decisive: Option<(Verdict, Action)> = None;
            let around = Surroundings { directory, home, disk, shell: context.shell.as_ref(), arena, budget };
            let shell = trace::trace(request, around, &mut |action| {
                let mut verdict = admin.verdict(action);
                if let Some(own) =
                    user.as_ref().map(|user| user.verdict(action)).filter(|own| own.outcome > verdict.outcome)
                {
                    verdict = Verdict { is_from_user: true, ..own };
                }
                // A search that ran out of steps found nothing, which says nothing.
                if budget.is_spent() && !matches!(action.effect, Effect::Unreadable { .. }) {
                    verdict = Verdict::new(Outcome::Deny, Why::NotUnderstood(TOO_MUCH_WORK), None);
                }
                if decisive.as_ref().is_none_or(|(best, _)| verdict.weight() > best.weight()) {
                    decisive = Some((verdict, *action));
                }
                match &mut observer {
                    Some(observe) => observe(action, &verdict),
                    None if verdict.outcome == Outcome::Deny => return Err(Stop),
                    None => {}
                }
                Ok(())
            });
            let nothing = || Decision {
                outcome: Outcome::Allow,
                reason: "the command runs nothing that PERMISSIONS_SHELL_ALLOW_PATTERN governs".into(),
                valve: None,
                rewrite: None,
            };
            (decisive.map_or_else(nothing, |(verdict, action)| verdict.decision(&action)), shell)
        })
    }
}
