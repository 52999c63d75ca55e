//! Paths, globs and credentials. Nothing here touches the disk.

pub mod credentials;
pub mod glob;
pub mod path;
