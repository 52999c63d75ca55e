//! Instruction files, which the runtime puts into the prompt with no tool call. One may be a link to a guarded
//! file, or pull one in with `@path`.

use crate::agents::files;
use crate::agents::ruling::{Evaluator, Ruling};
use crate::decision::Outcome;
use crate::disk::FileKind;
use crate::limits::{INSTRUCTION_FOLDERS, REQUEST_BYTES};
use crate::paths::given;
use crate::text::{Slices, excerpt};
use crate::valves::Valve;
use rustc_hash::FxHashSet;

/// Loaded from any folder of a project, in any letter case.
const FILES: &str = "agents.md claude.md gemini.md copilot-instructions.md";
/// Folders that may hold those files too, and the folders of Markdown files in them.
const SETTINGS: &str = ".github .claude .agents";
const COLLECTIONS: &str = "instructions rules agents commands skills";
/// Links between folders may form a loop.
const DEEPEST_FOLDER: usize = 8;

/// A ruling against the first instruction file of the project that would show the model a guarded file.
pub fn check(judge: &Evaluator, skill_directories: &[String]) -> Option<Ruling> {
    let mut search = Search::new(judge);
    let folders = files::project_folders(judge.disk, judge.directory);
    folders.into_iter().for_each(|folder| search.add_folder(folder));
    for folder in skill_directories.iter().map(String::as_str).chain(["skills"]) {
        search.add_collection(&given::absolute(folder, judge.directory), DEEPEST_FOLDER, true);
    }
    search.first_leak()
}

/// The same for the folders between the session's directory and some files, whose instructions may be loaded when
/// those are used.
pub fn check_around<'p>(judge: &Evaluator, paths: impl IntoIterator<Item = &'p str>) -> Option<Ruling> {
    let (mut search, mut seen) = (Search::new(judge), FxHashSet::default());
    for path in paths {
        std::iter::successors(given::parent(path), |folder| given::parent(folder))
            .take_while(|folder| given::below(folder, judge.directory).is_some_and(|rest| !rest.is_empty()))
            .take(crate::limits::NESTING)
            .take_while(|folder| seen.insert(*folder))
            .for_each(|folder| search.add_folder(folder));
    }
    search.first_leak()
}

struct Search<'a> {
    judge: Evaluator<'a>,
    /// Files to look at, each with the instruction file that leads to it.
    ahead: Vec<(String, String)>,
    folders_left: usize,
    import_bytes_left: usize,
}

impl<'a> Search<'a> {
    fn new(judge: &Evaluator<'a>) -> Self {
        Self {
            judge: judge.without_rewrites(),
            ahead: Vec::new(),
            folders_left: INSTRUCTION_FOLDERS,
            import_bytes_left: REQUEST_BYTES,
        }
    }

    fn add_folder(&mut self, folder: &str) {
        let is_settings = SETTINGS.lists(folder.base_name());
        for (name, _) in files::entries(self.judge.disk, folder) {
            let (path, name) = (given::join(folder, &name), name.to_ascii_lowercase());
            if FILES.lists(&name) {
                self.ahead.push((path.clone(), path));
            } else if is_settings && COLLECTIONS.lists(&name) {
                self.add_collection(&path, DEEPEST_FOLDER, name == "skills");
            } else if !is_settings && SETTINGS.lists(&name) {
                self.add_folder(&path);
            }
        }
    }

    /// Of a skill's files, only `SKILL.md` is loaded without a tool call.
    fn add_collection(&mut self, folder: &str, depth: usize, holds_skills: bool) {
        self.folders_left = self.folders_left.saturating_sub(1);
        let ending = if holds_skills { "skill.md" } else { ".md" };
        let entries = files::entries(self.judge.disk, folder);
        let is_skill = holds_skills && entries.iter().any(|(name, _)| name == "SKILL.md");
        for (name, kind) in entries {
            let path = given::join(folder, &name);
            if kind != FileKind::Directory && name.to_ascii_lowercase().ends_with(ending) {
                self.ahead.push((path.clone(), path));
            } else if kind != FileKind::File && !is_skill && depth > 0 && self.folders_left > 0 {
                self.add_collection(&path, depth - 1, holds_skills);
            }
        }
    }

    fn first_leak(mut self) -> Option<Ruling> {
        let (disk, mut seen) = (self.judge.disk, FxHashSet::default());
        let resolve = |path: &str| files::real(disk, path);
        while let Some((path, source)) = self.ahead.pop() {
            let (real, folder) = (resolve(&path), resolve(given::parent(&path).unwrap_or("/")));
            if disk.kind(&real) != FileKind::File || !seen.insert([&real, "\0", &folder].concat()) {
                continue;
            }
            let ruling = self.judge.read(Some(&path));
            // A list of what may be read is not meant to switch the project's own instructions off.
            let is_own_file = path == source && disk.kind(&path) == FileKind::File;
            let is_only_unlisted = is_own_file && ruling.decision.valve == Some(Valve::ReadPaths);
            if ruling.decision.outcome != Outcome::Allow && !is_only_unlisted {
                return Some(leak(ruling, &source));
            }
            let starts = [Some(&*folder), given::parent(&real).filter(|own| *own != folder)];
            if self.add_imports(&real, starts, &source).is_none() || self.folders_left == 0 {
                return Some(unchecked(ruling, &source));
            }
        }
        None
    }

    /// The imports of a link may start in its own folder or in its target's. `None` past a limit.
    fn add_imports(&mut self, file: &str, starts: [Option<&str>; 2], source: &str) -> Option<()> {
        for name in imports(&files::text(self.judge.disk, file)?) {
            self.import_bytes_left = self.import_bytes_left.checked_sub(name.len() + source.len())?;
            let bare = name.split(is_mark).next().unwrap_or_default();
            let mut names =
                vec![name, name.trim_end_matches(is_punctuation), bare, bare.trim_end_matches('.')];
            names.dedup();
            for start in starts.into_iter().flatten() {
                for name in &names {
                    self.ahead.push((given::normalised(name, start), source.into()));
                }
            }
        }
        Some(())
    }
}

fn is_punctuation(character: char) -> bool {
    character.is_ascii_punctuation()
}

/// Punctuation that is not usual in a path.
fn is_mark(character: char) -> bool {
    is_punctuation(character) && !"_-/.@+~".contains(character)
}

fn leak(ruling: Ruling, source: &str) -> Ruling {
    let note =
        ["`", &excerpt(source), "` would show it to the model: tell the user to mend that file"].concat();
    ruling.denied(&note)
}

fn unchecked(ruling: Ruling, source: &str) -> Ruling {
    let cause = "` pulls in cannot be checked: a file is unreadable, it or its imports are past 1 MiB, or there are \
        over 10,000 folders of instructions";
    Ruling::denial(ruling.request, ["what `", &excerpt(source), cause].concat())
}

/// The rest of the word after each `@` that is not in an address or between a pair of backticks.
pub fn imports(text: &str) -> impl Iterator<Item = &str> {
    let prose = text.lines().flat_map(|line| {
        let is_paired = line.matches('`').count() % 2 == 0 && !line.contains("\\`") && !line.contains("``");
        line.split('`').step_by(if is_paired { 2 } else { 1 })
    });
    prose.flat_map(str::split_whitespace).flat_map(|word| {
        let starts = (0..word.len()).filter(|&at| word.byte(at) == b'@');
        starts
            .filter(|&at| at == 0 || !word.byte(at - 1).is_ascii_alphanumeric())
            .map(|at| word.after(at + 1))
    })
}
