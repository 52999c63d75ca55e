// valvegate against itself: larger policies, other kinds of request, and inputs near and past the limits.
import { createPolicy } from "valvegate";
import { VALVES as STRICT, belowLimits, pastLimits } from "../support/hostile.js";
import { shell } from "./corpus.js";
import { PROGRAMS, VALVES } from "./engines.js";
import { elapsed, interleaved, perCall } from "./timing.js";

const line = (index) =>
  [`^tool${index} (build|test)`, `^git cmd${index}\\b`, `^run${index}\\S* --dry-run(?!.* -f)`][index % 3];
const MANY_LINES = {
  PERMISSIONS_SHELL_ALLOW_PATTERN: [
    ...Array.from({ length: 500 - PROGRAMS.length }, (_, index) => line(index)),
    ...PROGRAMS.map((name) => `^${name}\\b`),
  ].join("\n"),
};

/** All but the switches that would approve every command unread. */
const EVERY_VALVE = {
  ...VALVES,
  PERMISSIONS_ALLOW_READ_ONLY_SHELL: true,
  PERMISSIONS_SHELL_DENY_PATTERN: "^(sudo|shutdown)\\b\n^git push.* --force",
  PERMISSIONS_SHELL_ASK_PATTERN: "^git (push|commit)\n^rm\\b",
  PERMISSIONS_WRITE_PATHS: "src/**, tests/**, *.md",
  PERMISSIONS_DENY_PATHS: "private/, *.pem, config/production.yml",
  PERMISSIONS_URL_ALLOW_HOSTS: "github.com, *.python.org",
  PERMISSIONS_URL_DENY_HOSTS: "*.pastebin.com",
  PERMISSIONS_ALLOW_PRIVATE_URLS: true,
  PERMISSIONS_ALLOW_MCP: false,
  PERMISSIONS_MCP_ALLOW_PATTERN: "^github/",
  PERMISSIONS_MCP_DENY_PATTERN: ".*/delete_",
  PERMISSIONS_ASK_WHEN_UNMATCHED: true,
};

export async function policies(commands) {
  const requests = commands.map(shell);
  const sets = Object.entries({ "one line": VALVES, "500 lines": MANY_LINES, "every valve": EVERY_VALVE });
  const deciding = sets.map(([name, valves]) => [
    `decide, ${name}`,
    perCall(createPolicy(valves).decide, requests),
  ]);
  const explaining = ["explain, one line", perCall(createPolicy(VALVES).explain, requests)];
  const creating = sets.map(([name, valves]) => [
    name,
    perCall((request) => createPolicy(valves).decide(request), Array(10).fill(shell("ls a"))),
  ]);
  return {
    "µs per decision, by policy": await interleaved(Object.fromEntries([...deciding, explaining]), 9),
    "µs for createPolicy and a first decision": await interleaved(Object.fromEntries(creating), 9),
  };
}

export async function kinds() {
  const requests = {
    shell: shell("grep -n TODO src/app.ts"),
    read: { kind: "read", path: "src/server/routes.ts" },
    "read, 4 kB path": { kind: "read", path: "folder/".repeat(580) },
    write: { kind: "write", fileName: "src/server/routes.ts", diff: "+a\n".repeat(100_000) },
    url: { kind: "url", url: "https://docs.python.org/3/library/re.html" },
    "url, 4 kB": { kind: "url", url: `https://docs.python.org/search?q=${"a".repeat(4000)}` },
    mcp: { kind: "mcp", serverName: "github", toolName: "github-get_issue" },
    memory: { kind: "memory" },
  };
  const { decide } = createPolicy(EVERY_VALVE);
  const contenders = Object.entries(requests).map(([name, request]) => [
    name,
    perCall(decide, Array(200).fill(request)),
  ]);
  return {
    "µs per decision with every valve, by kind": await interleaved(Object.fromEntries(contenders), 7),
  };
}

export async function limits() {
  const { decide } = createPolicy({ ...STRICT, PERMISSIONS_ALLOW_SHELL: true });
  const time = (command) => elapsed(() => decide(shell(command)));
  const [past, growth] = [{}, {}];
  for (const [name, make] of Object.entries(pastLimits))
    Object.assign(past, await interleaved({ [name]: time(make()[0]) }, 3));
  for (const [name, make] of Object.entries(belowLimits)) {
    const { small, large } = await interleaved({ small: time(make(50_000)), large: time(make(500_000)) }, 5);
    growth[name] = large / small;
  }
  const largest = (rows) =>
    Object.fromEntries(
      Object.entries(rows)
        .toSorted((a, b) => b[1] - a[1])
        .slice(0, 4),
    );
  return {
    "ms to deny past a limit, slowest inputs": largest(past),
    "time at 500 kB over time at 50 kB, worst shapes": largest(growth),
  };
}
