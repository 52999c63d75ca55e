//! The switches and lines that approve a log's routine work, and never what a person declined.

use super::concern::{self, Concern, ELEVATES, Level};
use super::{Change, ON, Sample, add, changed, lines, with_routine_work};
use crate::action::{Access, Effect};
use crate::decision::{Outcome, Why};
use crate::limits::LEFT_OUT_EXAMPLES;
use crate::policy::Policy;
use crate::programs::Tier;
use crate::text::excerpt;
use crate::valves::{Problem, Type, Valve, Valves};
use serde::Serialize;

const DECLINED: &str = "a person or an `expect` said no";
const NO_LINE: &str = "its approval would pass a limit, or take in what was declined";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Suggestion {
    pub valves: Valves,
    pub added: Vec<Added>,
    pub left_out: Vec<LeftOut>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Added {
    pub valve: Valve,
    /// For a switch, it is `true`.
    pub line: String,
    pub count: usize,
}

#[derive(Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct LeftOut {
    pub why: &'static str,
    /// The first of the examples.
    pub example: String,
    pub examples: Vec<String>,
    pub count: usize,
}

/// `samples` are requests that the policy refuses.
pub fn suggest(policy: &Policy, samples: &[Sample]) -> Suggestion {
    let widest = with_routine_work(policy);
    let concerns: Vec<Option<Concern>> =
        samples.iter().map(|sample| concern::gravest(&widest, sample)).collect();
    let mut changes = approvals(policy, samples, &concerns);
    keep_declined_refused(policy, samples, &mut changes);
    let after = changed(policy, &changes);
    let mut added: Vec<Added> =
        changes.into_iter().map(|(valve, line)| Added { valve, line, count: 0 }).collect();
    let mut left_out = Vec::new();
    for (sample, concern) in samples.iter().zip(concerns) {
        let (outcome, used) = uses(&after, sample);
        for one in &mut added {
            one.count += if is_among(&used, one.valve, &one.line) { sample.count } else { 0 };
        }
        if outcome != Outcome::Allow {
            let concern =
                concern.or_else(|| concern::gravest(&after, sample)).filter(|_| !sample.is_declined);
            leave_out(&mut left_out, sample, concern);
        }
    }
    Suggestion { valves: after.valves().clone(), added, left_out }
}

fn approvals(policy: &Policy, samples: &[Sample], concerns: &[Option<Concern>]) -> Vec<Change> {
    let mut changes = Vec::new();
    // The writes of a program that a switch approves need a write valve, so those show in a second round.
    for _ in 0..2 {
        let current = changed(policy, &changes);
        for (sample, concern) in samples.iter().zip(concerns).filter(|(sample, _)| !sample.is_declined) {
            learn(&current, sample, concern.as_ref(), &mut changes);
        }
    }
    let has_coding = changes.iter().any(|(valve, _)| *valve == Valve::AllowCodingShell);
    changes.retain(|(valve, _)| !has_coding || *valve != Valve::AllowReadOnlyShell);
    changes
}

/// Adds what the routine parts of a request need. Deleting files is no reason to turn a switch on.
fn learn(policy: &Policy, sample: &Sample, concern: Option<&Concern>, changes: &mut Vec<Change>) {
    if concern.is_some_and(|concern| concern.level == Level::Barred || concern.why == ELEVATES) {
        return;
    }
    sample.refusals(policy, &mut |action, verdict, around| {
        let is_routine = concern::of(action, verdict, around).is_none();
        let switch = match (action.effect, verdict.why) {
            (Effect::Run(run), _) if is_routine && run.approval.tier <= Tier::ReadOnly => {
                Valve::AllowReadOnlyShell
            }
            (Effect::Run(_), _) if is_routine => Valve::AllowCodingShell,
            (Effect::File(file), _) if file.access == Access::Argument => Valve::AllowCodingShell,
            (Effect::File(file), Why::UnmatchedWrite) if file.access == Access::Write => Valve::AllowWrite,
            _ => {
                let line = lines::allowing(action, verdict, around);
                return line
                    .filter(|_| is_routine && concern.is_none())
                    .into_iter()
                    .for_each(|line| _ = add(changes, line));
            }
        };
        add(changes, (switch, ON.into()));
    });
}

