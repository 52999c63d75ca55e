//! JSON as people write it, with comments and trailing commas.

use super::stray::doubtful_key;
use crate::text::Slices;
use rustc_hash::FxHashSet;
use serde_json::Value;

/// A key that an object repeats comes back as a doubtful key, since a parser would keep only the last value.
pub fn parse(text: &str) -> Result<Value, String> {
    serde_json::from_str(&strict(text)).map_err(|error| format!("the valves are not valid JSON: {error}"))
}

/// The length of the string, comment or single character at the start.
fn token_length(text: &str) -> usize {
    let end = match (text.byte(0), text.byte(1)) {
        (b'"', _) => {
            let mut at = 1;
            while at < text.len() && text.byte(at) != b'"' {
                at += 1 + usize::from(text.byte(at) == b'\\');
            }
            Some(at + 1)
        }
        (b'/', b'/') | (b'#', _) => text.find('\n'),
        // A comment that is not closed stays, and the parser reports it.
        (b'/', b'*') => text.after(2).find("*/").map(|end| end + 4),
        _ => text.chars().next().map(char::len_utf8),
    };
    end.unwrap_or(text.len()).min(text.len())
}

/// The same data as strict JSON, with every token on the line where it was.
fn strict(mut text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let (mut keys, mut objects) = (FxHashSet::default(), Vec::new());
    // Where the last token that is neither space nor comment starts in `out`, and how it was written.
    let (mut last_at, mut last, mut line) = (0, "", 1);
    while !text.is_empty() {
        let token = text.before(token_length(text));
        text = text.after(token.len());
        let line_ends = token.matches('\n').count();
        line += line_ends;
        let is_comment = token.starts_with('#')
            || token.starts_with("//")
            || token.starts_with("/*") && token.ends_with("*/");
        if is_comment || token.trim().is_empty() {
            out.push_str(&if line_ends == 0 { " ".into() } else { "\n".repeat(line_ends) });
            continue;
        }
        match token {
            "}" | "]" if last == "," => out.replace_range(last_at..=last_at, " "),
            ":" if last.starts_with('"')
                && !keys.insert(format!("{}{last}", objects.last().unwrap_or(&usize::MAX))) =>
            {
                let doubt = format!("set again on line {line}");
                let key = format!("{}\"", doubtful_key(last.before(last.len() - 1), &doubt));
                out.replace_range(last_at..last_at + last.len(), &key);
            }
            "{" => objects.push(out.len()),
            _ => {}
        }
        if token == "}" {
            objects.pop();
        }
        (last_at, last) = (out.len(), token);
        out.push_str(token);
    }
    out
}
