//! The actions that a request amounts to.

use crate::paths::filter::Filter;
use crate::programs::{Call, Row, Tier};
use crate::request::Tool;
use crate::value::Argument;

#[derive(Clone, Copy)]
pub struct Action<'a> {
    pub effect: Effect<'a>,
    /// The text that asks for it. Where it can be, it is a slice of the request's subject.
    pub typed: &'a str,
    /// The innermost slice of the request's subject that holds it.
    pub place: &'a str,
    pub origin: Origin<'a>,
}

#[derive(Clone, Copy)]
pub enum Origin<'a> {
    /// A tool other than the shell.
    Request,
    Shell,
    /// A command that these programs run, as `ssh` and `uv run` do. A pattern that approves one covers it.
    Covered(&'a [Run<'a>]),
    /// Text that may be run as a command. It needs no approval, but lists and guards see it.
    Screened,
}

#[derive(Clone, Copy)]
pub enum Effect<'a> {
    Run(Run<'a>),
    File(&'a FileUse<'a>),
    Fetch {
        url: &'a str,
        source: Option<UrlSource<'a>>,
        is_git_remote: bool,
    },
    Tool(&'a Tool<'a>),
    /// It shows a variable that holds a credential, the whole environment, or another secret. If it is not
    /// `is_sure`, it only may.
    Secret {
        is_sure: bool,
    },
    /// Git obeys the configuration of the repository around these directories.
    Repository(&'a [&'a str]),
    Revision(&'a Revision<'a>),
    /// Valid, but with an effect that cannot be told. If it `hides` code, any list might have matched.
    Unclear {
        cause: &'static str,
        hides: bool,
    },
    /// Shell text that cannot be read.
    Unreadable {
        cause: &'static str,
    },
    Malformed {
        cause: &'static str,
    },
    /// The runtime says that only a person may approve this.
    NeedsPerson {
        cause: &'static str,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Only the name, size or type.
    Name,
    /// The name becomes an argument of a program, where it could be an option that writes or runs.
    Argument,
    /// A read, if the word is a path at all.
    Mention,
    Read,
    Write,
    /// Deleting or moving away, with everything under the path.
    Remove,
}

/// How far the disk may have changed since the decision, when an action happens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Changes {
    #[default]
    None,
    /// Only by writes that were judged, so there is no new guarded file.
    Known,
    Unknown,
}

/// A path, and what is done with it.
#[derive(Clone, Copy)]
pub struct FileUse<'a> {
    /// A value, which may have holes.
    pub path: &'a str,
    /// The glob as bash reads it, where holes cannot say as much.
    pub glob: Option<&'a str>,
    /// A name that fills a hole is split at its blanks.
    pub splits: bool,
    /// The path may start in any of these.
    pub directories: &'a [&'a str],
    pub access: Access,
    pub is_folder: bool,
    /// The program whose job this write is. A pattern for it can stand in for a write valve.
    pub writer: Option<Run<'a>>,
    /// What fills the path's hole for found names.
    pub finder: Option<&'a Finder<'a>>,
    pub extent: Extent<'a>,
    pub changes: Changes,
    /// An earlier part of the command has made a link.
    pub is_after_link: bool,
    /// Another part of the command may be using files at the same time.
    pub is_racing: bool,
}

/// The files that a use of one path takes in.
#[derive(Clone, Copy)]
pub enum Extent<'a> {
    Itself,
    /// Those that a walk of it reaches, if it is a folder.
    Walk(&'a Search<'a>),
    /// Only the names that a walk of it shows.
    Listing(&'a Search<'a>),
    /// The path, and nothing that is in it as a folder.
    Shallow,
    /// Only the names that its glob matches, which the command may print.
    Matches,
    /// A folder that a build or another tool works in, and may write anything to.
    Workplace,
    /// Not the path itself, but the repository's files, which are put there.
    Checkout,
    /// Not the path itself, but its copy at `to`, and with `is_recursive` the copy of each file in it.
    Copy {
        to: &'a str,
        is_into_folder: bool,
        is_recursive: bool,
        /// Which of a folder's files go along.
        filter: &'a Filter<'a>,
    },
    /// The path, and any files that it may get as a folder.
    Filled,
    /// Not the path itself, but the files that it holds. If they are written, that is in the directory.
    Patch {
        strip: Option<usize>,
    },
    Archive {
        strip: usize,
    },
}

