//! Rows of the table, and how a name finds its row. `docs/table.md` explains the columns.

use super::vocabulary::{Builtin, Language, Prints, Risk, Role, Syntax, Tier, Walk, Wraps};
use crate::paths::glob;
use crate::text::Slices;

type RowId = u16;
/// Lists of options or words, each with the roles that they have.
pub type ByRole = &'static [(&'static [Role], &'static str)];

include!(concat!(env!("OUT_DIR"), "/table.rs"));

/// What one program or subcommand, or several that behave alike, do with their arguments.
pub struct Row {
    pub tier: Tier,
    pub risk: Risk,
    pub syntax: Syntax,
    pub prints: Prints,
    pub language: Language,
    pub wraps: Wraps,
    pub walk: Walk,
    pub builtin: Option<Builtin>,
    pub last: Option<Role>,
    pub alone: Option<Role>,
    pub variables: Option<&'static str>,
    pub options_first: bool,
    pub abbreviates: bool,
    pub partial_input: bool,
    pub in_repository: bool,
    pub rescans: bool,
    pub groups: &'static str,
    pub unseen: &'static str,
    pub installed_in: &'static str,
    pub operands: &'static [Role],
    pub words: ByRole,
    /// Places in [`OPTION_LISTS`]. The first list that has an option counts.
    pub(super) option_lists: &'static [u16],
    /// Names separated by spaces.
    subcommands: &'static [(&'static str, RowId)],
    /// The options that select each, by their first names and perhaps with `=` and a glob for the value.
    modes: &'static [(&'static str, RowId)],
}

pub struct Subcommand {
    pub row: &'static Row,
    /// Only a glob matched, so the name may be one of the project's own.
    pub is_by_glob: bool,
}

pub(super) const OPTION_LIST_COUNT: usize = OPTION_LISTS.len();

pub(super) fn option_list(place: u16) -> ByRole {
    OPTION_LISTS.get(usize::from(place)).copied().unwrap_or_default()
}

fn row(id: RowId) -> &'static Row {
    ROWS.get(usize::from(id)).unwrap_or(Row::unknown())
}

impl Row {
    /// For a program that the table lacks. Each of its words may be a path.
    pub fn unknown() -> &'static Row {
        &UNKNOWN
    }

    pub fn is_unknown(&self) -> bool {
        std::ptr::eq(self, Self::unknown())
    }

    /// By base name. A version at the end, as in `python3.12` or `gcc-13`, does not count.
    pub fn find(name: &str) -> Option<&'static Row> {
        let exact = |name: &str| {
            let place = PROGRAMS.binary_search_by(|(own, _)| own.bytes().cmp(name.bytes())).ok()?;
            PROGRAMS.get(place).map(|&(_, id)| row(id))
        };
        exact(name).or_else(|| {
            let bare = name.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.');
            let versioned = exact(bare.strip_suffix('-').unwrap_or(bare)).filter(|_| bare.len() < name.len());
            // `ls2` is not a version of `ls`, but `python3` is one of `python`.
            versioned
                .filter(|row| row.tier > Tier::ReadOnly && row.variables.is_none() && row.builtin.is_none())
        })
    }

    /// Each name of each program.
    pub fn programs() -> impl Iterator<Item = (&'static str, &'static Row)> {
        PROGRAMS.iter().map(|&(name, id)| (name, row(id)))
    }

    /// Each name of each subcommand. A row may be among its own.
    pub fn subcommands(&self) -> impl Iterator<Item = (&'static str, &'static Row)> {
        self.subcommands.iter().flat_map(|&(names, id)| names.split(' ').map(move |name| (name, row(id))))
    }

    pub fn subcommand(&'static self, name: &str) -> Option<Subcommand> {
        let holds = |names: &str| names.len() >= name.len() && names.lists(name);
        let exact = self.subcommands.iter().find(|(names, _)| holds(names)).map(|&(_, id)| row(id));
        let exact = exact.or_else(|| self.groups.lists(name).then_some(self));
        let by_glob = || self.subcommands.iter().find(|(names, _)| glob::lists(names, name));
        exact
            .map(|row| Subcommand { row, is_by_glob: false })
            .or_else(|| by_glob().map(|&(_, id)| Subcommand { row: row(id), is_by_glob: true }))
    }

    pub fn modes(&self) -> impl Iterator<Item = (&'static str, &'static Row)> {
        self.modes.iter().map(|&(triggers, id)| (triggers, row(id)))
    }

    /// Whether a pattern that approves it also approves the command that it runs.
    pub fn covers_inner_command(&self) -> bool {
        matches!(self.wraps, Wraps::Covers | Wraps::Remote)
    }

    /// Whether the row says all that the program does to files, so that no code of the project's runs.
    pub fn is_fully_known(&self) -> bool {
        self.tier <= Tier::ReadOnly || self.variables.is_some() && !self.in_repository
    }
}

/// The name without a directory that holds only the system's own programs.
pub fn system_name(name: &str) -> &str {
    let short = || name.strip_prefix("/usr/bin/").or(name.strip_prefix("/bin/"));
    name.starts_with('/').then(short).flatten().filter(|name| !name.contains('/')).unwrap_or(name)
}
