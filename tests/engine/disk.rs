//! What the engine finds on a real disk, against what bash, git, ripgrep, grep and find take in there.

use crate::support::{Scratch, seeded, valves};
use fastrand::Rng;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::Path;
use std::process::{Command, Stdio};
use valvegate::decision::{Decision, Outcome};
use valvegate::disk::{MemoryDisk, SystemDisk};
use valvegate::policy::{Places, Policy};
use valvegate::request::{Context, Place, PlaceKind, Request};
use valvegate::valves::Valves;

const FILES: &[&str] = &[
    "a.py",
    "b.py",
    "ab.md",
    "B.md",
    "a1",
    ".hid",
    "src/a.py",
    "src/c.txt",
    "src/.keep",
    "src/gen/a.py",
    "src/gen/x1.log",
    "doc/a.md",
    "doc/src/b.md",
    ".cfg/a.py",
    "build/o.log",
    "build/src/a.py",
    "log",
];
const NAMES: &[&str] = &[
    "*",
    "*.py",
    "*.md",
    "a*",
    "?.py",
    "??",
    "[ab].*",
    "[!a]*",
    "[a-c].*",
    "*[[:digit:]]*",
    "[[:upper:]]*",
    ".??*",
    "src",
    "gen",
    "build",
    "log",
    "*.log",
    "a.py",
    "s?c",
    "*c",
    ".cfg",
];

struct Project(Scratch);

impl Project {
    fn new(name: &str) -> Self {
        let project = Self(Scratch::new(name));
        FILES.iter().for_each(|file| project.write(file, "text\n"));
        project.run("git init -q");
        project
    }

    fn root(&self) -> &Path {
        &self.0.0
    }

