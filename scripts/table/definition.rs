//! Rows as the files write them.

use crate::Result;
use crate::spelling::Spelling;
use crate::vocabulary::{Builtin, Language, Objects, Prints, Risk, Role, Syntax, Tier, Walk, Wraps};
use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::IntoDeserializer;
use std::path::Path;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Definition {
    pub aliases: String,
    pub like: Keys,
    pub options: IndexMap<String, String>,
    pub words: IndexMap<String, String>,
    pub examples: Examples,
    pub tier: Option<Tier>,
    pub risk: Option<Risk>,
    pub operands: Option<String>,
    pub last: Option<Role>,
    pub alone: Option<Role>,
    pub syntax: Option<Syntax>,
    pub options_first: Option<bool>,
    pub abbreviates: Option<bool>,
    pub persistent: Option<bool>,
    pub groups: Option<String>,
    pub unseen: Option<String>,
    pub variables: Option<String>,
    pub synonyms: Option<String>,
    pub prints: Option<Prints>,
    pub language: Option<Language>,
    pub wraps: Option<Wraps>,
    pub installed_in: Option<String>,
    pub walk: Option<Walk>,
    pub objects: Option<Objects>,
    pub partial_input: Option<bool>,
    pub takes_commit: Option<bool>,
    pub discards: Option<bool>,
    pub contained: Option<bool>,
    pub indirect: Option<bool>,
    pub shows_processes: Option<bool>,
    pub in_repository: Option<bool>,
    pub rescans: Option<bool>,
    pub fetches: Option<bool>,
    pub runs_skills: Option<bool>,
    pub builtin: Option<Builtin>,
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub enum Keys {
    One(String),
    Several(Vec<String>),
}

/// The tests read these from the files. They are not compiled in.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Examples {
    read_only: Vec<String>,
    coding: Vec<String>,
    refused: Vec<String>,
}

/// By key, in the order of the files.
pub type Definitions = IndexMap<String, Definition>;

impl Default for Keys {
    fn default() -> Self {
        Self::Several(Vec::new())
    }
}

impl Keys {
    pub fn as_slice(&self) -> &[String] {
        match self {
            Self::One(key) => std::slice::from_ref(key),
            Self::Several(keys) => keys,
        }
    }
}

pub fn roles(list: &str) -> Result<Vec<Role>> {
    let role = |name: &str| Role::deserialize(name.into_deserializer());
    Ok(list.split_whitespace().map(role).collect::<std::result::Result<_, serde::de::value::Error>>()?)
}

pub fn spellings(list: &str) -> impl Iterator<Item = Spelling> + use<> {
    list.to_owned().leak().split_whitespace().map(Spelling::parse)
}

impl Definition {
    fn check(&self) -> Result<()> {
        for list in self.options.keys().chain(self.words.keys()).chain(&self.operands) {
            roles(list)?;
        }
        let mut seen = Vec::new();
        for spelling in self.options.values().flat_map(|list| spellings(list)) {
            for name in spelling.each_name() {
                if name.len() < 2 || !name.starts_with(['-', '+', '/', '@']) {
                    return Err(format!("`{}` is no option", spelling.names).into());
                } else if seen.contains(&(name, spelling.value_glob)) {
                    return Err(format!("`{name}` is listed twice").into());
                }
                seen.push((name, spelling.value_glob));
            }
        }
        Ok(())
    }
}

pub fn read_all(folder: &Path) -> Result<Definitions> {
    let mut files: Vec<_> = folder.read_dir()?.flatten().map(|entry| entry.path()).collect();
    files.sort();
    let mut all = Definitions::new();
    for file in files {
        let rows: Definitions = toml::from_str(&std::fs::read_to_string(&file)?)
            .map_err(|error| format!("{}: {error}", file.display()))?;
        for (key, row) in rows {
            row.check().map_err(|error| format!("{}: [{key}]: {error}", file.display()))?;
            if all.insert(key.clone(), row).is_some() {
                return Err(format!("{}: [{key}] is in another file too", file.display()).into());
            }
        }
    }
    Ok(all)
}
