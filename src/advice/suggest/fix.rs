//! The narrowest change that allows one request, or that puts it to a person.

use super::concern::{self, Level};
use super::{Change, ON, Sample, add, changed, lines, with_routine_work};
use crate::action::Effect;
use crate::decision::Outcome;
use crate::policy::Policy;
use crate::request::{Context, Request};
use crate::text::excerpt;
use crate::valves::{Fix, Valve};

pub fn fix(policy: &Policy, request: &Request, context: &Context) -> Option<Fix> {
    let sample = &Sample { request: request.clone(), context: context.clone(), count: 1, is_declined: false };
    let level = concern::gravest(&with_routine_work(policy), sample).map(|concern| concern.level);
    if level == Some(Level::Barred) {
        return None;
    }
    let allowing = || {
        // No line can name a word that is only known at run time. If the command only reads, the switch is safe.
        let reading = [(Valve::AllowReadOnlyShell, ON.into())];
        exact_lines(policy, sample)
            .and_then(|changes| checked(policy, sample, &changes, Outcome::Allow))
            .or_else(|| checked(policy, sample, &reading, Outcome::Allow))
    };
    (level < Some(Level::Risky))
        .then(allowing)
        .flatten()
        .or_else(|| checked(policy, sample, &asking_lines(policy, sample), Outcome::Ask))
}

fn exact_lines(policy: &Policy, sample: &Sample) -> Option<Vec<Change>> {
    let (mut changes, mut is_possible) = (Vec::new(), true);
    // A first write glob ends the writes that followed a program's approval, so those get a second round.
    for _ in 0..2 {
        sample.refusals(&changed(policy, &changes), &mut |action, verdict, around| {
            let is_risky =
                concern::of(action, verdict, around).is_some_and(|(level, _)| level == Level::Risky);
            let Some(change) = lines::allowing(action, verdict, around).filter(|_| !is_risky) else {
                return is_possible = false;
            };
            // A first entry would refuse every other host.
            if change.0 == Valve::UrlAllowHosts && policy.valves().items(change.0).next().is_none() {
                add(&mut changes, (change.0, "*".into()));
            }
            add(&mut changes, change);
        });
    }
    is_possible.then_some(changes)
}

fn asking_lines(policy: &Policy, sample: &Sample) -> Vec<Change> {
    let mut changes = Vec::new();
    sample.refusals(policy, &mut |action, verdict, around| {
        let line = lines::restricting(action, verdict, around, Outcome::Ask);
        if let Some(change) = line.filter(|_| !matches!(action.effect, Effect::File(_))) {
            add(&mut changes, change);
        }
    });
    changes
}

/// The changes as a fix, if they bring the request to the goal and break no valve.
fn checked(policy: &Policy, sample: &Sample, changes: &[Change], goal: Outcome) -> Option<Fix> {
    let after = changed(policy, changes);
    if sample.outcome(policy) <= goal
        || sample.outcome(&after) != goal
        || after.errors().len() > policy.errors().len()
    {
        return None;
    }
    let step = |(valve, line): &Change| match line.as_str() {
        ON if *valve == Valve::AllowReadOnlyShell => ["turn on ", valve.name()].concat(),
        "*" => "keep public hosts open with *".into(),
        _ => ["add ", &excerpt(line), " to ", valve.name()].concat(),
    };
    let steps: Vec<String> = changes.iter().map(step).collect();
    let title =
        [if goal == Outcome::Ask { "Ask a person: " } else { "Allow: " }, &steps.join(", and ")].concat();
    let values =
        changes.iter().filter_map(|(valve, _)| Some((valve.name(), after.valves().get(*valve)?.clone())));
    Some(Fix { title, valves: values.collect() })
}
