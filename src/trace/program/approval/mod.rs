//! Which switch, if any, approves a program with these arguments.

mod own_code;
mod skills;

use super::Site;
use super::command::row_of;
use super::packages::{is_available, is_script_name};
use super::pathspecs::{takes_unnamed_files, takes_whole_tree};
use crate::action::{Approval, Cause, Layer};
use crate::paths::path;
use crate::programs::{Call, Language, Risk, Role, Row, Tier, Use, system_name, tasks};
use crate::text::Slices;
use skills::runs_skill;

const UNKNOWN_OPTION: &str = "is an option that the engine does not know";
const COMPUTED: &str = "is only known at run time";
const NOT_ROUTINE: &str = "is not routine";
const OUTWARD: &str = "seems to deploy, publish, release or migrate";
const OUTSIDE: &str = "is outside the project";
const DOWNLOADED: &str = "is downloaded by the same command";
const INLINE: &str = "runs inline code; put it in a file of the project and run that";

struct Assessment<'a> {
    approval: Approval<'a>,
    site: Site<'a>,
}

pub fn approval<'a>(layer: &Layer<'a>, site: &Site<'a>) -> Approval<'a> {
    let mut assessment = Assessment { approval: Approval::of(Tier::Free), site: *site };
    let (name, is_known) = (layer.name(), layer.calls.first().is_some_and(|call| !call.row.is_unknown()));
    let is_path = system_name(name).has(b'/');
    let mut is_own_code = !is_known && (layer.is_installed || is_path && site.is_in_project(name));
    if runs_skill(layer, is_path, site) {
        return Approval { is_contained: true, ..Approval::of(Tier::Coding) };
    }
    if site.is_download(name.base_name()) {
        assessment.refuse(name, DOWNLOADED);
    } else if is_own_code {
        assessment.script(name);
    } else if is_path && is_known && !site.is_in_project(name) && !is_in_folder_of_programs(name) {
        assessment.refuse(name, OUTSIDE);
    } else if is_path {
        assessment.raise(Tier::Coding);
    } else if is_known && name.bytes().any(|byte| byte.is_ascii_uppercase()) && Row::find(name).is_none() {
        assessment.raise(Tier::Pattern);
    }
    for call in layer.calls {
        if is_own_code && call.row.is_unknown() {
            assessment.raise(Tier::Coding);
            assessment.script_arguments(call, 0, "");
            assessment.tool_arguments(layer);
        } else {
            assessment.call(call);
        }
        assessment.site = assessment.site.entered(call);
        is_own_code = call.rest().is_some_and(|rest| matches!(rest.role, Role::Module | Role::ProgramFile));
    }
    assessment.site = *site;
    // A build, a test or a commit somewhere else is not this project's work.
    let is_project_work =
        !layer.row().is_fully_known() || layer.calls.iter().any(|call| call.has(Role::Coding));
    if assessment.approval.tier == Tier::Coding && is_project_work {
        assessment.project_work(layer);
    }
    // A compiler may write to its working directory unasked.
    let is_in_git = |directory: &&str| path::above_git_folder(directory).is_some();
    if assessment.approval.tier == Tier::Coding && site.directories.iter().any(is_in_git) {
        assessment.refuse(name, "would run in git's own folder");
    }
    assessment.approval.is_contained = site.around.is_confined
        && assessment.approval.tier == Tier::Coding
        && !is_path
        && layer.row().contained
        && !layer.calls.iter().any(|call| call.has(Role::Project));
    assessment.approval
}

/// Why a row that no switch approves is not routine, if the table says.
pub fn fault_of(call: &Call) -> Option<&'static str> {
    Some(match call.row.risk {
        Risk::Deletes => "destroys data or discards work",
        Risk::Elevates => "changes the machine",
        Risk::Downloads => "installs or downloads code",
        Risk::Publishes => "changes a remote system",
        _ if call.row.language == Language::General && call.has(Role::Code) => INLINE,
        _ => return None,
    })
}

fn is_in_folder_of_programs(path: &str) -> bool {
    path.rsplit('/').nth(1).is_some_and(|folder| "bin sbin .bin shims Scripts".lists(folder))
}

fn works_in_project(layer: &Layer, site: &Site) -> bool {
    let uses = layer.calls.iter().flat_map(|call| call.uses);
    let mut directories =
        uses.filter(|one| matches!(one.role, Role::Directory | Role::LastDirectory)).peekable();
    let is_moved = directories.peek().is_some();
    // Each `-C` starts where the one before it has led.
    let mut reached = ".";
    let stays = |one: &Use| {
        let from = if one.role == Role::Directory && !one.value.text.starts_with('/') && reached != "." {
            reached
        } else {
            ""
        };
        reached = site.around.concat(&[from, if from.is_empty() { "" } else { "/" }, one.value.text]);
        site.is_in_project(reached)
    };
    directories.all(stays) && (is_moved || site.is_in_project("."))
}

impl<'a> Assessment<'a> {
    fn raise(&mut self, tier: Tier) {
        self.approval.tier = self.approval.tier.max(tier);
    }

