//! The expression of `find`: which entries reach each action, and what those actions do.

use super::command::row_of;
use super::filters::{is_unsure_glob, unsure};
use super::{Inner, Process};
use crate::action::{Access, ExclusionSyntax, FileUse, Finder, Printed, Search};
use crate::paths::filter::{Entry, Filter, Test, Truth};
use crate::paths::glob::Glob;
use crate::programs::{Role, Use};
use crate::text::Slices;
use crate::trace::{Surroundings, Traced};
use crate::value::{Argument, hole};
use std::iter::Peekable;

/// A longer expression is taken to let anything through.
const MOST_TERMS: usize = 256;
const YES: Test = Test::Always(Truth::Yes);
const MAYBE: Test = Test::Always(Truth::Maybe);

struct Expression<'a, 's> {
    terms: Peekable<std::vec::IntoIter<&'a Use<'a>>>,
    around: &'s Surroundings<'a>,
    /// For each action: its argument, whether it prints, and the test for the entries that reach it.
    actions: Vec<(usize, bool, Test<'a>)>,
    pruned: Vec<Test<'a>>,
}

fn name<'a>(one: &Use<'a>) -> &'a str {
    one.option.map_or(one.value.text, |option| option.name)
}

impl<'a> Expression<'a, '_> {
    fn all(&self, tests: &[Test<'a>]) -> Test<'a> {
        Test::All(self.around.arena.alloc_slice_copy(tests))
    }

    fn any(&self, tests: &[Test<'a>]) -> Test<'a> {
        Test::Any(self.around.arena.alloc_slice_copy(tests))
    }

    fn not(&self, test: Test<'a>) -> Test<'a> {
        Test::Not(self.around.arena.alloc(test))
    }

    fn eat(&mut self, names: &[&str]) -> bool {
        self.terms.next_if(|one| names.contains(&name(one))).is_some()
    }

    /// Each of these gives its value, for the entries that pass `reached` and so get that far.
    fn list(&mut self, reached: Test<'a>) -> Test<'a> {
        let value = self.alternatives(reached);
        if !self.eat(&[","]) {
            return value;
        }
        // GNU's optimiser may swap the two sides, so either may give the value.
        self.list(reached);
        MAYBE
    }

    fn alternatives(&mut self, reached: Test<'a>) -> Test<'a> {
        let mut values = vec![self.conjunction(reached)];
        while self.eat(&["-o", "-or"]) {
            let after_failure = self.all(&[reached, self.not(self.any(&values))]);
            values.push(self.conjunction(after_failure));
        }
        self.any(&values)
    }

    fn conjunction(&mut self, reached: Test<'a>) -> Test<'a> {
        let mut values = Vec::new();
        while self.terms.peek().is_some_and(|one| !matches!(name(one), "-o" | "-or" | "," | ")")) {
            let after_success = self.all(&[reached, self.all(&values)]);
            values.push(self.term(after_success));
        }
        self.all(&values)
    }

    fn term(&mut self, reached: Test<'a>) -> Test<'a> {
        let Some(one) = self.terms.next() else { return MAYBE };
        let (glob, is_unsure) = (Glob::new(one.value.text), is_unsure_glob(one.value.text));
        match name(one) {
            "!" | "-not" => {
                let value = self.term(reached);
                self.not(value)
            }
            "(" => {
                let value = self.list(reached);
                self.eat(&[")"]);
                value
            }
            test @ ("-name" | "-iname") => {
                unsure(Test::Name(glob.ignoring_case(test == "-iname")), is_unsure, self.around)
            }
            "-path" | "-wholename" => unsure(Test::Path(glob), is_unsure, self.around),
            "-ipath" | "-iwholename" => unsure(Test::Path(glob.ignoring_case(true)), is_unsure, self.around),
            "-regex" | "-iregex" => unsure(
                Test::Name(Glob::new(one.value.text.trim_start_matches(['.', '*', '/']))),
                true,
                self.around,
            ),
            "-type" if one.value.text == "d" => Test::IsFolder,
            "-type" if one.value.text == "f" => {
                self.all(&[Test::Not(&Test::IsFolder), Test::Not(&Test::IsLink), MAYBE])
            }
            "-type" if one.value.text == "l" => self.all(&[Test::Not(&Test::IsFolder), MAYBE]),
            "-prune" => {
                self.pruned.push(reached);
                YES
            }
            action @ ("-print" | "-print0" | "-printf" | "-ls") => {
                self.actions.push((one.start, !matches!(action, "-printf" | "-ls"), reached));
                YES
            }
            "-a" | "-and" | "-true" | "-H" | "-L" | "-P" | "-maxdepth" | "-mindepth" => YES,
            _ if one.role.is_risky() => {
                self.actions.push((one.start, false, reached));
                MAYBE
            }
            _ => MAYBE,
        }
    }
}

impl<'a: 'r, 'r> Process<'a, 'r, '_> {
    /// What `find` hands to the action at this argument, or else prints.
    pub(super) fn found_by_find(&self, action: Option<usize>) -> Finder<'a> {
        self.reaching(&|start, prints| action.map_or(prints, |wanted| wanted == start))
    }

    /// Any action may show the names that reach it.
    pub(super) fn listed_by_find(&self) -> (&'a [&'a str], Search<'a>) {
        let (call, Finder { roots, search, .. }) = (self.call, self.reaching(&|_, _| true));
        let is_at =
            |at: usize, names: &str| call.arguments.get(at).is_some_and(|word| names.lists(word.text));
        let leading = (0..).find(|&at| !is_at(at, "-H -L -P")).unwrap_or(0);
        let last_root = call.operands().rfind(|one| one.role == Role::Name && one.start < one.end);
        let start = last_root.map_or(leading, |root| root.end);
        let start = start + if is_at(start, "-maxdepth") { 2 } else { 0 };
        let is_first = call.uses.iter().all(|one| {
            one.start >= start || one.start < leading || matches!(one.role, Role::Name | Role::Depth)
        });
        let after = self.word_before(start).filter(|_| is_first && call.is_understood() && self.can_prune());
        let exclusion = after.map(|_| self.exclusion_at(ExclusionSyntax::Find, after, 0..0));
        (roots, Search { exclusion, ..search })
    }

    /// `-prune` does nothing if a folder is tested after its entries, or not at all.
    fn can_prune(&self) -> bool {
        let skips_folders = |one: &Use| name(one) == "-mindepth" && !matches!(one.value.text, "0" | "1");
        !self.call.has(Role::Deletes)
            && !self.call.uses.iter().any(|one| matches!(name(one), "-depth" | "-d") || skips_folders(one))
    }

    /// `is_wanted` picks actions by their argument, and by whether they print a plain path.
    fn reaching(&self, is_wanted: &dyn Fn(usize, bool) -> bool) -> Finder<'a> {
        let call = self.call;
        let mut terms: Vec<&Use> = call.uses.iter().filter(|one| one.role != Role::Name).collect();
        terms.dedup_by_key(|one| one.start);
        let mut sorted: Vec<&Use> = Vec::new();
        for one in terms.iter().take(MOST_TERMS) {
            sorted.insert(sorted.partition_point(|other| other.start < one.start), one);
        }
        self.around.budget.spend(64 * sorted.len() * sorted.len());
        let is_understood = terms.len() <= MOST_TERMS
            && call.unknown_option.is_none()
            && call.computed_option.is_none_or(Argument::holds_only_file_names);
        let (actions, pruned) = (Vec::new(), Vec::new());
        let mut expression =
            Expression { terms: sorted.into_iter().peekable(), around: self.around, actions, pruned };
        let value = expression.list(YES);
        let is_wanted = |&&(start, prints, _): &&(usize, bool, Test)| is_wanted(start, prints);
        let reaching: Vec<Test> =
            expression.actions.iter().filter(is_wanted).map(|&(.., test)| test).collect();
        let is_sure = is_understood && expression.terms.peek().is_none();
        let filter = Filter {
            selects: unsure(
                if reaching.is_empty() { value } else { expression.any(&reaching) },
                !is_sure,
                self.around,
            ),
            prunes: expression.any(if is_sure && self.can_prune() { &expression.pruned } else { &[] }),
            ..Filter::NONE
        };
        let depth = call.with_role(Role::Depth).next_back().and_then(|one| one.value.text.parse().ok());
        let search = Search {
            filter,
            follows_links: call.has(Role::Follows),
            depth: depth.filter(|_| is_sure).unwrap_or(usize::MAX),
            ..Search::EVERYTHING
        };
        let roots = if call.has(Role::Unfiltered) { &[hole::text::ANY] } else { self.roots(Role::Name) };
        self.finder(roots, search, Printed::WithRoot)
    }

    pub(super) fn delete_found(&mut self, one: &Use<'a>, typed: &'a str) -> Traced {
        let finder = self.found_by_find(Some(one.start));
        // It deletes a folder only if that is empty, so nothing goes along unless files are picked too.
        let picks_files =
            finder.search.filter.selects.on(Entry::new(hole::text::ANY, "", false)) != Truth::No;
        let found = self.shell.found(finder, true);
        self.shell.file(FileUse::new(found, if picks_files { Access::Remove } else { Access::Write }), typed)
    }

    /// The command of `-exec`, with what is found in place of each `{}`.
    pub(super) fn execute(&mut self, one: &Use<'a>) -> Traced {
        let steps = 64 * self.words().len();
        self.shell.sink().spend(steps)?;
        let rest = self.call.arguments.get(one.start + 1..).unwrap_or_default();
        let length = one.end - one.start - 1;
        let is_closed = rest.get(length.saturating_sub(1)).is_some_and(|last| matches!(last.text, ";" | "+"));
        let (command, tail) =
            rest.split_at_checked(length.saturating_sub(is_closed.into())).unwrap_or_default();
        let finder = self.found_by_find(Some(one.start));
        let found = self.shell.found(finder, true);
        let mut words = self.around.list::<Argument>();
        match command.split_last().filter(|_| tail.first().is_some_and(|closer| closer.text == "+")) {
            // Only the last `{}` counts before a `+`. It is any number of files, and the second may be an output, as with `uniq`.
            Some((last, others)) => {
                let files =
                    [last.typed, last.typed.after(last.typed.len())].map(|typed| Argument::new(found, typed));
                words.extend(others.iter().chain(&files));
            }
            None => words.extend(self.replaced(command, "{}", found)),
        }
        let is_elsewhere = |word: &Argument| !word.is_option() && word.text != found;
        // `-execdir` runs in each file's folder, which matters to a build, and to a word that names another file.
        let is_build =
            || words.first().is_some_and(|name| !row_of(name.text).is_fully_known() || name.text.has(b'/'));
        if one.role == Role::ExecutesThere && (words.iter().skip(1).any(is_elsewhere) || is_build()) {
            self.shell.enter(&Argument::new(hole::text::ANY, ""), self.typed(one))?;
        }
        let relation = self.wrapping(one.start + 1, tail);
        self.shell.run(Inner { words: words.into_bump_slice(), relation, is_installed: false })
    }
}