    fn write(&self, file: &str, content: &str) {
        let path = self.root().join(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    fn run(&self, command: &str) -> String {
        let mut bash = Command::new("bash");
        bash.args(["-c", command]).current_dir(self.root()).stdin(Stdio::null()).env_clear();
        bash.env("PATH", std::env::var("PATH").unwrap()).env("HOME", self.root().join("no-home"));
        let output = bash.output().unwrap();
        assert!(output.status.code() != Some(127), "{command}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Those of [`FILES`] that a command prints the names of.
    fn listed_by(&self, command: &str) -> BTreeSet<&'static str> {
        let output = self.run(command);
        FILES
            .iter()
            .copied()
            .filter(|file| output.lines().any(|line| line.trim_start_matches("./") == *file))
            .collect()
    }

    fn decide(&self, given: Value, command: &str, can_rewrite: bool) -> Decision {
        let places = Places {
            workspace: self.root().to_str().unwrap().into(),
            home: "/no-home".into(),
            ..Places::default()
        };
        let context = Context { disk: Some(&SystemDisk), can_rewrite, ..Context::default() };
        Policy::new(Ok(valves(&given)), Ok(Valves::default()), places)
            .decide(&Request::shell(command), &context)
    }

    /// The command that runs in this one's place, which must pass as it is, and the note for the model.
    fn rewritten(&self, given: Value, command: &str) -> (String, String) {
        let decision = self.decide(given.clone(), command, true);
        let rewrite = decision.rewrite.unwrap_or_else(|| panic!("{command}: {}", decision.reason));
        let rewritten = rewrite.command.unwrap();
        assert_eq!(self.decide(given, &rewritten, false).outcome, Outcome::Allow, "{rewritten}");
        (rewritten, rewrite.note)
    }

    /// Those of [`FILES`] whose denial stops a command.
    fn reached_by(&self, command: &str) -> BTreeSet<&'static str> {
        let stops = |file: &&str| {
            let given = json!({ "ALLOW_ALL": true, "DENY_PATHS": format!("./{file}") });
            self.decide(given, command, false).outcome == Outcome::Deny
        };
        FILES.iter().copied().filter(stops).collect()
    }
}

fn name(random: &mut Rng) -> &'static str {
    NAMES[random.usize(..NAMES.len())]
}

fn some(random: &mut Rng, most: usize, mut make: impl FnMut(&mut Rng) -> String) -> Vec<String> {
    (0..random.usize(1..=most)).map(|_| make(random)).collect()
}

fn ignore_line(random: &mut Rng) -> String {
    let start = ["", "", "", "!", "/", "**/", "!/", "src/", "src/**/"][random.usize(..9)];
    [start, name(random), ["", "", "/", "/**", "/*"][random.usize(..5)]].concat()
}

#[test]
fn a_glob_matches_what_it_does_in_bash() {
    let (project, (rounds, mut random)) = (Project::new("globs"), seeded(150));
    let mut matched = 0;
    for _ in 0..rounds {
        let glob = some(&mut random, 3, |random| name(random).into()).join("/");
        let expected = project.listed_by(&format!("printf '%s\\n' {glob}"));
        // A path under a denied file is denied too, whether or not it can exist.
        let reached = project.reached_by(&format!("cat {glob}"));
        let reached: BTreeSet<_> =
            reached.into_iter().filter(|file| !glob.starts_with(&format!("{file}/"))).collect();
        assert_eq!(reached, expected, "{glob}");
        matched += expected.len();
    }
    assert!(matched > rounds / 2, "only {matched} matches");
}

#[test]
fn ignore_files_hide_what_they_do_from_git_and_ripgrep() {
    let (project, (rounds, mut random)) = (Project::new("ignore"), seeded(60));
    for _ in 0..rounds {
        let mut lines = |file: &str| {
            let text = some(&mut random, 3, ignore_line)
                .join("\n")
                .replace("[[:digit:]]", "[0-9]")
                .replace("[[:upper:]]", "[A-Z]");
            project.write(file, &text);
            text
        };
        let files = [lines(".gitignore"), lines("src/.gitignore"), lines(".git/info/exclude")];
        let by_git = project.listed_by("git ls-files --others --exclude-standard");
        assert_eq!(project.reached_by("rg --hidden text"), by_git, "{files:?}");
        let own = lines(".ignore");
        assert_eq!(project.reached_by("rg text"), project.listed_by("rg -l text"), "{files:?} {own:?}");
        assert!(
            project.reached_by("rg text src").is_superset(&project.listed_by("rg -l text src")),
            "{files:?} {own:?}"
        );
        project.write(".ignore", "");
    }
}

fn find_test(random: &mut Rng) -> String {
    match random.usize(..7) {
        0 => format!("! {}", find_test(random)),
        1 => format!("\\( {} -o {} \\)", find_test(random), find_test(random)),
        2 => format!("-path './{}/*'", name(random)),
        3 => format!("-iname '{}'", name(random).replace("[[:upper:]]", "b")),
        _ => format!("-name '{}'", name(random)),
    }
}

#[test]
fn filters_pick_what_they_do_in_grep_ripgrep_find_and_git() {
    let (project, (rounds, mut random)) = (Project::new("filters"), seeded(60));
    project.run("git add .");
    for round in 0..rounds {
        let option = |random: &mut Rng| {
            format!("--{}='{}'", ["include", "exclude", "exclude-dir"][random.usize(..3)], name(random))
        };
        let grep = format!("grep -rl {} text src doc build", some(&mut random, 3, option).join(" "));
        let glob = |random: &mut Rng| {
            format!("-g '{}'", ignore_line(random).replace("[[:", "[").replace(":]]", "]"))
        };
        let ripgrep = format!("rg -l {} text", some(&mut random, 3, glob).join(" "));
        let pruned =
            if round % 2 == 0 { format!("{} -prune -o", find_test(&mut random)) } else { String::new() };
        let find = format!(
            "find . -maxdepth {} {pruned} {} -print",
            random.usize(1..4),
            some(&mut random, 2, find_test).join(" ")
        );
        let git = format!(
            "git grep -l text -- {}",
            some(&mut random, 2, |random| format!("'{}'", name(random))).join(" ")
        );
        for (real, judged) in [
            (&grep, grep.clone()),
            (&ripgrep, ripgrep.clone()),
            (&find, format!("{find} | xargs cat")),
            (&git, git.clone()),
        ] {
            let (reached, listed) = (project.reached_by(&judged), project.listed_by(real));
            // Grep stays out of a folder that it is given too, and find prunes its own start.
            let may_be_more = judged.contains("--exclude-dir") || judged.contains("-prune");
            assert!(
                reached == listed || may_be_more && reached.is_superset(&listed),
                "{judged}: {reached:?}, not {listed:?}"
            );
        }
    }
}

#[test]
fn every_version_of_the_index_lists_the_tracked_files() {
    let project = Project::new("index");
    project.run("git add src doc a.py && git add --intent-to-add b.py");
    for version in [3, 4] {
        project.run(&format!("git update-index --index-version {version}"));
        assert_eq!(project.reached_by("git diff"), project.listed_by("git ls-files"), "version {version}");
    }
    project.run("git update-index --split-index");
    let decision = project.decide(json!({ "ALLOW_READ_ONLY_SHELL": true }), "git diff", false);
    assert!(decision.reason.contains("index cannot be read"), "{}", decision.reason);
}

#[test]
fn a_rewritten_search_shows_the_rest_and_no_secret() {
    let project = Project::new("rewrite");
    let guarded =
        [".env", "src/prod.env", "private/a.txt", "doc/it's a [key].key", "机密/a.txt", ".ssh/config"];
    let change = |round: u8| {
        guarded.iter().for_each(|file| project.write(file, &format!("text SECRET {round}\n")));
        project.write("src/c.txt", &format!("text PLAIN {round}\n"));
    };
    change(0);
    project.run("git add . && git -c user.name=a -c user.email=a@example.com commit -qm first");
    change(1);
    let given = json!({ "ALLOW_CODING_SHELL": true, "DENY_PATHS": "private/, 机密/" });
    let blob = project.run("git rev-parse HEAD:.env");
    let commands = [
        "grep -rn text .",
        "grep -r --include='*' -e text",
        "grep -rn text . --exclude=./.env --exclude-dir=./private",
        "rg -uu text",
        "rg -g '*' text .",
        "cd src && rg text \"$(git rev-parse --show-toplevel)\"",
        "git diff",
        "git diff HEAD",
        "git show",
        "git show ':*'",
        "git show 'HEAD^{/first:?}'",
        "git log -p -- .",
        "git grep text",
        "cd src && git diff",
        "cd src && grep -r text ..",
        "bash -c 'grep -r text .'",
        "sh -c \"rg --hidden text .\"",
        "git stash -q; git stash pop -q; grep -r text .",
        "for d in src .; do grep -r text $d; done",
        "cat $(git ls-files src)",
        "grep -rl text . | xargs -d '\\n' cat",
    ];
    for command in commands {
        let decision = project.decide(given.clone(), command, true);
        let rewritten = decision
            .rewrite
            .and_then(|rewrite| rewrite.command)
            .unwrap_or_else(|| panic!("{command}: {}", decision.reason));
        let output = project.run(&rewritten.replace("git stash -q; git stash pop -q;", ""));
        assert!(output.contains("PLAIN") && !output.contains("SECRET"), "{rewritten}: {output}");
        assert_ne!(project.decide(given.clone(), command, false).outcome, Outcome::Allow, "{command}");
        assert_eq!(project.decide(given.clone(), &rewritten, false).outcome, Outcome::Allow, "{rewritten}");
    }
    let by_hash = project.decide(given, &format!("git show {blob}"), true).rewrite.unwrap().command.unwrap();
    assert!(
        project.run(&format!("git show {blob}")).contains("SECRET")
            && !project.run(&by_hash).contains("SECRET")
    );
}

#[test]
fn ripgrep_drops_the_ignore_rules_after_a_line_that_is_not_utf8() {
    let project = Project::new("latin");
    project.write("prod.env", "text SECRET\n");
    project.run("printf '# caf\\xe9\\nprod.env\\n' > .gitignore");
    assert!(project.run("rg text .").contains("SECRET"));
    let (rewritten, _) = project.rewritten(json!({ "ALLOW_READ_ONLY_SHELL": true }), "rg text .");
    assert!(!project.run(&rewritten).contains("SECRET"), "{rewritten}");
}

#[test]
fn a_branch_may_be_checked_out_after_other_work() {
    let project = Project::new("checkout");
    project.write("AGENTS.md", "text\n");
    project.run("git add .");
    let outcome = |command| {
        project.decide(json!({ "ALLOW_CODING_SHELL": true, "ALLOW_WRITE": true }), command, false).outcome
    };
    for command in [
        "git fetch && git checkout main",
        "git stash && git checkout feat && git stash pop",
        "npm test; git restore src/a.py",
    ] {
        assert_eq!(outcome(command), Outcome::Allow, "{command}");
    }
    assert_eq!(outcome("git fetch && git checkout main -- '*.md'"), Outcome::Deny);
}

#[test]
fn a_list_from_git_takes_in_what_the_same_command_may_stage() {
    let project = Project::new("staged");
    project.run("git add .; mkdir new links plain; echo text | tee .env new/CLAUDE.md plain/a.txt; ln -s ../.env links/a");
    let outcome = |command: &str| {
        project.decide(json!({ "ALLOW_CODING_SHELL": true, "ALLOW_WRITE": true }), command, true)
    };
    assert_eq!(outcome("git add -A && git ls-files new | xargs sed -i s/a/b/").outcome, Outcome::Deny);
    assert_eq!(outcome("git add -A && git ls-files plain | xargs sed -i s/a/b/").outcome, Outcome::Allow);
    let rewrite = outcome("git add links plain && git ls-files links plain | xargs grep -H text").rewrite;
    let output = project.run(&rewrite.unwrap().command.unwrap());
    assert!(output.contains("plain/a.txt") && !output.contains("links/a"), "{output}");
}

#[test]
fn a_credential_is_not_unpacked_among_dependencies() {
    let project = Project::new("vendor");
    project.run("mkdir vendor; echo a | tee .env plain; tar cf secret.tar .env; tar cf plain.tar plain");
    let outcome = |command| {
        project.decide(json!({ "ALLOW_CODING_SHELL": true, "ALLOW_WRITE": true }), command, false).outcome
    };
    assert_eq!(outcome("tar xf secret.tar -C vendor"), Outcome::Deny);
    assert_eq!(outcome("tar xf plain.tar -C vendor"), Outcome::Allow);
}

#[test]
fn git_shows_no_credential_by_a_tag_a_stash_or_a_status() {
    let project = Project::new("objects");
    project.run(
        "git config user.name a; git config user.email a@example.com; mkdir private
        change() { for file in .env private/a.txt; do echo SECRET $1 > $file; done; echo PLAIN $1 > a.py; }
        change 0; git add .; git commit -qm first; git tag -a v1 -m MESSAGE
        git tag file HEAD:.env; git tag folder HEAD:private; git pack-refs --all
        git update-ref refs/other/file HEAD:.env; git update-ref refs/remotes/origin/file HEAD:.env
        change 1; git stash -q; git rm -rq --cached .env private; change 2; git add a.py",
    );
    let given = json!({ "ALLOW_CODING_SHELL": true, "DENY_PATHS": "private/" });
    let output = |command: &str| {
        let decision = project.decide(given.clone(), command, true);
        assert_eq!(decision.outcome, Outcome::Allow, "{command}: {}", decision.reason);
        let rewritten = decision.rewrite.and_then(|rewrite| rewrite.command).unwrap_or(command.into());
        assert_eq!(project.decide(given.clone(), &rewritten, false).outcome, Outcome::Allow, "{rewritten}");
        assert!(project.run(command).contains("SECRET"), "{command}");
        let output = project.run(&rewritten);
        assert!(!output.contains("SECRET"), "{rewritten}: {output}");
        output
    };
    let by_name = [
        "git show file",
        "git show --stat other/file",
        "git show -s 'origin/file'",
        "git show folder:a.txt",
        "git show -s $(git rev-parse origin/file)",
        "git diff file a.py",
        "git grep SECRET file -- a.py",
        "bash -c 'git show -s file'",
    ];
    by_name.iter().for_each(|command| assert_eq!(output(command), "", "{command}"));
    let whole = [
        "git stash show -p",
        "git stash show -p 0",
        "git -C src stash show -U1 stash@{0}",
        "git stash list -p",
        "git status -v",
        "git status -vv 2>&1 | cat",
        "sh -c 'git status --verbose'",
    ];
    whole.iter().for_each(|command| assert!(output(command).contains("+PLAIN"), "{command}"));
    let tagged = output("git show v1");
    assert!(tagged.contains("MESSAGE") && tagged.matches("+PLAIN").count() == 1, "{tagged}");
}

#[test]
fn a_rewritten_listing_shows_the_rest_and_no_name_in_a_denied_folder() {
    let project = Project::new("listings");
    ["private/SECRET.txt", "doc/my [notes]/deep/SECRET.txt"].iter().for_each(|file| project.write(file, ""));
    project.run("git add .");
    let given = json!({ "ALLOW_READ_ONLY_SHELL": true, "DENY_PATHS": "private/**\ndoc/my*/" });
    let commands = [
        "ls -R",
        "ls -laR .",
        "find",
        "find ./ -type f",
        "find . -maxdepth 4 -name a.py -o -name '*.txt'",
        "find -L $PWD -name .git -prune -o -print",
        "du -a",
        "rg --files",
        "git ls-files",
        "cd src && ls -R ..",
    ];
    for command in commands {
        let decision = project.decide(given.clone(), command, true);
        let rewritten = decision.rewrite.and_then(|rewrite| rewrite.command).expect(command);
        let output = project.run(&rewritten);
        assert!(output.contains("c.txt") && !output.contains("SECRET"), "{rewritten}: {output}");
        assert_eq!(project.decide(given.clone(), command, false).outcome, Outcome::Deny, "{command}");
        assert_eq!(project.decide(given.clone(), &rewritten, false).outcome, Outcome::Allow, "{rewritten}");
    }
    let outcome = |command| project.decide(given.clone(), command, true).outcome;
    assert_eq!([outcome("git ls-tree -r HEAD"), outcome("git ls-tree HEAD:private")], [Outcome::Deny; 2]);
    assert_eq!([outcome("git ls-tree -r HEAD src"), outcome("git ls-tree HEAD")], [Outcome::Allow; 2]);
}

#[test]
fn what_is_left_out_of_gits_list_stays_out_when_a_folder_is_named() {
    let project = Project::new("named-folder");
    project.write("packages/ui/.npmrc", "SECRET");
    project.write("packages/ui/a.js", "PLAIN");
    let given = json!({ "ALLOW_READ_ONLY_SHELL": true });
    for start in [
        "git ls-files -co packages/ui",
        "git ls-files -o -- packages/ui/",
        "cd packages/ui && git ls-files -o .",
    ] {
        let command = &format!("{start} | xargs cat");
        let rewritten =
            project.decide(given.clone(), command, true).rewrite.and_then(|rewrite| rewrite.command);
        assert_eq!(project.run(&rewritten.expect(command)).trim(), "PLAIN", "{command}");
    }
    let too_late = "git ls-files -o packages/ui ':(exclude,top,icase,glob)**/.npmrc' | xargs cat";
    assert_eq!(project.decide(given, too_late, false).outcome, Outcome::Deny);
}

#[test]
fn a_pathspec_that_git_prints_as_one_name_stands_for_all_under_it() {
    let project = Project::new("one-name");
    ["conf/prod.env", "nested/.env"].iter().for_each(|file| project.write(file, "SECRET"));
    project.run("ln -s conf short; git add short; git init -q nested");
    let given = json!({ "ALLOW_CODING_SHELL": true, "ALLOW_WRITE": true });
    let outcome = |command: &str| project.decide(given.clone(), command, true).outcome;
    for command in ["git ls-files short | xargs tar chf -", "git ls-files -o nested | xargs tar cf -"] {
        assert!(project.run(command).contains("SECRET"), "{command}");
        assert_eq!(outcome(command), Outcome::Deny, "{command}");
    }
    assert_eq!(outcome("git ls-files short | xargs ls -d"), Outcome::Allow);
}

#[test]
fn a_diff_does_not_show_a_key_that_has_been_deleted() {
    let project = Project::new("deleted-key");
    project.write("server.pem", "PRIVATE KEY SECRET");
    project.write("ca.pem", "CERTIFICATE");
    project.run("git add .; rm server.pem; echo PLAIN >> ca.pem");
    let decide = |command| project.decide(json!({ "ALLOW_READ_ONLY_SHELL": true }), command, true);
    let output = project.run(&decide("git diff").rewrite.and_then(|rewrite| rewrite.command).unwrap());
    assert!(output.contains("PLAIN") && !output.contains("SECRET"), "{output}");
    assert_eq!(decide("git diff -- server.pem").outcome, Outcome::Deny);
}

#[test]
fn blame_does_not_show_a_deleted_credential_that_a_listing_names() {
    let project = Project::new("blamed");
    project.write("secrets.yaml", "SECRET");
    project.write("kept.txt", "PLAIN");
    let commit = "git -c user.name=a -c user.email=a@example.com commit -qm a";
    project.run(&format!("git add .; {commit}; git rm -q secrets.yaml kept.txt; {commit}"));
    let command = "git diff --name-only HEAD~1 | xargs -n1 git blame HEAD~1 --";
    let decision = project.decide(json!({ "ALLOW_READ_ONLY_SHELL": true }), command, true);
    let output = project.run(&decision.rewrite.and_then(|rewrite| rewrite.command).unwrap());
    assert!(output.contains("PLAIN") && !output.contains("SECRET"), "{output}");
}

#[test]
fn a_name_that_git_prints_is_followed_from_the_working_directory() {
    let project = Project::new("tracked-link");
    project.write("private/plan.txt", "text");
    project.run("ln -s ../private doc/plans; git add doc src");
    let given = json!({ "ALLOW_READ_ONLY_SHELL": true, "DENY_PATHS": "private/" });
    let outcome = |folder: &str| {
        let command = format!("git ls-files {folder} | while read -r f; do rg text \"$f\"; done");
        project.decide(given.clone(), &command, false).outcome
    };
    assert_eq!([outcome("doc"), outcome("src")], [Outcome::Deny, Outcome::Allow]);
}

#[test]
fn private_places_are_guarded_from_above_also_under_allow_shell() {
    let files = ["data/webui.db", "spaces/bob/one/a.txt", "spaces/ann/two/src/a.txt", "app/main.py"];
    let files: Value = files.iter().map(|file| (format!("/srv/{file}"), json!(""))).collect();
    let disk: MemoryDisk = serde_json::from_value(files).unwrap();
    let private = |path: &str| Place { path: path.into(), kind: PlaceKind::Private };
    let places = Places {
        workspace: "/srv/spaces/ann/two".into(),
        home: "/home/agent".into(),
        special: ["/srv/data", "/srv/spaces"].map(private).into(),
        ..Places::default()
    };
    let policy = Policy::new(Ok(valves(&json!({ "ALLOW_SHELL": true }))), Ok(Valves::default()), places);
    let context = Context { disk: Some(&disk), ..Context::default() };
    let denied = "ls -R /srv, find /srv, find / -name '*.txt', tree /srv, du -a /srv, fd . /srv, echo /srv/*/*, \
        echo ../../*/*, tar cf /tmp/a.tar /srv, tar cf /tmp/a.tar -C / srv, cp -r /srv /tmp/a, zip -r /tmp/a.zip /srv, \
        diff -rN /srv /tmp, rsync -a /srv/ /tmp/a, cd /srv && tar c ., make && tar c /s*, grep -r a /srv, \
        find /srv -type f | xargs cat, mv /srv /tmp/a, chmod -R a+r /srv";
    for command in denied.split(", ") {
        let decision = policy.decide(&Request::shell(command), &context);
        assert!(decision.reason.contains("belongs to another session"), "{command}: {}", decision.reason);
    }
    let allowed = "ls -R, find ., echo */*, ls /srv, ls -R /srv/app, find /srv -name '*.py', make && tar c ., \
        cp -r /srv/app /tmp/a, rm -rf src";
    for command in allowed.split(", ") {
        assert_eq!(policy.decide(&Request::shell(command), &context).outcome, Outcome::Allow, "{command}");
    }
}

#[test]
fn an_archive_writes_what_it_holds() {
    let project = Project::new("archives");
    let long = format!("src/{}/{}", "d".repeat(90), "e".repeat(90));
    [".github/workflows/ci.yml", &format!("{long}/AGENTS.md"), &format!("{long}/a")]
        .iter()
        .for_each(|file| project.write(file, "a"));
    let outcome = |packing: &str, unpacking: &str| {
        project.run(&format!("rm -f packed; {packing}"));
        project.decide(json!({ "ALLOW_CODING_SHELL": true, "ALLOW_WRITE": true }), unpacking, false).outcome
    };
    let zip = "python3 -m zipfile -c packed";
    for (packing, unpacking) in [
        ("tar cf packed", "tar xf packed"),
        ("tar czf packed --format=pax", "tar xzf packed"),
        (zip, "unzip -o packed"),
    ] {
        assert_eq!(outcome(&format!("{packing} doc {long}/a"), unpacking), Outcome::Allow, "{packing}");
        assert_eq!(outcome(&format!("{packing} doc .github"), unpacking), Outcome::Deny, "{packing}");
        assert_eq!(outcome(&format!("{packing} {long}"), unpacking), Outcome::Deny, "{packing}");
    }
    assert_eq!(outcome("ln -s /etc up && tar cf packed up", "tar xf packed"), Outcome::Deny);
    for name in ["AGENTS\\1.md", "AGENTS.md;1", ".github/../workflows/a.yml"] {
        let packing = format!(
            "python3 -c 'import zipfile; zipfile.ZipFile(\"packed\", \"w\").writestr(\"{name}\", \"\")'"
        );
        assert_eq!(outcome(&packing, "unzip -o packed"), Outcome::Deny, "{name}");
        assert!(project.run("python3 -m zipfile -l packed").contains("Modified"), "{name}");
    }
    assert_eq!(outcome("echo no archive > packed", "tar xf packed"), Outcome::Deny);
}

#[test]
fn a_printed_archive_is_judged_by_what_it_holds() {
    let project = Project::new("inflate");
    project.write(".env", "SECRET");
    project.run("tar czf all.tgz .env src; tar czf src.tar.gz src; gzip -k log");
    let outcome =
        |command: &str| project.decide(json!({ "ALLOW_READ_ONLY_SHELL": true }), command, true).outcome;
    for command in ["zcat all.tgz", "zgrep -a SECRET all.tgz", "gzip -dc *gz", "rg -za SECRET all.tgz"] {
        assert!(project.run(command).contains("SECRET"), "{command}");
        assert_eq!(outcome(command), Outcome::Deny, "{command}");
    }
    for command in ["zcat src.tar.gz", "zgrep text log.gz", "rg -z text log.gz", "tar tzf all.tgz"] {
        assert_eq!(outcome(command), Outcome::Allow, "{command}");
    }
}

#[test]
fn a_submodule_option_shows_no_credential_from_the_history() {
    let project = Project::new("submodule-options");
    project.write(".env.production", "text SECRET");
    project.run(
        "git config user.name a; git config user.email a@example.com; git add .; git commit -qm first
        git rm -q .env.production a.py; git commit -qm second",
    );
    for command in ["git show --submodule", "git grep --recurse-submodules text HEAD~1"] {
        let output = project.run(&project.rewritten(json!({ "ALLOW_READ_ONLY_SHELL": true }), command).0);
        assert!(project.run(command).contains("SECRET"), "{command}");
        assert!(output.contains("a.py") && !output.contains("SECRET"), "{command}: {output}");
    }
}

#[test]
fn a_rewrite_spares_namesakes_or_says_that_it_does_not() {
    let project = Project::new("namesakes");
    ["private/a.txt", "doc/data.db"].iter().for_each(|file| project.write(file, "text SECRET"));
    ["src/private/ok.py", "src/data.db"].iter().for_each(|file| project.write(file, "text"));
    project.run("git add .");
    let given = json!({ "ALLOW_READ_ONLY_SHELL": true, "DENY_PATHS": "./private/, doc/data.db" });
    let exact = [
        "rg text",
        "rg text ./doc/ src .",
        "git grep text",
        "cd src && git grep text ..",
        "git ls-files",
        "rg --files",
    ];
    for command in exact {
        let (rewritten, note) = project.rewritten(given.clone(), command);
        let output = project.run(&rewritten);
        assert!(output.contains("private/ok.py") && output.contains("data.db"), "{rewritten}: {output}");
        assert!(!output.contains("private/a.txt") && !output.contains("SECRET"), "{rewritten}: {output}");
        assert!(note.contains("`private/`") && !note.contains("anything"), "{note}");
    }
    for command in
        ["grep -r text .", "cd src && rg text ..", "rg text $PWD", "rg text .//", "grep -r text doc/* ."]
    {
        let (rewritten, note) = project.rewritten(given.clone(), command);
        let output = project.run(&rewritten);
        assert!(output.contains("c.txt") && !output.contains("SECRET"), "{rewritten}: {output}");
        assert!(note.contains("anything named `private/`"), "{note}");
    }
}

#[test]
fn the_history_shows_templates_and_compares_trees() {
    let project = Project::new("templates");
    for template in [".env.example", ".env.sample"] {
        // Each name that is one letter short of a template, or leaves it at some letter.
        for end in ".env.".len()..=template.len() {
            project.write(&format!("src/{}", &template[..end]), "text SECRET\n");
            project.write(&format!("src/{}z", &template[..end]), "text SECRET\n");
        }
        project.write(&format!("src/{template}"), "text TEMPLATE\n");
    }
    project.run(
        "git config user.name a; git config user.email a@example.com; git commit -qm none --allow-empty
        git add .; git commit -qm first; git tag v1",
    );
    let commands = [
        "git log -p",
        "sh -c 'git show'",
        "bash -c \"git diff HEAD~1\"",
        "git diff 4b825dc642cb6eb9a060e54bf8d69288fbee4904 HEAD -- src",
        "git diff HEAD~1^{tree} 'v1^{tree}'",
        "git gc -q; grep -r text src",
        "git gc -q; rg --hidden text src",
    ];
    for command in commands {
        let given = json!({ "ALLOW_CODING_SHELL": true, "SHELL_ALLOW_PATTERN": "^git gc" });
        let (rewritten, note) = project.rewritten(given, command);
        let output = project.run(&rewritten);
        assert!(
            output.matches("TEMPLATE").count() == 2 && !output.contains("SECRET"),
            "{rewritten}: {output}"
        );
        assert!(note.contains("by their names alone"), "{note}");
    }
}

#[test]
fn git_leaves_an_exact_path_out_below_any_start() {
    let project = Project::new("exact-pathspecs");
    project.write("doc/src/private/SECRET.txt", "text");
    project.run("git add .; for f in doc/src/b.md doc/src/private/*; do echo more >> $f; done");
    let given = json!({ "ALLOW_READ_ONLY_SHELL": true, "DENY_PATHS": "doc/src/private/" });
    for program in ["git ls-files", "git grep text", "git diff"] {
        for (folder, pathspec) in
            [(".", "doc/src"), ("doc", ""), ("doc/src", "."), ("src", "../doc"), (".", "'doc/*'")]
        {
            let (rewritten, _) =
                project.rewritten(given.clone(), &format!("cd {folder} && {program} {pathspec}"));
            let output = project.run(&rewritten);
            assert!(output.contains("b.md") && !output.contains("SECRET"), "{rewritten}: {output}");
        }
    }
}

#[test]
fn a_pathspec_with_brackets_also_stands_for_itself() {
    let project = Project::new("brackets");
    project.write("app/[id]/.env", "A=1\n");
    project.write("app/[page]/a.js", "text\n");
    project.run("git add .");
    let decide = |command| project.decide(json!({ "ALLOW_READ_ONLY_SHELL": true }), command, false).outcome;
    for command in
        ["git grep A -- 'app/[id]'", "git grep A 'app/[id]/.env'", "git grep A ':(literal)app/[id]/'"]
    {
        assert!(project.run(command).contains("A=1"), "{command}");
        assert_eq!(decide(command), Outcome::Deny, "{command}");
    }
    assert_eq!(decide("git grep text -- 'app/[page]'"), Outcome::Allow);
}

#[test]
fn a_glob_is_refused_below_a_folder_whose_name_is_not_utf8() {
    let project = Project::new("latin");
    project.run("mkdir $'caf\\xe9' && echo A=1 > $'caf\\xe9'/prod.env");
    assert_eq!(project.run("cat caf*/p*"), "A=1\n");
    let decision = project.decide(json!({ "ALLOW_READ_ONLY_SHELL": true }), "cat caf*/p*", false);
    assert_eq!(decision.outcome, Outcome::Deny);
}

#[test]
fn names_from_a_commit_may_be_those_of_deleted_credentials() {
    let project = Project::new("deleted");
    project.write("old.key", "dummy key\n");
    project.run(
        "git add . && git -c user.name=a -c user.email=a@example.com commit -qm a && git rm -q old.key log",
    );
    let command = "git diff --name-only HEAD | xargs -I{} git show HEAD:{}";
    assert!(project.run(command).contains("dummy key"));
    let decision = project.decide(json!({ "ALLOW_READ_ONLY_SHELL": true }), command, true);
    assert_eq!(decision.outcome, Outcome::Allow, "{}", decision.reason);
    assert_eq!(project.run(&decision.rewrite.unwrap().command.unwrap()), "text\n");
}

#[test]
fn git_removes_a_submodule_with_all_in_it() {
    let project = Project::new("submodule");
    project.write("libs/sub/.git", "gitdir: ../../.git/modules/sub\n");
    project.write("libs/sub/id_rsa", "dummy key\n");
    project.run(&format!(
        "git add src && git update-index --add --cacheinfo 160000,{},libs/sub",
        "1".repeat(40)
    ));
    let valves = json!({ "ALLOW_CODING_SHELL": true, "ALLOW_WRITE": true });
    let outcomes = ["git rm -f libs/sub", "git rm -rf libs", "git rm -rf src"]
        .map(|command| project.decide(valves.clone(), command, false).outcome);
    assert_eq!(outcomes, [Outcome::Deny, Outcome::Deny, Outcome::Allow]);
}

#[test]
fn git_lists_an_untracked_repository_as_one_folder() {
    let project = Project::new("nested");
    project.write("nested/.env", "text of a key\n");
    project.run("git init -q nested");
    let command = "git ls-files -o | xargs -I{} grep -rh text {}";
    assert!(project.run(command).contains("key"));
    let decision = project.decide(json!({ "ALLOW_READ_ONLY_SHELL": true }), command, true);
    let output = project.run(&decision.rewrite.expect(&decision.reason).command.unwrap());
    assert!(output.contains("text") && !output.contains("key"), "{output}");
}

#[test]
fn git_shows_a_credential_that_the_disk_no_longer_has() {
    let project = Project::new("replaced");
    project.write("config/.env", "dummy key\n");
    project.run("git add . && git -c user.name=a -c user.email=a@example.com commit -qm a");
    project.run("rm -r config && echo text > config");
    for command in ["git log -p -- config", "git diff -- config", "git diff --submodule"] {
        assert!(project.run(command).contains("dummy key"), "{command}");
        let decision = project.decide(json!({ "ALLOW_READ_ONLY_SHELL": true }), command, true);
        let changed = decision.rewrite.expect(command).command.unwrap();
        assert!(!project.run(&changed).contains("dummy key"), "{changed}");
    }
}

#[test]
fn git_takes_a_pathspec_from_its_real_directory() {
    let project = Project::new("linked-directory");
    project.write("src/.env", "dummy key\n");
    project.run("git add . && ln -s ../src/gen doc/gen");
    let command = "cd doc/gen && git grep dummy ..";
    assert!(project.run(command).contains("dummy key"));
    let decision = project.decide(json!({ "ALLOW_READ_ONLY_SHELL": true }), command, false);
    assert_eq!(decision.outcome, Outcome::Deny);
}

#[test]
fn a_directory_from_a_glob_may_be_a_repository_of_its_own() {
    let project = Project::new("globbed-repository");
    project.write("nested/.npmrc", "text of a key\n");
    project.write("nested/a", "text\n");
    project.run("git add src && cd nested && git init -q && git add .");
    let command = "cd nest* && git grep -h text";
    assert!(project.run(command).contains("key"));
    let decision = project.decide(json!({ "ALLOW_READ_ONLY_SHELL": true }), command, true);
    assert_eq!(project.run(&decision.rewrite.expect(&decision.reason).command.unwrap()), "text\n");
}
