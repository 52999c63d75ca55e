//! Mistakes in a glob that restricts.

use super::{Check, Mistake, STRAY_QUOTE, inside_call, mistake};
use crate::text::Slices;

pub const CHECKS: &[Check] =
    &[comment, agent_rule, bracketed, regex, backslashes, variable, separators, stray_quote, lost_backslash];

/// Files that are not part of a longer name.
const WHOLE_NAMES: &str = "Makefile Dockerfile Jenkinsfile Gemfile Procfile LICENSE CODEOWNERS";

/// The most globs that one line's braces are written out to.
const MOST_CHOICES: usize = 64;

pub fn braces(line: &str) -> Option<Mistake> {
    let (before, rest) =
        line.split_once('{').filter(|(before, _)| !before.ends_with('$') && !before.starts_with('#'))?;
    let (choices, after) = rest.split_once('}')?;
    let (others, head) = before.rsplit_once(',').unwrap_or(("", before));
    let (tail, more) = after.split_once(',').unwrap_or((after, ""));
    let globs = choices.split(',').map(|choice| [head.trim_start(), choice.trim(), tail].concat());
    let items: Vec<String> =
        [others.into()].into_iter().chain(globs.take(MOST_CHOICES)).chain([more.trim().into()]).collect();
    let repair = if choices.matches(',').count() < MOST_CHOICES { items.join("\n") } else { String::new() };
    mistake("globs have no braces; list each name by itself", repair.trim())
}

fn stray_quote(glob: &str) -> Option<Mistake> {
    let rest = glob.strip_suffix(['"', '\'']).filter(|rest| !rest.contains(['"', '\'', '\\']))?;
    mistake(STRAY_QUOTE, rest)
}

fn comment(glob: &str) -> Option<Mistake> {
    if let Some(note) = glob.strip_prefix("// ") {
        return mistake("a comment starts with `#`", format!("# {note}"));
    }
    let in_parentheses = || glob.find("/ (").map(|at| glob.split_at(at + 1));
    let (rule, note) = [" #", "\t#", " // ", " -- "]
        .iter()
        .find_map(|mark| glob.split_once(mark))
        .or_else(in_parentheses)?;
    // A file may be named `issue #12`.
    (!note.starts_with(|first: char| first.is_ascii_digit()))
        .then(|| mistake("it ends in a comment, which would have to match too", rule.trim_end()))?
}

fn agent_rule(glob: &str) -> Option<Mistake> {
    let rule = inside_call(glob, "read edit write glob grep")?;
    mistake(
        "it is another agent's kind of rule, and an item here is a glob",
        rule.strip_prefix('/').filter(|rest| rest.starts_with('/')).unwrap_or(rule),
    )
}

fn bracketed(glob: &str) -> Option<Mistake> {
    let name = glob
        .strip_prefix('[')?
        .strip_suffix(']')
        .filter(|name| name.len() > 3 && !name.contains(['[', '-']))?;
    mistake("brackets match one character", name)
}

fn regex(glob: &str) -> Option<Mistake> {
    let has_dot_star = glob.len() > 2
        && (glob.starts_with(".*/")
            || glob.starts_with(".*") && glob.len() > 4 && glob.ends_with(".*") && glob.byte(2) != b'.');
    let is_regex = glob.starts_with('^')
        || glob.ends_with('$') && !glob.ends_with("\\$")
        || glob.contains('|') && glob.contains('(')
        || [".*\\.", ".+", "(?", "\\d+", "\\w+", "\\w*", "[^/]"].iter().any(|mark| glob.contains(mark))
        || has_dot_star;
    is_regex.then_some(())?;
    let text = glob.trim_start_matches('^').trim_end_matches('$');
    let text = text.strip_prefix(".*/").map_or(text.into(), |rest| format!("**/{rest}"));
    let text = text
        .replace(".*", "*")
        .replace(".+", "*")
        .replace("[^/]*", "*")
        .replace("[^/]+", "*")
        .replace("\\.", ".");
    // A group becomes braces, which the next repair writes out.
    let text = if text.contains('|') {
        text.replace("(?:", "{").replace('(', "{").replace(')', "}").replace('|', ",")
    } else {
        text
    };
    mistake(
        "it is a regular expression, and an item here is a glob",
        if text.contains(['\\', '(']) { "" } else { &text },
    )
}

