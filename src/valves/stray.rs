//! Keys that are no valve, and what their authors meant by them.

use super::words::Word::{self, *};
use super::words::Words;
use super::{PREFIX, Role, Scope, TABLE, Type, Valve, has_prefix, read_switch, switch_of};
use crate::text::Slices;
use serde_json::Value;

/// No name that a person types is longer.
const KEY_BYTES: usize = 256;

/// A setting that may be meant as a valve and is not read as one.
pub struct Stray<'a> {
    /// The valve that it belongs in, and the value that says the same there.
    pub meant: Option<(Valve, Value)>,
    /// What is denied until it is mended.
    pub denies: Option<Scope>,
    /// For a valve whose name is right, why its value is in doubt.
    pub doubt: Option<&'a str>,
}

/// The key for a valve's value that is in doubt. As a key, the doubt survives being saved and shared.
pub fn doubtful_key(name: &str, doubt: &str) -> String {
    format!("{name} ({doubt})")
}

impl<'a> Stray<'a> {
    /// `None` for a setting that has nothing to do with valves, for one that is commented out, and for a secret.
    pub fn of(key: &'a str, value: &Value) -> Option<Self> {
        let key = Some(key)
            .filter(|key| key.len() <= KEY_BYTES && !key.starts_with("//") && !key.starts_with('#'))?;
        let doubted = key.strip_suffix(')').and_then(|key| key.rsplit_once(" ("));
        let name = doubted.map_or(key, |(name, _)| name);
        if let Some((valve, (_, doubt))) = Valve::in_any_case(name).zip(doubted) {
            let meant = Some((valve, value.clone()));
            return Some(Self { meant, denies: Some(valve.info().scope), doubt: Some(doubt) });
        }
        // A nested key is written with dots, and the keys around it may mean nothing.
        let tails = name.match_indices('.').map(|(dot, _)| name.after(dot + 1));
        // A long name is distinct enough under any prefix.
        let long =
            TABLE.iter().map(|info| info.name.after(PREFIX.len())).filter(|own| own.matches('_').count() > 1);
        let ends = long.filter(|own| name.to_ascii_uppercase().ends_with(own));
        let guess = [name].into_iter().chain(tails).chain(ends).find_map(|name| Self::guessed(name, value));
        guess.or_else(|| Self::unknown(name, value))
    }

    fn guessed(name: &str, value: &Value) -> Option<Self> {
        let words = Words::of(name);
        let is_rule =
            !words.has_any(&[Setting, Credential]) || words.has(Deny) && words.has_any(&[List, Path]);
        if let Some(valve) = list_by_one_slip(name).filter(|_| !value.is_boolean()) {
            return Some(Self::list(valve, value));
        } else if !is_rule || !words.is_prefixed && words.is_loose {
            return None;
        }
        let switch = switch_of(value).filter(|_| value.is_boolean() || !words.has_any(&[List, Path, Host]));
        match switch {
            Some(is_on) => Self::switch(&words, is_on),
            None => list_by_words(&words, value)
                .or_else(|| list_by_letters(name, &words))
                .map(|valve| Self::list(valve, value))
                .or_else(|| Self::unplaced(&words, value)),
        }
    }

    fn list(valve: Valve, value: &Value) -> Self {
        let text = value.as_str();
        let takes_away = valve == Valve::WritePaths && text.is_none_or(|text| text.contains('!'));
        let is_filled = text.is_none_or(|text| !text.trim().is_empty());
        let denies = (is_filled && (valve.restricts() || takes_away)).then_some(valve.info().scope);
        Self { meant: Some((valve, value.clone())), denies, doubt: None }
    }

    /// A list that restricts, where the name does not say what or how.
    fn unplaced(words: &Words, value: &Value) -> Option<Self> {
        let text = value.as_str().unwrap_or_default();
        if !words.is_prefixed || value.is_number() {
            return None;
        } else if words.has(Url) && words.has(Host) {
            return Some(Self { meant: None, ..Self::list(Valve::UrlDenyHosts, value) });
        }
        let is_paths = text.contains(['/', '*']) && !text.contains(['^', '(', '\\']);
        let stray = Self::list(if is_paths { Valve::DenyPaths } else { Valve::ShellDenyPattern }, value);
        words
            .has_any(&[Deny, Ask])
            .then_some(Self { denies: stray.denies.and(Some(Scope::Everything)), ..stray })
    }

    fn switch(words: &Words, is_on: bool) -> Option<Self> {
        let valve = switch_by_words(words);
        let setting =
            |valve, is_on: bool| Self { meant: Some((valve, is_on.into())), denies: None, doubt: None };
        let is_read_only = words.has(Read) && words.has(Only) && !words.has_any(&[Allow, Shell]);
        let forbids = if words.has(Deny) || is_read_only { is_on } else { words.has(Allow) && !is_on };
        match valve {
            Some(valve) if !words.has_any(&[Deny, Other]) && words.has_any(&[Allow, Unmatched]) => {
                Some(setting(valve, is_on))
            }
            _ if !words.is_prefixed => None,
            Some(Valve::AllowMcp) if forbids || !is_on && !words.has(Deny) => {
                Some(setting(Valve::AllowMcp, false))
            }
            Some(valve @ (Valve::AllowSecrets | Valve::AllowPrivateUrls)) if forbids => {
                Some(setting(valve, false))
            }
            _ if !forbids => None,
            _ => match deny_list(words).map(|list| if is_read_only { Valve::ReadOnlyPaths } else { list }) {
                Some(list) => Some(Self::list(list, &list.info().kind.catch_all().into())),
                None if words.has(Deny) => {
                    Some(Self { denies: Some(Scope::Everything), ..setting(Valve::AllowAll, false) })
                }
                None => None,
            },
        }
    }

