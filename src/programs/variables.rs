//! What setting a variable does to the shell and to the programs that get it.

use crate::paths::glob::Glob;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Influence {
    /// Harmless for every program.
    Harmless,
    /// A program may act on it, but none is known to do harm by it.
    Unknown,
    /// Bash evaluates its value, or reads scripts differently once it is set.
    Evaluated,
    /// It changes what the shell or the loader does, whichever program runs.
    SteersShell,
    /// It makes some programs load other code or settings, skip their hooks, log secrets or talk to another host.
    LoadsCode,
    /// Its value is a command.
    Command,
    /// Its value lists folders or files of code.
    SearchPath,
    /// Its value holds options for this program.
    Options(&'static str),
    /// Its value names tasks of the project.
    Task,
    Proxy,
    /// Its value is a path that gets written.
    Output,
}

/// The first entry that matches counts. `NAME=value` is for that value alone.
#[rustfmt::skip]
const INFLUENCES: &[(Influence, &str)] = &[
    (Influence::Harmless, "CI LANG LANGUAGE LC_* TZ NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE COLORTERM \
        TERM COLUMNS LINES NODE_ENV NODE_NO_WARNINGS PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE \
        PYTHONIOENCODING PYTHONUTF8 PYTHONHASHSEED PYTHONFAULTHANDLER RUST_BACKTRACE RUST_LOG \
        CARGO_TERM_COLOR DEBIAN_FRONTEND GIT_TERMINAL_PROMPT GIT_OPTIONAL_LOCKS GIT_AUTHOR_* \
        GIT_COMMITTER_* GIT_MERGE_AUTOEDIT GIT_TRACE=0 *PAGER= *PAGER=cat *EDITOR=true *EDITOR=: \
        *EDITOR=cat *_[Pp][Rr][Oo][Xx][Yy]= GIT_LFS_SKIP_SMUDGE NO_PROXY no_proxy GOPROXY=off \
        SECONDS=[0-9] OPTIND=[0-9] RANDOM=[0-9] RANDOM=[0-9][0-9] TIMEFORMAT DEBUG=[01] DEBUG=true \
        VERBOSE=[01] CGO_ENABLED=[01]"),
    (Influence::Evaluated, "PS0 PS1 PS2 PS3 PS4 PROMPT_COMMAND MAILPATH MAILCHECK RANDOM SRANDOM SECONDS \
        OPTIND HISTCMD BASHPID BASH_ENV BASH_ALIASES BASH_CMDS BASH_FUNC_* BASH_COMPAT SHELLOPTS BASHOPTS \
        POSIXLY_CORRECT histchars"),
    (Influence::SearchPath, "PATH LD_LIBRARY_PATH DYLD_LIBRARY_PATH PYTHONPATH MYPYPATH NODE_PATH \
        CLASSPATH RUBYLIB PERL5LIB LUA_PATH GOPATH GEM_PATH GEM_HOME BUNDLE_GEMFILE BUNDLE_PATH \
        VIRTUAL_ENV UV_PROJECT_ENVIRONMENT PKG_CONFIG_PATH CPATH LIBRARY_PATH CMAKE_PREFIX_PATH GOWORK \
        COMPOSE_FILE COVERAGE_RCFILE PYLINTRC CARGO_HOME GRADLE_USER_HOME"),
    (Influence::Output, "TMPDIR CARGO_TARGET_DIR GOCACHE GOTMPDIR GOBIN GOCOVERDIR GOMODCACHE COVERAGE_FILE \
        LLVM_PROFILE_FILE PYTHONPYCACHEPREFIX NODE_V8_COVERAGE TF_LOG_PATH TF_DATA_DIR XDG_CACHE_HOME \
        *_CACHE_DIR GOLANGCI_LINT_CACHE NODE_COMPILE_CACHE NODE_REDIRECT_WARNINGS PLAYWRIGHT_*_OUTPUT_* \
        DEPENDENCIES_OUTPUT GCOV_PREFIX NUGET_PACKAGES DOTNET_CLI_HOME PKG_CONFIG_LOG PACKER_LOG_PATH \
        KUBECACHEDIR QLOGDIR DENO_DIR CCACHE_DIR MPLCONFIGDIR DESTDIR SUNPRO_DEPENDENCIES *OUTPUT*=[/.]* \
        *_REPORT=[/.]* *_LOG_FILE LOG_FILE TOX_WORK_DIR *BUILD_DIR BUILDDIR OBJDIR BUILD=*[/.~*]* *OUT_DIR \
        OUTDIR OutDir *TEMPROOT DEST=*[/.]* DEST_DIR INSTALL_DIR *OUTPUT_FILE MOCHA_FILE FETCHCONTENT_BASE_DIR \
        DIST=[/.]* DIST*DIR=[/.]* OUT=*[/.]* TARGET=*.* O=[/.]* BIN=[/.]* BIN*DIR=[/.]* BUILD_PATH \
        CARGO_BUILD_TARGET_DIR OUTPUT=*.* COVERAGE_DEBUG_FILE SSLKEYLOGFILE GIT_TRACE*=/* npm_config_cache"),
    (Influence::SteersShell, "IFS HOME PWD OLDPWD CDPATH GLOBIGNORE EXECIGNORE ENV=*[/.$`]* TMOUT FUNCNEST \
        UID EUID PPID GROUPS DIRSTACK FUNCNAME LINENO EPOCH* BASH* HIST* TEXTDOMAIN* READLINE_* COMP_* \
        INPUTRC LD_* DYLD_* GCONV_PATH GLIBC_* LOCPATH NLSPATH MALLOC_TRACE HOSTALIASES RES_OPTIONS \
        _POSIX2_VERSION"),
    (Influence::Options("node"), "NODE_OPTIONS"),
    (Influence::Options("pytest"), "PYTEST_ADDOPTS"),
    (Influence::Options("go test"), "GOFLAGS"),
    (Influence::Options("rustc"), "RUSTFLAGS"),
    (Influence::Options("rustdoc"), "RUSTDOCFLAGS"),
    (Influence::Options("cc"), "CFLAGS CXXFLAGS CPPFLAGS LDFLAGS LDLIBS CGO_*FLAGS EXTRA_*FLAGS \
        FFLAGS ASFLAGS OUTPUT_OPTION TARGET_ARCH TARGET_MACH LOADLIBES"),
    (Influence::Options("java"), "JAVA_OPTS JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS MAVEN_OPTS \
        GRADLE_OPTS SBT_OPTS ANT_OPTS"),
    (Influence::Options("ruby"), "RUBYOPT"),
    (Influence::Options("rspec"), "SPEC_OPTS"),
    (Influence::Options("rake"), "RAKEOPT"),
    (Influence::Options("make"), "MAKEFLAGS GNUMAKEFLAGS"),
    (Influence::Task, "TOXENV NOXSESSION"),
    (Influence::Proxy, "*_PROXY *_proxy"),
    // These look like the next ones, but only name a version or choose among what the machine has.
    (Influence::Unknown, "GIT_SHA GIT_COMMIT GIT_HASH GIT_REV GIT_BRANCH GIT_TAG GIT_VERSION \
        FC=gfortran CC=gcc* CC=clang* CC=cc CXX=g++* CXX=clang++* CXX=c++ RUSTC_WRAPPER= \
        RUSTC_WRAPPER=sccache GOTOOLCHAIN=local GOTOOLCHAIN=auto CC=/usr/bin/gcc* CC=/usr/bin/clang* \
        CC=ccache?gcc JAVA_HOME=/Library/Java/* JAVA_HOME=*/.sdkman/* npm_config_loglevel npm_config_color \
        npm_config_fund npm_config_audit npm_config_progress JAVA_HOME=/usr/lib/jvm/* AWS_PROFILE \
        AWS_REGION AWS_DEFAULT_REGION AWS_DEFAULT_OUTPUT DOCKER_BUILDKIT DOCKER_DEFAULT_PLATFORM \
        BROWSER=none BROWSER=chrom* BROWSER=firefox BROWSER=webkit"),
    (Influence::Command, "*PAGER *EDITOR *_COMMAND *ASKPASS VISUAL BROWSER GIT_SSH GIT_EXTERNAL_DIFF \
        *_WRAPPER SHELL *_SHELL CC CXX LD AR RUSTC RUSTDOC MAKE LESSOPEN LESSCLOSE *_RUNNER *_LINKER \
        *_LAUNCHER KUBECTL_EXTERNAL_DIFF PYTHONBREAKPOINT=*.* CPP AS RANLIB STRIP RM INSTALL PKG_CONFIG \
        JAVACMD M4 RUSTFMT CARGO CCACHE_PREFIX RSYNC_RSH RSYNC_CONNECT_PROG *_BROWSER SVN_SSH \
        LINK.* COMPILE.* PREPROCESS.* LINT.* CHECKOUT* FC F77 PC M2C OBJC YACC YACC.* LEX LEX.* TEX TEXI2DVI \
        MAKEINFO CO GET WEAVE CWEAVE TANGLE CTANGLE P*BuildEvent"),
    (Influence::LoadsCode, "GIT_* SSH_* SUDO_* XDG_* ZDOTDIR PYTHONSTARTUP PYTHONHOME PYTHONUSERBASE \
        PYTHONINSPECT PYTHONWARNINGS=*:*:*.* PYTHONEXECUTABLE PYTEST_PLUGINS NODE_EXTRA_CA_CERTS \
        NODE_TLS_* NODE_REPL_* [Nn][Pp][Mm]_[Cc][Oo][Nn][Ff][Ii][Gg]_* YARN_* PNPM_* COREPACK_* \
        BUN_CONFIG_* PIP_* UV_*INDEX* UV_CONFIG_FILE UV_ENV_FILE UV_PYTHON=*/* CONDA_* PERL5* PERLLIB \
        BUNDLE_MIRROR* GEMRC PHPRC PHP_INI_* COMPOSER COMPOSER_HOME CARGO_BUILD_RUST* CARGO_ALIAS_* \
        CARGO_REGISTR* CARGO_SOURCE_* CARGO_HTTP_* CARGO_*RUSTFLAGS RUSTUP_HOME RUSTUP_*_SERVER GOROOT \
        GOPROXY GOTOOLCHAIN GOENV GOSUMDB GONOSUM* GOINSECURE GOCACHEPROG JAVA_HOME MAVEN_ARGS \
        MAVEN_CONFIG DOTNET_STARTUP_HOOKS DOTNET_ROOT DOTNET_ADDITIONAL_DEPS CORECLR_* MAKEFILES \
        GCC_EXEC_PREFIX COMPILER_PATH CMAKE_TOOLCHAIN_FILE DOCKER_* BUILDKIT_HOST CONTAINER_HOST \
        KUBECONFIG HELM_* TF_CLI_* AWS_*ENDPOINT* AWS_*_FILE AWS_CA_BUNDLE CLOUDSDK_API_* CLOUDSDK_PYTHON* \
        CLOUDSDK_CONFIG AZURE_CONFIG_DIR GH_HOST GH_REPO=*[/:]*/* GH_CONFIG_DIR CURL_* *WGETRC SSL_* \
        OPENSSL_* *_CA_BUNDLE \
        TERMINFO* MANPATH MANOPT LESS* AWKPATH AWKLIBPATH RIPGREP_* GREP_* TAR_* HUSKY* SKIP LEFTHOOK* \
        PRE_COMMIT_* OVERCOMMIT_DISABLE *PRELOAD VIMINIT EXINIT HG* GITLAB_*HOST GLAB_CONFIG_DIR \
        CONTAINERS_* BUILDKIT_SYNTAX BUILDX_* COMPOSE_ENV_FILES KUBERC KUBERNETES_MASTER \
        KUSTOMIZE_PLUGIN_HOME ARGOCD_SERVER ARGOCD_OPTS TF_REATTACH_PROVIDERS TERRAFORM_CONFIG TG_* \
        TERRAGRUNT_* TFLINT_* TRIVY_* CKV_* ANSIBLE_CONFIG ANSIBLE_LIBRARY ANSIBLE_*_PLUGINS \
        PULUMI_BACKEND_URL PULUMI_HOME PACKER_* AWS_DATA_PATH AWS_CONTAINER_* CLOUDSDK_PROXY_* \
        CLOUDSDK_AUTH_* BOTO_* AZURE_EXTENSION_* pnpm_config_* yarn_* BUN_OPTIONS BUN_INSTALL* \
        BUN_INSPECT* DENO_CERT JSR_URL ESBUILD_BINARY_PATH TS_NODE_COMPILER MOCHA_OPTIONS PRISMA_*_BINARY \
        PRISMA_*_LIBRARY *_MIRROR TURBO_API TURBO_BINARY_PATH PLAYWRIGHT_*HOST PYTHONPLATLIBDIR \
        PYTHON_PRESITE UV_FIND_LINKS UV_PROJECT UV_WORKING_DIR* UV_INSECURE_HOST POETRY_REPOSITORIES_* \
        CONDARC TOX_OVERRIDE COVERAGE_PROCESS_START GUNICORN_CMD_ARGS GOAUTH GOVCS CARGO_ENCODED_* \
        CARGO_UNSTABLE_* RUSTUP_UPDATE_ROOT RUSTUP_TOOLCHAIN=*/* RUBYGEMS_* BUNDLE_APP_CONFIG \
        BUNDLE_USER_* BUNDLER_SETUP RUBOCOP_OPTS RBENV_HOOK_PATH RBENV_ROOT \
        DISABLE_DATABASE_ENVIRONMENT_CHECK COMPOSER_*_DIR MVNW_REPOURL M2_HOME JDK_JAVAC_OPTIONS \
        DOTNET_HOST_PATH MSBuild*Path MSBUILD_EXE_PATH CustomBefore* CustomAfter* NUGET_PLUGIN_PATHS \
        CCC_OVERRIDE_OPTIONS CONFIG_SITE VALGRIND_* DEBUGINFOD_URLS LUA_INIT* R_PROFILE* GNUPGHOME \
        CLOUDSDK_CORE_LOG_HTTP* *SAN_OPTIONS=*log_path* \
        NODE_DEBUG* GODEBUG=*http2debug* TAPE PARALLEL APT_CONFIG PSQLRC NETRC SIMPLE_BACKUP_SUFFIX FLASK_APP=*([!)]*"),
];

fn matches(entry: &str, name: &str, value: &str) -> bool {
    let (names, values) = entry.split_once('=').unwrap_or((entry, "*"));
    Glob::new(names).covers(name) && Glob::new(values).covers(value)
}

pub fn influence(name: &str, value: &str) -> Influence {
    let is_local = name.len() < 8 && !name.bytes().any(|byte| byte.is_ascii_uppercase());
    let lists = if is_local { &[] } else { INFLUENCES };
    let could_match = |entry: &&str| {
        matches!(entry.as_bytes(), [b'*' | b'[', ..]) || entry.bytes().next() == name.bytes().next()
    };
    let found = lists.iter().find(|(_, list)| {
        list.split_ascii_whitespace().filter(could_match).any(|entry| matches(entry, name, value))
    });
    found.map_or(Influence::Unknown, |&(influence, _)| influence)
}

/// Whether the shell or the loader itself acts on it, so that no program can be known to ignore it.
pub fn steers_shell(name: &str, influence: Influence) -> bool {
    influence == Influence::SteersShell
        || influence == Influence::SearchPath && (name == "PATH" || name.ends_with("LD_LIBRARY_PATH"))
}
