//! Resolved rows as Rust source.

use crate::Result;
use crate::definition::{Definition, roles};
use crate::resolve::{Row, Table};
use crate::vocabulary::Role;
use indexmap::{IndexMap, IndexSet};
use std::fmt::Debug;

fn list<T>(items: impl IntoIterator<Item = T>, write: impl FnMut(T) -> String) -> String {
    format!("[{}]", items.into_iter().map(write).collect::<Vec<_>>().join(", "))
}

fn text(words: &str) -> String {
    format!("{:?}", words.split_whitespace().collect::<Vec<_>>().join(" "))
}

fn variant<T: Debug>(value: T) -> String {
    let kind = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
    format!("{kind}::{value:?}")
}

fn optional(value: Option<String>) -> String {
    value.map_or("None".into(), |value| format!("Some({value})"))
}

/// The entries of `options` or `words`.
fn by_role<'d>(groups: impl Iterator<Item = (&'d String, &'d String)>) -> Result<String> {
    let groups = groups.map(|(names, words)| Ok((roles(names)?, words))).collect::<Result<Vec<_>>>()?;
    Ok(list(groups, |(roles, words)| format!("(&{}, {})", list(roles, variant), text(words))))
}

fn row_source<'d>(row: &Row<'d>, places: &[usize], option_lists: &mut IndexSet<&'d str>) -> Result<String> {
    let flag = |get: fn(&Definition) -> Option<bool>| row.column(get).unwrap_or_default().to_string();
    let words = |get: fn(&Definition) -> Option<&str>| text(row.column(get).unwrap_or_default());
    let links = |links: &[(String, usize)]| {
        list(links, |(names, place)| format!("({names:?}, {})", places.get(*place).unwrap_or(place)))
    };
    let operands = row.column(|one| one.operands.as_deref()).map_or(Ok(vec![Role::Mention]), roles)?;
    let options = list(&row.option_sources, |key| option_lists.insert_full(key).0.to_string());
    let columns = [
        ("tier", variant(row.column(|one| one.tier).unwrap_or_default())),
        ("risk", variant(row.column(|one| one.risk).unwrap_or_default())),
        ("syntax", variant(row.parser_column(|one| one.syntax).unwrap_or_default())),
        ("prints", variant(row.column(|one| one.prints).unwrap_or_default())),
        ("language", variant(row.column(|one| one.language).unwrap_or_default())),
        ("wraps", variant(row.column(|one| one.wraps).unwrap_or_default())),
        ("walk", variant(row.column(|one| one.walk).unwrap_or_default())),
        ("builtin", optional(row.column(|one| one.builtin).map(variant))),
        ("last", optional(row.column(|one| one.last).map(variant))),
        ("alone", optional(row.column(|one| one.alone).map(variant))),
        ("variables", optional(row.column(|one| one.variables.as_deref()).map(text))),
        ("options_first", flag(|one| one.options_first)),
        ("abbreviates", row.parser_column(|one| one.abbreviates).unwrap_or_default().to_string()),
        ("partial_input", flag(|one| one.partial_input)),
        ("in_repository", flag(|one| one.in_repository)),
        ("rescans", flag(|one| one.rescans)),
        ("groups", words(|one| one.groups.as_deref())),
        ("unseen", words(|one| one.unseen.as_deref())),
        ("installed_in", words(|one| one.installed_in.as_deref())),
        ("operands", format!("&{}", list(operands, variant))),
        ("words", format!("&{}", by_role(row.sources.iter().flat_map(|source| &source.words))?)),
        ("option_lists", format!("&{options}")),
        ("subcommands", format!("&{}", links(&row.subcommands))),
        ("modes", format!("&{}", links(&row.modes))),
    ];
    Ok(format!("Row {{ {} }}\n", columns.map(|(name, value)| format!("{name}: {value}")).join(", ")))
}

pub fn source(table: &Table) -> Result<String> {
    let mut option_lists = IndexSet::new();
    // Rows that read the same are kept once. That can make their parents read the same, so it is repeated.
    let mut places: Vec<usize> = (0..table.rows.len()).collect();
    let rows = loop {
        let mut distinct = IndexMap::new();
        let mut merged = Vec::new();
        for row in table.rows.values().flatten() {
            merged.push(distinct.insert_full(row_source(row, &places, &mut option_lists)?, ()).0);
        }
        if std::mem::replace(&mut places, merged) == places {
            break distinct.into_keys().collect::<Vec<_>>();
        }
    };
    let options = option_lists.iter().map(|key| by_role(table.definition(key)?.options.iter()));
    let options = options.collect::<Result<Vec<_>>>()?;
    let programs =
        list(&table.programs, |(name, &at)| format!("({name:?}, {})", places.get(at).unwrap_or(&at)));
    let unknown = row_source(&Row::default(), &[], &mut IndexSet::new())?;
    Ok(format!(
        "static UNKNOWN: Row = {unknown};\nstatic ROWS: &[Row] = &{};\nconst OPTION_LISTS: &[ByRole] = &{};\nstatic PROGRAMS: &[(&str, RowId)] = &{programs};\n",
        list(rows, |row| row),
        list(options, |groups| format!("&{groups}\n")),
    ))
}
