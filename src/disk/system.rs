//! The real file system, for native builds.

use super::{Disk, FileKind};
use std::fs::{self, FileType};
use std::io::ErrorKind;

pub struct SystemDisk;

fn kind_of(file_type: FileType) -> FileKind {
    if file_type.is_file() {
        FileKind::File
    } else if file_type.is_dir() {
        FileKind::Directory
    } else if file_type.is_symlink() {
        FileKind::Link
    } else {
        FileKind::Other
    }
}

impl Disk for SystemDisk {
    fn kind(&self, path: &str) -> FileKind {
        match fs::symlink_metadata(path).map_err(|error| error.kind()) {
            Ok(metadata) => kind_of(metadata.file_type()),
            Err(ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename) => {
                FileKind::Missing
            }
            Err(_) => FileKind::Unknown,
        }
    }

    fn link_target(&self, path: &str) -> Option<String> {
        Some(fs::read_link(path).ok()?.to_string_lossy().into_owned())
    }

    fn list(&self, path: &str, visit: &mut dyn FnMut(&str, FileKind)) -> bool {
        let Ok(entries) = fs::read_dir(path) else { return false };
        for entry in entries {
            let Ok(entry) = entry else { return false };
            visit(&entry.file_name().to_string_lossy(), entry.file_type().map_or(FileKind::Unknown, kind_of));
        }
        true
    }

    fn read(&self, path: &str, limit: usize) -> Option<Vec<u8>> {
        // Opening a pipe would wait for its writer.
        fs::metadata(path).ok().filter(|file| file.is_file() && file.len() <= limit as u64)?;
        fs::read(path).ok().filter(|bytes| bytes.len() <= limit)
    }
}
