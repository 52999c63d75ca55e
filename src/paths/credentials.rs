//! The files and variables that are known to hold credentials.

use crate::paths::glob::Glob;
use crate::text::Slices;
use crate::value::hole::{self, ANY};
use std::sync::LazyLock;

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
/// Parts of those names that give a glob's aim away.
const TELLING: &[&str] = &["env", "secret", "cred", "pass", "id_", "rsa", ".db", "mrc", "trc"];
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

/// For each length, the [`sieve_bit`] of each listed name of that length.
static SIEVE: LazyLock<[u64; 32]> = LazyLock::new(|| {
    let mut sieve = [0; 32];
    for name in DIRECTORIES.iter().chain(FILES).chain(PLACED_FILES.iter().map(|(_, file)| file)) {
        let bit = sieve_bit(name.byte(0), name.byte(name.len() - 1));
        sieve.iter_mut().skip(name.len()).take(1).for_each(|bits| *bits |= bit);
    }
    sieve
});

/// From a name's first and last letters, in either case.
fn sieve_bit(first: u8, last: u8) -> u64 {
    1 << ((first % 32 + 7 * (last % 32)) % 64)
}

/// False if no component of the text could make a path a credential's, which is usual and quick to see.
pub fn may_be_in(path: &str) -> bool {
    let sieve = &*SIEVE;
    let (mut rest, mut length) = (path.as_bytes(), 0);
    loop {
        match rest.get(length) {
            Some(0x80..) => return true,
            Some(b'/') | None => {}
            Some(_) => {
                length += 1;
                continue;
            }
        }
        let is_suspect = match rest.get(..length).unwrap_or_default() {
            [b'.', _, _, ..] | [_, b'd' | b'D', b'_', ..] | [.., b'.', _, _, b'y' | b'Y'] => true,
            [first, .., last] => sieve.get(length).is_some_and(|bits| bits & sieve_bit(*first, *last) != 0),
            _ => false,
        };
        match rest.get(length + 1..) {
            Some(next) if !is_suspect => (rest, length) = (next, 0),
            _ => return is_suspect,
        }
    }
}

pub fn is_path(components: &[&str], suspicion: Suspicion) -> bool {
    let Some((name, directories)) =
        components.split_last().filter(|_| components.iter().any(|one| may_be_in(one)))
    else {
        return false;
    };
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
    let is_made_up = || name.ends_with(ANY) || name.chars().all(hole::is_open) && name.chars().count() > 1;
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
    let misses_dot =
        target.starts_with('.') && name.starts_with(hole::is_glob) && suspicion != Suspicion::WithDotFiles;
    if misses_dot || spelled > target.len() || !Glob::of_value(name).covers(target) {
        return false;
    }
    // `*test*` matches `.env.test` and `web*` matches `webui.db`, but neither is after them.
    let letters = match () {
        () if letters < 3 || TELLING.iter().any(|word| name.contains(word)) => letters,
        () if target.starts_with(".env.") => target.len(),
        () => letters.max(target.len() / 2 + 1),
    };
    let is_pointed = name.starts_with('.') || spelled > 0 && name.contains(hole::is_open);
    spelled >= letters || is_pointed && suspicion != Suspicion::Low
}
