PERMISSIONS_ALLOW_READ_ONLY_SHELL: bool = Field(
    default=True,
    description="Approve commands that only read, such as ls, grep, git log, sed -n and cd.",
)
PERMISSIONS_SHELL_ALLOW_PATTERN: str = Field(
    default="^npm (test|run lint)\\b\n^echo '[^']*' \"\\$HOME\"$\n^tool \\w{1,3}$",
    description="Programs that may run, as one Python pattern a line. Every program in a command must match.",
)
PERMISSIONS_SHELL_ASK_PATTERN: str = Field(
    default="^git push",
    description="Programs that need a person's yes, whatever allows them.",
)
PERMISSIONS_SHELL_DENY_PATTERN: str = Field(
    default=r"^(sudo|rm)\b",
    description="Programs that are refused, whatever allows them.",
)
PERMISSIONS_ALLOW_SHELL: bool = Field(
    default=False,
    description="Approve any command, with its redirects.",
)
PERMISSIONS_ALLOW_WRITE: bool = Field(
    default=False,
    description="Approve file writes, by a tool, a redirect or an option such as sed -i.",
)
PERMISSIONS_WRITE_PATHS: str = Field(
    default="src/**, *.md\n!src/generated/**",
    description="Globs, as in .gitignore, that may be written while other writes are off.",
)
PERMISSIONS_DENY_PATHS: str = Field(
    default="private/, café/",
    description="Globs that are neither read nor written.",
)
PERMISSIONS_ALLOW_SECRETS: bool = Field(
    default=False,
    description="Lift the guard on well-known credentials, such as .env, ~/.ssh and variables named like a token.",
)
PERMISSIONS_URL_ALLOW_HOSTS: str = Field(
    default="github.com, *.python.org",
    description="The only hosts that may be fetched. Leave it empty for all public hosts.",
)
PERMISSIONS_URL_DENY_HOSTS: str = Field(
    default="bugs.python.org",
    description="Hosts that are refused. *.example.com covers the domain and its subdomains.",
)
PERMISSIONS_ALLOW_PRIVATE_URLS: bool = Field(
    default=False,
    description="Lift the guard on loopback, private and link-local hosts, and on schemes other than http(s).",
)
PERMISSIONS_ALLOW_MCP: bool = Field(
    default=False,
    description="Approve MCP tools.",
)
PERMISSIONS_MCP_ALLOW_PATTERN: str = Field(
    default="^github/(get|list)_",
    description="Tools that may be called while other tools are off, matched against server/tool.",
)
PERMISSIONS_MCP_DENY_PATTERN: str = Field(
    default=".*/delete_",
    description="Tools that are refused, matched against server/tool.",
)
PERMISSIONS_ASK_WHEN_UNMATCHED: bool = Field(
    default=False,
    description="Ask a person about what nothing approves, instead of refusing it.",
)
PERMISSIONS_ALLOW_ALL: bool = Field(
    default=False,
    description="Approve everything and lift both guards. Deny and ask lists still apply.",
)
