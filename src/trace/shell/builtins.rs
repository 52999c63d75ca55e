//! The builtins that change the shell itself.

use super::state::{ALL_PARAMETERS, GLOB_OPTIONS, NO_UNSET, TRACING};
use super::{BASH_ONLY, CHANGES_READING, EVALUATES, Interpreter};
use crate::action::{Approval, Layer, Run};
use crate::paths::credentials;
use crate::programs::{Builtin, Call, Tier};
use crate::shell::{Dialect, is_name, name_length};
use crate::text::Slices;
use crate::trace::Traced;
use crate::value::{Argument, hole, join};

pub fn is_harmless_shell_option(name: &str) -> bool {
    "errexit nounset pipefail xtrace verbose errtrace noclobber".lists(name)
}

/// How many of `set`'s arguments are harmless options.
fn harmless_settings(arguments: &[Argument]) -> usize {
    let mut count = 0;
    while let Some(letters) = arguments.get(count).and_then(|word| word.text.strip_prefix(['-', '+'])) {
        let has_name = letters.contains('o');
        let is_named_well = arguments.get(count + 1).is_some_and(|name| is_harmless_shell_option(name.text));
        let are_harmless = letters.replacen('o', "", 1).chars().all(|letter| "euxvEC".contains(letter));
        if letters.is_empty() || !are_harmless || has_name && !is_named_well {
            break;
        }
        count += if has_name { 2 } else { 1 };
    }
    count
}

/// Whether a builtin needs no approval with these arguments, although it does with others.
pub fn is_free(layer: &Layer) -> bool {
    match (layer.row().builtin, layer.words) {
        (Some(Builtin::Export), [_, _, ..]) => true,
        (Some(Builtin::Set), [_, arguments @ ..]) => {
            !arguments.is_empty() && harmless_settings(arguments) == arguments.len()
        }
        _ => false,
    }
}

/// Whether a format of `printf` may have a `%n`, which sets a variable.
fn may_assign(format: &str) -> bool {
    let counts = |directive: &str| {
        directive.trim_start_matches(|c| "-+ #'0123456789.*hjlLtz".contains(c)).starts_with('n')
    };
    hole::within(format) || format.split('%').skip(1).any(counts)
}

