//! Lists of path globs.

use crate::limits::{Budget, NESTING};
use crate::paths::glob::Glob;
use crate::paths::path;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Base {
    Root,
    Home,
    /// So many levels above the workspace.
    Workspace(usize),
    /// A glob without a slash, at any depth.
    Anywhere,
}

pub struct PathRule {
    pub source: String,
    base: Base,
    /// `None` is `**`.
    segments: Vec<Option<Glob>>,
    needs_directory: bool,
    is_exception: bool,
}

#[derive(Clone, Copy)]
pub struct Bases<'a> {
    pub workspace: &'a [&'a str],
    pub home: &'a [&'a str],
}

/// How a path with holes is compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Surely,
    Possibly,
    /// Possibly, or possibly something under it.
    OrBelow,
}

impl PathRule {
    pub fn new(source: &str, stays_inside: bool) -> Result<Self, &'static str> {
        let text = source.strip_prefix('!').unwrap_or(source);
        let (mut base, rest) = match text.split_once('/') {
            _ if text.contains(['{', '}']) => return Err("globs have no braces; list each name by itself"),
            _ if text.starts_with(['"', '\'']) => return Err("it starts with a quote"),
            _ if text == "~" || text == "." => {
                (if text == "~" { Base::Home } else { Base::Workspace(0) }, "")
            }
            Some(("", rest)) => (Base::Root, rest),
            Some(("~" | "$HOME", rest)) => (Base::Home, rest),
            _ if text.starts_with(['~', '$']) => return Err("only `~/` can stand for a directory"),
            Some(("**", _)) => (Base::Anywhere, text),
            Some(("." | "..", _)) => (Base::Workspace(0), text),
            None | Some((_, "")) => (Base::Anywhere, text),
            Some(_) => (Base::Workspace(0), text),
        };
        let mut segments = Vec::from_iter((base == Base::Anywhere).then_some(None));
        for name in rest.split('/').filter(|name| !matches!(*name, "" | ".")) {
            match (name, base) {
                ("..", Base::Workspace(up)) if segments.is_empty() && !stays_inside => {
                    base = Base::Workspace(up + 1)
                }
                ("..", _) => return Err("`..` leads out of its place; use an absolute path"),
                ("**", _) => segments.push(None),
                _ => segments.push(Some(Glob::parse(name)?)),
            }
        }
        // `a/**` is what is inside `a`, and not `a` itself.
        if matches!(segments.last(), Some(None)) {
            segments.push(Some(Glob::parse("*")?));
        }
        if segments.len() >= NESTING {
            return Err("it is past the nesting limit of 64 levels");
        }
        Ok(Self {
            source: source.into(),
            base,
            segments,
            needs_directory: text.ends_with('/'),
            is_exception: text != source,
        })
    }

    /// The least depth at which the rule matches the path or a directory above it, among those that `counts`.
    fn depth(
        &self,
        path: &[&str],
        bases: Bases,
        reach: Reach,
        counts: &dyn Fn(usize) -> bool,
    ) -> Option<usize> {
        let base = match self.base {
            Base::Root => &[],
            Base::Home => bases.home,
            Base::Workspace(up) => bases.workspace.get(..bases.workspace.len().saturating_sub(up))?,
            Base::Anywhere if reach != Reach::Surely && !path.starts_with(bases.workspace) => &[],
            Base::Anywhere => bases.workspace,
        };
        let is_same = |(own, name): (&&str, &&str)| {
            own == name || reach != Reach::Surely && !name.is_ascii() && Glob::of_value(name).covers(own)
        };
        if !base.iter().zip(path).all(is_same) {
            return None;
        }
        // Bit `i` says that the first `i` segments have matched.
        let mut states = 1_u64;
        let mut names = path.get(base.len()..).map(|names| names.iter());
        for depth in base.len().. {
            let Some(names) = &mut names else { break };
            let name = names.next();
            let mut next = 0;
            for (index, segment) in self.segments.iter().enumerate() {
                match (segment, name) {
                    _ if states >> index & 1 == 0 => {}
                    (None, _) => (states, next) = (states | 2 << index, next | 1 << index),
                    (Some(glob), Some(name))
                        if glob.covers(name) || reach != Reach::Surely && may_be(glob, name) =>
                    {
                        next |= 2 << index
                    }
                    (Some(_), _) => {}
                }
            }
            let is_directory = name.is_some() || reach != Reach::Surely;
            if states >> self.segments.len() & 1 == 1
                && (is_directory || !self.needs_directory)
                && counts(depth)
            {
                return Some(depth);
            } else if name.is_none() {
                // To open `a` is to open all of `a/**` or `a/*`.
                let named =
                    self.segments.iter().rposition(|glob| glob.as_ref().is_some_and(|glob| !glob.is_star()));
                if is_directory
                    && named.map_or(self.base != Base::Anywhere, |last| states >> (last + 1) & 1 == 1)
                    && counts(depth)
                {
                    return Some(depth);
                }
                break;
            } else if next == 0 {
                return None;
            }
            states = next;
        }
        // A glob for any depth could match under every directory, which says nothing about this one.
        (reach == Reach::OrBelow
            && self.base != Base::Anywhere
            && !self.segments.iter().rev().skip(2).any(Option::is_none))
        .then_some(path.len())
    }
}

/// A shell's `*` does not match a leading dot.
fn may_be(glob: &Glob, name: &str) -> bool {
    let misses_dot = glob.starts_with_dot() && name.starts_with(crate::value::hole::is_glob);
    !name.is_ascii() && !misses_dot && glob.overlaps(name)
}

fn cost(rules: &[PathRule], path: &[&str]) -> usize {
    let weight = |name: &&str| if name.is_ascii() { name.len() } else { 8 * name.len() };
    rules.len() * (16 + 2 * path.iter().map(weight).sum::<usize>())
}

/// The rule that denies a path. As in `.gitignore`, an exception cannot reach into a denied directory.
pub fn denying<'r>(
    rules: &'r [PathRule],
    path: &[&str],
    bases: Bases,
    reach: Reach,
    budget: &Budget,
) -> Option<&'r PathRule> {
    if !budget.spend(cost(rules, path)) {
        return None;
    }
    let is_unknown = reach != Reach::Surely && path.iter().any(|name| path::is_open(name));
    rules.iter().enumerate().filter(|(_, rule)| !rule.is_exception).find_map(|(index, rule)| {
        let is_excepted = |depth: usize| {
            let exceptions = rules.iter().skip(index).filter(|later| later.is_exception);
            let mut exceptions = exceptions.take_while(|_| budget.spend(16 * path.len()));
            exceptions.any(|later| later.depth(path, bases, Reach::Surely, &|own| own == depth).is_some())
        };
        (is_unknown || rule.depth(path, bases, reach, &|depth| !is_excepted(depth)).is_some()).then_some(rule)
    })
}

/// The rule that lets a path be written. An exception takes away all that it covers.
pub fn allowing<'r>(
    rules: &'r [PathRule],
    path: &[&str],
    bases: Bases,
    budget: &Budget,
) -> Option<&'r PathRule> {
    let reach = |rule: &PathRule| if rule.is_exception { Reach::Possibly } else { Reach::Surely };
    let rules = if budget.spend(cost(rules, path)) { rules } else { &[] };
    rules
        .iter()
        .rev()
        .find(|rule| rule.depth(path, bases, reach(rule), &|_| true).is_some())
        .filter(|rule| !rule.is_exception)
}