/// How a program walks a folder.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub source: Source,
    pub filter: Filter<'a>,
    pub skips_hidden: bool,
    pub obeys_ignore_files: bool,
    pub follows_links: bool,
    /// How many levels below its root it goes.
    pub depth: usize,
    /// How files can be left out of it.
    pub exclusion: Option<Exclusion<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Folder,
    /// The files that git tracks.
    GitIndex,
    /// Any file that git ever tracked.
    GitHistory,
}

#[derive(Clone, Copy)]
pub struct Exclusion<'a> {
    pub syntax: ExclusionSyntax,
    /// The word after which more may be added. It is a slice of the request's subject.
    pub after: Option<&'a str>,
    /// The shell that reads those words expands braces.
    pub has_braces: bool,
    /// Its roots reach it as they were judged, and not as another program spells them.
    pub has_own_roots: bool,
    /// The words of the command that already leave files out.
    pub present: &'a [&'a str],
    /// A command that takes the place of `after`, with a hole for the added words.
    pub stand_in: Option<&'a str>,
}

/// A name that git resolves to an object, and then shows.
pub struct Revision<'a> {
    pub name: &'a str,
    /// The slice of the request's subject that ends where the name does, if it can be changed there.
    pub typed: Option<&'a str>,
    /// If it is a tag, the tag's own message is shown too.
    pub is_shown: bool,
    pub directories: &'a [&'a str],
    /// An earlier part of the command may have made a ref.
    pub may_be_new: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExclusionSyntax {
    Grep,
    Ripgrep,
    Git,
    /// The same for a list of commits that has no pathspec yet.
    GitLog,
    Find,
    /// This option takes a glob for names.
    Names(&'static str),
    /// The host changes a search tool's call.
    Tool,
}

/// A program that prints the names that it finds.
#[derive(Clone, Copy)]
pub struct Finder<'a> {
    pub roots: &'a [&'a str],
    pub directories: &'a [&'a str],
    pub search: Search<'a>,
    pub prints: Printed,
    pub changes: Changes,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Printed {
    /// Each path starts with its root, as with `find`.
    WithRoot,
    /// Only what lies below the root, as with `ls`.
    BelowRoot,
    /// Paths from the working directory, as with git.
    BelowDirectory,
}

/// One layer of a command: `CI=1`, `sudo -u app` and `npm test` in `CI=1 sudo -u app npm test`.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub words: &'a [Argument<'a>],
    /// What follows the inner layers, as the `;` of `find -exec` does.
    pub tail: &'a [Argument<'a>],
    /// One for each of the first words.
    pub marks: &'a [Mark],
    /// The program, and then each subcommand. A variable has none.
    pub calls: &'a [Call<'a>],
    pub is_variable: bool,
    pub is_transparent: bool,
    /// A package runner has found its program in the project.
    pub is_installed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Plain,
    Subcommand,
    /// An option before a subcommand. Deny and ask patterns look past it.
    Global,
    /// A harmless one, which allow patterns see at the end.
    Harmless,
    /// A harmless option before a task, as in `make -j4 test`.
    BeforeTask,
    /// One that no pattern needs to match.
    Unseen,
    Url,
}

#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub layers: &'a [Layer<'a>],
    /// The layer that needs approval.
    pub layer: usize,
    pub approval: &'a Approval<'a>,
}

