//! What setting a variable does to the programs that follow. `*` stands for any text.

const HARMLESS: &str = "CI LANG LANGUAGE LC_* TZ NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE COLORTERM TERM COLUMNS \
    LINES NODE_ENV NODE_NO_WARNINGS PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONIOENCODING PYTHONUTF8 \
    PYTHONHASHSEED RUST_BACKTRACE RUST_LOG CARGO_TERM_COLOR DEBIAN_FRONTEND GIT_TERMINAL_PROMPT GIT_OPTIONAL_LOCKS";

/// Bash acts on these itself, or they are usually exported already, so a bare assignment takes effect.
const STEERING: &str = "PATH IFS HOME PWD OLDPWD CDPATH GLOBIGNORE EXECIGNORE ENV SHELL TMPDIR TMOUT FUNCNEST UID EUID \
    PPID GROUPS DIRSTACK FUNCNAME LINENO EPOCH* BASH* HIST* TEXTDOMAIN* READLINE_* COMP_* INPUTRC LD_* DYLD_* GIT_* \
    SSH_* SUDO_* XDG_* PYTHON* NODE_* NPM_* npm_config_* YARN_* PIP_* UV_* CONDA_* VIRTUAL_ENV PERL* RUBY* GEM_* \
    BUNDLE_* CARGO_* RUSTC* RUSTUP_* GOPATH GOROOT GOPROXY GOTOOLCHAIN JAVA_* _JAVA_* JDK_* CLASSPATH LUA_* DOCKER_* \
    KUBECONFIG AWS_* CURL_* WGETRC SSL_* OPENSSL_* GCONV_PATH GLIBC_* LOCPATH NLSPATH TERMINFO* MANPATH MANOPT LESS* \
    *PAGER *EDITOR VISUAL BROWSER *_PROXY *_proxy AWKPATH AWKLIBPATH RIPGREP_* GREP_* TAR_* ZDOTDIR PYTEST_* CC CXX";

/// By their names, these configure some program once they are exported.
const STEERING_WHEN_EXPORTED: &str = "*PATH *FLAGS *_OPTIONS *OPTS *OPT *CONFIG* *_HOME *RC *_COMMAND *_CMD *ASKPASS \
    *_MODULE *_PLUGINS *_WRAPPER *_SHELL *PRELOAD MAKE* GO* LD AR GZIP BZIP2 ZIP UNZIP TAPE MAGIC VIMINIT EXINIT";

/// Bash evaluates their values, or reads scripts differently once they are set.
const EVALUATED: &str = "PS0 PS1 PS2 PS3 PS4 PROMPT_COMMAND MAILPATH MAILCHECK RANDOM SRANDOM SECONDS OPTIND HISTCMD \
    BASHPID BASH_ENV BASH_ALIASES BASH_CMDS BASH_FUNC_* BASH_COMPAT SHELLOPTS BASHOPTS POSIXLY_CORRECT histchars";

/// Their values are commands.
const COMMANDS: &str = "*PAGER *EDITOR *_COMMAND *ASKPASS VISUAL GIT_SSH GIT_EXTERNAL_DIFF";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Influence {
    /// Known to be harmless, even for one program.
    Harmless,
    /// Harmless in the shell, but a program that is given it may act on it.
    Unknown,
    Steers,
    NamesCommand,
    Evaluated,
}

fn matches(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| match (entry.strip_prefix('*'), entry.strip_suffix('*')) {
        (Some(_), Some(_)) => name.contains(entry.trim_matches('*')),
        (Some(suffix), None) => name.ends_with(suffix),
        (None, Some(prefix)) => name.starts_with(prefix),
        (None, None) => name == entry,
    })
}

pub fn influence(name: &str, value: &str, is_exported: bool) -> Influence {
    let is_local = name.len() < 8 && !name.bytes().any(|byte| byte.is_ascii_uppercase());
    let is_number = !value.is_empty() && value.bytes().all(|byte| byte.is_ascii_digit());
    if is_local {
        Influence::Unknown
    } else if name.ends_with("PAGER") && matches!(value, "" | "cat") || matches(HARMLESS, name) {
        Influence::Harmless
    } else if matches(EVALUATED, name) && !(is_number && matches!(name, "SECONDS" | "OPTIND" | "RANDOM")) {
        Influence::Evaluated
    } else if matches(COMMANDS, name) && (is_exported || matches(STEERING, name)) {
        Influence::NamesCommand
    } else if matches(STEERING, name) || is_exported && matches(STEERING_WHEN_EXPORTED, name) {
        Influence::Steers
    } else {
        Influence::Unknown
    }
}
