//! Whether an awk program does more than print.

use crate::text::Slices;

#[derive(Default)]
pub struct Effects {
    /// It runs a command or loads code.
    pub runs: bool,
    /// It reads or writes a file that is not among its operands.
    pub opens_files: bool,
    pub shows_environment: bool,
}

pub fn effects(program: &str) -> Effects {
    let code = without_literals(program);
    let code = code.as_deref().unwrap_or(program);
    let mut effects = Effects {
        runs: code.contains("system") || code.contains('@') || code.replace("||", "").contains('|'),
        opens_files: ["ARGV", "SYMTAB"].iter().any(|name| code.contains(name))
            || code.find("getline").is_some_and(|at| code.after(at).contains('<')),
        shows_environment: code.contains("ENVIRON"),
    };
    // A `>` redirects when it follows `print` outside parentheses. Where literals were unsure, any does.
    let is_sure = !std::ptr::eq(code, program);
    let (mut depth, mut in_print, mut last) = (0_usize, false, b';');
    for (at, byte) in code.bytes().enumerate() {
        match byte {
            b'p' if code.after(at).starts_with("print") => {
                (in_print, depth) = (true, if in_print { depth } else { 0 })
            }
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            b';' | b'}' if is_sure => in_print = false,
            b'\n' if is_sure && depth == 0 && !b",\\&|?:".contains(&last) => in_print = false,
            b'>' if in_print && (depth == 0 || !is_sure) => effects.opens_files = true,
            _ => {}
        }
        if !byte.is_ascii_whitespace() {
            last = byte;
        }
    }
    effects
}

/// The code with strings and regular expressions emptied, or `None` where awks may disagree on what they are.
fn without_literals(program: &str) -> Option<String> {
    let mut code = String::new();
    let mut characters = program.chars();
    while let Some(character) = characters.next() {
        let before = code.trim_end_matches([' ', '\t']);
        let starts_regex =
            character == '/' && (before.is_empty() || before.ends_with(|last| "(,~!{};&|=".contains(last)));
        if character == '"' || starts_regex {
            let mut in_brackets = false;
            loop {
                match characters.next()? {
                    '\\' => _ = characters.next()?,
                    '\n' => return None,
                    closer if closer == character && in_brackets => return None,
                    closer if closer == character => break,
                    '[' if starts_regex
                        && characters.as_str().trim_start_matches('^').starts_with([']', '[']) =>
                    {
                        return None;
                    }
                    '[' => in_brackets = starts_regex,
                    ']' => in_brackets = false,
                    _ => {}
                }
            }
            code.push_str("\"\"");
        } else if character == '#'
            || character == '/' && !ends_in_operand(before) && characters.as_str().contains('/')
        {
            return None;
        } else {
            code.push(character);
        }
    }
    Some(code)
}

/// Whether a `/` after this code can only divide.
fn ends_in_operand(code: &str) -> bool {
    let word = code.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default();
    let keywords = ["print", "printf", "return", "case", "else", "do", "in", "length", "getline", "exit"];
    code.ends_with(']') || !word.is_empty() && !keywords.iter().any(|keyword| word.ends_with(keyword))
}
