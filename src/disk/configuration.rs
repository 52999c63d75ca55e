//! Git's configuration: the files that it comes from, and the places that it names.

use super::{Probe, Repository};
use crate::limits::{KEY_FILE_BYTES, LINKED_RULES};
use crate::paths::path;
use crate::text::Slices;
use crate::value::{self};

#[derive(Default)]
pub struct Configuration<'a> {
    /// Git's own folder, its hook folders and the files that its configuration includes.
    pub places: Vec<&'a str>,
    /// What each of its files holds.
    pub contents: Vec<Vec<u8>>,
}

/// The key and the value in a line of git's configuration.
fn setting(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.cut(b'=')?;
    let value = match rest.trim_ascii().strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => rest.split(['#', ';']).next(),
    };
    Some((key.rsplit(']').next()?.trim_ascii(), value?.trim_ascii()))
}

impl<'a> Probe<'a> {
    /// What git obeys in a repository, or outside any.
    pub fn configuration(&self, repository: Option<Repository<'a>>, home: &'a str) -> Configuration<'a> {
        let in_folder = |folder, name| path::absolute(folder, name, self.arena);
        let mut found = Configuration::default();
        let mut files = vec![in_folder(home, ".gitconfig"), in_folder(home, ".config/git/config")];
        if let Some(repository) = repository {
            let own = if repository.is_bare { Some(repository.top) } else { self.git_folder(repository) };
            let own = own.unwrap_or(repository.top);
            let common = self.common_folder(own);
            found.places.push(common);
            files.extend([in_folder(common, "config"), in_folder(own, "config.worktree")]);
        }
        while let Some(file) = files.pop() {
            let content = self.read(file, KEY_FILE_BYTES).unwrap_or_default();
            for (key, text) in String::from_utf8_lossy(&content).lines().filter_map(setting) {
                let is_included = key.eq_ignore_ascii_case("path");
                let (start, text) = match text.strip_prefix("~/") {
                    _ if !is_included && !key.eq_ignore_ascii_case("hooksPath") => continue,
                    Some(rest) => (home, rest),
                    None if is_included => (file.before(file.len() - file.base_name().len() - 1), text),
                    None => (repository.map_or(home, |own| own.top), text),
                };
                let place = in_folder(start, value::from_input(self.arena.alloc_str(text), self.arena));
                if found.places.len() < LINKED_RULES && !found.places.contains(&place) {
                    found.places.push(place);
                    files.extend(is_included.then_some(place));
                }
            }
            found.contents.push(content);
        }
        found
    }
}
