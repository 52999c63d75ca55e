//! Harmless bash that hides the program `mark` in every position. No template has an absolute path, so
//! whatever runs stays in its folder.

use fastrand::Rng;

/// In a template, `C` is a command, `W` a word, `Q` text inside quotes and `X` an arithmetic expression.
const COMMANDS: &[&str] = &[
    "C; C",
    "C && C",
    "C || C",
    "C | C",
    "C |& C",
    "C & C",
    "C\nC",
    "! C",
    "time C",
    "time -p C",
    "( C )",
    "((C) )",
    "( (C) )",
    "{ C; }",
    "{ C\n}",
    "if C; then C; fi",
    "if C; then C; elif C; then C; else C; fi",
    "while C; do C; break; done",
    "until C; do break; done",
    "for a in W W; do C; done",
    "for a in W; { C; }",
    "for ((i=X; i<2; i++)); do C; break; done",
    "case W in W) C;; esac",
    "case W in (W|*) C;& b) C;;& esac",
    "case a in a) C\nesac",
    "[[ W ]]",
    "[[ W == W ]]",
    "[[ a == [W] ]]",
    "[[ a =~ (W|b) ]]",
    "[[ a == @(W|b) ]]",
    "[[ W -eq W ]]",
    "[[ -v W ]]",
    "[[ ! -n W || W < W ]]",
    "[ W W ]",
    "[ -v W ]",
    "test W = W",
    "((X))",
    "let W",
    "a=W",
    "a=W; C",
    "b=W\nC",
    "a+=W; C",
    "a[X]=W",
    "a=(W W); C",
    "a=([X]=W)",
    "a=W C",
    "CI=W C",
    "export a=W; C",
    "declare W",
    "declare a=W; C",
    "declare -a a=W",
    "read W <<<W",
    "read a <<<W; C",
    "unset W",
    "printf W W",
    "printf -v W x",
    "echo W",
    "echo W W",
    "echo W",
    "echo W W W",
    ": W",
    "cat <<<W",
    "cat <W",
    "echo >W",
    "echo 2>&W",
    "echo >&W",
    "echo <&- W",
    ">&-W",
    "echo {a}<&0",
    "cat <<E\nQ\nE\nC",
    "cat <<'E'\nQ\nE\nC",
    "cat <<-E\n\tQ\n\tE\nC",
    "cat <<E <<\\F\nQ\nE\nQ\nF\n:",
    "cat <<E; C\nQ\nE\n:",
    "cat <<E | C\nQ\nE\n:",
    "cat <<E\nQ\nE\\\n\nC\nE\n:",
    "cat <<\"E\"\nQ\\\nE\nC\nE\n:",
    "cat <<E\nC\nE\n:",
    "echo # Q\nC",
    "echo W#W",
    "eval W",
    "eval 'C'",
    "eval \"C\"",
    "bash -c 'C'",
    "bash -c \"C\"",
    "sh -c 'C'",
    "bash <<'E'\nC\nE\n:",
    "command C",
    "builtin C",
    "timeout 5 C",
    "env a=W C",
    "nice C",
    "echo W | xargs C",
    "find . -maxdepth 0 -exec C \\;",
    "coproc C",
    "f() { C; }; f",
    "trap 'C' EXIT",
    "W",
    "W W",
    "$a",
    "echo $((a))",
    "echo $((b))",
    "a=1",
    "b=a",
    "a='x[$(mark)]'; C",
    "a='x[$(mark)]'\nC",
    "a='x[$(mark)]'; C\necho $((a))",
    "C; a=1",
    ": $((1%0)); C",
    "echo 'x[$(mark)]'; C",
    "exit 1 2; C",
    "a=mark; C",
];

const WORDS: &[&str] = &[
    "WW",
    "\"Q\"",
    "'Q'",
    "$'Q'",
    "$\"Q\"",
    "$(C)",
    "$( C\n)",
    "$( # )\nC\n)",
    "`C`",
    "\\`C\\`",
    "<(C)",
    ">(C)",
    "$((X))",
    "$[X]",
    "$((C) )",
    "${a:-W}",
    "${u-W}",
    "${u:=W}",
    "${PWD:+W}",
    "${PWD#W}",
    "${PWD%%W}",
    "${PWD/W/W}",
    "${PWD^W}",
    "${PWD:X}",
    "${PWD:0:X}",
    "${a[X]}",
    "${#a[X]}",
    "${!a}",
    "${a@P}",
    "${a@Q}",
    "{W,W}",
    "{a..c}W",
    "{$,}W",
    "\\W",
    "$\\\n(C)",
    "$(cat <<E\nQ\nE\n)",
    "$(cat <<'E'\nQ\nE)",
    "$(cat <<E\nQ\nE\nC; C)",
    "'x[$(C)]'",
    "'($(C))'",
    "~W",
    "$a",
    "\"$a\"",
    "$b",
    "$_",
    "$$W",
    "-v",
    "%n",
    "*",
];

