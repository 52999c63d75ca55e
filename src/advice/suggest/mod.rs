//! Changes to the valves that would approve refused work: a whole log's, or one request's.

mod patterns;

use crate::action::{Action, Effect, Extent, FileUse};
use crate::decision::{Outcome, Verdict, Why};
use crate::limits::{PATTERN_BYTES, VALVE_BYTES};
use crate::paths::path;
use crate::policy::Policy;
use crate::programs::{Language, Risk};
use crate::request::{Context, Request, Tool};
use crate::text::excerpt;
use crate::trace::Surroundings;
use crate::value::hole;
use crate::valves::{Fix, Valve, Valves};
use crate::web::{self, Target};
use bumpalo::Bump;
use rustc_hash::FxHashMap;
use serde::Serialize;

/// A longer pattern for one command is no longer readable, so its general one is offered.
const LONGEST_EXACT: usize = 100;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Suggestion {
    pub valves: Valves,
    pub added: Vec<Added>,
    pub left_out: Vec<LeftOut>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Added {
    pub valve: Valve,
    pub line: String,
    pub count: usize,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct LeftOut {
    pub why: &'static str,
    pub example: String,
    pub count: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    /// The kind of work.
    Routine,
    /// This request and no other, which a person is looking at.
    Narrowest,
}

enum Remedy {
    Add(Valve, String),
    /// The rest of the request may still be routine.
    LeaveOut(&'static str),
    /// Nothing is learnt from the request.
    Distrust(&'static str),
}

/// What each refused action of a request would take, with the text that asks for it.
fn remedies(policy: &Policy, request: &Request, scope: Scope) -> Vec<(Remedy, String)> {
    let mut remedies = Vec::new();
    let (mut fetches, mut runs_code) = (false, false);
    let mut observe = |action: &Action, verdict: &Verdict, _: &Surroundings| {
        if let Effect::Run(run) = action.effect {
            let name = run.own_layer().and_then(|layer| Some((layer.calls.first()?, layer.name())));
            runs_code |= name.is_some_and(|(program, name)| {
                program.row.risk == Risk::RunsAnything
                    || program.row.language == Language::General
                    || name.contains('/')
            });
        }
        fetches |= matches!(action.effect, Effect::Fetch { .. });
        if verdict.outcome != Outcome::Allow {
            remedies.push((remedy(policy, action, verdict, scope), excerpt(action.typed)));
        }
    };
    policy.evaluate(request, &Context::default(), Some(&mut observe));
    if fetches && runs_code && !remedies.is_empty() {
        remedies.insert(0, (Remedy::Distrust(patterns::DOWNLOADED_CODE), excerpt(request.subject())));
    }
    remedies
}

fn remedy(policy: &Policy, action: &Action, verdict: &Verdict, scope: Scope) -> Remedy {
    let is_narrowest = scope == Scope::Narrowest;
    match (verdict.why, action.effect) {
        _ if verdict.is_from_user => Remedy::Distrust("the user's own valves refuse it"),
        (Why::Unmatched(_) | Why::NotWrittenOut, Effect::Run(run)) => {
            match (patterns::general(&run), is_narrowest.then(|| patterns::exact(&run))) {
                (Ok(_), Some(exact))
                    if exact.len() <= LONGEST_EXACT && run.approval.written_out.is_none() =>
                {
                    Remedy::Add(Valve::ShellAllowPattern, exact)
                }
                (Ok(general), _) => Remedy::Add(Valve::ShellAllowPattern, general),
                (Err(_), Some(exact)) => Remedy::Add(Valve::ShellAskPattern, exact),
                (Err(patterns::ELEVATES), _) => Remedy::Distrust(patterns::ELEVATES),
                (Err(why), _) => Remedy::LeaveOut(why),
            }
        }
        (Why::Unmatched(_), Effect::Tool(Tool::Mcp { .. })) => patterns::tool(action.typed)
            .map_or_else(Remedy::LeaveOut, |line| Remedy::Add(Valve::McpAllowPattern, line)),
        (Why::UnmatchedWrite, Effect::File(&FileUse { path, directories, extent: Extent::Itself, .. })) => {
            write_glob(policy, directories.first().unwrap_or(&"/"), path, scope)
        }
        (Why::Unlisted | Why::Guarded(_), Effect::Fetch { url, source: by, .. }) => {
            match Target::of(url, by.is_some()) {
                Some(Target { host: Some(host), .. }) if !web::is_private(&host) => {
                    Remedy::Add(Valve::UrlAllowHosts, host.to_string())
                }
                Some(Target { host: Some(host), port: Some(port), .. })
                    if is_narrowest && !web::is_link_local(&host) =>
                {
                    Remedy::Add(Valve::UrlAllowHosts, format!("{host}:{port}"))
                }
                _ => Remedy::Distrust("it reaches a private host, or one that cannot be told"),
            }
        }
        (Why::Credential | Why::MaybeCredential, _) => Remedy::Distrust("it touches a credential"),
        (Why::Listed | Why::MaybeListed | Why::BrokenList(_), _) => {
            Remedy::Distrust("a deny or ask list stands above any approval")
        }
        (Why::Unclear(cause) | Why::NotUnderstood(cause) | Why::NeedsPerson(cause), _) => {
            Remedy::Distrust(cause)
        }
        _ => Remedy::Distrust("only PERMISSIONS_ALLOW_ALL approves that kind of request"),
    }
}

fn write_glob(policy: &Policy, directory: &str, path: &str, scope: Scope) -> Remedy {
    let arena = Bump::new();
    let components = path::resolve(directory, path, &arena);
    let escape = |name: &&str| -> String {
        let one = |character| match character {
            '*' | '?' | '[' | '\\' => format!("\\{character}"),
            ',' | '{' | '}' | '\n' | '\r' => "?".into(),
            _ if hole::is_hole(character) => "*".into(),
            _ => character.into(),
        };
        name.chars().map(one).collect()
    };
    let joined = |names: &[&str]| names.iter().map(escape).collect::<Vec<_>>().join("/");
    let glob = match (components.strip_prefix(path::resolve("", &policy.places().workspace, &arena)), scope) {
        (Some(inside), Scope::Narrowest) => format!("./{}", joined(inside)),
        (None, Scope::Narrowest) => {
            match components.strip_prefix(path::resolve("", &policy.places().home, &arena)) {
                Some(inside) => format!("~/{}", joined(inside)),
                None => format!("/{}", joined(components)),
            }
        }
        (Some([first, ..]), _) if first.starts_with('.') => {
            return Remedy::LeaveOut("it writes a hidden file, which may be a hook or a setting");
        }
        (Some([name]), _) => format!(
            "./{}",
            name.rsplit_once('.')
                .map_or_else(|| escape(name), |(_, extension)| format!("*.{}", escape(&extension)))
        ),
        (Some([folder, ..]), _) => format!("./{}/**", escape(folder)),
        _ => return Remedy::LeaveOut("it writes outside the workspace"),
    };
    Remedy::Add(Valve::WritePaths, glob)
}

/// The narrowest change that allows a request. What is never approved unseen goes to a person instead.
pub fn fix(policy: &Policy, request: &Request) -> Option<Fix> {
    let (mut valves, mut steps, mut goal) = (policy.valves().clone(), Vec::new(), Outcome::Allow);
    for (remedy, _) in remedies(policy, request, Scope::Narrowest) {
        let Remedy::Add(valve, line) = remedy else { return None };
        // A first entry would refuse every other host.
        if valve == Valve::UrlAllowHosts && valves.items(valve).next().is_none() {
            valves.add(valve, "*");
            steps.push("keep public hosts open with *".into());
        }
        if valves.add(valve, &line) {
            steps.push(format!("add {} to {}", excerpt(&line), valve.name()));
        }
        goal = goal.max(if valve == Valve::ShellAskPattern { Outcome::Ask } else { Outcome::Allow });
    }
    let outcome = |policy: &Policy| policy.decide(request, &Context::default()).outcome;
    let changes = valves.entries().filter(|entry| !policy.valves().entries().any(|old| old == *entry));
    let changes = changes.map(|(name, value)| (name, value.clone())).collect();
    let title =
        format!("{}: {}", if goal == Outcome::Ask { "Ask a person" } else { "Allow" }, steps.join(", and "));
    (outcome(policy) > goal && outcome(&policy.with_valves(valves)) == goal)
        .then_some(Fix { title, valves: changes })
}

/// Learns from a log, one request at a time.
#[derive(Default)]
pub struct Learner {
    added: Vec<Added>,
    /// The place of each line in `added`.
    places: FxHashMap<String, usize>,
    left_out: Vec<LeftOut>,
}

impl Learner {
    pub fn learn(&mut self, policy: &Policy, request: &Request) {
        let mut remedies = remedies(policy, request, Scope::Routine);
        if let Some(at) = remedies.iter().position(|(remedy, _)| matches!(remedy, Remedy::Distrust(_))) {
            remedies = vec![remedies.swap_remove(at)];
        }
        for (remedy, example) in remedies {
            match remedy {
                Remedy::Add(valve, line) => {
                    let place =
                        *self.places.entry([valve.name(), &line].concat()).or_insert(self.added.len());
                    match self.added.get_mut(place) {
                        Some(known) => known.count += 1,
                        None => self.added.push(Added { valve, line, count: 1 }),
                    }
                }
                Remedy::LeaveOut(why) | Remedy::Distrust(why) => {
                    match self.left_out.iter_mut().find(|known| known.why == why) {
                        Some(known) => known.count += 1,
                        None => self.left_out.push(LeftOut { why, example, count: 1 }),
                    }
                }
            }
        }
    }

    pub fn finish(mut self, policy: &Policy) -> Suggestion {
        let mut added = patterns::merge(self.added);
        let mut valves = policy.valves().clone();
        let mut too_long =
            LeftOut { why: "its line would be past a limit of the valve", example: String::new(), count: 0 };
        added.retain(|one| {
            let room = valves.text(one.valve).map_or(0, |text| VALVE_BYTES - text.len());
            let fits = one.line.len() < room.min(PATTERN_BYTES);
            if !fits {
                (too_long.example, too_long.count) = (excerpt(&one.line), too_long.count + one.count);
            }
            fits && valves.add(one.valve, &one.line)
        });
        self.left_out.extend(Some(too_long).filter(|lines| lines.count > 0));
        Suggestion { valves, added, left_out: self.left_out }
    }
}
