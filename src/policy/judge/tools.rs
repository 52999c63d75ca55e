//! The outcome of calling a tool.

use super::{Judge, SHELL_LISTS, allowed};
use crate::decision::Outcome::{Ask, Deny};
use crate::decision::{Verdict, Why};
use crate::pattern::{Holes, Query};
use crate::request::Tool;
use crate::valves::Valve::*;

impl<'a> Judge<'a> {
    pub fn tool(&self, tool: &Tool) -> Verdict<'a> {
        let rules = self.rules;
        let list = || rules.first_set(SHELL_LISTS).or(rules.first_set(&[McpDenyPattern, McpAskPattern]));
        match (tool, rules.is_set(AllowAll)) {
            (Tool::Mcp { server, name }, _) => self.mcp_tool(server, name),
            (Tool::Other { is_known: false, .. }, true) => list().map_or(allowed(AllowAll), |list| {
                Verdict::new(Deny, Why::NotUnderstood("the kind is unknown"), list)
            }),
            (_, true) => allowed(AllowAll),
            (Tool::Custom { name }, false) => self.custom_tool(name),
            (Tool::Other { is_known: true, .. }, false) => self.refused(Why::Unmatched(None), AllowAll),
            (Tool::Other { .. }, false) => Verdict::new(Deny, Why::Unclear("the kind is unknown"), AllowAll),
        }
    }

    fn mcp_tool(&self, server: &str, name: &str) -> Verdict<'a> {
        let (rules, budget, whole) = (self.rules, self.matcher.budget, &[server, "/", name].concat());
        for (set, outcome, valve) in
            [(&rules.mcp_deny, Deny, McpDenyPattern), (&rules.mcp_ask, Ask, McpAskPattern)]
        {
            let line = set.find(&Query::new(whole, Holes::Some), budget);
            let verdict = line.map(|line| Verdict::new(outcome, Why::Listed, valve).by_line(&line.source));
            if let Some(verdict) = self.broken(&[McpDenyPattern, McpAskPattern]).or(verdict) {
                return verdict;
            }
        }
        if let Some(valve) = rules.switch(AllowMcp) {
            return allowed(valve);
        }
        // `^wiki` does not approve `wiki-admin/erase`.
        let query =
            Query { is_good_end: &|end| end == 0 || end >= server.len(), ..Query::new(whole, Holes::Every) };
        match rules.mcp_allow.find(&query, budget) {
            Some(line) => allowed(McpAllowPattern).by_line(&line.source),
            None => {
                self.refused(Why::Unmatched(None), rules.first_set(&[McpAllowPattern]).unwrap_or(AllowMcp))
            }
        }
    }

    fn custom_tool(&self, name: &str) -> Verdict<'a> {
        let query = Query { is_good_end: &|end| end == name.len(), ..Query::new(name, Holes::Every) };
        match self.rules.tool_allow.find(&query, self.matcher.budget) {
            Some(line) => allowed(ToolAllowPattern).by_line(&line.source),
            None => self.refused(Why::Unmatched(None), ToolAllowPattern),
        }
    }
}
