//! Commands against patterns, and the strict matching that allows one.

use super::options;
use super::parts::Parts;
use super::view::{Detail, Literal, QUOTES, Style, View, may_climb};
use crate::action::{Layer, Mark};
use crate::limits::Budget;
use crate::pattern::{Holes, Pattern, PatternSet, Query};
use crate::programs::system_name;
use crate::text::Slices;
use bumpalo::Bump;

/// A pattern that spells one of these may be meant for words as they are typed.
const TYPED_ONLY: &str = "\"'$~*";

/// What a view is matched against.
#[derive(Clone, Copy)]
pub(super) enum Lines<'p> {
    All(&'p PatternSet),
    One(&'p Pattern),
}

impl<'p> Lines<'p> {
    pub fn each(self) -> &'p [Pattern] {
        match self {
            Self::All(set) => &set.lines,
            Self::One(line) => std::slice::from_ref(line),
        }
    }

    pub fn spell(self, characters: &str) -> bool {
        match self {
            Self::All(set) => set.spells(characters),
            Self::One(line) => line.spells(characters),
        }
    }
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
    !name.bytes().any(|byte| matches!(byte, b'/' | b'@') || byte.is_ascii_uppercase())
}

pub(super) fn is_same_in_all_detail(layers: &[Layer]) -> bool {
    let is_plain = |layer: &Layer| {
        !layer.marks.iter().any(|mark| mark.is_before_subcommand()) && is_plain_name(layer.name())
    };
    layers.iter().all(|layer| is_plain(layer) && (layers.len() < 3 || !layer.is_transparent))
}

/// The program's name, if every view of the command starts with it and goes on. It often settles the matter.
pub(super) fn plain_name<'a>(layers: &[Layer<'a>]) -> Option<&'a str> {
    let layer = layers.first().filter(|layer| !layer.is_variable)?;
    let [name, next, ..] = layer.words else { return None };
    let is_plain = name.typed.len() == name.text.len()
        && name.typed.as_ptr() == name.text.as_ptr()
        && is_plain_name(name.text);
    let may_stand_alone = next.splits || layer.mark(1).is_before_subcommand();
    (is_plain && !may_stand_alone).then_some(name.text)
}

impl Matcher<'_> {
    pub(super) fn find<'p>(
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
    pub(super) fn typed_lines<'p>(lines: Lines<'p>, layers: &[Layer]) -> impl Iterator<Item = &'p Pattern> {
        let may_differ = lines.spell(TYPED_ONLY) && has_word(layers, |word| word.typed != word.text);
        let lines = if may_differ { lines.each() } else { &[] };
        let has_expansion = may_differ && has_word(layers, |word| word.typed.contains(['$', '~', '*']));
        lines.iter().filter(move |line| line.spells(if has_expansion { TYPED_ONLY } else { QUOTES }))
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
            found
                .filter(|line| start < target || !self.has_excluded_option(set, line, layer))
                .or_else(|| (start == target && required.is_none()).then(|| self.allowing_task(set, seen))?)
        })
    }

    /// A line that matches with the options before a task at the end, and without them. A look-ahead may mind their place.
    fn allowing_task<'p>(&self, set: &'p PatternSet, layers: &[Layer]) -> Option<&'p Pattern> {
        let [layer] = layers else { return None };
        let find = |mark| {
            let marks = layer.marks.iter().map(|&own| if own == Mark::BeforeTask { mark } else { own });
            let layer = Layer { marks: self.arena.alloc_slice_fill_iter(marks), ..*layer };
            self.allowing_view(set, &[layer], Style::new(Detail::Usual), None)
                .filter(|line| !line.has_look_around())
        };
        layer.marks.contains(&Mark::BeforeTask).then(|| find(Mark::Unseen).and(find(Mark::Harmless)))?
    }

    /// Whether the command has an option that the line rules out, as `(?!.*--force)` does, in another spelling.
    fn has_excluded_option(&self, set: &PatternSet, line: &Pattern, layer: &Layer) -> bool {
        let spellings = &line.words().excluded;
        if spellings.is_empty() || !self.budget.spend(32 * layer.words.len() * spellings.len()) {
            return false;
        }
        let parts = &Parts::of(layer);
        let respelled = options::respelled(parts, spellings, &parts.operands(), self.arena);
        let (style, widened) = (Style::new(Detail::Usual), Lines::One(line.without_exceptions()));
        respelled.iter().map(std::slice::from_ref).any(|layers| {
            self.find(widened, layers, style, Holes::Every, None).is_some()
                && self.allowing_view(set, layers, style, None).is_none()
        })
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
            Self::typed_lines(Lines::All(set), layers)
                .filter(|line| !line.has_look_around())
                .find_map(|line| find(Some(line)))
        })
    }
}
