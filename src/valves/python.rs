//! Python literals, and the default of a pydantic `Field(...)`.

use crate::limits::NESTING;
use crate::text::Slices;
use serde_json::Value;

pub enum Literal {
    Value(Value),
    NoDefault,
}

pub const NOT_CLOSED: &str = "a bracket or a quote that opens here is not closed";

pub fn first_line(text: &str) -> &str {
    text.before(text.find('\n').unwrap_or(text.len()))
}

const FIELDS: [&str; 2] = ["Field(", "pydantic.Field("];

/// Whether a value can only be Python, and no line of a `.env` file.
pub fn is_unmistakable(text: &str, is_spaced: bool) -> bool {
    let word = text
        .before(text.find(|c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c)).unwrap_or(text.len()));
    let after = text.after(word.len());
    let is_call = !word.is_empty()
        && after.starts_with(['(', '['])
        && skip_space(after.after(1)).starts_with(['"', '\'', 'r']);
    let is_upper = |name: &str| !name.bytes().any(|byte| byte.is_ascii_lowercase());
    let is_attribute = |(owner, name): (&str, &str)| {
        !is_upper(owner) && (name.has(b'_') || name.len() > 2 && is_upper(name))
    };
    let is_constant = (word.has(b'_') && is_upper(word) || word.rsplit_once('.').is_some_and(is_attribute))
        && end_of_statement(after).is_some();
    let is_sure_call =
        !word.is_empty() && ["()", "(\"", "('", "[\"", "['"].iter().any(|start| after.starts_with(start));
    FIELDS.iter().any(|field| text.starts_with(field))
        || "r R u b f rf fr".lists(word) && after.starts_with(['"', '\''])
        || text.starts_with("\"\"\"")
        || text.starts_with("'''")
        || word == "None" && end_of_statement(after).is_some()
        || text.strip_prefix(['(', '[', '\\']).is_some_and(|inside| string(skip_space(inside)).is_some())
        || is_spaced
            && (is_constant
                || is_sure_call
                || is_call && (word.has(b'.') || word == "getenv")
                || text.starts_with("str("))
}

/// The rest of the text, if only a comment is left on this line.
pub fn end_of_statement(text: &str) -> Option<&str> {
    let line = first_line(text);
    let left = line.trim_start_matches(|c: char| c.is_whitespace() || c == ',' || c == ';');
    (left.is_empty() || left.starts_with('#')).then_some(text.after(line.len()))
}

/// Skips a line, and with it all of a string in triple quotes that starts there.
pub fn skip_line(text: &str) -> Result<&str, &'static str> {
    let line = first_line(text);
    let Some(opening) = line.find("\"\"\"").or(line.find("'''")) else { return Ok(text) };
    quoted(text.after(opening), true).map(|(_, rest)| rest).ok_or(NOT_CLOSED)
}

/// Up to the end of a statement, which goes on over lines inside brackets.
pub fn skip_statement(text: &str) -> Result<&str, &'static str> {
    skip_until(text, &['\n']).ok_or(NOT_CLOSED)
}

/// The text after the parenthesis, if the statement calls `Valves` or `dict`, alone or in an assignment.
pub fn valves_call<'a>(name: &str, after_name: &'a str) -> Option<&'a str> {
    let (head, _) = first_line(after_name).split_once('(')?;
    let callee = if head.is_empty() { name } else { head.split_once('=')?.1.trim() };
    let is_call = "Valves dict".lists(callee.rsplit('.').next()?) && !super::has_prefix(name);
    is_call.then(|| after_name.after(head.len() + 1))
}

