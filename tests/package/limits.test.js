import assert from "node:assert/strict";
import { test } from "node:test";
import { createPolicy, presets } from "valvegate";
import { VALVES, belowLimits, pastLimits } from "../support/hostile.js";

const shell = (fullCommandText) => ({ kind: "shell", fullCommandText });
const policy = createPolicy(VALVES);

function isDenied(request, cause, by = policy) {
  for (const { outcome, reason } of [by.decide(request), by.explain(request)]) {
    assert.equal(outcome, "deny");
    assert.match(reason, cause);
    assert.ok(reason.length < 400, reason);
  }
  assert.equal(policy.decide(shell("ls")).outcome, "allow");
}

for (const [name, make] of Object.entries(pastLimits)) {
  test(`past a limit: ${name}`, () => {
    const [command, limit] = make();
    // Definitions are refused for what they are, unless any command may run.
    isDenied(shell(command), limit, createPolicy({ ...VALVES, PERMISSIONS_ALLOW_SHELL: true }));
  });
}

for (const [name, make] of Object.entries(belowLimits)) {
  test(`below the limits: ${name}`, () => {
    const { outcome, reason } = policy.decide(shell(make(250_000)));
    assert.equal(outcome, "allow", reason);
  });
}

test("malformed requests are denied with the cause", () => {
  const circular = { kind: "shell" };
  circular.fullCommandText = circular;
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  const throwing = Object.defineProperty({ kind: "shell" }, "command", {
    get: () => assert.fail("ghp_secret"),
  });
  const reentrant = Object.defineProperty({ kind: "shell" }, "command", {
    get: () => policy.decide(shell("ls")).reason,
  });
  for (const request of [null, undefined, 5, "ls", [], {}, { kind: Symbol("shell") }])
    isDenied(request, /`kind`/);
  for (const request of [circular, shell(5n), shell(["ls"]), shell("")]) isDenied(request, /no command text/);
  for (const request of [proxy, throwing])
    isDenied(request, /^the request is denied: reading its fields threw an error$/);
  isDenied(reentrant, /not allowed/);
  isDenied(shell("ls\0; id"), /NUL/);
  isDenied({ kind: "extension-env-access", environmentVariables: Array(1e5).fill("A") }, /limit/);
});

test("lone surrogates keep spans in place", () => {
  const command = "echo \ud800\udc00\udc00\ud800; id";
  const { span } = policy.explain(shell(command)).actions.at(-1);
  assert.equal(command.slice(span.start, span.end), "id");
  assert.equal(
    createPolicy({ PERMISSIONS_SHELL_ALLOW_PATTERN: "^ls|\ud800" }).decide(shell("ls")).outcome,
    "allow",
  );
});

test("patterns that backtrack are decided, and oversized ones are reported", () => {
  for (const pattern of [
    "^echo (a+)+$",
    "^echo (?=(a|aa)*b)(a*)*c",
    "^echo (?:.*a){30}$",
    "^echo [ab]*a[ab]{200}c",
  ]) {
    const valves = { PERMISSIONS_SHELL_ALLOW_PATTERN: pattern };
    isDenied(shell(`echo ${"a".repeat(20_000)}b`), /not allowed|limit on work/, createPolicy(valves));
  }
  for (const pattern of [
    "(".repeat(1e4),
    "a".repeat(1e5),
    "((a{999}){999}){999}",
    "a{40000}\n".repeat(99),
    "a\n".repeat(1e6),
  ]) {
    const broken = createPolicy({ ...presets.trusted, PERMISSIONS_SHELL_DENY_PATTERN: pattern });
    assert.match(broken.problems[0].message, /limit/);
    isDenied(shell("ls"), /is broken/, broken);
  }
  assert.match(createPolicy("#".repeat(100e6)).problems[0].message, /limit of 8 MiB/);
});

test("a request that breaks the engine is denied, and the next is decided", () => {
  const request = shell(`${"echo $(".repeat(25)}ls${")".repeat(25)}`);
  const reasons = new Set();
  // With the stack nearly full, the engine is cut off in the middle of its work.
  (function descend() {
    try {
      descend();
    } catch {}
    if (!reasons.has("the request is allowed by PERMISSIONS_ALLOW_READ_ONLY_SHELL"))
      reasons.add(policy.decide(request).reason);
  })();
  assert.ok(reasons.has("the request is denied: the engine failed on it"), [...reasons].join("\n"));
  assert.equal(policy.decide(request).outcome, "allow");
  const disk = { kind: assert.fail, linkTarget: assert.fail, list: assert.fail, read: assert.fail };
  assert.equal(policy.decide(shell("cat a"), { disk }).outcome, "deny");
});

test("a reason is one line that cannot steer a terminal", () => {
  const { reason, actions } = policy.explain(shell("tool '\n\r\x1b[2J\x9b\u2028\u202e'"));
  assert.equal(reason.split("`")[1], String.raw`tool '\n\r\u001b[2J\u009b\u2028\u202e'`);
  assert.match(JSON.stringify(actions), /^[ -~]+$/);
});
