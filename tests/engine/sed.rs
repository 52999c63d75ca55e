//! GNU sed as the oracle: with `--sandbox` it refuses a script that reads, writes or runs, and does none of it.

use crate::generate::{pick, with_strays};
use crate::support::seeded;
use std::process::{Command, Stdio};
use valvegate::programs::sed::effects;

#[test]
fn no_effect_of_a_sed_script_is_missed() {
    const PIECES: &[&str] = &[
        "p",
        "1,2p",
        "/a/d",
        "\\,a,p",
        "$!N",
        "s/a/b/",
        "s/a/b/g",
        "s,[,]w f,b,",
        "s/[/]/w/",
        "s/[^]/]/e/",
        "s/a\\/w f/b/",
        "y/ab/cd/",
        "s/[[:alpha:]/]/b/",
        "y/[/w/",
        "a text",
        "a\\\ntext",
        "i\\  text",
        "c text\\",
        "a\\",
        "{",
        "}",
        ":a",
        "ba",
        "t",
        "# note",
        "q5",
        "l 3",
        "w f",
        "W f",
        "r f",
        "e true",
        "e",
        "s/a/b/w f",
        "s/a/b/e",
        "s/a/b/ ; w f",
        "1~2",
        "/a/I,+2",
        "sxaxbx",
        "swawbw",
    ];
    let (rounds, mut rng) = seeded(1500);
    let (mut harmless, mut misjudged) = (0, Vec::new());
    for _ in 0..rounds {
        let script = (0..rng.usize(1..4))
            .map(|_| [pick(&mut rng, PIECES), pick(&mut rng, &[";", "\n", " ", ""])].concat())
            .collect();
        let script =
            with_strays(&mut rng, script, &["\\", "\n", "[", "]", "/", ";", " ", "}", "#", "\\\n", "\r"]);
        if effects(&script).is_some_and(|effects| effects.is_empty()) {
            let sed = Command::new("sed")
                .args(["--sandbox", "-n", "-e", &script])
                .env("LC_ALL", "C")
                .stdin(Stdio::null())
                .output();
            harmless += 1;
            misjudged
                .extend(String::from_utf8_lossy(&sed.unwrap().stderr).contains("sandbox").then_some(script));
        }
    }
    assert_eq!(misjudged, Vec::<String>::new());
    assert!(harmless > rounds / 10, "only {harmless} scripts were taken for harmless");
}
