//! What programs do with their arguments: a table, and the one reader of options that applies it.

pub mod awk;
mod row;
pub mod sed;
mod table;
mod usage;
pub mod variables;

pub use row::{Language, Risk, Role, Row, Syntax};
pub use table::rows;
pub use usage::{Usage, Use};

use crate::text::Slices;
use rustc_hash::FxHashMap;
use std::sync::{LazyLock, OnceLock};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Values {
    None,
    Attached,
    One,
    Two,
}

#[derive(Clone, Copy)]
pub struct ProgramOption {
    pub name: &'static str,
    pub role: Role,
    pub values: Values,
}

pub struct Program {
    /// As in the table: `git/log` for a subcommand. Empty for a program that it lacks.
    pub name: &'static str,
    pub row: &'static Row,
    options: OnceLock<Options>,
}

struct Options {
    all: Vec<ProgramOption>,
    /// For each letter, its place in `all` plus one.
    letters: [u8; 128],
    /// Some option writes or runs, so a computed word must not be able to become one.
    are_risky: bool,
}

static PROGRAMS: LazyLock<FxHashMap<&'static str, Program>> = LazyLock::new(|| {
    let names = rows().flat_map(|row| row.names.split_ascii_whitespace().map(move |name| (name, row)));
    names.map(|(name, row)| (name, Program { name, row, options: OnceLock::new() })).collect()
});

pub static UNKNOWN: Program = Program { name: "", row: &row::program(""), options: OnceLock::new() };

impl Role {
    /// Whether an option with this role must not be let in by a computed word.
    pub fn is_risky(self) -> bool {
        use Role::{
            Deletes, Executes, ExecutesThere, Hides, InPlace, Runs, Saves, TakesScript, Variable, Write,
        };
        matches!(
            self,
            Write
                | Runs
                | Hides
                | InPlace
                | Saves
                | Deletes
                | Executes
                | ExecutesThere
                | TakesScript
                | Variable
        )
    }

    /// Whether the words from here on belong to something else.
    pub fn takes_the_rest(self) -> bool {
        use Role::{Command, CommandWithInput, CommandWithVariables, JoinedScript, Subcommand};
        matches!(self, Command | CommandWithVariables | CommandWithInput | JoinedScript | Subcommand)
    }
}

impl Program {
    /// By base name. A version at the end, as in `python3.12`, does not count.
    pub fn find(name: &str) -> &'static Program {
        let unversioned = || name.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.');
        let versioned = || {
            PROGRAMS.get(unversioned()).filter(|program| !program.row.is_read_only && !program.row.is_builtin)
        };
        PROGRAMS.get(name).or_else(versioned).unwrap_or(&UNKNOWN)
    }

    pub fn subcommand(&self, name: &str) -> &'static Program {
        PROGRAMS
            .get([self.name, "/", name].concat().as_str())
            .filter(|_| !name.contains('/'))
            .unwrap_or(&UNKNOWN)
    }

    pub fn all_options(&self) -> &[ProgramOption] {
        &self.options().all
    }

    pub fn has_risky_options(&self) -> bool {
        self.options().are_risky
    }

    fn options(&self) -> &Options {
        self.options.get_or_init(|| {
            let mut options = Options { all: Vec::new(), letters: [0; 128], are_risky: false };
            for &(role, spellings) in self.row.options {
                options.are_risky |= role.is_risky();
                for spelling in spellings.split_ascii_whitespace() {
                    let name = spelling.trim_end_matches(['=', '?']);
                    let values = match spelling.after(name.len()) {
                        "" => Values::None,
                        "?" => Values::Attached,
                        "=" => Values::One,
                        _ => Values::Two,
                    };
                    options.all.push(ProgramOption { name, role, values });
                    if let Some(place) =
                        options.letters.get_mut(usize::from(name.byte(1))).filter(|_| name.len() == 2)
                    {
                        *place = options.all.len() as u8;
                    }
                }
            }
            options
        })
    }

    fn letter(&self, letter: char) -> Option<ProgramOption> {
        let options = self.options();
        options.all.get(usize::from(*options.letters.get(letter as usize)?).checked_sub(1)?).copied()
    }

    fn exactly(&self, name: &str) -> Option<ProgramOption> {
        self.all_options().iter().find(|option| option.name == name).copied()
    }

    /// A long option or its abbreviation. Where the row is not complete, a harmless guess could be wrong
    /// about taking a value, so only the others are guessed.
    fn long(&self, name: &str) -> Option<ProgramOption> {
        let longer = || self.all_options().iter().filter(|option| option.name.starts_with(name));
        let is_harmless = |role| matches!(role, Role::Text | Role::Lists | Role::NoCode);
        self.exactly(name).or_else(|| {
            let guess = longer().find(|option| option.role.is_risky());
            let guess = guess.or_else(|| longer().find(|option| !is_harmless(option.role)));
            guess.or_else(|| longer().find(|option| self.row.is_closed && option.role == Role::Text)).copied()
        })
    }
}

/// The name without a directory that holds only the system's own programs.
pub fn system_name(name: &str) -> &str {
    let short = || name.strip_prefix("/usr/bin/").or(name.strip_prefix("/bin/"));
    name.starts_with('/').then(short).flatten().filter(|name| !name.contains('/')).unwrap_or(name)
}