fn backslashes(glob: &str) -> Option<Mistake> {
    if crate::paths::windows::is_absolute(glob.trim_start_matches('!')) {
        return None;
    }
    let is_separator = glob.split('\\').skip(1).any(|after| {
        after.starts_with(char::is_alphanumeric) || after.starts_with("*.") || after.starts_with('_')
    }) || glob.ends_with('\\')
        || glob.ends_with("\\*")
        || glob.ends_with("\\**");
    is_separator.then(|| {
        mistake(
            "a backslash escapes the next character; separate folders with /",
            glob.replace("\\\\", "/").replace('\\', "/"),
        )
    })?
}

/// JSON and Python have made a tab of the `\t` in `data\temp`.
fn lost_backslash(glob: &str) -> Option<Mistake> {
    let escapes = [('\t', "/t"), ('\x07', "/a"), ('\x0b', "/v"), ('\x0c', "/f")];
    let repair = escapes.iter().fold(glob.to_owned(), |text, (control, meant)| text.replace(*control, meant));
    (repair != glob).then(|| {
        mistake("it holds a control character, which a backslash has made; separate folders with /", repair)
    })?
}

fn variable(glob: &str) -> Option<Mistake> {
    let (first, rest) = glob.split_once('/').unwrap_or((glob, ""));
    match first {
        "${HOME}" | "%USERPROFILE%" => {
            mistake("only `~/` can stand for the home folder", format!("~/{rest}"))
        }
        "$PWD" | "${PWD}" | "${workspaceFolder}" => {
            mistake("a glob has no variables; `./` is the workspace", format!("./{rest}"))
        }
        "file:" => mistake("it is a URL, and an item here is a glob", rest.after(1)),
        _ if first.len() > 2 && first.starts_with('%') && first.ends_with('%')
            || rest.split('/').any(|name| "$USER ${USER}".lists(name)) =>
        {
            let names: Vec<&str> = glob
                .split('/')
                .map(|name| {
                    if name.starts_with('%') {
                        "/**"
                    } else if name.starts_with('$') {
                        "*"
                    } else {
                        name
                    }
                })
                .collect();
            mistake("a glob has no variables", names.join("/"))
        }
        _ => None,
    }
}

/// Whether a space between these two words can only be meant to separate globs.
fn are_apart(left: &str, right: &str) -> bool {
    let has_extension = |word: &str| {
        word.base_name()
            .rsplit_once('.')
            .is_some_and(|(_, end)| end.starts_with(|first: char| first.is_alphabetic() || first == '*'))
    };
    let is_path = |word: &str| word.contains('/') || has_extension(word);
    let starts_path = right.starts_with(['/', '!'])
        || right.starts_with("~/")
        || right.starts_with("./")
        || right.starts_with("**/");
    !left.ends_with('\\')
        && (left.ends_with('/')
            || left.ends_with("/**")
            || starts_path
            || [left, right].iter().any(|word| WHOLE_NAMES.lists(word))
            || has_extension(left) && is_path(right)
            || right.starts_with('.') && has_extension(right))
}

fn separators(glob: &str) -> Option<Mistake> {
    let words: Vec<&str> = glob.split_whitespace().collect();
    let is_drive = glob.byte(1) == b':';
    let items = if glob.contains([';', '|'])
        || !is_drive && ["/:", ":/", ":~", ":*", ":."].iter().any(|mark| glob.contains(mark))
    {
        glob.split([';', '|', ':']).map(str::trim).collect()
    } else if words.iter().zip(words.iter().skip(1)).any(|(left, right)| are_apart(left, right)) {
        words
    } else {
        return None;
    };
    mistake(
        "only commas and line breaks separate globs; write `\\ ` for a space in a name",
        items.join("\n").trim(),
    )
}
