//! The URLs that a program fetches, and the files that it sends.

use super::Process;
use crate::action::{Access, Effect, FileUse, UrlSource};
use crate::programs::{Role, Use};
use crate::text::Slices;
use crate::trace::{Sink, Traced};
use crate::value::{self, Argument, hole};
use crate::web::{self, Location};

/// Gives the path of a `file:` URL, which is also a read.
pub fn fetch<'a>(
    sink: &mut Sink<'a, '_>,
    url: &'a str,
    typed: &'a str,
    source: Option<UrlSource<'a>>,
    is_git_remote: bool,
) -> Traced<Option<&'a str>> {
    sink.spend(8 * url.len())?;
    sink.emit(Effect::Fetch { url, source, is_git_remote }, typed)?;
    // curl expands braces and brackets itself.
    let is_unknown = url.contains(['{', '[']) || hole::within(url);
    let known = |path: String| value::from_input(sink.around.concat(&[&path]), sink.around.arena);
    Ok(web::file_path(url).map(|path| if is_unknown { hole::text::ANY } else { known(path) }))
}

impl<'a: 'r, 'r> Process<'a, 'r, '_> {
    pub(super) fn url(&mut self, one: &Use<'a>, typed: &'a str) -> Traced {
        let (word, is_git_remote) = (&one.value, one.role == Role::Remote);
        let source =
            Some(UrlSource { layers: self.layers, word: (self.call.offset + one.end).saturating_sub(1) });
        let is_after_remote = self
            .call
            .operands()
            .next()
            .is_some_and(|first| first.role == Role::Remote && first.start < one.start);
        let may_be_refspec =
            is_git_remote && one.is_operand() && is_after_remote && self.call.unknown_option.is_none();
        let url = match web::location(word.text, is_git_remote, may_be_refspec) {
            _ if word.text.is_empty() => return Ok(()),
            _ if word.splits && word.text.contains(hole::is_unbounded) && !may_be_refspec => hole::text::ANY,
            Location::Url(url) => self.around.concat(&[&url]),
            Location::Path if word.text.contains(hole::WORD) => return Ok(()),
            Location::Path => return self.operand(word, typed, FileUse::new("", Access::Mention)),
            Location::Helper => return self.shell.sink().hidden(typed, "it has git run a helper program"),
        };
        let path = fetch(self.shell.sink(), url, typed, source, is_git_remote)?;
        path.map_or(Ok(()), |path| self.shell.file(FileUse::new(path, Access::Read), typed))
    }

    /// Data in which `@file`, `name=@file` or `name=<file` sends a file.
    pub(super) fn upload(&mut self, word: &Argument<'a>, typed: &'a str) -> Traced {
        let read = FileUse::new("", Access::Read);
        if word.text.holds("%output{") {
            return self.shell.file(FileUse::new(hole::text::ANY, Access::Write), typed);
        }
        // A form's field may take its headers from a file.
        for rest in word
            .text
            .split(';')
            .skip(1)
            .filter_map(|part| part.split_once('=')?.1.trim().strip_prefix(['@', '<']))
        {
            let path = rest.split(',').next().unwrap_or(rest);
            self.operand(&word.with_text(path.trim().trim_matches('"')), typed, read)?;
        }
        match word.text.split_once(['@', '<']) {
            Some((name, files)) if !name.trim_end_matches('=').contains(['=', '"', '{']) => {
                let paths =
                    files.split([',', ';']).map(|part| part.rsplit(['@', '<']).next().unwrap_or(part));
                let mut paths = [files].into_iter().chain(paths.filter(|part| part.len() < files.len()));
                paths.try_for_each(|path| {
                    self.operand(&word.with_text(path.trim().trim_matches('"')), typed, read)
                })
            }
            _ if word.text.starts_with(hole::ANY) => self.operand(word, typed, read),
            _ => Ok(()),
        }
    }
}
