//! The scripts and the installed programs that a package manager can run.

use super::Site;
use crate::action::Layer;
use crate::disk::FileKind;
use crate::paths::{is_dependency_folder, path};
use crate::programs::{Call, Risk, Row};
use crate::text::Slices;

/// Whether a subcommand is the name of one of the project's scripts, as in `pnpm build`.
pub fn is_script_name(call: &Call, name: &str) -> bool {
    call.row.subcommand(name).is_some_and(|found| found.is_by_glob && found.row.risk == Risk::RunsProject)
}

/// Whether the disk shows that the project has this program. `None` if there is no disk to ask.
pub fn is_installed(call: &Call, name: &str, site: &Site) -> Option<bool> {
    let disk = site.around.disk?;
    let has_it = |directory: &&str| {
        let above =
            std::iter::successors(Some(*directory), |path| path.rsplit_once('/').map(|(parent, _)| parent));
        above.take_while(|_| site.around.budget.spend(2000)).any(|folder| {
            call.row.installed_in.split_ascii_whitespace().any(|programs| {
                // A scoped package lies beside the folder of programs.
                let beside = if name.starts_with('@') { "/../" } else { "/" };
                let path = site.around.concat(&[folder, "/", programs, beside, name]);
                disk.resolve(path)
                    .is_some_and(|found| !matches!(found.kind, FileKind::Missing | FileKind::Unknown))
            })
        })
    };
    let is_plain = !name.holds("..") && (name.starts_with('@') || !name.has(b'/'));
    Some(is_plain && site.directories.iter().all(has_it))
}

/// `uv run a.py` runs a script of the project.
pub fn is_script(name: &str) -> bool {
    !name.has(b'/') && path::has_extension(name)
}

/// Whether a program is a dependency's, and the table has no row for it.
pub fn is_unlisted_tool(layer: &Layer) -> bool {
    let name = layer.name();
    matches!(layer.calls, [only] if only.row.is_unknown())
        && (layer.is_installed && !is_script(name) && !name.has(b'/')
            || name.has(b'/') && path::components(name).any(is_dependency_folder))
}

/// Whether running this package downloads nothing.
pub fn is_available(call: &Call, name: &str, site: &Site) -> bool {
    let is_path = name.starts_with("./")
        || name.starts_with('/')
        || (name.has(b'/') || is_script(name)) && call.row.risk != Risk::Downloads;
    let is_usual = Row::find(name).is_some();
    match is_installed(call, name, site) {
        _ if is_path => true,
        Some(false) if call.row.risk == Risk::Downloads => false,
        known => known == Some(true) || is_usual,
    }
}
