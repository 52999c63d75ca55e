//! MCP tools. The hook knows one only as `server-tool`, where both parts may hold hyphens, other characters
//! have become hyphens, and the whole is cut to 64 characters.

use super::request::Field::{Args, ServerName, ToolName};
use super::request::PermissionRequest;
use crate::agents::fields::Fields;
use crate::agents::ruling::{Evaluator, Ruling};
use crate::decision::Outcome::{Allow, Deny};
use crate::text::{Slices, excerpt};
use crate::valves::{Role, Scope};
use serde_json::Value;

const BUILT_IN_SERVER: &str = "github-mcp-server";
const LONGEST_NAME: usize = 64;

/// A call of a tool that the table does not have.
pub struct OtherTool<'a> {
    pub name: &'a str,
    pub args: &'a Value,
    /// The session's MCP servers, as far as the host knows them.
    pub servers: &'a [String],
}

/// What can be said from a tool's name alone.
pub struct Guess {
    pub ruling: Ruling,
    /// The true name could not change the outcome.
    pub is_sure: bool,
}

/// What follows `server-` in the runtime's name for a tool.
pub fn without_server<'a>(name: &'a str, server: &str) -> Option<&'a str> {
    let mut rest = name.chars();
    let is_kept = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let fits =
        |wanted: char| rest.next().is_some_and(|found| found == wanted || found == '-' && !is_kept(wanted));
    server.chars().all(fits).then(|| rest.as_str().strip_prefix('-'))?
}

fn is_cut(name: &str) -> bool {
    name.len() >= LONGEST_NAME
}

pub fn may_be_mcp(name: &str) -> bool {
    name.has(b'-') || is_cut(name)
}

fn has_patterns(judge: &Evaluator) -> bool {
    judge.policy.has_list(|list| list.scope == Scope::Mcp)
}

fn cut_denial(request: PermissionRequest) -> Ruling {
    let name = excerpt(request[ToolName].as_str().unwrap_or_default());
    let cause = "` is cut to 64 characters, so it cannot be checked against the MCP patterns: tell the user to \
        give its server a shorter name";
    Ruling::denial(request, ["`", &name, cause].concat())
}

/// Judges the handler's request. Where the name is cut, the title is the tool's name unless the server set one.
pub fn rule_request(judge: &Evaluator, request: PermissionRequest, title: &Value) -> Ruling {
    if !request[ToolName].as_str().is_some_and(is_cut) || !has_patterns(judge) {
        return judge.rule(request);
    }
    match (request[ServerName].as_str(), title.as_str().filter(|title| !title.has(b' '))) {
        (Some(server), Some(title)) => {
            let name = [server, "-", title].concat();
            judge.rule(request.with(ToolName, &*name))
        }
        _ => cut_denial(request),
    }
}

impl OtherTool<'_> {
    pub fn as_custom(&self) -> PermissionRequest {
        PermissionRequest::custom_tool(self.name, self.args)
    }

    pub fn as_mcp(&self, server: &str, tool: &str) -> PermissionRequest {
        PermissionRequest::of_kind("mcp")
            .with(ServerName, server)
            .with(ToolName, &*[server, "-", tool].concat())
            .with(Args, self.args.clone())
    }

    /// The request by the runtime's own list of tools, if the tool is in it.
    pub fn look_up(&self, tools: &[Value]) -> Option<PermissionRequest> {
        let tool = tools.iter().find(|tool| tool.text("name") == Some(self.name))?;
        Some(match (tool.text("mcpServerName"), tool.text("mcpToolName")) {
            (Some(server), Some(name)) => self.as_mcp(server, name),
            _ => self.as_custom(),
        })
    }

    /// The server and tool of each known server that fits the name.
    fn known_readings(&self) -> Vec<(&str, &str)> {
        let mut readings = Vec::new();
        for server in self.servers.iter().map(String::as_str).chain([BUILT_IN_SERVER]) {
            if let Some(tool) = without_server(self.name, server) {
                readings.push((server, tool));
            }
        }
        readings
    }

    /// The name split at each hyphen. A name that was cut may be all server.
    fn possible_readings(&self) -> Vec<(&str, &str)> {
        let mut readings = Vec::new();
        for at in (1..self.name.len().min(LONGEST_NAME)).filter(|&at| self.name.byte(at) == b'-') {
            readings.push((self.name.before(at), self.name.after(at + 1)));
        }
        if is_cut(self.name) {
            readings.push((self.name, "?"));
        }
        readings
    }

    /// The strictest ruling of all that the name may stand for. One by the deny list comes before any other.
    pub fn guess(&self, judge: &Evaluator) -> Guess {
        let known = self.known_readings();
        let is_known = !known.is_empty();
        let readings = if is_known { known } else { self.possible_readings() };
        let is_listed =
            |ruling: &Ruling| ruling.decision.valve.is_some_and(|valve| valve.info().role == Role::Denies);
        let rulings = readings.iter().rev().map(|(server, tool)| judge.rule(self.as_mcp(server, tool)));
        let Some(mut ruling) = rulings.max_by_key(|ruling| (is_listed(ruling), ruling.decision.outcome))
        else {
            return Guess { ruling: judge.rule(self.as_custom()), is_sure: true };
        };
        let is_exact = !is_cut(self.name) && matches!(readings.as_slice(), [(_, tool)] if !tool.has(b'-'));
        let is_settled = is_exact || is_listed(&ruling) || !has_patterns(judge);
        // A custom tool that passes as an MCP tool is still judged when the runtime asks about it.
        let fits_custom = || match ruling.decision.outcome {
            Allow => true,
            outcome => outcome == Deny && judge.rule(self.as_custom()).decision.outcome == Deny,
        };
        let is_sure = is_settled && (is_known || fits_custom());
        if !is_settled && is_cut(self.name) {
            ruling = cut_denial(ruling.request);
        } else if !is_settled && !is_known {
            ruling = ruling.hinted("its server's name is not known: the app can list it in `mcpServers`");
        }
        Guess { ruling, is_sure }
    }
}
