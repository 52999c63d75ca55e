//! Commands against patterns: strictly to allow them, generously to deny them.

use super::view::{Detail, Literal, QUOTES, Style, View, may_climb};
use super::{operands, options, synonyms};
use crate::action::{Layer, Mark};
use crate::limits::Budget;
use crate::pattern::{Holes, Pattern, PatternSet, Query};
use crate::programs::{Role, system_name};
use crate::text::Slices;
use bumpalo::Bump;

/// A pattern that spells one of these may be meant for words as they are typed.
const TYPED_ONLY: &str = "\"'$~*";

/// What a view is matched against.
#[derive(Clone, Copy)]
enum Lines<'p> {
    All(&'p PatternSet),
    One(&'p Pattern),
}

#[derive(Clone, Copy)]
pub struct Matcher<'a> {
    pub arena: &'a Bump,
    pub budget: &'a Budget,
}

/// The letters that a name starts with, which is as much as a pattern for a family (`python\S*`) can spell.
pub fn stem(name: &str) -> &str {
    let rest = name.trim_start_matches(['-', '/', '.']);
    let stem = rest.before(rest.bytes().take_while(u8::is_ascii_alphabetic).count());
    if stem.is_empty() { name } else { stem }
}

pub fn has_word(layers: &[Layer], is_wanted: impl Fn(&crate::value::Argument) -> bool) -> bool {
    layers.iter().any(|layer| layer.words.iter().any(&is_wanted))
}

fn is_plain_name(name: &str) -> bool {
    !name.bytes().any(|byte| byte == b'/' || byte.is_ascii_uppercase())
}

fn is_same_in_all_detail(layers: &[Layer]) -> bool {
    let is_plain = |layer: &Layer| {
        !layer.marks.iter().any(|mark| mark.is_before_subcommand()) && is_plain_name(layer.name())
    };
    layers.iter().all(|layer| is_plain(layer) && (layers.len() < 3 || !layer.is_transparent))
}

/// The program's name, if every view of the command starts with it and goes on. It often settles the matter.
fn plain_name<'a>(layers: &[Layer<'a>]) -> Option<&'a str> {
    let layer = layers.first().filter(|layer| !layer.is_variable)?;
    let [name, next, ..] = layer.words else { return None };
    let is_plain = name.typed.len() == name.text.len()
        && name.typed.as_ptr() == name.text.as_ptr()
        && is_plain_name(name.text);
    let may_stand_alone = next.splits || layer.mark(1).is_before_subcommand();
    (is_plain && !may_stand_alone).then_some(name.text)
}

