//! Mistakes in a pattern that denies or asks about commands.

use super::patterns::{self, outline, replacing, separated};
use super::{Check, Mistake, inside_call, mistake};
use crate::pattern::Pattern;
use crate::text::Slices;

pub const CHECKS: &[Check] =
    &[agent_rule, commas, semicolons, spaced_programs, glob, patterns::spaced_choice, wide_gap, placeholder];

/// Programs that people deny. None of them takes another as its first argument.
const OFTEN_DENIED: &str = "rm rmdir dd mkfs curl wget chmod chown shutdown reboot halt poweroff nc netcat scp ssh mv \
    shred kill su git npm pip docker kubectl terraform helm aws gcloud";

/// Programs whose arguments are code or text, in which punctuation is ordinary.
const TAKING_CODE: &str =
    "awk gawk sed grep egrep rg jq perl ruby node psql mysql sqlite3 ssh find eval -c -e -m";

fn takes_code(line: &str) -> bool {
    let mut words = line.split(|character: char| !character.is_ascii_alphanumeric() && character != '-');
    words.any(|word| TAKING_CODE.lists(word) || "DROP DELETE TRUNCATE".lists(word))
}

/// The outline since the last space. It looks back no further than a word is long.
fn last_word(before: &str) -> &str {
    let length = before.bytes().rev().take(64).take_while(|byte| *byte != b' ').count();
    before.after(before.len() - length)
}

/// Whether the outline has got past the program's name.
fn has_gap(outline: &str) -> bool {
    outline.contains([' ', '*', '+']) || outline.holds("\\s")
}

fn agent_rule(line: &str) -> Option<Mistake> {
    let rule = inside_call(line, "bash shell run_shell_command shelltool")?;
    // `bash(\s|$)` and `bash( -c)` are patterns.
    rule.starts_with(|first: char| first.is_alphabetic() || "*/".contains(first)).then_some(())?;
    let rules = rule.split("),").map(|rule| rule.rsplit('(').next().unwrap_or(rule));
    let lines: Vec<String> = rules.map(|rule| from_glob(rule.trim_end_matches(['*', ':', ' ']))).collect();
    mistake("it is another agent's kind of rule, and a line here is a Python pattern", lines.join("\n"))
}

fn from_glob(glob: &str) -> String {
    let pieces: Vec<String> = glob.split('*').map(|piece| regex::escape(piece).replace("\\-", "-")).collect();
    format!("^{}", if glob.is_empty() { ".*".into() } else { pieces.join(".*").replace(" .* ", " (.* )?") })
}

fn commas(line: &str) -> Option<Mistake> {
    let outline = outline(line);
    let (head, _) = outline.split_once(',')?;
    let is_after_name = !has_gap(head) && head.contains(char::is_alphabetic);
    let is_in_group = head.rsplit_once(['(', '{']).is_some_and(|(before, word)| {
        before.ends_with(' ') && word.bytes().all(|byte| byte.is_ascii_alphabetic())
    });
    let is_prose = takes_code(head) || head.contains(['"', '\'']) || head.holds("echo ");
    let separates = |before: &str, after: &str| {
        let next = after.before(after.bytes().take_while(u8::is_ascii_alphabetic).count());
        // In `cut -d, -f1` the comma is a value.
        let is_value = last_word(before).len() == 2
            && last_word(before).starts_with('-')
            && !after.trim_start().starts_with(char::is_alphabetic);
        is_after_name
            || is_in_group
            || after.trim_start().starts_with('^')
            || !is_prose
                && !is_value
                && (after.is_empty() && !last_word(before).starts_with("-W") || after.starts_with(' '))
            || !is_prose && (next == "sudo" || OFTEN_DENIED.lists(next))
    };
    let repair = separated(line, ",", &separates)?;
    mistake("commas do not separate patterns; write one to a line, or [,] for a comma in a command", repair)
}

fn semicolons(line: &str) -> Option<Mistake> {
    let is_code = takes_code(line) && has_gap(outline(line).split(';').next()?);
    let separates = |before: &str, after: &str| {
        let is_after_word = before.ends_with(|last: char| last.is_alphanumeric() || ")$/".contains(last));
        let is_before_word = after.trim_start().starts_with(|next: char| next == '^' || next.is_alphabetic());
        !is_code
            && (after.is_empty() && before.len() > 3 || is_after_word && (is_before_word || after.is_empty()))
    };
    let repair = separated(line, ";", &separates)?;
    mistake("a semicolon neither ends nor separates patterns, and would have to match too", repair)
}

