//! What git shows that no pathspec holds back: objects that are no commits, stashes and a verbose status.

use super::Process;
use crate::action::{Effect, Revision};
use crate::paths::{credentials, path};
use crate::programs::{Objects, Role, Use};
use crate::text::Slices;
use crate::trace::Traced;
use crate::value::hole::Found;
use crate::value::{self, Argument, hole};

/// The folder that holds nothing, with which a first commit is compared.
const EMPTY_TREE: &str = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
/// What `git stash list` runs. The glob matches nothing if there is no stash, where a name would be an error.
const STASH_LOG: &str = "log -g --first-parent --format=%gd:%x20%gs --glob=refs/stash\\*";

/// Whether git's own syntax makes the revision a commit, as in `HEAD`, `a~2` and `a^`, or a commit's own tree.
pub(super) fn is_surely_commit(name: &str) -> bool {
    let start = name.split("^{").next().unwrap_or(name);
    let bare = start.trim_end_matches(|last: char| last.is_ascii_digit() || last == hole::NUMBER);
    matches!(start.split("@{").next(), Some("" | "@" | "HEAD" | "AUTO_MERGE"))
        || start.starts_with("stash@{")
        || bare.ends_with(['~', '^'])
        || ["^!", "^@", "^{commit}"].iter().any(|end| name.ends_with(end))
}

/// The name without a suffix such as `^{}` or `@{1}`.
fn ref_name(revision: &str) -> &str {
    revision.split('^').next().and_then(|start| start.split("@{").next()).unwrap_or(revision)
}

