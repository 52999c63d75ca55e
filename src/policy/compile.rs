//! The items of lists, compiled one by one, with a flaw for each that cannot be used.

use super::hosts::HostRule;
use super::lines::exceptions::{self, Idle};
use super::lines::{self, Mistake};
use super::paths::PathRule;
use crate::decision::{Outcome, Verdict, Why};
use crate::limits::VALVE_STATES;
use crate::pattern::{Pattern, PatternSet};
use crate::text::Slices;
use crate::valves::{Scope, Type, Valve, Valves};
use std::ops::Range;

/// An item of a valve that cannot be used.
pub struct Flaw {
    pub valve: Valve,
    pub kind: FlawKind,
    pub cause: &'static str,
    /// The item, and the part of it that is wrong, as bytes of the valve's value.
    pub item: Range<usize>,
    pub place: Range<usize>,
}

pub enum FlawKind {
    Invalid,
    Unsupported,
    /// It cannot do what it seems to. The repair is empty if what it means cannot be told.
    Misleading {
        repair: String,
    },
    IdleException(Idle),
}

/// A valve's items. Only the field of its type is filled.
pub struct List {
    pub valve: Valve,
    /// What a match comes to, if it is a deny or ask list. A broken list denies, whatever its role.
    pub outcome: Outcome,
    pub patterns: PatternSet,
    pub globs: Vec<PathRule>,
    pub hosts: Vec<HostRule>,
}

impl List {
    pub fn empty(valve: Valve) -> Self {
        let (patterns, globs, hosts) = Default::default();
        Self { valve, outcome: Outcome::Deny, patterns, globs, hosts }
    }

    pub fn verdict<'a>(&self, why: Why<'a>) -> Verdict<'a> {
        Verdict::new(self.outcome, why, self.valve)
    }
}

pub struct Compiler<'a> {
    valves: &'a Valves,
    pub flaws: Vec<Flaw>,
}

impl<'a> Compiler<'a> {
    pub fn new(valves: &'a Valves) -> Self {
        Self { valves, flaws: Vec::new() }
    }

    pub fn list(&mut self, valve: Valve) -> List {
        let mut list = List::empty(valve);
        match valve.info().kind {
            Type::Patterns => list.patterns = self.patterns(valve),
            Type::Globs => list.globs = self.globs(valve),
            Type::Hosts | Type::Switch => list.hosts = self.hosts(valve),
        }
        list
    }

    /// The flaws of one list.
    pub fn flaws_of(valves: &'a Valves, valve: Valve) -> Vec<Flaw> {
        let mut compiler = Self::new(valves);
        compiler.list(valve);
        compiler.flaws
    }

    fn flaw(&mut self, valve: Valve, kind: FlawKind, item: &str, part: &str, cause: &'static str) {
        let text = self.valves.text(valve).unwrap_or_default();
        let locate = |slice| text.locate(slice).unwrap_or_default();
        self.flaws.push(Flaw { valve, kind, cause, item: locate(item), place: locate(part) });
    }

    /// Notes the mistake, if there is one.
    fn is_sound(&mut self, valve: Valve, item: &str, mistake: Option<Mistake>) -> bool {
        let Some(Mistake { cause, repair }) = mistake else { return true };
        self.flaw(valve, FlawKind::Misleading { repair }, item, item, cause);
        false
    }

    /// The items whose text shows no mistake.
    fn items(&mut self, valve: Valve) -> Vec<&'a str> {
        let (kind, mut items) = (valve.info().kind, Vec::new());
        for line in self.valves.text(valve).unwrap_or_default().split(['\n', '\r']).map(str::trim) {
            if self.is_sound(valve, line, lines::in_line(valve, line)) {
                items.extend(
                    kind.items(line).filter(|item| self.is_sound(valve, item, lines::in_text(valve, item))),
                );
            }
        }
        items
    }

    fn valid<Rule>(&mut self, valve: Valve, item: &str, rule: Result<Rule, &'static str>) -> Option<Rule> {
        rule.map_err(|cause| self.flaw(valve, FlawKind::Invalid, item, item, cause)).ok()
    }

    pub fn hosts(&mut self, valve: Valve) -> Vec<HostRule> {
        self.items(valve)
            .into_iter()
            .filter_map(|item| self.valid(valve, item, HostRule::new(item)))
            .collect()
    }

    pub fn globs(&mut self, valve: Valve) -> Vec<PathRule> {
        let (blocks, earlier_flaws) = (valve.blocks(), self.flaws.len());
        let (mut rules, mut has_guess) = (Vec::new(), false);
        for item in self.items(valve) {
            let rule = self.valid(valve, item, PathRule::new(item, !blocks));
            let (is_exception, at_top) =
                (item.starts_with('!'), rule.as_ref().and_then(PathRule::at_top_of_workspace));
            let restricts = blocks != is_exception;
            // An exception to a deny glob goes where that glob has gone.
            has_guess |= restricts && at_top.is_some();
            rules.extend(rule.into_iter().chain(at_top.filter(|_| restricts || blocks && has_guess)));
            let others = lines::other_globs(item.after(is_exception.into())).filter(|_| restricts);
            rules.extend(others.flat_map(|glob| {
                PathRule::new(&[item.before(is_exception.into()), &glob].concat(), !blocks)
            }));
        }
        if self.flaws.len() == earlier_flaws {
            self.check_exceptions(valve);
        }
        rules
    }

    fn check_exceptions(&mut self, valve: Valve) {
        // Other valves let files be written too, and an exception takes away from those as well.
        let is_on = |switch| self.valves.switch(switch) == Some(true);
        let has_base =
            valve == Valve::WritePaths && [Valve::AllowWrite, Valve::AllowCodingShell].into_iter().any(is_on);
        for (item, idle) in exceptions::idle(self.valves.items(valve), valve.blocks(), has_base) {
            let cause = match idle {
                Idle::TooEarly => "it takes nothing away, since it stands before the glob that covers it",
                Idle::Uncovered => "it takes nothing away, since no other glob matches what it names",
                Idle::Unchecked => "the list has too many exceptions to check",
            };
            self.flaw(valve, FlawKind::IdleException(idle), item, item, cause);
        }
    }

    fn lines(&mut self, valve: Valve) -> Vec<Pattern> {
        let (mut lines, mut states) = (Vec::new(), 0);
        for line in self.items(valve) {
            match Pattern::new(line) {
                Err(error) => {
                    let kind = if error.is_unsupported { FlawKind::Unsupported } else { FlawKind::Invalid };
                    self.flaw(
                        valve,
                        kind,
                        line,
                        line.between(error.place.start, error.place.end),
                        error.cause,
                    );
                }
                Ok(pattern) if states + pattern.size() > VALVE_STATES => {
                    let cause = "the valve's repeats are past the limit of 500,000 states";
                    self.flaw(valve, FlawKind::Unsupported, line, line, cause);
                }
                Ok(pattern) => {
                    states += pattern.size();
                    if self.is_sound(valve, line, lines::in_pattern(valve, &pattern)) {
                        lines.push(pattern);
                        let others =
                            lines::other_patterns(valve, line).and_then(|text| Pattern::new(&text).ok());
                        lines.extend(others.map(|mut other| {
                            other.source = line.into();
                            other
                        }));
                    }
                }
            }
        }
        lines
    }

    pub fn patterns(&mut self, valve: Valve) -> PatternSet {
        let is_for_shell = valve.info().scope == Scope::Commands;
        let lines = self.lines(valve).into_iter();
        PatternSet::new(lines.map(|line| if is_for_shell { line.without_open_end() } else { line }).collect())
    }
}
