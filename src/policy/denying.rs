//! The generous matching of deny and ask lines, which another spelling of a command does not get past.

use super::matching::{Lines, Matcher, has_word, is_same_in_all_detail, plain_name};
use super::options::{self, arranged};
use super::parts::Parts;
use super::synonyms;
use super::view::{Detail, Style, may_climb};
use crate::action::Layer;
use crate::pattern::{Holes, Pattern, PatternSet};
use crate::programs::Role;
use crate::text::Slices;
use crate::value::{Argument, hole};

fn styles<'p>(layers: &[Layer]) -> impl Iterator<Item = Style<'p>> + use<'p> {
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

impl Matcher<'_> {
    /// A line that may match the command, in any of the ways to see it.
    pub fn denying<'p>(&self, set: &'p PatternSet, layers: &[Layer]) -> Option<&'p Pattern> {
        if set.is_empty() {
            return None;
        } else if let Some(settled) = plain_name(layers).and_then(|name| set.settled_by(name, false)) {
            return settled;
        }
        let is_meant = |line: &&Pattern| !self.is_exempt(line, layers) && !self.lacks_option(line, layers);
        let first = self.under_any_name(Lines::All(set), layers)?;
        Some(first).filter(is_meant).or_else(|| {
            set.lines.iter().filter_map(|line| self.under_any_name(Lines::One(line), layers)).find(is_meant)
        })
    }

    /// Whether the line's look-ahead exempts the command as it was typed, as `^npm (?!test)` does `npm test`. An
    /// option that the line names is looked for all the same.
    fn is_exempt(&self, line: &Pattern, layers: &[Layer]) -> bool {
        let as_typed = Style { is_generous: true, ..Style::new(Detail::Verbatim) };
        line.has_look_around()
            && line.words().options.is_empty()
            && self.in_any_style(Lines::One(line), layers).is_none()
            && self
                .find(Lines::One(line.without_exceptions()), layers, as_typed, Holes::Every, None)
                .is_some()
    }

    /// Whether the line could find its option only inside a hash, a number or a branch's name.
    fn lacks_option(&self, line: &Pattern, layers: &[Layer]) -> bool {
        let is_wider = |one| hole::is_hole(one) && !matches!(one, hole::WORD | hole::NUMBER);
        let is_given = |option: &String| {
            !self.budget.spend(64 * layers.iter().map(|layer| layer.words.len()).sum::<usize>())
                || has_word(layers, |word| word.text.holds(option))
                || layers.iter().any(|layer| options::matching(layer, option).is_some())
        };
        has_word(layers, |word| word.is_computed)
            && !has_word(layers, |word| {
                word.text.contains(is_wider) || word.is_computed && word.text.has(b'-')
            })
            && line.needs_option()
            && !line.words().options.is_empty()
            && !line.words().options.iter().any(is_given)
    }

    fn under_any_name<'p>(&self, lines: Lines<'p>, layers: &[Layer]) -> Option<&'p Pattern> {
        let in_any_order =
            |layers: &[Layer]| self.as_written(lines, layers).or_else(|| self.rearranged(lines, layers));
        in_any_order(layers).or_else(|| {
            let [layer] = layers else { return None };
            let is_written = |name: &str| {
                lines.each().iter().any(|line| line.words().others.iter().any(|word| word == name))
            };
            synonyms::renamed(layer, &is_written, self.arena).iter().find_map(|layer| in_any_order(&[*layer]))
        })
    }

    /// A line that names an option does not find it in a message.
    fn as_written<'p>(&self, lines: Lines<'p>, layers: &[Layer]) -> Option<&'p Pattern> {
        let mut calls = layers.iter().flat_map(|layer| layer.calls);
        if !lines.spell("-") || !calls.any(|call| call.has(Role::Message)) {
            return self.in_any_style(lines, layers);
        }
        let masked: Vec<Layer> =
            layers.iter().map(|layer| options::without_options_in_messages(layer, self.arena)).collect();
        self.in_any_style(lines, &masked).or_else(|| {
            lines.each().iter().find(|line| line.words().options.is_empty() && self.may_match(line, layers))
        })
    }

    /// A second look, in which the order of the words and the spelling of options do not count.
    fn rearranged<'p>(&self, lines: Lines<'p>, layers: &[Layer]) -> Option<&'p Pattern> {
        let (first, inner) = layers.split_first()?;
        let parts = &self.budget.spend(32 * first.words.len()).then(|| Parts::of(first))?;
        let (mut lines, operands) = (lines.each().iter(), &parts.operands());
        let Some(program) = inner.first().and_then(|layer| layer.words.first()) else {
            return lines.find(|line| self.matches_parts(line, parts, operands));
        };
        let bare = &[&[arranged(&[&parts.names, operands], self.arena)], inner].concat();
        lines.find(|line| {
            !parts.options.is_empty() && parts.is_inner_written(*program, line) && self.may_match(line, bare)
        })
    }

    fn matches_parts<'a>(&'a self, line: &Pattern, parts: &Parts<'a>, all: &[Argument<'a>]) -> bool {
        let (Parts { layer, names, .. }, words) = (parts, line.words());
        let matches = |options: &[_], operands: &[_], rest: &[_]| {
            self.may_match(line, &[arranged(&[names, options, operands, rest], self.arena)])
        };
        let as_cluster = |cluster: &String| {
            let text = self.arena.alloc_str(cluster);
            let known: Vec<_> = all.iter().copied().filter(|word| !word.is_computed).collect();
            matches(&[Argument::new(text, text)], &known, &[])
        };
        let with_own_options = |operands: &[_]| {
            !words.options.is_empty()
                && self.budget.spend(32 * layer.words.len() * words.options.len())
                && options::respelled(parts, &words.options, operands, self.arena)
                    .iter()
                    .any(|layer| self.may_match(line, &[*layer]))
        };
        let name = layer.name().base_name();
        if !words.others.iter().any(|word| name.starts_with(word.base_name())) {
            return with_own_options(all);
        }
        // Only a look-ahead can mind the options that a line does not match.
        let rest = if line.has_look_around() { &parts.options } else { &parts.closing_options };
        // Right after the names, a file's name would be taken for the line's option.
        let is_clear =
            |operands: &[Argument]| !line.spells("-") || operands.iter().all(|word| !word.is_computed);
        let steps = 4 * layer.words.len() * words.others.len();
        let has_script = layer.calls.first().is_some_and(|program| program.has(Role::ProgramFile));
        with_own_options(all)
            || has_script && matches(&[], all, &parts.options)
            || words.has_open_option && options::clusters(layer).iter().any(as_cluster)
            || self.budget.spend(steps)
                && (parts.choices(line).take_while(|_| self.budget.spend(steps))).any(|operands| {
                    is_clear(&operands) && matches(&[], &operands, rest) || with_own_options(&operands)
                })
    }

    fn may_match(&self, line: &Pattern, layers: &[Layer]) -> bool {
        styles(layers).any(|style| self.find(Lines::One(line), layers, style, Holes::Some, None).is_some())
    }

    fn in_any_style<'p>(&self, lines: Lines<'p>, layers: &[Layer]) -> Option<&'p Pattern> {
        styles(layers).find_map(|style| {
            let find = |typed_for| self.find(lines, layers, Style { typed_for, ..style }, Holes::Some, None);
            find(None).or_else(|| Self::typed_lines(lines, layers).find_map(|line| find(Some(line))))
        })
    }
}
