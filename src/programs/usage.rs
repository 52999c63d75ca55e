//! Gives each argument of a program its role.

use super::{Program, ProgramOption, Role, Syntax, Values};
use crate::paths::glob::Glob;
use crate::text::Slices;
use crate::value::Argument;
use crate::value::hole;
use bumpalo::Bump;
use bumpalo::collections::Vec;

/// An operand, or an option with its value.
#[derive(Clone, Copy)]
pub struct Use<'a> {
    pub role: Role,
    /// For an option without a value, the option's word with empty text.
    pub value: Argument<'a>,
    /// The option as it was spelled, sliced from its word: `--output`, or the `o` of `-ro`. Empty for an operand.
    pub option: &'a str,
    /// Where it starts and ends among the arguments.
    pub start: usize,
    pub end: usize,
}

pub struct Usage<'a> {
    pub uses: Vec<'a, Use<'a>>,
    /// A computed word that could become an option.
    pub computed_option: Option<Argument<'a>>,
    /// An option that a closed row does not list.
    pub unknown_option: Option<Argument<'a>>,
    /// What an [`Role::InPlace`] option adds to a name to make its backup.
    pub backup_suffix: &'a str,
    program: &'static Program,
    arguments: &'a [Argument<'a>],
    next: usize,
    first_operand: Option<usize>,
    /// The last option is not listed, so it may take the next word as its value.
    is_unsure: bool,
    /// One bit for each role that an option had.
    roles: u64,
}

impl<'a> Usage<'a> {
    pub fn of(program: &'static Program, arguments: &'a [Argument<'a>], arena: &'a Bump) -> Self {
        let uses = Vec::with_capacity_in(arguments.len().min(16), arena);
        let (computed_option, unknown_option) = (None, None);
        let mut usage = Self {
            uses,
            computed_option,
            unknown_option,
            backup_suffix: "",
            program,
            arguments,
            next: 0,
            first_operand: None,
            is_unsure: false,
            roles: 0,
        };
        usage.split();
        usage.assign_operands();
        usage
    }

    pub fn has_option(&self, role: Role) -> bool {
        self.roles >> role as u32 & 1 == 1
    }

    pub fn first_operand(&self) -> Option<&Use<'a>> {
        self.uses.get(self.first_operand?)
    }