impl<'a> Interpreter<'a, '_, '_> {
    pub(super) fn builtin(
        &mut self,
        builtin: Builtin,
        call: &Call<'a>,
        layers: &'a [Layer<'a>],
        layer: usize,
    ) -> Traced {
        let arguments = call.arguments;
        let typed = self.around.typed_across(layers.get(layer).map_or(&[], |layer| layer.words));
        let is_harmless_setting =
            |word: &Argument| "-s -u -q -p nullglob extglob nocasematch globstar".lists(word.text);
        let defines = |word: &Argument| word.is_computed || word.text.contains('=');
        let sets_variable = || {
            let mut operands = call.operands();
            operands.next().is_some_and(|format| may_assign(format.value.text)) && operands.next().is_some()
        };
        let is_bash_only = matches!(
            builtin,
            Builtin::Pushd | Builtin::Popd | Builtin::Declare | Builtin::Let | Builtin::Shopt
        );
        if is_bash_only && self.frame.dialect == Dialect::Portable {
            self.sink.hidden(typed, BASH_ONLY)?;
        }
        match builtin {
            Builtin::Test => self.test(arguments, typed)?,
            Builtin::Cd | Builtin::Pushd | Builtin::Popd => self.cd(builtin, arguments, typed)?,
            Builtin::Export | Builtin::Declare | Builtin::Local | Builtin::Readonly => self.declaration(
                builtin,
                call,
                Run { layers, layer, approval: &const { Approval::of(Tier::Pattern) } },
                typed,
            )?,
            Builtin::Set => self.set(arguments, typed)?,
            Builtin::Shopt if !arguments.iter().all(is_harmless_setting) => {
                self.sink.hidden(typed, CHANGES_READING)?
            }
            Builtin::Shopt if arguments.iter().any(|word| "globstar nullglob extglob".lists(word.text)) => {
                self.state.set(GLOB_OPTIONS, "")
            }
            Builtin::Alias if arguments.iter().any(defines) => {
                self.sink.hidden(typed, "it defines an alias")?
            }
            Builtin::Let => {
                self.maybe(|shell| arguments.iter().try_for_each(|word| shell.evaluate(word.text, typed)))?
            }
            Builtin::Printf if sets_variable() => self.sink.hidden(typed, "its format may set a variable")?,
            Builtin::Exit => self.state.may_skip_rest_of_line(),
            Builtin::Jump => {
                self.state.may_skip_rest_of_line();
                // `shift` may leave no parameter.
                if let Some(old) = self.state.get(ALL_PARAMETERS).filter(|old| !hole::is_alone(old.text)) {
                    self.state.set(ALL_PARAMETERS, join(old.text, ""));
                }
            }
            Builtin::Source => self.state.known_since = self.state.now(),
            Builtin::Exec if call.rest().is_none() => {
                self.files.lasting += 1;
                self.files.has_new_input |= self.sink.place.has(b'<');
                if self.around.shell.is_some() || self.state.is_unpredictable {
                    self.sink.unclear(typed, "it leaves files open for later commands")?;
                }
            }
            Builtin::Shopt | Builtin::Alias | Builtin::Printf | Builtin::Exec | Builtin::Inert => {}
            // The roles of their arguments say all that these do.
            Builtin::Read | Builtin::Assign | Builtin::Unset | Builtin::Eval | Builtin::Trap => {}
        }
        Ok(())
    }

    fn set(&mut self, arguments: &[Argument<'a>], typed: &'a str) -> Traced {
        let (settings, rest) = arguments.split_at(harmless_settings(arguments));
        for (letter, name, variable) in [(b'x', "xtrace", TRACING), (b'u', "nounset", NO_UNSET)] {
            if settings
                .iter()
                .any(|word| word.text.starts_with('-') && word.text.has(letter) || word.text == name)
            {
                self.state.set(variable, "");
            }
        }
        match rest {
            _ if arguments.iter().all(|word| word.is_optional) => {
                return self.sink.secret(typed, arguments.is_empty());
            }
            [] => {}
            [next, ..]
                if next.text != "--" && (next.text.starts_with(['-', '+']) || next.may_become_option()) =>
            {
                return self.sink.hidden(typed, CHANGES_READING);
            }
            _ => {
                let parameters = rest.iter().map(|word| word.text).skip_while(|text| *text == "--");
                self.state.set(ALL_PARAMETERS, parameters.reduce(join).unwrap_or_default());
            }
        }
        Ok(())
    }

    fn declaration(&mut self, builtin: Builtin, call: &Call<'a>, own: Run<'a>, typed: &'a str) -> Traced {
        let is_option = |word: &&Argument| word.text.starts_with(['-', '+']);
        let options = call.arguments.iter().take_while(is_option).count();
        let letters: String =
            call.arguments.iter().take(options).flat_map(|word| word.text.chars().skip(1)).collect();
        let is_export = builtin == Builtin::Export;
        let known = if is_export { "-pn" } else { "-pxargA" };
        if !letters.chars().all(|letter| known.contains(letter)) {
            return self.sink.hidden(typed, EVALUATES);
        } else if options == call.arguments.len() {
            return self.sink.secret(typed, true);
        }
        // A variable that cannot be changed keeps its value, whatever later assignments say.
        let is_fixed = builtin == Builtin::Readonly || letters.contains('r');
        self.state.is_unpredictable |= is_fixed;
        for (index, word) in call.arguments.iter().enumerate().skip(options) {
            let name = word.text.before(name_length(word.text));
            let value = match word.text.after(name.len()) {
                _ if !is_name(name) || word.may_be_many() => None,
                "" => {
                    if !is_export {
                        self.reveal(name, word.typed)?;
                    }
                    Some(self.lookup(name))
                }
                rest if rest.starts_with("+=") => {
                    self.reveal(name, word.typed).map(|()| Some(hole::text::ANY))?
                }
                rest => rest.strip_prefix('='),
            };
            // Given to an array, a value in parentheses is expanded again.
            let is_literal_array = word.typed.after(name.len()).starts_with("=(");
            let is_fresh = self.state.get(name).is_none()
                && name.byte(0).is_ascii_lowercase()
                && !letters.contains(['a', 'A', 'g']);
            let may_be_array = |value: &&str| {
                !is_export
                    && !is_fresh
                    && !is_literal_array
                    && value.starts_with(|c| c == '(' || hole::is_unbounded(c))
                    && word.text != name
            };
            let Some(value) = value.filter(|value| !may_be_array(value)) else {
                return self.sink.hidden(word.typed, EVALUATES);
            };
            let approval = self
                .around
                .arena
                .alloc(Approval { written_out: Some((call.offset + index, name)), ..*own.approval });
            self.declare(
                name,
                value,
                word.typed,
                Some(Run { approval, ..own }),
                is_export || letters.contains('x'),
            )?;
            // `local` fails outside a function, and `-p` only prints.
            let is_sure = builtin != Builtin::Local && !letters.contains(['p', 'a', 'A']);
            if word.text != name {
                let (start, old) = (self.state.now(), self.lookup(name));
                self.state.set(name, if is_sure { value } else { join(old, value) });
                if !is_sure && credentials::is_variable(name) {
                    self.join(start)?;
                }
            }
            if is_fixed && self.around.shell.is_some() {
                self.state.pin(name, Some(value));
            }
        }
        Ok(())
    }
}