impl<'a: 'r, 'r> Process<'a, 'r, '_> {
    fn subcommand(&self) -> &'a str {
        self.words().get(self.call.offset.wrapping_sub(1)).map_or("", |word| word.text)
    }

    fn is_of_stash(&self) -> bool {
        self.words().get(self.call.offset.wrapping_sub(2)).is_some_and(|word| word.text == "stash")
    }

    /// Reports a revision that may name a file or a folder by a hash or a tag.
    pub(super) fn object(&mut self, one: &Use<'a>, typed: &'a str) -> Traced {
        let (word, is_shown) = (&one.value, self.call.row.objects == Objects::Shown);
        let shows_content = is_shown || self.walks_repository();
        if self.around.disk.is_none()
            || !shows_content
            || self.call.row.objects == Objects::Ignored
            || !one.is_operand()
            || word.text == EMPTY_TREE
        {
            return Ok(());
        }
        let path = super::pathspecs::revision_path(word.text).filter(|_| self.shown_by(one).is_some());
        let whole = path.map_or(word.text, |path| word.text.before(word.text.len() - path.len() - 1));
        // Git compares two ends of a range only if they are of one kind.
        let name = whole.rsplit("..").next().unwrap_or(whole).trim_start_matches('^');
        let site = self.shell.site();
        let is_listed_word = Found::within(word.text)
            .is_some_and(|found| site.word_finders >> found.finder & 1 == 1)
            && self.call.separator.is_none_or(|separator| one.start < separator);
        self.shell.sink().spend(16 * self.call.uses.len())?;
        let is_checked = |other: &Use<'a>| {
            other.value.text.strip_suffix("^0") == Some(word.text) && !self.is_pathspec(other)
        };
        if whole.starts_with(':')
            || whole.split("..").any(is_surely_commit)
            || whole.contains("...")
            || path.is_none() && self.is_pathspec(one) && !is_listed_word
            || self.call.operands().any(is_checked) && !word.is_computed
        {
            return Ok(());
        }
        let own = self
            .word_before(one.end)
            .filter(|own| !own.has(b',') && !word.text.contains(hole::ANY) && !is_listed_word);
        let end = |own: &'a str| {
            let own = if path.is_some() { own.rsplit_once(':')?.0 } else { own };
            Some(
                own.rsplit_once("^{tree}")
                    .filter(|_| whole.ends_with("^{tree}") && name == whole)
                    .map_or(own, |(start, _)| start),
            )
        };
        let revision = Revision {
            name: ref_name(name),
            typed: own.filter(|own| own.matches(':').count() == usize::from(path.is_some())).and_then(end),
            is_shown: is_shown
                && path.is_none()
                && !word.is_computed
                && !value::is_hash(name)
                && name == whole,
            directories: site.directories,
            may_be_new: site.has_changed_repository,
        };
        self.shell.sink().emit(Effect::Revision(self.around.arena.alloc(revision)), typed)
    }

    /// Git's configuration is a credential only where it holds a token, which the disk can tell.
    pub(super) fn shows_settings(&mut self, one: &Use<'a>, typed: &'a str) -> Traced {
        let Some(disk) = self.around.disk else { return Ok(()) };
        let holds_token = |content: &Vec<u8>| {
            !self.around.budget.spend(4000 + content.len())
                || credentials::holds_url_with_password(content)
                || one.role == Role::Settings && credentials::holds_git_token(content)
        };
        let shows_token = |directory: &&'a str| {
            let repository = disk.repository(self.top_of(directory));
            hole::within(directory)
                || disk.configuration(repository, self.around.home).contents.iter().any(holds_token)
        };
        let is_secret = self.shell.site().directories.iter().any(shows_token);
        if is_secret { self.shell.sink().secret(typed, true) } else { Ok(()) }
    }

    /// Git finds a working tree by the last names of its path too, wherever it lies.
    pub(super) fn may_be_other_tree(&self, text: &'a str) -> bool {
        let is_path = text.starts_with('/') || matches!(text.split('/').next(), Some("." | ".."));
        let Some(disk) = self.around.disk.filter(|_| !is_path) else { return false };
        let is_here =
            |directory: &&'a str| disk.is_linked_tree(path::absolute(directory, text, self.around.arena));
        self.shell.written(text).is_none() && !self.shell.site().directories.iter().all(is_here)
    }

    /// Whether `git rev-parse` may print a file's hash. One `^0` would not check each of several words.
    pub(super) fn may_print_any_hash(&self) -> bool {
        let (Some(disk), site) = (self.around.disk, self.shell.site()) else { return false };
        let is_doubtful = |one: &Use| {
            let name = ref_name(one.value.text);
            let is_tag = |directory: &&'a str| disk.may_have_ref(directory, "refs/ refs/tags/", name);
            match one.option {
                Some(option) => "--all --tags".lists(option.name),
                None if is_surely_commit(one.value.text) => false,
                None => {
                    value::is_hash(name)
                        || !self.around.budget.spend(20_000)
                        || site.directories.iter().any(is_tag)
                }
            }
        };
        self.call.row.objects == Objects::Hashed && self.call.uses.iter().any(is_doubtful)
    }

    /// For a command that takes no pathspecs, one that shows the same and does. They go in place of its hole.
    pub(super) fn stand_in(&self) -> Option<&'a str> {
        let (call, words, is_stash) = (self.call, self.words(), self.is_of_stash());
        let is_as_typed = (1..=words.len()).all(|end| self.word_before_place(end).is_some());
        if !is_as_typed || call.separator.is_some() || !call.is_understood() {
            return None;
        }
        let typed = |words: &mut dyn Iterator<Item = &Argument<'a>>| {
            self.around.joined(words.map(|word| word.typed), " ")
        };
        let git = typed(&mut words.iter().take(call.offset - 1 - usize::from(is_stash)));
        let operand = call.operands().find(|one| one.start < one.end);
        let pieces: &[&str] = match (self.subcommand(), is_stash) {
            ("list", true) if operand.is_none() => {
                &[git, " ", STASH_LOG, " ", typed(&mut call.arguments.iter()), " ", hole::text::ANY]
            }
            ("show", true)
                if !call.has(Role::Hidden) && !call.has(Role::Read) && call.operands().nth(1).is_none() =>
            {
                let stash = match operand.map(|one| one.value) {
                    None => "refs/stash",
                    Some(word) if word.is_computed => return None,
                    Some(word) if value::is_number(word.text) => {
                        self.around.concat(&["stash@{", word.text, "}"])
                    }
                    Some(word) => word.typed,
                };
                let options = typed(&mut call.arguments.iter().filter(|word| word.is_option()));
                &[git, " diff ", options, " ", stash, "^1 ", stash, "^0 ", hole::text::ANY]
            }
            ("status", false) if self.starts_command() => return self.verbose_status(git),
            _ => return None,
        };
        Some(self.around.concat(pieces))
    }

    /// Whether no wrapper, variable or redirect stands before the program, so that a `{` may.
    fn starts_command(&self) -> bool {
        let subject = self.around.subject;
        let before = subject.before(subject.locate(self.typed_whole()).map_or(0, |place| place.start));
        let last = before.trim_end_matches([' ', '\t']).rsplit([' ', '\t', '\n', ';', '&', '|', '(']).next();
        before.ends_with(['\'', '"'])
            || last.is_none_or(|word| word.is_empty() || "{ ! if then else do".lists(word))
    }

    /// The status, the staged changes and, after a second `-v`, the others.
    fn verbose_status(&self, git: &str) -> Option<&'a str> {
        let is_verbose = |word: &&Argument| "-v -vv --verbose".lists(word.text);
        let levels = self
            .call
            .uses
            .iter()
            .filter(|one| one.option.is_some_and(|option| "-v --verbose".lists(option.name)));
        let (mut count, others) = (0, self.call.arguments.iter().filter(|word| !is_verbose(word)));
        for one in levels {
            self.call.arguments.get(one.start).filter(is_verbose)?;
            count += 1;
        }
        let others = self.around.joined(others.map(|word| word.typed), " ");
        let diff = |option| [" && ", git, " diff ", option, hole::text::ANY].concat();
        let unstaged = if count > 1 { diff("") } else { String::new() };
        Some(self.around.concat(&["{ ", git, " status ", others, &diff("--cached "), &unstaged, "; }"]))
    }
}
