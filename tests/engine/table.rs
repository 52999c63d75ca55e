//! The examples on the table's rows.

use crate::support::{decide, preset};
use valvegate::decision::Outcome;

#[test]
fn each_example_gets_the_answer_that_it_is_listed_under() {
    let (read_only, coding) = (preset("read-only"), preset("coding"));
    let (mut count, mut wrong) = (0, Vec::new());
    for file in std::fs::read_dir("src/programs/table").unwrap().map(Result::unwrap) {
        let rows: toml::Table = std::fs::read_to_string(file.path()).unwrap().parse().unwrap();
        let lists = rows.values().filter_map(|row| row.get("examples")?.as_table()).flatten();
        for (listed, examples) in lists {
            for example in examples.as_array().unwrap().iter().map(|example| example.as_str().unwrap()) {
                let (first, second) = (decide(&read_only, example), decide(&coding, example));
                let (answer, reason) = match (first.outcome, second.outcome) {
                    (Outcome::Allow, Outcome::Allow) => ("read-only", first.reason),
                    (Outcome::Allow, _) => ("read-only, but not coding", second.reason),
                    (_, Outcome::Allow) => ("coding", first.reason),
                    _ => ("refused", second.reason),
                };
                if answer != listed {
                    wrong.push(format!(
                        "{}: {example:?} is {answer}, not {listed}: {reason}",
                        file.file_name().display()
                    ));
                }
                count += 1;
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(count > 1000, "only {count} examples were found");
}
