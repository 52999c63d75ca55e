//! Lists of path globs.

use crate::limits::{Budget, NESTING};
use crate::paths::glob::Glob;
use crate::paths::{Layout, path, windows};
use crate::text::Slices;
use crate::value::hole;

const ANY_DEPTH: &str = "**";
const SYSTEM_FOLDERS: &str = "boot dev etc home mnt opt proc root run sbin srv sys tmp usr var Applications Library System Users Volumes";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Base {
    Root,
    Home,
    /// So many levels above the workspace.
    Workspace(usize),
    /// A glob without a slash, at any depth.
    Anywhere,
}

#[derive(Clone)]
pub struct PathRule {
    pub source: String,
    base: Base,
    segments: Vec<String>,
    needs_directory: bool,
    pub is_exception: bool,
    /// Its author may have meant another place.
    is_guess: bool,
}

/// How a path is compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Whatever its holes hold, and in its own letter case.
    Surely,
    /// The same, for a path that is a folder.
    SurelyAsFolder,
    /// For some filling of its holes, and in any letter case.
    Possibly,
    /// Possibly, or possibly something under it.
    OrBelow,
}

impl Reach {
    fn is_sure(self) -> bool {
        matches!(self, Self::Surely | Self::SurelyAsFolder)
    }
}

