//! Abstract interpretation of bash: what runs, with which words, variables and directory.

mod arithmetic;
mod builtins;
mod changes;
mod copies;
mod directories;
mod expand;
mod fields;
mod files;
mod flow;
mod globstar;
mod invocation;
mod parameters;
mod redirects;
mod scripts;
mod state;
mod traps;
mod variables;

pub use builtins::is_harmless_shell_option;

use super::program::{Inner, Input, Script, Shell, Site};
use super::{Sink, Surroundings, Traced};
use crate::action::{Access, Extent, FileUse, Finder, Layer};
use crate::limits::{NESTING, TOO_DEEP};
use crate::paths::credentials;
use crate::paths::path;
use crate::request::ShellState;
use crate::shell::Dialect;
use crate::text::Slices;
use crate::value::{Argument, hole};
use files::Files;
use state::State;
use variables::Exports;

pub const EVALUATES: &str = "bash would evaluate text in it that is not known to be plain";
pub const CHANGES_READING: &str = "it may change how bash reads what follows";
pub const COMPUTED_SCRIPT: &str = "the script is only known at run time";

/// What a command takes from the commands around it. It is put back when the command ends.
#[derive(Clone, Copy)]
struct Frame<'a> {
    input: Input<'a>,
    /// The wrappers around the script that is being followed.
    wrappers: &'a [Layer<'a>],
    dialect: Dialect,
    /// A pipe or a substitution takes the output.
    is_captured: bool,
}

struct Interpreter<'a, 'r, 's> {
    sink: &'s mut Sink<'a, 'r>,
    around: &'a Surroundings<'a>,
    frame: Frame<'a>,
    depth: usize,
    state: State<'a>,
    files: Files<'a>,
    exports: Exports<'a>,
    /// What is known of the captured output so far.
    printed: Option<&'a str>,
    /// The same for the last process substitution.
    piped: &'a str,
    /// How many programs ran that may take only a part of their input.
    partial_readers: usize,
}

const BASH_ONLY: &str = "`sh` may do something else with it than bash does";

/// Follows the request's subject as a script. `after` gets the state that a lasting shell is left in.
pub fn interpret(sink: &mut Sink, after: &mut Option<ShellState>) -> Traced {
    let around = sink.around;
    let mut shell = Interpreter {
        sink,
        around,
        frame: Frame { input: Input::default(), wrappers: &[], dialect: Dialect::Bash, is_captured: false },
        depth: 0,
        state: State::new(around),
        files: Files::default(),
        exports: Exports::default(),
        printed: None,
        piped: hole::text::ANY,
        partial_readers: 0,
    };
    let traced = shell
        .read_and_run(around.subject)
        .and_then(|()| shell.leave_exports())
        .and_then(|()| shell.leave_traps());
    *after = around.shell.map(|_| {
        // An error may have made it skip the rest of the last line.
        shell.state.may_skip_from.inspect(|&from| shell.state.join(from, from));
        shell.state.remembered(traced.is_ok() && !shell.has_lost_its_way(shell.state.directories))
    });
    traced
}

impl<'a> Interpreter<'a, '_, '_> {
    fn nested<T>(&mut self, trace: impl FnOnce(&mut Self) -> Traced<T>) -> Traced<T> {
        if self.depth > NESTING {
            return self.sink.give_up(self.sink.place, TOO_DEEP);
        }
        self.depth += 1;
        let result = trace(self);
        self.depth -= 1;
        result
    }

    /// After `exec <file`, a pipe or a group's redirect no longer says what a command reads.
    fn input(&self) -> Input<'a> {
        let (input, any) = (self.frame.input, Some(hole::text::ANY));
        if self.files.has_new_input && !input.is_whole_text {
            return Input { value: input.value.and(any), file: input.file.or(any), ..input };
        }
        input
    }

    /// Adds to the captured output. Only lines of the same kind leave anything known.
    fn print(&mut self, text: &'a str) {
        let is_known = self.printed.is_none_or(|earlier| earlier == text);
        self.printed = Some(if is_known { text } else { hole::text::ANY });
    }

    /// Gives what is known of the output of `trace`, which nothing else gets.
    fn capture(&mut self, trace: impl FnOnce(&mut Self) -> Traced) -> Traced<&'a str> {
        let (frame, printed) = (self.frame, self.printed.take());
        self.frame.is_captured = true;
        trace(self)?;
        self.frame = frame;
        Ok(std::mem::replace(&mut self.printed, printed).unwrap_or_default())
    }
}

impl<'a, 'r> Shell<'a, 'r> for Interpreter<'a, 'r, '_> {
    fn sink(&mut self) -> &mut Sink<'a, 'r> {
        self.sink
    }

    fn site(&self) -> Site<'a> {
        let has_braces = self.frame.dialect == Dialect::Bash;
        Site {
            around: self.around,
            directories: self.state.directories,
            input: self.input(),
            has_braces,
            outside_finders: self.files.outside_finders,
            word_finders: self.files.word_finders,
            listing_finders: self.files.listing_finders,
            has_option_name: self.files.hazards.has_option_name,
            downloads: self.files.hazards.downloads,
            has_changed_repository: self.files.has_changed_repository,
        }
    }

    fn variable(&self, name: &str) -> &'a str {
        self.lookup(name)
    }

    fn file(&mut self, file: FileUse<'a>, typed: &'a str) -> Traced {
        self.use_file(FileUse { directories: self.state.directories, ..file }, typed)
    }

    fn shows_matches(&mut self, word: &Argument<'a>) -> Traced {
        let is_globstar = || hole::has(word.text, hole::is_found) && word.typed.contains("**");
        if !self.around.hides_names || !hole::has(word.text, hole::is_glob) && !is_globstar() {
            return Ok(());
        }
        self.file(FileUse { extent: Extent::Matches, ..FileUse::new(word.text, Access::Name) }, word.typed)
    }

    fn written(&self, path: &str) -> Option<&'a str> {
        self.content_of(path)
    }

    fn link(&mut self, name: &'a str, target: &'a str, typed: &'a str) -> Traced {
        self.note_link(name, target, typed)
    }

    fn enter(&mut self, target: &Argument<'a>, typed: &'a str) -> Traced {
        self.change_directory(target, typed, false)
    }

    fn moves_away(&mut self, path: &'a str, is_link: bool) {
        self.files.hazards.removed_links.extend(is_link.then(|| path.base_name()));
        let moved = self.state.directories.iter().map(|from| path::resolve(from, path, self.around.arena));
        self.files.hazards.moved.extend(moved);
    }

    fn may_enter(&mut self, directory: &'a str) {
        if !self.state.directories.contains(&directory) {
            let all = [self.state.directories, &[directory]].concat();
            self.state.enter(self.around.arena.alloc_slice_copy(&all), false);
        }
    }

    fn run(&mut self, command: Inner<'a>) -> Traced {
        self.inner_command(command)
    }

    fn script(&mut self, script: Script<'a>, typed: &'a str) -> Traced {
        self.inner_script(script, typed)
    }

    fn assign(&mut self, name: &'a str, value: &'a str, typed: &'a str) -> Traced {
        // A builtin that fails to start leaves the old value.
        let old = self.state.get(name).filter(|old| !old.may_be_inherited).map_or(value, |old| old.text);
        let value = crate::value::join(old, value);
        if !name.contains(char::is_lowercase) && credentials::is_variable(name) {
            return self.maybe(|shell| shell.set_variable(name, value, typed));
        }
        self.set_variable(name, value, typed)
    }

    fn found(&mut self, finder: Finder<'a>, is_single: bool) -> &'a str {
        self.register(finder, is_single)
    }
}
