import assert from "node:assert/strict";
import { test } from "node:test";
import { createPolicy, presets, readRequests } from "valvegate";

const shell = (fullCommandText) => ({ kind: "shell", fullCommandText });
const record = (command, outcome, more) =>
  JSON.stringify({ request: shell(command), decision: { outcome }, ...more });
const policy = createPolicy(presets.safe, { workspace: "/srv/project", home: "/home/agent" });

const LOG = [
  `\ufeff${record("echo é😀", "allow", { user: "ann" })}`,
  record("cat credentials", "allow", { cwd: "/home/agent/.aws" }),
  "",
  "ls",
  '{"request":{"kind":"shell","fullCommandText":"echo \'cut',
  record("ls \ud800", "allow"),
  '{"command":"id","expect":"allow"}',
].join("\r\n");

function replayed(chunks) {
  const replay = policy.replay();
  const findings = [...chunks.flatMap(replay.read), ...replay.end()];
  return { findings: findings.map(({ line, type }) => `${line} ${type}`), totals: replay.totals() };
}

test("a log gives the same result in chunks of any size", () => {
  const whole = replayed([LOG]);
  assert.deepEqual(whole.findings, ["2 changed", "4 unreadable", "5 unreadable", "7 failed"]);
  assert.deepEqual(replayed([...Buffer.from(LOG)].map((byte) => Uint8Array.of(byte))), whole);
});

test("a pasted log has the totals of its replay", () => {
  const entries = readRequests(LOG);
  const totals = { allow: 0, deny: 0, unreadable: 0 };
  for (const { error, request, cwd } of entries)
    totals[error ? "unreadable" : policy.decide(request, { cwd }).outcome]++;
  const { allow, deny, unreadable } = replayed([LOG]).totals;
  assert.deepEqual(
    [totals, { allow, deny, unreadable }],
    Array(2).fill({ allow: 2, deny: 2, unreadable: 2 }),
  );
  assert.equal(entries[0].user, "ann");
});

test("an apostrophe does not join pasted lines, and a real quote says where it ends", () => {
  const places = (...lines) =>
    readRequests(lines.join("\n")).map(({ line, lastLine }) => `${line}-${lastLine}`);
  for (const first of [
    "echo it's late",
    "echo the users' files",
    "git commit -m 'don't go'",
    "ls -l bob's 'a b'",
  ])
    assert.deepEqual(places(first, "rm -rf build", "echo that's all"), ["1-1", "2-2", "3-3"], first);
  for (const [first, last] of [
    ["echo 'one", "two'"],
    ["python -c'one", "two'"],
    ["awk -F'\t' '{", "}'"],
    ["echo \"it's", 'two"'],
    ["cat <<'E'", "E"],
  ])
    assert.deepEqual(places(first, "ls", last), ["1-3"], first);
});

test("what a person declined stays refused, whatever else the log teaches", () => {
  const log = [
    record("git push origin feature", "ask", { answer: true }),
    record("git push origin main", "ask", { answer: false }),
    record("make lint", "ask"),
    record("make lint", "ask", { answer: false }),
    record("cargo build", "deny"),
  ].join("\n");
  const { valves, leftOut } = policy.suggest(readRequests(log));
  const outcomes = ["git push origin main", "make lint", "cargo build"].map(
    (command) => createPolicy(valves).decide(shell(command)).outcome,
  );
  assert.deepEqual(outcomes, ["deny", "deny", "allow"]);
  assert.equal(leftOut.find(({ why }) => why.includes("said no")).count, 2);
});

test("a replay ends when another starts", () => {
  const first = policy.replay();
  policy.replay();
  assert.throws(() => first.read("\n"), /has ended/);
});