fn keep_declined_refused(policy: &Policy, samples: &[Sample], changes: &mut Vec<Change>) {
    let declined = || samples.iter().filter(|sample| sample.is_declined);
    let mut after = changed(policy, changes);
    for sample in declined().filter(|sample| sample.outcome(&after) == Outcome::Allow) {
        restriction(policy, sample).into_iter().for_each(|line| _ = add(changes, line));
    }
    drop_broken(policy, changes);
    // Where no line holds a request back, whatever approves it is given up.
    after = changed(policy, changes);
    for sample in declined() {
        while let (Outcome::Allow, used) = uses(&after, sample)
            && !changes.is_empty()
        {
            let is_known = changes.iter().any(|(valve, line)| is_among(&used, *valve, line));
            changes.retain(|(valve, line)| is_known && !is_among(&used, *valve, line));
            after = changed(policy, changes);
        }
    }
}

/// A line that keeps a request's outcome as it is. It names the last of the actions that matter most: a program that
/// does more than read, then a write, and then any other.
fn restriction(policy: &Policy, sample: &Sample) -> Option<Change> {
    let mut best = (0, None);
    sample.refusals(policy, &mut |action, verdict, around| {
        let rank = match action.effect {
            Effect::Run(run) if run.approval.tier > Tier::ReadOnly => 2,
            Effect::File(_) => 1,
            Effect::Run(_) => 0,
            _ => return,
        };
        if rank >= best.0
            && let Some(line) = lines::restricting(action, verdict, around, verdict.outcome)
        {
            best = (rank, Some(line));
        }
    });
    best.1
}

/// Drops the lines for each valve that they would break, as by taking it past a limit.
fn drop_broken(policy: &Policy, changes: &mut Vec<Change>) {
    let (before, after) = (policy.errors(), changed(policy, changes).errors());
    changes.retain(|(valve, _)| {
        let count = |errors: &[Problem]| {
            errors.iter().filter(|error| error.valve.as_deref() == Some(valve.name())).count()
        };
        count(&after) <= count(&before)
    });
}

/// A request's outcome, and the switches and lines that decide its actions.
fn uses(policy: &Policy, sample: &Sample) -> (Outcome, Vec<Change>) {
    let mut used = Vec::new();
    let (decision, _) = policy.evaluate(
        &sample.request,
        &sample.context,
        Some(&mut |_, verdict, _| {
            let line = verdict.line.or((verdict.outcome == Outcome::Allow).then_some(ON));
            if let (Some(valve), Some(line)) = (verdict.valve, line) {
                add(&mut used, (valve, line.into()));
            }
        }),
    );
    (decision.outcome, used)
}

fn is_among(used: &[Change], valve: Valve, line: &str) -> bool {
    used.iter().any(|one| one.0 == valve && (one.1 == line || valve.info().kind == Type::Switch))
}

fn leave_out(left_out: &mut Vec<LeftOut>, sample: &Sample, concern: Option<Concern>) {
    let plain = || (if sample.is_declined { DECLINED } else { NO_LINE }, excerpt(sample.request.subject()));
    let (why, example) = concern.map_or_else(plain, |concern| (concern.why, concern.example));
    match left_out.iter_mut().find(|known| known.why == why) {
        Some(known) => {
            known.count += sample.count;
            if known.examples.len() < LEFT_OUT_EXAMPLES && !known.examples.contains(&example) {
                known.examples.push(example);
            }
        }
        None => left_out.push(LeftOut { why, examples: vec![example.clone()], example, count: sample.count }),
    }
}
