//! Rows of the table, and how a name finds its row. `docs/table.md` explains the columns.

use super::options::OptionList;
use super::record::{FIELD_END, Records, entries};
use super::vocabulary::{Builtin, Language, Objects, Prints, Risk, Role, Syntax, Tier, Walk, Wraps};
use crate::paths::glob::Glob;
use crate::text::Slices;
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

/// Lists of options or words, each with the roles that they have.
pub type ByRole = Vec<(&'static [Role], &'static str)>;

include!(concat!(env!("OUT_DIR"), "/table.rs"));

/// The columns of a row that hold no text.
pub struct Traits {
    pub tier: Tier,
    pub risk: Risk,
    pub syntax: Syntax,
    pub prints: Prints,
    pub language: Language,
    pub wraps: Wraps,
    pub walk: Walk,
    pub objects: Objects,
    pub builtin: Option<Builtin>,
    pub last: Option<Role>,
    pub alone: Option<Role>,
    /// The program obeys no variables but the row's.
    pub lists_variables: bool,
    pub options_first: bool,
    pub abbreviates: bool,
    pub partial_input: bool,
    /// Its first operand may be a commit in place of a pathspec.
    pub takes_commit: bool,
    /// The changes to the files of its pathspecs are lost.
    pub discards: bool,
    pub contained: bool,
    pub indirect: bool,
    pub shows_processes: bool,
    pub in_repository: bool,
    pub rescans: bool,
    pub fetches: bool,
    pub runs_skills: bool,
}

/// What one program or subcommand, or several that behave alike, do with their arguments.
pub struct Row {
    number: usize,
    traits: &'static Traits,
    pub operands: &'static [Role],
    /// The first list that has an option counts.
    pub(super) option_lists: Vec<&'static OptionList>,
    subcommands: Names,
    pub(super) modes: Vec<Mode>,
    pub variables: &'static str,
    pub words: ByRole,
    pub groups: &'static str,
    pub unseen: &'static str,
    pub installed_in: &'static str,
    pub synonyms: &'static str,
}

/// Another row that applies when certain options are given.
pub(super) struct Mode {
    /// The first name of each such option, perhaps with a glob for its value.
    pub triggers: Vec<(&'static str, Option<&'static str>)>,
    number: usize,
}

pub struct Subcommand {
    pub row: &'static Row,
    /// Only a glob matched, so the name may be one of the project's own.
    pub is_by_glob: bool,
}

/// Names of programs or subcommands, each with the number of its row. The first of two equal names counts.
struct Names {
    in_order: Vec<(&'static str, usize)>,
    by_name: FxHashMap<&'static str, usize>,
}

impl Names {
    fn read(field: &'static str, start: usize) -> Self {
        let mut names = Self { in_order: Vec::new(), by_name: FxHashMap::default() };
        for (words, number) in entries(field, start) {
            for name in words.split(' ') {
                names.in_order.push((name, number));
                names.by_name.entry(name).or_insert(number);
            }
        }
        names
    }

    fn of_programs(first_letter: u8) -> Option<&'static Self> {
        static READ: [OnceLock<Names>; PROGRAMS.count()] = [const { OnceLock::new() }; PROGRAMS.count()];
        let place = usize::from(first_letter);
        Some(READ.get(place)?.get_or_init(|| Self::read(PROGRAMS.get(place), 0)))
    }

    fn find(&self, name: &str) -> Option<&'static Row> {
        self.by_name.get(name).map(|&number| row(number))
    }
}

impl Mode {
    fn read((triggers, number): (&'static str, usize)) -> Self {
        let read = |trigger: &'static str| {
            trigger.cut(b'=').map_or((trigger, None), |(name, glob)| (name, Some(glob)))
        };
        Self { triggers: triggers.split(' ').map(read).collect(), number }
    }

    pub fn row(&self) -> &'static Row {
        row(self.number)
    }
}

fn row(number: usize) -> &'static Row {
    static READ: [OnceLock<Box<Row>>; ROWS.count()] = [const { OnceLock::new() }; ROWS.count()];
    let [unknown, ..] = &READ;
    READ.get(number).unwrap_or(unknown).get_or_init(|| Box::new(Row::read(number)))
}

