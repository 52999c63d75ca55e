import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { createPolicy, exportValves, presets, readRequests, readValves } from "valvegate";
import { commandsOf, readCorpus } from "../bench/corpus.js";
import { caseLists, misjudged } from "../support/cases.js";
import { extraData } from "../support/scratch.js";

const shell = (fullCommandText) => ({ kind: "shell", fullCommandText });

for (const [name, list] of Object.entries(caseLists)) {
  test(name, { skip: !list }, () => {
    assert.ok(list.length > 100);
    assert.deepEqual(misjudged(createPolicy, list), []);
  });
}

const corpus = extraData("corpus/agent-commands.jsonl");
test("valves learnt from half of an agent's tasks approve the other half", { skip: !corpus }, (t) => {
  const [tuning, heldOut] = [true, false].map((isTuning) => commandsOf(readCorpus(corpus), { isTuning }));
  const options = { workspace: "/testbed" };
  const learnt = createPolicy(createPolicy({}, options).suggest(tuning.map(shell)).valves, options);
  const routine = heldOut.filter((command) => !/\b(rm|rmdir) |\bpython\S* (-c|-? ?<<)/.test(command));
  const share =
    routine.filter((command) => learnt.decide(shell(command)).outcome === "allow").length / routine.length;
  t.diagnostic(`${(100 * share).toFixed(1)}% of ${routine.length}`);
  assert.ok(share >= 0.8);
});

// An optimiser has miscompiled this crate before, so the shipped module is held to a build without one.
test("the wasm decides as an unoptimised native build does", () => {
  const valves = {
    PERMISSIONS_SHELL_ALLOW_PATTERN: "^(echo|cat|bash|sh|eval|find|read|env)",
    PERMISSIONS_WRITE_PATHS: "a",
  };
  const args = ["run", "--quiet", "--example", "sample", JSON.stringify(valves)];
  const lines = execFileSync("cargo", args, { encoding: "utf8", maxBuffer: 1 << 28 })
    .trim()
    .split("\n")
    .map(JSON.parse);
  const policy = createPolicy(valves, { workspace: "/srv/project", home: "/home/agent" });
  assert.ok(lines.length >= 20_000);
  assert.deepEqual(
    lines.filter(([command, reason]) => policy.decide(shell(command)).reason !== reason),
    [],
  );
});

test("explain gives each action with its span, valve and line", () => {
  const command = "echo '😀é' && rm -rf build > log";
  const { outcome, reason, actions, documentedHandler } = createPolicy(presets.safe).explain(shell(command));
  assert.deepEqual([outcome, documentedHandler], ["deny", "allow"]);
  assert.equal(reason, "`rm -rf build` is not allowed by PERMISSIONS_SHELL_ALLOW_PATTERN");
  assert.deepEqual(
    actions.map((one) => [
      one.kind,
      command.slice(one.span.start, one.span.end),
      one.outcome,
      one.valve,
      one.pattern,
    ]),
    [
      ["run", "echo '😀é'", "allow", "PERMISSIONS_SHELL_ALLOW_PATTERN", "^(ls|pwd|echo|cat).*"],
      ["run", "rm -rf build", "deny", "PERMISSIONS_SHELL_ALLOW_PATTERN", null],
      ["write", "> log", "deny", "PERMISSIONS_ALLOW_WRITE", null],
      ["write", "build", "allow", null, null],
    ],
  );
});

test("valves that cannot be read deny everything and say why", () => {
  const throwing = Object.defineProperty({}, "PERMISSIONS_ALLOW_ALL", {
    enumerable: true,
    get: () => assert.fail(),
  });
  for (const valves of ["GH_TOKEN=ghp_secret", "{", 5, [], throwing]) {
    for (const policy of [createPolicy(valves), createPolicy(presets.trusted, { userValves: valves })]) {
      const { outcome, reason } = policy.decide({ kind: "read", path: "README.md" });
      assert.equal(outcome, "deny");
      assert.ok(reason.includes(policy.problems[0].message) && !reason.includes("ghp_secret"), reason);
    }
  }
});

test("keys without the prefix are dropped everywhere", () => {
  const source = { GH_TOKEN: "ghp_secret", permissions_allow_write: true };
  for (const valves of [source, JSON.stringify(source)]) {
    assert.deepEqual(readValves(valves), { PERMISSIONS_ALLOW_WRITE: true });
    assert.doesNotMatch(JSON.stringify(createPolicy(valves)), /ghp_secret/);
    for (const format of ["json", "env", "python"])
      assert.doesNotMatch(exportValves(valves, format), /ghp_secret/);
  }
});

test("pasted text is split into its requests", () => {
  const text = [
    "# a note",
    "{ ls; }",
    'cat <<E\n{"a": 1}\n\nE',
    "echo 'one\ntwo' &&\n  pwd",
    '{\n  "kind": "read",\n  "path": "a"\n}',
    '{"request":{"kind":"url","url":"b"},"decision":{"outcome":"ask"}}',
    '{"command": "id", "expect": "deny"}',
    '{"kind": oops}',
    'echo "never closed',
    "[ -f a ]",
  ].join("\r\n");
  const brief = ({ line, request, error, recorded, expect }) => [
    line,
    error ?? Object.values(request)[1],
    recorded ?? expect,
  ];
  assert.deepEqual(readRequests(text).map(brief), [
    [2, "{ ls; }", undefined],
    [3, 'cat <<E\n{"a": 1}\n\nE', undefined],
    [7, "echo 'one\ntwo' &&\n  pwd", undefined],
    [10, "a", undefined],
    [14, "b", "ask"],
    [15, "id", "deny"],
    [16, "it is not valid JSON", undefined],
    [17, 'echo "never closed', undefined],
    [18, "[ -f a ]", undefined],
  ]);
});

test("a request's fields count wherever JavaScript finds them", () => {
  class Leaving {
    kind = "shell";
    command = "ls";
    get requestSandboxBypass() {
      return true;
    }
  }
  const hinted = { ...shell("ls"), intention: "Look", toolCallId: 5n };
  const outcomes = [new Leaving(), hinted, { ...hinted, shellType: "powershell" }].map(
    (request) => createPolicy(presets.safe).decide(request).outcome,
  );
  assert.deepEqual(outcomes, ["ask", "allow", "deny"]);
});

test("a mistake in the options is an error that denies everything", () => {
  for (const options of [{ cwd: "/srv" }, { userValve: {} }, { workspace: 5 }, { valvesFile: [1] }, "/srv"]) {
    const policy = createPolicy(presets.trusted, options);
    assert.match(policy.problems[0].message, /option/);
    assert.equal(policy.decide(shell("ls")).outcome, "deny");
  }
  const unset = { workspace: undefined, home: null, userValves: "" };
  assert.equal(createPolicy(presets.trusted, unset).decide(shell("ls")).outcome, "allow");
});