fn spaced_programs(line: &str) -> Option<Mistake> {
    let names: Vec<&str> = line
        .trim_start_matches(['^', '('])
        .trim_end_matches(')')
        .split(if line.has(b' ') { ' ' } else { '/' })
        .filter(|word| !"or and OR /".lists(word))
        .collect();
    // `sudo rm` and `git rm` are single commands.
    let has_subcommands =
        |name: &str| "sudo su git npm pip docker kubectl terraform helm aws gcloud ssh".lists(name);
    let least = if has_subcommands(names.first()?) && !names.iter().skip(1).any(|name| *name == "sudo") {
        3
    } else {
        2
    };
    let is_list =
        names.len() >= least && names.iter().all(|name| *name == "sudo" || OFTEN_DENIED.lists(name));
    let is_wrapped = matches!(*names, ["sudo", second, _] if has_subcommands(second));
    (is_list && !is_wrapped).then(|| {
        mistake("spaces and slashes do not separate patterns; write one to a line", names.join("\n"))
    })?
}

fn glob(line: &str) -> Option<Mistake> {
    let outline = outline(line);
    let is_plain = !outline.contains(['\\', '(', '[', '+', '$']) && !outline.holds(".*");
    let is_unanchored = is_plain && !line.starts_with('^');
    // At the end, a star does no harm, since a pattern need not match to the end.
    let is_wildcard = |before: &str, after: &str| match before.bytes().next_back() {
        None => true,
        _ if after.is_empty() || before.ends_with("  ") || before.ends_with("\\_") => false,
        Some(b' ') if before.trim_end().len() <= 1 => false,
        Some(b' ') => {
            after.starts_with([' ', '/'])
                || after.starts_with('.') && after.byte(1).is_ascii_alphabetic()
                || is_unanchored
        }
        Some(b'/' | b'=' | b':') => is_plain,
        Some(letter) => {
            is_plain && letter.is_ascii_alphabetic() && (is_unanchored || !last_word(before).starts_with('-'))
        }
    };
    let repair = replacing(line, "*", ".*", &is_wildcard)?;
    let repair = if is_plain && !line.contains('|') {
        from_glob(line.trim_start_matches('^').trim_end_matches(['*', ' ']))
    } else {
        repair
    };
    mistake("`*` repeats the character before it; write .* for any text", repair)
}

fn wide_gap(line: &str) -> Option<Mistake> {
    let narrowed = replacing(line, "  ", " ", &|_, after| !after.starts_with(['*', '?', '{']))
        .or_else(|| replacing(line, "\t", " ", &|before, _| before.ends_with(char::is_alphanumeric)))?;
    let words: Vec<&str> = narrowed.split(' ').filter(|word| !word.is_empty()).collect();
    mistake("a pattern sees one space between words, so it can never match", words.join(" "))
}

fn placeholder(line: &str) -> Option<Mistake> {
    if line.holds(" ... -") {
        return mistake(
            "`...` matches three characters; write .* for any text",
            line.replace(" ... ", " (.* )?"),
        );
    }
    let (before, last) = line.rsplit_once(' ')?;
    let name = last.strip_prefix(['{', '['])?.strip_suffix(['}', ']'])?;
    "path paths file files dir folder url name args branch command"
        .lists(&name.to_ascii_lowercase())
        .then(|| mistake("it ends in a placeholder, which is not needed", before))?
}

/// A pattern sees one program with its arguments, from the start of its name.
pub fn never_matching(pattern: &Pattern) -> Option<Mistake> {
    let line = &pattern.source;
    let spaces_and_dash: String = ('\0'..=' ').chain(['-']).collect();
    if pattern.needs_to_start_with(&spaces_and_dash) {
        let rest = line.trim_start_matches('^');
        let repair = replacing(line, "| ", "|", &|_, _| true).unwrap_or_else(|| format!(".*(?:{rest})"));
        return mistake(
            "a pattern starts at the program's name; begin it with .* to match further on",
            repair,
        );
    }
    // A URL has `&`, a version has `>=`, and a commit's message may end in an address.
    let is_argument = line.holds(">=")
        || line.holds("commit ") && line.holds(" <") && line.ends_with('>')
        || line.holds("<=")
        || line.contains('=') && line.matches('&').count() == 1;
    let program = line.split(['|', '&', ';', '>', '<']).next().unwrap_or(line);
    let is_operator = pattern.needs_one_of("|&;<>") && !is_argument && !takes_code(program);
    let cause = "it spells a shell operator, and a pattern sees one program at a time, without its redirects";
    is_operator.then(|| mistake(cause, one_program(line)))?
}

/// The first program that the line names. To deny it denies all that the line was meant to.
fn one_program(line: &str) -> String {
    let split = line.replace("\\|", ";").replace("[|]", ";").replace("\\s*", " ").replace("\\s+", " ");
    let mut programs = split.split(['&', ';']).filter_map(|part| part.split(['<', '>']).next());
    let named = programs.find_map(|part| {
        let part = part.trim_start_matches(['^', '.', '*', ' ']).trim_end_matches(['.', '*', '+', ' ', '\\']);
        Some(part).filter(|part| part.contains(char::is_alphabetic))
    });
    // An alternative to the whole line would be lost with the rest of it.
    let is_whole = patterns::alternatives(line).len() == 1;
    named.filter(|_| is_whole).map_or(String::new(), |named| format!("# {line}\n^{named}"))
}
