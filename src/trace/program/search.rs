//! The folders that a program walks, and where its command has room to leave files out.

use super::Process;
use super::code::is_stream;
use super::filters::unsure;
use crate::action::{Access, Exclusion, ExclusionSyntax, Extent, FileUse, Search};
use crate::paths::filter::Filter;
use crate::paths::path;
use crate::programs::{Role, Use, Walk};
use crate::text::Slices;
use crate::trace::Traced;
use crate::value::{Argument, hole};

impl<'a: 'r, 'r> Process<'a, 'r, '_> {
    fn is_recursive(&self) -> bool {
        let could_be = |word: &Argument| {
            word.text.contains(hole::ANY)
                && self.call.row.options().any(|option| option.roles.contains(&Role::Recursive))
        };
        self.call.has(Role::Recursive) || self.call.computed_option.is_some_and(could_be)
    }

    /// Whether this use is the root of a walk that shows what files hold.
    pub(super) fn is_walked(&self, one: &Use) -> bool {
        one.role == Role::Tree || one.role == Role::Read && one.is_operand() && self.is_recursive()
    }

    pub(super) fn walks_repository(&self) -> bool {
        matches!(self.call.row.walk, Walk::GitIndex | Walk::GitHistory)
            && self.call.row.operands.contains(&Role::Revision)
    }

    /// The top of the repository around a directory.
    pub(super) fn top_of(&self, directory: &'a str) -> &'a str {
        let directory = path::above_git_folder(directory).unwrap_or(directory);
        let on_disk =
            self.around.disk.and_then(|disk| disk.repository(directory)).map(|repository| repository.top);
        let is_inside = self.around.layout.is_in_workspace(path::resolve("", directory, self.around.arena));
        on_disk.unwrap_or(if is_inside { self.around.workspace } else { directory })
    }

    pub(super) fn walks(&mut self) -> Traced {
        let typed = || self.typed_whole();
        if self.walks_repository() {
            let typed = typed();
            let (roots, search) = self.git_search();
            let file = FileUse {
                extent: Extent::Walk(self.around.arena.alloc(search)),
                ..FileUse::new("", Access::Read)
            };
            return roots.iter().try_for_each(|&path| self.shell.file(FileUse { path, ..file }, typed));
        }
        // A pattern or an option's value that becomes several words spills over into the roots.
        let spills = |one: &Use| {
            let is_own_word = one.is_operand() || one.end - one.start > 1 || one.value.splits;
            one.value.may_be_many()
                && is_own_word
                && hole::has(one.value.text, |one| one == hole::ANY || hole::is_file_name(one))
                && self
                    .call
                    .row
                    .operands
                    .last()
                    .is_some_and(|&role| self.is_walked(&Use { role, written: "", ..*one }))
        };
        let mut roots = self.call.uses.iter().filter(|one| self.is_walked(one) || spills(one)).peekable();
        if roots.peek().is_none() {
            return Ok(());
        }
        let (typed, roots) = (typed(), roots.collect::<Vec<_>>());
        let search = &*self.around.arena.alloc(self.search());
        // With no path, ripgrep searches its input if that is a pipe or a regular file, and does not hold its patterns.
        let input = self.shell.site().input;
        let is_regular = |file: &str| path::has_extension(file.base_name()) && !hole::within(file);
        let reads_input = self.call.row.walk == Walk::Ripgrep
            && input.value.is_some()
            && input.file.is_none_or(is_regular)
            && !self.call.with_role(Role::CodeFile).any(|one| is_stream(one.value.text));
        for root in roots
            .into_iter()
            .filter(|root| root.value.text != "-" && !(reads_input && root.start == root.end))
        {
            let word = if root.start == root.end { root.value.with_text(".") } else { root.value };
            self.operand(
                &word,
                typed,
                FileUse { extent: Extent::Walk(search), ..FileUse::new("", Access::Read) },
            )?;
        }
        Ok(())
    }

    /// How the program walks, unless it is git or `find`.
    pub(super) fn search(&self) -> Search<'a> {
        let (call, has) = (self.call, |role| self.call.has(role));
        // An option that is not known might lift any filter.
        let is_unfiltered = has(Role::Unfiltered)
            || call.unknown_option.is_some()
            || call.computed_option.is_some_and(|word| !word.holds_only_file_names());
        let depth = call.with_role(Role::Depth).next_back().and_then(|one| one.value.text.parse().ok());
        let search = Search {
            follows_links: has(Role::Follows),
            depth: depth.unwrap_or(usize::MAX),
            ..Search::EVERYTHING
        };
        let search = match call.row.walk {
            Walk::Grep => Search {
                filter: self.grep_filter(),
                exclusion: self.exclusion(ExclusionSyntax::Grep, "--exclude-dir"),
                ..search
            },
            Walk::Ripgrep => Search {
                filter: self.own_ripgrep_filter(),
                skips_hidden: !has(Role::Hidden),
                obeys_ignore_files: !has(Role::NoIgnore),
                exclusion: self.exclusion(ExclusionSyntax::Ripgrep, "--iglob"),
                ..search
            },
            Walk::List => Search {
                skips_hidden: !has(Role::Hidden),
                depth: if has(Role::Recursive) { search.depth } else { 1 },
                ..search
            },
            Walk::Tree => {
                let can_skip = call.row.options().any(|option| option.roles.contains(&Role::Hidden));
                Search { skips_hidden: can_skip && !has(Role::Hidden), ..search }
            }
            Walk::Zip => Search { filter: self.zip_filter(), ..search },
            Walk::Tar => Search { filter: self.grep_filter(), ..search },
            _ => Search { filter: self.grep_filter(), follows_links: true, ..search },
        };
        if !is_unfiltered {
            return search;
        }
        let selects = unsure(search.filter.selects, true, self.around);
        Search {
            filter: Filter { selects, ..Filter::NONE },
            follows_links: search.follows_links,
            exclusion: search.exclusion,
            ..Search::EVERYTHING
        }
    }

