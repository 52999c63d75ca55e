//! The files and variables that are known to hold credentials.

use super::glob::{self, Glob};
use super::names::{Name, NameList, is_dependency_folder};
use super::{Layout, path};
use crate::text::Slices;
use crate::value::hole;
use bumpalo::Bump;
use std::sync::LazyLock;

#[rustfmt::skip]
static FILES: LazyLock<NameList> = LazyLock::new(|| NameList::new(&[
    // Private keys
    "id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", "ssh_host_*_key", "*key*.pem", "*priv*.pem", "*.key", "*.p12",
    "*.pfx", "*.p8", "*.ppk", "*.jks", "*.keystore", "*.kdbx", "*.pkcs12", "*.keytab", "*.key.bak",
    "!*.pub", "!*pub*.pem", "!*.md", "!*.py", "!*.rs", "!*.js", "!*.ts", "!*.go",
    // A project's settings
    "*.env", ".env.*", ".envrc", ".envrc.*", ".env~", "..env*.sw*", ".dev.vars*", "*.tfstate", "*.tfstate.*",
    "env.local", ".env-*", ".env copy*", "#.env*", ".flaskenv", "secret*.tfvars", ".env_*", "secret.json",
    "local.settings.json", "secrets.y*ml", "secrets.json", "secrets.toml", "secrets.*.bak", ".secrets.*.sw*",
    "secrets_BASE_*l", "secrets_LOCAL_*l", "secrets_REMOTE_*l", ".secrets",
    ".secrets.y*ml", ".secrets.json", ".secrets.toml", "credentials.json", "client_secret*.json",
    "service*account*.json", ".htpasswd", "*firebase-adminsdk*.json", ".vault_pass*", ".sentryclirc", "kubeconfig",
    "webui.db*", ".webui_secret_key", "!*example", "!*example.bak", "!*sample", "!*template", "!*.dist", "!*.tmpl",
    "!*.tpl", "!*example*.env", "!*sample*.env", "!*template*.env", "!*.d.ts",
    // Where git keeps plain copies of any file
    ".git/rr-cache/", ".git/lost-found/",
    // What tools keep in a home folder
    ".ssh/", ".aws/", ".gnupg/", ".azure/", ".oci/", ".password-store/", ".config/gcloud/", ".config/op/",
    "uv/credentials/", ".config/github-copilot/", ".local/share/keyrings/", "Library/Keychains/", ".ssh/config",
    ".aws/credentials", ".kube/config*", ".docker/config.json", "gh/hosts.yml", "glab-cli/config.yml",
    "git/credentials", ".cargo/credentials*", ".gem/credentials", "composer/auth.json", ".composer/auth.json",
    "containers/auth.json", "pypoetry/auth.toml", "huggingface/token", "doctl/config.yaml", ".fly/config.yml",
    "rclone.conf", "credentials.tfrc.json", "application_default_credentials.json", ".terraformrc", ".vault-token",
    ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".s3cfg", ".boto", ".databrickscfg", ".config/hub",
    ".git-credentials", ".*_history", ".pg_service.conf", "pgpass.conf",
    // What agents keep
    ".copilot/", ".claude.json", ".credentials.json", ".claude/projects/", ".codex/auth.json", ".codex/sessions/",
    "oauth_creds.json", "opencode/auth.json", "session-state/*/events.jsonl", "session-state/*/session.db",
    "session-store.db*",
    // The machine's own
    "/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/ssl/private/", "/etc/kubernetes/admin.conf",
    "/etc/rancher/k3s/k3s.yaml", "/etc/mysql/debian.cnf", "/etc/wireguard/", "/run/secrets/", "/var/run/secrets/",
    "/proc/*/environ", "/proc/*/task/*/environ", "/proc/*/mem", "/proc/*/fd/*",
]));

