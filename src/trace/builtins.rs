//! The builtins that change the shell itself.

use super::invocation::Call;
use super::parameters::EVALUATES;
use super::state::either;
use super::{Traced, Tracer};
use crate::action::{Access, Approval, Effect, Layer, Run};
use crate::paths::path;
use crate::shell::{is_name, name_length};
use crate::text::Slices;
use crate::value::Argument;
use crate::value::hole;

impl<'a> Tracer<'a, '_> {
    pub(super) const CHANGES_READING: &'static str = "it may change how bash reads what follows";

    pub(super) fn declares(name: &str) -> bool {
        matches!(name, "export" | "declare" | "typeset" | "local" | "readonly")
    }

    pub(super) fn is_harmless_shell_option(name: &str) -> bool {
        "errexit nounset pipefail xtrace verbose errtrace noclobber".lists(name)
    }

    /// How many of `set`'s arguments are harmless options.
    fn harmless_settings(arguments: &[Argument]) -> usize {
        let mut count = 0;
        while let Some(letters) = arguments.get(count).and_then(|word| word.text.strip_prefix(['-', '+'])) {
            let has_name = letters.contains('o');
            let is_named_well =
                arguments.get(count + 1).is_some_and(|name| Self::is_harmless_shell_option(name.text));
            let are_harmless = letters.replacen('o', "", 1).chars().all(|letter| "euxvEC".contains(letter));
            if letters.is_empty() || !are_harmless || has_name && !is_named_well {
                break;
            }
            count += 1 + usize::from(has_name);
        }
        count
    }

    /// Whether the builtin needs no approval. `words` start with its name.
    pub(super) fn is_free(name: &str, words: &[Argument]) -> bool {
        match (name, words) {
            ("true" | "false" | ":" | "test" | "[", _) | ("export", [_, _, ..]) => true,
            ("set", [_, arguments @ ..]) => {
                !arguments.is_empty() && Self::harmless_settings(arguments) == arguments.len()
            }
            _ => false,
        }
    }

    #[inline(never)]
    pub(super) fn builtin(&mut self, call: &Call<'a>, layers: &'a [Layer<'a>]) -> Traced {
        let arguments = call.arguments;
        let typed = self.typed_across(layers.get(call.layer).map_or(&[], |layer| layer.words));
        match call.program.name {
            "test" | "[" => self.test(arguments, typed),
            name @ ("cd" | "pushd" | "popd") => self.cd(name, arguments, typed),
            name if Self::declares(name) => self.declaration(call, layers, typed),
            "set" => match arguments.get(Self::harmless_settings(arguments)) {
                _ if arguments.is_empty() => self.emit(Effect::Secret, typed),
                Some(next)
                    if next.text != "--"
                        && (next.text.starts_with(['-', '+']) || next.may_become_option()) =>
                {
                    self.hidden(typed, Self::CHANGES_READING)
                }
                Some(_) if self.names_credential(arguments) => self.emit(Effect::Secret, typed),
                _ => Ok(()),
            },
            "shopt"
                if arguments
                    .iter()
                    .all(|word| "-s -u -q -p nullglob extglob nocasematch".lists(word.text)) =>
            {
                Ok(())
            }
            "shopt" => self.hidden(typed, Self::CHANGES_READING),
            "alias" if arguments.iter().any(|word| word.is_computed || word.text.contains('=')) => {
                self.hidden(typed, "it defines an alias")
            }
            "let" => {
                self.maybe(|tracer| arguments.iter().try_for_each(|word| tracer.evaluate(word.text, typed)))
            }
            "printf" => {
                let mut operands =
                    call.usage.uses.iter().filter(|one| one.option.is_empty()).map(|one| one.value);
                let format = operands.next().map_or("", |format| format.text);
                let counts = |directive: &str| {
                    directive.trim_start_matches(|c| "-+ #'0123456789.*hjlLtz".contains(c)).starts_with('n')
                };
                let may_assign = hole::within(format) || format.split('%').skip(1).any(counts);
                if may_assign && operands.next().is_some() {
                    self.hidden(typed, "its format may set a variable")
                } else {
                    Ok(())
                }
            }
            "exit" | "return" | "break" | "continue" | "shift" => {
                self.state.may_skip_rest_of_line();
                Ok(())
            }
            "source" | "." => {
                self.state.known_since = self.state.now();
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn cd(&mut self, name: &str, arguments: &[Argument<'a>], typed: &'a str) -> Traced {
        let home = Argument::literal("", typed).with_text(self.lookup("HOME"));
        let is_physical = arguments.first().is_some_and(|word| word.text == "-P");
        let target = match arguments {
            [] if name == "cd" => Some(&home),
            [target] if !target.text.starts_with(['-', '+']) && name != "popd" => Some(target),
            [option, target] if "-- -L -P".lists(option.text) && target.text != "-" && name == "cd" => {
                Some(target)
            }
            _ => None,
        };
        let is_followed = |target: &&Argument| {
            self.state.get("CDPATH").is_none() && !(is_physical && target.text.contains(".."))
        };
        match target.filter(is_followed) {
            Some(target) => self.change_directory(target, typed, true),
            None => {
                arguments.iter().try_for_each(|word| self.operand(word, word.typed, Access::Name))?;
                self.state.enter(&[], true);
                Ok(())
            }
        }
    }

    /// The shell resolves `..` in its own path. Any other program leaves that to the kernel.
    pub(super) fn change_directory(
        &mut self,
        target: &Argument<'a>,
        typed: &'a str,
        is_shell: bool,
    ) -> Traced {
        self.operand(target, typed, Access::Name)?;
        let (arena, disk) = (self.around.arena, self.around.disk);
        let mut directories = self.list_of();
        for &from in self.state.directories {
            self.spend(4 * (from.len() + target.text.len()))?;
            directories.push(match () {
                () if target.text.starts_with(hole::is_open) || target.splits => {
                    path::join(&[target.text], arena)
                }
                () if is_shell || target.text.starts_with('/') => {
                    path::join(path::resolve(from, target.text, arena), arena)
                }
                () => self.concat(&[from, "/", target.text]),
            });
        }
        directories.dedup();
        let exists =
            |directory: &&str| disk.is_some_and(|disk| crate::disk::links::is_directory(disk, directory));
        let may_fail = self.state.has_changed_disk
            || target.is_computed
            || target.text.contains("/..")
            || !directories.iter().all(exists);
        self.state.enter(directories.into_bump_slice(), may_fail);
        Ok(())
    }

    fn declaration(&mut self, call: &Call<'a>, layers: &'a [Layer<'a>], typed: &'a str) -> Traced {
        let is_option = |word: &&Argument| word.text.starts_with(['-', '+']);
        let options = call.arguments.iter().take_while(is_option).count();
        let letters: String =
            call.arguments.iter().take(options).flat_map(|word| word.text.chars().skip(1)).collect();
        let is_export = call.program.name == "export";
        let known = if is_export { "-pn" } else { "-pxargA" };
        if !letters.chars().all(|letter| known.contains(letter)) {
            return self.hidden(typed, EVALUATES);
        } else if options == call.arguments.len() {
            return self.emit(Effect::Secret, typed);
        }
        // A variable that cannot be changed keeps its value, whatever later assignments say.
        self.state.is_unpredictable |= call.program.name == "readonly" || letters.contains('r');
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
                rest => rest.strip_prefix('=').or(rest.starts_with("+=").then_some(hole::text::ANY)),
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
                    && value.starts_with(|c| c == '(' || hole::is_open(c))
                    && word.text != name
            };
            let Some(value) = value.filter(|value| !may_be_array(value)) else {
                return self.hidden(word.typed, EVALUATES);
            };
            if self.influence(name, value, word.typed, is_export || letters.contains('x'))? {
                let need = Approval::Spelling { word: call.offset + index, name };
                self.emit(Effect::Run(Run { layers, layer: call.layer, need }), word.typed)?;
            }
            // `local` fails outside a function, and `-p` only prints.
            let is_sure = call.program.name != "local" && !letters.contains(['p', 'a', 'A']);
            if word.text != name {
                self.state.set(name, if is_sure { value } else { either(self.lookup(name), value) });
            }
        }
        Ok(())
    }
}