impl PathRule {
    pub fn new(source: &str, stays_inside: bool) -> Result<Self, &'static str> {
        let given = source.strip_prefix('!').unwrap_or(source);
        let text = &if windows::is_absolute(given) { windows::to_posix(given) } else { given.into() };
        let (mut base, rest) = match text.split_once('/') {
            _ if text.contains(['{', '}']) => return Err("globs have no braces; list each name by itself"),
            _ if text.starts_with(['"', '\'']) => return Err("it starts with a quote"),
            _ if text == "~" || text == "." => {
                (if text == "~" { Base::Home } else { Base::Workspace(0) }, "")
            }
            Some(("", rest)) => (Base::Root, rest),
            Some(("~" | "$HOME", rest)) => (Base::Home, rest),
            _ if text.starts_with(['~', '$']) => return Err("only `~/` can stand for a directory"),
            Some(("." | "..", _)) => (Base::Workspace(0), text.as_str()),
            None | Some((ANY_DEPTH, _) | (_, "")) => (Base::Anywhere, text.as_str()),
            Some(_) => (Base::Workspace(0), text.as_str()),
        };
        let mut segments = Vec::from_iter((base == Base::Anywhere).then(|| ANY_DEPTH.into()));
        for name in rest.split('/').filter(|name| !matches!(*name, "" | ".")) {
            match (name, base) {
                ("..", Base::Workspace(up)) if segments.is_empty() && !stays_inside => {
                    base = Base::Workspace(up + 1)
                }
                ("..", _) => return Err("`..` leads out of its place; use an absolute path"),
                _ => segments.push(Glob::parse(name).map(|_| String::from(name))?),
            }
        }
        // `a/**` is what is inside `a`, and not `a` itself.
        if segments.last().is_some_and(|last| last == ANY_DEPTH) {
            segments.push("*".into());
        }
        if segments.len() >= NESTING {
            return Err("it is past the nesting limit of 64 levels");
        }
        Ok(Self {
            source: source.into(),
            base,
            segments,
            needs_directory: text.ends_with('/'),
            is_exception: given != source,
            is_guess: false,
        })
    }

    /// In `.gitignore`, a leading slash stands for the top of the project. The system's own folders leave no doubt.
    pub fn at_top_of_workspace(&self) -> Option<Self> {
        let is_unclear =
            |first: &String| !SYSTEM_FOLDERS.lists(first) && first != ANY_DEPTH && !first.ends_with(':');
        (self.base == Base::Root && self.segments.first().is_some_and(is_unclear)).then(|| Self {
            base: Base::Workspace(0),
            is_guess: true,
            ..self.clone()
        })
    }

    fn start<'l>(&self, layout: &Layout<'l>) -> &'l [&'l str] {
        match self.base {
            Base::Root => &[],
            Base::Home => layout.home,
            Base::Workspace(up) => layout.workspace.split_at(layout.workspace.len().saturating_sub(up)).0,
            Base::Anywhere => layout.workspace,
        }
    }

    pub fn is_for_any_depth(&self) -> bool {
        self.base == Base::Anywhere
    }

    /// Its segments, without the `**` that lets it match at any depth.
    fn own_segments(&self) -> impl Iterator<Item = &str> {
        self.segments
            .iter()
            .map(String::as_str)
            .skip_while(|segment| self.base == Base::Anywhere && *segment == ANY_DEPTH)
    }

    /// The path up to its first wildcard. For a glob at any depth, it is the one at the top of the workspace.
    pub fn fixed_start(&self, layout: &Layout) -> String {
        let literal =
            self.own_segments().map(Glob::new).take_while(|glob| glob.is_literal()).map(Glob::to_value);
        self.start(layout)
            .iter()
            .map(|&name| name.into())
            .chain(literal)
            .fold(String::new(), |path, name| path + "/" + &name)
    }

    /// For a glob that is tied to one place, a file that it covers, as a value with holes.
    pub fn anchored_example(&self, layout: &Layout) -> Option<String> {
        let names = self
            .segments
            .iter()
            .filter(|segment| *segment != ANY_DEPTH)
            .map(|segment| Glob::new(segment).to_value());
        let is_file = self
            .segments
            .last()
            .is_some_and(|last| last == "*" || !self.needs_directory && last.rfind('.') > Some(0));
        let all = self
            .start(layout)
            .iter()
            .map(|&name| name.into())
            .chain(names)
            .chain((!is_file).then(|| hole::text::STAR.into()));
        (self.base != Base::Anywhere && !self.is_guess)
            .then(|| all.fold(String::new(), |path, name| path + "/" + &name))
    }

    /// Names that leave out at least what it covers, from wherever a walk starts. A folder's ends in a slash.
    pub fn as_exclusions(&self, layout: &Layout) -> impl Iterator<Item = String> + use<> {
        let named = self.segments.iter().rposition(|segment| !matches!(segment.as_str(), "*" | ANY_DEPTH));
        let is_folder = self.needs_directory || named.is_none_or(|last| last + 1 < self.segments.len());
        let name = named.and_then(|last| self.segments.get(last)).map(String::as_str);
        let name = name.or(self.start(layout).last().copied()).unwrap_or("*");
        [[name, "/"].concat()].into_iter().chain((!is_folder).then(|| name.into()))
    }

    /// Whether it has each of these names as a segment of its own, with no wildcard.
    pub fn writes_out(&self, names: &[&str]) -> bool {
        let is_written = |name: &&str| {
            self.segments
                .iter()
                .map(|segment| Glob::new(segment))
                .any(|glob| glob.is_literal() && glob.ignoring_case(true).covers(name))
        };
        names.iter().all(is_written)
    }

    /// Whether a glob that may match it writes out most of one of its names, as `priv*` does for `private/`.
    pub fn is_aim_of(&self, path: &[&str], layout: &Layout) -> bool {
        let is_aimed = |segment: Glob| {
            let shared = layout
                .own_part(path)
                .iter()
                .filter_map(|name| segment.ignoring_case(true).shared_letters(name))
                .max();
            2 * shared.unwrap_or(0) > segment.flatten().count()
        };
        self.own_segments().map(Glob::new).any(is_aimed)
    }

    pub fn matches(&self, path: &[&str], layout: &Layout, reach: Reach) -> bool {
        self.depth(path, layout, reach, &|_| true).is_some()
    }

    /// The least depth at which the rule matches the path or a directory above it, among those that `counts`.
    fn depth(
        &self,
        path: &[&str],
        layout: &Layout,
        reach: Reach,
        counts: &dyn Fn(usize) -> bool,
    ) -> Option<usize> {
        let is_outside = self.base == Base::Anywhere && !reach.is_sure() && !layout.is_in_workspace(path);
        let base = if is_outside { &[] } else { self.start(layout) };
        let ignores_case = !reach.is_sure() || windows::has_drive(path);
        let is_same = |(own, name): (&&str, &&str)| {
            own == name
                || ignores_case
                    && (!reach.is_sure() || !hole::within(name))
                    && Glob::of_value(name).ignoring_case(true).covers(own)
        };
        if !base.iter().zip(path).all(is_same) {
            return None;
        }
        // Bit `i` says that the first `i` segments have matched.
        let mut states = 1_u64;
        let mut names = path.get(base.len()..).map(|names| names.iter());
        for depth in base.len().. {
            let Some(names) = &mut names else { break };
            // The letters that `mktemp` picks spell nothing.
            let is_random = |name: &&str| name.strip_prefix("tmp.") == Some(hole::text::WORD);
            let name = names.next().map(|name| {
                if is_outside && is_random(name) && layout.is_in_temp(path) {
                    &"tmp.XXXXXXXXXX"
                } else {
                    name
                }
            });
            let mut next = 0;
            for (index, segment) in self.segments.iter().enumerate() {
                let glob = Glob::new(segment).ignoring_case(ignores_case);
                match name {
                    _ if states >> index & 1 == 0 => {}
                    _ if segment == ANY_DEPTH => (states, next) = (states | 2 << index, next | 1 << index),
                    Some(name) if glob.covers(name) || !reach.is_sure() && may_be(glob, name) => {
                        next |= 2 << index
                    }
                    _ => {}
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
                    self.segments.iter().rposition(|segment| !matches!(segment.as_str(), "*" | ANY_DEPTH));
                let is_opened = named.map_or(self.base != Base::Anywhere || reach.is_sure(), |last| {
                    states >> (last + 1) & 1 == 1
                });
                if is_directory && is_opened && counts(depth) {
                    return Some(depth);
                }
                break;
            } else if next == 0 {
                return None;
            }
            states = next;
        }
        // A glob for any depth could match under every directory, which says nothing about this one.
        let is_at_any_depth = self.base == Base::Anywhere
            || self.segments.iter().rev().skip(2).any(|segment| segment == ANY_DEPTH);
        (reach == Reach::OrBelow && !is_at_any_depth).then_some(path.len())
    }
}

