//! One path component with wildcards. Both sides of a match may have them, since a word such as `*.lock`
//! must be compared with a denied glob such as `yarn.*`.

use crate::value::hole;

#[derive(Clone, PartialEq)]
enum Token {
    Char(char),
    Set { ranges: Vec<(char, char)>, is_negated: bool },
    Star,
}

#[derive(Clone, PartialEq)]
pub struct Glob(Vec<Token>);

fn token_of(character: char) -> Token {
    match character {
        hole::QUESTION => Token::Set { ranges: Vec::new(), is_negated: true },
        _ if hole::is_hole(character) => Token::Star,
        _ => Token::Char(character),
    }
}

impl Token {
    fn takes(&self, character: char) -> bool {
        match self {
            Token::Char(own) => *own == character,
            Token::Set { ranges, is_negated } => {
                !hole::is_hole(character)
                    && ranges.iter().any(|&(first, last)| (first..=last).contains(&character)) != *is_negated
            }
            Token::Star => true,
        }
    }
}

impl Glob {
    /// Reads `*`, `?`, `[...]` and backslashes as `.gitignore` does.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let mut tokens = Vec::new();
        let mut characters = text.chars().peekable();
        while let Some(character) = characters.next() {
            tokens.push(match character {
                '*' => Token::Star,
                '?' => token_of(hole::QUESTION),
                '\\' => Token::Char(characters.next().ok_or("it ends in a backslash")?),
                '[' => {
                    let is_negated = characters.next_if(|first| matches!(first, '!' | '^')).is_some();
                    let mut members = Vec::new();
                    while members.is_empty() || characters.next_if_eq(&']').is_none() {
                        members.push(characters.next().ok_or("a `[` is not closed")?);
                    }
                    if members.starts_with(&['[', ':']) {
                        return Err("it has a named class such as `[:alpha:]`");
                    }
                    Token::Set { ranges: ranges(&members), is_negated }
                }
                _ => Token::Char(character),
            });
        }
        Ok(Self(tokens))
    }

    /// A name whose holes are wildcards.
    pub fn of_value(text: &str) -> Self {
        Self(text.chars().map(token_of).collect())
    }

    pub fn is_star(&self) -> bool {
        self.0 == [Token::Star]
    }

    pub fn starts_with_dot(&self) -> bool {
        self.0.first() == Some(&Token::Char('.'))
    }

    /// Whether it matches the name, whatever the name's holes hold.
    pub fn covers(&self, name: &str) -> bool {
        let (mut at, mut rest) = (0, name.chars());
        let mut retry = None;
        loop {
            let token = self.0.get(at);
            if token == Some(&Token::Star) {
                at += 1;
                retry = Some((at, rest.clone()));
                continue;
            }
            match (token, rest.next()) {
                (None, None) => return true,
                (Some(token), Some(character)) if token.takes(character) => at += 1,
                _ => {
                    let Some((after_star, skipped)) = &mut retry else { return false };
                    if skipped.next().is_none() {
                        return false;
                    }
                    (at, rest) = (*after_star, skipped.clone());
                }
            }
        }
    }

    /// Whether it matches the name for some filling of the name's holes.
    pub fn overlaps(&self, name: &str) -> bool {
        // `reached[i]` says that the first `i` tokens can match what was read of the name.
        let mut reached = vec![false; self.0.len() + 1];
        let mut is_first = true;
        for theirs in [None].into_iter().chain(name.chars().map(Some)) {
            let is_star = theirs.is_some_and(|theirs| token_of(theirs) == Token::Star);
            let (mut before_old, mut before_new) = (false, false);
            for (index, cell) in reached.iter_mut().enumerate() {
                let previous = index.checked_sub(1).and_then(|index| self.0.get(index));
                let steps = theirs.zip(previous).is_some_and(|(c, own)| c == hole::QUESTION || own.takes(c));
                let stays = is_star || self.0.get(index) == Some(&Token::Star);
                let skips = is_star || previous == Some(&Token::Star);
                let now = std::mem::take(&mut is_first)
                    || *cell && stays
                    || before_old && steps
                    || before_new && skips;
                (before_old, before_new) = (std::mem::replace(cell, now), now);
            }
        }
        reached.last() == Some(&true)
    }
}

fn ranges(mut members: &[char]) -> Vec<(char, char)> {
    let mut ranges = Vec::new();
    loop {
        members = match members {
            [first, '-', last, rest @ ..] => {
                ranges.push((*first, *last));
                rest
            }
            [only, rest @ ..] => {
                ranges.push((*only, *only));
                rest
            }
            [] => return ranges,
        };
    }
}