/// Takes a call's next argument, as its keyword (if any) and its code. At the closing parenthesis it
/// gives `Some(None)`, and `None` if there is none.
pub fn keyword<'a>(text: &mut &'a str) -> Option<Option<(&'a str, &'a str)>> {
    let start = skip_space(text);
    if let Some(rest) = start.strip_prefix(')') {
        *text = rest;
        return Some(None);
    }
    let rest = skip_until(start, &[',', ')']).filter(|rest| !rest.is_empty())?;
    *text = rest.strip_prefix(',').unwrap_or(rest);
    let code = start.before(start.len() - rest.len());
    let is_name = |name: &str| name.trim_end().chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let named = code.split_once('=').filter(|(name, _)| is_name(name));
    Some(Some(named.map_or(("", code), |(name, value)| (name.trim_end(), skip_space(value)))))
}

/// The value of an argument that is one literal.
pub fn argument(code: &str) -> Option<Value> {
    expression(code, 1).filter(|(_, rest)| skip_space(rest).is_empty()).map(|(value, _)| value)
}

/// The right side of an assignment, and the text after it.
pub fn value(text: &str) -> Option<(Literal, &str)> {
    let (literal, rest) = match FIELDS.iter().find_map(|field| text.strip_prefix(field)) {
        Some(arguments) => field(arguments)?,
        None => expression(text.strip_prefix("\\\n").map_or(text, str::trim_start), 0)
            .map(|(value, rest)| (Literal::Value(value), rest))?,
    };
    Some((literal, end_of_statement(rest)?))
}

fn skip_space(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        match text.byte(0) {
            b'#' => text = text.after(text.find('\n').unwrap_or(text.len())),
            b'\\' if text.byte(1) == b'\n' => text = text.after(2),
            _ => return text,
        }
    }
}

/// Inside brackets, where `depth` is above zero, an expression goes on over lines.
fn expression(text: &str, depth: usize) -> Option<(Value, &str)> {
    if let Some(inside) = text.strip_prefix('(').filter(|_| depth < NESTING) {
        let (value, rest) = expression(skip_space(inside), depth + 1)?;
        return Some((value, skip_space(rest).strip_prefix(')')?));
    }
    if let Some(inside) = text.strip_prefix('[').filter(|_| depth < NESTING) {
        return list(inside, depth + 1);
    }
    let constants = [
        ("True", true.into()),
        ("False", false.into()),
        ("None", Value::Null),
        ("1", 1.into()),
        ("0", 0.into()),
    ];
    if let Some(found) =
        constants.into_iter().find_map(|(name, value)| Some((value, text.strip_prefix(name)?)))
    {
        return Some(found);
    }
    let (mut joined, mut rest) = string(text)?;
    loop {
        let gap = if depth > 0 { skip_space(rest) } else { rest.trim_start_matches([' ', '\t']) };
        let next = gap.strip_prefix('+').or(gap.strip_prefix("\\\n")).map_or(gap, skip_space);
        let Some((piece, after)) = string(next) else { return Some((joined.into(), rest)) };
        joined.push_str(&piece);
        rest = after;
    }
}

/// Whether two strings follow each other that seem to be separate items, which Python would join.
pub fn lacks_comma(text: &str) -> bool {
    string(skip_space(text)).and_then(|(left, rest)| next_item(&left, rest)).is_some()
}

/// The string that follows another, unless the two are plainly parts of one text.
fn next_item(left: &str, rest: &str) -> Option<String> {
    string(skip_space(rest)).map(|(right, _)| right).filter(|right| {
        !left.is_empty()
            && !right.is_empty()
            && !left.ends_with(['|', '(', ',', ' ', '\n'])
            && !right.starts_with(['|', '(', ')', ',', ' ', '\n', '\\'])
    })
}

/// The value with a line break wherever its code has joined such strings.
pub fn with_items_apart(mut code: &str, value: &str) -> String {
    const MOST_PAIRS: usize = 64;
    let (mut apart, mut pairs) = (value.to_owned(), 0);
    while let Some(first) = skip_space(code).chars().next().filter(|_| pairs < MOST_PAIRS) {
        code = skip_space(code);
        let Some((left, rest)) = string(code) else {
            code = code.after(first.len_utf8());
            continue;
        };
        if let Some(right) = next_item(&left, rest) {
            apart = apart.replacen(&[left.as_str(), &right].concat(), &[&left, "\n", &right].concat(), 1);
            pairs += 1;
        }
        code = rest;
    }
    apart
}

