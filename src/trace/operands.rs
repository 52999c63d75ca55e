//! The files and URLs that a word names.

use super::invocation::Call;
use super::{Traced, Tracer};
use crate::action::{Access, Effect, UrlSource};
use crate::paths::path;
use crate::programs::Role;
use crate::text::Slices;
use crate::value::Argument;
use crate::value::hole;
use crate::web;

impl<'a> Tracer<'a, '_> {
    pub(super) fn operand(&mut self, value: &Argument<'a>, typed: &'a str, access: Access) -> Traced {
        if value.text.is_empty() || value.text == path::PIPE && value.typed.ends_with(')') {
            return Ok(());
        }
        self.file(value.text, typed, access)?;
        if value.splits && value.text.chars().nth(1).is_some() {
            self.file(value.split_off_words(), typed, access)?;
        }
        Ok(())
    }

    /// A word that may be a path, or hold one next to a separator.
    pub(super) fn mention(&mut self, value: &Argument<'a>, typed: &'a str, separators: &[char]) -> Traced {
        // Most such words are no files at all, so one that is made up is not held against the command.
        let text = if value.is_computed {
            self.concat(&[&value.text.replace(hole::ANY, hole::text::FOUND)])
        } else {
            value.text
        };
        self.operand(&Argument { text, ..*value }, typed, Access::Read)?;
        if !text.contains(separators) || text.contains("://") || text.contains([' ', '\n']) {
            return Ok(());
        }
        text.split(separators)
            .try_for_each(|piece| self.operand(&value.with_text(piece), typed, Access::Read))
    }

    pub(super) fn filter(&mut self, glob: &'a str, typed: &'a str) -> Traced {
        self.globs_in(glob, typed)?.iter().try_for_each(|glob| self.file(glob.text, typed, Access::Filter))
    }

    /// A file that is edited in place, perhaps with a backup beside it.
    pub(super) fn edit(&mut self, call: &Call<'a>, file: &Argument<'a>, typed: &'a str) -> Traced {
        self.operand(file, typed, Access::Write)?;
        match call.usage.backup_suffix {
            "" => Ok(()),
            // With these, the suffix can name any other file.
            suffix if suffix.contains(['*', '/']) => self.file(hole::text::ANY, typed, Access::Write),
            suffix => self.file(self.concat(&[file.text, suffix]), typed, Access::Write),
        }
    }

    /// Files that are named after the last part of each URL.
    pub(super) fn saves(&mut self, call: &Call<'a>, typed: &'a str) -> Traced {
        self.spend(8 * call.usage.uses.len())?;
        let urls = call.usage.uses.iter().filter(|one| one.role == Role::Url);
        let names = urls.map(|url| url.value.text.split(['?', '#']).next().unwrap_or_default().base_name());
        let mut names: Vec<&str> =
            names.map(|name| if name.contains(['{', '[', '%']) { hole::text::ANY } else { name }).collect();
        names.extend(names.is_empty().then_some(hole::text::FOUND));
        names.into_iter().try_for_each(|name| self.file(name, typed, Access::Write))
    }

    pub(super) fn fetch(
        &mut self,
        url: &'a str,
        typed: &'a str,
        by: Option<UrlSource<'a>>,
        is_git_remote: bool,
    ) -> Traced {
        self.spend(8 * url.len())?;
        self.emit(Effect::Fetch { url, by, is_git_remote }, typed)?;
        web::file_path(url).map_or(Ok(()), |path| self.file(self.concat(&[&path]), typed, Access::Read))
    }
}
