//! Mistakes in any pattern, whatever it is matched against.

use super::{Check, Mistake, STRAY_QUOTE, mistake};
use crate::pattern::Pattern;
use crate::text::Slices;

pub const CHECKS: &[Check] = &[
    comment,
    slashes,
    negation,
    doubled_backslash,
    written_line_break,
    other_dialect,
    stray_quote,
    choice_in_brackets,
];

/// The line with `_` for each byte that is escaped punctuation, in a class or in a count. What is left is
/// what the line says at its own level, at the same offsets.
pub fn outline(line: &str) -> String {
    let (mut out, mut class_start, mut is_escaped, mut is_count) = (String::new(), None, false, false);
    for (at, character) in line.char_indices() {
        let was_escaped = std::mem::replace(&mut is_escaped, false);
        let is_hidden = match character {
            _ if was_escaped => class_start.is_some() || !character.is_ascii_alphanumeric(),
            '\\' => {
                is_escaped = true;
                class_start.is_some()
            }
            ']' if class_start.is_some_and(|start| at > start) => class_start.take().is_none(),
            _ if class_start.is_some() => true,
            '[' => {
                class_start = Some(at + 1 + usize::from(line.byte(at + 1) == b'^'));
                false
            }
            _ => is_count && character == ',',
        };
        is_count = character == '{' || is_count && character.is_ascii_digit();
        if is_hidden {
            out.extend(std::iter::repeat_n('_', character.len_utf8()))
        } else {
            out.push(character)
        }
    }
    out
}

/// The line with a replacement for each `from` at its own level that `is_wanted`, given the outline around it.
pub fn replacing(line: &str, from: &str, to: &str, is_wanted: &dyn Fn(&str, &str) -> bool) -> Option<String> {
    let (outline, mut out, mut done) = (outline(line), String::new(), 0);
    for (at, _) in outline.match_indices(from) {
        if is_wanted(outline.before(at), outline.after(at + from.len())) {
            out.extend([line.between(done, at), to]);
            done = at + from.len();
        }
    }
    (done > 0).then(|| out + line.after(done))
}

/// The line, split at each `|` outside a group.
pub fn alternatives(line: &str) -> Vec<&str> {
    let (mut found, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, byte) in outline(line).bytes().enumerate() {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        if byte == b'|' && depth == 0 {
            found.push(line.between(std::mem::replace(&mut start, at + 1), at));
        }
    }
    found.push(line.after(start));
    found
}

/// A list's items as lines, or inside a group as alternatives.
pub fn separated(line: &str, separator: &str, is_wanted: &dyn Fn(&str, &str) -> bool) -> Option<String> {
    let lines = replacing(line, separator, "\n", is_wanted)?;
    let items: Vec<&str> = lines.lines().map(str::trim).filter(|item| !item.is_empty()).collect();
    let joined = items.join(if outline(line).contains(['(', '{']) { "|" } else { "\n" });
    let opened = replacing(&joined, "{", "(", &|_, after| after.starts_with(char::is_alphabetic));
    Some(opened.map_or(joined, |opened| opened.replace('}', ")")))
}

fn comment(line: &str) -> Option<Mistake> {
    let outline = outline(line);
    let (rule, note) =
        outline.split_once(" #").or(outline.split_once("\t#")).or(outline.split_once(" // "))?;
    // `#12` and `#general` may well be arguments.
    let is_argument = note.starts_with(|first| first != ' ')
        && outline.byte(rule.len() + 1) == b'#'
        && rule.ends_with(char::is_alphanumeric)
        && !rule.ends_with("\\b")
        && (!note.starts_with(char::is_alphabetic) || rule.contains(' ') && !note.contains(' '));
    let is_argument = is_argument || note.starts_with(['\\', '.', '[', '(', '?']);
    (!is_argument).then(|| {
        mistake("it ends in a comment, which would have to match too", line.before(rule.len()).trim_end())
    })?
}

fn slashes(line: &str) -> Option<Mistake> {
    let (inside, flags) = line.strip_prefix('/')?.rsplit_once('/')?;
    let is_folder = inside.contains('/')
        || "tmp usr opt bin sbin home root var etc srv mnt dev app snap nix".lists(inside);
    let is_pattern = inside.starts_with('^') || !is_folder && inside.contains(char::is_alphabetic);
    let case = if flags.contains('i') { "(?i)" } else { "" };
    (is_pattern && flags.chars().all(|flag| "gimu".contains(flag)))
        .then(|| mistake("it is between slashes, which would have to match too", [case, inside].concat()))?
}

fn doubled_backslash(line: &str) -> Option<Mistake> {
    let is_escape = |after: &str| match after.byte(0) {
        b'b' | b'.' | b'(' | b'$' | b'-' | b'/' => true,
        b's' | b'S' | b'w' | b'W' | b'd' => !after.byte(1).is_ascii_lowercase(),
        _ => false,
    };
    let is_doubled = line.split("\\\\").skip(1).any(is_escape);
    is_doubled.then(|| {
        mistake("a doubled backslash stands for a backslash in the text", line.replace("\\\\", "\\"))
    })?
}