    fn take(&mut self) -> Option<Argument<'a>> {
        self.arguments.get(self.next).copied().inspect(|_| self.next += 1)
    }

    fn split(&mut self) {
        let syntax = self.program.row.syntax;
        let (mut reads_options, mut roles) = (syntax != Syntax::Operands, self.program.row.operands.iter());
        while let Some(word) = self.take() {
            let was_unsure = std::mem::take(&mut self.is_unsure);
            let is_bundle = syntax == Syntax::Bundled && self.next == 1 && !word.is_option();
            if reads_options && self.could_be_option(word) {
                self.computed_option = Some(word);
            }
            if !reads_options || !word.is_option() && !is_bundle {
                let (start, end) = (self.next - 1, self.next);
                self.first_operand.get_or_insert(self.uses.len());
                self.uses.push(Use { role: Role::Text, value: word, option: "", start, end });
                reads_options &= syntax != Syntax::OptionsFirst;
                if roles.next().is_some_and(|role| role.takes_the_rest()) && !self.has_option(Role::Lists) {
                    return;
                }
            } else if word.text == "--" {
                reads_options = syntax == Syntax::Words || was_unsure && syntax != Syntax::OptionsFirst;
            } else if syntax == Syntax::Words || word.text.byte(1) == b'-' && !is_bundle {
                self.whole_word(word, was_unsure);
            } else {
                self.is_unsure = was_unsure;
                self.cluster(word, is_bundle);
            }
        }
    }

    fn could_be_option(&self, word: Argument<'a>) -> bool {
        if !word.may_become_option() {
            return false;
        }
        let names = || self.program.all_options().iter().filter(|option| option.role.is_risky());
        let is_exact = self.program.row.syntax == Syntax::Words && self.program.row.operands.len() == 1;
        word.splits || !is_exact || names().any(|option| Glob::of_value(word.text).covers(option.name))
    }

    fn whole_word(&mut self, word: Argument<'a>, was_unsure: bool) {
        let (name, attached) =
            word.text.split_once('=').map_or((word.text, None), |(name, value)| (name, Some(value)));
        if word.is_computed && name.contains(hole::is_wordy) {
            self.computed_option = Some(word);
        }
        let option = match self.program.row.syntax {
            // Go takes its options with one dash or two.
            Syntax::Words => self.program.exactly(name).or_else(|| self.program.exactly(name.after(1))),
            _ => self.program.long(name),
        };
        match option {
            Some(option) => self.option(option, word, name, attached, was_unsure),
            None => self.unlisted(word, name, attached),
        }
    }

    fn cluster(&mut self, word: Argument<'a>, is_bundle: bool) {
        let mut is_unsure = self.is_unsure;
        for (at, letter) in word.text.char_indices().skip(usize::from(!is_bundle)) {
            let (spelled, rest) =
                (word.text.between(at, at + letter.len_utf8()), word.text.after(at + letter.len_utf8()));
            let Some(option) = self.program.letter(letter) else {
                if hole::is_wordy(letter) {
                    self.computed_option = Some(word);
                }
                self.unlisted(word, spelled, Some(rest).filter(|rest| at == 1 && rest.contains(['.', '/'])));
                (is_unsure, self.is_unsure) = (true, true);
                continue;
            };
            self.is_unsure = false;
            // A shell, like a bundle, takes its values from the next words, wherever the letter stands.
            let takes_rest = option.values != Values::None && !is_bundle && option.role != Role::ShellOption;
            self.option(
                option,
                word,
                spelled,
                Some(rest).filter(|rest| takes_rest && !rest.is_empty()),
                is_unsure,
            );
            if takes_rest {
                return;
            }
        }
    }

    fn unlisted(&mut self, word: Argument<'a>, spelled: &'a str, attached: Option<&'a str>) {
        self.is_unsure = attached.is_none();
        if self.program.row.is_closed {
            self.unknown_option = Some(word);
        }
        if let Some(value) = attached.filter(|_| self.program.row.operands.last() == Some(&Role::Mention)) {
            let (start, end) = (self.next - 1, self.next);
            self.uses.push(Use {
                role: Role::Mention,
                value: word.with_text(value),
                option: spelled,
                start,
                end,
            });
        }
    }

    fn option(
        &mut self,
        option: ProgramOption,
        word: Argument<'a>,
        spelled: &'a str,
        attached: Option<&'a str>,
        is_unsure: bool,
    ) {
        let (role, start) = (option.role, self.next - 1);
        self.roles |= 1 << role as u32;
        let mut value = word.with_text(attached.unwrap_or_default());
        let wanted: usize = match option.values {
            Values::None | Values::Attached => 0,
            Values::One => 1,
            Values::Two => 2,
        };
        for index in usize::from(attached.is_some())..wanted {
            // If this option was really the value of the one before, the next word stands on its own.
            if is_unsure
                && !role.is_risky()
                && self
                    .arguments
                    .get(self.next)
                    .is_some_and(|next| next.is_option() || next.may_become_option())
            {
                break;
            }
            let Some(next) = self.take() else { break };
            if next.may_be_many() && self.could_be_option(next) {
                self.computed_option = Some(next);
            }
            // Of two values, a file to write comes first (`-fprintf`) and one to read second (`--rawfile`).
            if index == 0 || role != Role::Write {
                value = next;
            }
        }
        if role == Role::InPlace {
            self.backup_suffix = value.text;
        } else if matches!(role, Role::Executes | Role::ExecutesThere) {
            self.skip_command();
        }
        self.uses.push(Use { role, value, option: spelled, start, end: self.next });
    }

    /// Steps past the `;` or `{} +` that ends a command of `find`.
    fn skip_command(&mut self) {
        let (mut previous, mut may_have_ended) = ("", None);
        while let Some(word) =
            self.take().filter(|word| word.text != ";" && (previous, word.text) != ("{}", "+"))
        {
            if word.splits || may_have_ended.is_some() && self.could_follow_command(word) {
                self.computed_option = may_have_ended.or(Some(word));
            }
            if word.is_computed && [";", "+", "{}"].iter().any(|end| Glob::of_value(word.text).covers(end)) {
                may_have_ended = Some(word);
            }
            previous = word.text;
        }
    }

    fn could_follow_command(&self, word: Argument<'a>) -> bool {
        self.could_be_option(word)
            || self.program.exactly(word.text).is_some_and(|option| option.role.is_risky())
    }

    fn assign_operands(&mut self) {
        let row = self.program.row;
        let has_code =
            [Role::Code, Role::CodeFile, Role::NoCode].into_iter().any(|role| self.has_option(role));
        let roles: &[Role] = match row.operands {
            _ if self.has_option(Role::Lists) => &[Role::Text],
            _ if self.has_option(Role::TakesScript) => &[Role::Script, Role::Mention],
            [Role::Code, files @ ..] if has_code => files,
            roles => roles,
        };
        let mut count = 0;
        let last_start =
            row.last.and_then(|_| self.uses.iter().rfind(|one| one.option.is_empty())).map(|one| one.start);
        for operand in self.uses.iter_mut().filter(|one| one.option.is_empty()) {
            operand.role = roles.get(count).or(roles.last()).copied().unwrap_or(Role::Text);
            if let Some(role) = row.last.filter(|_| count > 0 && Some(operand.start) == last_start) {
                operand.role = role;
            }
            // These words of `find` are operators.
            if row.syntax == Syntax::Words
                && operand.role == Role::Name
                && matches!(operand.value.text, "(" | ")" | "!" | ",")
            {
                operand.role = Role::Text;
            }
            count += 1;
            if operand.role.takes_the_rest() {
                operand.end = self.arguments.len();
            }
        }

        if let Some(role) = row.alone.filter(|_| count == 0 && !self.has_option(Role::Lists)) {
            let (value, end) = (Argument::literal("", ""), self.arguments.len());
            self.uses.push(Use { role, value, option: "", start: end, end });
        }
    }
}
