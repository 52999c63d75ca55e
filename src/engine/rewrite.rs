//! Changes a search so that it leaves guarded files out.

use crate::action::{Exclusion, ExclusionSyntax};
use crate::decision::Rewrite;
use crate::text::{Slices, excerpt};

/// Makes git refuse a hash unless it names a commit, since a pathspec does not hold back a file named by its hash.
const ONLY_COMMIT: &str = "^\\{commit\\}";
/// Keeps git from skipping the commits that change nothing but what a pathspec leaves out.
const EVERY_COMMIT: &str = "--full-history --sparse ";
const MOST_NAMED: usize = 5;

#[derive(Default)]
pub(super) struct Rewriter<'a> {
    /// Each search, with the lines of `.gitignore` that it must leave out.
    searches: Vec<(Exclusion<'a>, Vec<String>)>,
    /// Guarded files that were seen.
    seen: Vec<&'a str>,
    has_unseen: bool,
}

/// The glob without any character that a shell or a program could read in another way.
fn plain(glob: &str) -> String {
    let mut characters = glob.chars();
    std::iter::from_fn(|| {
        Some(match characters.next()? {
            one if one.is_alphanumeric() || "._-+/*?".contains(one) => one,
            '[' => {
                characters = characters
                    .as_str()
                    .rsplit_once(']')
                    .map_or(characters.as_str(), |(_, rest)| rest)
                    .chars();
                '*'
            }
            '\\' => characters.next().map_or('*', |_| '?'),
            one => {
                if one.is_ascii() {
                    '?'
                } else {
                    '*'
                }
            }
        })
    })
    .collect()
}

/// A backslash quotes the same outside quotes and inside those of a `bash -c`.
fn quoted(word: &str) -> String {
    word.chars().flat_map(|one| "*?!(),".contains(one).then_some('\\').into_iter().chain([one])).collect()
}

impl Exclusion<'_> {
    pub(super) fn has_place(&self) -> bool {
        self.after.is_some() || self.syntax == ExclusionSyntax::Tool
    }

    /// The argument that leaves one line out, as an option and its value.
    fn argument(&self, line: &str) -> (&'static str, String) {
        let glob = plain(line);
        let (name, is_folder) = glob.strip_suffix('/').map_or((glob.as_str(), false), |name| (name, true));
        match (self.syntax, name.split_once('/')) {
            // Grep knows only single names, so it stays out of the folder unless the file's own name tells enough.
            (ExclusionSyntax::Grep, Some((parent, _))) if parent.starts_with('.') => {
                ("--exclude-dir=", parent.into())
            }
            (ExclusionSyntax::Grep, _) => {
                (if is_folder { "--exclude-dir=" } else { "--exclude=" }, name.base_name().into())
            }
            (ExclusionSyntax::Git | ExclusionSyntax::GitLog, _) => {
                (":(exclude,top,icase,glob)**/", [name, if is_folder { "/**" } else { "" }].concat())
            }
            (ExclusionSyntax::Ripgrep | ExclusionSyntax::Tool, _) => ("--iglob=!**/", name.into()),
        }
    }

    /// The lines that the command does not leave out already.
    pub(super) fn missing(&self, mut lines: Vec<String>) -> Vec<String> {
        let is_present = |(option, value): &(&str, String)| {
            self.present.iter().any(|word| word.strip_prefix(option) == Some(value))
        };
        lines.retain(|line| !is_present(&self.argument(line)));
        lines
    }

    /// The words to add, as shell text.
    pub(super) fn words(&self, lines: &[String]) -> String {
        let mut groups: Vec<(&str, Vec<String>)> = Vec::new();
        for (option, value) in lines.iter().map(|line| self.argument(line)) {
            match groups.iter_mut().find(|(own, _)| *own == option) {
                Some((_, values)) if values.contains(&value) => {}
                Some((_, values)) if self.has_braces => values.push(value),
                _ => groups.push((option, vec![value])),
            }
        }
        let word = |(option, values): &(&str, Vec<String>)| {
            let list = values.iter().map(|value| quoted(value)).collect::<Vec<_>>().join(",");
            if values.len() > 1 { format!("{}{{{list}}}", quoted(option)) } else { quoted(option) + &list }
        };
        let options = if self.syntax == ExclusionSyntax::GitLog { EVERY_COMMIT } else { "" };
        [options, &groups.iter().map(word).collect::<Vec<_>>().join(" ")].concat()
    }
}

impl<'a> Rewriter<'a> {
    /// `seen` is a guarded file that the search would have reached, if one is known.
    pub fn leave_out(&mut self, exclusion: Exclusion<'a>, lines: Vec<String>, seen: Option<&'a str>) {
        self.has_unseen |= seen.is_none();
        self.seen.extend(seen.filter(|seen| !self.seen.contains(seen)));
        let is_same = |known: &Exclusion| known.after.map(str::as_ptr) == exclusion.after.map(str::as_ptr);
        match self.searches.iter_mut().find(|(known, _)| is_same(known)) {
            Some((_, known)) => {
                lines.into_iter().for_each(|line| known.extend((!known.contains(&line)).then_some(line)))
            }
            None => self.searches.push((exclusion, lines)),
        }
    }

    /// `subject` is the value that was read for `command`, and has the same length.
    pub fn finish(&self, command: &str, subject: &str) -> Option<Box<Rewrite>> {
        let (first, _) = self.searches.first()?;
        let lines = || self.searches.iter().flat_map(|(_, lines)| lines);
        let names = lines()
            .take(MOST_NAMED)
            .map(|line| format!("`{}`", excerpt(line)))
            .collect::<Vec<_>>()
            .join(", ");
        let note = if self.has_unseen || lines().count() > MOST_NAMED {
            "The permission policy left guarded files, such as credentials, out of this call.".into()
        } else {
            format!("The permission policy left guarded files out of this call: {names}.")
        };
        let left_out = lines().map(|line| ["**/", plain(line).trim_end_matches('/')].concat()).collect();
        Some(Box::new(Rewrite {
            command: first.after.map(|_| self.edited(command, subject)),
            left_out,
            note,
        }))
    }

    fn edited(&self, command: &str, subject: &str) -> String {
        let mut insertions: Vec<(usize, String)> = Vec::new();
        for (exclusion, lines) in &self.searches {
            let hashes = exclusion.hashes.iter().map(|&hash| (hash, ONLY_COMMIT.into()));
            for (word, text) in
                hashes.chain(exclusion.after.map(|after| (after, [" ", &exclusion.words(lines)].concat())))
            {
                let end = subject.locate(word).map_or(command.len(), |place| place.end);
                insertions.insert(insertions.partition_point(|(at, _)| *at <= end), (end, text));
            }
        }
        let (mut edited, mut done) = (String::new(), 0);
        for (at, text) in &insertions {
            edited.extend([command.between(done, *at), text]);
            done = *at;
        }
        edited + command.after(done)
    }
}
