//! The words that rows of the table are made of. `docs/table.md` explains each.
//!
//! The build script reads this file too.

use serde::Deserialize;

/// What an operand, an option or an option's value is to its program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Text,
    Message,
    // Files
    Mention,
    Name,
    Read,
    Tree,
    Revision,
    Pathspec,
    Write,
    WriteOrStdout,
    Change,
    Folder,
    Remove,
    Destination,
    Link,
    Patch,
    Archive,
    InPlace,
    Saves,
    Directory,
    LastDirectory,
    TreeDirectory,
    AtTop,
    Project,
    Workplace,
    // The network
    Url,
    Remote,
    Upload,
    // What approves the command
    Task,
    Coding,
    Acts,
    Destroys,
    Runs,
    Hides,
    Secret,
    Settings,
    Remotes,
    // Code and other commands
    Code,
    CodeFile,
    Subcommand,
    Command,
    EnvCommand,
    InputCommand,
    Package,
    Module,
    ProgramFile,
    Script,
    JoinedScript,
    RunsInput,
    ShellOption,
    Executes,
    ExecutesThere,
    Deletes,
    Placeholder,
    // Variables
    Assignment,
    Variable,
    ShownVariable,
    // Walks
    Recursive,
    Include,
    Exclude,
    ExcludeDir,
    Glob,
    FileType,
    Hidden,
    NoIgnore,
    Follows,
    Depth,
    Unfiltered,
}

/// What approves a command, from the least that it can take to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tier {
    Free,
    ReadOnly,
    Coding,
    #[default]
    Pattern,
}

/// Why a pattern for the program grants more than it seems to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Risk {
    #[default]
    None,
    Deletes,
    Elevates,
    Downloads,
    Publishes,
    RunsAnything,
    RunsProject,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Syntax {
    #[default]
    Getopt,
    Words,
    Bundled,
    LateValues,
    Expression,
    None,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Language {
    #[default]
    Patterns,
    Sed,
    Awk,
    Jq,
    Bash,
    Sh,
    OtherShell,
    General,
}

/// How the approval of a program that runs a command relates to that command's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Wraps {
    #[default]
    Apart,
    Transparent,
    Covers,
    /// It covers a command that runs on another machine or in a container.
    Remote,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Walk {
    #[default]
    Plain,
    Grep,
    Ripgrep,
    List,
    Tree,
    Find,
    Tar,
    Zip,
    Inflate,
    GitIndex,
    GitHistory,
}

/// What git does with a revision that stands for a file's content or a folder, and not for a commit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Objects {
    #[default]
    Ignored,
    Walked,
    Shown,
    Dumped,
    Hashed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Prints {
    #[default]
    Text,
    Number,
    NumberedLines,
    FirstField,
    Word,
    Paths,
    Input,
    Arguments,
    Parent,
    BaseName,
    Directory,
    Top,
    Temp,
    Place,
    Nothing,
}

/// How one of bash's own commands changes the shell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Builtin {
    /// It changes nothing, but only bash has it.
    Inert,
    Test,
    Cd,
    Pushd,
    Popd,
    Export,
    Declare,
    Local,
    Readonly,
    Set,
    Shopt,
    Alias,
    Let,
    Printf,
    /// It sets variables to what its input holds.
    Read,
    /// It sets variables to anything else.
    Assign,
    Unset,
    Exit,
    /// It may skip what follows, as `break` does.
    Jump,
    Source,
    Eval,
    Trap,
    Exec,
}
