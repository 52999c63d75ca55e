//! The runtime's own files: every session's transcript, this session's notes, and saved outputs.

use super::request::PermissionRequest;
use crate::agents::files;
use crate::agents::ruling::Judge;
use crate::disk::{Disk, FileKind, links};
use crate::request::{Place, PlaceKind};
use crate::text::Slices;

const SESSIONS: &str = "session-state";
const STORE: &str = "session-store.db";
const SAVED_OUTPUT: &str = "copilot-tool-output-";

/// Where the runtime keeps its files unless it is told otherwise.
pub fn default_home(user_home: &str) -> String {
    files::join(user_home, ".copilot")
}

/// The special places under one home of the runtime.
pub fn places(disk: &dyn Disk, home: &str, session_id: Option<&str>) -> Vec<Place> {
    let home = links::resolve(disk, home).unwrap_or_else(|| home.into());
    let place = |name: &str, kind| Place { path: files::join(&home, name), kind };
    let mut places = Vec::from([SESSIONS, STORE, "logs"].map(|name| place(name, PlaceKind::Private)));
    if let Some(id) = session_id.filter(|id| !id.contains(['/', '\\']) && !id.trim_matches('.').is_empty()) {
        let own = [("", PlaceKind::Readable), ("/plan.md", PlaceKind::Notes), ("/files", PlaceKind::Notes)];
        places.extend(own.map(|(name, kind)| place(&[SESSIONS, "/", id, name].concat(), kind)));
    }
    places
}

/// Whether the runtime keeps this session under the folder.
pub fn is_home(disk: &dyn Disk, folder: &str, session_id: &str) -> bool {
    disk.kind(&files::join(folder, &[SESSIONS, "/", session_id].concat())) == FileKind::Directory
}

/// The first word of a command or path that holds `part`.
fn word_with<'a>(text: &'a str, part: &str) -> Option<&'a str> {
    let is_break = |character: char| character.is_whitespace() || "'\"=<>;|&()".contains(character);
    match text {
        _ if !text.contains(part) => None,
        _ if files::is_absolute(text) && !text.contains(" /") => Some(text),
        _ => text.split(is_break).find(|word| word.contains(part)),
    }
}

/// The folder that a command or path would have for the runtime's home. The app may have put it anywhere.
pub fn home_named_in(text: &str, directory: &str) -> Option<String> {
    let word = word_with(text, SESSIONS)?;
    Some(files::absolute(word.before(word.find(SESSIONS)?), directory))
}

pub fn is_saved_output(path: &str) -> bool {
    path.base_name().contains(SAVED_OUTPUT)
}

/// A long output that the runtime saved in the temporary folder, and told the model to read.
pub fn saved_output_named_in(text: &str, disk: &dyn Disk, temp: Option<&str>) -> Option<Place> {
    let path = word_with(text, SAVED_OUTPUT)?;
    let folder = files::parent(path)?;
    let is_temporary =
        folder == "/tmp" || Some(folder) == temp.map(|temp| temp.trim_end_matches(['/', '\\']));
    let is_saved = is_temporary && disk.kind(path) == FileKind::File;
    Some(Place { path: links::resolve(disk, path).filter(|_| is_saved)?, kind: PlaceKind::Readable })
}

/// A query of what all sessions have said, as a read of the file that holds it.
pub fn session_store(judge: &Judge) -> PermissionRequest {
    let known = judge.places.iter().rev().find(|place| place.path.base_name() == STORE);
    let usual = || files::join(&default_home(&judge.policy.places().home), STORE);
    PermissionRequest::read(known.map_or_else(usual, |place| place.path.clone()).into())
}
