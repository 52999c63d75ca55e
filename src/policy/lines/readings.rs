//! What else a restricting item may mean. Each reading counts.

use super::patterns::alternatives;
use crate::programs::Row;
use crate::valves::{Scope, Valve};

const SYSTEM_FOLDERS: [&str; 4] = ["/usr/bin/", "/usr/sbin/", "/bin/", "/sbin/"];

/// The line with plain names for its programs, if that is another one.
pub fn other_patterns(valve: Valve, line: &str) -> Option<String> {
    if !valve.restricts() || valve.info().scope != Scope::Commands {
        return None;
    }
    let mut branches: Vec<String> = alternatives(line).into_iter().map(with_plain_names).collect();
    // `git push|merge` is meant as `git (push|merge)`.
    if let [first, others @ ..] = branches.as_mut_slice()
        && let Some((name, _)) = first.trim_start_matches('^').split_once(' ')
        && let Some(program) = Row::find(name)
    {
        let is_subcommand = |branch: &&mut String| {
            let word = branch.split(' ').next().unwrap_or_default();
            Row::find(word).is_none() && program.subcommand(word).is_some_and(|found| !found.is_by_glob)
        };
        others.iter_mut().filter(is_subcommand).for_each(|branch| *branch = format!("{name} {branch}"));
    }
    Some(branches.join("|")).filter(|other| other != line)
}

/// The same without a program's capitals and its system folder, as in `^(RM|/usr/bin/curl)`.
fn with_plain_names(branch: &str) -> String {
    let (head, rest) = branch.split_at(branch.find([' ', '\\', '.', '[', '?']).unwrap_or(branch.len()));
    let plain = |piece: &str| {
        let (word, end) = piece.split_at(piece.trim_end_matches(['^', '(', ')', '|', '$']).len());
        let name = SYSTEM_FOLDERS.iter().find_map(|folder| word.strip_prefix(folder)).unwrap_or(word);
        // A word in capitals may be a variable's name.
        let is_in_mixed_case = !word.contains(['/', '=']) && word.contains(char::is_lowercase);
        let name = name.to_ascii_lowercase();
        match name.trim_end_matches('3') {
            // A line for `python` alone may be meant to leave `python3`.
            bare @ ("python" | "pip")
                if rest.starts_with(' ') && !matches!(rest.as_bytes(), [_] | [_, b'|', ..]) =>
            {
                [bare, "3?", end].concat()
            }
            _ => [if Row::find(&name).is_some() || is_in_mixed_case { &name } else { word }, end].concat(),
        }
    };
    head.split_inclusive(['^', '(', ')', '|']).map(plain).chain([rest.into()]).collect()
}

/// The words of a glob such as `private secrets`, which may be a list.
pub fn spaced_names(glob: &str) -> impl Iterator<Item = &str> {
    let is_unclear = glob.contains(' ')
        && !glob.starts_with(['!', '#'])
        && !glob.contains(|character: char| character == '\\' || character.is_uppercase())
        && glob.split_whitespace().all(|word| word.contains(char::is_alphabetic));
    glob.split_whitespace().filter(move |_| is_unclear)
}

/// `private/.*` may be a regular expression for all of a folder, and `app/[id]` a route.
pub fn other_globs(glob: &str) -> impl Iterator<Item = String> {
    let is_project_folder = |folder: &&str| {
        folder.ends_with('/') && folder.starts_with(char::is_alphanumeric) && !folder.contains('*')
    };
    let is_route = glob.contains("/[") && !glob.contains('\\');
    let others = spaced_names(glob).chain(glob.strip_suffix(".*").filter(is_project_folder));
    others.map(String::from).chain(is_route.then(|| glob.replace('[', "\\[")))
}
