//! Arithmetic and tests. Bash evaluates a variable's value as an expression of its own, subscripts and all,
//! so every variable in one must be known to be plain.

use super::EVALUATES;
use super::Interpreter;
use crate::action::{Access, Extent, FileUse};
use crate::paths::glob::Glob;
use crate::shell::{Part, Test, Word, is_name};
use crate::text::Slices;
use crate::trace::Traced;
use crate::value::Argument;
use crate::value::hole::{self, NUMBER};
use crate::value::is_number;
use std::ops::Range;

const COMPARISONS: &str = "-eq -ne -lt -le -gt -ge";

fn is_operator(character: char) -> bool {
    "+-*/%<>=!~&|^?:,() \t\n".contains(character)
}

impl<'a> Interpreter<'a, '_, '_> {
    pub(super) fn arithmetic(&mut self, expression: &[Part<'a>], typed: &'a str) -> Traced {
        let text = self.text_of(expression, typed)?;
        self.evaluate(text, typed)
    }

    /// Some of the three clauses of a `for ((...))`.
    pub(super) fn arithmetic_clauses(
        &mut self,
        header: &[Part<'a>],
        typed: &'a str,
        wanted: Range<usize>,
    ) -> Traced {
        let text = self.maybe(|shell| shell.text_of(header, typed))?;
        for (index, clause) in text.splitn(3, ';').enumerate().filter(|(index, _)| wanted.contains(index)) {
            if index == 0 {
                self.evaluate(clause, typed)?
            } else {
                self.maybe(|shell| shell.evaluate(clause, typed))?
            }
        }
        Ok(())
    }

    pub(super) fn evaluate(&mut self, expression: &'a str, typed: &'a str) -> Traced {
        self.sink.spend(16 * expression.len())?;
        let is_part_of_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '#' | '@' | NUMBER);
        let mut is_sure = true;
        for clause in expression.split(',') {
            is_sure &= is_sure_to_work(clause);
            let may_assign = clause.contains('=') || clause.holds("++") || clause.holds("--");
            let mut assigned = Vec::new();
            let mut rest = clause;
            while !rest.is_empty() {
                rest = rest.trim_start_matches(|c| is_operator(c) || c == '[' || c == ']');
                let operator = clause.before(clause.len() - rest.len()).trim_end();
                let is_stepped = operator.ends_with("++") || operator.ends_with("--");
                let word = rest.before(rest.find(|c| !is_part_of_word(c)).unwrap_or(rest.len()));
                rest = rest.after(word.len());
                let next = rest.trim_start();
                let is_only_set = next.starts_with('=') && !next.starts_with("==") && !is_stepped;
                let is_constant = word.starts_with(|c: char| c.is_ascii_digit()) || is_number(word);
                let value = || if next.starts_with('[') { self.element(word) } else { self.lookup(word) };
                if is_constant && (rest.is_empty() || !word.is_empty()) {
                    continue;
                } else if !is_name(word) || !is_only_set && !is_number(value()) {
                    return self.sink.hidden(typed, EVALUATES);
                } else if may_assign {
                    assigned.push((word, is_only_set));
                }
            }
            for (name, is_only_set) in assigned {
                // `&&`, `?` and errors such as a division by zero can all skip an assignment.
                if is_only_set
                    && is_sure
                    && self
                        .state
                        .get(name)
                        .is_none_or(|old| old.may_be_inherited && old.text == hole::text::INHERITED)
                {
                    self.set_variable(name, hole::text::NUMBER, typed)?;
                } else if is_only_set || self.state.get(name).is_some() {
                    self.maybe(|shell| shell.set_variable(name, hole::text::NUMBER, typed))?;
                }
            }
        }
        self.state.may_skip_rest_of_line();
        Ok(())
    }

    /// A test of a file tells whether its folder has such a name.
    fn probe(&mut self, operator: &str, path: &'a str, typed: &'a str) -> Traced {
        const FILE_TESTS: &str = "-a -b -c -d -e -f -g -h -k -p -r -s -u -w -x -G -L -N -O -S -ef -nt -ot";
        if !self.around.hides_names || !FILE_TESTS.lists(operator) {
            return Ok(());
        }
        let directories = self.state.directories;
        self.use_file(
            FileUse { extent: Extent::Matches, directories, ..FileUse::new(path, Access::Name) },
            typed,
        )
    }

    /// One test of a `[[ ]]`.
    pub(super) fn condition(&mut self, test: &Test<'a>, typed: &'a str) -> Traced {
        for operand in test.operands {
            let value = if matches!(test.operator, "-n" | "-z" | "") {
                self.presence(operand)?
            } else {
                self.value(operand)?
            };
            self.probe(test.operator, value, typed)?;
            if COMPARISONS.lists(test.operator) {
                self.evaluate(value, typed)?;
            } else if test.operator == "-v" && (value.contains('[') || hole::within(value)) {
                self.sink.hidden(typed, EVALUATES)?;
            }
        }
        Ok(())
    }

    /// The words of `test` or `[`. One that is only tested for being empty shows nothing.
    pub(super) fn test_arguments(&mut self, words: &[Word<'a>]) -> Traced<&'a [Argument<'a>]> {
        let mut arguments = self.around.list();
        for (at, word) in words.iter().enumerate() {
            let before = |distance| {
                at.checked_sub(distance).and_then(|at| words.get(at)).map_or("", |word: &Word| word.typed)
            };
            let is_quoted = word.typed.starts_with("\"$") && !word.typed.contains('@');
            // Where the test does not end after the word, bash's error message quotes it.
            let is_last = match words.get(at + 1..).unwrap_or_default() {
                [] => true,
                [_] => before(at) == "[",
                [joint, next, ..] => matches!(joint.typed, "-a" | "-o") && next.typed.starts_with(['-', '!']),
            };
            if is_quoted
                && is_last
                && matches!(before(1), "-n" | "-z")
                && (at == 2 || matches!(before(2), "!" | "-a" | "-o"))
            {
                arguments.push(Argument::new(self.presence(word)?, word.typed));
            } else {
                arguments.extend(self.arguments(std::slice::from_ref(word))?);
            }
        }
        Ok(arguments.into_bump_slice())
    }

    /// `test` and `[`, where only `-v name[subscript]` evaluates anything.
    pub(super) fn test(&mut self, arguments: &[Argument<'a>], typed: &'a str) -> Traced {
        for (first, second) in arguments.iter().zip(arguments.iter().skip(1)) {
            self.probe(if first.is_computed { "-e" } else { first.text }, second.text, typed)?;
            if second.text.len() == "-nt".len() {
                self.probe(second.text, first.text, typed)?;
            }
        }
        let is_steered = |word: &Argument| word.is_computed && word.text.contains(hole::is_wordy);
        let may_be_both = |word: &Argument| {
            let is_chosen = |c| c == hole::ANY || hole::is_file_name(c);
            word.splits && word.text.contains(is_chosen)
                || word.text.contains(hole::is_glob)
                    && Glob::of_value(word.text).covers("-v")
                    && !word.typed.starts_with('"')
        };
        let may_be_pair = |pair: &[Argument]| {
            matches!(pair, [first, second] if (first.text == "-v" || first.may_become_option() || first.is_option() && is_steered(first))
                && (second.text.contains('[') || is_steered(second)))
        };
        let may_meet = |(at, first): (usize, &Argument<'a>)| {
            let second = || arguments.iter().skip(at + 1).find(|word| !word.is_optional);
            first.text == "-v" && second().is_some_and(|second| may_be_pair(&[*first, *second]))
        };
        if arguments.iter().any(may_be_both)
            || arguments.windows(2).any(may_be_pair)
            || arguments.iter().enumerate().any(may_meet)
        {
            self.sink.hidden(typed, EVALUATES)
        } else {
            Ok(())
        }
    }
}

/// Whether the clause only gives a name a sum of numbers and plain variables, as `i = n - 1` does.
fn is_sure_to_work(clause: &str) -> bool {
    let is_term = |term: &str| {
        is_name(term)
            || term == "0"
            || term == hole::text::NUMBER
            || term.byte(0) != b'0' && term.parse::<u32>().is_ok()
    };
    clause.split_once('=').is_some_and(|(name, sum)| {
        is_name(name.trim()) && sum.split(['+', '-', '*']).map(str::trim).all(is_term)
    })
}
