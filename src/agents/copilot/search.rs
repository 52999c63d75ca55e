//! The search tools. Each runs ripgrep with a single glob, so leaving files out means writing one glob that
//! holds both the model's filter and the exceptions.

use super::request::PermissionRequest;
use super::runtime::Runtime;
use super::tools::Review;
use crate::agents::fields::Fields;
use crate::agents::files;
use crate::agents::ruling::{Judge, Ruling};
use crate::decision::Outcome;
use crate::disk::{FileKind, links};
use crate::limits::{BRACE_WORDS, Budget, NARROWED_FOLDERS, NARROWED_GLOB_BYTES};
use crate::paths::glob::Glob;
use crate::request::RequestKind;
use crate::shell::braces;
use crate::text::Slices;
use bumpalo::Bump;
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

/// The runtime adds this to every search.
pub const NO_GIT: &str = "!.git";
pub const HINT: &str = "search only files or folders that hold no such file";

pub fn grep(args: &Value, judge: &Judge, runtime: Runtime) -> Review {
    let mut review = Search::new(args, "glob", judge, runtime).review(args, judge, runtime);
    // Older runtimes pass the pattern without `--`, so `--pre=sh` would run each file.
    if let Some(pattern) =
        args["pattern"].as_str().filter(|text| runtime.has_terminal && text.starts_with('-'))
    {
        review.changes.push(("pattern", ["\\", pattern].concat().into()));
    }
    review
}

pub fn is_from_grep(request: &PermissionRequest) -> bool {
    request.kind == "read" && request.intention.as_str().is_some_and(|text| text.starts_with("Search in "))
}

/// A sub-agent's search on an early runtime, by the arguments in the session's history. No hook can change it.
pub fn rule_unseen_grep(request: PermissionRequest, args: &Value, judge: &Judge) -> Ruling {
    let mut review = grep(args, &judge.without_rewrites(), Runtime { has_terminal: true, is_early: true });
    let cause = match review.rulings.pop() {
        _ if !args.is_object() => "its arguments are not known: do the search without a sub-agent",
        Some(ruling) if review.changes.is_empty() => return ruling.hinted(HINT),
        _ => "its pattern or path would be taken for an option: write `\\-` or `./-`",
    };
    Ruling::denial(request, ["the search is denied, since ", cause].concat())
}

/// The handler's request to read a folder, as the widest search that it may stand for. Only the runtime's own
/// words tell it from a listing.
pub fn as_widest_search(request: &mut PermissionRequest, judge: &Judge) {
    let intention = request.intention.as_str().unwrap_or_default();
    let lists_names =
        intention.starts_with("List directory") || intention.starts_with("Search for files matching");
    let is_folder = |path: &str| {
        let real = links::resolve(judge.disk, &files::absolute(path, judge.directory));
        real.is_some_and(|real| judge.disk.kind(&real) == FileKind::Directory)
    };
    if request.kind == "read" && !lists_names && request.path.as_str().is_some_and(is_folder) {
        request.search = json!({ "roots": [request.path], "globs": ["*", NO_GIT] });
    }
}

pub fn glob(args: &Value, judge: &Judge, runtime: Runtime) -> Review {
    Search::new(args, "pattern", judge, runtime).review(args, judge, runtime)
}

/// A listing of the judge's directory that ignore files do not filter.
pub fn unfiltered_glob(pattern: &str, judge: &Judge) -> Review {
    let (args, runtime) = (&json!({ "pattern": pattern }), Runtime::default());
    Search { is_unfiltered: true, ..Search::new(args, "pattern", judge, runtime) }
        .review(args, judge, runtime)
}

struct Search {
    /// A root that is no text is `null`, which the engine denies.
    roots: Vec<Value>,
    /// The argument that holds the filter.
    field: &'static str,
    filter: Option<String>,
    is_unfiltered: bool,
}

pub fn listed(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        one => std::slice::from_ref(one),
    }
}

/// A path with `..` in it is replaced with where it leads, since ripgrep matches globs against it as typed.
fn root(path: &str, judge: &Judge) -> String {
    let path = files::absolute(path.trim_start_matches("./"), judge.directory);
    let path = path.trim_end_matches("/.");
    let is_plain = !path.contains("//") && !path.split('/').any(|name| matches!(name, "." | ".."));
    let resolved = if is_plain { None } else { links::resolve(judge.disk, path) };
    resolved.unwrap_or_else(|| if path.is_empty() { "/" } else { path }.into())
}

