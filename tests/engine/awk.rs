//! The awk reader, against ordinary one-liners and against the awks that are installed.

use crate::generate::{pick, with_strays};
use crate::support::{Scratch, seeded};
use std::process::{Command, Stdio};
use valvegate::programs::awk::effects;

fn only_prints(program: &str) -> bool {
    let effects = effects(program);
    !effects.runs && !effects.opens_files && !effects.shows_environment
}

#[test]
fn ordinary_awk_programs_only_print() {
    for program in [
        "{ filesystem=$1; print filesystem }",
        r#"/[[:space:]]+$/ {print NR " -> " $0}"#,
        r#"{ sub(/[^/]*$/, ""); print $1 "|" $2 }"#,
        r#"{ s += ($1 + $2) / 2 } END { printf "%d/%d > 1\n", s / NR, NR }"#,
        "# a | b > c\n/a|b/ { print $1 }\n/c|d/ { print $2 }",
        "{ print $1\n if ($2 > 3) print ($2 > 4) }",
        "{ while ((getline line) > 0) if (n < 3) n++ }",
        "/a/ { getline; print } NR < 9 || NR > 20",
        r#"$1 == "system" { sprinter = $2 > 1; print "a@b" }"#,
        "{ $1 /= 2; print }",
    ] {
        assert!(only_prints(program), "{program}");
    }
}

#[test]
fn awk_programs_that_run_or_open_something_are_seen() {
    for program in [
        r#"BEGIN { x = 1system("a") }"#,
        r#"BEGIN { if (1) /"/; system("a"); x = /"/ }"#,
        "BEGIN { x = \"\\\r\"\"; system(\"a\") #\"\n}",
        r#"BEGIN { x++ / system("a") / 1 }"#,
        r#"BEGIN { print 1,
            2 > "a" }"#,
        r#"BEGIN { print("a") > "b" }"#,
        r#"BEGIN { getline a[(1)] < "b" }"#,
        r#"BEGIN { "a" | getline }"#,
        r#"BEGIN { f = "sys" "tem"; @f("a") }"#,
        r#"BEGIN { ARGV[ARGC++] = "a" } 1"#,
        r#"BEGIN { print ENVIRON["A"] }"#,
    ] {
        assert!(!only_prints(program), "{program}");
    }
}

/// Hides an effect between two pieces that a reader could take for the ends of one literal.
fn hiding_program(rng: &mut fastrand::Rng) -> String {
    const BEFORE: &[&str] = &[
        "",
        "x",
        "x++",
        "1",
        "1.",
        "$1",
        "$",
        "(x)",
        "a[1]",
        "\"a\"",
        "/a/",
        "length",
        "getline",
        "print",
        "if (1)",
        "x = ",
        "x ~",
        "1 -",
        "print 1,\n",
        "x\n",
        "x \\\n",
        "if (0) ; else",
        "for (k in a)",
        "print(1)",
    ];
    const LITERALS: &[&str] = &[
        "/\"/",
        "/#/",
        "/=\"/",
        "/ 1",
        "/= 1",
        "/[/]/",
        "/[/\"]/",
        "/[]/\"]/",
        "/[\\]/\"]/",
        "/[[]/",
        "/\\/\"/",
        "/[[:alpha:]/\"]/",
        "/[[:alpha:]]\"/",
        "\"/\"",
        "\"\\\"\"",
        "\"#\"",
        "# \"\n",
        "# \\\n",
        "\";\"",
        "\")\"",
    ];
    const EFFECTS: &[&str] =
        &["system(\":>made\")", "print 1 > \"made\"", "> \"made\"", "\":>made\" | getline"];
    const ENDS: &[&str] = &["", "", "#\"", "#/", "; x = 1 / 1", "; x = \"/\"", "; x = /\"/", "#]/"];
    let parts = [BEFORE, LITERALS, &[";", ";", "\n", " ", ""], EFFECTS, ENDS].map(|list| pick(rng, list));
    let body =
        with_strays(rng, parts.concat(), &["\\", "\n", "\"", "/", "[", "]", "(", ")", "#", "\r", "\\\n"]);
    format!("BEGIN {{ {body}\n}}")
}

#[test]
fn no_effect_of_an_awk_program_is_missed() {
    let awks: Vec<&[&str]> = [&["awk"][..], &["mawk"], &["original-awk"], &["busybox", "awk"]]
        .into_iter()
        .filter(|awk| Command::new(awk[0]).args(&awk[1..]).arg("BEGIN {}").output().is_ok())
        .collect();
    let scratch = Scratch::new("awk");
    let makes_a_file = |program: &str| {
        awks.iter().any(|awk| {
            let mut command = Command::new(awk[0]);
            command.args(&awk[1..]).arg(program).current_dir(&scratch.0).stdin(Stdio::null());
            command.output().unwrap();
            std::fs::read_dir(&scratch.0)
                .unwrap()
                .flatten()
                .any(|file| std::fs::remove_file(file.path()).is_ok())
        })
    };
    assert!(makes_a_file("BEGIN { print 1 > \"made\" }"));
    let (rounds, mut rng) = seeded(1500);
    let harmless: Vec<_> =
        (0..rounds).map(|_| hiding_program(&mut rng)).filter(|one| only_prints(one)).collect();
    assert!(harmless.len() > rounds / 20, "only {} programs were taken for harmless", harmless.len());
    assert_eq!(harmless.into_iter().filter(|program| makes_a_file(program)).collect::<Vec<_>>(), [""; 0]);
}
