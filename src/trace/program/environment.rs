//! What a variable means to the program that gets it.

use super::approval::fault_of;
use super::scripts::access_of_tasks;
use super::{Process, Script, Shell, Site, fetch, parse};
use crate::action::{Access, Approval, Effect, FileUse, Layer, Run};
use crate::paths::glob::{self, Glob};
use crate::paths::path;
use crate::programs::variables::{Influence, influence, steers_shell};
use crate::programs::{Call, Language, Risk, Role, Row, Tier, Use, tasks};
use crate::text::Slices;
use crate::trace::Traced;
use crate::value::{Argument, hole};
use crate::web::{self, Location};

/// Where installers put their programs in a home folder.
const TOOLCHAINS: &str = "/.cargo/bin /.local/bin /go /go/bin /.dotnet /.dotnet/tools /.bun/bin /.deno/bin /.volta/bin \
    /.pyenv/bin /.pyenv/shims /.rbenv/bin /.rbenv/shims /.asdf/shims /.composer/vendor/bin";

/// A Makefile runs what these hold.
const PROGRAM_VARIABLES: &str =
    "PYTHON PYTHON3 PYTEST PIP NODE NPM NPX PNPM YARN GO RUBY PHP JAVA MVN DOCKER SUDO RUNNER";

/// Variables that every task of a build is given, and whose paths none removes.
const NO_OUTPUTS: &str = "*_HOME *ROOT *PREFIX *URL *SDK* *VERSION* *SHA *COMMIT DEBUG* TEST TESTS KDIR KERNEL*DIR \
    NVM_DIR CUDA* CROSS_COMPILE *INCLUDE* *_CONFIG *_BIN";

/// These name a credential that the project's code loads.
const FOR_CREDENTIALS: &str = "*ENV* *KEY* *CONFIG* *CERT* *CRED* *SECRET*";

const OPERATORS: [char; 6] = [';', '|', '&', '`', '>', '\n'];

/// What a program's row says about a variable.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Interest {
    Ignores,
    MayUse,
    Obeys,
}

fn interest(program: &Layer, name: &str) -> Interest {
    let is_system = !crate::programs::system_name(program.name()).contains('/');
    let is_script = program.calls.iter().any(|call| call.has(Role::ProgramFile) || call.has(Role::Module));
    match program.calls.iter().rfind(|call| call.row.lists_variables).filter(|_| is_system && !is_script) {
        Some(call) if glob::lists(call.row.variables, name) => Interest::Obeys,
        Some(_) => Interest::Ignores,
        None => Interest::MayUse,
    }
}

/// Which switch approves giving a variable to these programs. Without any, it stays for whatever runs later.
pub fn variable_approval(name: &str, value: &str, programs: &[Layer], site: &Site) -> Tier {
    let influence = influence(name, value);
    let interest = programs.iter().map(|program| interest(program, name)).max().unwrap_or(Interest::MayUse);
    let is_routine = match influence {
        Influence::Harmless => return Tier::Free,
        Influence::Evaluated => false,
        _ if interest == Interest::Ignores && !steers_shell(name, influence) => return Tier::Free,
        Influence::Unknown => {
            let is_command = value.contains(OPERATORS)
                && (name.ends_with("FLAGS") || is_pasted(programs) && !value.holds("://"));
            let is_program = glob::lists(PROGRAM_VARIABLES, name);
            interest != Interest::Obeys
                && !is_command
                && (!is_program || is_usual_program(value, site))
                && !may_run_code(value, site)
        }
        Influence::SearchPath => value.split(':').all(|folder| is_trusted_folder(folder, site)),
        Influence::Options(program) => are_routine_options(program, value, site),
        Influence::Task => !hole::within(value) && !tasks::is_outward(value),
        Influence::Output => !may_run_code(value, site),
        Influence::SteersShell | Influence::LoadsCode | Influence::Command | Influence::Proxy => false,
    };
    if is_routine { Tier::Coding } else { Tier::Pattern }
}

/// Whether one of the programs runs recipes, into which it may paste any variable.
fn is_pasted(programs: &[Layer]) -> bool {
    programs.iter().any(|program| program.row().operands == [Role::Task])
}

/// Whether make, or the shell of a recipe, would expand something in the value.
fn has_expansion(value: &str) -> bool {
    ["$(", "${", "$$"].iter().any(|start| value.holds(start))
}

/// Make expands a variable's value, and puts it into a command or runs it as one.
fn may_run_code(value: &str, site: &Site) -> bool {
    has_expansion(value)
        || value.split(OPERATORS).skip(1).any(starts_with_program)
        || is_harmful_command(value, site)
}

