//! The words of a key, sorted by what they stand for.

use crate::text::Slices;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Word {
    Prefix,
    Allow,
    Deny,
    Ask,
    Shell,
    Mcp,
    Tool,
    Url,
    Host,
    Path,
    Read,
    Write,
    Only,
    Protected,
    Secrets,
    Private,
    Coding,
    All,
    Unmatched,
    List,
    /// A setting that is no rule, such as a message or a timeout.
    Setting,
    Credential,
    Other,
}

/// Each word's usual spellings, and then those that other settings use too, which count only after the prefix.
const SPELLINGS: &[(Word, &str, &str)] = &[
    (Word::Prefix, "PERMISSIONS PERMISSION PERMS PERM VALVEGATE VALVES VALVE", ""),
    (Word::Allow, "ALLOW ALLOWED WHITELIST", "PERMIT PERMITTED APPROVE APPROVED AUTO ENABLE ENABLED SAFE"),
    (
        Word::Deny,
        "DENY DENIED BLOCK BLOCKED BLACKLIST DISALLOW DISALLOWED FORBID FORBIDDEN BANNED",
        "BAN REJECT REFUSE EXCLUDE EXCLUDED IGNORE DISABLE DISABLED RESTRICT RESTRICTED PROHIBITED PREVENT \
         HIDDEN DANGEROUS NO NOT NEVER",
    ),
    (Word::Ask, "ASK CONFIRM", "PROMPT APPROVAL CONFIRMATION REVIEW"),
    (Word::Shell, "SHELL", "BASH SH COMMANDS COMMAND CMDS CMD EXEC TERMINAL"),
    (Word::Mcp, "MCP", "MCPS"),
    (Word::Tool, "TOOL", "TOOLS"),
    (Word::Url, "URLS URL", "WEB FETCH NETWORK INTERNET"),
    (Word::Host, "HOSTS HOST", "DOMAINS DOMAIN SITES"),
    (Word::Path, "PATHS PATH", "FILES FILE DIRS DIR DIRECTORIES DIRECTORY FOLDERS FOLDER GLOBS"),
    (Word::Read, "READ", "READS READABLE"),
    (Word::Write, "WRITE", "WRITES WRITABLE EDIT EDITS"),
    (Word::Only, "ONLY", ""),
    (Word::Protected, "", "PROTECTED PROTECT RO"),
    (Word::Secrets, "SECRETS SECRET", "CREDENTIALS"),
    (Word::Private, "PRIVATE", "SENSITIVE"),
    (Word::Coding, "CODING", ""),
    (Word::All, "ALL", ""),
    (Word::Unmatched, "UNMATCHED WHEN", ""),
    (Word::List, "PATTERNS PATTERN LIST REGEX REGEXP", "RULES RULE"),
    (Word::Setting, "", "MESSAGE REASON TITLE LOG TIMEOUT"),
    (Word::Credential, "", "TOKEN KEY APIKEY PASSWORD PASSWD PASS PWD PAT AUTH COOKIE CREDENTIAL"),
];

/// The words that a key holds after its prefix, or all of them if it has none.
#[derive(Default)]
pub struct Words {
    found: u32,
    /// It starts with the prefix, however that is spelt.
    pub is_prefixed: bool,
    /// It has a word that another program's setting could well have.
    pub is_loose: bool,
}

impl Words {
    pub fn of(key: &str) -> Self {
        let (mut words, parts) = (Self::default(), split(key));
        for (index, part) in parts.iter().enumerate() {
            if words.add_joined(part) {
                continue;
            }
            // DENO_PATH and READY_PATH are one letter away from a valve, and are no mistakes.
            let trusts_short = words.is_prefixed || words.has(Word::Prefix) || parts.len() > 2;
            match spellings().find(|(_, spelling, _)| is_typo(part, spelling, trusts_short)) {
                Some((word, _, is_loose)) => words.add(word, is_loose),
                None if index > 0 && part.bytes().all(|byte| byte.is_ascii_digit()) => {}
                None => words.add(Word::Other, true),
            }
        }
        words
    }

    pub fn has(&self, word: Word) -> bool {
        self.found >> word as u32 & 1 == 1
    }

    pub fn has_any(&self, words: &[Word]) -> bool {
        words.iter().any(|&word| self.has(word))
    }

    fn add(&mut self, word: Word, is_loose: bool) {
        if word == Word::Prefix && !self.has_any(&[Word::Allow, Word::Deny, Word::Ask]) {
            *self = Self { is_prefixed: self.is_prefixed || self.found == 0, ..Self::default() };
        }
        self.found |= 1 << word as u32;
        self.is_loose |= is_loose;
    }

    /// Adds a known word, or several that are run together, as in DENYLIST. False if it is neither.
    fn add_joined(&mut self, part: &str) -> bool {
        let (mut rest, mut pieces) = (part, Vec::new());
        while !rest.is_empty() {
            let fits =
                |spelling: &str| rest.starts_with(spelling) && (spelling.len() > 2 || spelling == part);
            let longest = spellings().filter(|known| fits(known.1)).max_by_key(|known| known.1.len());
            let Some((word, spelling, is_loose)) = longest else { return false };
            pieces.push((word, is_loose));
            rest = rest.after(spelling.len());
        }
        pieces.into_iter().for_each(|(word, is_loose)| self.add(word, is_loose));
        true
    }
}

fn spellings() -> impl Iterator<Item = (Word, &'static str, bool)> {
    static ALL: std::sync::LazyLock<Vec<(Word, &str, bool)>> = std::sync::LazyLock::new(|| {
        let mut all = Vec::new();
        for &(word, usual, loose) in SPELLINGS {
            for (list, is_loose) in [(usual, false), (loose, true)] {
                all.extend(list.split_ascii_whitespace().map(|spelling| (word, spelling, is_loose)));
            }
        }
        all
    });
    ALL.iter().copied()
}

/// In capitals, split at punctuation and at the humps of camelCase.
fn split(key: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for character in key.chars() {
        if previous.is_lowercase() && character.is_uppercase()
            || previous.is_alphabetic() && character.is_numeric()
        {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphanumeric() { character.to_ascii_uppercase() } else { ' ' });
        previous = character;
    }
    spaced.split_ascii_whitespace().map(String::from).collect()
}

fn is_typo(typed: &str, spelling: &str, trusts_short: bool) -> bool {
    let most = if spelling.len() >= 7 { 2 } else { 1 };
    if typed.len() < 2 || spelling.len() < 3 || typed.len().abs_diff(spelling.len()) > most {
        return false;
    }
    let strangers = typed.chars().filter(|&letter| !spelling.contains(letter)).count();
    let allowed = if spelling.len() > 4 || spelling.len() == 4 && trusts_short { most } else { 0 };
    strangers <= allowed && strsim::osa_distance(typed, spelling) <= most
}
