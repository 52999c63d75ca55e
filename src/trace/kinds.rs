//! The kinds of request.

use super::{Stop, Traced, Tracer};
use crate::action::{Access, Effect, Origin};
use crate::limits::{REQUEST_BYTES, TOO_LONG};
use crate::paths::credentials;
use crate::request::{Field, Request};
use crate::shell::Dialect;
use crate::text::Slices;

/// The kinds that only `ALLOW_ALL` approves.
const OTHER_KINDS: &str =
    "memory custom-tool hook extension-management workflow extension-permission-access extension-env-access";

impl<'a> Tracer<'a, '_> {
    pub(super) fn request(&mut self, request: &Request<'a>) -> Traced {
        let subject = request.subject();
        match self.text(request.kind, "it is not an object with a `kind`")? {
            "shell" => {
                let text = self.text(subject, "it has no command text in `fullCommandText` or `command`")?;
                self.origin = Origin::Shell;
                if !matches!(request.shell_type, Field::Absent | Field::Text("bash")) {
                    self.emit(Effect::Unreadable { cause: "it is for a shell other than bash" }, text)?;
                } else {
                    self.script(text, Dialect::Bash)?;
                }
            }
            "read" => {
                let path = self.text(subject, "it has no `path`")?;
                if request.glob == Field::Absent {
                    self.requested_files(path, request, Access::Read)?;
                } else {
                    self.filter(self.with_home(path), path)?;
                }
            }
            "write" => {
                let path = self.text(subject, "it has no `fileName`")?;
                self.requested_files(path, request, Access::Write)?;
            }
            "url" => {
                let earlier = Some(request.redirected_from).filter(|from| *from != Field::Absent);
                for field in [subject].into_iter().chain(earlier) {
                    let url = self.text(field, "it has no `url`")?;
                    self.fetch(url, url, None, false)?;
                }
            }
            "mcp" => {
                let server = self.text(request.server_name, "it has no `serverName`")?;
                let tool = self.text(subject, "it has no `toolName`")?;
                let short = tool.strip_prefix(server).and_then(|rest| rest.strip_prefix('-')).unwrap_or(tool);
                let name = self.concat(&[server, "/", short]);
                self.emit(Effect::Tool { name }, name)?;
            }
            kind => {
                self.emit(Effect::Other { is_known: OTHER_KINDS.lists(kind) }, kind)?;
                for &field in &request.environment_variables {
                    let name = self.text(field, "a name in `environmentVariables` is no text")?;
                    if credentials::is_variable(name) {
                        self.emit(Effect::Secret, name)?;
                    }
                }
            }
        }
        if request.managed_approval_required != Field::Absent {
            self.emit(
                Effect::NeedsPerson { cause: "a managed policy demands it", is_mandatory: true },
                self.subject,
            )?;
        }
        if request.request_sandbox_bypass != Field::Absent {
            self.emit(
                Effect::NeedsPerson { cause: "it would leave the sandbox", is_mandatory: false },
                self.subject,
            )?;
        }
        Ok(())
    }

    fn text(&mut self, field: Field<'a>, if_missing: &'static str) -> Traced<&'a str> {
        let cause = match field {
            Field::Text(text) if text.len() > REQUEST_BYTES => TOO_LONG,
            Field::TooLong => TOO_LONG,
            Field::Text(text) if !text.is_empty() => return Ok(text),
            _ => if_missing,
        };
        self.emit(Effect::Malformed { cause }, "")?;
        Err(Stop)
    }

    fn with_home(&self, path: &'a str) -> &'a str {
        match path.strip_prefix('~') {
            Some(rest) if matches!(rest.byte(0), 0 | b'/') => self.concat(&[self.around.home, rest]),
            // A drive letter starts no path inside the workspace.
            _ if path.byte(1) == b':' && matches!(path.byte(2), b'/' | b'\\') => self.concat(&["/", path]),
            _ => path,
        }
    }

    fn requested_files(&mut self, path: &'a str, request: &Request<'a>, access: Access) -> Traced {
        for &field in [Field::Text(path)].iter().chain(&request.other_paths) {
            let typed = self.text(field, "one of its paths is no text")?;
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
