//! The places of a policy and of a request's context, as absolute paths.

use crate::disk::Probe;
use crate::limits::Budget;
use crate::paths::{Layout, path, windows};
use crate::policy::Policy;
use crate::request::{Context, PlaceKind};
use crate::text::Slices;
use crate::trace::Surroundings;
use crate::value;
use crate::valves::Scope;
use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;

/// A path that a host gave, which may start with `~`, be relative to `start`, or be written for Windows.
fn absolute<'a>(given: &'a str, start: &'a str, home: &'a str, arena: &'a Bump) -> &'a str {
    let text = value::from_input(given, arena);
    match text.strip_prefix('~') {
        _ if text.starts_with('/') => text,
        _ if windows::is_absolute(text) => arena.alloc_str(&windows::to_posix(text)),
        Some(rest) if matches!(rest.byte(0), 0 | b'/' | b'\\') => {
            path::join(path::resolve(home, rest.after(1), arena), arena)
        }
        _ => path::join(path::resolve(start, text, arena), arena),
    }
}

pub fn of<'a>(
    policy: &'a Policy,
    context: &'a Context,
    subject: &'a str,
    disk: Option<&'a Probe<'a>>,
    arena: &'a Bump,
    budget: &'a Budget,
) -> Surroundings<'a> {
    let (places, (admin, user)) = (policy.places(), policy.rules());
    let lists = |scopes| admin.lists(scopes).chain(user.into_iter().flat_map(move |user| user.lists(scopes)));
    let home = absolute(&places.home, "", "", arena);
    let own = absolute(&places.workspace, "", home, arena);
    let started = context.workspace.or(context.directory).filter(|_| places.is_workspace_assumed);
    let workspace = started.map_or(own, |started| absolute(started, own, home, arena));
    let start = if context.workspace.is_some() { workspace } else { own };
    let directory = context.directory.map_or(workspace, |directory| absolute(directory, start, home, arena));
    let given_temp = context
        .temp
        .or(places.temp.as_deref())
        .map(|temp| absolute(temp, own, home, arena).trim_end_matches('/'))
        .filter(|temp| !temp.is_empty());
    let resolve = |path| path::resolve("", path, arena);
    let special = places
        .special
        .iter()
        .chain(context.places)
        .map(|place| (resolve(absolute(&place.path, own, home, arena)), place.kind));
    let layout = Layout {
        workspace: resolve(workspace),
        home: resolve(home),
        temps: given_temp.map_or(&[&["tmp"]], |temp| arena.alloc([&["tmp"], resolve(temp)])),
        special: ArenaVec::from_iter_in(special, arena).into_bump_slice(),
    };
    let (subject, temp, has_temp) =
        (value::from_input(subject, arena), given_temp.unwrap_or("/tmp"), given_temp.is_some());
    Surroundings {
        subject,
        directory,
        workspace,
        home,
        temp,
        has_temp,
        hides_names: disk.is_some() && lists(Scope::PATHS).any(|list| list.valve.hides_names())
            || layout.special.iter().any(|(_, kind)| *kind == PlaceKind::Private),
        has_read_only_paths: lists(&[Scope::Writes]).next().is_some(),
        is_confined: context.is_confined,
        layout,
        disk,
        shell: context.shell.as_ref(),
        arena,
        budget,
    }
}
