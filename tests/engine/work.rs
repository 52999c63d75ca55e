//! No family of large inputs makes work grow outside the budget. Valgrind counts the instructions.

use crate::generate::pick;
use crate::growth::{Bounds, COUNTER, REPEAT, unbounded_growth};
use crate::support::{Scratch, policy, seeded};
use serde_json::json;
use std::hint::black_box;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use valvegate::limits::STEPS;
use valvegate::request::{Context, Request};
use valvegate::valves::{PREFIX, Valves};

const INSTRUCTIONS: Bounds = Bounds { factor: 4.6, floor: 0, ceiling: 50 * STEPS as u64 };
const WITHOUT_BUDGET: Bounds = Bounds { factor: 6.0, floor: 0, ceiling: 1_000_000 };

/// In a family, `«a»` is repeated, and `№` is a number that differs each time.
#[rustfmt::skip]
const COMMANDS: &[&str] = &[
    "awk '{« »}'", "awk '«(a)/»'", "awk '«print »'", "sed '«s/a/b/;»'", "sed '«w a№\n»'", "jq '«.a|»'",
    "sed -i.bak s/a/b/ «a№ »", "sed «-i »s/a/b/ «a »",
    "«a№=1; »ls", "«export a№=1; »«ls; »", "«a№=1; »«echo $a№; »", "«f№() { ls; }; »«f№; »", "«a+=b; »echo $a",
    "«cd a; »ls", "«cd a№ || ls; »", "«exec 3<a№; »«ls >/dev/stdout; »", "cat «3<a№ »«/dev/fd/3 »", "«ls > a№; »«cat a№; »",
    "cat «<<a »\n«a\n»", "cat <<«a»\n«a\n»", "echo «\\\n»a", "echo «$((a) ) »", "set -- «a »; «shift; »", "a=(«b »); «ls; »",
    "git «-C a »status", "git log «-- a »", "ls -«l»", "grep -r «--include=a№ »«b№ »", "find «a№ »«-name b -o »-print",
    "find . «-exec ls {} + »", "cp «a№ »«b/»", "cat «*»«a»", "cat «[»", "cat «../»«a/»", "curl http://«a.»com/«%41»",
    "case a in «a№) ls;; »esac", "for a in «b№ »; do «ls; »done", "«if a; then b=№; fi; »echo $b", "«ls | »xargs cat",
];

#[rustfmt::skip]
const PLACES: &[&str] = &[
    "_", "echo _", "cat _", "cat \"_\"", "ls > _", "cd _; ls", "a=_; cat $a", "echo ${a:-_}", "echo $((_))", "[[ _ ]]",
    "[[ a =~ _ ]]", "cat <<E\n_\nE", "echo $(_)", "echo `_`", "bash -c '_'", "eval '_'", "awk '_'", "sed '_'", "jq '_'",
    "printf '_'", "printf _", "grep -r _", "rg -g '_' a", "find _", "git _", "git diff _", "git commit -m '_'", "curl _",
    "curl 'http://_'", "tar _", "cp _", "rm -r _", "env _", "xargs _", "npm _", "make _", "unknown _", "read _", "test _",
    "for a in _; do cat $a; done", "f() { _; }; f", "while a; do _; done", "echo _ | xargs cat", "export _",
];

#[rustfmt::skip]
const PIECES: &[&str] = &[
    " ", "a", "a ", "a№ ", "1", "-", "-a ", "--a=b ", "-- ", "/", "a/", "../", ".", "*", "*/", "**/", "?", "[", "[a]", "]", "{",
    "}", "{a}", "{a,", ",", "(", ")", "()", "$", "$a", "$a№ ", "${a}", "$(a)", "\\", "\\\n", "\n", "\"\"", "''", "#", "~", "=",
    "a=", "a№=b ", ":", "@", "%s", "!", "! ", "+", "1+", ";", "a;", "a|", "a&&", "<a ", ">a№ ", "2>&1 ", "é", ".env", "a.",
];

