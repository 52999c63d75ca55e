//! Every limit, and the budget that keeps one decision short.

use std::cell::Cell;

/// The text of one request.
pub const REQUEST_BYTES: usize = 1 << 20;
/// Groups, substitutions, scripts and wrappers inside each other; also groups in a pattern.
pub const NESTING: usize = 64;
/// The words that one word's braces expand to.
pub const BRACE_WORDS: usize = 10_000;
/// One line of a pattern valve.
pub const PATTERN_BYTES: usize = 32 << 10;
/// One line with its counted repeats written out.
pub const PATTERN_STATES: usize = 50_000;
/// All lines of a valve with their counted repeats written out.
pub const VALVE_STATES: usize = 500_000;
/// One valve's value.
pub const VALVE_BYTES: usize = 256 << 10;
/// A valves file. Open WebUI's export holds the source of every plugin.
pub const FILE_BYTES: usize = 8 << 20;
/// One line of a log. It has room for the longest request with every character escaped.
pub const LOG_LINE_BYTES: usize = 8 << 20;
/// The steps of one decision. A step is about the work of looking at one byte.
pub const STEPS: usize = 40_000_000;
/// The sessions that are kept, and for each its recent calls, its shells and the approvals that last.
pub const SESSIONS: usize = 1000;
pub const SESSION_CALLS: usize = 64;
pub const SESSION_SHELLS: usize = 64;
pub const SESSION_APPROVALS: usize = 256;
/// The directories that one shell may be in, before it counts as being anywhere.
pub const SHELL_DIRECTORIES: usize = 64;
/// The folders of a project's instructions and skills.
pub const INSTRUCTION_FOLDERS: usize = 10_000;
/// The glob that leaves guarded files out of a search tool's call, and the folders that it lists file by file.
pub const NARROWED_GLOB_BYTES: usize = 100_000;
pub const NARROWED_FOLDERS: usize = 500;
/// The files that the sandbox's paths are worked out from, apart from dependencies.
pub const SANDBOX_FILES: usize = 500_000;
/// The paths in one request.
pub const PATHS_IN_REQUEST: usize = 4096;
/// The steps of all of one decision's walks. They are enough for about 300,000 files.
pub const WALK_STEPS: usize = 150_000_000;
pub const NESTING_OF_FOLDERS: usize = 256;
/// The paths that one glob expands to.
pub const GLOB_MATCHES: usize = 50_000;
/// The matches of a loop's glob that are followed one by one.
pub const LOOP_NAMES: usize = 200;
/// The names that are left out of a search one by one. Past that, every guarded name is.
pub const LEFT_OUT_NAMES: usize = 64;
/// The denied globs, the links in a home or a workspace, and the paths in git's configuration that are followed.
pub const LINKED_RULES: usize = 256;
/// Files that the engine reads itself.
pub const IGNORE_FILE_BYTES: usize = 1 << 20;
pub const KEY_FILE_BYTES: usize = 1 << 20;
pub const GIT_INDEX_BYTES: usize = 64 << 20;
pub const ARCHIVE_BYTES: usize = 32 << 20;
pub const UNPACKED_BYTES: usize = 128 << 20;
/// The lines that a fix or a suggestion adds, and how much of a command one of its ask or deny lines names.
pub const PROPOSED_LINES: usize = 1000;
pub const PROPOSED_RESTRICTION_CHARACTERS: usize = 100;
/// The examples of each kind that a suggestion leaves out.
pub const LEFT_OUT_EXAMPLES: usize = 5;
/// How much of a request a reason quotes.
pub const QUOTED_BYTES: usize = 120;

pub const TOO_LONG: &str = "it is past the size limit of 1 MiB";
pub const TOO_DEEP: &str = "it is past the nesting limit of 64 levels";
pub const TOO_MANY_WORDS: &str = "it is past the brace expansion limit of 10,000 words";
pub const TOO_MUCH_WORK: &str = "it is past the limit on work for one decision";
pub const LOG_LINE_TOO_LONG: &str = "it is past the limit of 8 MiB for a line";
pub const TOO_MANY_PATHS: &str = "it is past the limit of 4,096 paths";
pub const TOO_MANY_FILES: &str = "it takes in too many files to look at";
pub const FILE_TOO_LONG: &str = "the valves text is past the size limit of 8 MiB";

/// What is left of [`STEPS`]. Loops, braces and patterns multiply work, so their own limits are not enough.
pub struct Budget {
    left: Cell<usize>,
    is_lent: Cell<bool>,
}

impl Default for Budget {
    fn default() -> Self {
        Self { left: Cell::new(STEPS), is_lent: Cell::new(false) }
    }
}

impl Budget {
    pub fn for_walks() -> Self {
        Self { left: Cell::new(WALK_STEPS), ..Self::default() }
    }

    /// Has `work` spend the other budget's steps in place of this one's.
    pub fn lent_from<T>(&self, other: &Budget, work: impl FnOnce() -> T) -> T {
        if self.is_lent.replace(true) {
            return work();
        }
        let own = self.left.replace(other.left.get());
        let result = work();
        other.left.set(self.left.replace(own));
        self.is_lent.set(false);
        result
    }

    /// False once nothing is left, and from then on.
    pub fn spend(&self, steps: usize) -> bool {
        self.left.set(self.left.get().saturating_sub(steps));
        !self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.left.get() == 0
    }
}
