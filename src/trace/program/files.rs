//! The files that a program reads and writes.

use super::Process;
use super::pathspecs::pathspec;
use crate::action::{Access, Extent, FileUse, Search, Source};
use crate::paths::{credentials, path};
use crate::programs::{Language, Role, Tier, Use, Walk, patch};
use crate::text::Slices;
use crate::trace::Traced;
use crate::value::{Argument, hole};

pub(super) const SEPARATORS: &[char] = &['=', '@', ':', ','];
const UNKNOWN_CONTENT: &str = "the files that it writes cannot be told";

/// The word as a glob, if it has brackets and bash takes all of it as it is typed.
fn typed_glob<'a>(word: &Argument<'a>) -> Option<&'a str> {
    let is_as_typed = || {
        !word.typed.contains(['\'', '"', '\\', '$', '`', '{', '~'])
            && word.typed.starts_with(hole::known_prefix(word.text))
            && word.text.contains(hole::is_glob)
    };
    (word.is_computed && word.typed.has(b'[') && is_as_typed() && !word.typed.has(b'=')).then_some(word.typed)
}

impl<'a: 'r, 'r> Process<'a, 'r, '_> {
    /// Uses each file that a word names, as `file` says.
    pub(super) fn operand(&mut self, word: &Argument<'a>, typed: &'a str, file: FileUse<'a>) -> Traced {
        if word.text.is_empty() || word.text == path::PIPE && word.typed.ends_with(')') {
            return Ok(());
        }
        let own = FileUse { path: word.text, glob: typed_glob(word), splits: word.splits, ..file };
        let shows_history = self.call.row.tier <= Tier::ReadOnly && self.is_in_repository();
        // `git blame` takes a revision beside its file.
        let has_revision = || self.call.row.operands == [Role::Read] && self.call.operands().nth(1).is_some();
        self.shell.file(if shows_history { self.as_it_was(own, has_revision()) } else { own }, typed)?;
        word.split_off_words().map_or(Ok(()), |path| self.shell.file(FileUse { path, ..file }, typed))
    }

