//! The search tools. Each runs ripgrep with a single glob, so leaving files out means writing one glob that
//! holds both the model's filter and the exceptions.

use super::request::{Field, PermissionRequest};
use super::runtime::Runtime;
use super::tools::Review;
use crate::agents::fields::{Fields, OBJECT};
use crate::agents::files;
use crate::agents::ruling::{Evaluator, Ruling};
use crate::decision::Outcome;
use crate::disk::{FileKind, links};
use crate::limits::{BRACE_WORDS, Budget, NARROWED_FOLDERS, NARROWED_GLOB_BYTES};
use crate::paths::given;
use crate::paths::glob::Glob;
use crate::request::RequestKind;
use crate::shell::braces;
use crate::text::Slices;
use bumpalo::Bump;
use rustc_hash::FxHashSet;
use serde_json::Value;

pub const HINT: &str = "search only files or folders that hold no such file";

pub fn grep(args: &Value, judge: &Evaluator, runtime: Runtime) -> Review {
    let mut review = Search::new(args, "glob", judge, runtime).review(args, judge, runtime);
    // Older runtimes pass the pattern without `--`, so `--pre=sh` would run each file.
    if let Some(pattern) = args.text("pattern").filter(|text| runtime.has_terminal && text.starts_with('-')) {
        review.changes.push(("pattern", ["\\", pattern].concat().into()));
    }
    review
}

pub fn is_from_grep(request: &PermissionRequest) -> bool {
    request.is("read")
        && request[Field::Intention].as_str().is_some_and(|text| text.starts_with("Search in "))
}