pub(super) fn is_harmful_command(value: &str, site: &Site) -> bool {
    let is_harmful = |call: &Call| {
        call.row.tier == Tier::Pattern && fault_of(call).is_some()
            || call.row.language == Language::General && call.has(Role::Code)
            || [Role::Remove, Role::Destroys].into_iter().any(|role| call.has(role))
    };
    starts_with_program(value)
        && parse(words_of(value, site), site).layer.calls.last().is_some_and(is_harmful)
}

/// The words of a value, without what it has inherited.
fn words_of<'a>(value: &str, site: &Site<'a>) -> &'a [Argument<'a>] {
    let given = site.around.concat(&[value]).split_ascii_whitespace();
    let mut words = site.around.list();
    words.extend(given.filter(|word| *word != hole::text::INHERITED).map(|word| Argument::new(word, word)));
    words.into_bump_slice()
}

fn is_trusted_folder(folder: &str, site: &Site) -> bool {
    let is_system = ["/usr/", "/bin", "/opt/"].iter().any(|start| folder.starts_with(start))
        && !folder.holds("..")
        && !folder.starts_with(site.around.home);
    let is_toolchain = folder.strip_prefix(site.around.home).is_some_and(|own| TOOLCHAINS.lists(own));
    folder == hole::text::INHERITED
        || is_system && !hole::within(folder)
        || is_toolchain
        || site.is_in_project(folder)
}

fn is_usual_program(value: &str, site: &Site) -> bool {
    let program = value.split_ascii_whitespace().next().unwrap_or_default();
    match program.rsplit_once('/') {
        Some((folder, _)) => is_trusted_folder(folder, site) || folder.ends_with("/bin"),
        None => {
            Row::find(program).is_none_or(|row| row.risk != Risk::Elevates && row.alone != Some(Role::Secret))
        }
    }
}

fn are_routine_options(program: &str, value: &str, site: &Site) -> bool {
    let mut names = program.split(' ');
    let first = names.next().and_then(Row::find);
    let Some(row) =
        names.try_fold(first.unwrap_or(Row::unknown()), |row, name| Some(row.subcommand(name)?.row))
    else {
        return false;
    };
    let call = Call::new(row, words_of(value, site), 0, &[], site.around.arena);
    let is_routine = |one: &Use| match one.role {
        _ if one.start == one.end => true,
        Role::Text | Role::Name | Role::Coding => true,
        Role::Mention if one.value.text.starts_with('/') => is_trusted_folder(one.value.text, site),
        Role::Mention | Role::Read | Role::Project => site.is_in_project(one.value.text),
        _ => false,
    };
    call.is_understood()
        && !value.contains(['\'', '"', '\\', '$', '*', '?', '['])
        && !tasks::has_shell_syntax(value)
        && call.uses.iter().all(is_routine)
}