fn written_line_break(line: &str) -> Option<Mistake> {
    let lines = replacing(line, "\\n", "\n", &|_, after| {
        after.starts_with(|next: char| next == '^' || next == '.' || next.is_alphabetic())
    })?;
    mistake("it holds `\\n` where a line break belongs", lines)
}

/// What grep and sed write differently from Python.
fn other_dialect(line: &str) -> Option<Mistake> {
    let mut python = line.replace("[:space:]", "\\s").replace("[:blank:]", "\\s").replace("[:digit:]", "\\d");
    python = python.replace("[:alpha:]", "a-zA-Z").replace("[:alnum:]", "a-zA-Z0-9");
    if line.holds("\\<") || line.ends_with("\\>") {
        python = python.replace("\\<", "\\b").replace("\\>", "\\b");
    }
    let is_choice = line.split_once("\\|").is_some_and(|(left, right)| {
        !left.contains([' ', '*', '+']) && left.ends_with(char::is_alphanumeric) && !right.starts_with(' ')
    });
    if is_choice {
        python = python.replace("\\|", "|").replace("\\(", "(").replace("\\)", ")");
    }
    (python != line)
        .then(|| mistake("it is written for grep or sed, and means something else to Python", python))?
}

pub fn spaced_choice(line: &str) -> Option<Mistake> {
    let is_between_words = |before: &str, after: &str| {
        before.ends_with(char::is_alphanumeric)
            && after.starts_with(|next: char| next == '^' || next.is_alphabetic())
    };
    // In `git (push| reset)`, the space before the group has been matched already.
    let is_in_group = line.rsplit_once('(').is_some_and(|(before, _)| before.ends_with(' '));
    let joined = replacing(line, " | ", "|", &is_between_words).or_else(|| {
        replacing(line, "| ", "|", &is_between_words)
            .filter(|_| is_in_group && line.matches('(').count() == 1)
    })?;
    mistake("the spaces around `|` would have to match too", joined)
}

fn stray_quote(line: &str) -> Option<Mistake> {
    let rest = line.strip_suffix(['"', '\'']).filter(|rest| !rest.contains(['"', '\'']))?;
    rest.ends_with(|last: char| last.is_alphanumeric() || ")$".contains(last))
        .then(|| mistake(STRAY_QUOTE, rest))?
}

fn choice_in_brackets(line: &str) -> Option<Mistake> {
    let (before, rest) = line.split_once('[').filter(|(before, _)| !before.ends_with('\\'))?;
    let (inside, after) = rest.split_once(']')?;
    let is_word = |word: &str| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase());
    (inside.contains('|') && inside.split('|').all(is_word)).then(|| {
        mistake(
            "brackets match one character; put a choice in parentheses",
            format!("{before}({inside}){after}"),
        )
    })?
}

fn negation(line: &str) -> Option<Mistake> {
    let rest = line.strip_prefix('!')?;
    mistake("a pattern has no `!`; write an exception as a look-ahead, such as (?!...)", format!("# !{rest}"))
}

pub fn open_by_accident(pattern: &Pattern) -> Option<Mistake> {
    pattern.matches_all_by_accident().then_some(())?;
    let line = &pattern.source;
    let is_idle = |before: &str, after: &str| {
        after.is_empty()
            || after.starts_with(['|', ')'])
            || before.is_empty()
            || before.ends_with(['(', '^'])
            || before.ends_with("(?:")
    };
    let repair = replacing(line, "|", "", &is_idle)
        .or_else(|| replacing(line, ")?", ")", &|_, _| true))
        .or_else(|| replacing(line, ")*", ")", &|_, _| true));
    mistake(
        "all that it names is optional, so it matches everything; write .* if you mean that",
        repair.unwrap_or_else(|| format!("# {line}")),
    )
}

/// `^git (status|log|)` approves every subcommand, and `^github/(get_|)` every tool.
pub fn empty_choice(line: &str) -> Option<Mistake> {
    let (before, after) = line.rsplit_once("|)").filter(|(_, after)| matches!(*after, "" | ".*" | "\\b"))?;
    let (program, choice) = before.rsplit_once('(')?;
    let is_open = program.ends_with([' ', '/', '_'])
        && choice.trim_start_matches("?:").starts_with(char::is_alphabetic);
    is_open.then(|| {
        mistake("its last choice is empty, so it matches any word there", format!("{before}){after}"))
    })?
}

pub fn anchor_inside(pattern: &Pattern) -> Option<Mistake> {
    pattern.has_anchor_inside().then_some(())?;
    let line = &pattern.source;
    let repair = line
        .strip_prefix("$ ")
        .map(String::from)
        .or_else(|| replacing(line, " ^", "\n^", &|_, _| true))
        .or_else(|| {
            replacing(line, "$", "\\$", &|_, after| !after.is_empty() && !after.starts_with(['|', ')']))
        });
    mistake(
        "text before `^` or after `$` can never match; write \\$ for a dollar sign",
        repair.unwrap_or_default(),
    )
}
