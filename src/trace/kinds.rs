//! The kinds of request.

use super::{Stop, Traced, Tracer};
use crate::action::{Access, Effect, Origin};
use crate::limits::{REQUEST_BYTES, TOO_LONG};
use crate::paths::credentials;
use crate::request::{LEAVES_SANDBOX, Request, RequestKind, Tool};
use crate::shell::Dialect;
use crate::text::Slices;

impl<'a> Tracer<'a, '_> {
    pub(super) fn request(&mut self, request: &Request<'a>) -> Traced {
        match &request.kind {
            &RequestKind::Shell { command, is_bash } => {
                self.within_limit(command)?;
                self.origin = Origin::Shell;
                if is_bash {
                    self.script(command, Dialect::Bash)?;
                } else {
                    self.emit(Effect::Unreadable { cause: "it is for a shell other than bash" }, command)?;
                }
            }
            RequestKind::Read { paths } => self.requested_files(paths, Access::Read)?,
            RequestKind::Write { paths } => self.requested_files(paths, Access::Write)?,
            RequestKind::Search(search) => {
                if search.globs.is_empty() {
                    self.requested_files(&search.roots, Access::Read)?;
                }
                for &root in &search.roots {
                    for &glob in search.globs.iter().filter(|glob| !glob.starts_with('!')) {
                        let path = if root == "." { glob } else { self.concat(&[root, "/", glob]) };
                        self.within_limit(path)?;
                        self.filter(self.with_home(path), path)?;
                    }
                }
            }
            RequestKind::Fetch { urls } => {
                for &url in urls {
                    self.within_limit(url)?;
                    self.fetch(url, url, None, false)?;
                }
            }
            &RequestKind::Tool(Tool::Mcp { server, name }) => {
                let name = self.concat(&[server, "/", name]);
                self.within_limit(name)?;
                self.emit(Effect::Tool { name }, name)?;
            }
            RequestKind::Tool(Tool::Custom { .. }) => {
                self.emit(Effect::Other { is_known: true }, "custom-tool")?
            }
            &RequestKind::Tool(Tool::Other { kind, is_known, ref variables }) => {
                self.within_limit(kind)?;
                self.emit(Effect::Other { is_known }, kind)?;
                for &name in variables.iter().filter(|name| credentials::is_variable(name)) {
                    self.emit(Effect::Secret, name)?;
                }
            }
            &RequestKind::Malformed { cause } => return self.malformed(cause),
        }
        request.needs_person.map_or(Ok(()), |cause| {
            self.emit(Effect::NeedsPerson { cause, is_mandatory: cause != LEAVES_SANDBOX }, self.subject)
        })
    }

    fn malformed(&mut self, cause: &'static str) -> Traced {
        self.emit(Effect::Malformed { cause }, "")?;
        Err(Stop)
    }

    fn within_limit(&mut self, text: &str) -> Traced {
        if text.len() > REQUEST_BYTES { self.malformed(TOO_LONG) } else { Ok(()) }
    }

    fn with_home(&self, path: &'a str) -> &'a str {
        match path.strip_prefix('~') {
            Some(rest) if matches!(rest.byte(0), 0 | b'/') => self.concat(&[self.around.home, rest]),
            // A drive letter starts no path inside the workspace.
            _ if path.byte(1) == b':' && matches!(path.byte(2), b'/' | b'\\') => self.concat(&["/", path]),
            _ => path,
        }
    }

    fn requested_files(&mut self, paths: &[&'a str], access: Access) -> Traced {
        for &typed in paths {
            self.within_limit(typed)?;
            if typed.contains('\0') {
                return self.emit(Effect::Malformed { cause: "its path holds a NUL byte" }, "");
            }
            // A tool on Windows takes a backslash for a separator, and one elsewhere does not.
            let with_slashes = typed.contains('\\').then(|| self.concat(&[&typed.replace('\\', "/")]));
            for path in [typed].into_iter().chain(with_slashes) {
                self.emit(
                    Effect::File { path: self.with_home(path), directories: self.state.directories, access },
                    typed,
                )?;
            }
        }
        Ok(())
    }
}
