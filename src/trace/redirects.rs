//! Redirects as reads and writes.

use super::{Input, Traced, Tracer};
use crate::action::Access;
use crate::paths::glob::Glob;
use crate::paths::path;
use crate::programs::UNKNOWN;
use crate::shell::{Redirect, RedirectKind};
use crate::text::Slices;
use crate::value::Argument;
use crate::value::hole;
use bumpalo::collections::Vec as ArenaVec;

/// Opened after the program is judged, so that a refused program is the reason rather than its output file.
pub type Openings<'a> = &'a [(Redirect<'a>, Argument<'a>)];

fn is_descriptor(text: &str) -> bool {
    let number = text.strip_suffix('-').unwrap_or(text);
    !text.is_empty() && number.chars().all(|digit| digit.is_ascii_digit() || digit == hole::NUMBER)
}

impl<'a> Tracer<'a, '_> {
    /// Expands the targets, and gives the files that they open.
    pub(super) fn redirects(&mut self, redirects: &[Redirect<'a>]) -> Traced<Openings<'a>> {
        let mut files = self.list_of();
        for redirect in redirects {
            self.maybe(|tracer| tracer.redirect(redirect, &mut files))?;
        }
        Ok(files.into_bump_slice())
    }

    pub(super) fn open_all(&mut self, files: Openings<'a>) -> Traced {
        files.iter().try_for_each(|(redirect, target)| self.open(redirect, target))
    }

    fn redirect(
        &mut self,
        redirect: &Redirect<'a>,
        files: &mut ArenaVec<'a, (Redirect<'a>, Argument<'a>)>,
    ) -> Traced {
        if let Some(name) = redirect.variable {
            self.assign(name, hole::text::NUMBER, redirect.typed)?;
        }
        let first_writer = self.ran.len();
        let text = match redirect.kind {
            RedirectKind::HereDocument(body) => Some(self.text_of(body.get(), redirect.typed)?),
            RedirectKind::HereString => Some(self.value(&redirect.target)?),
            _ => {
                for target in self.arguments(std::slice::from_ref(&redirect.target))? {
                    files.push((*redirect, *target));
                }
                None
            }
        };
        if text.is_some() {
            self.ran.push((&UNKNOWN, &[]));
        }
        let is_standard_input = redirect.typed.starts_with('<');
        if is_standard_input || redirect.typed.starts_with('0') || text.is_some() {
            self.input =
                Input { writers: (first_writer, self.ran.len()), text: text.filter(|_| is_standard_input) };
        }
        Ok(())
    }

    #[inline(never)]
    fn open(&mut self, redirect: &Redirect<'a>, target: &Argument<'a>) -> Traced {
        let (path, typed) = (target.text, redirect.typed);
        let access = match redirect.kind {
            RedirectKind::CopyInput => return Ok(()),
            RedirectKind::CopyOutput if is_descriptor(path) => return Ok(()),
            // Bash expands the name after `>&` a second time.
            RedirectKind::CopyOutput
                if !path.chars().all(|c| c.is_ascii_alphanumeric() || "._-/".contains(c)) =>
            {
                return self.hidden(typed, "bash would expand its target twice");
            }
            RedirectKind::Read => Access::Read,
            _ => Access::Write,
        };

        let may_connect = |device: &&str| {
            path.starts_with(device)
                || target.is_computed
                    && path.contains(hole::ANY)
                    && Glob::of_value(path).covers(&[device, "h/80"].concat())
        };
        if path == path::PIPE && redirect.target.typed.ends_with(')') {
            Ok(())
        } else if ["/dev/tcp/", "/dev/udp/"].iter().any(may_connect) {
            self.connection(path.after("/dev/tcp/".len()), typed)
        } else if access == Access::Write && target.is_computed && path.contains(hole::is_glob) {
            self.file(self.concat(&[hole::text::FOUND, path]), typed, access)
        } else {
            self.operand(target, typed, access)
        }
    }

    fn connection(&mut self, address: &'a str, typed: &'a str) -> Traced {
        self.unclear(typed, "it may open a network connection")?;
        let host = address.split('/').next().filter(|host| !host.is_empty()).unwrap_or(hole::text::ANY);
        self.fetch(self.concat(&["http://", host, "/"]), typed, None, false)
    }
}