/// What it takes to approve a run.
#[derive(Clone, Copy)]
pub struct Approval<'a> {
    /// The switches that approve it. A pattern always can.
    pub tier: Tier,
    /// Why no switch approves it, where that is not simply the program.
    pub cause: Option<Cause<'a>>,
    /// What a pattern must write out: a word of the layer, and a slice of that word.
    pub written_out: Option<(usize, &'a str)>,
    /// Approving this is as good: the `export` that set a variable, or the program with such variables in front.
    pub alternative: Option<Run<'a>>,
    /// Though it is more than read-only, a confined user may run it.
    pub is_contained: bool,
}

#[derive(Clone, Copy)]
pub struct Cause<'a> {
    pub word: &'a str,
    /// It follows the word in a sentence.
    pub text: &'static str,
}

/// The word of the last layer that names a URL.
#[derive(Clone, Copy)]
pub struct UrlSource<'a> {
    pub layers: &'a [Layer<'a>],
    pub word: usize,
}

impl Access {
    pub fn writes(self) -> bool {
        matches!(self, Self::Write | Self::Remove)
    }
}

impl<'a> FileUse<'a> {
    pub fn new(path: &'a str, access: Access) -> Self {
        Self {
            path,
            glob: None,
            splits: false,
            directories: &[],
            access,
            is_folder: false,
            writer: None,
            finder: None,
            extent: Extent::Itself,
            changes: Changes::None,
            is_after_link: false,
            is_racing: false,
        }
    }
}

impl Search<'_> {
    pub const EVERYTHING: Self = Self {
        source: Source::Folder,
        filter: Filter::NONE,
        skips_hidden: false,
        obeys_ignore_files: false,
        follows_links: false,
        depth: usize::MAX,
        exclusion: None,
    };
}

impl<'a> Layer<'a> {
    /// A program that the table is not asked about.
    pub fn new(words: &'a [Argument<'a>]) -> Self {
        Self {
            words,
            tail: &[],
            marks: &[],
            calls: &[],
            is_variable: false,
            is_transparent: false,
            is_installed: false,
        }
    }

    pub fn name(&self) -> &'a str {
        self.words.first().map_or("", |name| name.text)
    }

    /// The row of its last subcommand.
    pub fn row(&self) -> &'static Row {
        self.calls.last().map_or(Row::unknown(), |call| call.row)
    }

    pub fn mark(&self, word: usize) -> Mark {
        self.marks.get(word).copied().unwrap_or(Mark::Plain)
    }
}

impl Mark {
    pub fn is_before_subcommand(self) -> bool {
        matches!(self, Self::Global | Self::Harmless | Self::Unseen)
    }
}

impl<'a> Run<'a> {
    pub fn own_layer(&self) -> Option<&'a Layer<'a>> {
        self.layers.get(self.layer)
    }
}

impl Approval<'_> {
    pub const fn of(tier: Tier) -> Self {
        Self { tier, cause: None, written_out: None, alternative: None, is_contained: false }
    }
}

impl Effect<'_> {
    pub fn kind(&self) -> ActionKind {
        match self {
            Effect::File(file) if file.access.writes() => ActionKind::Write,
            Effect::File(file) if file.access != Access::Argument => ActionKind::Read,
            Effect::Secret { .. } | Effect::Revision(_) => ActionKind::Read,
            Effect::Run(_) | Effect::File(_) | Effect::Repository(_) => ActionKind::Run,
            Effect::Unclear { .. } | Effect::Unreadable { .. } => ActionKind::Run,
            Effect::Fetch { .. } => ActionKind::Fetch,
            Effect::Tool(Tool::Mcp { .. } | Tool::Custom { .. }) => ActionKind::Tool,
            Effect::Tool(Tool::Other { .. }) | Effect::Malformed { .. } | Effect::NeedsPerson { .. } => {
                ActionKind::Other
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub enum ActionKind {
    Run,
    Read,
    Write,
    Fetch,
    Tool,
    Other,
}
