//! Changes to the valves that would approve refused work: one request's, or a whole log's.
//!
//! Routine work is what the `coding` preset approves. The engine itself checks each change that is proposed.

mod concern;
mod fix;
mod lines;
mod suggestion;

pub use fix::fix;
pub use suggestion::{Added, LeftOut, Suggestion, suggest};

use crate::decision::Outcome;
use crate::engine::Observer;
use crate::limits::PROPOSED_LINES;
use crate::policy::Policy;
use crate::request::{Context, Request};
use crate::valves::{Type, Valve};

/// A request, and where it was made.
pub struct Sample<'a> {
    pub request: Request<'a>,
    pub context: Context<'a>,
    /// How often a log has it.
    pub count: usize,
    pub is_declined: bool,
}

/// A line for a valve, or [`ON`] for a switch.
type Change = (Valve, String);

const ON: &str = "true";

impl Sample<'_> {
    fn outcome(&self, policy: &Policy) -> Outcome {
        policy.decide(&self.request, &self.context).outcome
    }

    /// Shows the observer each action that the policy does not allow.
    fn refusals(&self, policy: &Policy, observe: Observer) {
        policy.evaluate(
            &self.request,
            &self.context,
            Some(&mut |action, verdict, around| {
                if verdict.outcome != Outcome::Allow {
                    observe(action, verdict, around);
                }
            }),
        );
    }
}

fn changed(policy: &Policy, changes: &[Change]) -> Policy {
    let mut valves = policy.valves().clone();
    for (valve, line) in changes {
        match valve.info().kind {
            Type::Switch => valves.set(valve.name(), true.into()),
            _ => _ = valves.add(*valve, line),
        }
    }
    policy.with_valves(valves)
}

/// The policy that also approves all routine work.
fn with_routine_work(policy: &Policy) -> Policy {
    changed(policy, &[(Valve::AllowCodingShell, ON.into()), (Valve::AllowWrite, ON.into())])
}

/// False if the change is there already, or if there is no room for it.
fn add(changes: &mut Vec<Change>, change: Change) -> bool {
    let has_room = changes.len() < PROPOSED_LINES || change.0.info().kind == Type::Switch;
    let is_added = has_room && !changes.contains(&change);
    changes.extend(is_added.then_some(change));
    is_added
}
