//! The files and variables that are known to hold credentials.

use crate::glob::Glob;
use crate::hole::{self, MADE};
use crate::text::Slices;

/// Everything under these.
const DIRECTORIES: &[&str] = &[".ssh", ".aws", ".gnupg", ".azure"];

/// The last few stand for their families, to tell whether a glob is aimed at one.
#[rustfmt::skip]
const FILES: &[&str] = &[
    ".env", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".git-credentials", ".webui_secret_key", "webui.db",
    "webui.db-wal", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "id_ecdsa_sk", "id_ed25519_sk", ".env.local",
    ".env.production", ".env.development", ".env.staging", ".env.test",
];

/// A directory and a name in it.
#[rustfmt::skip]
const PLACED_FILES: &[(&str, &str)] = &[
    ("etc", "shadow"), ("etc", "shadow-"), ("etc", "gshadow"), ("proc", "environ"), (".kube", "config"),
    (".docker", "config.json"), ("gh", "hosts.yml"), (".cargo", "credentials.toml"), ("git", "credentials"),
];

const TEMPLATES: &[&str] = &[".example", ".sample", ".template"];
const KEY_NAMES: &[&str] = &["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];

/// How much to suspect of a name with holes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Suspicion {
    /// Only the file's name or size is shown, so only a glob that spells much of a name counts.
    Low,
    /// A shell glob, whose `*` does not match a leading dot.
    Usual,
    /// A program's own glob, whose `*` does.
    WithDotFiles,
}

pub fn is_variable(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let last_word = name.rsplit('_').next().unwrap_or_default();
    matches!(last_word, "TOKEN" | "APIKEY" | "PASSWD" | "PASSPHRASE" | "CREDENTIALS")
        || name.ends_with("_KEY")
        || ["SECRET", "PASSWORD", "ACCESS_KEY"].iter().any(|word| name.contains(word))
}

pub fn is_path(components: &[&str], suspicion: Suspicion) -> bool {
    let Some((name, directories)) = components.split_last() else { return false };
    let is_placed = |&(directory, file): &(&str, &str)| {
        let parent = if directory == "proc" && directories.len() > 1 {
            directories.first()
        } else {
            directories.last()
        };
        parent.is_some_and(|parent| {
            // With the directory spelled out, even a bare `*` is aimed. A common name needs its directory.
            let name_letters = if *parent == directory && suspicion != Suspicion::Low { 0 } else { 3 };
            let parent_letters = if file.starts_with("config") { 3 } else { 0 };
            aims_at(name, file, name_letters, suspicion)
                && aims_at(parent, directory, parent_letters, suspicion)
        })
    };
    components.iter().any(|one| DIRECTORIES.iter().any(|directory| aims_at(one, directory, 3, suspicion)))
        || is_name(name, suspicion)
        || PLACED_FILES.iter().any(is_placed)
}

fn is_name(name: &str, suspicion: Suspicion) -> bool {
    let starts_with = |prefix: &str| name.before(prefix.len()).eq_ignore_ascii_case(prefix);
    let extension = name.after(name.bytes().rposition(|byte| byte == b'.').unwrap_or(name.len()));
    let is_made_up = || name.ends_with(MADE) || name.chars().all(hole::is_open) && name.chars().count() > 1;
    starts_with(".env.") && !TEMPLATES.contains(&extension)
        || KEY_NAMES.iter().any(|key| starts_with(key))
            && !matches!(extension, ".pub" | ".md" | ".py" | ".rs" | ".js" | ".ts" | ".go")
        || aims_at(extension, ".key", 2, Suspicion::Low)
        || FILES.iter().any(|file| aims_at(name, file, 3, suspicion))
        || suspicion != Suspicion::Low && !name.is_ascii() && is_made_up()
}

/// Whether `name` is `target`, or a glob that matches it and has at least `letters` characters of its own.
#[inline]
fn aims_at(name: &str, target: &str, letters: usize, suspicion: Suspicion) -> bool {
    name.eq_ignore_ascii_case(target) || !name.is_ascii() && glob_aims_at(name, target, letters, suspicion)
}

fn glob_aims_at(name: &str, target: &str, letters: usize, suspicion: Suspicion) -> bool {
    let spelled = name.chars().filter(|&character| !hole::is_hole(character)).count();
    let is_aimed = match suspicion {
        Suspicion::Low => spelled >= letters,
        _ => spelled >= letters || name.starts_with('.') || spelled > 0 && name.contains(hole::is_open),
    };
    let misses_dot =
        target.starts_with('.') && name.starts_with(hole::is_glob) && suspicion != Suspicion::WithDotFiles;
    is_aimed && !misses_dot && spelled <= target.len() && Glob::of_value(name).covers(target)
}
