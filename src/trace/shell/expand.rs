//! Words to arguments: braces, tilde and substitutions.

use super::fields::Fields;
use super::state::NO_UNSET;
use super::{BASH_ONLY, Interpreter};
use crate::paths::path;
use crate::shell::{CommandKind, Dialect, Element, Form, List, Part, Pipeline, Word, braces, name_length};
use crate::text::Slices;
use crate::trace::Traced;
use crate::trace::program::{self, Shell};
use crate::value::{self, Argument, hole};

/// Whether bash itself fills the part with a number.
fn is_never_empty(part: &Part) -> bool {
    match part {
        Part::Parameter { parameter, .. } => matches!(parameter.typed, "$$" | "$?" | "$#" | "$RANDOM"),
        _ => matches!(part, Part::Arithmetic(_)),
    }
}

/// Bash leaves braces alone unless they hold a list or a range.
fn has_list(word: &str) -> bool {
    word.has(b',') || word.holds("..")
}

fn has_bracket(parts: &[Part]) -> bool {
    parts.iter().any(|part| matches!(part, Part::Unquoted(text) if text.has(b'[')))
}

impl<'a> Interpreter<'a, '_, '_> {
    pub(super) fn arguments(&mut self, words: &[Word<'a>]) -> Traced<&'a [Argument<'a>]> {
        let mut fields = Fields::new(false, words.len(), self.around.arena);
        for word in words {
            self.argument(word, &mut fields)?;
        }
        self.sink.spend(16 * fields.done.len())?;
        Ok(fields.done.into_bump_slice())
    }

    pub(super) fn argument(&mut self, word: &Word<'a>, fields: &mut Fields<'a>) -> Traced {
        match word.form {
            Form::Plain(text) | Form::Quoted(text) => {
                fields.done.push(Argument::literal(text, word.typed));
                Ok(())
            }
            Form::Parts(parts) => {
                let earlier = fields.done.len();
                self.fields_of(parts, word.typed, fields)?;
                fields.done.iter_mut().skip(earlier).for_each(|field| self.widen_globstar(field));
                Ok(())
            }
        }
    }

    fn fields_of(&mut self, parts: &[Part<'a>], typed: &'a str, fields: &mut Fields<'a>) -> Traced {
        fields.typed = typed;
        let has_braces = braces::are_present(parts);
        if self.frame.dialect == Dialect::Portable
            && (has_braces && has_list(typed) || typed.holds("[^") && has_bracket(parts))
        {
            self.sink.hidden(typed, BASH_ONLY)?;
        }
        if !has_braces {
            let earlier = fields.done.len();
            self.word_parts(parts, fields)?;
            fields.end_field();
            fields.add_unsplit(earlier);
            // A stray `$` can keep bash from splitting the word.
            let is_unsure = fields.done.len() > earlier + 1
                && parts.iter().any(|part| matches!(part, Part::Unquoted("$")));
            return if is_unsure {
                self.sink.hidden(typed, "how bash would split it cannot be told")
            } else {
                Ok(())
            };
        }
        let words = braces::expand(parts, self.around.arena, self.around.budget);
        for word in words.or_else(|cause| self.sink.give_up(typed, cause))? {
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

    fn word_parts(&mut self, mut parts: &[Part<'a>], fields: &mut Fields<'a>) -> Traced {
        let mut is_assigned = fields.is_single();
        if let [Part::Unquoted(text), rest @ ..] = parts {
            let name = name_length(text);
            let start = if name > 0 && text.byte(name) == b'=' { name + 1 } else { 0 };
            is_assigned |= start > 0;
            let user = text.after(start).strip_prefix('~').and_then(|rest| rest.split('/').next());
            if let Some(user) = user.filter(|user| rest.is_empty() || start + 1 + user.len() < text.len()) {
                fields.push_unquoted(text.before(start));
                fields.push_quoted(match user {
                    "" => self.lookup("HOME"),
                    "+" => self.lookup("PWD"),
                    "-" => self.lookup("OLDPWD"),
                    // A number picks a folder from the directory stack.
                    _ if value::is_number(user.trim_start_matches('+')) => hole::text::ANY,
                    _ if user.starts_with(':') || user.contains(['*', '?', '[']) => hole::text::ANY,
                    _ => hole::text::INHERITED,
                });
                self.path_list(text.after(start + 1 + user.len()), is_assigned, fields)?;
                parts = rest;
            }
        }
        parts.iter().try_for_each(|part| match part {
            Part::Unquoted(text) => self.path_list(text, is_assigned, fields),
            _ => self.part(part, fields),
        })
    }

    /// In an assignment, a tilde after a colon is expanded too.
    fn path_list(&mut self, mut text: &'a str, is_assigned: bool, fields: &mut Fields<'a>) -> Traced {
        while let Some((start, rest)) = is_assigned.then(|| text.split_once(":~")).flatten() {
            fields.push_unquoted(text.before(start.len() + 1));
            fields.push_quoted(if rest.starts_with(['/', ':']) {
                self.lookup("HOME")
            } else {
                hole::text::ANY
            });
            self.sink.spend(64 + start.len())?;
            text = rest;
        }
        self.part(&Part::Unquoted(text), fields)
    }

    fn part(&mut self, part: &Part<'a>, fields: &mut Fields<'a>) -> Traced {
        let (text, is_quoted, is_many) = match *part {
            Part::Unquoted(text) => {
                fields.push_unquoted(text);
                return self.sink.spend(4 + text.len());
            }
            Part::Quoted(text) => (text, true, false),
            Part::Parameter { parameter, is_quoted } => {
                // A lasting shell survives an unset variable, and only drops the line.
                if self.around.shell.is_some() && self.state.get(NO_UNSET).is_some() {
                    self.state.may_skip_rest_of_line();
                }
                let is_many = parameter.typed.contains('@') || parameter.is_indirect;
                (self.nested(|shell| shell.parameter(parameter))?, is_quoted, is_many)
            }
            Part::Command { list, is_quoted } => (self.substitution(list)?, is_quoted, false),
            Part::Process(list) => {
                self.piped = self.in_background(|shell| shell.substitution(list))?;
                // What `>(...)` prints goes where the command's own output does.
                if self.frame.is_captured && fields.typed.holds(">(") {
                    self.print(hole::text::ANY);
                }
                (path::PIPE, true, false)
            }
            Part::Arithmetic(expression) => {
                self.nested(|shell| shell.arithmetic(expression, fields.typed))?;
                (hole::text::NUMBER, false, false)
            }
            Part::Array(elements) => (self.array(elements)?, true, false),
        };
        self.sink.spend(4 + text.len() * if is_quoted { 1 } else { 16 })?;
        let splits_oddly = !is_quoted && !fields.is_single() && self.state.get("IFS").is_some();
        let text = match text {
            _ if splits_oddly => hole::text::ANY,
            // A list of numbers may be empty, and then has no line break either.
            _ if is_quoted && !fields.is_single() && text.holds(hole::text::NUMBERS) => {
                self.around.concat(&[&text.replace(hole::text::NUMBERS, hole::text::NUMBER)])
            }
            _ => text,
        };
        let is_one_word = is_quoted || text == hole::text::NUMBER && is_never_empty(part);
        fields.push_expanded(text, is_one_word, is_many && hole::within(text));
        Ok(())
    }

    /// What is known of any one element.
    fn array(&mut self, elements: &[Element<'a>]) -> Traced<&'a str> {
        let mut values = self.around.list();
        for element in elements {
            if let Some(subscript) = element.subscript {
                self.arithmetic(subscript, element.value.typed)?;
            }
            for word in self.arguments(std::slice::from_ref(&element.value))? {
                self.shows_matches(word)?;
                values.push(word.text);
            }
        }
        Ok(if values.iter().all(|text| value::is_number(text)) {
            hole::text::NUMBER
        } else {
            program::one_of(self, values.into_bump_slice(), false)
        })
    }

    /// What is known of the output of a substitution.
    fn substitution(&mut self, list: List<'a>) -> Traced<&'a str> {
        let output = self.capture(|shell| {
            shell.frame.wrappers = &[];
            shell.nested(|shell| shell.in_subshell(|shell| shell.list(list)))
        })?;
        // Only one plain command surely prints its text, and prints it once.
        let is_sure = matches!(list, [Pipeline { commands: [only], .. }]
            if matches!(only.kind, CommandKind::Simple { .. }) && only.redirects.iter().all(|one| one.typed.starts_with("2>") && matches!(one.target.typed, "/dev/null" | "1")));
        let is_lines = output.split('\n').all(hole::is_alone);
        Ok(if (is_sure || is_lines) && !self.state.is_unpredictable {
            output.trim_end_matches('\n')
        } else {
            hole::text::ANY
        })
    }
}
