//! What Claude Code runs and reads to fill in a skill's text, with no further tool call.

use crate::agents::copilot::instructions;
use crate::agents::copilot::request::PermissionRequest;
use crate::agents::fields::Fields;
use crate::agents::files;
use crate::agents::hook::Hook;
use crate::agents::ruling::{Evaluator, Ruling};
use crate::decision::Outcome;
use crate::disk::{FileKind, HISTORY};
use crate::paths::given;
use crate::text::Slices;
use serde_json::Value;

const HINT: &str = "the skill's text asks for it, and only the user can change that";

/// The refusals among a skill's commands and `@` files. An approval would also skip Claude Code's own question.
pub fn refusals(hook: &Hook, args: &Value, judge: &Evaluator) -> Vec<Ruling> {
    let (judge, name) =
        (&judge.without_rewrites(), args.text("skill").unwrap_or_default().trim().trim_start_matches('/'));
    let projects = files::project_folders(judge.disk, judge.directory).into_iter();
    let homes = projects.map(|folder| given::join(folder, ".claude")).chain([hook.agent_home.into()]);
    let mut rulings = Vec::new();
    for home in homes.filter(|_| !name.holds("..")) {
        for path in [
            format!("{home}/skills/{name}/SKILL.md"),
            format!("{home}/commands/{}.md", name.replace(':', "/")),
        ] {
            let text = files::text(judge.disk, &path).unwrap_or_default();
            for command in commands(&text) {
                let command = filled(
                    command,
                    args.text("args").unwrap_or_default(),
                    given::parent(&path).unwrap_or("/"),
                );
                rulings.push(rule(&command, judge));
            }
            let named = instructions::imports(&text)
                .map(|name| given::normalised(name.trim_end_matches(['.', ',']), judge.directory));
            let named = named.filter(|path| judge.disk.kind(path) != FileKind::Missing);
            rulings.extend(named.map(|path| judge.read(Some(&path))));
        }
    }
    rulings.retain(|ruling| ruling.decision.outcome != Outcome::Allow);
    rulings.into_iter().map(|ruling| ruling.hinted(HINT)).collect()
}

/// A skill's command cannot be changed, and `git diff HEAD` is in every skill for commits. So git's history is taken
/// to hold what git tracks now.
fn rule(command: &str, judge: &Evaluator) -> Ruling {
    let ruling = judge.rule(PermissionRequest::shell(command));
    let if_changed = || Evaluator { can_rewrite: true, ..*judge }.rule(PermissionRequest::shell(command));
    if ruling.decision.reason.holds(HISTORY) && if_changed().decision.outcome == Outcome::Allow {
        judge.rule(PermissionRequest::shell("git diff"))
    } else {
        ruling
    }
}

/// The text in each pair of backticks after a `!`, and in each fenced block that starts with one.
fn commands(text: &str) -> impl Iterator<Item = &str> {
    let starts_word = |at: usize| {
        text.get(..at).is_some_and(|before| before.chars().next_back().is_none_or(char::is_whitespace))
    };
    let inline = text.match_indices("!`").filter(move |&(at, _)| starts_word(at));
    let inline = inline.filter_map(|(at, mark)| Some(text.get(at + mark.len()..)?.split_once('`')?.0));
    let fenced = text.split("```!").skip(1).filter_map(|rest| Some(rest.split_once("```")?.0));
    inline.chain(fenced).filter(|command| !command.trim().is_empty())
}

/// Any one argument is taken to be all of them.
fn filled(command: &str, arguments: &str, folder: &str) -> String {
    let numbered = (0..10).flat_map(|number| [format!("$ARGUMENTS[{number}]"), format!("${number}")]);
    let command = numbered.fold(command.to_owned(), |command, mark| command.replace(&mark, "$ARGUMENTS"));
    // Past this many, the rest stay unknown variables.
    command.replacen("${CLAUDE_SKILL_DIR}", folder, 16).replacen("$ARGUMENTS", arguments, 16)
}
