//! Paths as lists of components.

use crate::text::Slices;
use crate::value::hole;
use bumpalo::Bump;
use bumpalo::collections::{String as ArenaString, Vec as ArenaVec};

/// A directory that is not known: the root and a [`hole::ANY`].
pub const SOMEWHERE: &str = "/\u{fdd0}";

/// What a process substitution becomes: `/dev/fd/` and a [`hole::NUMBER`].
pub const PIPE: &str = "/dev/fd/\u{fdd3}";
/// What `mktemp` adds to its folder: a new name that ends in a [`hole::WORD`].
pub const TEMP_NAME: &str = "/tmp.\u{fdd2}";

pub const COMPRESSED: &[&str] = &[".gz", ".xz", ".bz2", ".zst"];

/// Whether the component may stand for any number of others.
pub fn is_unbounded(component: &str) -> bool {
    hole::has(component, hole::is_unbounded)
}

/// Takes one step down or up, as the kernel would if it met no links but its own.
#[inline(always)]
pub fn push<'a>(components: &mut ArenaVec<'_, &'a str>, name: &'a str) {
    if matches!(name, "" | "." | "..") || matches!(components.first(), Some(&("proc" | "dev"))) {
        push_special(components, name);
    } else {
        components.push(name);
    }
}

fn push_special<'a>(components: &mut ArenaVec<'_, &'a str>, name: &'a str) {
    match (name, components.as_slice()) {
        ("" | ".", _) => {}
        // These lead back out of `/proc`, to anywhere.
        ("cwd" | "root", ["proc", _] | ["proc", _, "task", _])
        | (_, ["proc", _, "fd", _] | ["proc", _, "task", _, "fd", _]) => {
            components.clear();
            components.push(hole::text::ANY);
            components.extend(Some(name).filter(|name| !matches!(*name, "cwd" | "root" | "..")));
        }
        ("..", [.., last]) if is_unbounded(last) => {}
        ("..", _) => _ = components.pop(),
        ("fd" | "stdin" | "stdout" | "stderr", ["dev"]) => {
            components.clear();
            components.extend(["proc", "self", "fd"]);
            let descriptors = [("stdin", "0"), ("stdout", "1"), ("stderr", "2")];
            components
                .extend(descriptors.iter().find(|(device, _)| *device == name).map(|(_, number)| *number));
        }
        ("net", ["proc"]) => components.extend(["self", "net"]),
        ("thread-self", ["proc"]) => components.extend(["self", "task", hole::text::NUMBER]),
        _ => components.push(name),
    }
}

/// `split('/')`, without the set-up that costs more than a short path does.
pub fn components(mut path: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let length = path.bytes().position(|byte| byte == b'/').unwrap_or(path.len());
        let component = Some(path.before(length)).filter(|_| !path.is_empty());
        path = path.after(length + 1);
        component
    })
}

/// The components of `path`, which starts in `directory` unless it is absolute.
pub fn resolve<'a>(directory: &'a str, path: &'a str, arena: &'a Bump) -> &'a [&'a str] {
    let mut resolved = ArenaVec::with_capacity_in(12, arena);
    if path.byte(0) != b'/' {
        push_all(&mut resolved, directory);
    }
    push_all(&mut resolved, path);
    resolved.into_bump_slice()
}

fn push_all<'a>(components: &mut ArenaVec<'_, &'a str>, path: &'a str) {
    let mut start = 0;
    for (at, byte) in path.bytes().enumerate() {
        if byte == b'/' {
            if at > start {
                push(components, path.between(start, at));
            }
            start = at + 1;
        }
    }
    push(components, path.after(start));
}

pub fn join<'a>(components: &[&str], arena: &'a Bump) -> &'a str {
    let mut path = ArenaString::with_capacity_in(components.iter().map(|name| name.len() + 1).sum(), arena);
    for component in components {
        path.push('/');
        path.push_str(component);
    }
    if path.is_empty() { "/" } else { path.into_bump_str() }
}

/// The path from the root, with its `..` left for the kernel to resolve.
pub fn absolute<'a>(directory: &str, path: &'a str, arena: &'a Bump) -> &'a str {
    if path.starts_with('/') {
        return path;
    }
    let mut whole = ArenaString::with_capacity_in(directory.len() + 1 + path.len(), arena);
    [directory.trim_end_matches('/'), "/", path].iter().for_each(|piece| whole.push_str(piece));
    whole.into_bump_str()
}

/// What is left of a path below `base`, if it is `base` or lies in it. On Windows, letter case does not count.
pub fn below<'p, 'a>(path: &'p [&'a str], base: &[&str]) -> Option<&'p [&'a str]> {
    let (start, rest) = path.split_at_checked(base.len())?;
    let is_same = |(own, other): (&&str, &&str)| {
        own == other || super::windows::has_drive(base) && own.eq_ignore_ascii_case(other)
    };
    start.iter().zip(base).all(is_same).then_some(rest)
}

/// Whether two paths may be the same, as far as the shorter one goes.
pub fn overlaps(left: &[&str], right: &[&str]) -> bool {
    left.iter().zip(right).rev().all(|(left, right)| super::glob::Glob::of_value(left).overlaps(right))
}

/// Whether the text could name a directory's parent: by `..`, or by a hole that may hold it.
pub fn may_climb(text: &str) -> bool {
    let may_be_parent = |name: &str| {
        let is_glob = name.starts_with('.') && name.chars().all(|c| c == '.' || hole::is_glob(c));
        // A program that should print a number or a word may print nothing.
        let mut rest = name.chars().filter(|&c| c != hole::NUMBER && c != hole::WORD);
        hole::within(name)
            && (is_glob || [rest.next(), rest.next(), rest.next()] == [Some('.'), Some('.'), None])
    };
    hole::within(text) && (text.contains(hole::is_unbounded) || text.split('/').any(may_be_parent))
}

/// The top of the working tree, if a directory is git's own folder or lies in it.
pub fn above_git_folder(directory: &str) -> Option<&str> {
    directory.strip_suffix("/.git").or_else(|| Some(directory.split_once("/.git/")?.0))
}

/// Whether a name looks like a file's rather than a folder's.
pub fn has_extension(name: &str) -> bool {
    name.rfind('.')
        .is_some_and(|dot| dot > 0 && name.byte(dot + 1).is_ascii_alphabetic() && !name.ends_with(".d"))
}