/// The runtime takes a path that does not exist for several that the model has joined.
fn roots(named: &Value, judge: &Judge) -> Vec<Value> {
    let Some(path) = named.as_str() else { return vec![Value::Null] };
    let exists = |path: &String| judge.disk.kind(path) != FileKind::Missing;
    let whole = root(path, judge);
    let parts = path.split([' ', '\t', '\n', ',', ';', '[', ']', '"', '\'']).filter(|part| !part.is_empty());
    let parts: Vec<Value> = parts
        .filter(|_| !exists(&whole))
        .take(BRACE_WORDS)
        .map(|part| root(part, judge))
        .filter(exists)
        .map(Value::from)
        .collect();
    if parts.is_empty() { vec![whole.into()] } else { parts }
}

impl Search {
    fn new(args: &Value, field: &'static str, judge: &Judge, runtime: Runtime) -> Self {
        let (path, paths) = (listed(&args["path"]), listed(&args["paths"]));
        let mut roots: Vec<Value> = path.iter().chain(paths).flat_map(|named| roots(named, judge)).collect();
        // An early runtime may not know `paths`.
        if roots.is_empty() || runtime.is_early && path.is_empty() {
            roots.push(judge.directory.into());
        }
        let from_directory = |filter: &str| match files::below(filter, judge.directory) {
            Some(rest) => ["/", rest].concat(),
            None => filter.into(),
        };
        Self {
            roots,
            field,
            filter: args[field].as_str().filter(|text| !text.is_empty()).map(from_directory),
            is_unfiltered: false,
        }
    }

    fn request(&self, roots: &[Value], filter: Option<&str>) -> PermissionRequest {
        let globs: Vec<&str> = filter.into_iter().chain([NO_GIT]).collect();
        let mut search = json!({ "roots": roots, "globs": globs, "namesOnly": self.field == "pattern" });
        if self.is_unfiltered {
            search.set("noIgnore", true.into());
        }
        PermissionRequest { search, ..PermissionRequest::read(roots.first().cloned().unwrap_or_default()) }
    }

    fn review(&self, args: &Value, judge: &Judge, runtime: Runtime) -> Review {
        let whole = self.request(&self.roots, self.filter.as_deref());
        let ruling = judge.rule(whole.clone());
        let (outcome, rewrite) = (ruling.decision.outcome, ruling.decision.rewrite.clone());
        let mut review = Review::from(vec![ruling]);
        if let Some(rewrite) = rewrite {
            let judge = &judge.without_rewrites();
            let Some(filter) = self.filter_without(&rewrite.left_out, judge) else {
                return vec![judge.rule(whole).hinted(HINT)].into();
            };
            let Ruling { request, decision, .. } =
                judge.rule(self.request(&self.roots, Some(&filter))).hinted(HINT);
            if decision.outcome > outcome {
                return vec![Ruling { request: whole, decision, explanation: None }].into();
            }
            review.changes.push((self.field, filter.into()));
            (review.note, review.narrowed) = (Some(rewrite.note), Some(Box::new(request)));
        }
        self.pin_roots(args, judge, runtime, &mut review);
        review
    }

    /// Gives the runtime the roots as they were judged, where that matters: to a changed glob, and to older
    /// runtimes, which pass a path without `--`.
    fn pin_roots(&self, args: &Value, judge: &Judge, runtime: Runtime, review: &mut Review) {
        let is_option =
            |path: &Value| runtime.has_terminal && path.as_str().is_some_and(|path| path.starts_with('-'));
        for field in ["path", "paths"] {
            let named = listed(&args[field]);
            if !named.is_empty() && review.narrowed.is_some() || named.iter().any(is_option) {
                let mut roots = self.roots.iter().filter_map(Value::as_str).map(|root| {
                    match files::below(root, judge.directory) {
                        Some(rest) => ["./", rest].concat(),
                        None => root.into(),
                    }
                });
                review
                    .changes
                    .push((field, if field == "path" { roots.next().into() } else { roots.collect() }));
            }
        }
    }

    /// One glob that picks what the model's filter does, less the files that must be left out.
    fn filter_without(&self, left_out: &[String], judge: &Judge) -> Option<String> {
        let mut kept = Vec::new();
        let start = match self.filter.as_deref().map(|filter| filter.strip_prefix('!').ok_or(filter)) {
            Some(Err(filter)) if names_guarded_file(filter, judge) => return None,
            Some(Err(filter)) => {
                let mut narrowing = Narrowing { search: self, judge, kept, folders_left: NARROWED_FOLDERS };
                narrowing.add_roots(&alternatives(filter)?)?;
                kept = narrowing.kept;
                "/"
            }
            own => {
                kept.extend(own.and_then(Result::ok).map_or(Some(Vec::new()), alternatives)?);
                for glob in left_out {
                    let anywhere = |glob: String| ["**/", glob.trim_start_matches("**/")].concat();
                    kept.extend(alternatives(glob)?.into_iter().map(anywhere));
                }
                "!"
            }
        };
        let filter = match kept.as_slice() {
            [] => return None,
            [only] => [start, only].concat(),
            _ => [start, "{", &kept.join(","), "}"].concat(),
        };
        (filter.len() <= NARROWED_GLOB_BYTES).then_some(filter)
    }
}

