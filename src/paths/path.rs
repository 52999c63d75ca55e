//! Paths as lists of components. Nothing here touches the disk.

use crate::text::Slices;
use crate::value::hole;
use bumpalo::Bump;
use bumpalo::collections::{String as ArenaString, Vec as ArenaVec};

/// A directory that is not known: the root and a [`hole::FOUND`].
pub const SOMEWHERE: &str = "/\u{fdd1}";

pub fn is_open(component: &str) -> bool {
    !component.is_ascii() && component.contains(hole::is_open)
}

/// `split('/')`, without the set-up that costs more than a short path does.
struct Components<'a>(&'a str);

impl<'a> Iterator for Components<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let length = self.0.bytes().position(|byte| byte == b'/').unwrap_or(self.0.len());
        let component = Some(self.0.before(length)).filter(|_| !self.0.is_empty());
        self.0 = self.0.after(length + 1);
        component
    }
}

/// The components of `path`, which starts in `directory` unless it is absolute.
pub fn resolve<'a>(directory: &'a str, path: &'a str, arena: &'a Bump) -> &'a [&'a str] {
    let mut components = ArenaVec::with_capacity_in(12, arena);
    let start = if path.starts_with('/') { "" } else { directory };
    for component in Components(start).chain(Components(path)) {
        match (component, components.as_slice()) {
            ("" | ".", _) => {}
            ("..", [.., last]) if is_open(last) => {}
            ("..", _) => _ = components.pop(),
            // These lead back out of `/proc`, to anywhere.
            ("cwd" | "root", ["proc", _, ..]) | (_, ["dev", "fd", _] | ["proc", _, "fd", _]) => {
                components.clear();
                components.push(SOMEWHERE.trim_start_matches('/'));
                components.extend(Some(component).filter(|name| !matches!(*name, "cwd" | "root")));
            }
            _ => components.push(component),
        }
    }
    components.into_bump_slice()
}

pub fn join<'a>(components: &[&str], arena: &'a Bump) -> &'a str {
    let mut path = ArenaString::new_in(arena);
    for component in components {
        path.push('/');
        path.push_str(component);
    }
    if path.is_empty() { "/" } else { path.into_bump_str() }
}

/// What a process substitution becomes: `/dev/fd/` and a [`hole::NUMBER`].
pub const PIPE: &str = "/dev/fd/\u{fdd3}";

/// Devices that hold nothing and keep nothing.
pub fn is_free_device(path: &str) -> bool {
    matches!(path, "/dev/null" | "/dev/stdout" | "/dev/stderr" | "/dev/fd/1" | "/dev/fd/2")
}

/// Whether the text could name a directory's parent: by `..`, or by a hole that may hold it.
pub fn may_climb(text: &str) -> bool {
    hole::within(text)
        && (text.contains(hole::is_open)
            || text.split('/').any(|name| {
                name.starts_with('.')
                    && hole::within(name)
                    && name.chars().all(|c| c == '.' || hole::is_glob(c))
            }))
}
