// What release 0.1.0 wrote still opens, and what its manual shows still works.
// The files in 0.1.0/ are that release's own output: its three exports, and a log from its `guard`.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as valvegate from "valvegate";
import { disk, guard, toReply } from "valvegate/copilot";
import { root } from "../../scripts/tools.ts";
import { scratch } from "../support/scratch.js";

const { createPolicy, exportValves, presets, readLogEntry, readRequests, readValves } = valvegate;
const folder = join(root, "tests/releases/0.1.0");
const read = (name) => readFileSync(join(folder, name), "utf8");
const shell = (fullCommandText) => ({ kind: "shell", fullCommandText });
const PLACES = { workspace: "/srv/project", home: "/home/agent" };
const records = read("decisions.jsonl").trim().split("\n").map(JSON.parse);

function cli(line, input = "") {
  const args = [join(root, "dist/cli.js"), ...line];
  return spawnSync(process.execPath, args, { cwd: folder, input, encoding: "utf8" });
}

for (const file of ["valves.json", "valves.env", "valves.py"]) {
  test(`${file} opens whole, and gives the decisions in the log`, () => {
    const policy = createPolicy(read(file), PLACES);
    for (const [name, value] of Object.entries(JSON.parse(read("valves.json"))))
      assert.equal(String(policy.valves[name]), String(value), name);
    assert.deepEqual(
      policy.problems.filter(({ severity }) => severity === "error"),
      [],
    );
    const places = ["--workspace", PLACES.workspace, "--home", PLACES.home];
    const report = JSON.parse(
      cli(["replay", "--valves", file, ...places, "--json", "decisions.jsonl"]).stdout,
    );
    assert.deepEqual([report.requests, report.findings], [records.length, []]);
  });
}

test("each record keeps its request, outcome, directory and answer", () => {
  const facts = ({ request, recorded, cwd, answer }) => [request.kind, recorded, cwd, answer];
  const expected = records.map((record) => facts({ ...record, recorded: record.decision.outcome }));
  assert.deepEqual(readRequests(read("decisions.jsonl")).map(facts), expected);
  assert.deepEqual(records.map(readLogEntry).map(facts), expected);
});

test("the presets keep their values", () => {
  const { safe, dev, trusted } = presets;
  assert.deepEqual(
    [safe, dev, presets["read-only"], trusted],
    [
      { PERMISSIONS_SHELL_ALLOW_PATTERN: "^(ls|pwd|echo|cat).*" },
      { PERMISSIONS_SHELL_ALLOW_PATTERN: "^(ls|pwd|echo|cat|grep|git status|npm test).*" },
      { PERMISSIONS_ALLOW_READ_ONLY_SHELL: true },
      { PERMISSIONS_ALLOW_ALL: true },
    ],
  );
});

test("a policy has the members that the manual shows", () => {
  const policy = createPolicy({ ...presets.safe, PERMISSIONS_WRITE_PATHS: "out/**" }, PLACES);
  const request = shell("ls > out/list; rm -rf build");
  assert.deepEqual(Object.keys(policy.decide(request)), ["outcome", "reason", "valve"]);
  assert.match(
    policy.decide(request).reason,
    /^`rm -rf build` is not allowed by PERMISSIONS_SHELL_ALLOW_PATTERN/,
  );
  const { actions, documentedHandler } = policy.explain(request);
  const { kind, text, pattern, span } = actions[1];
  assert.deepEqual(
    [kind, text, pattern, span, documentedHandler],
    ["write", "> out/list", "out/**", { start: 3, end: 13 }, "allow"],
  );

  const allows = (valves) =>
    createPolicy({ ...policy.valves, ...valves }).decide(shell("git status")).outcome === "allow";
  const learner = policy.learner();
  learner.learn(shell("git status"));
  const changes = [
    learner.finish(),
    policy.suggest([shell("git status")]),
    policy.fixFor(shell("git status")),
  ];
  assert.deepEqual([allows({}), ...changes.map(({ valves }) => allows(valves))], [false, true, true, true]);

  const [problem] = createPolicy({ PERMISSIONS_ALOW_WRITE: true }).problems;
  for (const field of ["severity", "valve", "message", "help", "span", "fix", "user"])
    assert.ok(field in problem, field);
  const userValves = { PERMISSIONS_SHELL_DENY_PATTERN: "^ls" };
  assert.equal(createPolicy(presets.safe, { userValves }).decide(shell("ls")).outcome, "deny");
});

test("a context takes a directory, Node's disk and a shell", () => {
  const cwd = scratch({ ".env": "A=1" });
  symlinkSync(".env", join(cwd, "notes"));
  const policy = createPolicy(presets["read-only"], { home: "/home/agent" });
  const outcomes = [{ cwd }, { cwd, disk }].map(
    (context) => policy.decide(shell("cat notes"), context).outcome,
  );
  assert.deepEqual(outcomes, ["allow", "deny"]);
  const after = policy.explain(shell("cd ~/.aws"), { shell: { directories: [cwd], variables: [] } }).shell;
  assert.equal(policy.decide(shell("cat credentials"), { shell: after }).outcome, "deny");
});

test("the other exports", () => {
  const line = 'PERMISSIONS_SHELL_DENY_PATTERN = r"^rm\\b"';
  assert.equal(exportValves(line, "env").trim(), "PERMISSIONS_SHELL_DENY_PATTERN='^rm\\b'");
  assert.deepEqual(readValves(line), { PERMISSIONS_SHELL_DENY_PATTERN: "^rm\\b" });
  assert.deepEqual(
    readRequests('ls\n{ "kind": "read", "path": "a" }').map(({ request }) => request.kind),
    ["shell", "read"],
  );
  const approval = { outcome: "allow", reason: "the app's own tool", valve: null };
  assert.deepEqual(
    [valvegate.replyFor(approval, "legacy"), toReply(approval, "current")],
    [{ kind: "approved" }, { kind: "approve-once" }],
  );
  assert.equal(valvegate.printable("a\n"), "a\\n");
  assert.ok(valvegate.valveTable.some(({ name }) => name === "PERMISSIONS_ALLOW_ALL"));
  assert.match(valvegate.version, /^\d+\.\d+\.\d+/);
  assert.deepEqual(
    Object.keys(guard(createPolicy({}))).filter((key) => /^(hooks|onPermissionRequest)$/.test(key)).length,
    2,
  );
});

test("the command line's samples", () => {
  for (const [line, input, status, output] of [
    [["check", "--preset", "safe", "ls; git push"], "", 1, /^deny: `git push` is not allowed/],
    [["check", "--preset", "read-only", "cat .env"], "", 1, /^deny: `.env` touches a credential/],
    [["check", "--valves", "-"], "PERMISSIONS_ALOW_WRITE=true", 1, /did you mean PERMISSIONS_ALLOW_WRITE/],
    [
      ["replay", "--preset", "safe"],
      '{"command": "npm test", "expect": "allow"}',
      1,
      /^line 1: expected allow, got deny: npm test/,
    ],
    [
      ["suggest", "--preset", "read-only"],
      '{"command": "git add . && git diff && rm a.tmp"}',
      0,
      /READ_ONLY_SHELL": true/,
    ],
    [
      ["export", "--preset", "read-only", "--format", "env"],
      "",
      0,
      /^PERMISSIONS_ALLOW_READ_ONLY_SHELL=true\n$/,
    ],
  ]) {
    const result = cli(line, input);
    assert.equal(result.status, status, line.join(" "));
    assert.match(result.stdout, output);
  }
});