/// Such a search is refused, since "no matches" would mislead the model.
fn names_guarded_file(filter: &str, judge: &Judge) -> bool {
    let name = filter.base_name();
    !name.contains(['*', '?', '[', '{', '}'])
        && !name.is_empty()
        && judge.decide(RequestKind::Read { paths: vec![name] }).outcome == Outcome::Deny
}

/// A glob without its braces, as globs that start in the search's directory.
fn alternatives(glob: &str) -> Option<Vec<String>> {
    let glob = glob.trim_end_matches('/');
    // As in .gitignore, a glob with no slash matches at any depth.
    let start = if glob.has(b'/') { "" } else { "**/" };
    let (whole, arena) = ([start, glob.trim_start_matches('/')].concat(), Bump::new());
    Some(braces::alternatives(&whole, &arena, &Budget::default())?.into_iter().map(String::from).collect())
}

fn escaped(name: &str) -> String {
    let mut glob = String::new();
    for character in name.chars() {
        glob.extend("\\*?[]{},".contains(character).then_some('\\').into_iter().chain([character]));
    }
    glob
}

/// What is left of each glob to match below an entry. An empty rest means that the entry itself matches.
fn descend<'a>(globs: &[&'a str], name: &str) -> Vec<&'a str> {
    let mut rests = Vec::new();
    for &whole in globs {
        let mut glob = whole;
        let rest = loop {
            let (first, rest) = glob.split_once('/').unwrap_or((glob, ""));
            if first != "**" {
                break Glob::parse(first).is_ok_and(|first| first.covers(name)).then_some(rest);
            }
            rests.push(glob);
            if rest.is_empty() {
                break Some(rest);
            }
            glob = rest;
        };
        rests.extend(rest);
    }
    let mut seen = FxHashSet::default();
    rests.retain(|rest| seen.insert(*rest));
    rests
}

/// No glob can both pick and except. So the filter is written out for each folder that is safe to search
/// whole, and file by file in the folders that are not.
struct Narrowing<'a> {
    search: &'a Search,
    judge: &'a Judge<'a>,
    kept: Vec<String>,
    folders_left: usize,
}

impl Narrowing<'_> {
    fn add_roots(&mut self, globs: &[String]) -> Option<()> {
        for root in self.search.roots.iter().filter_map(Value::as_str) {
            let inside = files::below(root, self.judge.directory);
            let mut prefix = String::from(if inside.is_some() { "" } else { "**/" });
            let mut globs: Vec<&str> = globs.iter().map(String::as_str).collect();
            for name in inside.unwrap_or(root).split('/').filter(|name| !name.is_empty()) {
                globs = descend(&globs, name);
                prefix.extend([&escaped(name), "/"]);
            }
            self.add_folder(root, &prefix, &globs)?;
        }
        Some(())
    }

    fn add_folder(&mut self, folder: &str, prefix: &str, globs: &[&str]) -> Option<()> {
        let globs: Vec<&str> = globs.iter().copied().filter(|glob| !glob.is_empty()).collect();
        let whole = self.search.request(&[folder.into()], self.search.filter.as_deref());
        if globs.is_empty() || self.judge.rule(whole).decision.outcome == Outcome::Allow {
            self.kept.extend(globs.iter().map(|glob| [prefix, glob].concat()));
            return Some(());
        }
        self.folders_left = self.folders_left.checked_sub(1)?;
        for (name, kind) in files::entries(self.judge.disk, folder) {
            let (path, rests, glob) =
                (files::join(folder, &name), descend(&globs, &name), [prefix, &escaped(&name)].concat());
            let may_read =
                || self.judge.decide(RequestKind::Read { paths: vec![&path] }).outcome == Outcome::Allow;
            match kind {
                FileKind::Directory if name != ".git" => self.add_folder(&path, &(glob + "/"), &rests)?,
                FileKind::File if rests.contains(&"") && may_read() => self.kept.push(glob),
                _ => {}
            }
        }
        Some(())
    }
}
