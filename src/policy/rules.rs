//! One set of valves, compiled.

use super::hosts::HostRule;
use super::paths::PathRule;
use crate::limits::VALVE_STATES;
use crate::pattern::{Pattern, PatternSet};
use crate::text::Slices;
use crate::valves::{TABLE, Type, Valve, Valves};

/// Two that look like a space, and one that looks like nothing.
pub const LOOK_ALIKES: [char; 3] = ['\u{a0}', '\u{202f}', '\u{200b}'];

/// An item of a valve that cannot be used.
pub struct Flaw {
    pub valve: Valve,
    pub cause: &'static str,
    /// The item, and the part of it that is wrong, as bytes of the valve's value.
    pub item: std::ops::Range<usize>,
    pub place: std::ops::Range<usize>,
    pub is_unsupported: bool,
}

pub struct Rules {
    pub valves: Valves,
    pub flaws: Vec<Flaw>,
    pub shell_allow: PatternSet,
    pub shell_ask: PatternSet,
    pub shell_deny: PatternSet,
    pub mcp_allow: PatternSet,
    pub mcp_ask: PatternSet,
    pub mcp_deny: PatternSet,
    pub tool_allow: PatternSet,
    pub write_paths: Vec<PathRule>,
    pub read_only_paths: Vec<PathRule>,
    pub read_paths: Vec<PathRule>,
    pub deny_paths: Vec<PathRule>,
    pub allow_hosts: Vec<HostRule>,
    pub deny_hosts: Vec<HostRule>,
    /// The valve that approves every command, if one does.
    pub any_shell: Option<Valve>,
    /// One bit for each valve that is on or filled, and one for each that is broken.
    set: u32,
    broken: u32,
}

struct Compiler<'a> {
    valves: &'a Valves,
    flaws: Vec<Flaw>,
}

impl<'a> Compiler<'a> {
    fn flaw(&mut self, valve: Valve, item: &str, part: &str, cause: &'static str, is_unsupported: bool) {
        let locate =
            |slice| self.valves.text(valve).ok().and_then(|text| text.locate(slice)).unwrap_or_default();
        self.flaws.push(Flaw { valve, cause, item: locate(item), place: locate(part), is_unsupported });
    }

    /// An item with a look-alike character would never match, which for a list that restricts is a hole.
    fn legible_items(&mut self, valve: Valve) -> Vec<&'a str> {
        let restricts = matches!(
            valve,
            Valve::ShellDenyPattern | Valve::ShellAskPattern | Valve::McpDenyPattern | Valve::DenyPaths
        );
        let valves = self.valves;
        let is_legible = |item: &&str| {
            let cause = match () {
                () if item.contains('\x08') => {
                    "it holds a backspace, which is what `\\b` is outside a raw string"
                }
                () if restricts && item.contains(LOOK_ALIKES) => {
                    "it holds a no-break or invisible space, as text from a web page does"
                }
                () => return true,
            };
            self.flaw(valve, item, item, cause, false);
            false
        };
        valves.items(valve).filter(is_legible).collect()
    }

    fn list<Rule>(
        &mut self,
        valve: Valve,
        compile: impl Fn(&str) -> Result<Rule, &'static str>,
    ) -> Vec<Rule> {
        let items = self.legible_items(valve).into_iter();
        items
            .filter_map(|item| compile(item).map_err(|cause| self.flaw(valve, item, item, cause, false)).ok())
            .collect()
    }

    fn patterns(&mut self, valve: Valve) -> PatternSet {
        let (mut lines, mut states) = (Vec::new(), 0);
        let is_for_shell =
            matches!(valve, Valve::ShellAllowPattern | Valve::ShellAskPattern | Valve::ShellDenyPattern);
        for line in self.legible_items(valve) {
            match Pattern::new(line) {
                Err(error) => {
                    self.flaw(
                        valve,
                        line,
                        line.between(error.place.start, error.place.end),
                        error.cause,
                        error.is_unsupported,
                    );
                }
                Ok(pattern) if states + pattern.size() > VALVE_STATES => {
                    self.flaw(
                        valve,
                        line,
                        line,
                        "the valve's repeats are past the limit of 500,000 states",
                        true,
                    );
                }
                Ok(pattern) => {
                    states += pattern.size();
                    lines.push(if is_for_shell { pattern.without_open_end() } else { pattern });
                }
            }
        }
        PatternSet::new(lines)
    }
}

impl Rules {
    pub fn new(valves: Valves) -> Self {
        let mut compiler = Compiler { valves: &valves, flaws: Vec::new() };
        let mut rules = Self {
            shell_allow: compiler.patterns(Valve::ShellAllowPattern),
            shell_ask: compiler.patterns(Valve::ShellAskPattern),
            shell_deny: compiler.patterns(Valve::ShellDenyPattern),
            mcp_allow: compiler.patterns(Valve::McpAllowPattern),
            mcp_ask: compiler.patterns(Valve::McpAskPattern),
            tool_allow: compiler.patterns(Valve::ToolAllowPattern),
            mcp_deny: compiler.patterns(Valve::McpDenyPattern),
            write_paths: compiler.list(Valve::WritePaths, |glob| PathRule::new(glob, true)),
            read_only_paths: compiler.list(Valve::ReadOnlyPaths, |glob| PathRule::new(glob, false)),
            read_paths: compiler.list(Valve::ReadPaths, |glob| PathRule::new(glob, true)),
            deny_paths: compiler.list(Valve::DenyPaths, |glob| PathRule::new(glob, false)),
            allow_hosts: compiler.list(Valve::UrlAllowHosts, HostRule::new),
            deny_hosts: compiler.list(Valve::UrlDenyHosts, HostRule::new),
            flaws: compiler.flaws,
            valves,
            any_shell: None,
            set: 0,
            broken: 0,
        };
        for info in TABLE {
            let (valve, valves) = (info.valve, &rules.valves);
            let is_switch = info.kind == Type::Switch;
            let is_broken = !is_switch && valves.text(valve).is_err()
                || rules.flaws.iter().any(|flaw| flaw.valve == valve);
            let is_set = if is_switch {
                valves.switch(valve) == Some(true)
            } else {
                is_broken || valves.items(valve).next().is_some()
            };
            rules.set |= u32::from(is_set) << valve as u32;
            rules.broken |= u32::from(is_broken) << valve as u32;
        }
        // A broken exception would otherwise widen what the other globs allow.
        if rules
            .valves
            .items(Valve::WritePaths)
            .any(|glob| glob.starts_with('!') && PathRule::new(glob, true).is_err())
        {
            rules.write_paths.clear();
        }
        let has_open_line =
            rules.shell_allow.lines.iter().any(|line| line.is_trivial() && line.source.contains(".*"));
        rules.any_shell =
            rules.switch(Valve::AllowShell).or(has_open_line.then_some(Valve::ShellAllowPattern));
        rules
    }

    pub fn is_set(&self, valve: Valve) -> bool {
        self.set >> valve as u32 & 1 == 1
    }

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
