//! Resolved rows as Rust source. `src/programs/record.rs` describes the records, and reads them.

use crate::Result;
use crate::definition::{Definition, roles};
use crate::record::{ENTRY_END, FIELD_END};
use crate::resolve::{Row, Table};
use crate::vocabulary::Role;
use indexmap::{IndexMap, IndexSet};
use std::fmt::Debug;

/// What records refer to by its place.
#[derive(Default)]
struct Shared<'d> {
    traits: IndexSet<String>,
    role_lists: IndexSet<String>,
    option_lists: IndexSet<&'d str>,
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}

fn variant<T: Debug>(value: T) -> String {
    let kind = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
    format!("{kind}::{value:?}")
}

fn optional(value: Option<String>) -> String {
    value.map_or("None".into(), |value| format!("Some({value})"))
}

fn spaced(words: &str) -> String {
    words.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Numbers are written as steps from `start`, since those repeat and so compress well.
fn entries<'t>(start: usize, entries: impl IntoIterator<Item = (&'t str, usize)>) -> String {
    let mut last = start;
    let entry = |(words, number): (&str, usize)| {
        let step = number.wrapping_sub(std::mem::replace(&mut last, number)).cast_signed();
        format!("{step} {}{ENTRY_END}", spaced(words))
    };
    entries.into_iter().map(entry).collect()
}

fn records(name: &str, records: &[String]) -> String {
    let (text, lengths) = (records.concat(), list(records.iter().map(|record| record.len().to_string())));
    let count = records.len();
    format!("static {name}: Records<{count}> = Records {{ text: {text:?}, lengths: {lengths} }};\n")
}

fn traits(row: &Row) -> String {
    let flag = |get: fn(&Definition) -> Option<bool>| row.column(get).unwrap_or_default().to_string();
    let columns = [
        ("tier", variant(row.column(|one| one.tier).unwrap_or_default())),
        ("risk", variant(row.column(|one| one.risk).unwrap_or_default())),
        ("syntax", variant(row.parser_column(|one| one.syntax).unwrap_or_default())),
        ("prints", variant(row.column(|one| one.prints).unwrap_or_default())),
        ("language", variant(row.column(|one| one.language).unwrap_or_default())),
        ("wraps", variant(row.column(|one| one.wraps).unwrap_or_default())),
        ("walk", variant(row.column(|one| one.walk).unwrap_or_default())),
        ("objects", variant(row.column(|one| one.objects).unwrap_or_default())),
        ("builtin", optional(row.column(|one| one.builtin).map(variant))),
        ("last", optional(row.column(|one| one.last).map(variant))),
        ("alone", optional(row.column(|one| one.alone).map(variant))),
        ("lists_variables", row.column(|one| one.variables.as_deref()).is_some().to_string()),
        ("options_first", flag(|one| one.options_first)),
        ("abbreviates", row.parser_column(|one| one.abbreviates).unwrap_or_default().to_string()),
        ("partial_input", flag(|one| one.partial_input)),
        ("discards", flag(|one| one.discards)),
        ("takes_commit", flag(|one| one.takes_commit)),
        ("contained", flag(|one| one.contained)),
        ("indirect", flag(|one| one.indirect)),
        ("shows_processes", flag(|one| one.shows_processes)),
        ("in_repository", flag(|one| one.in_repository)),
        ("rescans", flag(|one| one.rescans)),
        ("fetches", flag(|one| one.fetches)),
        ("runs_skills", flag(|one| one.runs_skills)),
    ];
    format!("Traits {{ {} }}\n", columns.map(|(name, value)| format!("{name}: {value}")).join(", "))
}

impl<'d> Shared<'d> {
    fn role_list(&mut self, roles: Vec<Role>) -> usize {
        self.role_lists.insert_full(format!("&{}", list(roles.into_iter().map(variant)))).0
    }

    /// The entries of `options` or `words`.
    fn by_role(&mut self, groups: impl Iterator<Item = (&'d String, &'d String)>) -> Result<String> {
        let groups = groups.map(|(names, words)| Ok((&**words, self.role_list(roles(names)?))));
        Ok(entries(0, groups.collect::<Result<Vec<_>>>()?))
    }

    /// `places` has the number of each row, and `own` is this one's.
    fn record(&mut self, row: &Row<'d>, own: usize, places: &[usize]) -> Result<String> {
        let words = |get: fn(&Definition) -> Option<&str>| spaced(row.column(get).unwrap_or_default());
        let links = |links: &[(String, usize)]| {
            entries(own, links.iter().map(|(names, at)| (&**names, *places.get(*at).unwrap_or(at))))
        };
        let operands = row.column(|one| one.operands.as_deref()).map_or(Ok(vec![Role::Mention]), roles)?;
        let fields = [
            self.traits.insert_full(traits(row)).0.to_string(),
            self.role_list(operands).to_string(),
            entries(0, row.option_sources.iter().map(|key| ("", self.option_lists.insert_full(key).0))),
            links(&row.subcommands),
            links(&row.modes),
            words(|one| one.variables.as_deref()),
            self.by_role(row.sources.iter().flat_map(|source| &source.words))?,
            words(|one| one.groups.as_deref()),
            words(|one| one.unseen.as_deref()),
            words(|one| one.installed_in.as_deref()),
            words(|one| one.synonyms.as_deref()),
        ];
        Ok(fields.join(FIELD_END.encode_utf8(&mut [0; 4])).trim_end_matches(FIELD_END).into())
    }
}

/// The number of each row. Rows that read the same share one, and the row for unknown programs has the first.
fn numbers<'d>(rows: &[&Row<'d>], shared: &mut Shared<'d>) -> Result<Vec<usize>> {
    let mut places: Vec<usize> = (0..rows.len()).collect();
    // Merging rows can make their parents read the same, so it is repeated.
    loop {
        let (mut distinct, mut merged) = (IndexSet::new(), Vec::new());
        for row in rows {
            merged.push(1 + distinct.insert_full(shared.record(row, 0, &places)?).0);
        }
        if std::mem::replace(&mut places, merged) == places {
            return Ok(places);
        }
    }
}

pub fn source(table: &Table) -> Result<String> {
    let (rows, mut shared) = (Vec::from_iter(table.rows.values().flatten()), Shared::default());
    let mut distinct = IndexMap::from([(0, shared.record(&Row::default(), 0, &[])?)]);
    let places = numbers(&rows, &mut shared)?;
    for (row, &own) in rows.iter().zip(&places) {
        distinct.insert(own, shared.record(row, own, &places)?);
    }
    let mut options = Vec::new();
    for key in shared.option_lists.clone() {
        options.push(shared.by_role(table.definition(key)?.options.iter())?);
    }
    let starting_with = |letter: u8| {
        let programs = table.programs.iter().filter(|(name, _)| name.as_bytes().starts_with(&[letter]));
        entries(0, programs.map(|(&name, at)| (name, *places.get(*at).unwrap_or(at))))
    };
    Ok([
        format!("static TRAITS: [Traits; {}] = {};\n", shared.traits.len(), list(shared.traits)),
        format!("static ROLE_LISTS: &[&[Role]] = &{};\n", list(shared.role_lists)),
        records("ROWS", &Vec::from_iter(distinct.into_values())),
        records("OPTION_LISTS", &options),
        records("PROGRAMS", &Vec::from_iter((0..128).map(starting_with))),
    ]
    .concat())
}