/// A sub-agent's search on an early runtime, by the arguments in the session's history. No hook can change it.
pub fn rule_unseen_grep(request: PermissionRequest, args: &Value, judge: &Evaluator) -> Ruling {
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
pub fn as_widest_search(request: PermissionRequest, judge: &Evaluator) -> PermissionRequest {
    let intention = request[Field::Intention].as_str().unwrap_or_default();
    let lists_names =
        intention.starts_with("List directory") || intention.starts_with("Search for files matching");
    let is_folder = |path: &str| {
        let real = links::resolve(judge.disk, &given::absolute(path, judge.directory));
        real.is_some_and(|real| judge.disk.kind(&real) == FileKind::Directory)
    };
    if !request.is("read") || lists_names || !request[Field::Path].as_str().is_some_and(is_folder) {
        return request;
    }
    let search = of(std::slice::from_ref(&request[Field::Path]), &["*"]);
    request.with(Field::Search, search)
}

/// A request's `search`. Both agents add a glob that leaves git's folder out.
pub fn of(roots: &[Value], globs: &[&str]) -> Value {
    let globs = globs.iter().chain(&["!.git"]).map(|&glob| glob.into()).collect();
    OBJECT.with("roots", Value::Array(roots.to_vec())).with("globs", Value::Array(globs))
}

pub fn glob(args: &Value, judge: &Evaluator, runtime: Runtime) -> Review {
    Search::new(args, "pattern", judge, runtime).review(args, judge, runtime)
}

/// A listing of the judge's directory that ignore files do not filter.
pub fn unfiltered_glob(pattern: &str, judge: &Evaluator) -> Review {
    let (args, runtime) = (&OBJECT.with("pattern", pattern), Runtime::default());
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

fn is_plain(path: &str) -> bool {
    !path.contains("//") && !path.split('/').any(|name| matches!(name, "." | ".."))
}

/// A path with `..` in it is replaced with where it leads, since ripgrep matches globs against it as typed.
fn root(path: &str, judge: &Evaluator) -> String {
    let path = given::absolute(path.trim_start_matches("./"), judge.directory);
    let path = path.trim_end_matches("/.");
    let resolved = if is_plain(path) { None } else { links::resolve(judge.disk, path) };
    resolved.unwrap_or_else(|| if path.is_empty() { "/" } else { path }.into())
}

/// The runtime takes a path that does not exist for several that the model has joined.
fn add_roots(named: &Value, judge: &Evaluator, roots: &mut Vec<Value>) {
    let Some(path) = named.as_str() else { return roots.push(Value::Null) };
    let (whole, count) = (root(path, judge), roots.len());
    if judge.disk.kind(&whole) == FileKind::Missing {
        let parts = path.split(|one| " \t\n,;[]\"'".contains(one)).filter(|part| !part.is_empty());
        for part in parts.take(BRACE_WORDS).map(|part| root(part, judge)) {
            if judge.disk.kind(&part) != FileKind::Missing {
                roots.push(part.into());
            }
        }
    }
    if roots.len() == count {
        roots.push(whole.into());
    }
}

impl Search {
    fn new(args: &Value, field: &'static str, judge: &Evaluator, runtime: Runtime) -> Self {
        let (path, mut roots) = (args.items("path"), Vec::new());
        for named in path.iter().chain(args.items("paths")) {
            add_roots(named, judge, &mut roots);
        }
        // An early runtime may not know `paths`.
        if roots.is_empty() || runtime.is_early && path.is_empty() {
            roots.push(judge.directory.into());
        }
        let from_directory = |filter: &str| match given::below(filter, judge.directory) {
            Some(rest) => ["/", rest].concat(),
            None => filter.into(),
        };
        Self {
            roots,
            field,
            filter: args.text(field).filter(|text| !text.is_empty()).map(from_directory),
            is_unfiltered: false,
        }
    }

    fn request(&self, roots: &[Value], filter: Option<&str>) -> PermissionRequest {
        let search = of(roots, filter.as_slice())
            .with("namesOnly", self.field == "pattern")
            .with("noIgnore", self.is_unfiltered.then_some(true));
        PermissionRequest::read(roots.first().and_then(Value::as_str)).with(Field::Search, search)
    }

    fn review(&self, args: &Value, judge: &Evaluator, runtime: Runtime) -> Review {
        let whole = self.request(&self.roots, self.filter.as_deref());
        let ruling = judge.rule(whole.clone());
        let (outcome, rewrite) = (ruling.decision.outcome, ruling.decision.rewrite.clone());
        let mut review = Review::from(ruling);
        if let Some(rewrite) = rewrite {
            let judge = &judge.without_rewrites();
            let Some(filter) = self.filter_without(&rewrite.left_out, judge) else {
                return judge.rule(whole).hinted(HINT).into();
            };
            let Ruling { request, decision, .. } =
                judge.rule(self.request(&self.roots, Some(&filter))).hinted(HINT);
            if decision.outcome > outcome {
                return Ruling { request: whole, decision, leaves: None }.into();
            }
            review.changes.push((self.field, filter.into()));
            (review.note, review.narrowed) = (Some(rewrite.note), Some(request));
        }
        self.pin_roots(args, judge, runtime, &mut review);
        review
    }

    /// Gives the runtime the roots as they were judged, where that matters: to a glob, which is matched against
    /// a path as it is typed, and to older runtimes, which pass a path without `--`.
    fn pin_roots(&self, args: &Value, judge: &Evaluator, runtime: Runtime, review: &mut Review) {
        let is_misread = |path: &str| {
            runtime.has_terminal && path.starts_with('-')
                || self.filter.is_some() && path != "." && !is_plain(path.strip_prefix("./").unwrap_or(path))
        };
        for field in ["path", "paths"] {
            let named = args.items(field);
            if !named.is_empty() && review.narrowed.is_some()
                || named.iter().filter_map(Value::as_str).any(is_misread)
            {
                let mut roots = self.roots.iter().filter_map(Value::as_str).map(|root| {
                    match given::below(root, judge.directory) {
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
    fn filter_without(&self, left_out: &[String], judge: &Evaluator) -> Option<String> {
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
fn names_guarded_file(filter: &str, judge: &Evaluator) -> bool {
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
        if "\\*?[]{},".contains(character) {
            glob.push('\\');
        }
        glob.push(character);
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
    judge: &'a Evaluator<'a>,
    kept: Vec<String>,
    folders_left: usize,
}

impl Narrowing<'_> {
    fn add_roots(&mut self, globs: &[String]) -> Option<()> {
        for root in self.search.roots.iter().filter_map(Value::as_str) {
            let inside = given::below(root, self.judge.directory);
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
                (given::join(folder, &name), descend(&globs, &name), [prefix, &escaped(&name)].concat());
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