#[rustfmt::skip]
const PATTERN_PIECES: &[&str] = &[
    "a", "a№|", "a№\n", ".*", "a?", "(a)", "(?:a|b)", "(?P<a№>a)", "(?=a)", "(?!a)", "(?<!a)", "(?i)", "(?#a)", "[a-z]", "[^a]", "\\w",
    "\\b", "a{2}", "a{", "{1", "(", ")", "[", "^", "$", "|", " ", ",", "#", "\\", "é", "\n", "*", "**/", "a/", "!a№\n",
];

/// `@` is the prefix of the valves.
const VALVES_FILES: &[&str] = &[
    "«A = Field(\n»",
    "«\\\"\"\"\n»",
    "«\"\"\"\"\"\" »",
    "«A=\"a\" b\n»",
    "«if a:\n @ALLOW_ALL=1\n»",
    "«@DENY_PATHS=a№\n»",
    "«@DENY_PATH_№=a\n»",
    "«class Valves:\n»",
    "@DENY_PATHS=a\n«b/\n»",
    "{«\"@DENY_PATHS\":\"a\",\n»}",
    "{«/* »}",
    "@SHELL_DENY_PATTERN='«(?P<a№>a)»'",
    "@SHELL_DENY_PATTERN='(?«ii»-m:a)'",
    "@SHELL_DENY_PATTERN='«a b,»'",
    "@SHELL_DENY_PATTERN='a « * »'",
    "@MCP_DENY_PATTERN='«a_ b|»'",
    "@DENY_PATHS='«a[,»'",
];

const VALVES_PIECES: &str = "A = ¦Field(¦Valves(¦)¦[¦{¦\"¦'¦\"\"\"¦\\¦\n¦ ¦#¦,¦;¦|¦*¦=¦:¦a¦@DENY_PATHS=¦@SHELL_DENY_PATTERN=¦@MCP_DENY_PATTERN=";

/// Callgrind writes its count to a new file each time that this returns.
#[inline(never)]
fn measured(work: &mut dyn FnMut()) {
    work();
    black_box(());
}

fn instructions(counts: &str, mut work: impl FnMut()) -> u64 {
    static DUMPS: AtomicUsize = AtomicUsize::new(1);
    measured(black_box(&mut work));
    let path = format!("{counts}.{}", DUMPS.fetch_add(1, Ordering::Relaxed));
    let dump = std::fs::read_to_string(&path).unwrap();
    std::fs::remove_file(path).unwrap();
    dump.lines().find_map(|line| line.strip_prefix("totals: ")?.parse().ok()).unwrap()
}

/// Runs the calling test again under callgrind. There, it gives the path that the counts go to.
fn under_callgrind() -> Option<String> {
    if let Ok(counts) = std::env::var("CALLGRIND_COUNTS") {
        return Some(counts);
    }
    let test = std::thread::current().name().unwrap().to_owned();
    let scratch = Scratch::new(&test);
    let counts = scratch.0.join("counts");
    let status = Command::new(std::env::var("VALGRIND").unwrap_or("valgrind".into()))
        .args(["-q", "--tool=callgrind", &format!("--callgrind-out-file={}", counts.display())])
        .args(["--zero-before", "--dump-after"].map(|option| format!("{option}=engine::work::measured")))
        .arg(std::env::current_exe().unwrap())
        .args(["--exact", &test, "--nocapture", "--quiet"])
        .env("CALLGRIND_COUNTS", counts)
        // Valgrind would count a `rep` instruction once for each byte that it fills or copies.
        .env(
            "GLIBC_TUNABLES",
            "glibc.cpu.x86_rep_stosb_threshold=99999999:glibc.cpu.x86_rep_movsb_threshold=99999999",
        )
        .status();
    assert!(status.expect("valgrind must be installed").success());
    None
}

