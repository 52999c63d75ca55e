//! A deny or ask line that names an operand matches it behind options, and behind other operands of its kind.

use crate::action::Layer;
use crate::pattern::Pattern;
use crate::programs::{Role, Use};
use crate::text::Slices;
use crate::value::Argument;
use rustc_hash::FxHashSet;

/// The operands that could as well come first: the first one, and other files or targets with its role.
pub fn leading<'a>(layer: &Layer<'a>, operands: &[Argument<'a>]) -> Vec<Argument<'a>> {
    let uses = || layer.calls.last().into_iter().flat_map(|call| call.operands());
    let is_in_list =
        |role: &Role| *role == Role::Task || *role != Role::Mention && (role.reads() || role.writes());
    let role = uses().next().map(|first| first.role).filter(is_in_list);
    let alike =
        uses().filter(|one: &&Use| Some(one.role) == role && one.start < one.end).map(|one| one.value);
    let mut seen = FxHashSet::default();
    let plain = operands
        .first()
        .copied()
        .into_iter()
        .chain(alike)
        .map(|word| word.with_text(word.text.without_dot_slash()));
    plain.filter(|word| seen.insert(word.text)).collect()
}

/// Whether a line writes out the start of a word, or may do so. One that says `[^-]` does mean the word's place.
pub fn is_written(word: &Argument, line: &Pattern, names: &[Argument]) -> bool {
    let mut own = line.words().others.iter().filter(|own| names.iter().all(|name| name.text != **own));
    own.any(|own| word.is_computed || word.text.starts_with(own.without_dot_slash()))
}

/// The operands with this one in front.
pub fn starting_with<'a>(first: Argument<'a>, operands: &[Argument<'a>]) -> Vec<Argument<'a>> {
    let others = operands.iter().filter(|other| other.text.without_dot_slash() != first.text);
    [first].into_iter().chain(others.copied()).collect()
}
