//! One set of valves, compiled.

use super::compile::{Compiler, Flaw, List};
use super::hosts::HostRule;
use super::lines;
use super::paths::PathRule;
use crate::decision::Outcome;
use crate::pattern::PatternSet;
use crate::text::{Slices, excerpt};
use crate::valves::{Info, Role, Scope, TABLE, Type, Valve, Valves};

const _: () = assert!(TABLE.len() <= u32::BITS as usize, "`Rules` has one bit for each valve");

pub struct Rules {
    pub valves: Valves,
    pub flaws: Vec<Flaw>,
    pub shell_allow: PatternSet,
    pub mcp_allow: PatternSet,
    pub tool_allow: PatternSet,
    pub write_paths: Vec<PathRule>,
    pub read_paths: Vec<PathRule>,
    pub allow_hosts: Vec<HostRule>,
    /// The lists that restrict and are set. Those that only ask come last. One that confines has its items above
    /// and none here, since a match in it stops nothing.
    lists: Vec<List>,
    /// The valve that approves every command, if one does.
    pub any_shell: Option<Valve>,
    /// One bit for each valve that is on or filled, and one for each that is broken.
    set: u32,
    broken: u32,
    /// Lists that are broken by a mistake elsewhere, each with the name that has the mistake.
    culprits: Vec<(Valve, String)>,
}

impl Rules {
    pub fn new(valves: Valves) -> Self {
        let mut compiler = Compiler::new(&valves);
        let restricting = [
            Valve::with(&[Role::Denies, Role::Confines], Scope::ALL),
            Valve::with(&[Role::Asks], Scope::ALL),
        ];
        let compile = |&valve: &Valve| if valve.blocks() { compiler.list(valve) } else { List::empty(valve) };
        let lists = restricting.iter().flatten().map(compile).collect();
        let mut rules = Self {
            shell_allow: compiler.patterns(Valve::ShellAllowPattern),
            mcp_allow: compiler.patterns(Valve::McpAllowPattern),
            tool_allow: compiler.patterns(Valve::ToolAllowPattern),
            write_paths: compiler.globs(Valve::WritePaths),
            read_paths: compiler.globs(Valve::ReadPaths),
            allow_hosts: compiler.hosts(Valve::UrlAllowHosts),
            lists: Vec::new(),
            flaws: compiler.flaws,
            valves,
            any_shell: None,
            set: 0,
            broken: 0,
            culprits: Vec::new(),
        };
        TABLE.iter().for_each(|info| rules.note_state(info));
        for (scope, name) in rules.mistakes_outside_lists() {
            rules.deny(scope, &name);
        }
        rules.keep_set(lists);
        if rules.is_broken(Valve::WritePaths) && rules.is_broken(Valve::ReadOnlyPaths) {
            rules.write_paths.clear();
        }
        let has_open_line =
            rules.shell_allow.lines.iter().any(|line| line.is_trivial() && line.source.holds(".*"));
        rules.any_shell =
            rules.switch(Valve::AllowShell).or(has_open_line.then_some(Valve::ShellAllowPattern));
        rules
    }

    fn note_state(&mut self, info: &Info) {
        let (valve, text) = (info.valve, self.valves.text(info.valve));
        let is_broken =
            info.kind != Type::Switch && text.is_err() || self.flaws.iter().any(|flaw| flaw.valve == valve);
        // To comment out the last entry of a list that confines does not lift it.
        let has_comment = info.role == Role::Confines && text.is_ok_and(|text| text.contains('#'));
        let is_set = match info.kind {
            Type::Switch => self.valves.switch(valve) == Some(true),
            _ => is_broken || has_comment || self.valves.items(valve).next().is_some(),
        };
        self.set |= u32::from(is_set) << valve as u32;
        self.broken |= u32::from(is_broken) << valve as u32;
    }

    fn keep_set(&mut self, lists: Vec<List>) {
        let mut asking = Vec::new();
        for list in lists {
            if list.valve.info().role == Role::Asks && !self.is_broken(list.valve) {
                asking.extend(self.is_set(list.valve).then_some(List { outcome: Outcome::Ask, ..list }));
            } else if self.is_set(list.valve) {
                self.lists.push(list);
            }
        }
        self.lists.append(&mut asking);
    }

    /// The lists that restrict one of these scopes and are set, the strictest first.
    pub fn lists<'r>(&'r self, scopes: &'r [Scope]) -> impl Iterator<Item = &'r List> {
        self.lists.iter().filter(|list| scopes.contains(&list.valve.info().scope))
    }

    /// What is denied by mistakes that no restricting list holds, each with the name that has the mistake.
    fn mistakes_outside_lists(&self) -> Vec<(Scope, String)> {
        let strays = self.valves.strays().filter_map(|(key, stray)| Some((stray.denies?, excerpt(key))));
        let exception = self.flaws.iter().find(|flaw| !flaw.valve.restricts() && self.is_restricting(flaw));
        strays.chain(exception.map(|flaw| (flaw.valve.info().scope, flaw.valve.name().into()))).collect()
    }

    /// Whether more would be approved without the flawed item.
    pub fn is_restricting(&self, flaw: &Flaw) -> bool {
        let text = self.valves.text(flaw.valve).unwrap_or_default();
        lines::restricts(flaw.valve, text.between(flaw.item.start, flaw.item.end))
    }

    /// Breaks the list that denies all of a scope. No list does that for an app's tools, so nothing may grant those.
    fn deny(&mut self, scope: Scope, culprit: &str) {
        if matches!(scope, Scope::Tools | Scope::Everything) {
            self.tool_allow = PatternSet::default();
            self.set &= !(1 << Valve::AllowAll as u32 | 1 << Valve::AskWhenUnmatched as u32);
        }
        let is_widest = |info: &&&Info| info.role == Role::Denies || matches!(info.scope, Scope::Reads);
        let lists =
            TABLE.iter().filter(is_widest).filter(|info| scope == info.scope || scope == Scope::Everything);
        for valve in
            lists.map(|info| info.valve).chain((scope == Scope::Everything).then_some(Valve::AllowAll))
        {
            if !self.is_broken(valve) {
                self.broken |= 1 << valve as u32;
                self.set |= u32::from(valve.restricts()) << valve as u32;
                self.culprits.push((valve, culprit.into()));
            }
        }
    }

    /// The name to mend while this list is broken. It is printable.
    pub fn culprit(&self, list: Valve) -> &str {
        self.culprits.iter().find(|culprit| culprit.0 == list).map_or(list.name(), |culprit| &culprit.1)
    }

    pub fn is_set(&self, valve: Valve) -> bool {
        self.set >> valve as u32 & 1 == 1
    }

    /// A broken `ALLOW_ALL` is a mistake whose scope cannot be told, and denies every request.
    pub fn is_broken(&self, valve: Valve) -> bool {
        self.broken >> valve as u32 & 1 == 1
    }

    /// The valve that turns this `ALLOW_` switch on, if one does.
    pub fn switch(&self, valve: Valve) -> Option<Valve> {
        [Valve::AllowAll, valve].into_iter().find(|&valve| self.is_set(valve))
    }

    pub fn first_set(&self, valves: &[Valve]) -> Option<Valve> {
        valves.iter().copied().find(|&valve| self.is_set(valve))
    }
}
