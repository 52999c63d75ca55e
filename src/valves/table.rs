//! The one table of valves. It also feeds the TypeScript types, the page's form, the exports and the docs.

use serde::Serialize;

pub const PREFIX: &str = "PERMISSIONS_";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Type {
    Switch,
    Patterns,
    Globs,
    Hosts,
}

/// What a valve does to the requests that it governs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Grants,
    /// Once it is filled, only what it lists passes.
    Confines,
    Asks,
    Denies,
}

/// What a valve governs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Commands,
    Reads,
    Writes,
    /// Both reads and writes.
    Files,
    Urls,
    Mcp,
    /// An app's own tools.
    Tools,
    Everything,
}

impl Scope {
    /// The scopes that can have lists, in the order in which those decide.
    pub const ALL: &[Self] =
        &[Self::Commands, Self::Files, Self::Writes, Self::Reads, Self::Urls, Self::Mcp, Self::Tools];
    /// All that a command can do.
    pub const SHELL: &[Self] = &[Self::Commands, Self::Files, Self::Writes, Self::Reads, Self::Urls];
    pub const PATHS: &[Self] = &[Self::Files, Self::Writes, Self::Reads];
}

#[derive(Serialize)]
pub struct Info {
    #[serde(skip)]
    pub valve: Valve,
    pub name: &'static str,
    #[serde(rename = "type")]
    pub kind: Type,
    /// For a switch. Every other valve is empty by default.
    #[serde(rename = "default")]
    pub is_on: bool,
    #[serde(skip)]
    pub role: Role,
    #[serde(skip)]
    pub scope: Scope,
    pub group: &'static str,
    pub example: &'static str,
    pub description: &'static str,
    /// The reason for a request that this valve approves.
    #[serde(skip)]
    pub approval: &'static str,
}

macro_rules! valves {
    ($($valve:ident $name:literal $kind:ident $is_on:literal $role:ident($scope:ident) $group:literal $example:literal $description:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "ValveName", type = "keyof ValveValues"))]
        pub enum Valve {
            $($valve),*
        }

        pub const TABLE: &[&Info] = &[$(Valve::$valve.info()),*];

        impl Valve {
            pub const fn info(self) -> &'static Info {
                match self {
                    $(Valve::$valve => &Info {
                        valve: Valve::$valve,
                        name: concat!("PERMISSIONS_", $name),
                        kind: Type::$kind,
                        is_on: $is_on,
                        role: Role::$role,
                        scope: Scope::$scope,
                        group: $group,
                        example: $example,
                        description: $description,
                        approval: concat!("the request is allowed by PERMISSIONS_", $name),
                    }),*
                }
            }
        }
    };
}