/// What the value itself makes a program run, fetch or write.
pub fn variable_effects<'a: 'r, 'r>(
    shell: &mut dyn Shell<'a, 'r>,
    name: &str,
    value: &'a str,
    programs: &[Layer],
    typed: &'a str,
) -> Traced {
    let is_obeyed = || programs.iter().any(|program| interest(program, name) == Interest::Obeys);
    match influence(name, value) {
        Influence::Evaluated => shell.sink().hidden(typed, "bash would evaluate that variable"),
        Influence::Output => {
            let is_folder = !glob::lists("*FILE *_LOG *_LOG_PATH *_WARNINGS *OUTPUT GIT_TRACE*", name);
            let cleans =
                |word: &Argument| !word.text.has(b'=') && tasks::access_of(word.text) == Some(Access::Remove);
            let words = programs.iter().flat_map(|program| program.words.iter().skip(1).take(4));
            let is_removed = is_folder && name != "TMPDIR" && { words }.any(cleans);
            let access = if is_removed { Access::Remove } else { Access::Write };
            let is_folder = is_folder && !path::has_extension(value.base_name());
            let file = FileUse { is_folder, ..FileUse::new(value, access) };
            shell.file(file, typed)?;
            let site = shell.site();
            let runs_task =
                programs.iter().flat_map(|program| program.calls).any(|call| call.has(Role::Task));
            let others = if runs_task { site.in_packages_above(value) } else { Vec::new() };
            let mut words = pasted_words(value, &site).filter(|word| *word != value).chain(others);
            words.try_for_each(|path| shell.file(FileUse { path, ..file }, typed))
        }
        Influence::Proxy => match web::location(value, false, false) {
            Location::Url(url) => {
                let url = shell.site().around.concat(&[&url]);
                fetch(shell.sink(), url, typed, None, false).map(drop)
            }
            Location::Path | Location::Helper => Ok(()),
        },
        Influence::Command => shell.script(Script::screened(value), typed),
        Influence::Unknown | Influence::LoadsCode if is_obeyed() => {
            shell.script(Script::screened(value), typed)
        }
        // A Makefile or a script may run a variable that holds a program with its arguments.
        Influence::Unknown
            if starts_with_program(value)
                && !programs.iter().all(|program| program.row().is_fully_known()) =>
        {
            shell.script(Script::screened(value), typed)
        }
        Influence::Unknown => {
            let is_only_read = || {
                Row::find(value.base_name()).is_some()
                    || glob::lists(NO_OUTPUTS, name)
                    || value == "/dev/null"
            };
            let of_tasks = access_of_tasks(programs, shell.site().around.budget).filter(|_| !is_only_read());
            let may_be_shown = is_pasted(programs) && !glob::lists(FOR_CREDENTIALS, name);
            let (site, mut option) = (shell.site(), "");
            pasted_words(value, &site).try_for_each(|word| {
                let before = std::mem::replace(&mut option, word);
                let (option, path) = word.cut(b'=').unwrap_or((before, word));
                match tasks::access_of_option(option).or(of_tasks).filter(|_| site.takes_for_path(path)) {
                    Some(access) => {
                        let others =
                            if of_tasks.is_some() { site.in_packages_above(path) } else { Vec::new() };
                        [path]
                            .into_iter()
                            .chain(others)
                            .try_for_each(|path| shell.file(FileUse::new(path, access), typed))
                    }
                    None if may_be_shown && !hole::has(path, hole::is_unbounded) => {
                        shell.file(FileUse::new(path, Access::Mention), typed)
                    }
                    None => Ok(()),
                }
            })
        }
        Influence::Options(_) => value
            .split([' ', '\t', '\n', '='])
            .filter(|word| word.has(b'.'))
            .try_for_each(|word| shell.file(FileUse::new(word, Access::Mention), typed)),
        _ => Ok(()),
    }
}

/// A Makefile seldom puts a variable in quotes, so a shell splits and expands its value again.
fn pasted_words<'a>(value: &'a str, site: &Site<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let around = site.around;
    value.split_ascii_whitespace().map(move |word| match word.strip_prefix('~') {
        Some(rest) => around.concat(&[around.home, if rest.starts_with('/') { "" } else { "/../" }, rest]),
        None if word.contains(['*', '?']) => around.concat(&[&Glob::new(word).to_value()]),
        None => word,
    })
}

pub(super) fn starts_with_program(value: &str) -> bool {
    value.trim_start().split_once(' ').is_some_and(|(name, _)| Row::find(name.base_name()).is_some())
}

impl<'a: 'r, 'r> Process<'a, 'r, '_> {
    /// A `NAME=value` among the arguments, as `make` takes them.
    pub(super) fn assignment(&mut self, one: &Use<'a>, typed: &'a str) -> Traced {
        let (name, value) = one.value.text.split_once('=').unwrap_or((one.value.text, ""));
        let (name, value) = (name.trim_ascii(), value.trim_ascii_start());
        let program = self.layers.get(self.layer..=self.layer).unwrap_or_default();
        // Make puts the value into its recipes, and runs the value of `NAME!=value` at once.
        let is_code = name.ends_with('!')
            || value.contains(['`', ';', '|', '&', '>', hole::ANY])
            || has_expansion(value);
        let name = name.trim_start_matches('.').trim_end_matches([':', '+', '?', '!', ' ', '\t']);
        let tier = match variable_approval(name, value, program, &self.shell.site()) {
            _ if is_code || hole::within(name) || name.contains([' ', '\t']) || name.holds("SHELL") => {
                Tier::Pattern
            }
            // An argument that is not known to do harm is approved with its program.
            Tier::Free | Tier::Coding => Tier::Free,
            tier => tier,
        };
        if is_code {
            self.screen(value, typed)?;
        }
        variable_effects(self.shell, name, value, program, typed)?;
        if tier == Tier::Free {
            return Ok(());
        }
        let written_out = Some((self.call.offset + one.start, name));
        let approval = self.around.arena.alloc(Approval { written_out, ..Approval::of(tier) });
        let run = Run { approval, ..self.own_run() };
        self.shell.sink().emit(Effect::Run(run), typed)
    }
}
