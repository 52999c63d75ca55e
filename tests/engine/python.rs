//! Python 3.11's `re` as the oracle. `PYTHON` names the interpreter.

use crate::generate::{pick, with_strays};
use crate::support::{Scratch, seeded};
use fastrand::Rng;
use serde_json::json;
use std::fs;
use std::process::Command;
use valvegate::limits::Budget;
use valvegate::pattern::{Holes, Pattern, PatternSet, Query};

const ATOMS: &[&str] = &[
    "a",
    "a",
    "b",
    "b",
    "k",
    "s",
    "I",
    " ",
    "-",
    "1",
    "é",
    "ß",
    "\u{17f}",
    "σ",
    ".",
    ".",
    ".*",
    "^",
    "$",
    r"\A",
    r"\Z",
    r"\b",
    r"\B",
    r"\w",
    r"\W",
    r"\d",
    r"\D",
    r"\s",
    r"\S",
    r"\.",
    r"\<",
    r"\n",
    r"\x61",
    r"\u00e9",
    r"\141",
    r"\0",
    r"\ ",
    "{",
    "}",
    "{}",
    "]",
    "#",
    "(?#c)",
    "[ab]",
    "[^a]",
    "[a-k]",
    "[^A-Z]",
    r"[\w-]",
    r"[^\W\d]",
    "[]a]",
    "[^]a]",
    "[a&&b]",
    "[+--]",
    "[a~~b]",
    "[a[b]]",
    "[[:alpha:]]",
    r"[^\<\>]",
    r"[\b]",
    "[ a]",
    "[à-ÿ]",
    r"[\S\n]",
];
const GROUPS: &[&str] = &[
    "(", "(", "(?:", "(?P<n>", "(?=", "(?!", "(?<=", "(?<!", "(?i:", "(?-i:", "(?s:", "(?m:", "(?x:", "(?a:",
];
const COUNTS: &[&str] =
    &["*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{,2}", "{1,}", "{,}", "{0}", "{1, 2}", "{1,2}?"];
const FLAGS: &[&str] = &["", "", "", "", "", "(?i)", "(?s)", "(?m)", "(?x)", "(?a)", "(?ai)", "(?u)"];
const STRAYS: &[&str] = &[
    "\\", "(", ")", "[", "]", "{", "}", "|", "*", "+", "?", "-", "^", " ", ",", "1", "(?i)", r"\1", r"\p",
    "(?>a)",
];
const LETTERS: &[&str] = &[
    "a", "a", "a", "b", "b", "A", "k", "s", "i", " ", "-", "1", "_", "\n", ".", "<", "]", "&", "{", "}", "é",
    "É", "ß", "\u{1e9e}", "\u{17f}", "\u{212a}", "\u{130}", "\u{131}", "ς", "\u{301}", "٣", "²", "\u{1c}",
    "\u{a0}", "😀",
];

pub fn pattern(rng: &mut Rng, depth: usize) -> String {
    let piece = |_| {
        let atom = match rng.u8(..10) {
            0..=2 if depth > 0 => format!("{}{})", pick(rng, GROUPS), pattern(rng, depth - 1)),
            3 if depth > 0 => return "|".into(),
            _ => pick(rng, ATOMS).into(),
        };
        if rng.u8(..3) == 0 { atom + pick(rng, COUNTS) } else { atom }
    };
    (0..1 + depth).map(piece).collect()
}

fn ask_python(name: &str, cases: &[(String, Vec<String>)]) -> Vec<Option<Vec<bool>>> {
    let scratch = Scratch::new(name);
    let input = scratch.0.join("cases");
    fs::write(&input, cases.iter().map(|case| json!(case).to_string() + "\n").collect::<String>()).unwrap();
    let python = std::env::var("PYTHON").unwrap_or("python3".into());
    let output = Command::new(python)
        .args(["-Xutf8", "tests/engine/oracle.py"])
        .stdin(fs::File::open(input).unwrap())
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Gives how many patterns Python compiles, and how many of those are unsupported.
fn compare(name: &str, cases: &[(String, Vec<String>)]) -> (usize, usize) {
    let (mut valid, mut unsupported, mut differences) = (0, 0, Vec::new());
    for ((source, texts), expected) in cases.iter().zip(ask_python(name, cases)) {
        valid += usize::from(expected.is_some());
        match (Pattern::new(source), expected) {
            (Err(error), Some(_)) if error.is_unsupported => unsupported += 1,
            (Err(error), Some(_)) => differences.push(format!("{source:?} is valid, but: {}", error.cause)),
            (Ok(_), None) => differences.push(format!("{source:?} is not valid")),
            (Err(_), None) => {}
            (Ok(pattern), Some(expected)) => {
                let whole = PatternSet::new(vec![pattern]);
                let trimmed = PatternSet::new(vec![Pattern::new(source).unwrap().without_open_end()]);
                for (text, expected) in texts.iter().zip(expected) {
                    let (query, budget) = (Query::new(text, Holes::Every), Budget::default());
                    let is_same = whole.find(&query, &budget).is_some() == expected
                        && whole.lines[0].matches(&query, &budget) == expected
                        && (text.contains('\n') || trimmed.find(&query, &budget).is_some() == expected);
                    differences.extend(
                        (!is_same).then(|| format!("{source:?} on {text:?}: Python says {expected}")),
                    );
                }
            }
        }
    }
    assert!(
        differences.is_empty(),
        "{} differences:\n{}",
        differences.len(),
        differences[..differences.len().min(30)].join("\n")
    );
    (valid, unsupported)
}

#[test]
fn a_pattern_means_what_it_means_to_python() {
    let (rounds, mut rng) = seeded(10_000);
    let case = |_| {
        let depth = rng.usize(..4);
        let source = [pick(&mut rng, FLAGS), &pattern(&mut rng, depth)].concat();
        let text =
            |rng: &mut Rng, letters| (0..rng.usize(..6)).map(|_| pick(rng, &LETTERS[..letters])).collect();
        let texts = (0..24).map(|index| text(&mut rng, [5, 20, LETTERS.len()][index % 3])).collect();
        (with_strays(&mut rng, source, STRAYS), texts)
    };
    let (valid, unsupported) = compare("patterns", &(0..rounds).map(case).collect::<Vec<_>>());
    println!("of {rounds} patterns, {valid} are valid, and {unsupported} of those unsupported");
    assert!(valid > rounds / 4 && unsupported * 20 < valid);
}

#[test]
fn categories_are_pythons_for_every_character() {
    let characters: Vec<String> =
        ('\0'..'\u{32400}').filter(|c| !('\u{fdd0}'..='\u{fdef}').contains(c)).map(String::from).collect();
    let cases =
        [r"\w", r"\d", r"\s", "(?i)[a-z]", "(?i)[α-ω]"].map(|pattern| (pattern.into(), characters.clone()));
    assert_eq!(compare("categories", &cases), (5, 0));
}