impl Matcher<'_> {
    fn find<'p>(
        &self,
        lines: Lines<'p>,
        layers: &[Layer],
        style: Style<'p>,
        holes: Holes,
        literal: Option<Literal>,
    ) -> Option<&'p Pattern> {
        if self.budget.is_spent() {
            return None;
        }
        let view = View::new(layers, style, literal, self.arena);
        let words: usize = layers.iter().map(|layer| layer.words.len()).sum();
        self.budget.spend(64 + 128 * words + 2 * view.text.len());
        let is_good_end = |end| holes == Holes::Some || view.is_good_end(end);
        let query =
            Query { text: &view.text, holes, is_good_end: &is_good_end, spelled: view.spelled.clone() };
        match style.typed_for.map_or(lines, Lines::One) {
            Lines::One(line) => line.matches(&query, self.budget).then_some(line),
            Lines::All(set) => set.find(&query, self.budget),
        }
    }

    /// The lines that are also tried on the words as typed.
    fn typed_lines<'p>(set: &'p PatternSet, layers: &[Layer]) -> impl Iterator<Item = &'p Pattern> {
        let may_differ = set.spells(TYPED_ONLY) && has_word(layers, |word| word.typed != word.text);
        let lines = if may_differ { set.lines.as_slice() } else { &[] };
        let has_expansion = may_differ && has_word(layers, |word| word.typed.contains(['$', '~', '*']));
        lines.iter().filter(move |line| line.spells(if has_expansion { TYPED_ONLY } else { QUOTES }))
    }

    /// A line that may match the command, in any of the ways to see it.
    pub fn denying<'p>(&self, set: &'p PatternSet, layers: &[Layer]) -> Option<&'p Pattern> {
        if set.is_empty() {
            return None;
        }
        plain_name(layers).and_then(|name| set.settled_by(name, false)).unwrap_or_else(|| {
            self.denying_in_any_order(set, layers).or_else(|| self.denying_renamed(set, layers))
        })
    }

    fn denying_renamed<'p>(&self, set: &'p PatternSet, layers: &[Layer]) -> Option<&'p Pattern> {
        let [layer] = layers else { return None };
        synonyms::renamed(layer, self.arena)
            .iter()
            .find_map(|layer| self.denying_in_any_order(set, &[*layer]))
    }

    fn may_match(&self, line: &Pattern, layers: &[Layer]) -> bool {
        Self::generous_styles(layers)
            .any(|style| self.find(Lines::One(line), layers, style, Holes::Some, None).is_some())
    }

    fn denying_in_any_order<'p>(&self, set: &'p PatternSet, layers: &[Layer]) -> Option<&'p Pattern> {
        self.denying_as_written(set, layers).or_else(|| self.denying_rearranged(set, layers))
    }

    /// A line that names an option does not find it in a message.
    fn denying_as_written<'p>(&self, set: &'p PatternSet, layers: &[Layer]) -> Option<&'p Pattern> {
        let mut calls = layers.iter().flat_map(|layer| layer.calls);
        if !set.spells("-") || !calls.any(|call| call.has(Role::Message)) {
            return self.denying_in_full(set, layers);
        }
        let masked: Vec<Layer> =
            layers.iter().map(|layer| options::without_options_in_messages(layer, self.arena)).collect();
        self.denying_in_full(set, &masked).or_else(|| {
            set.lines.iter().find(|line| line.words().options.is_empty() && self.may_match(line, layers))
        })
    }

    /// A second look, in which the order of the words and the spelling of options do not count.
    fn denying_rearranged<'p>(&self, set: &'p PatternSet, layers: &[Layer]) -> Option<&'p Pattern> {
        let (first, inner) = layers.split_first()?;
        let (names, (all, given)) = (&options::names(first), &options::operands_and_options(first));
        if let Some(program) = inner.first().and_then(|layer| layer.words.first()) {
            let bare = &[&[options::arranged(&[names, all], self.arena)], inner].concat();
            let mut lines = set.lines.iter().filter(|_| !given.is_empty());
            return lines
                .find(|line| operands::is_written(program, line, names) && self.may_match(line, bare));
        }
        let (leading, count) = (operands::leading(first, all), first.words.len());
        set.lines.iter().find(|line| {
            let (spellings, others) = (&line.words().options, &line.words().others);
            let with_own_options = |operands: &[_]| {
                self.budget.spend(32 * count * spellings.len())
                    && options::respelled(first, spellings, operands, self.arena)
                        .iter()
                        .any(|layer| self.may_match(line, &[*layer]))
            };
            let is_for_program = others.iter().any(|word| first.name().base_name().starts_with(word));
            let leading =
                leading.iter().take_while(|_| is_for_program && self.budget.spend(4 * others.len()));
            !spellings.is_empty() && with_own_options(all)
                || leading.filter(|word| operands::is_written(word, line, names)).any(|word| {
                    let operands = &operands::starting_with(*word, all);
                    self.may_match(line, &[options::arranged(&[names, operands, given], self.arena)])
                        || with_own_options(operands)
                })
        })
    }

    fn generous_styles<'p>(layers: &[Layer]) -> impl Iterator<Item = Style<'p>> + use<'p> {
        let details = [Detail::Usual, Detail::Bare, Detail::Verbatim];
        let details = details.into_iter().take(if is_same_in_all_detail(layers) { 1 } else { 3 });
        let climbs = has_word(layers, |word| !word.is_computed && may_climb(word));
        let styles = details.flat_map(|detail| {
            [false, true].map(|resolves_parents| Style {
                resolves_parents,
                is_generous: true,
                ..Style::new(detail)
            })
        });
        styles.filter(move |style| climbs || !style.resolves_parents)
    }

    fn denying_in_full<'p>(&self, set: &'p PatternSet, layers: &[Layer]) -> Option<&'p Pattern> {
        Self::generous_styles(layers).find_map(|style| {
            let find = |typed_for| {
                self.find(Lines::All(set), layers, Style { typed_for, ..style }, Holes::Some, None)
            };
            find(None).or_else(|| Self::typed_lines(set, layers).find_map(|line| find(Some(line))))
        })
    }

    /// A line that approves `layers[target]`: by itself, or spelled out after the wrappers around it.
    pub fn allowing<'p>(
        &self,
        set: &'p PatternSet,
        layers: &[Layer],
        target: usize,
        required: Option<Literal>,
    ) -> Option<&'p Pattern> {
        if set.is_empty() {
            return None;
        }
        let name = plain_name(layers).filter(|_| target == 0 && required.is_none());
        name.and_then(|name| set.settled_by(name, true))
            .unwrap_or_else(|| self.allowing_in_full(set, layers, target, required))
    }

    fn allowing_in_full<'p>(
        &self,
        set: &'p PatternSet,
        layers: &[Layer],
        target: usize,
        required: Option<Literal>,
    ) -> Option<&'p Pattern> {
        let layer = layers.get(target)?;
        let name = layer.name();
        let word = |word: usize, text| Literal { layer: target, word, text: stem(text) };
        // Seen verbatim, `/bin/rm` would get past `(?!rm)`. So a pattern must spell what only that view has.
        let unseen = layer.marks.iter().position(|mark| *mark == Mark::Unseen);
        let unseen = unseen.and_then(|at| Some(word(at, layer.words.get(at)?.text)));
        let oddity = unseen.or((system_name(name).len() < name.len()).then(|| word(0, name)));
        (0..=target).rev().find_map(|start| {
            let seen = layers.get(start..)?;
            let wrapped = (start < target).then(|| word(0, name.base_name()));
            let find = |detail, literal: Option<Literal>| {
                let literal = literal.map(|literal| Literal { layer: target - start, ..literal });
                self.allowing_view(set, seen, Style::new(detail), literal)
            };
            // A look-ahead expects the subcommand next, so an option before it must not get a command past one.
            let is_sound = |line: &&Pattern, is_as_usual: bool| {
                is_as_usual
                    || !line.has_look_around()
                    || required.is_some()
                    || find(Detail::Bare, wrapped).is_some()
            };
            let has = |mark| layer.marks.contains(&mark);
            let found = find(Detail::Usual, required.or(wrapped))
                .filter(|line| is_sound(line, !has(Mark::Global)))
                .or_else(|| {
                    let line = (!is_same_in_all_detail(seen))
                        .then(|| find(Detail::Verbatim, required.or(oddity).or(wrapped)))?;
                    line.filter(|line| {
                        is_sound(line, oddity.is_some() || !has(Mark::Global) && !has(Mark::Harmless))
                    })
                });
            found.filter(|line| start < target || !self.has_excluded_option(set, line, layer))
        })
    }

    /// Whether the command has an option that the line rules out, as `(?!.*--force)` does, in another spelling.
    fn has_excluded_option(&self, set: &PatternSet, line: &Pattern, layer: &Layer) -> bool {
        let spellings = &line.words().excluded;
        if spellings.is_empty() || !self.budget.spend(32 * layer.words.len() * spellings.len()) {
            return false;
        }
        let respelled =
            options::respelled(layer, spellings, &options::operands_and_options(layer).0, self.arena);
        respelled
            .iter()
            .any(|layer| self.allowing_view(set, &[*layer], Style::new(Detail::Usual), None).is_none())
    }

    fn allowing_view<'p>(
        &self,
        set: &'p PatternSet,
        layers: &[Layer],
        style: Style<'p>,
        literal: Option<Literal>,
    ) -> Option<&'p Pattern> {
        let find = |typed_for| {
            let find = |resolves_parents| {
                self.find(
                    Lines::All(set),
                    layers,
                    Style { typed_for, resolves_parents, ..style },
                    Holes::Every,
                    literal,
                )
            };
            find(false).filter(|_| !has_word(layers, may_climb) || find(true).is_some())
        };
        find(None).or_else(|| {
            Self::typed_lines(set, layers)
                .filter(|line| !line.has_look_around())
                .find_map(|line| find(Some(line)))
        })
    }
}
