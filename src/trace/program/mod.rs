//! What one program does with its arguments, from its row of the table.

mod approval;
mod code;
mod command;
mod copies;
mod effects;
mod environment;
mod expansions;
mod files;
mod filters;
mod find;
mod folders;
mod git;
mod network;
mod output;
mod packages;
mod pathspecs;
mod scripts;
mod search;
mod vanishing;

pub use approval::approval;
pub use command::{Parsed, parse, without_dash};
pub use environment::{variable_approval, variable_effects};
pub use filters::ripgrep_filter;
pub use network::fetch;
pub use output::one_of;

use super::{Sink, Surroundings, Traced};
use crate::action::{Approval, Effect, FileUse, Finder, Layer, Run};
use crate::paths::{Layout, path};
use crate::programs::{Builtin, Call, Language, Role, Tier, Use};
use crate::value::hole::Found;
use crate::value::{Argument, hole};

/// What a program finds when it starts.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub around: &'a Surroundings<'a>,
    /// It runs in one of these.
    pub directories: &'a [&'a str],
    pub input: Input<'a>,
    /// The shell that read its words expands braces.
    pub has_braces: bool,
    /// One bit for each finder whose names may lie outside the project.
    pub outside_finders: u32,
    /// One bit for each finder whose names may be words that name no file.
    pub word_finders: u32,
    /// One bit for each finder that looks into folders.
    pub listing_finders: u32,
    pub has_changed_repository: bool,
    /// The command has made a file whose name looks like an option.
    pub has_option_name: bool,
    /// The last names of the files that the command has downloaded so far.
    pub downloads: &'a [&'a str],
}

/// What a command reads from its standard input.
#[derive(Clone, Copy, Default)]
pub struct Input<'a> {
    /// What is known of it, if a pipe or a redirect gives it.
    pub value: Option<&'a str>,
    /// The value is the whole text of a here-document or a here-string.
    pub is_whole_text: bool,
    /// The file that it is redirected from.
    pub file: Option<&'a str>,
}

/// A command that a program starts.
#[derive(Clone, Copy)]
pub struct Inner<'a> {
    pub words: &'a [Argument<'a>],
    pub relation: Relation<'a>,
    /// Its program is one that the project has installed.
    pub is_installed: bool,
}

/// A script that a program has a shell run.
#[derive(Clone, Copy)]
pub struct Script<'a> {
    pub text: &'a str,
    pub language: Language,
    pub relation: Relation<'a>,
    /// The builtin that runs it in this very shell, if one does.
    pub builtin: Option<Builtin>,
    /// What is known of any one of its positional parameters.
    pub parameters: Option<&'a str>,
    /// Its `$0`, if that is given.
    pub zero: Option<&'a str>,
    /// It comes on the shell's own input.
    pub is_from_input: bool,
}

/// How the approval of an inner command relates to that of the program which runs it.
#[derive(Clone, Copy)]
pub enum Relation<'a> {
    /// It needs its own. A pattern may write it out after these layers.
    Wrapped(&'a [Layer<'a>]),
    /// A pattern that approves this run covers it.
    Covered(Run<'a>),
    /// It needs none.
    Screened,
}

