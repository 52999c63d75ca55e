//! Runs one request through the engine: its actions, the paths that they come to, and the strictest outcome.

mod aliases;
mod computed;
mod confinement;
mod copies;
mod detours;
mod explain;
mod files;
mod folders;
mod found;
mod guess;
mod listings;
mod removal;
mod revisions;
mod rewrite;
mod scope;
mod surroundings;

use crate::action::{Action, Effect};
use crate::decision::{Decision, Outcome, Verdict, Why};
use crate::disk::Probe;
use crate::limits::{Budget, TOO_MUCH_WORK};
use crate::policy::Policy;
use crate::policy::judge::Judge;
use crate::policy::matching::Matcher;
use crate::request::{Context, Request, ShellState};
use crate::trace::{self, Stop, Surroundings};
use bumpalo::Bump;
use files::Inspector;
use std::cell::Cell;

/// Sees each action with its verdict.
pub type Observer<'o> = &'o mut dyn FnMut(&Action, &Verdict, &Surroundings);

/// The admin's valves, and the user's own if there are any. Each must approve.
#[derive(Clone, Copy)]
struct Judges<'a> {
    admin: Judge<'a>,
    user: Option<Judge<'a>>,
}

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

impl<'a> Judges<'a> {
    fn each(&self) -> impl Iterator<Item = &Judge<'a>> {
        [&self.admin].into_iter().chain(&self.user)
    }

    /// The stricter of their answers, where `None` is no objection.
    fn objection(&self, ask: &dyn Fn(&Judge<'a>) -> Option<Verdict<'a>>) -> Option<Verdict<'a>> {
        let admin = ask(&self.admin);
        let is_stricter = |own: &Verdict| own.outcome > admin.map_or(Outcome::Allow, |admin| admin.outcome);
        let own = self.user.as_ref().and_then(ask).filter(is_stricter);
        own.map(|own| Verdict { is_from_user: true, ..own }).or(admin)
    }

    fn verdict(&self, ask: &dyn Fn(&Judge<'a>) -> Verdict<'a>) -> Verdict<'a> {
        let admin = ask(&self.admin);
        let own = self.user.as_ref().map(ask).filter(|own| own.outcome > admin.outcome);
        own.map_or(admin, |own| Verdict { is_from_user: true, ..own })
    }
}

fn verdict<'a>(action: &Action<'a>, inspector: &Inspector<'a>) -> Verdict<'a> {
    let (judges, origin) = (&inspector.judges, action.origin);
    match action.effect {
        Effect::Run(run) => inspector
            .foreign_processes(run)
            .unwrap_or_else(|| judges.verdict(&|judge| judge.run(run, origin))),
        Effect::File(file) => inspector.file(file, origin),
        Effect::Repository(directories) => inspector.repository(directories, origin),
        Effect::Revision(revision) => inspector.revision(revision, origin),
        Effect::Fetch { url, source, is_git_remote } => {
            judges.verdict(&|judge| judge.fetch(url, source, is_git_remote, origin))
        }
        Effect::Tool(tool) => judges.verdict(&|judge| judge.tool(tool)),
        Effect::Secret { is_sure } => judges.verdict(&|judge| judge.secret(is_sure, origin)),
        Effect::Unclear { cause, hides } => judges.verdict(&|judge| judge.unclear(cause, hides, origin)),
        Effect::Unreadable { cause } => judges.verdict(&|judge| judge.unreadable(cause)),
        Effect::Malformed { cause } => Verdict::new(Outcome::Deny, Why::NotUnderstood(cause), None),
        Effect::NeedsPerson { cause } => Verdict::new(Outcome::Ask, Why::NeedsPerson(cause), None),
    }
}

impl Policy {
    pub fn decide(&self, request: &Request, context: &Context) -> Decision {
        self.evaluate(request, context, None).0
    }

    /// Without an observer, it stops at the first denial. It also gives the state that a lasting shell is left in.
    pub fn evaluate(
        &self,
        request: &Request,
        context: &Context,
        mut observer: Option<Observer>,
    ) -> (Decision, Option<ShellState>) {
        if let Some(cause) = self.failure() {
            let reason = format!("the request is denied because {cause}");
            return (Decision::new(Outcome::Deny, reason), context.shell.clone());
        }
        with_arena(|arena| {
            let (budget, disk) =
                (&Budget::default(), context.disk.map(|disk| &*arena.alloc(Probe::new(disk, arena))));
            let around = &surroundings::of(self, context, request.subject(), disk, arena, budget);
            let judge =
                |rules| Judge { rules, matcher: Matcher { arena, budget }, is_confined: context.is_confined };
            let (admin, user) = self.rules();
            let inspector = Inspector::new(
                Judges { admin: judge(admin), user: user.map(judge) },
                around,
                context.can_rewrite,
            );
            let mut decisive: Option<(Verdict, Action)> = None;
            let shell = trace::trace(request, around, &mut |action| {
                let mut verdict = verdict(action, &inspector);
                if context.is_confined {
                    verdict = inspector.confined(action, verdict);
                }
                // A search that ran out of steps found nothing, which says nothing.
                if budget.is_spent() && !matches!(action.effect, Effect::Unreadable { .. }) {
                    verdict = Verdict::new(Outcome::Deny, Why::NotUnderstood(TOO_MUCH_WORK), None);
                }
                if decisive.as_ref().is_none_or(|(best, _)| verdict.weight() > best.weight()) {
                    decisive = Some((verdict, *action));
                }
                match &mut observer {
                    Some(observe) => observe(action, &verdict, around),
                    None if verdict.outcome == Outcome::Deny => return Err(Stop),
                    None => {}
                }
                Ok(())
            });
            let nothing = "the command runs nothing that PERMISSIONS_SHELL_ALLOW_PATTERN governs";
            let decision = decisive.map(|(verdict, action)| verdict.decision(&action));
            let decision = decision.unwrap_or(Decision::new(Outcome::Allow, nothing));
            let rewrite =
                (decision.outcome != Outcome::Deny).then(|| inspector.rewrite(request.subject())).flatten();
            (Decision { rewrite, ..decision }, shell)
        })
    }
}