    fn refuse(&mut self, word: &'a str, text: &'static str) {
        if self.approval.tier < Tier::Pattern {
            self.approval.cause = Some(Cause { word, text });
        }
        self.raise(Tier::Pattern);
    }

    fn project_work(&mut self, layer: &Layer<'a>) {
        let may_run_code = !layer.row().contained
            && !layer.calls.iter().any(|call| call.has(Role::Url) || call.row.in_repository);
        self.site.around.budget.spend(512 * self.site.downloads.len());
        let loaded = self.site.downloads.iter().find(|name| may_run_code && tasks::may_be_loaded(name));
        if !works_in_project(layer, &self.site) {
            self.refuse(layer.name(), "would run outside the project");
        } else if let Some(folder) = layer.calls.last().and_then(|call| self.outward_directory(call)) {
            self.refuse(folder, OUTWARD);
        } else if let Some(name) = loaded {
            self.refuse(name, DOWNLOADED);
        }
    }

    fn call(&mut self, call: &Call<'a>) {
        if call.rest().is_none_or(|rest| rest.role != Role::Subcommand) {
            match fault_of(call).filter(|_| call.row.tier == Tier::Pattern) {
                Some(text) => self.refuse("", text),
                None => self.raise(call.row.tier),
            }
        }
        if let Some(word) = call.unknown_option {
            self.refuse(word.text, UNKNOWN_OPTION);
        }
        if let Some(word) = call.computed_option {
            self.computed_option(call, word.typed, word.holds_only_file_names());
        }
        let budget = self.site.around.budget;
        call.uses.iter().take_while(|_| !budget.is_spent()).for_each(|one| self.one(call, one));
    }

    /// Options that write or run are actions of their own, so only those that change the tier matter here.
    fn computed_option(&mut self, call: &Call, typed: &'a str, is_file_name: bool) {
        let has = |wanted: &[Role]| {
            call.row.options().any(|option| option.roles.iter().any(|role| wanted.contains(role)))
        };
        let may_be_inline = || call.row.language == Language::General && has(&[Role::Code]);
        if !is_file_name && (has(&[Role::Acts, Role::Destroys, Role::Secret]) || may_be_inline()) {
            self.refuse(typed, COMPUTED);
        } else if has(&[Role::Acts, Role::Destroys, Role::Secret, Role::Coding]) {
            self.raise(Tier::Coding);
        }
    }

    fn one(&mut self, call: &Call<'a>, one: &Use<'a>) {
        let (text, word) = (one.value.text, call.arguments.get(one.start).map_or("", |word| word.text));
        match one.role {
            // A plain GET can carry a file in its URL or its headers.
            _ if one.value.is_computed
                && (call.has(Role::Url) || one.role == Role::Remote && text.holds("://"))
                && self.site.may_tell_of_files(one) =>
            {
                self.refuse(one.value.typed, COMPUTED)
            }
            // A line break in a header can start another request.
            _ if call.has(Role::Url) && !one.is_operand() && text.contains(['\r', '\n']) => {
                self.refuse(word, "holds a line break")
            }
            Role::Acts | Role::Destroys => self.refuse(word, NOT_ROUTINE),
            Role::Coding => self.raise(Tier::Coding),
            Role::Task if one.is_operand() && call.has(Role::Mention) => {
                self.task(text);
                self.script_arguments(call, one.start + 1, text);
            }
            Role::Workplace if self.works_outward(call, text) => self.refuse(text, OUTWARD),
            Role::Assignment if tasks::is_outward_setting(text) => self.refuse(text, OUTWARD),
            Role::Task => self.task(text),
            Role::Code if call.row.language == Language::General => self.refuse("", INLINE),
            Role::RunsInput if call.row.language == Language::General => self.refuse("", INLINE),
            // After `--`, PHP runs its input.
            Role::ProgramFile
                if matches!(text, "-" | "/dev/stdin" | path::PIPE) || call.separator.is_some() =>
            {
                self.refuse("", INLINE)
            }
            Role::Project => self.project_file(call, one),
            Role::Mention if call.row.risk == Risk::RunsProject => self.handed_on(text),
            Role::ProgramFile if !self.site.is_in_project(text) => self.refuse(text, OUTSIDE),
            Role::ProgramFile => self.script(text),
            Role::Module if row_of(text).is_unknown() => self.task(text.rsplit('.').next().unwrap_or(text)),
            Role::Pathspec if takes_whole_tree(text, &self.site) => {
                self.refuse(text, "takes in the whole working tree")
            }
            Role::Pathspec if self.site.holds_listed_names(text) => {
                self.refuse(one.value.typed, "may take in the whole working tree; name the files")
            }
            Role::Pathspec if call.row.discards && takes_unnamed_files(call, one, &self.site) => self.refuse(
                one.value.typed,
                "stands for many files, whose changes would be lost; name each file",
            ),
            Role::Package if !is_available(call, text, &self.site) => {
                self.refuse(text, "is not known to be installed in the project")
            }
            Role::Subcommand if is_script_name(call, text) && !self.site.is_in_project(text) => {
                self.refuse(text, OUTSIDE)
            }
            Role::Subcommand if is_script_name(call, text) => {
                self.script(text);
                self.script_arguments(call, one.start + 1, text);
            }
            _ => {}
        }
    }
}
