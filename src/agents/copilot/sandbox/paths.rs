//! The sandbox's paths. It takes no globs for what may be written, and no exceptions to a glob for what is
//! hidden. So the policy is asked about the files that exist, and each change in its answers becomes a path.

use crate::agents::copilot::request::{Field, PermissionRequest};
use crate::agents::fields::{Fields, OBJECT};
use crate::agents::files;
use crate::agents::ruling::Evaluator;
use crate::decision::{Decision, Outcome};
use crate::disk::{Disk, FileKind, links};
use crate::limits::{NESTING, SANDBOX_FILES};
use crate::paths::given;
use crate::paths::names::is_dependency_folder;
use crate::request::{PlaceKind, RequestKind, SearchRequest};
use crate::text::Slices;
use crate::valves::Scope;
use crate::valves::Valve::{self, ReadPaths, WritePaths};
use serde_json::Value;

/// Git must write in its folder, but not to what makes it run programs.
const GIT_SETTINGS: &str = "config config.worktree hooks info";
/// Far enough for `~/.config/gh/hosts.yml`.
const HOME_DEPTH: usize = 3;
/// Stands for any new file of a folder.
const NEW_FILE: &str = "new-file";

/// What the runtime calls `filesystem`.
pub fn filesystem(judge: &Evaluator, approved: &[&PermissionRequest]) -> Result<Value, String> {
    let places = judge.policy.places();
    let real = |path: &str| {
        let path = path.strip_prefix('~').map_or_else(|| path.into(), |rest| [&places.home, rest].concat());
        files::real(judge.disk, &path)
    };
    let workspace = real(if places.is_workspace_assumed { judge.workspace } else { &places.workspace });
    let mut survey = Survey {
        judge: Evaluator { shell: None, ..judge.without_rewrites() },
        home: real(&places.home),
        workspace: workspace.clone(),
        approved: approved
            .iter()
            .filter(|request| request[Field::Search].is_null())
            .filter_map(|request| links::resolve(judge.disk, request.to_request().subject()))
            .collect(),
        lists: Lists::default(),
        files_left: SANDBOX_FILES,
    };

    // The runtime lets every command write in the temporary folder, and so in whatever lies there.
    let mut open = Vec::new();
    for temp in ["/tmp"].into_iter().chain(places.temp.as_deref()).map(real) {
        let is_open = survey.may_write(&given::join(&temp, NEW_FILE), FileKind::Missing);
        push_new(if is_open { &mut open } else { &mut survey.lists.read_only }, &temp);
    }
    let is_open = |path: &str| open.iter().any(|temp| given::below(path, temp).is_some());

    let mut granted = vec![&*workspace, judge.directory];
    add_anchors(judge, &[WritePaths, ReadPaths], &mut granted);
    for root in granted.into_iter().map(real).filter(|root| root != "/") {
        let around = Around { is_writable: None, may_grant: true, depth: NESTING };
        survey.visit(&root, judge.disk.kind(&root), around)?;
    }
    for folder in python_folders(judge.disk, &survey.workspace).into_iter().flatten() {
        if survey.redirect("<", &folder, FileKind::Directory).outcome == Outcome::Allow {
            push_new(&mut survey.lists.read_only, &folder);
        }
    }
    let mut guarded = Vec::new();
    for place in judge.places.iter().filter(|place| place.kind == PlaceKind::Private) {
        guarded.push(&*place.path);
    }
    guarded.push(&places.home);
    add_anchors(judge, &Valve::blocking(Scope::PATHS), &mut guarded);
    for root in guarded.into_iter().map(real) {
        let around = Around { is_writable: Some(is_open(&root)), may_grant: false, depth: HOME_DEPTH };
        survey.visit(&root, judge.disk.kind(&root), around)?;
    }
    approved.iter().for_each(|request| survey.grant(request));
    let Lists { writable, read_only, mut hidden } = survey.lists;
    hidden.iter_mut().for_each(|path| *path = as_glob(path));
    Ok(OBJECT.with("readwritePaths", writable).with("readonlyPaths", read_only).with("deniedPaths", hidden))
}

