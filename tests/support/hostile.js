// Inputs past each limit, and large ones below the limits.
const LEVELS = 50_000;
const nest = (open, close, middle = "ls") => open.repeat(LEVELS) + middle + close.repeat(LEVELS);

/** Each is a command, and the limit that its denial names. */
export const pastLimits = {
  "100 MB of text": () => [`echo ${"a".repeat(100e6)}`, /size limit/],
  "text that is too long as UTF-8": () => [`echo ${"é".repeat(600_000)}`, /size limit/],
  subshells: () => [nest("( ", " )"), /nesting limit/],
  groups: () => [nest("{ ", "; }"), /nesting limit/],
  substitutions: () => [nest("echo $(", ")"), /nesting limit/],
  "quoted substitutions": () => [nest('echo "$(', ')"'), /nesting limit/],
  "process substitutions": () => [nest("cat <(", ")"), /nesting limit/],
  parameters: () => [`echo ${nest("${a:-", "}")}`, /nesting limit/],
  arithmetic: () => [`echo ${nest("$((", "))", "1")}`, /nesting limit/],
  "arithmetic parentheses": () => [nest("(", ")", "1"), /nesting limit/],
  subscripts: () => [`echo ${nest("${a[", "]}", "1")}`, /nesting limit/],
  conditionals: () => [nest("if :; then ", "; fi"), /nesting limit/],
  loops: () => [nest("while :;do ", ";done"), /nesting limit/],
  cases: () => [nest("case a in a)", ";;esac"), /nesting limit/],
  tests: () => [`[[ ${nest("( ", " )", "a")} ]]`, /nesting limit/],
  functions: () => [nest("f() { ", "; }"), /nesting limit/],
  "here-documents": () => [nest("cat <<E\n$(", ")"), /nesting limit/],
  wrappers: () => [nest("nice ", ""), /nesting limit/],
  "wrappers with variables": () => [nest("env CI=1 ", ""), /nesting limit/],
  variables: () => [nest("CI=1 ", ""), /nesting limit/],
  evals: () => [nest("eval ", ""), /limit/],
  finds: () => [nest("find -exec ", ""), /limit/],
  "nested braces": () => [`echo ${nest("{a,", "}")}`, /limit/],
  "a brace product": () => [`echo ${"{a,b}".repeat(LEVELS)}`, /brace expansion limit/],
  "a brace range": () => ["echo {1..99999999999}", /brace expansion limit/],
  "many brace ranges": () => [`echo ${"{1..9999} ".repeat(LEVELS)}`, /limit/],
  "open braces": () => [`echo ${"{".repeat(500_000)}`, /limit/],
  "loops over lists": () => [
    `${"for a in a b c d; do ".repeat(30)}ls${"; done".repeat(30)}`,
    /limit on work/,
  ],
  "many private URLs": () => ["curl localhost:{1..9999}", /limit on work/],
  "a doubling variable": () => [`a=aa; ${"a=$a$a; ".repeat(60)}`, /limit on work/],
};

/** Each makes an approved command of about so many bytes. */
const fill =
  (unit, start = "", end = "") =>
  (bytes) =>
    start + unit.repeat(bytes / unit.length) + end;
export const belowLimits = {
  commands: fill("ls -la src; "),
  pipeline: fill("cat a.txt | ", "", "cat"),
  chain: fill("ls src || ", "", "ls"),
  arguments: fill("src/file.py ", "cat "),
  options: fill("-e abc ", "grep ", "a"),
  "sed scripts": fill("-e 1p ", "sed "),
  URLs: fill("https://example.com/a ", "curl "),
  "edited files": fill("src/file.py ", "sed -i.bak s/a/b/ "),
  assignments: fill("name=value; "),
  "quoted text": fill("a line of text é\n", "echo '", "'"),
  escapes: fill('a\\"b $HOME ', 'echo "', '"'),
  "here-document": fill("Every line of text $HOME\n", "cat <<E\n", "E"),
  substitutions: fill("$(pwd) ", "echo "),
  redirects: fill("<a.txt ", "cat "),
  path: fill("folder/../", "cat ", "a"),
  directories: fill("cd /tmp/a && ", "", "ls"),
};

export const VALVES = {
  PERMISSIONS_ALLOW_READ_ONLY_SHELL: true,
  PERMISSIONS_SHELL_ALLOW_PATTERN: "^eval\n^curl\n^curl( localhost:\\d+)*$",
  PERMISSIONS_ALLOW_WRITE: true,
  PERMISSIONS_SHELL_DENY_PATTERN: "^git push",
  PERMISSIONS_DENY_PATHS: "private/",
};