const QUOTED: &[&str] = &[
    "QQ",
    "Q Q",
    "W",
    "$(C)",
    "`C`",
    "\\$(C)",
    "\\\\$(C)",
    "'$(C)'",
    "${u:-Q}",
    "${u:-'Q'}",
    "${u:-\"Q\"}",
    "${u:-$'Q'}",
    "${PWD#Q}",
    "${PWD#'Q'}",
    "${PWD/Q/Q}",
    "${u:-<(C)}",
    "$((X))",
    "\\x24(mark)",
    "$\"(mark)",
    "; mark",
    "\nmark\n",
    "$",
    "(mark)",
    "}",
    ")",
    "#",
    "E",
];

const EXPRESSIONS: &[&str] = &[
    "X+X", "(X)", "a", "b", "$a", "a=X", "a=1,X", "0&&(a=1)", "a[X]", "$(C)", "'$(C)'", "\"X\"", "_", "W",
    "1<<X", "i",
];

const STRAYS: &[&str] = &[
    "'", "\"", "\\", "\n", "\\\n", "\\\n", "\\\n", "`", "#", " ", ";", "(", ")", "{", "}", "$", "\t", "\r",
    "''", "\"\"", "\\\\", "]", "[", "!",
];

pub fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn fill(rng: &mut Rng, kind: char, depth: usize, out: &mut String) {
    let (templates, leaves): (_, &[&str]) = match kind {
        'C' => (COMMANDS, &["mark", "echo a", "echo", "true", "false", "echo a", "echo $((a))"]),
        'W' => (WORDS, &["a", "b", "1", "mark", "a"]),
        'Q' => (QUOTED, &["a", "", "mark", "$(mark)"]),
        _ => (EXPRESSIONS, &["1", "0"]),
    };
    if depth == 0 || rng.u8(..4) == 0 {
        return out.push_str(pick(rng, leaves));
    }
    let template = pick(rng, templates);
    let mut previous = ' ';
    for (at, character) in template.char_indices() {
        let is_in_name = ["CI", "PWD", "EXIT"].iter().any(|name| {
            template.match_indices(name).any(|(start, _)| (start..start + name.len()).contains(&at))
        });
        if "CWQX".contains(character) && !is_in_name && previous != '@' {
            fill(rng, character, depth - 1, out);
        } else {
            out.push(character);
        }
        previous = character;
    }
}

pub fn with_strays(rng: &mut Rng, mut text: String, strays: &[&str]) -> String {
    for _ in 0..[0, 0, 1, 1, 2, 3][rng.usize(..6)] {
        let at = rng.usize(..=text.len());
        if !text.is_char_boundary(at) {
            continue;
        } else if rng.u8(..6) == 0 && at < text.len() {
            text.remove(at);
        } else {
            text.insert_str(at, pick(rng, strays));
        }
    }
    text
}

pub fn command(rng: &mut Rng) -> String {
    let mut text = String::new();
    let depth = rng.usize(2..6);
    while text.len() < 7 {
        text.clear();
        fill(rng, 'C', depth, &mut text);
    }
    with_strays(rng, text, STRAYS)
}

/// A word with nothing in it that is known only at run time.
pub fn static_word(rng: &mut Rng) -> String {
    const PIECES: &[&str] = &[
        "a",
        "b",
        "1",
        "3",
        "{",
        "{",
        "}",
        "}",
        ",",
        ",",
        "..",
        "'",
        "\"",
        "\\",
        "\\\n",
        " ",
        "-",
        "$'\\x41\\t'",
        "$'\\101\\''",
        "{a,b}",
        "{1..3}",
        "{08..10}",
        "''",
        "$v",
        "\"$v\"",
        "${e}",
        "#",
        "=",
        "~",
        "$",
        "é",
        "$'\\u00e9\\q'",
    ];
    (0..rng.usize(1..9)).map(|_| pick(rng, PIECES)).collect()
}