/// The Python behind the project's virtual environment, where that is not the system's, as with pyenv and uv.
/// Like the tools that the runtime grants, it is too big to look into before each call.
fn python_folders(disk: &dyn Disk, workspace: &str) -> Option<[String; 2]> {
    let links = [".venv/bin/python", "venv/bin/python"].map(|name| given::join(workspace, name));
    let program = links::resolve(disk, links.iter().find(|path| disk.kind(path) == FileKind::Link)?)?;
    let root = given::parent(given::parent(&program)?)?;
    let folders = ["bin", "lib"].map(|name| given::join(root, name));
    let is_python = program.base_name().starts_with("python")
        && disk.kind(&program) == FileKind::File
        && folders.iter().all(|folder| disk.kind(folder) == FileKind::Directory);
    let is_shown = root == "/" || [workspace, "/usr"].iter().any(|shown| given::below(root, shown).is_some());
    (is_python && !is_shown).then_some(folders)
}

/// Adds the fixed start of each absolute glob in these lists.
fn add_anchors<'a>(judge: &Evaluator<'a>, lists: &[Valve], roots: &mut Vec<&'a str>) {
    for valves in judge.policy.layers() {
        for &list in lists {
            for glob in valves.items(list).filter(|glob| glob.starts_with(['/', '~'])) {
                let wildcard = glob.find(['*', '?', '[', '{']);
                roots.extend(wildcard.map_or(Some(glob), |at| given::parent(glob.before(at + 1))));
            }
        }
    }
}

/// The runtime reads a hidden path as a glob.
fn as_glob(path: &str) -> String {
    path.replace("[", "[[]").replace("*", "[*]").replace("?", "[?]")
}

fn push_new(list: &mut Vec<String>, path: &str) {
    if !list.iter().any(|known| known == path) {
        list.push(path.into());
    }
}

#[derive(Default)]
struct Lists {
    writable: Vec<String>,
    read_only: Vec<String>,
    hidden: Vec<String>,
}

/// What an entry inherits from its folder.
#[derive(Clone, Copy)]
struct Around {
    /// `None` where the sandbox shows nothing yet.
    is_writable: Option<bool>,
    /// False where paths may only be taken away.
    may_grant: bool,
    depth: usize,
}

struct Survey<'a> {
    judge: Evaluator<'a>,
    home: String,
    workspace: String,
    /// The files of approved calls, which may lie in a hidden folder, as the session's plan does.
    approved: Vec<String>,
    lists: Lists,
    files_left: usize,
}

