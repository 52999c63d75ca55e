//! The options that choose which files a walk takes, as tests.

use super::Process;
use crate::paths::filter::{Filter, Test, Truth};
use crate::paths::glob::{self, Glob};
use crate::programs::{Role, Use, Walk};
use crate::shell::braces;
use crate::text::Slices;
use crate::trace::Surroundings;
use crate::value::hole;

/// No longer glob is matched against each file.
const LONGEST_GLOB: usize = 1024;

/// Ripgrep's file types that hold only source code, with at least the extensions that it gives them.
const FILE_TYPES: &[(&str, &str)] = &[
    ("py python", "py pyi"),
    ("rust rs", "rs"),
    ("go", "go"),
    ("js jsx", "js jsx vue cjs mjs"),
    ("ts tsx typescript", "ts tsx cts mts"),
    ("java", "java jsp jspx properties"),
    ("kotlin kt", "kt kts"),
    ("cs csharp", "cs"),
    ("css scss", "css scss"),
    ("html", "html htm ejs"),
    ("swift", "swift"),
    ("sql", "sql psql"),
];

/// A test by a glob that may be computed, and so may or may not match.
pub(super) fn unsure<'a>(test: Test<'a>, is_unsure: bool, around: &Surroundings<'a>) -> Test<'a> {
    if !is_unsure {
        return test;
    }
    // The test stays inside, so that it still shows what the filter aims at.
    let never = Test::All(around.arena.alloc([Test::Always(Truth::No), test]));
    Test::Any(around.arena.alloc([Test::Always(Truth::Maybe), never]))
}

pub(super) fn is_unsure_glob(text: &str) -> bool {
    text.len() > LONGEST_GLOB || hole::within(text)
}

/// Ripgrep drops an empty alternative and has no ranges in braces, and its brackets may match a slash.
fn is_read_otherwise(glob: &str, is_included: bool) -> bool {
    let braced = glob.split_once('{').map_or("", |(_, rest)| rest);
    let is_wide = |(before, rest): (&str, &str)| {
        let class = rest.split(']').next().unwrap_or_default();
        let is_inside_name = !before.is_empty() && !before.ends_with('/');
        class.starts_with(['!', '^']) && is_inside_name
            || class.contains(['/', ','])
            || class.matches('-').count() > 1
    };
    let classes = glob.split('[').zip(glob.split('[').skip(1)).filter(|(before, _)| !before.ends_with('\\'));
    ["{,", ",}", ",,", "{}", "//", "\\/"].iter().any(|mark| glob.holds(mark))
        || braced.split('[').next().is_some_and(|rest| rest.holds(".."))
        || is_included && { classes }.any(is_wide)
}

/// Ripgrep's `--glob`s, each with whether it ignores letter case, and its `--type`s.
pub fn ripgrep_filter<'a>(
    globs: &[(&'a str, bool)],
    types: &[&'a str],
    around: &Surroundings<'a>,
) -> Filter<'a> {
    let arena = around.arena;
    let mut rules = around.list();
    for &(text, ignores_case) in globs {
        // Each is read as a line of `.gitignore`, which may be blank or a comment.
        let text = if text.ends_with("\\ ") { text } else { text.trim_end() };
        if text.is_empty() || text.starts_with('#') {
            continue;
        }
        let (glob, is_included) = text.strip_prefix('!').map_or((text, true), |rest| (rest, false));
        let (glob, needs_folder) = glob.strip_suffix('/').map_or((glob, false), |rest| (rest, true));
        let is_anchored = glob.has(b'/');
        let is_odd = is_read_otherwise(text, is_included);
        let mut tests = around.list();
        for one in braces::alternatives(glob.trim_start_matches('/'), arena, around.budget)
            .unwrap_or(vec![hole::text::ANY])
        {
            let by_name = Test::Name(Glob::new(one).ignoring_case(ignores_case));
            let test = if is_anchored || one.has(b'/') {
                Test::Segments { glob: one, ignores_case }
            } else {
                by_name
            };
            tests.push(unsure(
                test,
                is_odd || is_unsure_glob(one) || one.contains(['{', '}']) || one.holds("[:"),
                around,
            ));
        }
        let test = Test::Any(tests.into_bump_slice());
        rules.push((
            if needs_folder { Test::All(arena.alloc([Test::IsFolder, test])) } else { test },
            is_included,
        ));
    }
    let rules = rules.into_bump_slice();
    let of_type = arena.alloc_slice_fill_iter(types.iter().map(|name| file_type(name, around)));
    let (forced, allowed) = (Test::Last { rules, default: false }, Test::Last { rules, default: true });
    let typed_file = Test::All(arena.alloc([allowed, Test::Any(of_type), Test::Not(&Test::IsFolder)]));
    // A glob or a type that picks a file picks it even if it is hidden.
    let forces = Test::Any(arena.alloc([forced, typed_file]));
    let selects = match (rules.iter().any(|&(_, is_included)| is_included), types.is_empty()) {
        (true, _) => forced,
        (false, true) => allowed,
        (false, false) => forces,
    };
    Filter { selects, prunes: Test::Not(arena.alloc(allowed)), forces }
}

fn file_type<'a>(name: &str, around: &Surroundings<'a>) -> Test<'a> {
    let Some((_, extensions)) = FILE_TYPES.iter().find(|(names, _)| names.lists(name)) else {
        return unsure(Test::Name(Glob::new(around.concat(&["*.", name]))), true, around);
    };
    let test = |extension| Test::Name(Glob::new(around.concat(&["*.", extension])).ignoring_case(true));
    let mut tests = around.list();
    tests.extend(extensions.split(' ').map(test));
    Test::Any(tests.into_bump_slice())
}

