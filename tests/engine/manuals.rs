//! The table against the manuals on this machine: `cargo test manuals -- --ignored --nocapture`.

use std::process::Command;
use valvegate::programs::{Program, Role, rows};

fn manual(name: &str) -> Option<String> {
    let output = Command::new("man")
        .arg("1")
        .arg(name.replace('/', "-"))
        .env("MANWIDTH", "400")
        .env("LC_ALL", "C")
        .output()
        .ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into())
}

#[test]
#[ignore = "its output is for a person to read"]
fn options_that_a_manual_and_the_table_do_not_share() {
    let mut checked = 0;
    for row in rows().filter(|row| !row.is_builtin) {
        for (name, text) in row.names.split_whitespace().filter_map(|name| Some((name, manual(name)?))) {
            checked += 1;
            let options = Program::find(name).all_options();
            let absent: Vec<_> = options
                .iter()
                .filter(|one| one.role != Role::Text && !text.contains(one.name))
                .map(|one| one.name)
                .collect();
            if !absent.is_empty() && row.names.starts_with(name) {
                println!("{name}: not in the manual: {absent:?}");
            }
            let headings = text.lines().map(str::trim).filter(|line| line.starts_with('-'));
            for heading in headings
                .map(|line| line.split("  ").next().unwrap_or(line))
                .filter(|line| row.is_read_only && line.len() < 70)
            {
                let names_something = ["file", "prog", "command", "cmd", "dir", "pager"].iter().any(|word| {
                    heading
                        .to_lowercase()
                        .rsplit(['=', ' '])
                        .next()
                        .is_some_and(|value| !value.starts_with('-') && value.contains(word))
                });
                if names_something
                    && !options
                        .iter()
                        .any(|one| heading.split([',', ' ', '=', '[', '<']).any(|word| word == one.name))
                {
                    println!("{name}: not in the table: {heading}");
                }
            }
        }
    }
    println!("{checked} manuals read");
    assert!(checked > 0, "no manuals are installed");
}