impl Survey<'_> {
    /// What the policy says to a redirect, since the sandbox holds commands.
    fn redirect(&self, operator: &str, path: &str, kind: FileKind) -> Decision {
        let command = [": ", operator, &files::quoted(path)].concat();
        let disk = &Walked { disk: self.judge.disk, path, kind };
        Evaluator { disk, ..self.judge }.decide(RequestKind::Shell { command: &command, is_bash: true })
    }

    fn may_write(&self, path: &str, kind: FileKind) -> bool {
        self.redirect(">>", path, kind).outcome == Outcome::Allow
    }

    fn holds_nothing_guarded(&self, folder: &str) -> bool {
        let (roots, globs) = (vec![folder], Vec::new());
        let search = SearchRequest {
            roots,
            globs,
            shows_contents: true,
            skips_hidden: false,
            obeys_ignore_files: false,
        };
        self.judge.decide(RequestKind::Search(search)).outcome == Outcome::Allow
    }

    /// Grants single files, never a folder with all that it holds.
    fn grant(&mut self, request: &PermissionRequest) {
        let (paths, is_write) = match request.to_request().kind {
            RequestKind::Read { paths } => (paths, false),
            RequestKind::Write { paths } => (paths, true),
            _ => return,
        };
        let Survey { judge, workspace, lists, .. } = self;
        for path in paths.into_iter().filter_map(|path| links::resolve(judge.disk, path)) {
            let is_shown = given::below(&path, workspace).is_some() || lists.writable.contains(&path);
            match judge.disk.kind(&path) {
                FileKind::File | FileKind::Missing if is_write => {
                    lists.read_only.retain(|known| *known != path);
                    push_new(&mut lists.writable, &path);
                }
                FileKind::File if !is_shown => push_new(&mut lists.read_only, &path),
                _ => {}
            }
        }
    }

    /// Lists the paths for one entry and all below it. False if nothing there may be read.
    fn visit(&mut self, path: &str, kind: FileKind, around: Around) -> Result<bool, String> {
        let is_folder = kind == FileKind::Directory;
        if !is_folder && kind != FileKind::File || !around.may_grant && path == self.workspace {
            return Ok(false);
        }
        self.files_left =
            self.files_left.checked_sub(1).ok_or("the sandbox cannot cover over 500,000 files")?;
        let read = self.redirect("<", path, kind);
        let is_inside = |other: &String| given::below(other, path).is_some_and(|rest| !rest.is_empty());
        let must_show =
            path == self.workspace || is_inside(&self.workspace) || self.approved.iter().any(is_inside);
        let may_hold_readable = is_folder && (must_show || read.valve == Some(ReadPaths));
        let hidden_before = self.lists.hidden.len();
        let mut shows = read.outcome == Outcome::Allow;
        if shows || may_hold_readable {
            let around = self.note_writes(path, kind, around);
            shows |= is_folder && self.visit_entries(path, around)? || must_show;
        }
        if !shows {
            self.lists.hidden.truncate(hidden_before);
            push_new(&mut self.lists.hidden, path);
        }
        Ok(shows)
    }

    fn note_writes(&mut self, path: &str, kind: FileKind, around: Around) -> Around {
        let is_writable = match (kind, around.is_writable) {
            (_, Some(false)) if !around.may_grant => false,
            (FileKind::Directory, Some(inherited)) if path.base_name() == ".git" => inherited,
            (FileKind::Directory, _) => self.may_write(&given::join(path, NEW_FILE), FileKind::Missing),
            _ => self.may_write(path, kind),
        };
        if around.is_writable != Some(is_writable) {
            push_new(if is_writable { &mut self.lists.writable } else { &mut self.lists.read_only }, path);
        }
        Around { is_writable: Some(is_writable), depth: around.depth.saturating_sub(1), ..around }
    }

    fn visit_entries(&mut self, folder: &str, around: Around) -> Result<bool, String> {
        let is_git = folder.base_name() == ".git";
        // These are big, and are looked into only if they hold a guarded file.
        let is_big = is_dependency_folder(folder.base_name()) || folder.base_name() == "target";
        if is_big && self.holds_nothing_guarded(folder) {
            return Ok(true);
        }
        let mut shows = false;
        for (name, kind) in files::entries(self.judge.disk, folder) {
            let path = given::join(folder, &name);
            // Outside the workspace, the sandbox shows only the settings of tools.
            let is_out_of_sight = !around.may_grant && folder == self.home && !name.starts_with('.');
            if is_git && around.is_writable == Some(true) && GIT_SETTINGS.lists(&name) {
                push_new(&mut self.lists.read_only, &path);
            } else if !is_git && !is_out_of_sight && (around.depth > 0 || kind == FileKind::File) {
                shows |= self.visit(&path, kind, around)?;
            }
        }
        Ok(shows)
    }
}

/// The disk, with what the walk has just seen of one path and the folders above it.
struct Walked<'a> {
    disk: &'a dyn Disk,
    path: &'a str,
    kind: FileKind,
}

impl Disk for Walked<'_> {
    fn kind(&self, path: &str) -> FileKind {
        match given::below(self.path, path) {
            Some("") => self.kind,
            Some(_) => FileKind::Directory,
            None => self.disk.kind(path),
        }
    }

    fn link_target(&self, path: &str) -> Option<String> {
        given::below(self.path, path).is_none().then(|| self.disk.link_target(path))?
    }

    fn list(&self, path: &str, visit: &mut dyn FnMut(&str, FileKind)) -> bool {
        self.disk.list(path, visit)
    }

    fn read(&self, path: &str, limit: usize) -> Option<Vec<u8>> {
        self.disk.read(path, limit)
    }
}