    /// Git may show a file as it once was. That matters where its content tells whether it is guarded, and where
    /// a finder names a commit's files, which may be gone by now.
    fn as_it_was(&self, file: FileUse<'a>, is_in_commit: bool) -> FileUse<'a> {
        let is_shown = matches!((file.access, file.extent), (Access::Read | Access::Mention, Extent::Itself));
        let depends_on_time =
            credentials::may_hold_key(file.path) || is_in_commit && hole::has(file.path, hole::is_found);
        if !is_shown || self.around.disk.is_none() || !depends_on_time {
            return file;
        }
        FileUse { extent: Extent::Walk(&Search { source: Source::GitHistory, ..Search::EVERYTHING }), ..file }
    }

    pub(super) fn read(&mut self, one: &Use<'a>, typed: &'a str) -> Traced {
        let word = &one.value;
        match one.role {
            _ if one.is_operand() && one.role != Role::Name && self.call.has(Role::InPlace) => {
                self.edit(word, typed)
            }
            Role::Revision => self.revision(one, typed),
            _ if self.is_walked(one) => Ok(()),
            Role::Name if one.start == one.end => self.shell.file(FileUse::new(".", Access::Name), typed),
            Role::Name => {
                let depth = self.call.with_role(Role::Depth).next_back().and_then(|depth| depth.option);
                let extent = if depth.is_some_and(|option| !option.needs_value()) {
                    Extent::Shallow
                } else {
                    Extent::Itself
                };
                self.operand(word, typed, FileUse { extent, ..FileUse::new("", Access::Name) })
            }
            Role::Mention if word.text.holds("data:text/javascript") && self.call.row.runs_project() => {
                self.shell.sink().unclear(typed, "it may be inline code")
            }
            Role::Mention => self.script_argument(one, typed),
            Role::Project => self.mention(word, typed, SEPARATORS),
            _ if word.text == "-" => Ok(()),
            _ if self.call.row.walk == Walk::Inflate => {
                let extent = Extent::Archive { strip: 0 };
                self.operand(word, typed, FileUse { extent, ..FileUse::new("", Access::Read) })
            }
            _ => self.operand(word, typed, FileUse::new("", Access::Read)),
        }
    }

    /// A program that prints what a compressed file holds may get that file as its input.
    pub(super) fn inflates_input(&mut self) -> Traced {
        let input = (self.call.row.walk == Walk::Inflate).then(|| self.shell.site().input.file).flatten();
        let Some(path) = input.filter(|path| *path != hole::text::ANY) else { return Ok(()) };
        let file = FileUse { extent: Extent::Archive { strip: 0 }, ..FileUse::new(path, Access::Read) };
        let typed = self.typed_whole();
        self.shell.file(file, typed)
    }

    /// Many programs take any option's value from a file, if it is written `@file` or `file://file`.
    pub(super) fn file_in_text(&mut self, one: &Use<'a>, typed: &'a str) -> Traced {
        if one.is_operand() || !matches!(one.value.text.byte(0), b'@' | b'f') {
            return Ok(());
        }
        let path = ["@", "file://", "fileb://"].iter().find_map(|start| one.value.text.strip_prefix(start));
        path.map_or(Ok(()), |path| self.mention(&one.value.with_text(path), typed, &[]))
    }

    /// A word that may be a path, or hold one next to a separator.
    pub(super) fn mention(&mut self, word: &Argument<'a>, typed: &'a str, separators: &[char]) -> Traced {
        // Most such words are no files at all, so one that is made up is not held against the command.
        let is_made_up = word.is_computed && word.text.contains(hole::ANY);
        let text = if is_made_up {
            self.around.concat(&[&word.text.replace(hole::ANY, hole::text::INHERITED)])
        } else {
            word.text
        };
        let file = FileUse::new("", Access::Mention);
        self.operand(&Argument { text, ..*word }, typed, file)?;
        let in_url = || text.split_once("file://").or(text.split_once("fileb://"));
        let text = text.has(b':').then(in_url).flatten().map_or(text, |(_, path)| path);
        if text.len() == word.text.len()
            && (!text.contains(separators) || text.holds("://") || text.contains([' ', '\n']))
        {
            return Ok(());
        }
        text.split(separators).try_for_each(|piece| self.operand(&word.with_text(piece), typed, file))
    }

    /// Git's `REV:PATH` shows a file. Any other word is a revision or a pathspec, which only names things.
    fn revision(&mut self, one: &Use<'a>, typed: &'a str) -> Traced {
        let word = &one.value;
        self.object(one, typed)?;
        if let Some(mut paths) = self.shown_by(one) {
            paths.try_for_each(|path| {
                self.shell.file(self.as_it_was(FileUse::new(path, Access::Read), true), typed)
            })
        } else if word.text.contains(hole::ANY) {
            self.operand(word, typed, FileUse::new("", Access::Read))
        } else if word.text.contains([hole::WORD, hole::NUMBER]) || self.walks_repository() {
            Ok(())
        } else {
            pathspec(word.text).map_or(Ok(()), |(text, _)| {
                self.operand(&word.with_text(text), typed, FileUse::new("", Access::Name))
            })
        }
    }

    /// A file that is edited in place, perhaps with a backup beside it.
    fn edit(&mut self, word: &Argument<'a>, typed: &'a str) -> Traced {
        if word.text.starts_with("/dev/") {
            self.shell.sink().unclear(typed, "it may put a file in place of a device")?;
        }
        // A formatter's job is writing, but `sed -i` and `perl -i` write on the side.
        let writer = (self.call.row.language == Language::Patterns && self.call.row.tier > Tier::ReadOnly)
            .then(|| self.own_run());
        let file = FileUse { writer, ..FileUse::new("", Access::Write) };
        let text = if word.text.is_empty() && word.typed.is_empty() { "." } else { word.text };
        self.operand(&word.with_text(text), typed, file)?;
        let suffix = self.call.in_place.filter(|_| writer.is_none());
        match suffix.map_or("", |one| one.value.text) {
            "" => Ok(()),
            // With these, the suffix can name any other file.
            suffix if suffix.contains(['*', '/']) => {
                self.shell.file(FileUse { path: hole::text::ANY, ..file }, typed)
            }
            suffix => {
                self.shell.file(FileUse { path: self.around.concat(&[word.text, suffix]), ..file }, typed)
            }
        }
    }

    pub(super) fn write(&mut self, one: &Use<'a>, typed: &'a str) -> Traced {
        let word = if one.start == one.end { one.value.with_text(".") } else { one.value };
        let own = FileUse { writer: Some(self.own_run()), ..FileUse::new("", Access::Write) };
        match one.role {
            Role::WriteOrStdout if word.text == "-" => Ok(()),
            Role::Write | Role::WriteOrStdout => self.operand(&word, typed, FileUse { writer: None, ..own }),
            Role::Folder => {
                if self.call.row.walk == Walk::GitHistory {
                    let checkout = FileUse { extent: Extent::Checkout, ..FileUse::new("", Access::Read) };
                    self.operand(&word, typed, checkout)?;
                }
                // `mkdir -p` also makes the folder that a `..` leaves again.
                let left = word.text.match_indices("/..").map(|(at, _)| word.text.before(at));
                let mut made =
                    left.filter(|path| !matches!(path.base_name(), "" | "." | "..")).chain([word.text]);
                made.try_for_each(|path| {
                    self.operand(&word.with_text(path), typed, FileUse { is_folder: true, ..own })
                })
            }
            // Most targets of a build are no files.
            Role::Change if self.call.has(Role::Task) && !self.shell.site().takes_for_path(word.text) => {
                Ok(())
            }
            Role::Link => self.link_target(&word, typed),
            Role::Pathspec if self.is_surely_revision(one) => Ok(()),
            Role::Pathspec => self.changed_by_git(&word, typed, own),
            Role::Remove => {
                // What is moved can be read under its new name, with all in it, and through any link that it is.
                if self.call.has(Role::Destination) {
                    let extent =
                        self.around.disk.map_or(Extent::Itself, |_| Extent::Walk(&Search::EVERYTHING));
                    self.operand(&word, typed, FileUse { extent, ..FileUse::new("", Access::Mention) })?;
                }
                let removed = FileUse { access: Access::Remove, ..own };
                if self.call.row.walk == Walk::GitHistory && self.may_be_other_tree(word.text) {
                    self.shell.sink().unclear(typed, "it may be the end of any working tree's path")?;
                }
                if self.is_in_repository() {
                    return self.changed_by_git(&word, typed, removed);
                }
                self.operand(&word, typed, removed)
            }
            _ if self.call.has(Role::Recursive) => {
                let extent = Extent::Walk(&Search::EVERYTHING);
                self.operand(&word, typed, FileUse { extent, ..own })
            }
            _ => self.operand(&word, typed, own),
        }
    }

    /// A patch or an archive writes the files that it holds.
    pub(super) fn unpack(&mut self, one: &Use<'a>, typed: &'a str) -> Traced {
        let input = self.shell.site().input;
        let is_from_input = matches!(one.value.text, "" | "-" | "/dev/stdin");
        let source = if is_from_input { input.file } else { Some(one.value.text) };
        // `patch -d` looks for a patch file in the new directory, but `tar -C` and `unzip -d` do not.
        let is_opened_first = is_from_input || one.role == Role::Archive;
        let source = source.map(|path| if is_opened_first { self.opened_at_start(path) } else { path });
        if let Some(path) = source.filter(|_| !is_from_input) {
            self.operand(&one.value.with_text(path), typed, FileUse::new("", Access::Read))?;
        }
        // `patch FILE` changes that file, whatever the patch calls it.
        if one.role == Role::Patch && self.call.operands().any(|operand| operand.role == Role::Change) {
            return Ok(());
        }
        let strip = self.call.with_role(Role::Depth).next_back().map(|one| one.value.text.parse().ok());
        let known =
            source.map_or(input.value.filter(|_| input.is_whole_text), |path| self.shell.written(path));
        let extent = match (one.role, strip) {
            (_, Some(None)) => None,
            _ if self.call.has(Role::Unfiltered) => None,
            (Role::Patch, strip) => {
                Some(Extent::Patch { strip: strip.flatten().or(self.is_in_repository().then_some(1)) })
            }
            (_, strip) => Some(Extent::Archive { strip: strip.flatten().unwrap_or(0) }),
        };
        match (extent, known, source) {
            (Some(Extent::Patch { strip }), Some(text), _) => self.apply(text, strip, typed),
            (Some(extent), None, Some(path)) if !hole::within(path) && !path.contains(['*', '?', '[']) => {
                let file =
                    FileUse { writer: Some(self.own_run()), extent, ..FileUse::new(path, Access::Write) };
                self.shell.file(file, typed)
            }
            _ => self.unknown_writes(typed),
        }
    }

    /// The path of a file that the program opens before it changes its directory.
    fn opened_at_start(&self, path: &'a str) -> &'a str {
        let has_moved = self.call.has(Role::Directory) || self.call.has(Role::LastDirectory);
        match self.start_directories {
            [directory] if has_moved => path::absolute(directory, path, self.around.arena),
            _ if has_moved && !path.starts_with('/') => hole::text::INHERITED,
            _ => path,
        }
    }

    /// Writes the files of a patch whose text is known.
    pub(super) fn apply(&mut self, text: &'a str, strip: Option<usize>, typed: &'a str) -> Traced {
        self.shell.sink().spend(8 * text.len())?;
        let Some(files) = patch::files(text, strip).filter(|_| !hole::within(text)) else {
            return self.unknown_writes(typed);
        };
        let file = FileUse { writer: Some(self.own_run()), ..FileUse::new("", Access::Write) };
        files.into_iter().try_for_each(|path| self.shell.file(FileUse { path, ..file }, path))
    }

    fn unknown_writes(&mut self, typed: &'a str) -> Traced {
        self.shell.sink().unclear(typed, UNKNOWN_CONTENT)?;
        self.shell.file(FileUse::new(hole::text::INHERITED, Access::Write), typed)
    }

    /// Files that are named after the last part of each URL, or after each operand.
    pub(super) fn saves(&mut self, typed: &'a str) -> Traced {
        self.shell.sink().spend(8 * self.call.uses.len())?;
        let name_of = |url: &Use<'a>| match url
            .value
            .text
            .split(['?', '#', hole::QUESTION])
            .next()
            .unwrap_or_default()
            .trim_end_matches('/')
            .base_name()
        {
            name if name.contains(['{', '[', '%']) => hole::text::ANY,
            "" => hole::text::WORD,
            name => name,
        };
        let mut names: Vec<&str> =
            self.call.with_role(Role::Url).filter(|one| one.is_operand()).map(name_of).collect();
        let own =
            self.around.concat(&[hole::text::WORD, if self.is_in_repository() { ".patch" } else { "" }]);
        names.extend(names.is_empty().then_some(own));
        // Saving is the job of a program that does it unasked.
        let writer = self.call.with_role(Role::Saves).any(Use::is_operand).then(|| self.own_run());
        names.into_iter().try_for_each(|name| {
            self.shell.file(FileUse { writer, ..FileUse::new(name, Access::Write) }, typed)
        })
    }
}