fn list(mut text: &str, depth: usize) -> Option<(Value, &str)> {
    let mut items = Vec::new();
    loop {
        if let Some(rest) = skip_space(text).strip_prefix(']') {
            return Some((items.into(), rest));
        }
        let (item, rest) = expression(skip_space(text), depth).filter(|_| !lacks_comma(text))?;
        items.push(item);
        let rest = Some(skip_space(rest)).filter(|rest| rest.starts_with([',', ']']))?;
        text = rest.strip_prefix(',').unwrap_or(rest);
    }
}

fn field(mut text: &str) -> Option<(Literal, &str)> {
    let mut default = Literal::NoDefault;
    while let Some((name, code)) = keyword(&mut text)? {
        default = match (name, code.trim_end()) {
            (_, "...") => continue,
            ("" | "default", _) if !code.starts_with("**") => Literal::Value(argument(code)?),
            ("default_factory", "str" | "list") => Literal::Value("".into()),
            ("default_factory", _) => Literal::Value(argument(skip_space(code.strip_prefix("lambda:")?))?),
            _ => continue,
        };
    }
    Some((default, text))
}

/// Up to one of `ends` outside all brackets and strings, or to the end of the text.
fn skip_until<'a>(mut text: &'a str, ends: &[char]) -> Option<&'a str> {
    let mut depth = 0_usize;
    while let Some(next) = text.chars().next() {
        text = match next {
            _ if depth == 0 && ends.contains(&next) => return Some(text),
            '"' | '\'' => quoted(text, true)?.1,
            '#' => text.after(first_line(text).len()),
            '\\' if text.byte(1) == b'\n' => text.after(2),
            _ => text.after(next.len_utf8()),
        };
        match next {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    (depth == 0).then_some(text)
}

fn string(text: &str) -> Option<(String, &str)> {
    let is_raw = text.starts_with(['r', 'R']);
    quoted(text.after(usize::from(is_raw || text.starts_with('u'))), is_raw)
}

fn quoted(text: &str, is_raw: bool) -> Option<(String, &str)> {
    let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| text.starts_with(quote))?;
    let (mut value, mut characters) = (String::new(), text.after(quote.len()).chars());
    while !characters.as_str().starts_with(quote) {
        match characters.next()? {
            '\n' if quote.len() == 1 => return None,
            '\\' if is_raw => value.extend(['\\', characters.next()?]),
            '\\' => characters = escape(characters.as_str(), &mut value)?.chars(),
            character => value.push(character),
        }
    }
    Some((value, characters.as_str().after(quote.len())))
}

/// Adds what the escape stands for, and gives the text after it.
fn escape<'a>(text: &'a str, value: &mut String) -> Option<&'a str> {
    let letter = text.chars().next()?;
    let (start, length, radix) = match letter {
        '\n' => return Some(text.after(1)),
        'x' => (1, 2, 16),
        'u' => (1, 4, 16),
        'U' => (1, 8, 16),
        '0'..='7' => (0, text.bytes().take(3).take_while(|digit| (b'0'..=b'7').contains(digit)).count(), 8),
        _ => {
            let known = "abfnrtv\\'\""
                .chars()
                .zip("\x07\x08\x0c\n\r\t\x0b\\'\"".chars())
                .find(|pair| pair.0 == letter);
            value.push(known.map_or('\\', |pair| pair.1));
            return Some(text.after(usize::from(known.is_some())));
        }
    };
    value.push(char::from_u32(u32::from_str_radix(text.get(start..start + length)?, radix).ok()?)?);
    Some(text.after(start + length))
}