    /// A name with the prefix that resembles no valve. It is reported, unless it holds a secret.
    fn unknown(name: &str, value: &Value) -> Option<Self> {
        let is_secret = Words::of(name).has_any(&[Credential, Secrets]) && !value.is_boolean()
            || value.as_str().is_some_and(|text| text.holds("://") || looks_like_token(text))
            || value.is_object()
            || value.is_array();
        (has_prefix(name) && !is_secret).then_some(Self { meant: None, denies: None, doubt: None })
    }
}

/// Whether it has a long run of mixed letters and digits.
pub fn looks_like_token(text: &str) -> bool {
    text.split(|character: char| !character.is_ascii_alphanumeric())
        .any(|run| run.len() >= 16 && run.bytes().any(|byte| byte.is_ascii_digit()))
}

/// The first valve for which the key has one of the words.
fn first(words: &Words, choices: &[(&[Word], Valve)]) -> Option<Valve> {
    choices.iter().find(|(wanted, _)| words.has_any(wanted)).map(|choice| choice.1)
}

fn deny_list(words: &Words) -> Option<Valve> {
    let choices: &[(&[Word], Valve)] = &[
        (&[Shell], Valve::ShellDenyPattern),
        (&[Mcp, Tool], Valve::McpDenyPattern),
        (&[Url, Host], Valve::UrlDenyHosts),
        (&[Read], Valve::DenyPaths),
        (&[Write], Valve::ReadOnlyPaths),
        (&[Path], Valve::DenyPaths),
    ];
    first(words, choices)
}

fn list_by_words(words: &Words, value: &Value) -> Option<Valve> {
    let is_word = value.as_str().is_some_and(|text| read_switch(text).is_some());
    if value.is_number() || is_word && !words.has_any(&[Deny, Ask]) {
        None
    } else if words.has(Deny) {
        deny_list(words).filter(|_| words.is_prefixed || !words.has(Tool))
    } else if words.has(Ask) {
        let denying = deny_list(words)?;
        Valve::with(&[Role::Asks], &[denying.info().scope]).pop().or(words.is_prefixed.then_some(denying))
    } else if words.has(Protected) || words.has(Read) && words.has(Only) && words.has_any(&[Path, List]) {
        Some(Valve::ReadOnlyPaths)
    } else if words.has(Allow) {
        let choices: &[(&[Word], Valve)] = &[
            (&[Shell], Valve::ShellAllowPattern),
            (&[Mcp], Valve::McpAllowPattern),
            (&[Tool], Valve::ToolAllowPattern),
            (&[Url], Valve::UrlAllowHosts),
            (&[Write], Valve::WritePaths),
            (&[Read], Valve::ReadPaths),
        ];
        // ALLOWED_HOSTS and ALLOWED_PATHS are settings of many other programs.
        let common = first(words, &[(&[Host], Valve::UrlAllowHosts), (&[Path], Valve::ReadPaths)]);
        first(words, choices).or(common.filter(|_| words.is_prefixed))
    } else if words.has(Path) {
        let guarded = words.is_prefixed && words.has_any(&[Secrets, Private]);
        first(words, &[(&[Write], Valve::WritePaths), (&[Read], Valve::ReadPaths)])
            .or(guarded.then_some(Valve::DenyPaths))
    } else {
        // With no direction, the stricter reading is a deny list.
        deny_list(words)
            .filter(|list| words.is_prefixed && words.has(List) && list.info().kind == Type::Patterns)
    }
}

/// The list whose whole name, prefix and all, is one slip of the hand away.
fn list_by_one_slip(name: &str) -> Option<Valve> {
    let name = name.to_ascii_uppercase();
    let mut lists =
        TABLE.iter().filter(|info| info.kind != Type::Switch && info.name.len().abs_diff(name.len()) <= 1);
    let is_near = |own: &str| own.before(4) == name.before(4) || name.ends_with(own.after(own.len() - 4));
    lists
        .find(|info| is_near(info.name) && strsim::osa_distance(&name, info.name) <= 1)
        .map(|info| info.valve)
}

/// A restricting list whose name is a few letters away, for a key whose words are too garbled to tell.
fn list_by_letters(name: &str, words: &Words) -> Option<Valve> {
    let name = has_prefix(name).then(|| name.trim().after(PREFIX.len()).to_ascii_uppercase())?;
    let lists = TABLE.iter().filter(|info| info.valve.restricts());
    let lists = lists
        .filter(|info| words.has(Allow) == (info.role == Role::Confines) || !words.has_any(&[Allow, Deny]));
    let distances =
        lists.map(|info| (strsim::osa_distance(&name, info.name.after(PREFIX.len())), info.valve));
    distances.min().filter(|&(distance, _)| distance <= name.len() / 4).map(|(_, valve)| valve)
}

fn switch_by_words(words: &Words) -> Option<Valve> {
    let choices: &[(&[Word], Valve)] = &[
        (&[Unmatched], Valve::AskWhenUnmatched),
        (&[Coding], Valve::AllowCodingShell),
        (&[Only], Valve::AllowReadOnlyShell),
        (&[Shell], Valve::AllowShell),
        (&[Mcp], Valve::AllowMcp),
        (&[Write], Valve::AllowWrite),
        (&[Secrets], Valve::AllowSecrets),
        (&[Private], Valve::AllowPrivateUrls),
    ];
    let is_all = words.has(All) && !words.has_any(&[Url, Host, Path, Read, Tool, List]);
    first(words, choices).or(is_all.then_some(Valve::AllowAll))
}
