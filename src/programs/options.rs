//! Finds an option in a row. Each list of options is indexed when it is first needed.

use super::row::{OPTION_LIST_COUNT, Row, option_list};
use super::spelling::{Spelling, Values};
use super::{Role, Syntax};
use crate::paths::glob::Glob;
use crate::text::Slices;
use std::sync::OnceLock;

/// One name of an option.
#[derive(Clone, Copy)]
pub struct ProgramOption {
    pub name: &'static str,
    pub roles: &'static [Role],
    pub(super) spelling: Spelling,
}

struct Index {
    /// In the order of their names. Of the entries for one name, those for some values come first.
    named: Vec<ProgramOption>,
    /// The longest come first. Their names are without the `*`.
    families: Vec<ProgramOption>,
    is_risky: bool,
}

static INDEXES: [OnceLock<Box<Index>>; OPTION_LIST_COUNT] = [const { OnceLock::new() }; OPTION_LIST_COUNT];

impl Index {
    fn new(place: u16) -> Self {
        let mut index = Self { named: Vec::new(), families: Vec::new(), is_risky: false };
        for &(roles, list) in option_list(place) {
            index.is_risky |= roles.iter().any(|role| role.is_risky());
            for spelling in list.split_ascii_whitespace().map(Spelling::parse) {
                for name in spelling.each_name() {
                    index.add(ProgramOption { name, roles, spelling });
                }
            }
        }
        index
    }

    fn add(&mut self, option: ProgramOption) {
        if let Some(name) = option.name.strip_suffix('*') {
            let key = |one: &ProgramOption| (usize::MAX - one.name.len(), one.spelling.value_glob.is_empty());
            let option = ProgramOption { name, ..option };
            self.families.insert(self.families.partition_point(|other| key(other) <= key(&option)), option);
        } else {
            let key = |one: &ProgramOption| (one.name, one.spelling.value_glob.is_empty());
            self.named.insert(self.named.partition_point(|other| key(other) <= key(&option)), option);
        }
    }

    /// Those whose names start with this text.
    fn starting_with(&self, start: &str) -> impl Iterator<Item = &ProgramOption> {
        let first = self.named.partition_point(|option| option.name.bytes().lt(start.bytes()));
        self.named.iter().skip(first).take_while(move |option| option.name.starts_with(start))
    }
}

impl ProgramOption {
    /// All of its names.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.spelling.each_name()
    }

    pub fn takes_value(&self) -> bool {
        self.spelling.values != Values::None
    }

    /// Whether it takes the next word, whatever that is.
    pub fn needs_value(&self) -> bool {
        matches!(self.spelling.values, Values::One | Values::Two)
    }

    pub fn is_risky(&self) -> bool {
        self.roles.iter().any(|role| role.is_risky())
    }

    pub fn is_plain(&self) -> bool {
        self.roles == [Role::Text]
    }

    /// The part of a value that is a path: what follows `xml:` under an entry for `xml:*`, and otherwise all.
    pub(super) fn path_in<'v>(&self, value: &'v str) -> &'v str {
        let prefix = self.spelling.value_glob.strip_suffix('*').filter(|prefix| prefix.ends_with([':', '=']));
        prefix.and_then(|prefix| value.strip_prefix(prefix)).unwrap_or(value)
    }

    pub(super) fn is_for(&self, value: &str) -> bool {
        self.spelling.value_glob.is_empty() || Glob::new(self.spelling.value_glob).covers(value)
    }
}

impl Row {
    fn indexes(&self) -> impl Iterator<Item = &'static Index> {
        let index = |&place: &u16| {
            Some(&**INDEXES.get(usize::from(place))?.get_or_init(|| Box::new(Index::new(place))))
        };
        self.option_lists.iter().filter_map(index)
    }

    /// Every name of every option.
    pub fn options(&self) -> impl Iterator<Item = &'static ProgramOption> {
        self.indexes().flat_map(|index| index.named.iter().chain(&index.families))
    }

    /// Some option writes or runs, so a computed word must not be able to become one.
    pub fn has_risky_options(&self) -> bool {
        self.indexes().any(|index| index.is_risky)
    }

    /// The entries for this name, in the order in which they count.
    pub(super) fn entries(&self, name: &str) -> impl Iterator<Item = &'static ProgramOption> {
        self.indexes().flat_map(move |index| {
            index.starting_with(name).take_while(move |one| one.name.len() == name.len())
        })
    }

    /// The option with just this name. Where one dash is as good as two, either will do.
    pub fn option(&self, name: &str) -> Option<&'static ProgramOption> {
        self.entries(name).next().or_else(|| {
            let is_loose = matches!(self.syntax, Syntax::Words | Syntax::Expression);
            let bare = name.strip_prefix('-').filter(|_| is_loose)?;
            self.entries(bare).next().or_else(|| self.entries(&["-", name].concat()).next())
        })
    }

    /// The long options that this name may be short for.
    pub(super) fn abbreviated(&self, name: &str) -> Vec<&'static ProgramOption> {
        let start = ["--", name.trim_start_matches('-')].concat();
        let mut options: Vec<&ProgramOption> = Vec::new();
        for option in self.indexes().flat_map(|index| index.starting_with(&start)).filter(|_| start.len() > 2)
        {
            if !options.iter().any(|known| known.names().any(|name| name == option.name)) {
                options.push(option);
            }
        }
        options
    }

    /// The longest family that the word belongs to.
    pub(super) fn family(&self, word: &str) -> Option<&'static ProgramOption> {
        let value = word.cut(b'=').map_or("", |(_, value)| value);
        let holds = |family: &&ProgramOption| match family.name {
            "-#" => word.byte(0) == b'-' && word.byte(1).is_ascii_digit(),
            name => word.starts_with(name) && family.is_for(value),
        };
        let found = self.indexes().filter_map(|index| index.families.iter().find(holds));
        found.reduce(|best, other| if other.name.len() > best.name.len() { other } else { best })
    }
}
