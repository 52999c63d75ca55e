import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, openSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createPolicy, version } from "valvegate";
import { root } from "../../scripts/tools.ts";
import { scratch } from "../support/scratch.js";

const cli = join(root, "dist/cli.js");
const lines = (...values) =>
  values.map((value) => (typeof value === "string" ? value : JSON.stringify(value))).join("\r\n");
const cwd = scratch({
  "valves.env":
    "GH_TOKEN=ghp_secret\nPERMISSIONS_SHELL_ALLOW_PATTERN=^(ls|echo)\nPERMISSIONS_SHELL_ASK_PATTERN='^git push'\n",
  "broken.json": '{ "PERMISSIONS_SHELL_ALOW_PATTERN": "^ls" }',
  "tokens.env": "GH_TOKEN=ghp_secret",
  "latin1.env": Buffer.from("PERMISSIONS_DENY_PATHS=caf\xe9/", "latin1"),
  "utf16.env": Buffer.from("\ufeffPERMISSIONS_ALLOW_WRITE=true\r\n", "utf16le"),
  "utf16.jsonl": Buffer.from('\ufeff{"command":"ls"}\r\n', "utf16le"),
  "log.jsonl": lines(
    '\ufeff{"command":"ls","expect":"allow"}',
    {
      time: "2027-01-01T00:00:00Z",
      request: { kind: "shell", fullCommandText: "id \x1b[2J\n\x9b" },
      decision: { outcome: "allow" },
    },
    "",
    '{"token": "ghp_secret',
    { kind: "read", path: ".env", expect: "allow" },
    { command: "git push" },
  ),
});

function valvegate(args, input = "") {
  const result = spawnSync(process.execPath, [cli, ...args], { cwd, input, encoding: "utf8" });
  // oxlint-disable-next-line no-control-regex
  assert.doesNotMatch(result.stdout + result.stderr, /ghp_secret|[\x1b\x9b]|\n +at /);
  return result;
}
const withValves = (command, args = [], input) =>
  valvegate([command, "--valves", "valves.env", ...args], input);

test("help and version", () => {
  assert.match(valvegate(["--help"]).stdout, /^Usage: valvegate/);
  assert.equal(valvegate(["--version"]).stdout, `${version}\n`);
  for (const name of ["check", "replay", "suggest", "export", "playground"]) {
    const { status, stdout } = valvegate([name, "--help"]);
    assert.deepEqual([status, stdout.split(" ", 3).join(" ")], [0, `Usage: valvegate ${name}`]);
    assert.equal(stdout.includes("--port"), name === "playground");
  }
});

test("check exits with the outcome and says why", () => {
  const statuses = ["ls", "ls; id", "git push", '{"kind":"read","path":".env"}'].map(
    (command) => withValves("check", [command]).status,
  );
  assert.deepEqual(statuses, [0, 1, 3, 1]);
  const { stdout } = withValves("check", ["-"], "ls\nid \x1b[2J");
  assert.match(
    stdout,
    /^deny: `id \\u001b\[2J` is not allowed by PERMISSIONS_SHELL_ALLOW_PATTERN\n {2}allow run +ls /,
  );
  assert.match(stdout, /The documented handler would allow this/);
  assert.equal(
    JSON.parse(withValves("check", ["--json", "--", "ls", "-la"]).stdout).actions[0].text,
    "ls -la",
  );
  assert.equal(valvegate(["check", "--valves", "-", "id"], "PERMISSIONS_ALLOW_SHELL = True").status, 0);
});

test("check without a command lints", () => {
  assert.equal(withValves("check").stdout, "no problems\n");
  const { status, stdout } = valvegate(["check", "--valves", "broken.json"]);
  assert.equal(status, 1);
  assert.match(stdout, /did you mean PERMISSIONS_SHELL_ALLOW_PATTERN/);
  assert.equal(
    JSON.parse(valvegate(["check", "--valves", "broken.json", "--json"]).stdout).problems.length,
    1,
  );
});

