// The package's own wasm file under wasmtime, held to what Node answers.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createPolicy, presets } from "valvegate";
import { disk as systemDisk } from "valvegate/copilot";
import { pythonTool, root } from "../../scripts/tools.ts";
import { caseLists, memoryDisk } from "../support/cases.js";
import { VALVES, pastLimits } from "../support/hostile.js";
import { scratch } from "../support/scratch.js";
import { answerHook, hookCalls } from "../support/hooks.js";
import { play, sessions } from "../support/sessions.js";

const shell = (fullCommandText) => ({ kind: "shell", fullCommandText });

function inPython(cases) {
  const options = { input: JSON.stringify(cases), maxBuffer: 1 << 28 };
  return JSON.parse(execFileSync(pythonTool("python"), [join(root, "tests/python/drive.py")], options));
}

function inNode({ valves, options, request, context }, disk) {
  const asked = [request, { ...context, disk }];
  const policy = createPolicy(valves, options);
  return { decision: policy.decide(...asked), explanation: policy.explain(...asked) };
}

/** The disk, with each of its answers also put in `answers`. */
function recording(disk, answers) {
  const keep = (call, path, answer, kept = answer) => ((answers[`${call} ${path}`] = kept ?? null), answer);
  return {
    kind: (path) => keep("kind", path, disk.kind(path)),
    linkTarget: (path) => keep("linkTarget", path, disk.linkTarget(path)),
    list(path, visit) {
      const entries = [];
      const isRead = disk.list(path, (...entry) => entries.push(entry));
      entries.forEach((entry) => visit(...entry));
      return keep("list", path, isRead, isRead ? entries : null);
    },
    read(path, limit) {
      const bytes = disk.read(path, limit);
      return keep("read", path, bytes, bytes ? Buffer.from(bytes).toString() : null);
    },
  };
}

for (const [name, list] of Object.entries(caseLists)) {
  test(`${name} get the same answers under wasmtime`, { skip: !list }, () => {
    const recorded = list.map((one) => ({ ...one, disk: one.disk && {} }));
    const expected = list.map((one, at) =>
      inNode(one, one.disk && recording(memoryDisk(one.disk), recorded[at].disk)),
    );
    const answers = inPython(recorded);
    list.forEach((one, at) => assert.deepEqual(answers[at], expected[at], JSON.stringify(one.request)));
  });
}

test("the sessions get the same steps under wasmtime", () => {
  const played = sessions.flatMap((session) => {
    const answers = {};
    return play(session, recording(memoryDisk(session.disk), answers)).map((step) => ({
      ...step,
      disk: answers,
    }));
  });
  assert.deepEqual(
    inPython(played),
    played.map(({ answer }) => answer),
  );
});

test("hook events get the same replies under wasmtime", () => {
  const answered = hookCalls.map((call) => {
    const disk = {};
    return { ...call, call: "hook", disk, answer: answerHook(call, recording(memoryDisk(call.disk), disk)) };
  });
  assert.deepEqual(
    inPython(answered),
    answered.map(({ answer }) => answer),
  );
});

test("Python's disk shows what Node's does", () => {
  const workspace = scratch({ ".env": "A=1", ".gitignore": "hidden/", "src/é.txt": "", "hidden/.env": "" });
  symlinkSync(".env", join(workspace, "notes"));
  symlinkSync("loop", join(workspace, "loop"));
  mkdirSync(join(workspace, "odd"));
  writeFileSync(Buffer.from(`${workspace}/odd/\xff`, "latin1"), "");
  execFileSync("mkfifo", [join(workspace, "src/.ignore")]);
  const commands = ["cat notes", "cat not*", "cat loop", "cat .env/a", "rg a src", "rg a", "grep -r a odd"];
  const cases = commands.map((command) => ({
    valves: presets["read-only"],
    options: { workspace },
    request: shell(command),
    disk: "system",
  }));
  const decisions = inPython(cases).map(({ decision }) => decision);
  assert.deepEqual(
    decisions,
    cases.map((one) => inNode(one, systemDisk).decision),
  );
  assert.match(decisions[0].reason, /credential/);
});

test("input past a limit is denied, and so is a request whose disk fails", () => {
  const valves = { ...VALVES, PERMISSIONS_ALLOW_SHELL: true };
  const hostile = Object.values(pastLimits)
    .slice(1)
    .map((make) => make());
  const [failed, ...answers] = inPython([
    { valves, request: shell("cat a"), disk: {} },
    ...hostile.map(([command]) => ({ valves, request: shell(command) })),
    { valves, request: shell("echo \ud800") },
  ]);
  assert.equal(failed.decision.reason, "the request is denied: the engine failed on it");
  hostile.forEach(([, limit], at) => assert.match(answers[at].decision.reason, limit));
  assert.equal(answers.at(-1).decision.outcome, "allow");
});
