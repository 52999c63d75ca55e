//! Bash's own commands.

use crate::programs::row::{Language, Risk, Role::*, Row, Syntax::*, program, reader, wrapper};

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    reader("true false : test [", &[Text]).syntax(Operands).builtin().reports(),
    reader("cd pushd popd exit return break continue shift", &[Text]).syntax(Operands).builtin().reports(),
    reader("export", &[Text]).syntax(Operands).builtin(),
    program("set shopt declare typeset local readonly let alias").operands(&[Text]).syntax(Operands).builtin(),
    reader("echo", &[Text]).syntax(Operands),
    reader("printf", &[Text]).syntax(OptionsFirst).builtin().options(&[(Variable, "-v=")]),
    reader("pwd dirs type help times", &[Text]).reports(),
    reader("read", &[Variable]).syntax(OptionsFirst).closed().builtin().options(&[
        (Text, "-r -s -d= -n= -N= -p= -t= -u= -i="), (Variable, "-a="), (Hides, "-e"),
    ]),
    reader("mapfile readarray", &[Variable]).syntax(OptionsFirst).closed().builtin().options(&[
        (Text, "-t -d= -n= -O= -s= -u= -c="), (Hides, "-C="),
    ]),
    reader("unset", &[Variable]).syntax(OptionsFirst).closed().builtin().options(&[(Text, "-v -f -n")]),
    reader("wait", &[Text]).syntax(OptionsFirst).builtin().options(&[(Variable, "-p=")]),
    reader("jobs", &[Text]).options(&[(Hides, "-x")]),
    program("getopts").operands(&[Text, Variable, Text]).syntax(OptionsFirst).builtin(),
    program("hash").operands(&[Text]).options(&[(Hides, "-p=")]),
    program("enable fc bind complete compgen").operands(&[Hides]).syntax(Operands),
    program("history").operands(&[Mention]).options(&[(Hides, "-r -n -s -p"), (InPlace, "-w -a")]),
    program("source .").operands(&[ScriptFile, Mention]).syntax(OptionsFirst).builtin().risk(Risk::RunsAnything),
    wrapper("eval", &[JoinedScript]).language(Language::Bash).builtin(),
    wrapper("trap", &[Script, Text]).language(Language::Bash).builtin().options(&[(Lists, "-l -p")]),
    wrapper("command", &[Command]).transparent().options(&[(Text, "-p"), (Lists, "-v -V")]),
    wrapper("builtin", &[Command]),
    wrapper("exec", &[Command]).options(&[(Text, "-c -l"), (Hides, "-a=")]),
];
