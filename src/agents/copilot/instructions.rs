//! Instruction files, which the runtime puts into the prompt with no tool call. One may be a link to a guarded
//! file, or pull one in with `@path`.

use super::request::PermissionRequest;
use crate::agents::files;
use crate::agents::ruling::{Judge, Ruling};
use crate::decision::Outcome;
use crate::disk::{FileKind, links};
use crate::limits::{INSTRUCTION_FILES, REQUEST_BYTES};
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
pub fn check(judge: &Judge, skill_directories: &[String]) -> Option<Ruling> {
    let mut search = Search::new(judge);
    let folders = files::project_folders(judge.disk, judge.directory);
    folders.into_iter().for_each(|folder| search.add_folder(folder));
    for folder in skill_directories.iter().map(String::as_str).chain(["skills"]) {
        search.add_collection(&files::absolute(folder, judge.directory), DEEPEST_FOLDER, true);
    }
    search.first_leak()
}

/// The same for the folders between the session's directory and a file, whose instructions may be loaded when
/// the file is read.
pub fn check_around(judge: &Judge, path: &str) -> Option<Ruling> {
    let mut search = Search::new(judge);
    std::iter::successors(files::parent(path), |folder| files::parent(folder))
        .take_while(|folder| files::below(folder, judge.directory).is_some_and(|rest| !rest.is_empty()))
        .take(crate::limits::NESTING)
        .for_each(|folder| search.add_folder(folder));
    search.first_leak()
}

struct Search<'a> {
    judge: Judge<'a>,
    /// Files to look at, each with the instruction file that leads to it.
    ahead: Vec<(String, String)>,
    folders_left: usize,
}

impl<'a> Search<'a> {
    fn new(judge: &Judge<'a>) -> Self {
        Self { judge: judge.without_rewrites(), ahead: Vec::new(), folders_left: INSTRUCTION_FILES }
    }

    fn add_folder(&mut self, folder: &str) {
        let is_settings = SETTINGS.lists(folder.base_name());
        for (name, _) in files::entries(self.judge.disk, folder) {
            let (path, name) = (files::join(folder, &name), name.to_ascii_lowercase());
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
            let path = files::join(folder, &name);
            if kind != FileKind::Directory && name.to_ascii_lowercase().ends_with(ending) {
                self.ahead.push((path.clone(), path));
            } else if kind != FileKind::File && !is_skill && depth > 0 && self.folders_left > 0 {
                self.add_collection(&path, depth - 1, holds_skills);
            }
        }
    }

    fn first_leak(mut self) -> Option<Ruling> {
        let (disk, mut seen) = (self.judge.disk, FxHashSet::default());
        while let Some((path, source)) = self.ahead.pop() {
            let real = links::resolve(disk, &path).unwrap_or_else(|| path.clone());
            let folder = files::parent(&path).unwrap_or("/");
            if disk.kind(&real) != FileKind::File || !seen.insert(files::normalised(&path, "/")) {
                continue;
            }
            let ruling = self.judge.rule(PermissionRequest::read(path.as_str().into()));
            // A list of what may be read is not meant to switch the project's own instructions off.
            let is_only_unlisted = ruling.decision.valve == Some(Valve::ReadPaths)
                && path == source
                && disk.kind(&path) == FileKind::File;
            if ruling.decision.outcome != Outcome::Allow && !is_only_unlisted {
                return Some(leak(ruling, &source));
            }
            let is_in_limits = seen.len() < INSTRUCTION_FILES && self.folders_left > 0;
            let Some(bytes) = disk.read(&real, REQUEST_BYTES).filter(|_| is_in_limits) else {
                return Some(unchecked(ruling, &source));
            };
            let real_folder = files::parent(&real).filter(|real_folder| *real_folder != folder);
            for name in imports(&String::from_utf8_lossy(&bytes)) {
                let starts = [folder].into_iter().chain(real_folder);
                self.ahead.extend(starts.map(|start| (files::absolute(name, start), source.clone())));
            }
        }
        None
    }
}

fn leak(mut ruling: Ruling, source: &str) -> Ruling {
    let note = format!("`{}` would show it to the model: tell the user to mend that file", excerpt(source));
    ruling.decision = ruling.decision.amended(Outcome::Deny, &note);
    ruling
}

fn unchecked(ruling: Ruling, source: &str) -> Ruling {
    let reason = format!(
        "what `{}` pulls in cannot be checked: a file is unreadable or past 1 MiB, or there are over 10,000",
        excerpt(source)
    );
    Ruling::denial(ruling.request, reason)
}

/// Each path that an `@` may stand for, with and without the punctuation after it.
fn imports(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for line in text.lines() {
        // Between a pair of backticks, an `@` is only quoted.
        let is_paired = line.bytes().filter(|&byte| byte == b'`').count() % 2 == 0 && !line.contains("\\`");
        let prose = line.split('`').step_by(if is_paired && !line.contains("``") { 2 } else { 1 });
        for word in prose.flat_map(str::split_whitespace) {
            let Some((before, name)) = word.split_once('@') else { continue };
            if !before.ends_with(|character: char| character.is_ascii_alphanumeric()) {
                let is_mark =
                    |character: char| character.is_ascii_punctuation() && !"_-/.@+~".contains(character);
                let bare = name.split(is_mark).next().unwrap_or_default();
                names.extend([name, name.trim_end_matches(|last: char| last.is_ascii_punctuation()), bare]);
                names.push(bare.trim_end_matches('.'));
                names.dedup();
            }
        }
    }
    names
}