valves! {
    AllowCodingShell "ALLOW_CODING_SHELL" Switch false Grants(Commands) "Commands" ""
        "Approve routine development work: reading, building, testing, linting and local git. It runs the project's code.";
    AllowReadOnlyShell "ALLOW_READ_ONLY_SHELL" Switch false Grants(Commands) "Commands" ""
        "Approve commands that only read, such as ls, grep, git log, sed -n and cd.";
    ShellAllowPattern "SHELL_ALLOW_PATTERN" Patterns false Grants(Commands) "Commands" "^npm (test|run lint)"
        "Programs that may run, as one Python pattern a line. Every program in a command must match.";
    ShellAskPattern "SHELL_ASK_PATTERN" Patterns false Asks(Commands) "Commands" "^git push"
        "Programs that need a person's yes, whatever allows them.";
    ShellDenyPattern "SHELL_DENY_PATTERN" Patterns false Denies(Commands) "Commands" "^(sudo|rm)\\b"
        "Programs that are refused, whatever allows them.";
    AllowShell "ALLOW_SHELL" Switch false Grants(Commands) "Commands" ""
        "Approve any command, with its redirects.";
    AllowWrite "ALLOW_WRITE" Switch false Grants(Writes) "Files" ""
        "Approve writes in the workspace and the temporary folder, by a tool or by a command.";
    WritePaths "WRITE_PATHS" Globs false Grants(Writes) "Files" "src/**, *.md"
        "Globs, as in .gitignore, that may be written. A line that starts with ! takes paths away.";
    ReadOnlyPaths "READ_ONLY_PATHS" Globs false Denies(Writes) "Files" "migrations/, *.lock"
        "Globs that may be read but never written.";
    ReadPaths "READ_PATHS" Globs false Confines(Reads) "Files" "**, /usr/share/doc/"
        "The only globs that may be read, where ** is the workspace. Leave it empty to read anywhere.";
    DenyPaths "DENY_PATHS" Globs false Denies(Files) "Files" "private/, *.lock"
        "Globs that are neither read nor written.";
    AllowSecrets "ALLOW_SECRETS" Switch false Grants(Files) "Files" ""
        "Lift the guard on well-known credentials, such as .env, ~/.ssh and variables named like a token.";
    UrlAllowHosts "URL_ALLOW_HOSTS" Hosts false Confines(Urls) "Web" "github.com, *.python.org"
        "The only hosts that may be fetched. Leave it empty for all public hosts.";
    UrlDenyHosts "URL_DENY_HOSTS" Hosts false Denies(Urls) "Web" "*.pastebin.com"
        "Hosts that are refused. *.example.com covers the domain and its subdomains.";
    AllowPrivateUrls "ALLOW_PRIVATE_URLS" Switch false Grants(Urls) "Web" ""
        "Lift the guard on loopback, private and link-local hosts, and on schemes other than http(s).";
    AllowMcp "ALLOW_MCP" Switch true Grants(Mcp) "MCP tools" ""
        "Approve MCP tools.";
    McpAllowPattern "MCP_ALLOW_PATTERN" Patterns false Grants(Mcp) "MCP tools" "^github/(get|list)_"
        "Tools that may be called while other tools are off, matched against server/tool.";
    McpAskPattern "MCP_ASK_PATTERN" Patterns false Asks(Mcp) "MCP tools" "^mail/send"
        "Tools that need a person's yes, matched against server/tool.";
    McpDenyPattern "MCP_DENY_PATTERN" Patterns false Denies(Mcp) "MCP tools" ".*/delete_"
        "Tools that are refused, matched against server/tool.";
    ToolAllowPattern "TOOL_ALLOW_PATTERN" Patterns false Grants(Tools) "Everything else" "get_weather|search_\\w+"
        "The app's own tools that may be called, matched against a tool's whole name.";
    AskWhenUnmatched "ASK_WHEN_UNMATCHED" Switch false Grants(Everything) "Everything else" ""
        "Ask a person about what nothing approves, instead of refusing it.";
    AllowAll "ALLOW_ALL" Switch false Grants(Everything) "Everything else" ""
        "Approve everything and lift the guards. Deny and ask lists still apply.";
}

impl Valve {
    pub fn name(self) -> &'static str {
        self.info().name
    }

    /// Whether more would be approved if the valve's lines were lost.
    pub fn restricts(self) -> bool {
        self.info().role != Role::Grants
    }

    /// Whether it is a deny list or an ask list, which stops what it matches.
    pub fn blocks(self) -> bool {
        matches!(self.info().role, Role::Denies | Role::Asks)
    }

    /// Whether it denies even a look at the names in a folder.
    pub fn hides_names(self) -> bool {
        self.info().role == Role::Denies && matches!(self.info().scope, Scope::Files | Scope::Reads)
    }

    /// The valves with one of these roles and scopes, ordered by scope and then by role.
    pub fn with(roles: &[Role], scopes: &[Scope]) -> Vec<Valve> {
        let mut valves = Vec::new();
        for &scope in scopes {
            for &role in roles {
                let rows = TABLE.iter().filter(|info| info.scope == scope && info.role == role);
                valves.extend(rows.map(|info| info.valve));
            }
        }
        valves
    }

    /// The deny lists and ask lists of these scopes.
    pub fn blocking(scopes: &[Scope]) -> Vec<Valve> {
        Self::with(&[Role::Denies, Role::Asks], scopes)
    }

    pub fn in_any_case(name: &str) -> Option<Valve> {
        let name = name.trim();
        TABLE.iter().find(|info| info.name.eq_ignore_ascii_case(name)).map(|info| info.valve)
    }

    pub fn named(name: &str) -> Option<Valve> {
        TABLE.iter().find(|info| info.name == name).map(|info| info.valve)
    }
}

impl Serialize for Valve {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A name, and the valves that it sets: each to its pattern, or on.
pub const PRESETS: &[(&str, &[(Valve, &str)])] = &[
    ("coding", &[(Valve::AllowCodingShell, ""), (Valve::AllowWrite, ""), (Valve::AskWhenUnmatched, "")]),
    ("safe", &[(Valve::ShellAllowPattern, "^(ls|pwd|echo|cat).*")]),
    ("dev", &[(Valve::ShellAllowPattern, "^(ls|pwd|echo|cat|grep|git status|npm test).*")]),
    ("read-only", &[(Valve::AllowReadOnlyShell, "")]),
    ("trusted", &[(Valve::AllowAll, "")]),
];
