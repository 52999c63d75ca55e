//! The file system, as far as a host shows it.

pub(crate) mod archive;
mod configuration;
mod expand;
mod git;
mod ignore;
pub(crate) mod links;
mod memory;
#[cfg(not(target_arch = "wasm32"))]
mod system;
mod walk;

pub(crate) use git::Repository;
pub use ignore::is_ignore_file;
pub use links::Probe;
pub use memory::MemoryDisk;
#[cfg(not(target_arch = "wasm32"))]
pub use system::SystemDisk;
pub(crate) use walk::{HISTORY, Reached, Walk};

/// The calls that a host with a file system answers. Paths are absolute, and no call follows a link at the
/// path's end except `list` and `read`.
pub trait Disk {
    /// `Missing` also for a path under a file.
    fn kind(&self, path: &str) -> FileKind;
    fn link_target(&self, path: &str) -> Option<String>;
    /// Calls `visit` for each entry but `.` and `..`. False if the folder cannot be read. Names that are not
    /// UTF-8 come lossily. `visit` never calls the disk itself.
    fn list(&self, path: &str, visit: &mut dyn FnMut(&str, FileKind)) -> bool;
    /// A regular file's bytes, or `None` if it is anything else, unreadable or longer than `limit`.
    fn read(&self, path: &str, limit: usize) -> Option<Vec<u8>>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Missing,
    File,
    Directory,
    Link,
    /// A device, socket or pipe.
    Other,
    /// The host may not look.
    Unknown,
}
