//! The outcome of calling a tool.

use super::{Judge, allowed};
use crate::decision::Outcome::Deny;
use crate::decision::{Verdict, Why};
use crate::pattern::{Holes, Query};
use crate::request::Tool;
use crate::valves::Scope;
use crate::valves::Valve::*;

impl<'a> Judge<'a> {
    pub fn tool(&self, tool: &Tool) -> Verdict<'a> {
        let rules = self.rules;
        let list = || rules.lists(Scope::SHELL).chain(rules.lists(&[Scope::Mcp, Scope::Tools])).next();
        match (tool, rules.is_set(AllowAll)) {
            (Tool::Mcp { server, name }, _) => self.mcp_tool(server, name),
            (Tool::Custom { name }, _) => self.custom_tool(name),
            (Tool::Other { is_known: false, .. }, true) => list().map_or(allowed(AllowAll), |list| {
                Verdict::new(Deny, Why::NotUnderstood("the kind is unknown"), list.valve)
            }),
            (Tool::Other { .. }, true) => allowed(AllowAll),
            (Tool::Other { is_known: true, .. }, false) => self.refused(Why::Unmatched(None), AllowAll),
            (Tool::Other { .. }, false) => Verdict::new(Deny, Why::Unclear("the kind is unknown"), AllowAll),
        }
    }

    fn listed_tool(&self, scope: &'a [Scope], name: &str) -> Option<Verdict<'a>> {
        self.by_lists(scope, |list| {
            let line = list.patterns.find(&Query::new(name, Holes::Some), self.matcher.budget)?;
            Some(list.verdict(Why::Listed).by_line(&line.source))
        })
    }

    fn mcp_tool(&self, server: &str, name: &str) -> Verdict<'a> {
        let (rules, budget, whole) = (self.rules, self.matcher.budget, &[server, "/", name].concat());
        if let Some(verdict) = self.listed_tool(&[Scope::Mcp], whole).or(rules.switch(AllowMcp).map(allowed))
        {
            return verdict;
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
        if let Some(verdict) =
            self.listed_tool(&[Scope::Tools], name).or(self.rules.switch(AllowAll).map(allowed))
        {
            return verdict;
        }
        let query = Query { is_good_end: &|end| end == name.len(), ..Query::new(name, Holes::Every) };
        match self.rules.tool_allow.find(&query, self.matcher.budget) {
            Some(line) => allowed(ToolAllowPattern).by_line(&line.source),
            None => self.refused(Why::Unmatched(None), ToolAllowPattern),
        }
    }
}
