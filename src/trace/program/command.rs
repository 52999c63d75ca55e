//! Takes one program off the front of a command, with its subcommands.

use super::Site;
use super::expansions::with_expanded_paths;
use crate::action::{Layer, Mark};
use crate::programs::{Call, Language, Risk, Role, Row, Use, Wraps, system_name};
use crate::text::Slices;
use crate::trace::Surroundings;
use crate::value::Argument;
use bumpalo::collections::Vec as ArenaVec;

pub struct Parsed<'a> {
    pub layer: Layer<'a>,
    /// The command that it wraps, if that needs an approval of its own, and how it gets its words.
    pub inner: Option<(Role, &'a [Argument<'a>])>,
}

/// The row for a program's name. A file system that ignores letter case finds `RM` too.
pub fn row_of(name: &str) -> &'static Row {
    let base_name = name.base_name();
    let has_capitals = || base_name.bytes().any(|byte| byte.is_ascii_uppercase());
    let row = Row::find(base_name)
        .or_else(|| has_capitals().then(|| Row::find(&base_name.to_ascii_lowercase()))?);
    let is_system = base_name.len() == system_name(name).len();
    row.filter(|row| row.builtin.is_none() || is_system && !has_capitals()).unwrap_or(Row::unknown())
}

/// The row for the words after `rest`, if they belong to the same program.
fn next_row(call: &Call, rest: &Use) -> Option<&'static Row> {
    let name = rest.value.text;
    let subcommand = || call.row.subcommand(name).map(|found| found.row).filter(|_| !rest.value.is_computed);
    // A script named `find` is not that program, but `manage.py` and `artisan` have rows of their own.
    let own_row = || Some(row_of(name)).filter(|row| !row.is_unknown() && !row.is_fully_known());
    let package_row = || Row::find(name.rsplit_once("node_modules/")?.1.split('/').next()?);
    let script = || own_row().or_else(package_row).unwrap_or(Row::unknown());
    match rest.role {
        Role::Subcommand => Some(subcommand().filter(|_| call.separator.is_none()).unwrap_or(Row::unknown())),
        Role::Module => subcommand().or_else(|| Some(Row::unknown()).filter(|_| row_of(name).is_unknown())),
        Role::ProgramFile if call.row.language == Language::General => {
            subcommand().or_else(|| Some(script()))
        }
        _ => None,
    }
}

pub fn parse<'a>(words: &'a [Argument<'a>], site: &Site<'a>) -> Parsed<'a> {
    let (name, arena) = (words.first().map_or("", |name| name.text), site.around.arena);
    let mut calls = ArenaVec::with_capacity_in(1, arena);
    let (mut row, mut offset) = (row_of(name), 1);
    let last = loop {
        let call = Call::new(row, words.get(offset..).unwrap_or_default(), offset, &calls, arena);
        let call = with_expanded_paths(call, site);
        calls.push(call);
        let has_budget = site.around.budget.spend(16 * (call.uses.len() + calls.len()));
        match call.rest().filter(|_| has_budget).and_then(|rest| Some((next_row(&call, rest)?, rest.start))) {
            Some((next, start)) => (row, offset) = (next, offset + start + 1),
            None => break call,
        }
    };
    let is_wrapper = |rest: &&Use| {
        matches!(rest.role, Role::Command | Role::EnvCommand | Role::InputCommand)
            && last.is_understood()
            && !last.has(Role::Hides)
            && !last.row.covers_inner_command()
    };
    let rest = last.rest().filter(is_wrapper);
    let (own, inner) =
        words.split_at_checked(rest.map_or(words.len(), |rest| offset + rest.start)).unwrap_or_default();
    let calls = calls.into_bump_slice();
    let is_transparent = last.row.wraps == Wraps::Transparent && !system_name(name).has(b'/');
    let layer = Layer { marks: marks(calls, site), calls, is_transparent, ..Layer::new(own) };
    Parsed { layer, inner: rest.map(|rest| (rest.role, inner)) }
}

/// For an unknown program such as `git-push`, the words that call it as a subcommand.
pub fn without_dash<'a>(words: &[Argument<'a>], around: &Surroundings<'a>) -> Option<&'a [Argument<'a>]> {
    let (name, arguments) = words.split_first()?;
    let (program, subcommand) = name.text.base_name().cut(b'-')?;
    Row::find(program)?
        .subcommand(subcommand)
        .filter(|found| !found.is_by_glob && row_of(name.text).is_unknown())?;
    let mut words = around.list();
    words.extend([name.with_text(program), name.with_text(subcommand)].iter().chain(arguments));
    Some(words.into_bump_slice())
}

fn marks<'a>(calls: &[Call<'a>], site: &Site<'a>) -> &'a [Mark] {
    let mut marks = site.around.list();
    let mut set = |words: std::ops::Range<usize>, mark: Mark| {
        marks.resize(marks.len().max(words.end), Mark::Plain);
        marks.iter_mut().take(words.end).skip(words.start).for_each(|own| *own = mark);
    };
    for call in calls {
        if let Some(subcommand) = call.rest().filter(|rest| rest.role == Role::Subcommand) {
            let (start, end) = (call.offset, call.offset + subcommand.start);
            let before = || call.uses.iter().filter(|one| one.start < subcommand.start);
            let are_harmless = call.is_understood() && before().all(|one| is_harmless(one, site));
            set(start..end, if are_harmless { Mark::Harmless } else { Mark::Global });
            let word = |one: &Use| call.arguments.get(one.start).map_or("", |word| word.text);
            for one in before().filter(|one| call.row.unseen.lists(word(one)) && is_harmless(one, site)) {
                set(start + one.start..start + one.end, Mark::Unseen);
            }
            set(end..end + 1, Mark::Subcommand);
        }
        // A task or a package's tool is a subcommand in all but name. An option with a value may pick another tool.
        let is_runner =
            call.row.risk == Risk::RunsProject && matches!(call.row.operands, [Role::Task | Role::Acts, ..]);
        if let Some(task) = call.operands().next().filter(|first| is_runner || first.role == Role::Package) {
            let mut before = call.uses.iter().filter(|one| one.start < task.start);
            if call.is_understood()
                && call.separator.is_none_or(|at| at > task.start)
                && before.all(|one| is_harmless(one, site) && (is_runner || one.value.text.is_empty()))
                && task.start > 0
            {
                set(call.offset..call.offset + task.start, Mark::BeforeTask);
            }
        }
        for one in
            call.with_role(Role::Url).chain(call.with_role(Role::Remote)).filter(|one| one.start < one.end)
        {
            set(call.offset + one.end - 1..call.offset + one.end, Mark::Url);
        }
    }
    marks.into_bump_slice()
}

/// Whether an option before a subcommand leaves that subcommand doing what its name says.
fn is_harmless(one: &Use, site: &Site) -> bool {
    use Role::{
        AtTop, Coding, Directory, LastDirectory, Mention, Name, Project, Read, Recursive, Text, Workplace,
    };
    !one.is_operand()
        && !one.value.may_be_many()
        && match one.role {
            Text | Coding | Recursive | AtTop => true,
            Directory | LastDirectory | Name | Read | Mention | Project | Workplace => {
                site.is_in_workspace(one.value.text)
            }
            _ => false,
        }
}