/// Files that hold passwords in a home folder, and none in a project.
const IN_HOME: &[&str] = &[
    ".m2/settings.xml",
    ".gradle/gradle.properties",
    ".yarnrc.yml",
    ".kaggle/kaggle.json",
    ".config/pnpm/rc",
    ".config/pip/pip.conf",
    ".bunfig.toml",
    ".snowflake/connections.toml",
    ".snowflake/config.toml",
    ".snowsql/config",
    ".config/hcloud/cli.toml",
    ".aliyun/config.json",
    ".hex/hex.config",
    ".config/argocd/config",
    ".talos/config",
    ".modal.toml",
    ".config/ngrok/ngrok.yml",
    "AppData/Roaming/gcloud",
    "AppData/Roaming/GitHub CLI/hosts.yml",
    "AppData/Roaming/NuGet/NuGet.Config",
    "AppData/Local/github-copilot",
    ".mc/config.json",
    ".cursor/mcp.json",
    ".continue/config.*",
    ".aider.conf.yml",
    ".config/Claude/claude_desktop_config.json",
    "Library/Application Support/Claude/claude_desktop_config.json",
    ".dbt/profiles.yml",
    ".config/stripe/config.toml",
    ".mozilla/firefox/*/logins.json",
    ".mozilla/firefox/*/key4.db",
    ".bundle/config",
    ".nuget/NuGet/NuGet.Config",
    ".claude/history.jsonl",
    ".codex/history.jsonl",
    ".local/share/fish/fish_history",
    ".config/sops/age/keys.txt",
    "Library/Application Support/sops/age/keys.txt",
    ".wrangler/config/default.toml",
    ".config/.wrangler/config/default.toml",
    "Library/Preferences/.wrangler/config/default.toml",
    ".netlify/config.json",
    ".config/netlify/config.json",
    "Library/Preferences/netlify/config.json",
    ".vercel/auth.json",
    ".local/share/com.vercel.cli/auth.json",
    "Library/Application Support/com.vercel.cli/auth.json",
    ".config/configstore/firebase-tools.json",
    ".config/helm/repositories.yaml",
    ".config/helm/registry/config.json",
    "Library/Preferences/helm/repositories.yaml",
    "Library/Preferences/helm/registry/config.json",
];

/// What editors, merges and people add to the name of a copy.
const BACKUPS: &[&str] = &[".bak", ".orig", ".rej", "~HEAD", ".old", ".backup", "~"];

/// The devices that hold every file, or the machine's memory.
const DISKS: &str = "[shv]d[a-z]* xvd* nvme* mmcblk* dm-* md[0-9]* mapper disk* rdisk* root mem kmem";

/// Such a file may be a certificate or a private key. Only its content tells.
const MAY_HOLD_KEY: &str = "*.pem";

/// `.env.*` without `.env.example` and `.env.sample`. Neither git nor ripgrep can take a name back from a glob.
const ENV_BUT_TEMPLATES: &str = "\
    .env. .env.[!es]* .env.e .env.e[!x]* .env.ex .env.ex[!a]* .env.exa .env.exa[!m]* .env.exam \
    .env.exam[!p]* .env.examp .env.examp[!l]* .env.exampl .env.exampl[!e]* .env.example?* .env.s .env.s[!a]* \
    .env.sa .env.sa[!m]* .env.sam .env.sam[!p]* .env.samp .env.samp[!l]* .env.sampl .env.sampl[!e]* \
    .env.sample?*";

const VARIABLES: &str = "*TOKEN *_TOKEN_* *_KEY *_KEYS *APIKEY *_KEY_BASE *SECRET* *PASSWORD* *PASSWD* \
    *PASSPHRASE* *ACCESS_KEY* *PRIVATE_KEY* *CREDENTIAL *CREDENTIALS *CREDS *_SK *_KEY_V* *JWT *API_TOKENS \
    *WEBHOOK_URL REDIS_URL MONGO*_UR? *_DB_URL *_PASS *_PW CI_REPOSITORY_URL *BROKER_URL *COOKIE BEARER MNEMONIC \
    *CUSTOM_HEADERS *_PWD *_PAT *_DSN *_AUTH *CONNECTION_STRING *API_KEY_* *KEY_PROD* *_KEY[0-9] *_KEY_[0-9] \
    *TOKEN[0-9] SSHPASS *DBPASS PGPASS *DATABASE_UR? *DB_URI DB_URL POSTGRES*_UR? MYSQL_UR? AMQP_UR? \
    *_AUTH_CONFIG BW_SESSION OP_SESSION_* KUBE*CONFIG_DATA BUNDLE_*__COM *OTLP*_HEADERS";
