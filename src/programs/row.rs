//! The vocabulary of the table.

/// What an operand, an option or an option's value is to its program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// No file and no code.
    Text,
    /// A file whose content is not shown.
    Name,
    Read,
    /// A glob that picks files to read.
    Filter,
    /// A path, or git's `REV:PATH`.
    Revision,
    /// Perhaps a file: a word of a program that the table does not know well.
    Mention,
    /// A file written on the side, which follows the write valves.
    Write,
    /// A file written by a program whose whole job is writing.
    Change,
    /// The same, with everything under it.
    Remove,
    /// Where the program works.
    Directory,
    Url,
    /// A git remote: a URL, `host:path`, a path or a name.
    Remote,
    /// Data in which `@file` or `name=@file` reads a file.
    Upload,
    /// Runs code, so a pattern must spell the option out.
    Runs,
    /// Runs code that cannot be seen.
    Hides,
    /// Changes something, so the command is not read-only.
    Acts,
    /// The same, and what it removes cannot be brought back.
    Destroys,
    /// The program's script or pattern. As the first operand, it is skipped if an option gave one.
    Code,
    /// A file that holds the script or the patterns.
    CodeFile,
    /// Says that no operand is a script or pattern.
    NoCode,
    /// Makes the file operands be written too. Its value is a suffix for backups.
    InPlace,
    /// Makes the operands mere text.
    Lists,
    /// Writes a file that the program names itself, in the working directory.
    Saves,
    /// Deletes what `find` finds.
    Deletes,
    /// Starts a command that ends at `;` or `{} +`.
    Executes,
    /// The same, in the directory of each file.
    ExecutesThere,
    /// The text that `xargs` replaces.
    Placeholder,
    /// Makes the first operand a shell script, as `bash -c` does.
    TakesScript,
    /// A shell script.
    Script,
    /// A file for a shell to run.
    ScriptFile,
    /// The name of a `set -o` option.
    ShellOption,
    /// This word and the rest are another command.
    Command,
    /// The same, after any `NAME=value` words.
    CommandWithVariables,
    /// The same, with the words of its input added.
    CommandWithInput,
    /// This word and the rest are joined into a shell script.
    JoinedScript,
    /// Picks the row "program subcommand" for the words that follow.
    Subcommand,
    /// The name of a variable that gets a value.
    Variable,
    /// The name of a variable whose value is shown.
    ShownVariable,
    /// Shows the whole environment.
    Dumps,
    /// Runs a script from its input.
    RunsInput,
    /// An operand of `date`, which sets the clock unless it is a `+FORMAT`.
    DateFormat,
    /// The dashless flags of `ps`, in which `e` shows environments.
    ProcessFlags,
    /// The name of a setting to show. A word without a dot is a verb instead.
    Setting,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// Options anywhere, clustered or abbreviated, as with GNU `getopt_long`.
    Getopt,
    /// The same, up to the first operand.
    OptionsFirst,
    /// Each option is a whole word, as with `find`.
    Words,
    /// The first word is a cluster even without a dash, as with `tar`.
    Bundled,
    /// No word is an option.
    Operands,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Patterns,
    Sed,
    Awk,
    Jq,
    Bash,
    Sh,
    /// A shell whose syntax the reader does not know.
    OtherShell,
    /// Python, JavaScript and their like.
    General,
}

/// Why a pattern for the program grants more than it seems to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Risk {
    None,
    Deletes,
    Elevates,
    /// It fetches code and runs it.
    Downloads,
    /// It runs whatever its arguments say.
    RunsAnything,
    /// It runs the project's own scripts.
    RunsProject,
}

/// What one program, or several that behave alike, do with their arguments.
#[derive(Clone, Copy)]
pub struct Row {
    /// Separated by spaces. A subcommand is `git/log`.
    pub names: &'static str,
    /// Spellings separated by spaces. `-o=` takes a value, `-o==` two, and `-o?` one only if it is attached.
    pub options: &'static [(Role, &'static str)],
    /// In order. The last one repeats.
    pub operands: &'static [Role],
    /// For the last of several operands.
    pub last: Option<Role>,
    /// What it does with no operands.
    pub alone: Option<Role>,
    pub syntax: Syntax,
    pub language: Language,
    pub risk: Risk,
    /// Global options that a pattern does not see.
    pub unseen: &'static str,
    /// `ALLOW_READ_ONLY_SHELL` approves it, unless an argument's role says that it does more.
    pub is_read_only: bool,
    /// As a wrapper, it needs no approval of its own.
    pub is_transparent: bool,
    /// It approves what it runs: only deny and ask lists look at that.
    pub vouches: bool,
    /// Every option is listed, so another one is not understood.
    pub is_closed: bool,
    /// What it prints comes from the disk or its input, and not from its arguments.
    pub reports: bool,
    /// It changes the shell itself, which the tracer follows.
    pub is_builtin: bool,
}

pub const fn program(names: &'static str) -> Row {
    Row {
        names,
        options: &[],
        operands: &[Role::Mention],
        last: None,
        alone: None,
        syntax: Syntax::Getopt,
        language: Language::Patterns,
        risk: Risk::None,
        unseen: "",
        is_read_only: false,
        is_transparent: false,
        vouches: false,
        is_closed: false,
        reports: false,
        is_builtin: false,
    }
}

/// A read-only program.
pub const fn reader(names: &'static str, operands: &'static [Role]) -> Row {
    Row { operands, is_read_only: true, ..program(names) }
}

/// A program that runs another. All of its options must be listed, to tell where that one starts.
pub const fn wrapper(names: &'static str, operands: &'static [Role]) -> Row {
    Row { operands, syntax: Syntax::OptionsFirst, is_closed: true, ..program(names) }
}

/// A program with subcommands.
pub const fn suite(names: &'static str) -> Row {
    Row { operands: &[Role::Subcommand], syntax: Syntax::OptionsFirst, ..program(names) }
}

impl Row {
    pub const fn options(self, options: &'static [(Role, &'static str)]) -> Self {
        Self { options, ..self }
    }
    pub const fn operands(self, operands: &'static [Role]) -> Self {
        Self { operands, ..self }
    }
    pub const fn last(self, role: Role) -> Self {
        Self { last: Some(role), ..self }
    }
    pub const fn alone(self, role: Role) -> Self {
        Self { alone: Some(role), ..self }
    }
    pub const fn syntax(self, syntax: Syntax) -> Self {
        Self { syntax, ..self }
    }
    pub const fn language(self, language: Language) -> Self {
        Self { language, ..self }
    }
    pub const fn risk(self, risk: Risk) -> Self {
        Self { risk, ..self }
    }
    pub const fn unseen(self, unseen: &'static str) -> Self {
        Self { unseen, ..self }
    }
    pub const fn read_only(self) -> Self {
        Self { is_read_only: true, ..self }
    }
    pub const fn transparent(self) -> Self {
        Self { is_transparent: true, is_read_only: true, reports: true, ..self }
    }
    pub const fn vouches(self) -> Self {
        Self { vouches: true, is_closed: false, ..self }
    }
    pub const fn closed(self) -> Self {
        Self { is_closed: true, ..self }
    }
    pub const fn reports(self) -> Self {
        Self { reports: true, ..self }
    }
    pub const fn builtin(self) -> Self {
        Self { is_builtin: true, ..self }
    }
}
