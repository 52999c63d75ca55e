//! Words to arguments: braces, tilde and substitutions.

use super::fields::Fields;
use super::{Traced, Tracer};
use crate::paths::credentials::{self, Suspicion};
use crate::paths::path;
use crate::programs::Program;
use crate::shell::{
    CommandKind, Element, Form, List, Part, Pipeline, Redirect, RedirectKind, Word, braces, name_length,
};
use crate::text::Slices;
use crate::value::Argument;
use crate::value::hole;

impl<'a> Tracer<'a, '_> {
    pub(super) fn arguments(&mut self, words: &[Word<'a>]) -> Traced<&'a [Argument<'a>]> {
        let mut fields = Fields::new(false, words.len(), self.around.arena);
        for word in words {
            self.argument(word, &mut fields)?;
        }
        self.spend(16 * fields.done.len())?;
        Ok(fields.done.into_bump_slice())
    }

    #[inline]
    pub(super) fn argument(&mut self, word: &Word<'a>, fields: &mut Fields<'a>) -> Traced {
        match word.form {
            Form::Plain(text) | Form::Quoted(text) => {
                fields.done.push(Argument::literal(text, word.typed));
                Ok(())
            }
            Form::Parts(parts) => self.fields_of(parts, word.typed, fields),
        }
    }

    #[inline(never)]
    fn fields_of(&mut self, parts: &[Part<'a>], typed: &'a str, fields: &mut Fields<'a>) -> Traced {
        fields.typed = typed;
        if !braces::are_present(parts) {
            let earlier = fields.done.len();
            self.word_parts(parts, fields)?;
            fields.end_field();
            // A stray `$` can keep bash from splitting the word.
            let is_unsure = fields.done.len() > earlier + 1
                && parts.iter().any(|part| matches!(part, Part::Unquoted("$")));
            return if is_unsure {
                self.hidden(typed, "how bash would split it cannot be told")
            } else {
                Ok(())
            };
        }
        let words = braces::expand(parts, self.around.arena, self.around.budget);
        for word in words.or_else(|cause| self.give_up(typed, cause))? {
            self.word_parts(&word, fields)?;
            fields.end_field();
        }
        Ok(())
    }

    /// A word that is neither split nor globbed.
    pub(super) fn value(&mut self, word: &Word<'a>) -> Traced<&'a str> {
        match word.form {
            Form::Plain(text) | Form::Quoted(text) => Ok(text),
            Form::Parts(parts) => {
                let mut fields = Fields::new(true, 0, self.around.arena);
                fields.typed = word.typed;
                self.word_parts(parts, &mut fields)?;
                Ok(fields.take_text())
            }
        }
    }

    /// Parts in which a tilde means nothing.
    pub(super) fn text_of(&mut self, parts: &[Part<'a>], typed: &'a str) -> Traced<&'a str> {
        if let [Part::Quoted(text)] = parts {
            return Ok(text);
        }
        let mut fields = Fields::new(true, 0, self.around.arena);
        fields.typed = typed;
        parts.iter().try_for_each(|part| self.part(part, &mut fields))?;
        Ok(fields.take_text())
    }

    /// The files that a program's own glob, with braces, would pick.
    pub(super) fn globs_in(&mut self, text: &'a str, typed: &'a str) -> Traced<&'a [Argument<'a>]> {
        let mut fields = Fields::new(false, 1, self.around.arena);
        let (mut parts, mut rest) = (self.list_of(), text);
        while let Some((plain, escaped)) = rest.split_once('\\') {
            let length = escaped.chars().next().map_or(0, char::len_utf8);
            parts.extend([Part::Unquoted(plain), Part::Quoted(escaped.before(length))]);
            rest = escaped.after(length);
        }
        parts.push(Part::Unquoted(rest));
        self.fields_of(&parts, typed, &mut fields)?;
        Ok(fields.done.into_bump_slice())
    }

    fn word_parts(&mut self, mut parts: &[Part<'a>], fields: &mut Fields<'a>) -> Traced {
        if let [Part::Unquoted(text), rest @ ..] = parts {
            let name = name_length(text);
            let start = if name > 0 && text.byte(name) == b'=' { name + 1 } else { 0 };
            let user = text.after(start).strip_prefix('~').and_then(|rest| rest.split('/').next());
            if let Some(user) = user.filter(|user| rest.is_empty() || start + 1 + user.len() < text.len()) {
                fields.push_unquoted(text.before(start));
                fields.push_quoted(match user {
                    "" => self.lookup("HOME"),
                    "+" => self.lookup("PWD"),
                    _ if user.starts_with(':') || user.contains(['*', '?', '[']) => hole::text::ANY,
                    _ => hole::text::INHERITED,
                });
                fields.push_unquoted(text.after(start + 1 + user.len()));
                parts = rest;
            }
        }
        parts.iter().try_for_each(|part| self.part(part, fields))
    }

    fn part(&mut self, part: &Part<'a>, fields: &mut Fields<'a>) -> Traced {
        let (text, is_quoted, is_many) = match *part {
            Part::Unquoted(text) => {
                fields.push_unquoted(text);
                return self.spend(4 + text.len());
            }
            Part::Quoted(text) => (text, true, false),
            Part::Parameter { parameter, is_quoted } => {
                let is_many = parameter.name == "@" || parameter.typed.contains('@') || parameter.is_indirect;
                (self.nested(|tracer| tracer.parameter(parameter))?, is_quoted, is_many)
            }
            Part::Command { list, is_quoted } => (self.substitution(list)?, is_quoted, false),
            Part::Process(list) => (self.substitution(list).map(|_| path::PIPE)?, true, false),
            Part::Arithmetic(expression) => {
                self.nested(|tracer| tracer.arithmetic(expression, fields.typed))?;
                (hole::text::NUMBER, false, false)
            }
            Part::Array(elements) => (self.array(elements)?, true, false),
        };
        self.spend(4 + text.len() * if is_quoted { 1 } else { 16 })?;
        let splits_oddly = !is_quoted && !fields.is_single() && self.state.get("IFS").is_some();
        let text = if splits_oddly { hole::text::ANY } else { text };
        fields.push_expanded(text, is_quoted, is_many && hole::within(text) && text != hole::text::NUMBER);
        Ok(())
    }

    /// What is known of any one element.
    fn array(&mut self, elements: &[Element<'a>]) -> Traced<&'a str> {
        let mut values = self.list_of();
        for element in elements {
            if let Some(subscript) = element.subscript {
                self.arithmetic(subscript, element.value.typed)?;
            }
            values.extend(self.arguments(std::slice::from_ref(&element.value))?);
        }
        Ok(
            if !values.is_empty() && values.iter().all(|value: &Argument| super::state::is_number(value.text))
            {
                hole::text::NUMBER
            } else if self.names_credential(&values) {
                hole::text::ANY
            } else {
                hole::text::FOUND
            },
        )
    }

    fn substitution(&mut self, list: List<'a>) -> Traced<&'a str> {
        let (first, wrappers) = (self.ran.len(), std::mem::take(&mut self.wrappers));
        self.nested(|tracer| tracer.in_subshell(|tracer| tracer.list(list)))?;
        self.wrappers = wrappers;
        Ok(if self.prints_number(list) {
            hole::text::NUMBER
        } else {
            self.output_of((first, self.ran.len()))
        })
    }

    /// Whether the list is one pipeline that ends in a plain count, as `ls | wc -l` does.
    fn prints_number(&self, list: List<'a>) -> bool {
        let [Pipeline { commands: [.., last], .. }] = list else { return false };
        let CommandKind::Simple { assignments: [], words } = last.kind else { return false };
        let only_reads =
            |redirect: &Redirect| matches!(redirect.kind, RedirectKind::Read | RedirectKind::HereString);
        let is_count = matches!(words, [name, option] if name.typed == "wc" && "-l -c -w -m".lists(option.typed))
            || matches!(last.typed, "nproc" | "date +%s" | "id -u");
        is_count && last.redirects.iter().all(only_reads) && !self.state.is_unpredictable
    }

    /// The hole that stands for what these programs print.
    pub(super) fn output_of(&self, (first, end): (usize, usize)) -> &'static str {
        let writers = self.ran.get(first..end).unwrap_or_default();
        let is_plain = |word: &Argument| !word.is_computed && !word.is_option() && !word.text.contains('\\');
        let reports = |&(program, words): &(&Program, &[Argument<'a>])| {
            let repeats_words = writers.len() == 1 && program.name == "echo" && words.iter().all(is_plain);
            (program.row.reports || repeats_words) && !self.names_credential(words)
        };
        if writers.iter().all(reports) { hole::text::FOUND } else { hole::text::ANY }
    }

    /// Whether a word, read as a glob, aims at a credential, other than to leave it out.
    pub(super) fn names_credential(&self, words: &[Argument<'a>]) -> bool {
        let text = |at: Option<usize>| at.and_then(|at| words.get(at)).map_or("", |word| word.text);
        words.iter().enumerate().any(|(at, word)| {
            let is_left_out = matches!(text(at.checked_sub(2)), "!" | "-not")
                || matches!(text(at.checked_sub(1)), "-v" | "--exclude")
                || text(Some(at + 1)) == "-prune";
            let mut glob = Fields::new(false, 0, self.around.arena);
            !self.around.budget.spend(64 + 8 * word.text.len()) || {
                glob.push_unquoted(word.text);
                let components = path::resolve("/", glob.take_text(), self.around.arena);
                !is_left_out && credentials::is_path(components, Suspicion::WithDotFiles)
            }
        })
    }
}