/// A shell's `*` does not match a leading dot.
fn may_be(glob: Glob, name: &str) -> bool {
    let misses_dot = { glob }.next() == Some(Some('.')) && name.starts_with(hole::is_glob);
    hole::within(name) && !misses_dot && glob.overlaps(name)
}

fn cost(rules: &[PathRule], path: &[&str]) -> usize {
    let weight = |name: &&str| if name.is_ascii() { name.len() } else { 8 * name.len() };
    rules.len() * (16 + 2 * path.iter().map(weight).sum::<usize>())
}

/// The rule that denies a path. As in `.gitignore`, an exception cannot reach into a denied directory.
pub fn denying<'r>(
    rules: &'r [PathRule],
    path: &[&str],
    layout: &Layout,
    reach: Reach,
    budget: &Budget,
) -> Option<&'r PathRule> {
    if rules.is_empty() || !budget.spend(cost(rules, path)) {
        return None;
    }
    let is_unknown = !reach.is_sure() && path.iter().any(|name| path::is_unbounded(name));
    rules.iter().enumerate().filter(|(_, rule)| !rule.is_exception).find_map(|(index, rule)| {
        let is_excepted = |depth: usize| {
            let exceptions = rules.iter().skip(index).filter(|later| later.is_exception);
            let mut exceptions = exceptions.take_while(|_| budget.spend(16 * path.len()));
            exceptions.any(|later| later.depth(path, layout, Reach::Surely, &|own| own == depth).is_some())
        };
        (is_unknown || rule.depth(path, layout, reach, &|depth| !is_excepted(depth)).is_some())
            .then_some(rule)
    })
}

/// The last rule of an allow list that speaks of a path. An exception takes away all that it may cover.
pub fn deciding<'r>(
    rules: &'r [PathRule],
    path: &[&str],
    layout: &Layout,
    (sure, possible): (Reach, Reach),
    budget: &Budget,
) -> Option<&'r PathRule> {
    let rules = if budget.spend(cost(rules, path)) { rules } else { &[] };
    rules
        .iter()
        .rev()
        .find(|rule| rule.matches(path, layout, if rule.is_exception { possible } else { sure }))
}
