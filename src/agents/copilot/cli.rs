//! Copilot CLI, whose hook sees the tools of the SDK.

use super::home;
use super::mcp::{self, OtherTool};
use super::runtime::Runtime;
use super::tools::{self, Review, Tool, ToolContext};
use crate::action::{Access, Effect};
use crate::agents::fields::{self, Fields};
use crate::agents::files;
use crate::agents::hook::{Agent, HomeFiles, Hook, ToolCall, command, names};
use crate::agents::ruling::{Evaluator, Ruling};
use crate::decision::Outcome;
use crate::paths::given;
use crate::request::Place;
use crate::text::Slices;
use crate::valves::Valve;
use serde_json::Value;

pub const AGENT: Agent = Agent {
    name: "copilot",
    tool_field: "toolName",
    args_field: "toolArgs",
    has_text_args: true,
    changes_field: "modifiedArgs",
    asks_with_changes: false,
    workspace: |_, directory| directory,
    places,
    review,
    wrap: |reply| reply,
};

const HOME_FILES: HomeFiles = HomeFiles {
    is_private: true,
    private: "config.json mcp-config.json mcp-oauth-config mcp-secrets command-history-state.json ide",
    settings: "config.json mcp-config.json settings.json lsp-config.json permissions-config.json hooks extensions \
        installed-plugins agents skills instructions copilot-instructions.md",
};

fn places(hook: &Hook, call: &ToolCall) -> Vec<Place> {
    let mut places = HOME_FILES.places(hook.disk, hook.agent_home, call.directory);
    // A sub-agent has an id of its own, and shares its parent's notes.
    for id in ["sessionId", "parentAgentId"] {
        places.extend(home::places(hook.disk, hook.agent_home, call.event.text(id)));
    }
    for text in tools::naming_args(call.args) {
        places.extend(home::saved_output_named_in(text, hook.disk, hook.policy.places().temp.as_deref()));
    }
    places
}

fn review(hook: &Hook, call: &ToolCall, judge: &Evaluator) -> Review {
    let (args, mut names_url) = (call.args, call.args.text("command").is_some_and(|text| text.holds("://")));
    let mut review = match Tool::named(call.name) {
        Some(Tool::Bash) => {
            let ruling = hook.rule_command(args, judge, &mut |action, _| {
                names_url |= matches!(action.effect, Effect::Fetch { .. });
            });
            tools::bash(args, ruling, Runtime::default())
        }
        Some(tool) => tool.review(args, judge, ToolContext::default()),
        None => {
            let tool = OtherTool { name: call.name, args, servers: &[] };
            let listed = names::by_true_names(judge, '-', &|judge| vec![tool.guess(judge).ruling]);
            Review::from(other_tool(hook, call, judge)).and(listed)
        }
    };
    // An `allow` would override the rules that the user gave Copilot itself, so no valve is named for one.
    let is_ruled = has_option(hook, "--deny-tool")
        || (names_url || args.text("url").is_some()) && denies_urls(hook, call.directory)
        || has_option(hook, "--disallow-temp-dir") && leaves_workspace(&review, judge);
    if is_ruled {
        review.rulings.iter_mut().for_each(|ruling| ruling.decision.valve = None);
    }
    review
}

/// Whether Copilot may have been started with this option.
fn has_option(hook: &Hook, name: &str) -> bool {
    let is_it = |word: &Value| word.as_str().and_then(|word| word.split('=').next()) == Some(name);
    hook.options.is_none_or(|options| options.iter().any(is_it))
}

/// The settings are searched as text, since they may have comments.
fn denies_urls(hook: &Hook, directory: &str) -> bool {
    let has_list = |folder: &str, name: &str| {
        let settings = files::text(hook.disk, &given::join(folder, name)).unwrap_or_default();
        let is_filled =
            |rest: &str| !rest.trim_start_matches([':', '[', ' ', '\t', '\r', '\n']).starts_with(']');
        settings.split("\"deniedUrls\"").skip(1).any(is_filled)
    };
    has_option(hook, "--deny-url")
        || ["settings.json", "config.json"].iter().any(|name| has_list(hook.agent_home, name))
        || files::project_folders(hook.disk, directory).iter().any(|folder| {
            has_list(folder, ".github/copilot/settings.json")
                || has_list(folder, ".github/copilot/settings.local.json")
        })
}

fn leaves_workspace(review: &Review, judge: &Evaluator) -> bool {
    let mut leaves = false;
    for ruling in &review.rulings {
        judge.rule_watching(ruling.request.clone(), &mut |action, around| {
            leaves = leaves || matches!(action.effect, Effect::File(file) if file.access != Access::Argument && command::is_outside(file, around, false));
        });
    }
    leaves
}

/// The servers in the user's settings tell where a name splits. There may be other servers, so a list that
/// restricts holds for any split, and a guess approves nothing.
fn other_tool(hook: &Hook, &ToolCall { name, args, .. }: &ToolCall, judge: &Evaluator) -> Ruling {
    let unaided = OtherTool { name, args, servers: &[] }.guess(judge).ruling;
    let is_listed = unaided.decision.valve.is_some_and(Valve::restricts);
    if is_listed || unaided.decision.outcome == Outcome::Allow || !mcp::may_be_mcp(name) {
        return unaided;
    }
    let mut servers = Vec::new();
    let settings = fields::read(hook.disk, &given::join(hook.agent_home, "mcp-config.json"));
    if let Some(known) = settings.field("mcpServers").as_object() {
        known.keys().for_each(|server| servers.push(server.clone()));
    }
    let mut ruling = OtherTool { name, args, servers: &servers }.guess(judge).ruling;
    ruling.decision.valve = None;
    ruling
}
