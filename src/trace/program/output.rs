//! What a program prints, and what it makes of the lines that it is given.

use super::{Process, Shell};
use crate::action::{Changes, Finder, Printed, Search};
use crate::paths::{credentials, path};
use crate::programs::{Prints, Role, Use, Walk};
use crate::text::Slices;
use crate::value::hole::{self, Found};
use crate::value::{self, Argument};

/// Lines that each start with a number and a colon. No word can have this value, and as a word it may be anything.
const NUMBERED_LINES: &str = "\u{fdd0}\u{fdee}";

/// Whether text would be read as one plain name wherever it went.
fn is_plain_name(text: &str) -> bool {
    let is_special = |one: char| {
        one.is_whitespace()
            || "'\"\\*?[".contains(one)
            || hole::is_hole(one) && !hole::is_glob(one) && one != hole::INHERITED
    };
    !text.starts_with('-') && !text.starts_with("/dev/") && !text.contains(is_special)
}

/// The hole for some of these names.
pub fn one_of<'a>(shell: &mut dyn Shell<'a, '_>, names: &'a [&'a str], is_single: bool) -> &'a str {
    let (first, site) = (names.first().copied().unwrap_or_default(), shell.site());
    let is_one_hole = hole::is_alone(first) && names.iter().all(|name| *name == first);
    match Found::within(first) {
        Some(found) if is_one_hole => {
            site.around.concat(&[Found { is_single, ..found }.hole().encode_utf8(&mut [0; 4])])
        }
        None if is_one_hole && !first.contains(hole::is_glob) => first,
        _ if names.iter().all(|name| is_plain_name(name)) => {
            let (search, prints) = (Search { depth: 0, ..Search::EVERYTHING }, Printed::WithRoot);
            shell.found(
                Finder {
                    roots: names,
                    directories: site.directories,
                    search,
                    prints,
                    changes: Changes::None,
                },
                is_single,
            )
        }
        _ => hole::text::ANY,
    }
}

impl<'a: 'r, 'r> Process<'a, 'r, '_> {
    /// What is known of all that the program prints. `None` if it prints nothing of its own.
    pub fn output(&mut self) -> Option<&'a str> {
        let (call, site) = (self.call, self.shell.site());
        let is_file = |one: &Use| {
            one.is_operand()
                && one.start < one.end
                && matches!(one.role, Role::Read | Role::Tree | Role::Mention | Role::Name)
        };
        let names_file = call.uses.iter().any(is_file);
        // A word that becomes several may also add files.
        let may_have_several_files = || {
            call.operands().filter(|one| is_file(one)).nth(1).is_some()
                || call.row.walk == Walk::Grep && call.arguments.iter().any(Argument::may_be_many)
        };
        let is_known =
            call.unknown_option.is_none() && call.computed_option.is_none_or(Argument::holds_only_file_names);
        let only_directory = if let [directory] = site.directories { Some(*directory) } else { None };
        let value = match call.row.prints {
            Prints::Nothing => return None,
            _ if !is_known || self.has_option("--help") => None,
            Prints::Number if self.has_option("--version") => None,
            // With another action and no `-print`, `find` prints nothing itself.
            Prints::Paths
                if call.has(Role::Executes)
                    && !call.arguments.iter().any(|word| word.text.starts_with("-print")) =>
            {
                return None;
            }
            Prints::Text => None,
            Prints::Number if names_file && call.row.walk != Walk::Grep || call.has(Role::Recursive) => None,
            Prints::Number if may_have_several_files() => None,
            Prints::Number if call.operands().any(|one| one.role == Role::Text) => Some(hole::text::NUMBERS),
            Prints::Number => Some(hole::text::NUMBER),
            Prints::NumberedLines => (!may_have_several_files()).then_some(NUMBERED_LINES),
            Prints::FirstField => {
                let values = || call.uses.iter().map(|one| one.value.text).filter(|text| !text.is_empty());
                let is_first_field = (values().eq([":", "1"]) || values().eq(["1", ":"]))
                    && call.uses.iter().filter(|one| !one.is_operand()).count() == 2;
                (is_first_field && site.input.value == Some(NUMBERED_LINES)).then_some(hole::text::NUMBER)
            }
            Prints::Input
                if site.input.value == Some(NUMBERED_LINES) && !names_file && !call.has(Role::Recursive) =>
            {
                Some(NUMBERED_LINES)
            }
            Prints::Word
                if self.is_in_repository() && (!self.echoes_only_words() || self.may_print_any_hash()) =>
            {
                None
            }
            Prints::Word => Some(hole::text::WORD),
            Prints::Paths => Some(self.paths()),
            Prints::Input if self.picks_credential() => None,
            Prints::Input => site
                .input
                .value
                .filter(|_| !names_file && !call.has(Role::Recursive))
                .map(|text| self.lines(text, false)),
            // A listing leaves out a name that does not exist.
            Prints::Arguments if call.row.walk == Walk::List => {
                let names = self.roots(Role::Name);
                Some(one_of(self.shell, names, false))
            }
            Prints::Arguments => self.arguments_as_text(),
            Prints::Parent | Prints::BaseName => self.part_of_path(),
            Prints::Directory => only_directory.or_else(|| Some(one_of(self.shell, site.directories, true))),
            Prints::Top => {
                // It prints nothing if its own option names a folder that is missing.
                let exists =
                    || self.around.disk.zip(only_directory).is_some_and(|(disk, own)| disk.is_folder(own));
                let is_in_repository = |directory: &&'a str| {
                    self.around.disk.is_none_or(|disk| disk.repository(directory).is_some())
                };
                only_directory
                    .filter(|_| {
                        site.is_in_workspace(".") && (site.directories == self.start_directories || exists())
                    })
                    .filter(|directory| {
                        is_in_repository(directory) && path::above_git_folder(directory).is_none()
                    })
                    // `git init` may have made a new top further down.
                    .and_then(|directory| {
                        Some(self.top_of(directory))
                            .filter(|top| *top == directory || !site.has_changed_repository)
                    })
            }
            Prints::Temp => self.new_temp_path(),
            Prints::Place => {
                call.operands().all(|one| is_bare_word(one.value.text)).then_some(hole::text::INHERITED)
            }
        };
        Some(value.unwrap_or(hole::text::ANY))
    }

    /// Whether the call has this option, under any of its names.
    fn has_option(&self, name: &str) -> bool {
        self.call.uses.iter().filter_map(|one| one.option).any(|option| option.names().any(|own| own == name))
    }

    /// What `mktemp` makes in the temporary folder. In any other it may fail, and print nothing.
    fn new_temp_path(&self) -> Option<&'a str> {
        let temp = self.around.temp;
        [hole::text::INHERITED, temp].contains(&self.shell.variable("TMPDIR")).then_some(())?;
        let is_one_word =
            |one: &Use| one.is_operand() || is_plain_name(one.value.text) && !one.value.is_computed;
        self.call.uses.iter().all(is_one_word).then_some(())?;
        let mut templates = self.call.operands().filter(|one| !one.value.is_computed);
        let template = match (self.call.operands().next_back(), templates.next()) {
            (None, _) => return Some(self.around.concat(&[temp, path::TEMP_NAME])),
            (Some(last), Some(first)) if last.start == first.start => first.value.text,
            _ => return None,
        };
        let (folder, name) =
            template.rsplit_once('/').filter(|(folder, _)| [temp, "/tmp"].contains(folder))?;
        let start = name.strip_suffix("XXX")?.trim_end_matches('X');
        let is_alone =
            self.call.uses.iter().all(|one| one.is_operand() || matches!(one.written, "d" | "--directory"));
        is_alone.then(|| self.around.concat(&[folder, "/", start, hole::text::WORD]))
    }

    /// `git rev-parse` prints an argument that it cannot resolve.
    fn echoes_only_words(&self) -> bool {
        self.call
            .operands()
            .filter(|one| {
                self.call.separator.is_none_or(|separator| one.start < separator)
                    || self.call.row.operands != [Role::Revision]
            })
            .all(|one| {
                let text = one.value.text;
                !text.starts_with('/') && text.split('/').all(|name| is_bare_word(&name.replace("..", "")))
            })
    }

    /// Whether a pattern among the arguments, such as that of `grep`, picks the names of credentials.
    pub(super) fn picks_credential(&self) -> bool {
        let is_aimed = |pattern: &str| {
            let glob =
                ["*", &pattern.replace(['^', '$', '\\', '(', ')'], "").replace(".*", "*"), "*"].concat();
            self.around.budget.spend(1024 + 64 * glob.len())
                && credentials::is_aim_of(&glob, self.around.arena)
        };
        !self.has_option("--invert-match")
            && self.call.with_role(Role::Code).flat_map(|one| one.value.text.split('|')).any(is_aimed)
    }

    fn arguments_as_text(&self) -> Option<&'a str> {
        let operands = || self.call.operands().map(|one| one.value);
        let is_as_given = operands().all(|word| !word.is_option() && !word.text.has(b'\\'));
        is_as_given.then(|| self.around.joined(operands().map(|word| word.text), " "))
    }

    /// What `dirname` or `basename` makes of one path, perhaps with a suffix to drop.
    fn part_of_path(&self) -> Option<&'a str> {
        // A loop's variable holds one match of its glob.
        let is_own_glob = |word: &Argument| {
            let is_variable = word.splits || word.typed.starts_with('"');
            word.may_be_many() && (!is_variable || word.typed.contains(['*', '?', '@']))
        };
        let (path, suffix) = match self.call.arguments {
            [path, ..] if is_own_glob(path) => return None,
            [path] => (path.text, ""),
            [path, suffix] if self.call.row.prints == Prints::BaseName && !suffix.is_computed => {
                (path.text, suffix.text)
            }
            _ => return None,
        };
        let (parent, name) =
            path.trim_end_matches('/').rsplit_once('/').unwrap_or((".", path.trim_end_matches('/')));
        match self.call.row.prints {
            _ if path == hole::text::INHERITED => Some(path),
            _ if name.is_empty()
                || path.starts_with('-')
                || hole::has(name, |one| !hole::is_glob(one) && hole::is_hole(one)) =>
            {
                None
            }
            Prints::Parent => Some(if parent.is_empty() { "/" } else { parent }),
            _ => name.strip_suffix(suffix).filter(|rest| !rest.is_empty()),
        }
    }

    fn paths(&mut self) -> &'a str {
        let finder = match self.call.row.walk {
            Walk::Find => self.found_by_find(None),
            _ if self.is_in_repository() => {
                let (roots, search) = self.git_search();
                self.finder(roots, search, Printed::BelowDirectory)
            }
            // The pattern of `fd` is for names.
            Walk::Ripgrep if self.call.has(Role::Name) && self.picks_credential() => return hole::text::ANY,
            Walk::List => self.finder(self.roots(Role::Name), self.search(), Printed::BelowRoot),
            Walk::Grep if !self.call.has(Role::Recursive) => {
                let files = self.roots(Role::Read);
                return one_of(self.shell, files, false);
            }
            _ => {
                let role = self.call.row.operands.last().copied().unwrap_or(Role::Name);
                self.finder(self.roots(role), self.search(), Printed::WithRoot)
            }
        };
        self.shell.found(finder, false)
    }

    pub(super) fn roots(&self, role: Role) -> &'a [&'a str] {
        let mut roots = self.around.list();
        let words = || self.call.operands().filter(|one| one.role == role).map(|one| one.value);
        roots.extend(words().map(|word| word.text));
        roots.extend(words().all(|word| word.is_optional).then_some("."));
        roots.into_bump_slice()
    }

    pub(super) fn finder(&self, roots: &'a [&'a str], search: Search<'a>, prints: Printed) -> Finder<'a> {
        Finder { roots, directories: self.shell.site().directories, search, prints, changes: Changes::None }
    }

    /// What is known of some of the lines or words of a text.
    fn lines(&mut self, text: &'a str, is_single: bool) -> &'a str {
        match text {
            _ if text.split_ascii_whitespace().all(value::is_number) && !text.trim().is_empty() => {
                hole::text::NUMBER
            }
            _ => {
                let mut names = self.around.list();
                names.extend(text.split_ascii_whitespace());
                one_of(self.shell, names.into_bump_slice(), is_single)
            }
        }
    }

    /// What `read` or `xargs` takes from its input at a time.
    pub(super) fn line_of_input(&mut self) -> &'a str {
        let is_cut_otherwise = self.call.with_role(Role::Unfiltered).any(|one| !one.value.text.is_empty());
        let text = self.shell.site().input.value.filter(|_| !is_cut_otherwise);
        let line = text.map_or(hole::text::ANY, |text| self.lines(text, true));
        // Several variables get the words of a name, and not the name.
        let is_cut = self.call.with_role(Role::Variable).nth(1).is_some() && hole::has(line, hole::is_found);
        if is_cut { hole::text::ANY } else { line }
    }

    /// The command that `xargs` runs.
    pub fn with_input(&mut self, command: &'a [Argument<'a>]) -> &'a [Argument<'a>] {
        let input = self.line_of_input();
        let placeholder = self.call.with_role(Role::Placeholder).next_back();
        let mut words = self.around.list();
        match placeholder {
            Some(one) => words.extend(self.replaced(
                command,
                if one.value.text.is_empty() { "{}" } else { one.value.text },
                input,
            )),
            None => words.extend(command),
        }
        // A later option such as `-L` cancels the placeholder, and the input is added after all.
        if placeholder.is_none_or(|one| self.call.with_role(Role::Depth).any(|later| later.start > one.start))
        {
            let typed = command.last().map_or("", |last| last.typed.after(last.typed.len()));
            words.push(Argument { text: input, typed, is_computed: true, splits: true, is_optional: true });
        }
        words.into_bump_slice()
    }

    pub(super) fn replaced(
        &self,
        words: &[Argument<'a>],
        placeholder: &str,
        value: &str,
    ) -> &'a [Argument<'a>] {
        let arena = self.around.arena;
        let replace = |word: &Argument<'a>| match word.text.matches(placeholder).count() {
            _ if hole::within(placeholder) => word.with_text(hole::text::ANY),
            0 if placeholder.holds("{}") || placeholder.contains(['%', '@']) => *word,
            // It could match in words that a rewrite adds. A copy has no place in the request, so none are added.
            0 => Argument { text: arena.alloc_str(word.text), typed: arena.alloc_str(word.typed), ..*word },
            _ => word.with_text(self.around.concat(&[&word.text.replace(placeholder, value)])),
        };
        arena.alloc_slice_fill_iter(words.iter().map(replace))
    }
}

/// Whether text is a name with no dot in front and no extension, and so is no guarded file.
fn is_bare_word(text: &str) -> bool {
    let is_usual = |one: char| one.is_ascii_alphanumeric() || "._-+~^@{}:".contains(one) || one == hole::WORD;
    text.chars().all(is_usual)
        && !text.starts_with(['.', '-'])
        && !path::has_extension(text)
        && !text.starts_with("id_")
}