    /// Where options that leave files out can go, if the program has the one that is needed.
    pub(super) fn exclusion(&self, syntax: ExclusionSyntax, needed: &str) -> Option<Exclusion<'a>> {
        self.call.row.option(needed)?;
        let options = || self.call.uses.iter().filter(|one| !one.is_operand());
        let end = options().map(|one| one.end).max().unwrap_or(0);
        let is_including = |one: &&Use| {
            one.role == Role::Include || one.role == Role::Glob && !one.value.text.starts_with('!')
        };
        let first_sure = options().filter(is_including).map(|one| one.end).max().unwrap_or(0);
        let is_open_ended = self.call.computed_option.is_some_and(|word| word.text.contains(hole::ANY));
        let after = self.word_before(end).filter(|_| !is_open_ended);
        Some(self.exclusion_at(syntax, after, first_sure..end))
    }

    pub(super) fn exclusion_at(
        &self,
        syntax: ExclusionSyntax,
        after: Option<&'a str>,
        present: std::ops::Range<usize>,
    ) -> Exclusion<'a> {
        let leaves_out = |one: &&Use| {
            matches!(one.role, Role::Exclude | Role::ExcludeDir | Role::Glob | Role::Revision | Role::Name)
                && present.contains(&one.start)
                && !self.may_be_value(one.start)
        };
        let mut words = self.around.list();
        let uses = self.call.uses.iter().filter(leaves_out);
        words.extend(uses.filter_map(|one| self.call.arguments.get(one.start)).map(|word| word.text));
        let (after, present) = (after.filter(|_| !self.may_be_value(present.end)), words.into_bump_slice());
        let has_own_roots = !self.call.arguments.iter().any(|word| hole::has(word.text, hole::is_found));
        Exclusion {
            syntax,
            after,
            has_braces: self.shell.site().has_braces,
            has_own_roots,
            present,
            stand_in: None,
        }
    }

    /// Whether the argument before this place is an option that may take what stands here as its value.
    fn may_be_value(&self, argument: usize) -> bool {
        let (call, before) = (self.call, argument.wrapping_sub(1));
        let is_bare = |word: &&Argument| word.is_option() && word.text != "--" && !word.text.has(b'=');
        let Some(word) = call.arguments.get(before).filter(is_bare) else { return false };
        let is_listed = call.row.option(word.text).is_some();
        let lacks_value = |one: &Use| {
            one.start == before
                && one.value.text.is_empty()
                && one.option.is_some_and(|option| option.needs_value())
        };
        // Only the last option can lack its value.
        call.unknown_option.is_some() && !is_listed
            || call.uses.iter().rfind(|one| !one.is_operand()).is_some_and(lacks_value)
    }

    /// The typed word before an argument, if words that are put after it land just there.
    pub(super) fn word_before(&self, argument: usize) -> Option<&'a str> {
        self.word_before_place(self.call.offset + argument)
    }

    /// The same for a place among all words of the command.
    pub(super) fn word_before_place(&self, place: usize) -> Option<&'a str> {
        let at = place.checked_sub(1)?;
        let word = self.words().get(at)?;
        let is_shared = self.words().get(at + 1).is_some_and(|next| std::ptr::eq(next.typed, word.typed));
        (!is_shared && !word.typed.is_empty() && self.around.subject.locate(word.typed).is_some())
            .then_some(word.typed)
    }
}