impl<'a: 'r, 'r> Process<'a, 'r, '_> {
    /// `--include` and `--exclude` as grep reads them: the last that matches counts.
    pub(super) fn grep_filter(&self) -> Filter<'a> {
        let test = |one: &Use<'a>| {
            // With a file named like the option, the shell could expand an unquoted glob in it. No such name is likely.
            let text = if one.value.text.contains(hole::is_glob) {
                self.around.concat(&[&glob::escape(one.value.text)])
            } else {
                one.value.text
            };
            let text = text.trim_end_matches('/');
            let is_unsure = is_unsure_glob(text) || one.value.text.contains(hole::is_unbounded);
            // Only grep and rsync take the closing slash off a folder's name. To others, it matches nothing.
            let is_unsure = is_unsure || one.value.text.ends_with('/') && one.role != Role::ExcludeDir;
            let by_name = Test::Name(Glob::new(text.without_dot_slash()));
            // Most programs match a glob against the last name alone, so a slash, as in `./a`, makes it miss.
            let by_name = unsure(by_name, is_unsure || text.has(b'/'), self.around);
            if is_unsure || self.call.row.walk != Walk::Tar {
                return by_name;
            }
            Test::Any(self.around.arena.alloc([by_name, Test::Path(Glob::new(text))]))
        };
        let (mut rules, mut pruned) = (self.around.list(), self.around.list());
        for one in self.call.uses {
            if matches!(one.role, Role::Include | Role::Exclude) {
                rules.push((test(one), one.role == Role::Include));
            }
            // Only grep tells folders from files when it leaves names out.
            if one.role == Role::ExcludeDir || one.role == Role::Exclude && self.call.row.walk != Walk::Grep {
                pruned.push(test(one));
            }
        }
        let default =
            !rules.first().is_some_and(|&(_, is_included)| is_included && self.call.row.walk == Walk::Grep);
        let selects = Test::Last { rules: rules.into_bump_slice(), default };
        Filter { selects, prunes: Test::Any(pruned.into_bump_slice()), ..Filter::NONE }
    }

    /// Zip matches a glob against the whole path that it stores.
    pub(super) fn zip_filter(&self) -> Filter<'a> {
        let (mut files, mut folders) = (self.around.list(), self.around.list());
        let is_sure = |glob: &&str| !is_unsure_glob(glob) && !glob.contains(['[', '\\']);
        for glob in self.call.with_role(Role::Exclude).map(|one| one.value.text).filter(is_sure) {
            let test = |glob: &'a str| Test::Stored(Glob::new(glob.without_dot_slash()));
            files.push(test(glob));
            folders.extend(glob.strip_suffix("/*").map(test));
        }
        let selects = Test::Not(self.around.arena.alloc(Test::Any(files.into_bump_slice())));
        Filter { selects, prunes: Test::Any(folders.into_bump_slice()), ..Filter::NONE }
    }

    pub(super) fn own_ripgrep_filter(&self) -> Filter<'a> {
        let glob = |one: &Use<'a>| {
            let text = if one.value.text.contains(hole::is_unbounded) {
                one.value.text
            } else {
                self.around.concat(&[&one.value.text.replace(hole::STAR, "*").replace(hole::QUESTION, "?")])
            };
            (text, one.written == "--iglob")
        };
        // Ripgrep puts every `--iglob` after every `--glob`.
        let (folded, mut globs): (Vec<_>, Vec<_>) =
            self.call.with_role(Role::Glob).map(glob).partition(|&(_, folds)| folds);
        globs.extend(folded);
        let types: Vec<_> = self.call.with_role(Role::FileType).map(|one| one.value.text).collect();
        ripgrep_filter(&globs, &types, self.around)
    }
}
