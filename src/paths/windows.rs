//! Windows paths in the engine's own form: `C:\work` is `/c:/work`.

use crate::text::Slices;

fn starts_with_drive(path: &str) -> bool {
    path.byte(0).is_ascii_alphabetic() && path.byte(1) == b':' && matches!(path.byte(2), 0 | b'/' | b'\\')
}

pub fn has_drive(components: &[&str]) -> bool {
    components.first().is_some_and(|first| first.len() == 2 && starts_with_drive(first))
}

pub fn is_absolute(path: &str) -> bool {
    starts_with_drive(path) || path.starts_with("\\\\")
}

/// Windows opens `a. ` and `a::$DATA` as `a`.
fn true_name(name: &str) -> &str {
    match name.split(':').next().unwrap_or(name).trim_end_matches(' ') {
        dots @ ("." | "..") => dots,
        name => name.trim_end_matches(['.', ' ']),
    }
}

/// The path as Windows reads it.
pub fn to_posix(path: &str) -> String {
    let path = path.replace('\\', "/");
    let path = path.strip_prefix("//?/").or(path.strip_prefix("//./")).unwrap_or(&path);
    // `C:a` starts in a directory that the drive remembers, and its root stands in for that.
    let (drive, rest) = if path.byte(0).is_ascii_alphabetic() && path.byte(1) == b':' {
        (["/", &path.before(2).to_ascii_lowercase(), "/"].concat(), path.after(2).trim_start_matches('/'))
    } else {
        (String::new(), path)
    };
    drive + &rest.split('/').map(true_name).collect::<Vec<_>>().join("/")
}

/// The path as a host's file system takes it.
pub fn to_native(path: &str) -> &str {
    if starts_with_drive(path.after(1)) { path.after(1) } else { path }
}
