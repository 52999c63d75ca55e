//! Valves compiled once, and an outcome for each action.

pub(crate) mod compile;
mod denying;
mod documented;
mod hosts;
pub(crate) mod judge;
pub(crate) mod lines;
pub(crate) mod matching;
mod options;
mod parts;
pub(crate) mod paths;
pub(crate) mod rules;
mod synonyms;
mod view;

use crate::advice::lint;
use crate::decision::Outcome;
use crate::pattern::PatternSet;
use crate::request::{Place, Request};
use crate::valves::{Problem, Severity, Valve, Valves};
use rules::Rules;
use std::cell::OnceCell;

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

    /// The admin's rules, and those with the user's valves on top.
    pub(crate) fn rules(&self) -> (&Rules, Option<&Rules>) {
        (&self.admin, self.user.as_ref().map(|(rules, _)| rules))
    }

    /// Why every request is denied, if it is.
    pub(crate) fn failure(&self) -> Option<String> {
        let unreadable =
            self.failures.first().map(|failure| format!("the valves cannot be read: {}", failure.message));
        unreadable.or_else(|| {
            let (admin, user) = self.rules();
            let broken = [admin].into_iter().chain(user).find(|rules| rules.is_broken(Valve::AllowAll))?;
            Some(format!("{} is broken and might have matched", broken.culprit(Valve::AllowAll)))
        })
    }

    pub(crate) fn documented_answer(&self, request: &Request) -> Outcome {
        let pattern = self.documented_pattern.get_or_init(|| documented::whole_pattern(&self.admin));
        documented::answer(&self.admin, pattern, request)
    }
}
