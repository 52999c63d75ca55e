//! A disk in memory, for tests.

use super::{Disk, FileKind};
use serde::Deserialize;
use std::collections::BTreeMap;

/// Linux gives up on a path after this many links.
const MOST_LINKS: usize = 40;

/// Read from an object of absolute paths. A string is a file's content, `{ "link": "target" }` is a link,
/// `{}` is an empty folder, and `null` is a folder that cannot be read. Parents are implied.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "BTreeMap<String, Option<Entry>>")]
pub struct MemoryDisk {
    root: Node,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum Entry {
    File(String),
    Link { link: String },
    Folder {},
}

#[derive(Clone, Debug)]
enum Node {
    File(String),
    Link(String),
    Folder(BTreeMap<String, Node>),
    Locked,
}

impl From<BTreeMap<String, Option<Entry>>> for MemoryDisk {
    fn from(entries: BTreeMap<String, Option<Entry>>) -> Self {
        let mut root = Node::Folder(BTreeMap::new());
        // A folder sorts before what it holds, so no entry replaces a filled folder.
        for (path, entry) in entries {
            let node = match entry {
                Some(Entry::File(content)) => Node::File(content),
                Some(Entry::Link { link }) => Node::Link(link),
                Some(Entry::Folder {}) => Node::Folder(BTreeMap::new()),
                None => Node::Locked,
            };
            root.insert(&mut names(&path), node);
        }
        Self { root }
    }
}

fn names(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split('/').filter(|name| !name.is_empty())
}

impl Node {
    fn insert(&mut self, names: &mut dyn Iterator<Item = &str>, node: Node) {
        match (names.next(), self) {
            (None, place) => *place = node,
            (Some(name), Node::Folder(children)) => {
                children.entry(name.into()).or_insert(Node::Folder(BTreeMap::new())).insert(names, node);
            }
            (Some(_), _) => {}
        }
    }

    fn kind(&self) -> FileKind {
        match self {
            Node::File(_) => FileKind::File,
            Node::Link(_) => FileKind::Link,
            Node::Folder(_) | Node::Locked => FileKind::Directory,
        }
    }
}

impl MemoryDisk {
    /// Looks a path up as the kernel does. The error is `Missing` or `Unknown`.
    fn find<'a>(&'a self, path: &'a str, follows_last: bool) -> Result<&'a Node, FileKind> {
        let mut ahead: Vec<&str> = names(path).rev().collect();
        let (mut parents, mut node, mut links) = (Vec::new(), &self.root, 0);
        while let Some(name) = ahead.pop() {
            let children = match node {
                Node::Folder(children) => children,
                Node::Locked => return Err(FileKind::Unknown),
                Node::File(_) | Node::Link(_) => return Err(FileKind::Missing),
            };
            match (name, children.get(name)) {
                (".", _) => {}
                ("..", _) => node = parents.pop().unwrap_or(&self.root),
                (_, None) => return Err(FileKind::Missing),
                (_, Some(Node::Link(target))) if follows_last || !ahead.is_empty() => {
                    links += 1;
                    if links > MOST_LINKS {
                        return Err(FileKind::Unknown);
                    }
                    if target.starts_with('/') {
                        (parents, node) = (Vec::new(), &self.root);
                    }
                    ahead.extend(names(target).rev());
                }
                (_, Some(child)) => parents.push(std::mem::replace(&mut node, child)),
            }
        }
        Ok(node)
    }
}

impl Disk for MemoryDisk {
    fn kind(&self, path: &str) -> FileKind {
        self.find(path, false).map_or_else(|kind| kind, Node::kind)
    }

    fn link_target(&self, path: &str) -> Option<String> {
        if let Ok(Node::Link(target)) = self.find(path, false) { Some(target.clone()) } else { None }
    }

    fn list(&self, path: &str, visit: &mut dyn FnMut(&str, FileKind)) -> bool {
        let Ok(Node::Folder(children)) = self.find(path, true) else { return false };
        children.iter().for_each(|(name, child)| visit(name, child.kind()));
        true
    }

    fn read(&self, path: &str, limit: usize) -> Option<Vec<u8>> {
        match self.find(path, true) {
            Ok(Node::File(content)) if content.len() <= limit => Some(content.clone().into_bytes()),
            _ => None,
        }
    }
}