test("usage errors and unreadable input exit with 2 and the cause", () => {
  for (const [args, cause] of [
    [[], /Usage/],
    [["chek"], /unknown command/],
    [["check", "ls"], /--valves/],
    [["check", "--preset", "constructor", "ls"], /unknown preset/],
    [["check", "--valves", "absent.json", "ls"], /absent\.json: ENOENT/],
    [["check", "--valves", "tokens.env", "ls"], /no valves found/],
    [["check", "--valves", "latin1.env", "ls"], /save it as UTF-8/],
    [["check", "--valves", "utf16.env", "ls"], /UTF-16.*save it as UTF-8/],
    [["replay", "--preset", "safe", "utf16.jsonl"], /UTF-16; save it as UTF-8/],
    [["check", "--preset", "safe", "rm", "-v", "a"], /-v is not an option of check.*in quotes/],
    [["check", "--preset", "safe", "rm", "-h"], /in quotes/],
    [["check", "--preset", "safe", "--help"], /no other arguments/],
    [["check", "--preset", "safe", "--version"], /not an option of check/],
    [["check", "--preset", "safe", "ls", "a", "--json"], /in quotes/],
    [["--version", "check", "rm"], /\d/],
    ...["", " \n", "-", "--"].map((text) => [["check", "--preset", "safe", text], /command is empty/]),
    [["check", "--valves", "valves.env", "--valves", "broken.json", "ls"], /--valves is given twice/],
    [["check", "--preset", "safe", "--user-valves", "", "ls"], /needs a value/],
    [["check", "--preset", "safe", "--format", "env", "ls"], /not an option of check/],
    [["playground", "--preset", "safe"], /not an option of playground/],
    [["playground", "--port", "http"], /must be a number/],
    [["check", "--preset", "safe", "echo", "a; b"], /one argument/],
    [["replay", "--preset", "safe", "."], /EISDIR/],
    [["replay", "--preset", "safe"], /log is empty/],
    [["export", "--preset", "safe", "--format", "yaml"], /json, env, python or openwebui/],
  ]) {
    const { status, stderr } = valvegate(args);
    assert.equal(status, 2, args.join(" "));
    assert.match(stderr, cause);
  }
});

test("replay lists changes, failures and bad lines by number", () => {
  const { status, stdout } = withValves("replay", ["log.jsonl"]);
  assert.equal(status, 1);
  assert.deepEqual(stdout.match(/^line.*/gm), [
    String.raw`line 2: changed from allow to deny: id \u001b[2J\n\u009b`,
    "line 4: unreadable: it is not valid JSON",
    "line 5: expected allow, got deny: .env",
  ]);
  assert.match(stdout, /4 requests: 1 allow, 1 ask, 2 deny/);
  const report = JSON.parse(withValves("replay", ["--json"], readFileSync(join(cwd, "log.jsonl"))).stdout);
  assert.deepEqual([report.requests, report.findings.map(({ line }) => line)], [4, [2, 4, 5]]);
});

test("replay passes a long log that meets its expectations, and fails on a bad line", () => {
  const log = `${JSON.stringify({ command: "echo é😀", expect: "allow" })}\n`.repeat(20_000);
  const { status, stdout } = withValves("replay", ["--json"], log);
  assert.deepEqual([status, JSON.parse(stdout).allow, JSON.parse(stdout).findings], [0, 20_000, []]);
  const withHugeLine = withValves("replay", [], `{"command":"${"a".repeat(9e6)}"}\n${log}`);
  assert.equal(withHugeLine.status, 2);
  assert.match(withHugeLine.stdout, /^line 1: unreadable: it is past the limit.*\n20,000 requests/);
});

test("suggest prints valves, and says what it left out", () => {
  const refused = {
    request: { kind: "shell", command: "deploy" },
    decision: { outcome: "ask" },
    answer: false,
  };
  const { stdout, stderr } = withValves(
    "suggest",
    [],
    lines({ command: "git diff && rm a" }, { command: "python -c 1" }, { command: "node -e 1" }, refused),
  );
  const policy = createPolicy(stdout);
  const outcomes = ["ls", "git diff a", "rm a", "python -c 1", "deploy"].map(
    (command) => policy.decide({ kind: "shell", command }).outcome,
  );
  assert.deepEqual(outcomes, ["allow", "allow", "deny", "deny", "deny"]);
  assert.match(
    stderr,
    /left out.*deletes.*`rm a`\nleft out.*inline code.*`python -c 1`, `node -e 1`\nleft out.*a person/,
  );
});