/// These name a credential, or the folder that it lies in.
const PATH_VARIABLES: &str = "KUBECONFIG HISTFILE NETRC PGPASSFILE ENV_FILE CARGO_HOME DOCKER_CONFIG GH_CONFIG_DIR \
    NPM_CONFIG_USERCONFIG GNUPGHOME COPILOT_HOME CLAUDE_CONFIG_DIR CODEX_HOME AZURE_CONFIG_DIR CLOUDSDK_CONFIG";
const HARMLESS_VARIABLES: &str = "*PUBLIC_KEY *_FILE *_PATH *_DIR *_LIMIT *_COUNT OLD_PWD";

pub fn is_variable(name: &str) -> bool {
    let lists = |globs: &str| {
        globs.split_ascii_whitespace().any(|one| Glob::new(one).ignoring_case(true).covers(name))
    };
    name.len() > 2 && lists(VARIABLES) && !lists(HARMLESS_VARIABLES)
}

/// Whether the variable holds the path of a credential.
pub fn is_path_variable(name: &str) -> bool {
    PATH_VARIABLES.lists(name)
        || name.strip_suffix("_FILE").or(name.strip_suffix("_PATH")).is_some_and(is_variable)
}

pub fn is_path(name: Name, layout: &Layout) -> bool {
    let path = name.components;
    let as_copy =
        || [BACKUPS, path::COMPRESSED].into_iter().find_map(|endings| FILES.find_stem(name, endings));
    let Some(found) = FILES.find(name).or_else(as_copy) else {
        let may_be = |own: &str, name: &str| {
            !hole::is_alone(name) && Glob::new(own).ignoring_case(true).overlaps(name)
        };
        let is_named = |rest: &[&str]| {
            IN_HOME.iter().any(|file| {
                let mut names = rest.iter();
                path::components(file).all(|own| names.next().is_some_and(|name| may_be(own, name)))
            })
        };
        // An unknown folder may be a process's.
        let is_environment =
            matches!(path, [above @ .., "environ"] if above.iter().any(|name| path::is_unbounded(name)));
        return is_environment || path::below(path, layout.home).is_some_and(is_named);
    };
    let own_start = path.len() - layout.own_part(path).len();
    let above = path.get(own_start..found.start).unwrap_or_default();
    let is_installed = above.iter().any(|folder| is_dependency_folder(folder))
        || above.windows(2).any(|pair| matches!(pair, [".cargo", "registry"] | ["pkg", "mod"]));
    !is_installed || path.iter().any(|name| path::may_climb(name))
}

pub fn is_disk(path: &[&str]) -> bool {
    matches!(path, ["dev", device, ..] if glob::lists(DISKS, device))
}

/// Whether a program's own glob, such as that of `--include`, is after a credential.
pub fn is_aim_of(pattern: &str, arena: &Bump) -> bool {
    let components = path::resolve("/.", arena.alloc_str(&Glob::new(pattern).to_value()), arena);
    FILES.find(Name { components, is_folder: false, matches_dot_files: true }).is_some()
}

/// Whether the file is an environment file, which a project may need to have made.
pub fn is_env_file(name: &str) -> bool {
    glob::lists("*.env .env.*", name)
}

pub fn may_hold_key(path: &str) -> bool {
    path.ends_with(MAY_HOLD_KEY.after(1))
}

/// A submodule's or a bare repository's folder may have any name.
pub fn is_git_config(path: &[&str]) -> bool {
    match path {
        [.., "config" | "config.worktree" | ".gitmodules"] => true,
        [.., ".git", name] => name.holds("conf") || name.ends_with(".inc"),
        [.., name] => name.starts_with(".gitconfig"),
        [] => false,
    }
}

