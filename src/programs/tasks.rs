//! What the name of a script or a target, or of one of its options, says about it.

use crate::action::Access;
use crate::paths::glob;
use crate::text::{Slices, Words};

/// Names of work that reaches beyond the project, whatever else the name says. See also [`is_deploy_or_publish`].
static OUTWARD: Words = Words::new(
    "redeploy undeploy publishing unpublish push upload ship rollout provision destroy uninstall nuke",
);
/// Names of such work, unless the name also says that it only builds or checks.
static USUALLY_OUTWARD: Words = Words::new(
    "release prerelease migrate migration migrations migrator rollback install upgrade seed drop wipe purge \
    reset apply promote sync bump",
);
static INWARD: Words = Words::new(
    "test tests testing spec check lint verify validate repro reproduce debug demo build assemble \
    compile bundle status dry generate make create new fix notes preview unit patch spotless format",
);

/// Names that projects give their scripts, although a program has them too.
const USUAL_SCRIPTS: &str =
    "test build watch fmt format check lint clean coverage serve type time compile bundle";

const LOADED_FILES: &str = "*.py *.pth *.js *.[cm]js *.ts *.[jt]sx *.sh *.rb *.php *.go *.rs *.[ch] *.cc *.cpp \
    *.cs *.java *.kt *.kts *.jar *.so *.mk *.cmake *.gradle *.toml *proj [A-Z]*file makefile justfile \
    package.json composer.json pom.xml CMakeLists.txt";
const OUTPUT_OPTIONS: &str = "-o --out* --*-out --*-output* --*Output[DF]* --*-out-* --*dest* --junit* \
    --*-report --cache-location --report*[Dd]ir* --log-junit --coverage-* --redirect-warnings \
    --temp-dir* --save* --write* --log*[Ff]ile --report*[Ff]ile --cache*[Dd]ir* --build*[Dd]ir --dist*[Dd]ir \
    --target*[Dd]ir --coverage*[Dd]ir*";

pub fn is_usual_script(name: &str) -> bool {
    USUAL_SCRIPTS.lists(name)
}

/// The words of a name such as `db:migrate`, `publishToMaven` or `deploy-prod.sh`, in small letters.
fn words(name: &str) -> String {
    let mut words = String::with_capacity(name.len() + 4);
    let mut was_small = false;
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && was_small {
            words.push(' ');
        }
        words.push(if letter.is_ascii_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
        was_small = letter.is_ascii_lowercase();
    }
    words
}

/// Whether a name says that it deploys, publishes, releases, migrates or the like. Commas and `and` join several.
pub fn is_outward(names: &str) -> bool {
    names.split(',').any(|name| name == "gh-pages" || words(name).split(" and ").any(are_outward))
}

/// npm runs `predeploy` and `postpublish` around their scripts, and names such as `deployprod` are run together.
fn is_deploy_or_publish(word: &str) -> bool {
    let stem = ["pre", "post", "auto"].iter().find_map(|start| word.strip_prefix(start)).unwrap_or(word);
    stem.starts_with("deploy") && !stem.starts_with("deploye") || stem == "publish"
}

fn says(words: &str, list: &Words) -> bool {
    words.split_ascii_whitespace().any(|word| list.lists(word))
}

/// Whether a name says that it only builds or checks.
pub fn is_inward(name: &str) -> bool {
    says(&words(name), &INWARD)
}

/// Whether a script's folder says what its own name does not, as in `deploy/prod.sh`. `target/release` does not.
pub fn is_in_outward_folder(folder: &str, name: &str) -> bool {
    let is_outward = |word| is_deploy_or_publish(word) || word.starts_with("migrat");
    words(folder).split_ascii_whitespace().any(is_outward) && !is_inward(name)
}

fn are_outward(words: &str) -> bool {
    words.split_ascii_whitespace().any(is_deploy_or_publish)
        || says(words, &OUTWARD)
        || says(words, &USUALLY_OUTWARD) && !says(words, &INWARD)
}

/// As [`is_outward`], for an argument of the project's own program, which may as well be a file or a test's name.
pub fn is_outward_verb(argument: &str) -> bool {
    let is_noun = matches!(
        argument.trim_end_matches(char::is_numeric),
        "migration" | "migrations" | "deployment" | "sync" | "apply"
    );
    !argument.contains(['/', '.', '_', ' ', '=']) && !is_noun && is_outward(argument)
}

/// Whether a shell that is handed the name would do more than run one program.
pub fn has_shell_syntax(name: &str) -> bool {
    name.contains([';', '|', '&', '`', '<', '>', '\n']) || name.holds("$(")
}

pub fn is_off(value: &str) -> bool {
    matches!(value, "" | "0" | "false" | "no" | "never")
}

/// Whether a setting such as `PUSH=1` switches on such work.
pub fn is_outward_setting(setting: &str) -> bool {
    let (name, value) = setting.split_once('=').unwrap_or((setting, "1"));
    !is_off(value) && ["deploy", "publish", "push"].iter().any(|verb| name.eq_ignore_ascii_case(verb))
}

/// The same for an option. After a name that `is_inward`, one such as `--reset` is about that work.
pub fn is_outward_option(option: &str, is_inward: bool) -> bool {
    let is_verb =
        |name: &str| !name.has(b'-') && !matches!(name, "seed" | "release") && is_outward_verb(name);
    option.strip_prefix("--").is_some_and(|name| is_outward_setting(name) || !is_inward && is_verb(name))
}

/// What a script of this name does to the paths that it is given, if its name tells.
pub fn access_of(name: &str) -> Option<Access> {
    let words = words(name);
    let has = |list: &str| words.split_ascii_whitespace().any(|word| list.lists(word));
    match () {
        () if has("clean clear rm rimraf del remove delete") => Some(Access::Remove),
        () if has("format fmt fix prettier") && !has("check") => Some(Access::Write),
        () => None,
    }
}

/// Whether a build, a test or a script may load a file of this name without being told to.
pub fn may_be_loaded(name: &str) -> bool {
    glob::lists(LOADED_FILES, name)
}

/// What the project's own program seems to do to the path after this option.
pub fn access_of_option(option: &str) -> Option<Access> {
    match option {
        "--basetemp" => Some(Access::Remove),
        _ => (option.starts_with('-') && glob::lists(OUTPUT_OPTIONS, option)).then_some(Access::Write),
    }
}
