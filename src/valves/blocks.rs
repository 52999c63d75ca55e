//! The conditions and sections that a line of a file stands in.

use crate::text::Slices;

#[derive(Default)]
pub struct Blocks<'a> {
    /// The indentation of the outermost condition that is open, as Python has them.
    indented: Option<usize>,
    /// The open conditions that end at a keyword, as those of shells, Makefiles and templates do.
    keyworded: usize,
    pub section: Option<&'a str>,
    pub sections: usize,
}

impl<'a> Blocks<'a> {
    pub fn is_conditional(&self) -> bool {
        self.indented.is_some() || self.keyworded > 0
    }

    /// Takes a statement's first line. True if it only opens or closes a block.
    pub fn enter(&mut self, line: &'a str) -> bool {
        let (indent, code) = (indentation(line), line.split(" #").next().unwrap_or(line).trim());
        if self.indented.is_some_and(|outer| indent <= outer) && !code.starts_with(')') {
            self.indented = None;
        }
        let is_template = code.starts_with("{%") || code.starts_with("{{");
        let words = code.trim_start_matches(['{', '%', '-', ' ']);
        let word = words.split([' ', '\t', ':', '(', ';', '}']).next().unwrap_or_default();
        let opens = "ifeq ifneq ifdef ifndef".lists(word)
            || is_template && word == "if"
            || word != "elif" && (code == "then" || code.ends_with(" then") || code.ends_with(";then"))
            || word == "case" && code.ends_with(" in")
            || code.ends_with("&& {")
            || code.ends_with("|| {");
        if opens {
            self.keyworded += 1;
        } else if "fi esac endif".lists(word) || code == "}" || is_template && word == "end" {
            self.keyworded = self.keyworded.saturating_sub(1);
        } else if "if elif else try except for while match".lists(word)
            && !words.after(word.len()).trim().starts_with('=')
        {
            self.indented.get_or_insert(indent);
        } else if let Some(name) = section_name(code) {
            (self.section, self.sections) = (Some(name), self.sections + 1);
        } else {
            return false;
        }
        true
    }
}

pub fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn section_name(line: &str) -> Option<&str> {
    let name = line.strip_prefix('[')?.strip_suffix(']')?.trim_matches(['[', ']']);
    name.starts_with(char::is_alphanumeric).then_some(name)
}