/// Prints and counts the families whose work grows without a bound.
fn faults(counts: &str, bounds: &Bounds, families: &[String], work: impl Fn(&str)) -> usize {
    let is_faulty = |family: &&String| {
        let marked = family.replace(['«', '»'], &REPEAT.to_string()).replace('№', &COUNTER.to_string());
        // What is set up on first use is not part of the growth.
        work(family);
        let growth = unbounded_growth(&marked, bounds, |text| instructions(counts, || work(text)));
        growth.inspect(|growth| println!("{family:?} takes (bytes, instructions) {growth:?}")).is_some()
    };
    families.iter().filter(is_faulty).count()
}

fn repeated(rng: &mut fastrand::Rng, pieces: &[&str]) -> String {
    let shape = pick(rng, &["«_»", "«_»", "«__»", "«_»«_»", "_«_»_"]);
    shape.split('_').map(String::from).reduce(|text, rest| text + pick(rng, pieces) + &rest).unwrap()
}

#[test]
fn the_work_on_a_command_is_linear_or_within_the_budget() {
    let Some(counts) = under_callgrind() else { return };
    let (rounds, mut rng) = seeded(60);
    let generated = (0..rounds).map(|_| pick(&mut rng, PLACES).replace('_', &repeated(&mut rng, PIECES)));
    let families: Vec<_> = COMMANDS.iter().map(|&family| family.into()).chain(generated).collect();
    let policy = policy(json!({
        "ALLOW_CODING_SHELL": true,
        "ALLOW_WRITE": true,
        "SHELL_ALLOW_PATTERN": "^(eval|curl|unknown)\n^git commit -m \".*\"$",
        "SHELL_DENY_PATTERN": "^git push --force\n.*--hard",
        "DENY_PATHS": "private/,*.lock",
    }));
    let explain = |text: &str| _ = black_box(policy.explain(&Request::shell(text), &Context::default()));
    assert_eq!(faults(&counts, &INSTRUCTIONS, &families, explain), 0);
}

#[test]
fn the_work_on_a_list_of_patterns_or_globs_is_linear_or_within_the_budget() {
    let Some(counts) = under_callgrind() else { return };
    let (rounds, mut rng) = seeded(20);
    let families: Vec<_> = (0..rounds).map(|_| repeated(&mut rng, PATTERN_PIECES)).collect();
    let compile_and_match = |text: &str| {
        let policy = policy(json!({ "SHELL_DENY_PATTERN": text, "DENY_PATHS": text }));
        black_box(policy.decide(&Request::shell("cat a/a $a"), &Context::default()));
    };
    assert_eq!(faults(&counts, &INSTRUCTIONS, &families, compile_and_match), 0);
}

#[test]
fn the_work_on_a_valves_file_is_linear() {
    let Some(counts) = under_callgrind() else { return };
    let (pieces, (rounds, mut rng)) = (VALVES_PIECES.split('¦').collect::<Vec<_>>(), seeded(40));
    let generated = (0..rounds).map(|_| pick(&mut rng, &pieces).to_owned() + &repeated(&mut rng, &pieces));
    let families = VALVES_FILES.iter().map(|&family| family.into()).chain(generated);
    let families: Vec<_> = families.map(|family: String| family.replace('@', PREFIX)).collect();
    let read_and_lint = |text: &str| {
        if let Ok(valves) = Valves::read(text) {
            black_box(policy(json!({})).with_valves(valves).errors());
        }
    };
    assert_eq!(faults(&counts, &WITHOUT_BUDGET, &families, read_and_lint), 0);
}

#[test]
fn a_loop_that_looks_back_over_its_input_is_caught() {
    let Some(counts) = under_callgrind() else { return };
    let look_back = |text: &str| {
        (0..text.len()).step_by(64).for_each(|end| _ = black_box(text.get(..end).map(str::trim_end)))
    };
    assert_eq!(faults(&counts, &WITHOUT_BUDGET, &["{« »}".into(), "{«a»}".into()], look_back), 1);
}
