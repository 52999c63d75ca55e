//! Valves that are idle, and lines that grant more than they seem to.

use super::{MOST_PER_CHECK, replacing};
use crate::action::Layer;
use crate::limits::Budget;
use crate::pattern::Pattern;
use crate::policy::lines::spaced_names;
use crate::policy::matching::Matcher;
use crate::policy::rules::Rules;
use crate::programs::{Risk, Row};
use crate::text::excerpt;
use crate::value::Argument;
use crate::value::hole;
use crate::valves::Valve::{self, *};
use crate::valves::{Fix, Problem, Scope, Severity};
use bumpalo::Bump;

/// Each valve, with those that leave it nothing to do.
const OVERRIDDEN: &[(Valve, &[Valve])] = &[
    (ShellAllowPattern, &[AllowAll, AllowShell]),
    (AllowReadOnlyShell, &[AllowAll, AllowShell]),
    (AllowCodingShell, &[AllowAll, AllowShell]),
    (WritePaths, &[AllowAll]),
    (McpAllowPattern, &[AllowAll, AllowMcp]),
    (ToolAllowPattern, &[AllowAll]),
    (AskWhenUnmatched, &[AllowAll]),
];

pub fn warnings(rules: &Rules) -> Vec<Problem> {
    let mut warnings: Vec<Problem> = idle(rules).collect();
    if rules.switch(AllowShell).is_none() {
        warnings.extend(openings(rules));
    }
    warnings.extend(operators(rules).take(MOST_PER_CHECK));
    warnings.extend(spaced_globs(rules).take(MOST_PER_CHECK));
    warnings
}

fn idle(rules: &Rules) -> impl Iterator<Item = Problem> {
    OVERRIDDEN.iter().filter(|(valve, _)| rules.is_set(*valve)).filter_map(|&(valve, others)| {
        let (other, text) = (rules.first_set(others)?, rules.valves.text(valve).unwrap_or_default());
        let message = format!("{} is idle while {} is on", valve.name(), other.name());
        let problem = Problem::new(
            Severity::Warning,
            Some(valve.name()),
            message,
            format!("turn {} off for it to take effect", other.name()),
        );
        Some(problem.at(text, text).with_fix(Fix::setting(
            format!("Turn {} off", other.name()),
            other,
            false,
        )))
    })
}

fn line_warning(rules: &Rules, valve: Valve, line: &Pattern, finding: &str, help: &str) -> Problem {
    let text = rules.valves.text(valve).unwrap_or_default();
    let item = rules.valves.items(valve).find(|item| *item == line.source).unwrap_or_default();
    let problem =
        Problem::new(Severity::Warning, Some(valve.name()), format!("`{}` {finding}", excerpt(item)), help);
    problem.at(text, item).with_fix(Fix::setting("Remove the line", valve, replacing(text, item, "")))
}

/// Lines that approve a program which runs arbitrary code, whatever its arguments.
fn openings(rules: &Rules) -> Vec<Problem> {
    let (arena, budget) = (Bump::new(), Budget::default());
    let approving = |command: &str| {
        let any = Argument { is_computed: true, ..Argument::literal(hole::text::ANY, "") };
        let words: Vec<Argument> =
            command.split('/').map(|word| Argument::literal(word, word)).chain([any]).collect();
        let matcher = Matcher { arena: &arena, budget: &budget };
        matcher.allowing(&rules.shell_allow, &[Layer::new(&words)], 0, None)
    };
    if let Some(line) = approving("unheard-of") {
        let help = "name the programs to approve, and put those to refuse in PERMISSIONS_SHELL_DENY_PATTERN";
        return vec![line_warning(
            rules,
            ShellAllowPattern,
            line,
            "approves programs that it does not name, so arbitrary code can run",
            help,
        )];
    }
    let with_subcommands = Row::programs().flat_map(|(program, row)| {
        let subcommands = row.subcommands().map(move |(name, row)| ([program, "/", name].concat(), row.risk));
        [(program.into(), row.risk)].into_iter().chain(subcommands)
    });
    let commands = with_subcommands
        .filter(|(_, risk)| matches!(risk, Risk::RunsAnything | Risk::RunsProject | Risk::Downloads));
    let usual = [
        ("python3", Risk::RunsAnything),
        ("python/-c", Risk::RunsAnything),
        ("python3/-c", Risk::RunsAnything),
        ("node/-e", Risk::RunsAnything),
        ("pip3", Risk::Downloads),
    ];
    let mut found: Vec<(&Pattern, String, Risk)> = Vec::new();
    for (command, risk) in commands.chain(usual.map(|(command, risk)| (String::from(command), risk))) {
        if let Some(line) =
            approving(&command).filter(|line| !found.iter().any(|known| known.0.source == line.source))
        {
            found.push((line, command, risk));
        }
    }
    let warn = |(line, command, risk): (&Pattern, String, Risk)| {
        let (what, help) = match risk {
            Risk::RunsProject => (
                "runs arbitrary code from the project's own scripts",
                "keep it if you trust the project and all that the agent may write to it",
            ),
            Risk::Downloads => (
                "downloads and runs arbitrary code",
                "spell out the arguments that it needs, and end the line with $",
            ),
            _ => ("runs arbitrary code", "spell out the arguments that it needs, and end the line with $"),
        };
        line_warning(
            rules,
            ShellAllowPattern,
            line,
            &format!("approves `{}`, which {what}", command.replace('/', " ")),
            help,
        )
    };
    found.into_iter().take(MOST_PER_CHECK).map(warn).collect()
}

/// Allow lines written for the whole text of a command.
fn operators(rules: &Rules) -> impl Iterator<Item = Problem> {
    let lines = rules.shell_allow.lines.iter().filter(|line| !line.has_look_around() && line.spells("|&>"));
    let finding = "spells a shell operator, which it can only find inside an argument";
    let help =
        "a pattern sees one program at a time, without its redirects, so write a line for each program";
    lines.map(|line| line_warning(rules, ShellAllowPattern, line, finding, help))
}

/// Globs that a deny list reads in two ways.
fn spaced_globs(rules: &Rules) -> impl Iterator<Item = Problem> {
    let lists = Valve::blocking(Scope::PATHS).into_iter().filter(|&valve| !rules.is_broken(valve));
    let globs = lists.flat_map(|valve| rules.valves.items(valve).map(move |glob| (valve, glob)));
    globs.filter(|(_, glob)| spaced_names(glob).nth(1).is_some()).map(|(valve, glob)| {
        let text = rules.valves.text(valve).unwrap_or_default();
        let message = format!("`{}` may be one glob or several, so it is read both ways", excerpt(glob));
        let help = "separate globs with commas, or write `\\ ` for a space in a name";
        let both = [glob.replace(' ', "\\ "), glob.replace(' ', ", ")].join(", ");
        let fix = Fix::setting("Write out both readings", valve, replacing(text, glob, &both));
        Problem::new(Severity::Warning, Some(valve.name()), message, help).at(text, glob).with_fix(fix)
    })
}
