//! `!` lines that take nothing away. Globs are compared by their text, and one is reported only when that is sure.

use crate::limits::Budget;
use crate::text::Slices;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Idle {
    /// It stands before the glob that it was meant for.
    TooEarly,
    /// No glob covers what it names.
    Uncovered,
    /// There are too many globs to compare.
    Unchecked,
}

struct Glob<'a> {
    source: &'a str,
    is_exception: bool,
    /// It starts at the workspace or at any depth, and not at a place whose relation to that is unknown.
    is_relative: bool,
    /// `**` comes first in one for any depth.
    names: Vec<&'a str>,
}

impl<'a> Glob<'a> {
    fn new(source: &'a str) -> Self {
        let text = source.strip_prefix('!').unwrap_or(source);
        let is_relative =
            !text.starts_with(['/', '~', '$']) && !text.starts_with("..") && text.byte(1) != b':';
        let is_floating = is_relative && text != "." && !text.trim_end_matches('/').contains('/');
        let names = text.split('/').filter(|name| !matches!(*name, "" | "."));
        let names = is_floating.then_some("**").into_iter().chain(names).collect();
        Self { source, is_exception: text != source, is_relative, names }
    }

    fn may_overlap(&self, other: &Glob) -> bool {
        let is_comparable = self.is_relative && other.is_relative
            || self.source.trim_start_matches('!').byte(0) == other.source.trim_start_matches('!').byte(0);
        let pairs = self.names.iter().zip(&other.names);
        !is_comparable
            || pairs
                .take_while(|(one, two)| **one != "**" && **two != "**")
                .all(|(one, two)| may_be_same(one, two))
    }

    /// In a deny list, as in `.gitignore`, an exception must name what the glob names, and nothing under it.
    fn may_end_as(&self, other: &Glob) -> bool {
        self.names.last().zip(other.names.last()).is_none_or(|(one, two)| may_be_same(one, two))
    }

    /// Whether all that `other` covers is this glob's, or lies under it.
    fn covers(&self, other: &Glob) -> bool {
        let own = self.names.strip_suffix(&["**"]).unwrap_or(&self.names);
        match own {
            _ if self.is_relative != other.is_relative => false,
            ["**"] => true,
            ["**", name] => other.names.iter().any(|theirs| name_covers(name, theirs)),
            _ => {
                own.len() <= other.names.len()
                    && own.iter().zip(&other.names).all(|(own, theirs)| name_covers(own, theirs))
            }
        }
    }
}

/// The text before a name's first wildcard and after its last.
fn fixed_ends(name: &str) -> (&str, &str) {
    let is_special = |character| "*?[]\\".contains(character);
    (name.split(is_special).next().unwrap_or(name), name.rsplit(is_special).next().unwrap_or(name))
}

fn may_be_same(one: &str, two: &str) -> bool {
    let (one, two) = (one.to_ascii_lowercase(), two.to_ascii_lowercase());
    let ((start, end), (other_start, other_end)) = (fixed_ends(&one), fixed_ends(&two));
    let are_plain = start == one && other_start == two;
    one == two
        || !are_plain
            && (start.starts_with(other_start) || other_start.starts_with(start))
            && (end.ends_with(other_end) || other_end.ends_with(end))
}

fn name_covers(own: &str, theirs: &str) -> bool {
    own == theirs
        || theirs != "**"
            && own
                .split_once('*')
                .is_some_and(|(start, end)| theirs.starts_with(start) && theirs.ends_with(end))
}

/// The exceptions among these globs that take nothing away. With `has_base`, another valve covers paths too.
pub fn idle<'a>(globs: impl Iterator<Item = &'a str>, denies: bool, has_base: bool) -> Vec<(&'a str, Idle)> {
    let (globs, budget, mut found) =
        (globs.map(Glob::new).collect::<Vec<_>>(), Budget::default(), Vec::new());
    let length: usize = globs.iter().map(|glob| glob.source.len()).sum();
    for (index, exception) in globs.iter().enumerate().filter(|(_, glob)| glob.is_exception) {
        if !budget.spend(length + globs.len() * (16 + exception.source.len())) {
            found.push((exception.source, Idle::Unchecked));
            break;
        }
        let is_rule = |glob: &&Glob| !glob.is_exception;
        let (mut earlier, mut later) =
            (globs.iter().take(index).filter(is_rule), globs.iter().skip(index).filter(is_rule));
        if later.clone().any(|glob| glob.covers(exception)) {
            found.push((exception.source, Idle::TooEarly));
        } else if !has_base
            && !earlier.any(|glob| glob.may_overlap(exception) && (!denies || glob.may_end_as(exception)))
        {
            let is_early =
                later.any(|glob| glob.may_overlap(exception) && (!denies || glob.may_end_as(exception)));
            found.push((exception.source, if is_early { Idle::TooEarly } else { Idle::Uncovered }));
        }
    }
    found
}