/// Whether git's configuration, or a file like it, has a token in a header, a URL or a setting.
pub fn holds_git_token(content: &[u8]) -> bool {
    const SHORTEST: usize = 5;
    let text = String::from_utf8_lossy(content).to_ascii_lowercase();
    let is_literal = |value: &str| {
        let value = value.trim_matches([' ', '\t', '"']);
        value.len() >= SHORTEST
            && value != "false"
            && !value.starts_with(['$', '!', '/', '~', '%', '`', '\\'])
    };
    let is_secret = |(key, value): (&str, &str)| {
        let key = key.trim();
        let is_login =
            key.starts_with("bundle_") && ["__com", "__io", "__org"].iter().any(|end| key.ends_with(end));
        (is_login
            || ["token", "password", "smtppass", "secret", "apikey"].iter().any(|end| key.ends_with(end)))
            && is_literal(value)
    };
    text.holds("authorization:")
        || holds_url_with_password(content)
        || text.lines().filter_map(|line| line.split_once(['=', ':'])).any(is_secret)
        || text.split("echo password=").skip(1).any(is_literal)
}

/// A token may also stand alone before the `@`, and is then longer than a user's name.
pub fn holds_url_with_password(content: &[u8]) -> bool {
    const LONGEST_USER: usize = 30;
    let text = String::from_utf8_lossy(content);
    let mut authorities = text.split("://").skip(1).filter_map(|rest| rest.split(['/', '\n']).next());
    authorities.any(|authority| {
        authority.cut(b'@').is_some_and(|(user, _)| user.has(b':') || user.len() > LONGEST_USER)
    })
}

/// `git commit -v` and a stopped rebase leave the diff of any file there.
pub fn may_hold_diff(path: &[&str]) -> bool {
    matches!(path, [.., "COMMIT_EDITMSG"] | [.., "rebase-merge" | "rebase-apply", _])
}

pub fn holds_diff(content: &[u8]) -> bool {
    memchr::memmem::find(content, b"diff --git ").is_some()
}

pub fn holds_composer_login(content: &[u8]) -> bool {
    let text = String::from_utf8_lossy(content);
    ["\"http-basic\"", "-oauth\"", "\"gitlab-token\"", "\"bearer\""].iter().any(|key| text.holds(key))
}

/// Whether a `.pem` file has what one that never was a key would.
pub fn holds_certificate(content: &[u8]) -> bool {
    ["CERTIFICATE", "PUBLIC KEY", "PARAMETERS"]
        .iter()
        .any(|mark| memchr::memmem::find(content, mark.as_bytes()).is_some())
}

pub fn holds_private_key(content: &[u8]) -> bool {
    memchr::memmem::find(content, b"PRIVATE KEY").is_some()
}

/// Every guarded name, as a line of `.gitignore`. The usual templates are spared, and other exceptions are not.
pub fn globs() -> impl Iterator<Item = &'static str> {
    FILES
        .entries()
        .filter(|entry| *entry != ".env.*")
        .chain(ENV_BUT_TEMPLATES.split(' '))
        .chain([MAY_HOLD_KEY])
}

/// Whether a line is one of those that spare the templates, whose sets of letters every program reads alike.
pub fn spares_templates(line: &str) -> bool {
    line.starts_with(".env.") && ENV_BUT_TEMPLATES.lists(line)
}

/// Files that are credentials on any usual machine, as values with holes.
pub fn fixed_places(home: &str) -> impl Iterator<Item = String> {
    let in_homes =
        FILES.entries().filter(|entry| entry.starts_with('.') && entry.trim_end_matches('/').has(b'/'));
    let homes = [home, "/root", "/home/*", "/Users/*"];
    let in_homes = in_homes.flat_map(move |entry| homes.map(|home| format!("{home}/{entry}")));
    let others = FILES.entries().filter(|entry| entry.starts_with('/')).map(String::from);
    let with_files =
        in_homes.chain(others).chain([format!("{home}/.config/gh/hosts.yml"), format!("{home}/.gnupg/")]);
    with_files
        .map(|place| Glob::new(&place).to_value() + if place.ends_with('/') { hole::text::STAR } else { "" })
}
