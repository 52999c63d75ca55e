//! The syntax tree.

use std::cell::Cell;

#[derive(Clone, Copy, Debug)]
pub struct ReadError<'a> {
    pub cause: &'static str,
    pub place: &'a str,
    /// While looking for the first command: more text could have completed it.
    pub is_unfinished: bool,
}

pub type List<'a> = &'a [Pipeline<'a>];

#[derive(Clone, Copy)]
pub struct Pipeline<'a> {
    pub commands: &'a [Command<'a>],
    pub is_negated: bool,
    pub is_timed: bool,
    /// It has a `|&`.
    pub pipes_errors: bool,
    pub followed_by: Separator,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Separator {
    And,
    Or,
    Semicolon,
    Background,
    Line,
}

#[derive(Clone, Copy)]
pub struct Command<'a> {
    pub typed: &'a str,
    pub kind: CommandKind<'a>,
    pub redirects: &'a [Redirect<'a>],
}

#[derive(Clone, Copy)]
pub enum CommandKind<'a> {
    Simple {
        assignments: &'a [Assignment<'a>],
        words: &'a [Word<'a>],
    },
    Group(List<'a>),
    Subshell(List<'a>),
    /// Conditions and bodies in turn, then the `else` body if there is one.
    If(&'a [List<'a>]),
    While {
        condition: List<'a>,
        body: List<'a>,
    },
    For(&'a For<'a>),
    ArithmeticFor {
        header: &'a [Part<'a>],
        body: List<'a>,
    },
    Case {
        subject: &'a Word<'a>,
        arms: &'a [CaseArm<'a>],
    },
    Condition(&'a [Test<'a>]),
    Arithmetic(&'a [Part<'a>]),
    Function(&'a Command<'a>),
    Coprocess {
        name: &'a str,
        body: &'a Command<'a>,
    },
}

#[derive(Clone, Copy)]
pub struct For<'a> {
    pub name: &'a str,
    /// `None` loops over the positional parameters.
    pub words: Option<&'a [Word<'a>]>,
    pub body: List<'a>,
    pub is_select: bool,
}

#[derive(Clone, Copy)]
pub struct CaseArm<'a> {
    pub patterns: &'a [Word<'a>],
    pub body: List<'a>,
}

/// One test inside `[[ ]]`.
#[derive(Clone, Copy)]
pub struct Test<'a> {
    pub operator: &'a str,
    pub operands: &'a [Word<'a>],
}

#[derive(Clone, Copy)]
pub struct Assignment<'a> {
    pub typed: &'a str,
    pub name: &'a str,
    pub subscript: Option<&'a [Part<'a>]>,
    pub appends: bool,
    pub value: Word<'a>,
}

#[derive(Clone, Copy)]
pub struct Redirect<'a> {
    pub typed: &'a str,
    /// The variable of `{name}>file`.
    pub variable: Option<&'a str>,
    pub kind: RedirectKind<'a>,
    pub target: Word<'a>,
}

#[derive(Clone, Copy)]
pub enum RedirectKind<'a> {
    Read,
    Write,
    /// `>&`, which copies a descriptor or writes a file.
    CopyOutput,
    CopyInput,
    HereString,
    /// The body follows the line, so it is filled in later.
    HereDocument(&'a Cell<&'a [Part<'a>]>),
}

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub typed: &'a str,
    pub form: Form<'a>,
}

#[derive(Clone, Copy)]
pub enum Form<'a> {
    /// Unquoted text that no expansion changes.
    Plain(&'a str),
    /// One quoted string with nothing to expand.
    Quoted(&'a str),
    Parts(&'a [Part<'a>]),
}

impl<'a> Word<'a> {
    /// The word's text, if nothing in it is quoted or substituted.
    pub fn unquoted(&self) -> Option<&'a str> {
        match self.form {
            Form::Plain(text) | Form::Parts(&[Part::Unquoted(text)]) => Some(text),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Part<'a> {
    Unquoted(&'a str),
    Quoted(&'a str),
    Parameter {
        parameter: &'a Parameter<'a>,
        is_quoted: bool,
    },
    Command {
        list: List<'a>,
        is_quoted: bool,
    },
    Process(List<'a>),
    Arithmetic(&'a [Part<'a>]),
    /// The elements of `name=(...)`.
    Array(&'a [Element<'a>]),
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    pub subscript: Option<&'a [Part<'a>]>,
    pub value: Word<'a>,
}

#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    pub typed: &'a str,
    pub name: &'a str,
    pub is_indirect: bool,
    pub subscript: Option<&'a [Part<'a>]>,
    pub operation: Operation<'a>,
}

#[derive(Clone, Copy)]
pub enum Operation<'a> {
    Value,
    Length,
    /// `${x:-word}`, or with `assigns`, `${x:=word}`.
    Default {
        word: &'a [Part<'a>],
        assigns: bool,
    },
    /// `${x:offset:length}`
    Slice(&'a [Part<'a>]),
    /// `${x@P}`
    Prompt,
    /// Any other change to the value, with its operator and the word that it takes.
    Edit(Edit, &'a [Part<'a>]),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edit {
    /// `${x:+word}`
    Alternative,
    /// `${x:?message}`
    Required,
    Other,
}
