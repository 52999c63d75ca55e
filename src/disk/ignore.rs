//! Ignore files, as git and ripgrep read them.

use super::{FileKind, Probe};
use crate::limits::IGNORE_FILE_BYTES;
use crate::paths::glob::{self, Glob};
use crate::text::Slices;

/// Those of one folder, from the weakest to the strongest. The first two hold only inside a repository.
pub const NAMES: [&str; 5] = [".git/info/exclude", ".gitignore", ".ignore", ".rgignore", ".fdignore"];
const GIT_KINDS: usize = 2;
/// Not every program obeys those from here on, so they are trusted to add files and never to hide them.
const OWN_KINDS: usize = 3;

/// Whether a last name may be that of an ignore file.
pub fn is_ignore_file(name: &str) -> bool {
    matches!(name.byte(0), b'.' | b'e')
        && NAMES.iter().any(|own| Glob::of_value(name).covers(own.base_name()))
}

struct Line {
    glob: String,
    is_exception: bool,
    needs_folder: bool,
    is_anchored: bool,
}

struct IgnoreFile {
    /// Its place in [`NAMES`].
    kind: usize,
    /// The length of its folder's path.
    folder: usize,
    lines: Vec<Line>,
}

/// The ignore files of the folders from the root down to where a walk is.
pub struct IgnoreStack {
    files: Vec<IgnoreFile>,
    /// The length of the path of the innermost repository.
    repository: Option<usize>,
    /// The length of the path of the walk's root.
    root: usize,
    /// That root is the working directory.
    is_at_dot: bool,
}

/// What [`IgnoreStack::leave`] goes back to.
pub struct Level(usize, Option<usize>);

impl Line {
    fn parse(text: &str) -> Option<Self> {
        let trimmed = if text.ends_with("\\ ") { text } else { text.trim_end() };
        let rest = trimmed.strip_prefix('!').unwrap_or(trimmed);
        let glob = rest.strip_suffix('/').unwrap_or(rest);
        (!glob.is_empty() && !text.starts_with('#')).then(|| Self {
            glob: glob.strip_prefix('/').unwrap_or(glob).into(),
            is_exception: rest.len() < trimmed.len(),
            needs_folder: glob.len() < rest.len(),
            is_anchored: glob.has(b'/'),
        })
    }

    /// Ripgrep's versions differ on a line with a slash in a folder above the walk's root, so that one `is_unsure`.
    fn matches(&self, path: &str, is_folder: bool, is_unsure: bool) -> bool {
        match () {
            () if self.needs_folder && !is_folder => false,
            // Ripgrep expands braces, and git does not. Only git knows classes such as `[[:alpha:]]`.
            () if self.glob.has(b'{') || self.glob.holds("[:") => self.is_exception,
            () if Glob::new(&self.glob).depends_on_locale(path.base_name()) => self.is_exception,
            () if self.is_anchored && is_unsure => {
                self.is_exception && Glob::new(self.glob.base_name()).covers(path.base_name())
            }
            () if self.is_anchored => glob::covers_path(&self.glob, path, false),
            () => Glob::new(&self.glob).covers(path.base_name()),
        }
    }
}

impl IgnoreStack {
    pub fn new(root: &str, is_at_dot: bool) -> Self {
        Self { files: Vec::new(), repository: None, root: root.len(), is_at_dot }
    }

    /// Reads the ignore files of a folder, whose path has no closing slash. `has` says whether it holds a name.
    pub fn enter(&mut self, disk: &Probe, folder: &str, has: impl Fn(&str) -> bool) -> Level {
        let level = Level(self.files.len(), self.repository);
        // To ripgrep 15, a workspace of Jujutsu ends the repository around it.
        if has(".git") || self.repository.is_some() && has(".jj") {
            self.repository = Some(folder.len());
        }
        for (kind, name) in
            NAMES.iter().enumerate().filter(|(_, name)| name.split('/').next().is_some_and(&has))
        {
            let path = disk.arena.alloc_str(&[folder, "/", name].concat());
            let bytes = disk.read(path, IGNORE_FILE_BYTES).unwrap_or_default();
            // Ripgrep stops at a line that is not UTF-8, and git does not. Git and Claude Code follow no link here.
            let (text, mut is_sure) = (String::from_utf8_lossy(&bytes), disk.kind(path) != FileKind::Link);
            let read = |line: &str| {
                is_sure &= !line.contains(char::REPLACEMENT_CHARACTER);
                Line::parse(line).filter(|line| is_sure || line.is_exception)
            };
            let lines = text.lines().filter_map(read).collect();
            self.files.push(IgnoreFile { kind, folder: folder.len(), lines });
        }
        level
    }

    pub fn leave(&mut self, Level(files, repository): Level) {
        self.files.truncate(files);
        self.repository = repository;
    }

    pub fn line_count(&self) -> usize {
        self.files.iter().map(|file| file.lines.len()).sum()
    }

    /// Whether an absolute path is ignored. `Some(false)` is for one that a `!` line names.
    pub fn ignores(&self, path: &str, is_folder: bool) -> Option<bool> {
        let answer = self.by_lines(path, path, is_folder);
        // Given `.`, ripgrep 14 takes the dot off a name there before it tries the lines of the folders above.
        match path.after(self.root).strip_prefix("/.").filter(|name| self.is_at_dot && !name.has(b'/')) {
            Some(name) => {
                let other = self.by_lines(path, &[path.before(self.root), "/", name].concat(), is_folder);
                if answer == Some(true) { other } else { answer.or(other.filter(|is_ignored| !is_ignored)) }
            }
            None => answer,
        }
    }

    /// The files above the root are tried on `from_above`.
    fn by_lines(&self, path: &str, from_above: &str, is_folder: bool) -> Option<bool> {
        let applies = |file: &&IgnoreFile| {
            file.kind >= GIT_KINDS || self.repository.is_some_and(|top| file.folder >= top)
        };
        (0..NAMES.len()).rev().find_map(|kind| {
            self.files.iter().rev().filter(|file| file.kind == kind).filter(applies).find_map(|file| {
                let is_above = file.folder < self.root;
                let path = if is_above { from_above } else { path }.after(file.folder + 1);
                let line = file.lines.iter().rev().find(|line| line.matches(path, is_folder, is_above))?;
                Some(!line.is_exception).filter(|&is_ignored| !is_ignored || kind < OWN_KINDS)
            })
        })
    }
}
