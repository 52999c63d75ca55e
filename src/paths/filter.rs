//! What a walk's own options let through: `--include`, `--glob`, pathspecs and the tests of `find`.

use super::glob::{self, Glob};
use crate::text::Slices;
use crate::value::hole;

/// In order, so that "and" is the minimum and "or" the maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    No,
    Maybe,
    Yes,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Test<'a> {
    Always(Truth),
    IsFolder,
    IsLink,
    /// A glob for the last name.
    Name(Glob<'a>),
    /// A glob for the whole path as the program prints it. Its `*` matches a slash too.
    Path(Glob<'a>),
    /// The same without a `./` or a `/` in front, as an archive stores it.
    Stored(Glob<'a>),
    /// A glob as in `.gitignore`, for the path from the working directory.
    Segments {
        glob: &'a str,
        ignores_case: bool,
    },
    Not(&'a Test<'a>),
    All(&'a [Test<'a>]),
    Any(&'a [Test<'a>]),
    /// The answer of the last test that matches, and otherwise the default.
    Last {
        rules: &'a [(Test<'a>, bool)],
        default: bool,
    },
}

/// A file or folder that a walk has come to.
#[derive(Clone, Copy)]
pub struct Entry<'e> {
    /// Its root as it was given, and the names below.
    pub printed: &'e str,
    /// The same without a leading `./` or working directory.
    pub relative: &'e str,
    pub is_folder: bool,
    /// It is known to be a link that the walk does not follow.
    pub is_link: bool,
}

#[derive(Clone, Copy)]
pub struct Filter<'a> {
    /// The entries that the program acts on.
    pub selects: Test<'a>,
    /// The folders that it stays out of.
    pub prunes: Test<'a>,
    /// The entries that it takes although they are hidden or ignored.
    pub forces: Test<'a>,
}

impl From<bool> for Truth {
    fn from(is_true: bool) -> Self {
        if is_true { Self::Yes } else { Self::No }
    }
}

impl Truth {
    fn of_match(is_sure: bool, is_possible: impl FnOnce() -> bool) -> Self {
        if is_sure { Self::Yes } else { Self::from(is_possible()).min(Self::Maybe) }
    }
}

impl<'e> Entry<'e> {
    pub fn new(printed: &'e str, directory: &str, is_folder: bool) -> Self {
        let inside = printed.strip_prefix(directory).and_then(|rest| rest.strip_prefix('/'));
        Self { printed, relative: inside.unwrap_or(printed).without_dot_slash(), is_folder, is_link: false }
    }
}

impl Filter<'_> {
    pub const NONE: Self = Self {
        selects: Test::Always(Truth::Yes),
        prunes: Test::Always(Truth::No),
        forces: Test::Always(Truth::No),
    };
}

impl<'a> Test<'a> {
    pub fn on(&self, entry: Entry) -> Truth {
        let by_glob = |glob: Glob, text: &str| {
            Truth::of_match(glob.covers(text) && !glob.depends_on_locale(text), || {
                glob.depends_on_locale(text) && glob.may_cover(text)
                    || hole::within(text) && glob.overlaps(text)
            })
        };
        match *self {
            Test::Always(truth) => truth,
            Test::IsFolder => entry.is_folder.into(),
            Test::IsLink => entry.is_link.into(),
            Test::Name(glob) => by_glob(glob, entry.printed.base_name()),
            Test::Path(glob) => by_glob(glob, entry.printed),
            Test::Stored(glob) => {
                by_glob(glob, entry.printed.trim_start_matches("./").trim_start_matches('/'))
            }
            Test::Segments { glob, .. } if Glob::new(glob).depends_on_locale(entry.relative) => Truth::Maybe,
            Test::Segments { glob, ignores_case } => {
                Truth::of_match(glob::covers_path(glob, entry.relative, ignores_case), || {
                    hole::within(entry.relative)
                        && Glob::new(glob.base_name()).overlaps(entry.relative.base_name())
                })
            }
            Test::Not(test) => match test.on(entry) {
                Truth::No => Truth::Yes,
                Truth::Maybe => Truth::Maybe,
                Truth::Yes => Truth::No,
            },
            Test::All(tests) => tests.iter().map(|test| test.on(entry)).min().unwrap_or(Truth::Yes),
            Test::Any(tests) => tests.iter().map(|test| test.on(entry)).max().unwrap_or(Truth::No),
            Test::Last { rules, default } => {
                rules.iter().fold(default.into(), |truth, (test, answer)| {
                    match (test.on(entry), Truth::from(*answer)) {
                        (Truth::Yes, answer) => answer,
                        (Truth::Maybe, answer) if answer != truth => Truth::Maybe,
                        _ => truth,
                    }
                })
            }
        }
    }

    /// About how much work one answer takes, in tests.
    pub fn size(&self) -> usize {
        1 + match *self {
            Test::Not(test) => test.size(),
            Test::All(tests) | Test::Any(tests) => tests.iter().map(Test::size).sum(),
            Test::Last { rules, .. } => rules.iter().map(|(test, _)| test.size()).sum(),
            _ => 0,
        }
    }

    /// Hands over each glob whose matches the test is after, as a value with holes.
    pub fn aims(&self, is_wanted: bool, visit: &mut dyn FnMut(String)) {
        match *self {
            Test::Name(glob) | Test::Path(glob) if is_wanted => visit(glob.to_value()),
            Test::Segments { glob, .. } if is_wanted => visit(Glob::new(glob).to_value()),
            Test::Not(test) => test.aims(!is_wanted, visit),
            Test::All(tests) | Test::Any(tests) => tests.iter().for_each(|test| test.aims(is_wanted, visit)),
            Test::Last { rules, .. } => {
                rules.iter().for_each(|(test, answer)| test.aims(is_wanted == *answer, visit))
            }
            _ => {}
        }
    }
}