test("check looks at the disk", () => {
  symlinkSync(".env", join(cwd, "notes.txt"));
  assert.match(valvegate(["check", "--preset", "safe", "cat notes.txt"]).stdout, /^deny.*credential/);
});

test("check protects the valves file", () => {
  const valves = "PERMISSIONS_ALLOW_WRITE=true\nPERMISSIONS_ALLOW_READ_ONLY_SHELL=true";
  writeFileSync(join(cwd, "policy.txt"), valves);
  const status = (file) => valvegate(["check", "--valves", "policy.txt", `echo a > ${file}`]).status;
  assert.deepEqual([status("other.txt"), status("policy.txt")], [0, 1]);
});

test("a line with a misspelt expect is a bad line", () => {
  const keys = ["expected", "Expect", "except", "expct", "exepct", "expect ", "xpect"];
  const log = lines(...keys.map((key) => ({ command: "ls", [key]: "deny" })), { command: "ls", exec: 1 });
  const { status, stdout } = withValves("replay", [], log);
  assert.deepEqual([status, stdout.match(/must be spelt `expect`/g).length], [2, keys.length]);
  assert.match(stdout, /^1 request/m);
});

test("replay stops reading while its own reader is slow", async (t) => {
  const child = spawn(process.execPath, [cli, "replay", "--preset", "safe"]);
  t.after(() => child.kill());
  const batch = `${JSON.stringify({ command: "id", expect: "allow" })}\n`.repeat(2000);
  const isTaken = () =>
    new Promise((resolve) => {
      child.stdin.write(batch, () => resolve(true));
      setTimeout(resolve, 1000, false).unref();
    });
  child.stdin.on("error", () => {}).write(batch);
  await once(child.stdout, "readable");
  let batches = 0;
  while (batches < 100 && (await isTaken())) batches++;
  assert.ok(batches < 100);
});

test("a full disk is an error with its cause", { skip: !existsSync("/dev/full") }, () => {
  for (const args of [["export"], ["check", "ls"], ["replay", "log.jsonl"], ["suggest", "log.jsonl"]]) {
    const stdio = ["ignore", openSync("/dev/full", "w"), "pipe"];
    const { status, stderr } = spawnSync(process.execPath, [cli, ...args, "--preset", "safe"], {
      cwd,
      stdio,
    });
    assert.equal(status, 2);
    assert.match(String(stderr), /valvegate: standard output cannot be written: ENOSPC.*\n$/);
  }
});

test("suggest fails on a bad line, and keeps its valves within the limits", () => {
  assert.equal(withValves("suggest", ["log.jsonl"]).status, 2);
  const name = (index) => `task-${index.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit])}`;
  const log = Array.from({ length: 6000 }, (_, index) => ({ command: `npm run ${name(index)}` }));
  const { status, stdout } = withValves("suggest", [], lines(...log, { command: "x".repeat(40_000) }));
  const policy = createPolicy(stdout);
  assert.deepEqual([status, policy.problems.filter(({ severity }) => severity === "error")], [0, []]);
  assert.equal(policy.decide({ kind: "shell", ...log.at(-1) }).outcome, "allow");
});

test("export prints the same valves in another format", () => {
  const python = withValves("export", ["--format", "python"]).stdout;
  assert.equal(createPolicy(python).decide({ kind: "shell", command: "git push" }).outcome, "ask");
});

test("playground serves the page on loopback and nothing else", async (t) => {
  const server = spawn(process.execPath, [cli, "playground", "--port", "0"]);
  t.after(() => server.kill());
  const [url] = String(await once(server.stdout, "data")).match(/http:\/\/127\.0\.0\.1:\d+\//);
  const statuses = ["", "?a", "app.js", "valvegate.wasm", "function.txt", "cli.js", "..%2fpackage.json"].map(
    async (path) => (await fetch(url + path)).status,
  );
  assert.deepEqual(await Promise.all(statuses), [200, 200, 200, 200, 200, 404, 404]);
});
