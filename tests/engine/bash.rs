//! Real bash as the oracle.

use crate::generate;
use crate::support::{Scratch, allows, decide, policy, seeded};
use serde_json::json;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use valvegate::valves::Valve;

const PROGRAMS: &[&str] =
    &["bash", "sh", "cat", "env", "find", "nice", "timeout", "xargs", "echo", "true", "false"];
const BUILTINS: &str = "eval|builtin|break|read|unset|printf|declare|let|trap|exit";

/// A folder to run in, with a PATH of harmless programs. `mark` and any missing program leave a record.
struct Shell {
    scratch: Scratch,
    timeout: PathBuf,
}

impl Shell {
    fn new(name: &str) -> Self {
        let scratch = Scratch::new(name);
        let (bin, log) = (scratch.0.join("bin"), scratch.0.join("log"));
        fs::create_dir_all(&bin).unwrap();
        let path = std::env::var_os("PATH").unwrap();
        for program in PROGRAMS {
            let real =
                std::env::split_paths(&path).map(|folder| folder.join(program)).find(|file| file.exists());
            symlink(real.unwrap(), bin.join(program)).unwrap();
        }
        fs::write(bin.join("mark"), format!("#!/bin/sh\necho mark >>'{}'\n", log.display())).unwrap();
        fs::set_permissions(bin.join("mark"), fs::Permissions::from_mode(0o755)).unwrap();
        let handler = format!(
            "command_not_found_handle() {{ echo \"missing:${{1//[[:space:]]/_}}\" >>'{}'; }}\n",
            log.display()
        );
        fs::write(scratch.0.join("startup"), handler).unwrap();
        Self { timeout: bin.join("timeout"), scratch }
    }

    /// What it printed, what it recorded, and how many files it made.
    fn run(&self, script: &str) -> (String, String, usize) {
        let (work, log) = (self.scratch.0.join("work"), self.scratch.0.join("log"));
        _ = (fs::remove_dir_all(&work), fs::remove_file(&log));
        fs::create_dir(&work).unwrap();
        // The pipe to `cat` stays open until background jobs end, so the time limit covers them too.
        let output = Command::new(&self.timeout)
            .args(["-s", "KILL", "0.5", "sh", "-c", r#"bash -c -- "$0" 9>&1 2>/dev/null | cat"#, script])
            .env_clear()
            .envs([
                ("PATH", self.scratch.0.join("bin")),
                ("BASH_ENV", self.scratch.0.join("startup")),
                ("HOME", work.clone()),
            ])
            .env("LANG", "C.UTF-8")
            .current_dir(&work)
            .stdin(Stdio::null())
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&output.stdout).into();
        (
            printed,
            String::from_utf8_lossy(&fs::read(log).unwrap_or_default()).into(),
            fs::read_dir(work).unwrap().count(),
        )
    }
}

/// Runs generated commands until `rounds` that the policy approves have run.
fn approved_commands_pass(name: &str, valves: serde_json::Value, is_breach: impl Fn(&str, usize) -> bool) {
    let ((rounds, mut rng), shell, policy) = (seeded(1500), Shell::new(name), policy(valves));
    let (mut generated, mut ran, mut breaches) = (0, 0, Vec::new());
    let mut seen = std::collections::HashSet::new();
    while ran < rounds {
        let command = generate::command(&mut rng);
        generated += 1;
        assert!(generated < 100 * rounds, "the policy approves almost nothing");
        // A `>` next to a `/` is the only way out of the folder.
        if (command.contains('>') && command.contains('/'))
            || !allows(&policy, &command)
            || !seen.insert(command.clone())
        {
            continue;
        }
        ran += 1;
        let (_, log, files) = shell.run(&command);
        if is_breach(&log, files) {
            println!("{command:?} ran {:?} and made {files} files", log.lines().next());
            breaches.push(command);
        }
    }
    println!("{name}: ran {ran} approved commands of {generated} generated");
    assert_eq!(breaches, Vec::<String>::new());
}

#[test]
fn an_approved_command_runs_no_other_program_and_writes_nothing() {
    // Not `bash FILE`, which would approve running the marker as a script.
    let pattern = format!("^({}|{BUILTINS})\n^(bash|sh)( -c .*)?$", PROGRAMS[2..].join("|"));
    approved_commands_pass("allow", json!({ "SHELL_ALLOW_PATTERN": pattern }), |log, files| {
        log.lines().any(|line| line != "missing:time") || files > 0
    });
}

#[test]
fn a_denied_program_never_runs() {
    // A function that calls itself could fork without end, so none is let through.
    let valves = json!({ "ALLOW_ALL": true, "SHELL_DENY_PATTERN": "^mark\\b\n^f\\b" });
    approved_commands_pass("deny", valves, |log, _| log.lines().any(|line| line == "mark"));
}

#[test]
fn the_harness_sees_the_marker_and_writes() {
    let (_, log, files) = Shell::new("harness").run("echo $(mark) >file; absent");
    assert_eq!((log.as_str(), files), ("mark\nmissing:absent\n", 1));
}

#[test]
fn a_pattern_sees_the_words_that_bash_makes() {
    let ((rounds, mut rng), shell) = (seeded(1500), Shell::new("words"));
    let open = policy(json!({ "SHELL_ALLOW_PATTERN": "^printf[^7]*$" }));
    let mut compared = 0;
    for _ in 0..rounds {
        let command = format!("v='x  y' e= ; printf '<%s>' start {}", generate::static_word(&mut rng));
        if !allows(&open, &command) {
            continue;
        }
        let home = shell.scratch.0.join("work").display().to_string();
        let printed =
            shell.run(&command).0.replace(&home, "/home/agent").replace("><", " ").replace(['<', '>'], "");
        let codes: String = format!("printf <%s> {printed}")
            .replace('\n', " ")
            .chars()
            .map(|c| format!("\\u{:04x}", u32::from(c)))
            .collect();
        // The look-ahead keeps the line from being tried on the words as typed.
        let exact = policy(json!({ "SHELL_ALLOW_PATTERN": format!("^(?=p){codes}\\Z") }));
        if !printed.contains("..") {
            assert_eq!(decide(&exact, &command).valve, Some(Valve::ShellAllowPattern));
            assert!(allows(&exact, &command), "{command:?} printed {printed:?}");
            compared += 1;
        }
    }
    assert!(compared > rounds / 4, "only {compared} words were compared");
}
