//! Reading, compiling and linting valves takes work that grows linearly. Valgrind counts the instructions.

use crate::support::{Scratch, policy, seeded};
use serde_json::json;
use valvegate::valves::{PREFIX, Valves};

/// A start, a piece that is repeated, and an end. `@` is the prefix, and `%` counts the pieces.
const SHAPES: &[[&str; 3]] = &[
    ["", "A = Field(\n", ""],
    ["", "\\\"\"\"\n", ""],
    ["", "\"\"\"\"\"\" ", ""],
    ["", "A=\"a\" b\n", ""],
    ["", "if a:\n @ALLOW_ALL=1\n", ""],
    ["", "@DENY_PATHS=a%\n", ""],
    ["", "@DENY_PATH_%=a\n", ""],
    ["", "class Valves:\n", ""],
    ["@DENY_PATHS=a\n", "b/\n", ""],
    ["{", "\"@DENY_PATHS\":\"a\",\n", "}"],
    ["{", "/* ", "}"],
    ["@SHELL_DENY_PATTERN='", "(?P<a%>a)", "'"],
    ["@SHELL_DENY_PATTERN='(?", "ii", "-m:a)'"],
    ["@SHELL_DENY_PATTERN='", "a b,", "'"],
    ["@SHELL_DENY_PATTERN='a ", " * ", "'"],
    ["@MCP_DENY_PATTERN='", "a_ b|", "'"],
    ["@DENY_PATHS='", "a[,", "'"],
];

const PIECES: &str = "A = ¦Field(¦Valves(¦)¦[¦{¦\"¦'¦\"\"\"¦\\¦\n¦ ¦#¦,¦;¦|¦*¦=¦:¦a¦@DENY_PATHS=¦@SHELL_DENY_PATTERN=¦@MCP_DENY_PATTERN=";

fn shapes() -> Vec<[String; 3]> {
    let (pieces, (rounds, mut random)) = (PIECES.split('¦').collect::<Vec<_>>(), seeded(40));
    let mut text =
        |most| (0..random.usize(1..=most)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
    let generated = (0..rounds).map(|_| [text(2), text(4), text(1)]);
    SHAPES.iter().map(|shape| shape.map(String::from)).chain(generated).collect()
}

#[inline(never)]
fn measured_work(text: &str) {
    if let Ok(valves) = Valves::read(text) {
        std::hint::black_box(policy(json!({})).with_valves(valves).errors());
    }
}

#[test]
#[ignore = "the test below runs it under Valgrind"]
fn each_shape_at_two_sizes() {
    for ([start, piece, end], bytes) in shapes().iter().flat_map(|shape| [(shape, 4_000), (shape, 16_000)]) {
        let middle: String =
            (0..bytes / piece.len()).map(|index| piece.replace('%', &index.to_string())).collect();
        measured_work(&format!("{start}{middle}{end}").replace('@', PREFIX));
    }
}

#[test]
fn four_times_the_text_takes_about_four_times_the_instructions() {
    let (scratch, function) = (Scratch::new("work"), "engine::work::measured_work");
    let run = std::process::Command::new(std::env::var("VALGRIND").unwrap_or("valgrind".into()))
        .args(["--tool=callgrind", &format!("--zero-before={function}"), &format!("--dump-after={function}")])
        .arg(format!("--callgrind-out-file={}/count", scratch.0.display()))
        .arg(std::env::current_exe().unwrap())
        .args(["--ignored", "--exact", "work::each_shape_at_two_sizes"])
        .output()
        .expect("Valgrind must be installed");
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    let count = |call: usize| -> u64 {
        let dump = std::fs::read_to_string(scratch.0.join(format!("count.{call}"))).unwrap();
        dump.lines().find_map(|line| line.strip_prefix("summary: ")).unwrap().parse().unwrap()
    };
    let counts = shapes()
        .into_iter()
        .enumerate()
        .map(|(index, shape)| (count(2 * index + 1), count(2 * index + 2), shape));
    let steep: Vec<_> = counts.filter(|(small, large, _)| *large > 6 * small).collect();
    assert!(steep.is_empty(), "{steep:?}");
}
