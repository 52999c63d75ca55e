//! A decision with each of its actions.

use crate::action::{Access, Action, Effect, Extent, FileUse, Finder, Mark, Printed};
use crate::decision::{ExplainedAction, Explanation, Outcome, Verdict, Why};
use crate::paths::path;
use crate::policy::Policy;
use crate::request::{Context, Request, Tool};
use crate::text::{Slices, Utf16Cursor, excerpt};
use crate::trace::Surroundings;
use crate::value::{self, hole};
use rustc_hash::FxHashSet;

/// The innermost folder that holds all of a finder's roots.
fn common_folder(finder: &Finder, around: &Surroundings) -> String {
    let from = |directory| finder.roots.iter().map(move |root| path::resolve(directory, root, around.arena));
    let roots = finder.directories.iter().copied().flat_map(from);
    let common = roots.reduce(|common, root| {
        common.split_at(common.iter().zip(root).take_while(|(own, other)| own == other).count()).0
    });
    path::join(common.unwrap_or_default(), around.arena).into()
}

/// Names that start with `..` lead out of the folder that is written before them.
fn with_climbing_root(path: &str, finder: &Finder) -> String {
    let climbs = |root: &&&str| finder.prints == Printed::WithRoot && root.holds("..");
    let Some(root) = finder.roots.iter().find(climbs).map(|root| root.trim_end_matches('/')) else {
        return path.into();
    };
    path.replace(hole::is_found, &[root, if root.ends_with('.') { "/*" } else { "*" }].concat())
}

fn file_target(file: &FileUse, around: &Surroundings) -> String {
    let first = |paths: &[&str]| paths.first().copied().unwrap_or_default().to_owned();
    let (directory, path, takes_folder) = match (file.extent, file.finder) {
        (Extent::Copy { to, is_into_folder, is_recursive, .. }, _) => {
            (first(file.directories), to.into(), is_into_folder || is_recursive)
        }
        (Extent::Patch { .. } | Extent::Archive { .. }, _) if file.access.writes() => {
            (first(file.directories), ".".into(), true)
        }
        // `ls` prints bare names, which are then looked for where they are used. So is a name inside a longer path.
        (_, Some(finder))
            if finder.prints == Printed::BelowRoot || !hole::known_prefix(file.path).is_empty() =>
        {
            (first(file.directories), with_climbing_root(file.path, finder), false)
        }
        (_, Some(finder)) if finder.roots.len() * finder.directories.len() > 1 => {
            (String::new(), common_folder(finder, around), true)
        }
        (_, Some(finder)) => (first(finder.directories), first(finder.roots), finder.search.depth > 0),
        (extent, None) => (first(file.directories), file.path.into(), matches!(extent, Extent::Walk(_))),
    };
    // After a link, `..` leads out of the folder that the link points to, and `rm link/` empties that folder.
    let may_pass_link = path.holds("..") || file.access == Access::Remove && path.ends_with('/');
    let absolute = &*around.arena.alloc_str(path::absolute(&directory, &path, around.arena));
    let real = around
        .disk
        .filter(|_| may_pass_link)
        .and_then(|disk| disk.follow(absolute, file.access != Access::Remove));
    let components = real.map_or(path::resolve(&directory, &path, around.arena), |real| real.components);
    let whole = value::display(path::join(components, around.arena));
    if takes_folder { whole.trim_end_matches('/').to_owned() + "/**" } else { whole }
}

fn target(action: &Action, around: &Surroundings) -> Option<String> {
    match action.effect {
        Effect::Run(run) => {
            run.own_layer().filter(|layer| !layer.is_variable).map(|layer| layer.name().into())
        }
        Effect::File(file) => Some(file_target(file, around)),
        Effect::Fetch { url, .. } => Some(value::display(url)),
        Effect::Tool(Tool::Mcp { .. } | Tool::Custom { .. }) => Some(action.typed.into()),
        _ => None,
    }
}

fn program(action: &Action) -> Option<String> {
    let Effect::Run(run) = action.effect else { return None };
    let layer = run.own_layer().filter(|layer| !layer.is_variable)?;
    let mut program = String::from(layer.name());
    for (word, _) in layer.words.iter().zip(layer.marks).filter(|(_, mark)| **mark == Mark::Subcommand) {
        program.extend([" ", word.text]);
    }
    Some(excerpt(&value::display(&program)))
}

/// Whether a disk would tell more about the action than where its links lead.
fn needs_disk(action: &Action, outcome: Outcome) -> bool {
    match action.effect {
        Effect::File(file) if file.access == Access::Name && outcome == Outcome::Allow => false,
        Effect::File(file) => {
            let takes_contents = match file.extent {
                Extent::Itself => file.access == Access::Remove && !path::has_extension(file.path),
                Extent::Listing(_)
                | Extent::Shallow
                | Extent::Matches
                | Extent::Workplace
                | Extent::Checkout => false,
                Extent::Archive { .. } => file.access.writes(),
                Extent::Copy { is_recursive, .. } => is_recursive,
                Extent::Walk(_) | Extent::Patch { .. } | Extent::Filled => true,
            };
            takes_contents || file.finder.is_some() || hole::has(file.path, hole::is_glob)
        }
        Effect::Run(run) => run.own_layer().is_some_and(|layer| !layer.row().installed_in.is_empty()),
        _ => false,
    }
}

impl Policy {
    pub fn explain(&self, request: &Request, context: &Context) -> Explanation {
        let (mut actions, mut seen) = (Vec::new(), FxHashSet::default());
        let mut cursor = Utf16Cursor::new(request.subject());
        let (mut has_guess, mut is_surely_denied) = (false, false);
        let mut record = |action: &Action, verdict: &Verdict, around: &Surroundings| {
            let is_guess = around.disk.is_none() && needs_disk(action, verdict.outcome);
            has_guess |= is_guess;
            is_surely_denied |= !is_guess && verdict.outcome == Outcome::Deny;
            let place = around.subject.locate(action.place).unwrap_or(0..around.subject.len());
            let (kind, target) = (action.effect.kind(), target(action, around));
            // A loop's body is followed once for each round.
            let is_new = seen.insert((
                place.clone(),
                action.typed.len(),
                kind,
                verdict.outcome as u8,
                verdict.valve,
                target.clone(),
            ));
            if is_new && !matches!(verdict.why, Why::NothingFound) {
                let (decision, pattern) = (verdict.decision(action), verdict.line.map(String::from));
                actions.push(ExplainedAction {
                    decision,
                    kind,
                    text: excerpt(action.typed),
                    span: cursor.span(place),
                    pattern,
                    target,
                    program: program(action),
                    cause: verdict.cause(),
                });
            }
        };
        // Where the disk shows that a `cd` may fail, a file has a target for each directory.
        let mut record_each = |action: &Action, verdict: &Verdict, around: &Surroundings| match action.effect
        {
            Effect::File(file) if around.disk.is_some() && file.directories.len() > 1 => {
                for directories in file.directories.chunks(1) {
                    let effect = Effect::File(&FileUse { directories, ..*file });
                    record(&Action { effect, ..*action }, verdict, around);
                }
            }
            _ => record(action, verdict, around),
        };
        let (decision, shell) = self.evaluate(request, context, Some(&mut record_each));
        let (documented_handler, needs_disk) =
            (self.documented_answer(request), has_guess && !is_surely_denied);
        Explanation { decision, actions, documented_handler, needs_disk, shell }
    }
}
