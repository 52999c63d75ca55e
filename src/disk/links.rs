//! Following links.

use super::{Disk, FileKind};

/// Linux gives up on a path after this many links.
const MOST_LINKS: usize = 40;

/// Where a path leads, also if its end does not exist yet. `None` if that cannot be told.
pub fn resolve(disk: &dyn Disk, path: &str) -> Option<String> {
    let mut ahead: Vec<String> = path.rsplit('/').map(String::from).collect();
    let (mut reached, mut links) = (String::new(), 0);
    while let Some(name) = ahead.pop() {
        match name.as_str() {
            "" | "." => {}
            ".." => reached.truncate(reached.rfind('/').unwrap_or(0)),
            _ => {
                let next = format!("{reached}/{name}");
                if links == MOST_LINKS || disk.kind(&next) != FileKind::Link {
                    reached = next;
                    continue;
                }
                let target = disk.link_target(&next)?;
                if target.starts_with('/') {
                    reached.clear();
                }
                ahead.extend(target.rsplit('/').map(String::from));
                links += 1;
            }
        }
    }
    Some(if reached.is_empty() { "/".into() } else { reached })
}

pub fn is_directory(disk: &dyn Disk, path: &str) -> bool {
    resolve(disk, path).is_some_and(|real| disk.kind(&real) == FileKind::Directory)
}
