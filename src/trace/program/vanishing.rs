//! A word that expands to nothing or to several words, and so moves the words after it into other roles.

use super::{Inner, Process, Relation};
use crate::programs::{Language, Role, Use};
use crate::trace::Traced;
use crate::value::hole;

impl<'a: 'r, 'r> Process<'a, 'r, '_> {
    /// Follows the command once more without each such word. Those runs go on to drop the others.
    pub(super) fn without_vanishing_words(&mut self) -> Traced {
        let mut dropped = usize::MAX;
        for one in self.call.uses.iter().filter(|one| one.value.is_computed && one.start < one.end) {
            let at = if one.is_operand() { one.start } else { one.end - 1 };
            if at == dropped || !self.shifts_roles(one, at) {
                continue;
            }
            dropped = at;
            // It may as well be several numbers.
            self.code_as_file()?;
            let mut words = self.around.list();
            words.extend(self.words());
            words.remove(self.call.offset + at);
            // A wrapper's own words end where its command starts.
            let inner = self.layers.iter().skip(self.layer + 1);
            words.extend(inner.flat_map(|layer| layer.words));
            self.shell.sink().spend(256 * words.len())?;
            let relation = Relation::Wrapped(self.layers.get(..self.layer).unwrap_or_default());
            self.shell.run(Inner { words: words.into_bump_slice(), relation, is_installed: false })?;
        }
        Ok(())
    }

    fn shifts_roles(&self, one: &Use, at: usize) -> bool {
        let (call, row) = (self.call, self.call.row);
        // A negative number is an option to grep, and no pattern.
        let may_be_option =
            one.role == Role::Code && one.value.text == hole::text::NUMBER && one.is_operand();
        if row.builtin.is_some()
            || !call.arguments.get(at).is_some_and(|word| word.is_optional || may_be_option)
        {
            return false;
        }
        let is_followed = at + 1 < call.arguments.len() || self.layer + 1 < self.layers.len();
        // The roles for a search without operands are known already.
        let acts_alone = match row.alone {
            Some(Role::RunsInput) => self.shell.site().input.value.is_some(),
            alone => matches!(alone, Some(Role::Acts | Role::Destroys)),
        };
        match one.role {
            _ if !one.is_operand() => is_followed && at > one.start,
            Role::ProgramFile => is_followed || acts_alone,
            role if role.takes_the_rest() => false,
            role if Some(role) == row.last => call.operands().nth(2).is_some(),
            role => acts_alone || is_followed && role != Role::Mention && row.operands.last() != Some(&role),
        }
    }

    /// An option's value may be several words, of which the second takes the first operand's role.
    pub(super) fn displace_operand(&mut self, one: &Use<'a>) -> Traced {
        let (row, typed) = (self.call.row, self.typed(one));
        match row.operands {
            _ if !self.may_displace_operand(one) => Ok(()),
            // Any text will do as a pattern.
            [Role::Code, _] if row.language == Language::Patterns => self.code_as_file(),
            _ => self
                .shell
                .sink()
                .unclear(typed, "it may become several words and shift the others; put it in quotes"),
        }
    }

    /// A script or a pattern becomes a file when another word takes its place.
    fn code_as_file(&mut self) -> Traced {
        let code = self.call.operands().next().filter(|first| first.role == Role::Code);
        code.map_or(Ok(()), |code| self.mention(&code.value, code.value.typed, &[]))
    }

    fn may_displace_operand(&self, one: &Use) -> bool {
        let (word, roles) = (&one.value, self.call.row.operands);
        let is_own_glob = word.text.contains(hole::is_glob) && word.typed.contains(['*', '?', '[']);
        let is_many = is_own_glob
            || word.splits && word.text.contains(|one| hole::is_hole(one) && one != hole::INHERITED);
        !one.is_operand()
            && one.end > one.start + 1
            && is_many
            && self.call.operands().next().is_some_and(|first| first.start > one.start)
            && (roles.first() != roles.last() || roles == [Role::Subcommand])
    }
}
