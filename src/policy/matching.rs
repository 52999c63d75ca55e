//! Commands against patterns: strictly to allow them, generously to deny them.

use super::view::{Detail, QUOTES, Spelling, Style, View, may_climb};
use crate::action::{Layer, Mark};
use crate::limits::Budget;
use crate::pattern::{Holes, Pattern, PatternSet, Query};
use crate::programs::system_name;
use crate::text::Slices;
use bumpalo::Bump;

/// A pattern that spells one of these may be meant for words as they are typed.
const TYPED_ONLY: &str = "\"'$~*";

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

fn is_same_in_all_detail(layers: &[Layer]) -> bool {
    let is_plain = |layer: &Layer| {
        !layer.marks.iter().any(|mark| matches!(mark, Mark::Unseen | Mark::Global))
            && layer.words.first().is_none_or(|name| !name.text.contains('/'))
    };
    layers.iter().all(|layer| is_plain(layer) && (layers.len() < 3 || !layer.is_transparent))
}

/// The program's name, if every view of the command starts with it and goes on. It often settles the matter.
fn plain_name<'a>(layers: &[Layer<'a>]) -> Option<&'a str> {
    let layer = layers.first().filter(|layer| layer.program.is_some())?;
    let [name, next, ..] = layer.words else { return None };
    let is_plain = name.typed.len() == name.text.len()
        && name.typed.as_ptr() == name.text.as_ptr()
        && !name.text.has(b'/');
    let may_stand_alone = next.splits || matches!(layer.mark(1), Mark::Unseen | Mark::Global);
    (is_plain && !may_stand_alone).then_some(name.text)
}

impl Matcher<'_> {
    fn find<'p>(
        &self,
        set: &'p PatternSet,
        layers: &[Layer],
        style: Style<'p>,
        holes: Holes,
        spelling: Option<Spelling>,
    ) -> Option<&'p Pattern> {
        if self.budget.is_spent() {
            return None;
        }
        let view = View::new(layers, style, spelling, self.arena);
        let words: usize = layers.iter().map(|layer| layer.words.len()).sum();
        self.budget.spend(64 + 128 * words + 2 * view.text.len());
        let is_good_end = |end| holes == Holes::Some || view.is_good_end(end);
        let query =
            Query { text: &view.text, holes, is_good_end: &is_good_end, spelled: view.spelled.clone() };
        match style.typed_for {
            Some(line) => line.matches(&query, self.budget).then_some(line),
            None => set.find(&query, self.budget),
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
        plain_name(layers)
            .and_then(|name| set.settled_by(name, false))
            .unwrap_or_else(|| self.denying_in_full(set, layers))
    }

    #[inline(never)]
    fn denying_in_full<'p>(&self, set: &'p PatternSet, layers: &[Layer]) -> Option<&'p Pattern> {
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
        styles.filter(|style| climbs || !style.resolves_parents).find_map(|style| {
            let find = |typed_for| self.find(set, layers, Style { typed_for, ..style }, Holes::Some, None);
            find(None).or_else(|| Self::typed_lines(set, layers).find_map(|line| find(Some(line))))
        })
    }

    /// A line that approves `layers[target]`: by itself, or spelled out after the wrappers around it.
    pub fn allowing<'p>(
        &self,
        set: &'p PatternSet,
        layers: &[Layer],
        target: usize,
        required: Option<Spelling>,
    ) -> Option<&'p Pattern> {
        if set.is_empty() {
            return None;
        }
        let name = plain_name(layers).filter(|_| target == 0 && required.is_none());
        name.and_then(|name| set.settled_by(name, true))
            .unwrap_or_else(|| self.allowing_in_full(set, layers, target, required))
    }

    #[inline(never)]
    fn allowing_in_full<'p>(
        &self,
        set: &'p PatternSet,
        layers: &[Layer],
        target: usize,
        required: Option<Spelling>,
    ) -> Option<&'p Pattern> {
        let layer = layers.get(target)?;
        let name = layer.words.first().map_or("", |name| name.text);
        let word = |word: usize, text| Spelling { layer: target, word, text: stem(text) };
        // Seen verbatim, `/bin/rm` would get past `(?!rm)`. So a pattern must spell what only that view has.
        let unseen = layer.marks.iter().position(|mark| *mark == Mark::Unseen);
        let unseen = unseen.and_then(|at| Some(word(at, layer.words.get(at)?.text)));
        let oddity = unseen.or((system_name(name).len() < name.len()).then(|| word(0, name)));
        (0..=target).rev().find_map(|start| {
            let seen = layers.get(start..)?;
            let wrapped = (start < target).then(|| word(0, name.base_name()));
            let find = |detail, spelling: Option<Spelling>| {
                let spelling = spelling.map(|spelling| Spelling { layer: target - start, ..spelling });
                self.allowing_view(set, seen, Style::new(detail), spelling)
            };
            find(Detail::Usual, required.or(wrapped)).or_else(|| {
                (!is_same_in_all_detail(seen))
                    .then(|| find(Detail::Verbatim, required.or(oddity).or(wrapped)))?
            })
        })
    }

    fn allowing_view<'p>(
        &self,
        set: &'p PatternSet,
        layers: &[Layer],
        style: Style<'p>,
        spelling: Option<Spelling>,
    ) -> Option<&'p Pattern> {
        let find = |typed_for| {
            let find = |resolves_parents| {
                self.find(set, layers, Style { typed_for, resolves_parents, ..style }, Holes::Every, spelling)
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