/// All that a program can ask of the shell around it.
pub trait Shell<'a, 'r> {
    fn sink(&mut self) -> &mut Sink<'a, 'r>;
    fn site(&self) -> Site<'a>;
    fn variable(&self, name: &str) -> &'a str;
    /// The shell fills in the directories and what else it knows.
    fn file(&mut self, file: FileUse<'a>, typed: &'a str) -> Traced;
    /// Notes that the names which a word's glob matches may be printed.
    fn shows_matches(&mut self, word: &Argument<'a>) -> Traced;
    /// What an earlier part of the command wrote to this file: its content, or a hole.
    fn written(&self, path: &str) -> Option<&'a str>;
    /// Notes that a link with this name was made.
    fn link(&mut self, name: &'a str, target: &'a str, typed: &'a str) -> Traced;
    /// Changes the program's own directory.
    fn enter(&mut self, target: &Argument<'a>, typed: &'a str) -> Traced;
    /// Notes that a folder is moved or a link is removed, so that a shell in there is no longer where it was.
    fn moves_away(&mut self, path: &'a str, is_link: bool);
    /// Adds a directory that the program may run in instead.
    fn may_enter(&mut self, directory: &'a str);
    fn run(&mut self, command: Inner<'a>) -> Traced;
    fn script(&mut self, script: Script<'a>, typed: &'a str) -> Traced;
    fn assign(&mut self, name: &'a str, value: &'a str, typed: &'a str) -> Traced;
    /// The hole for the names that this finder prints.
    fn found(&mut self, finder: Finder<'a>, is_single: bool) -> &'a str;
}

/// One running program, or one of its subcommands.
pub struct Process<'a, 'r, 's> {
    pub shell: &'s mut dyn Shell<'a, 'r>,
    pub around: &'a Surroundings<'a>,
    pub layers: &'a [Layer<'a>],
    /// Which of the layers it is.
    pub layer: usize,
    pub call: &'a Call<'a>,
    /// Where it started, before any option changed its directory.
    pub start_directories: &'a [&'a str],
}

impl<'a> Script<'a> {
    /// A value that may be a command.
    pub fn screened(text: &'a str) -> Self {
        let (language, relation) = (Language::Bash, Relation::Screened);
        Self { text, language, relation, builtin: None, parameters: None, zero: None, is_from_input: false }
    }
}

impl<'a> Site<'a> {
    /// The site of a subcommand, after options such as `git -C`.
    fn entered(mut self, call: &Call<'a>) -> Self {
        let arena = self.around.arena;
        for one in call.with_role(Role::Directory).take_while(|_| self.around.budget.spend(256)) {
            let enter = |from: &&str| path::absolute(from, one.value.text, arena);
            self.directories = arena.alloc_slice_fill_iter(self.directories.iter().map(enter));
        }
        self
    }

    /// Whether a path surely lies where `is_inside` says, from whichever directory it starts.
    fn holds(&self, text: &str, is_inside: impl Fn(&[&str]) -> bool) -> bool {
        let is_inside_finder =
            |one| Found::of(one).is_some_and(|found| self.outside_finders >> found.finder & 1 == 0);
        let may_leave =
            |text: &str| hole::within(text) && path::may_climb(&text.replace(is_inside_finder, "a"));
        let is_inside_from = |directory: &&str| {
            self.around.budget.spend(2 * (directory.len() + text.len()));
            (text.starts_with('/') || !may_leave(directory))
                && is_inside(path::resolve(directory, text, self.around.arena))
        };
        !may_leave(text) && self.directories.iter().all(is_inside_from)
    }

    pub fn is_in_project(&self, text: &str) -> bool {
        let layout = &self.around.layout;
        self.holds(text, |path| layout.is_in_project(path) || self.leads_into(path, layout.temps))
            && !self.directories.iter().any(|directory| self.is_linked_out(directory, text))
    }

    /// Whether a path lies in the workspace or in one of `others`, once the links in both are followed.
    fn leads_into(&self, path: &[&str], others: &[&[&str]]) -> bool {
        let Surroundings { arena, budget, disk, layout, .. } = *self.around;
        let real =
            |path| Some(disk.filter(|_| budget.spend(2000))?.resolve(path::join(path, arena))?.components);
        let (Some(path), Some(workspace), Some(home)) =
            (real(path), real(layout.workspace), real(layout.home))
        else {
            return false;
        };
        let temps = &others.iter().filter_map(|own| real(own)).collect::<Vec<_>>();
        Layout { workspace, home, temps, special: &[] }.is_in_project(path)
    }

    /// Whether a link leads the path out of the project. Installed packages may be linked to anywhere.
    fn is_linked_out(&self, directory: &str, text: &str) -> bool {
        let Surroundings { arena, budget, layout, workspace, .. } = *self.around;
        let Some(disk) = self.around.disk.filter(|_| text != "." || directory != workspace) else {
            return false;
        };
        let whole = path::absolute(directory, arena.alloc_str(text), arena);
        let is_installed = layout.is_among_dependencies(path::resolve("", whole, arena));
        let leads_out = |path| {
            let real = disk.resolve(path).filter(|_| budget.spend(2000)).map(|found| found.components);
            real.is_none_or(|path| !layout.is_in_project(path) && !self.leads_into(path, layout.temps))
        };
        match () {
            () if is_installed => false,
            () if hole::has_only_globs(whole) => {
                disk.fill_folders(whole, budget).is_none_or(|paths| paths.into_iter().any(leads_out))
            }
            () => leads_out(whole),
        }
    }

    /// Whether the command has downloaded a file with this last name, or one that unpacks to it.
    pub fn is_download(&self, name: &str) -> bool {
        self.around.budget.spend(self.downloads.len() * (4 + name.len()));
        let is_it = |download: &&str| {
            download
                .strip_prefix(name)
                .is_some_and(|rest| rest.is_empty() || path::COMPRESSED.contains(&rest))
        };
        self.downloads.iter().any(is_it)
    }

    /// Whether a value that is sent may hold a file's content, or the names in a folder.
    fn may_tell_of_files(&self, one: &Use) -> bool {
        let Argument { text, typed, .. } = one.value;
        let is_matched = text.contains(hole::STAR) && !typed.contains(['*', '[']);
        text.contains(hole::ANY) || !one.role.writes() && (is_matched || self.holds_listed_names(text))
    }

    /// Whether a value holds the names that a program has found in a folder.
    fn holds_listed_names(&self, text: &str) -> bool {
        text.contains(|hole| {
            Found::of(hole).is_some_and(|found| self.listing_finders >> found.finder & 1 == 1)
        })
    }

    fn is_in_workspace(&self, text: &str) -> bool {
        self.holds(text, |path| self.around.layout.is_in_workspace(path) || self.leads_into(path, &[]))
            && self.is_in_project(text)
    }
}

impl<'a: 'r, 'r> Process<'a, 'r, '_> {
    fn words(&self) -> &'a [Argument<'a>] {
        self.layers.get(self.layer).map_or(&[], |layer| layer.words)
    }

    fn typed_whole(&self) -> &'a str {
        self.around.typed_across(self.words())
    }

    fn typed(&self, one: &Use<'a>) -> &'a str {
        match self.call.arguments.get(one.start..one.end) {
            Some([word]) if !word.typed.is_empty() => word.typed,
            Some([] | [_]) | None => self.typed_whole(),
            Some(words) => self.around.typed_across(words),
        }
    }

    /// Whether the program works on a git repository.
    fn is_in_repository(&self) -> bool {
        self.layers
            .get(self.layer)
            .and_then(|layer| layer.calls.first())
            .is_some_and(|call| call.row.in_repository)
    }

    /// This program, as something that a pattern may approve.
    fn own_run(&self) -> Run<'a> {
        Run { layers: self.layers, layer: self.layer, approval: &const { Approval::of(Tier::Pattern) } }
    }

    /// Asks for a pattern that writes out this slice of one of the arguments.
    fn demand_written_out(&mut self, argument: usize, text: &'a str, typed: &'a str) -> Traced {
        let written_out = Some((self.call.offset + argument, text));
        let approval = self.around.arena.alloc(Approval { written_out, ..Approval::of(Tier::Pattern) });
        let run = Run { approval, ..self.own_run() };
        self.shell.sink().emit(Effect::Run(run), typed)
    }
}
