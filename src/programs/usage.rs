//! Tells a program's options from its operands, and gives each option its role.

use super::spelling::Values;
use super::{Call, Use};
use super::{ProgramOption, Role, Row, Syntax};
use crate::paths::glob::Glob;
use crate::text::Slices;
use crate::value::{Argument, hole};
use bumpalo::Bump;
use bumpalo::collections::Vec;

pub(super) struct Parser<'a> {
    pub call: Call<'a>,
    pub uses: Vec<'a, Use<'a>>,
    pub next: usize,
    /// For each operand: its argument, and how many of those up to it may really be options' values.
    pub operands: Vec<'a, (usize, usize)>,
    pub first_operand: Option<usize>,
    /// An option has given the script, so no operand is one.
    pub has_code_option: bool,
    /// The last word was an unknown option, or may have been, so this one may be its value.
    pub may_be_value: bool,
}

impl<'a> Parser<'a> {
    pub(super) fn run(
        row: &'static Row,
        arguments: &'a [Argument<'a>],
        offset: usize,
        arena: &'a Bump,
    ) -> Call<'a> {
        let call = Call {
            row,
            arguments,
            offset,
            uses: &[],
            computed_option: None,
            unknown_option: None,
            is_rest_unsure: false,
            separator: None,
            in_place: None,
            roles: [0; 2],
        };
        let room = arguments.len().min(16);
        let (uses, operands) = (Vec::with_capacity_in(room + 1, arena), Vec::with_capacity_in(room, arena));
        let mut parser = Self {
            call,
            uses,
            next: 0,
            operands,
            first_operand: None,
            has_code_option: false,
            may_be_value: false,
        };
        parser.split();
        parser.assign_operands();
        Call { uses: parser.uses.into_bump_slice(), ..parser.call }
    }

    fn take(&mut self) -> Option<&'a Argument<'a>> {
        self.call.arguments.get(self.next).inspect(|_| self.next += 1)
    }

    pub(super) fn push(&mut self, one: Use<'a>) {
        if let Some(bits) = self.call.roles.get_mut(one.role as usize / 64) {
            *bits |= 1 << (one.role as u32 % 64);
        }
        self.has_code_option |= !one.is_operand() && matches!(one.role, Role::Code | Role::CodeFile);
        if one.role == Role::InPlace {
            self.call.in_place = Some(self.uses.bump().alloc(one));
        }
        self.uses.push(one);
    }

    /// Tells options from operands.
    fn split(&mut self) {
        let (row, syntax) = (self.call.row, self.call.row.syntax);
        let (mut reads_options, mut unsure_operands) = (syntax != Syntax::None, 0);
        let mut awaits_separator = false;
        while let Some(word) = self.take() {
            let may_be_value = std::mem::take(&mut self.may_be_value);
            if reads_options && self.could_be_option(word) {
                self.note_computed(word);
            }
            let is_bundle = syntax == Syntax::Bundled && self.next == 1 && !word.is_option();
            let may_separate = reads_options || awaits_separator && !self.operands.is_empty();
            if may_separate && word.text == "--" && row.entries("--").next().is_none() {
                reads_options &= syntax == Syntax::Expression || may_be_value;
                // In `git grep -- PATTERN REV -- PATH`, only the second one ends the revisions.
                awaits_separator =
                    self.operands.is_empty() && self.operand_roles() == [Role::Code, Role::Revision];
                self.call.separator = Some(self.next - 1).filter(|_| !reads_options && !awaits_separator);
            } else if !(reads_options && self.option_word(word, is_bundle, may_be_value)) {
                unsure_operands += if may_be_value { 1 } else { 0 };
                self.first_operand.get_or_insert(self.next - 1);
                self.operands.push((self.next - 1, unsure_operands));
                if self.role_at(self.operands.len() - 1).takes_the_rest() {
                    self.call.is_rest_unsure = unsure_operands > 0;
                    return;
                }
                reads_options &= !row.options_first || may_be_value;
            }
        }
    }

    fn note_computed(&mut self, word: &'a Argument<'a>) {
        if self
            .call
            .computed_option
            .is_none_or(|known| known.holds_only_file_names() && !word.holds_only_file_names())
        {
            self.call.computed_option = Some(word);
        }
    }

    fn could_be_option(&self, word: &Argument) -> bool {
        let is_whole_word = self.call.row.syntax == Syntax::Expression && !word.splits;
        let could_be =
            |option: &ProgramOption| option.is_risky() && Glob::of_value(word.text).covers(option.name);
        let takes_digits = || ["-#", "-0", "-1"].iter().any(|name| self.call.row.entry(name).is_some());
        word.is_computed
            && (word.may_become_option() && (!is_whole_word || self.call.row.options().any(could_be))
                || word.may_be_cluster() && takes_digits())
    }

    /// False if the word is an operand.
    fn option_word(&mut self, word: &'a Argument<'a>, is_bundle: bool, may_be_value: bool) -> bool {
        let row = self.call.row;
        let (name, attached) =
            word.text.cut(b'=').map_or((word.text, None), |(name, value)| (name, Some(value)));
        if !word.is_option() && !is_bundle {
            let is_marked = matches!(word.text.byte(0), b'+' | b'/' | b'@') && word.text.len() > 1;
            let option = is_marked.then(|| row.option(name).or_else(|| row.family(word.text))).flatten();
            option.inspect(|option| self.named(option, word, name, attached, may_be_value));
            return option.is_some();
        }
        if word.is_computed && name.contains(hole::is_wordy) && word.text.byte(1) == b'-' {
            self.note_computed(word);
        }
        let is_whole = matches!(row.syntax, Syntax::Words | Syntax::Expression) || word.text.byte(1) == b'-';
        // A row of any syntax may list a whole word, such as `-version`.
        let exact = (is_whole || name.len() > 2).then(|| row.option(name)).flatten().filter(|_| !is_bundle);
        if let Some(option) = exact {
            self.named(option, word, name, attached, may_be_value);
        } else if let Some(number) = row.option("-#").filter(|_| crate::value::is_number(word.text)) {
            self.option(number, word, name, Some(word.text.after(1)), may_be_value);
        } else if is_whole && !is_bundle {
            self.inexact(word, name, attached, may_be_value);
        } else if let Some(family) =
            row.family(word.text).filter(|family| family.name.len() > 1 && !is_bundle)
        {
            self.named(family, word, name, attached, may_be_value);
        } else {
            self.cluster(word, is_bundle, may_be_value);
        }
        true
    }

    /// A whole word that the row lists by name or by family.
    fn named(
        &mut self,
        option: &'static ProgramOption,
        word: &'a Argument<'a>,
        name: &'a str,
        attached: Option<&'a str>,
        may_be_value: bool,
    ) {
        // In `-Ipath` and `@file`, the value follows the family's name.
        let rest =
            Some(word.text.after(option.name.len())).filter(|_| option.name != name && !option.is_plain());
        let is_family = option.spelling.names.ends_with('*') && !option.takes_value();
        self.option(option, word, name, attached.or(rest.filter(|_| is_family)), may_be_value);
    }

    /// A whole word that is no listed name: an abbreviation, one of a family, a letter with its value, or unknown.
    fn inexact(
        &mut self,
        word: &'a Argument<'a>,
        name: &'a str,
        attached: Option<&'a str>,
        may_be_value: bool,
    ) {
        let row = self.call.row;
        if row.rescans && row.syntax == Syntax::Words && row.abbreviates {
            self.loose_readings(word, name, attached);
        }
        let may_abbreviate = word.text.byte(1) == b'-' || row.syntax == Syntax::Words && name.len() > 3;
        let longer = if may_abbreviate { row.abbreviated(name) } else { std::vec::Vec::new() };
        let family = row.family(word.text).filter(|_| longer.iter().all(|option| option.is_plain()));
        let letter = row.entry(word.text.before(2)).filter(|letter| letter.takes_value());
        match (longer.as_slice(), family, letter.filter(|_| row.syntax == Syntax::Words)) {
            ([only], ..) if row.abbreviates => self.option(only, word, name, attached, may_be_value),
            (_, Some(family), letter) if letter.is_none() || family.name.len() > 2 => {
                self.named(family, word, name, attached, may_be_value)
            }
            ([], _, Some(letter)) => {
                self.option(letter, word, word.text.before(2), Some(word.text.after(2)), may_be_value)
            }
            _ => {
                // It may be short for any of these, or be an option that the row lacks.
                let start = self.next;
                for option in longer.iter().filter(|option| !option.is_plain()) {
                    self.option(option, word, name, attached, true);
                    self.next = start;
                }
                self.unknown(word, name, attached);
            }
        }
    }

    /// npm's parser keeps the value of an option that has `--no-` in front, and takes a word of letters as a cluster.
    fn loose_readings(&mut self, word: &'a Argument<'a>, name: &'a str, attached: Option<&'a str>) {
        let (row, start, bare) = (self.call.row, self.next, name.trim_start_matches('-'));
        let positive = bare.trim_start_matches("no-");
        let negated =
            if positive.len() < bare.len() { row.abbreviated(positive) } else { std::vec::Vec::new() };
        let is_cluster = name.len() == bare.len() + 1;
        // Only a cluster's last letter can take the next word.
        let letters =
            bare.chars().next_back().filter(|_| is_cluster).and_then(|last| row.entry(&format!("-{last}")));
        for option in
            negated.into_iter().chain(letters).filter(|option| option.takes_value() && !option.is_plain())
        {
            self.option(option, word, name, attached, true);
            self.next = start;
        }
    }

    fn cluster(&mut self, word: &'a Argument<'a>, is_bundle: bool, mut may_be_value: bool) {
        let row = self.call.row;
        let takes_next_words = is_bundle || row.syntax == Syntax::LateValues;
        let mut is_rest_unsure = false;
        for (at, letter) in word.text.char_indices().skip(usize::from(!is_bundle)) {
            let (written, rest) = word.text.after(at).split_at(letter.len_utf8());
            let rest = Some(rest).filter(|rest| !rest.is_empty());
            let name = [b'-', written.byte(0)];
            let listed = str::from_utf8(&name).ok().and_then(|name| row.entry(name));
            let Some(option) = listed.or_else(|| row.option("-#").filter(|_| letter.is_ascii_digit())) else {
                if hole::is_wordy(letter) {
                    self.note_computed(word);
                }
                // The rest of the word may be its value, or more letters.
                self.unknown(word, written, rest.filter(|_| !is_rest_unsure));
                (is_rest_unsure, may_be_value, self.may_be_value) = (true, true, true);
                continue;
            };
            let takes_rest = option.takes_value() && !takes_next_words;
            self.option(option, word, written, rest.filter(|_| takes_rest), may_be_value);
            if takes_rest {
                return;
            }
        }
    }

    /// An option that the row lacks hides nothing: its value may be a path, and so may the next word.
    fn unknown(&mut self, word: &'a Argument<'a>, written: &'a str, attached: Option<&'a str>) {
        self.call.unknown_option.get_or_insert(word);
        self.may_be_value = attached.is_none();
        if let Some(value) = attached.filter(|value| value.contains(['.', '/']) || word.text.byte(1) == b'-')
        {
            self.mention(word.with_text(value), written, self.next - 1);
        }
    }

    /// An option's value that may be a path.
    fn mention(&mut self, value: Argument<'a>, written: &'a str, start: usize) {
        self.push(Use { role: Role::Mention, value, written, option: None, start, end: self.next });
    }

    fn option(
        &mut self,
        option: &'static ProgramOption,
        word: &'a Argument<'a>,
        written: &'a str,
        attached: Option<&'a str>,
        mut may_be_value: bool,
    ) {
        let (start, after) = (self.next - 1, self.next);
        let given = word.with_text(attached.unwrap_or_default());
        let values = self.take_values(option.spelling.values, attached.is_some());
        // Of two values, a file to write comes first (`-fprintf`) and one to read second (`--rawfile`).
        let values = match (option.spelling.values, values) {
            (Values::Two, [value, _]) if option.roles == [Role::Write] => std::slice::from_ref(value),
            (Values::Two, [_, value]) => std::slice::from_ref(value),
            _ => values,
        };
        if option.roles.iter().any(|role| matches!(role, Role::Executes | Role::ExecutesThere)) {
            self.skip_command();
        }
        let is_given = values.is_empty() || attached.is_some() && option.spelling.values == Values::Many;
        for value in is_given.then_some(&given).into_iter().chain(values) {
            let for_value = || self.call.row.entries(option.name).find(|entry| entry.is_for(value.text));
            match Some(option).filter(|option| option.is_for(value.text)).or_else(for_value) {
                Some(entry) => entry.roles.iter().for_each(|&role| {
                    let value = if role.reads() || role.writes() {
                        value.with_text(entry.path_in(value.text))
                    } else {
                        *value
                    };
                    let whole = Use { role, value, written, option: Some(entry), start, end: self.next };
                    self.push(whole);
                    // Many programs take a list of files in one value.
                    let is_list = matches!(role, Role::Read | Role::Tree) && value.text.has(b',');
                    for path in value.text.split(',').take_while(|_| is_list) {
                        self.push(Use { value: value.with_text(path), ..whole });
                    }
                }),
                None => {
                    // With a value that the row does not list, the option may take none, as `ag -C` does.
                    may_be_value = true;
                    self.call.unknown_option.get_or_insert(word);
                    self.mention(*value, written, start);
                }
            }
        }
        // If the option was really another's value, or takes none here, the words that it took stand by themselves.
        let is_option = |value: &Argument| value.is_option() || self.call.row.option(value.text).is_some();
        let may_be_rescanned = self.call.row.rescans && values.first().is_some_and(is_option);
        if may_be_rescanned {
            self.call.unknown_option.get_or_insert(word);
        }
        // Many programs end a list at a value that is attached.
        let may_have_ended = attached.is_some() && option.spelling.values == Values::Many;
        if (may_be_value || may_be_rescanned || may_have_ended || option.spelling.values == Values::Optional)
            && self.next > after
        {
            (self.next, self.may_be_value) = (after, true);
        } else if let [value] = values
            && option.is_plain()
            && self.follows_file(value)
        {
            self.mention(*value, written, start);
        }
    }

    /// BSD's options end at the first operand, so what looks like a value after a file is another file there.
    fn follows_file(&self, value: &Argument) -> bool {
        let is_after_file =
            self.operands.len().checked_sub(1).is_some_and(|last| self.role_at(last) == Role::Read);
        is_after_file && self.call.row.tier == super::Tier::ReadOnly && value.text.contains(['.', '/', '_'])
    }

    fn take_values(&mut self, values: Values, has_attached: bool) -> &'a [Argument<'a>] {
        let rest = self.call.arguments.get(self.next..).unwrap_or_default();
        let plain = || rest.iter().take_while(|word| !word.is_option());
        let count = match values {
            Values::None | Values::Attached => 0,
            Values::One => usize::from(!has_attached),
            Values::Two => 2 - usize::from(has_attached),
            Values::Optional => plain().take(usize::from(!has_attached)).count(),
            Values::Many => plain().count(),
        };
        let taken = rest.get(..count).unwrap_or(rest);
        self.next += taken.len();
        for word in taken {
            // A program that takes arguments from an `@file` puts them in before it looks for options.
            if word.text.starts_with('@') && self.call.row.takes_argument_files() {
                self.call.unknown_option.get_or_insert(word);
            }
            if (word.may_be_many() || values == Values::Many) && self.could_be_option(word) {
                self.note_computed(word);
            }
        }
        taken
    }

    /// Steps past the `;` or `{} +` that ends a command of `find`.
    fn skip_command(&mut self) {
        let (mut previous, mut may_have_ended) = ("", None);
        while let Some(word) =
            self.take().filter(|word| word.text != ";" && (previous, word.text) != ("{}", "+"))
        {
            let is_action = || self.call.row.option(word.text).is_some_and(ProgramOption::is_risky);
            if word.splits || may_have_ended.is_some() && (self.could_be_option(word) || is_action()) {
                self.note_computed(may_have_ended.unwrap_or(word));
            }
            if word.is_computed && [";", "+", "{}"].iter().any(|end| Glob::of_value(word.text).covers(end)) {
                may_have_ended = Some(word);
            }
            previous = word.text;
        }
    }
}
