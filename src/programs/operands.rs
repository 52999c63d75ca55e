//! Gives each operand its role, by its position and by its text.

use super::Use;
use super::usage::Parser;
use super::{Language, Role, Syntax};
use crate::paths::glob::Glob;
use crate::value::{Argument, hole};
use bumpalo::collections::Vec;

impl<'a> Parser<'a> {
    pub(super) fn operand_roles(&self) -> &'static [Role] {
        let has_code = self.has_code_option;
        match self.call.row.operands {
            roles if !has_code && self.call.in_place.is_none() => roles,
            [Role::Code, files @ ..] if has_code && !files.is_empty() => files,
            // BSD's `sed -i` takes the next word as its suffix, and a script is never empty and starts with no dot.
            [Role::Code, _]
                if self.call.row.language == Language::Sed
                    && self.call.has(Role::InPlace)
                    && self.starts_with_suffix() =>
            {
                &[Role::Text, Role::Code, Role::Read]
            }
            // After inline code, an interpreter's operands are that code's arguments.
            [Role::ProgramFile] if has_code => &[Role::Mention],
            roles => roles,
        }
    }

    fn starts_with_suffix(&self) -> bool {
        let is_suffix = |word: &Argument| {
            word.text.is_empty() || word.text.starts_with('.') && !word.text.contains(['/', '*'])
        };
        let next = self.call.in_place.map(|one| one.end);
        next.and_then(|next| self.call.arguments.get(next)).is_some_and(is_suffix)
            && self.first_operand == next
    }

    pub(super) fn role_at(&self, position: usize) -> Role {
        let roles = self.operand_roles();
        roles.get(position).or(roles.last()).copied().unwrap_or(Role::Text)
    }

    pub(super) fn assign_operands(&mut self) {
        let (row, arguments) = (self.call.row, self.call.arguments);
        let arena = self.operands.bump();
        let operands = std::mem::replace(&mut self.operands, Vec::new_in(arena));
        let is_last_given = row.last.is_some_and(|role| self.call.has(role));
        let mut earlier_unsure = 0;
        for (position, &(start, unsure)) in operands.iter().enumerate() {
            let Some(&value) = arguments.get(start) else { continue };
            let may_be_value = unsure > std::mem::replace(&mut earlier_unsure, unsure);
            let operand =
                Use { role: self.role_at(position), value, written: "", option: None, start, end: start + 1 };
            // The operands after it may all be options' values.
            let later_unsure = operands.last().map_or(0, |last| last.1 - unsure);
            let is_several = operands.len() == 1 && value.may_be_many();
            let may_be_last = (position > 0 || is_several)
                && !is_last_given
                && position + later_unsure + 1 >= operands.len();
            let last = row.last.filter(|&role| may_be_last && role != Role::Text);
            let is_by_word = self.by_words(operand);
            let is_unusual = operand.role == Role::Acts
                || is_by_word && may_be_value && self.uses.last().is_some_and(|one| one.role == Role::Acts);
            if !is_by_word && (last.is_none() || is_several || position + 1 < operands.len()) {
                self.operand(operand);
            }
            last.inspect(|&role| self.push(Use { role, ..operand }));
            let possible = (position.saturating_sub(unsure)..position).take(self.operand_roles().len());
            for earlier in possible.take(if may_be_value { 0 } else { usize::MAX }) {
                let role = self.role_at(earlier);
                if role != operand.role && !role.takes_the_rest() {
                    self.push(Use { role, ..operand });
                }
            }
            // An operand that the row only knows to be unusual may be a file too.
            if may_be_value && !operand.role.reads() || is_unusual {
                self.push(Use { role: Role::Mention, ..operand });
            }
        }
        // With one operand, `ln` makes its link in the working directory.
        if let ([(start, _)], Some(Role::Destination), false) = (operands.as_slice(), row.last, is_last_given)
        {
            let (value, end) = (Argument::literal(".", ""), start + 1);
            self.push(Use { role: Role::Destination, value, written: "", option: None, start: end, end });
        }
        // A search whose list of files turns out empty takes the working directory.
        let widens = matches!(row.alone, Some(Role::Read | Role::Tree | Role::Secret));
        let may_vanish =
            |(start, _): &&(usize, _)| arguments.get(*start).is_some_and(|word| word.is_optional);
        let vanishing = if widens { operands.iter().filter(may_vanish).count() } else { 0 };
        self.alone(operands.len().saturating_sub(earlier_unsure + vanishing));
    }

    fn operand(&mut self, operand: Use<'a>) {
        let is_operator =
            self.call.row.syntax == Syntax::Expression && matches!(operand.value.text, "(" | ")" | "!" | ",");
        let end = if operand.role.takes_the_rest() { self.call.arguments.len() } else { operand.end };
        self.push(Use { role: if is_operator { Role::Text } else { operand.role }, end, ..operand });
    }

    /// Gives the operand the roles that its text may have. True if one of them is sure, and replaces its position's.
    fn by_words(&mut self, operand: Use<'a>) -> bool {
        let text = operand.value.text;
        for &(roles, globs) in &self.call.row.words {
            // A word that makes a command stricter counts in any letter case, and also if it is only possible.
            let is_strict = roles.iter().any(|role| !matches!(role, Role::Text | Role::Task | Role::Mention));
            let glob = |glob| Glob::new(glob).ignoring_case(is_strict);
            let is_possible = |one| is_strict && text.contains(hole::ANY) && glob(one).overlaps(text);
            let sure = globs.split_ascii_whitespace().find(|&one| glob(one).covers(text));
            let Some(matched) = sure.or_else(|| globs.split_ascii_whitespace().find(|&one| is_possible(one)))
            else {
                continue;
            };
            for &role in roles {
                let is_setting = matched.ends_with("=*") && role != Role::Assignment;
                let value = text.split_once('=').filter(|_| is_setting).map_or(text, |(_, value)| value);
                self.push(Use { role, value: operand.value.with_text(value), ..operand });
            }
            if sure.is_some() {
                return !operand.role.takes_the_rest();
            }
        }
        false
    }

    /// The role for when no operand is left but a script or a pattern.
    fn alone(&mut self, sure_operands: usize) {
        let roles = self.operand_roles();
        let own = if matches!(roles, [Role::Code, _, ..]) { 1 } else { 0 };
        let is_expression = self.call.row.syntax == Syntax::Expression;
        let is_alone = if is_expression { !self.call.has(Role::Name) } else { sure_operands <= own };
        let applies = |&role: &Role| match role {
            Role::RunsInput => is_alone && !self.call.has(Role::Code),
            Role::Patch | Role::Archive => !self.call.has(role) && !self.call.has(Role::Code),
            _ => is_alone,
        };
        if let Some(role) = self.call.row.alone.filter(applies) {
            let (value, end) = (Argument::literal("", ""), self.call.arguments.len());
            self.push(Use { role, value, written: "", option: None, start: end, end });
        }
    }
}