fn option_list(number: usize) -> Option<&'static OptionList> {
    static READ: [OnceLock<Box<OptionList>>; OPTION_LISTS.count()] =
        [const { OnceLock::new() }; OPTION_LISTS.count()];
    Some(READ.get(number)?.get_or_init(|| Box::new(OptionList::new(OPTION_LISTS.get(number)))))
}

fn roles(number: usize) -> &'static [Role] {
    ROLE_LISTS.get(number).copied().unwrap_or_default()
}

pub(super) fn by_role(field: &'static str) -> ByRole {
    entries(field, 0).into_iter().map(|(words, number)| (roles(number), words)).collect()
}

impl std::ops::Deref for Row {
    type Target = Traits;

    fn deref(&self) -> &Traits {
        self.traits
    }
}

impl Row {
    #[cold]
    fn read(number: usize) -> Self {
        let mut fields = ROWS.get(number).split(FIELD_END);
        let mut field = || fields.next().unwrap_or_default();
        let [unknown, ..] = &TRAITS;
        Self {
            number,
            traits: TRAITS.get(field().parse().unwrap_or(0)).unwrap_or(unknown),
            operands: roles(field().parse().unwrap_or(0)),
            option_lists: entries(field(), 0).into_iter().filter_map(|(_, list)| option_list(list)).collect(),
            subcommands: Names::read(field(), number),
            modes: entries(field(), number).into_iter().map(Mode::read).collect(),
            variables: field(),
            words: by_role(field()),
            groups: field(),
            unseen: field(),
            installed_in: field(),
            synonyms: field(),
        }
    }

    /// For a program that the table lacks. Each of its words may be a path.
    pub fn unknown() -> &'static Row {
        row(0)
    }

    pub fn is_unknown(&self) -> bool {
        self.number == 0
    }

    /// By base name. A version at the end, as in `python3.12` or `gcc-13`, does not count.
    pub fn find(name: &str) -> Option<&'static Row> {
        let programs = Names::of_programs(name.byte(0))?;
        programs.find(name).or_else(|| {
            let bare = name.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.');
            let versioned =
                programs.find(bare.strip_suffix('-').unwrap_or(bare)).filter(|_| bare.len() < name.len());
            // `ls2` is not a version of `ls`, but `python3` is one of `python`.
            versioned.filter(|row| row.tier > Tier::ReadOnly && !row.lists_variables && row.builtin.is_none())
        })
    }

    /// Each name of each program.
    pub fn programs() -> impl Iterator<Item = (&'static str, &'static Row)> {
        let names = (0..=u8::MAX).filter_map(Names::of_programs).flat_map(|names| &names.in_order);
        names.map(|&(name, number)| (name, row(number)))
    }

    /// Each name of each subcommand. A row may be among its own.
    pub fn subcommands(&self) -> impl Iterator<Item = (&'static str, &'static Row)> {
        self.subcommands.in_order.iter().map(|&(name, number)| (name, row(number)))
    }

    pub fn subcommand(&'static self, name: &str) -> Option<Subcommand> {
        let exact = self.subcommands.find(name).or_else(|| self.groups.lists(name).then_some(self));
        let by_glob = || self.subcommands.in_order.iter().find(|(glob, _)| Glob::new(glob).covers(name));
        exact
            .map(|row| Subcommand { row, is_by_glob: false })
            .or_else(|| by_glob().map(|&(_, number)| Subcommand { row: row(number), is_by_glob: true }))
    }

    /// Whether a pattern that approves it also approves the command that it runs.
    pub fn covers_inner_command(&self) -> bool {
        matches!(self.wraps, Wraps::Covers | Wraps::Remote)
    }

    /// Whether it is a tool or an interpreter that runs the project's code.
    pub fn runs_project(&self) -> bool {
        self.risk == Risk::RunsProject || self.language == Language::General
    }

    /// Whether the row says all that the program does to files, so that no code of the project's runs.
    pub fn is_fully_known(&self) -> bool {
        self.tier <= Tier::ReadOnly || self.lists_variables && !self.in_repository
    }
}

/// The name without a directory that holds only the system's own programs.
pub fn system_name(name: &str) -> &str {
    let short = || name.strip_prefix("/usr/bin/").or(name.strip_prefix("/bin/"));
    name.starts_with('/').then(short).flatten().filter(|name| !name.contains('/')).unwrap_or(name)
}
