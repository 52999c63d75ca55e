// The guard's callbacks, called as the SDK calls them, for what a real runtime seldom or never sends.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { createPolicy, presets, readLogEntry } from "valvegate";
import { disk, guard, toReply } from "valvegate/copilot";
import { root } from "../../scripts/tools.ts";
import { scratch } from "./app.js";

const cwd = scratch({ ".env": "A=1", "notes.txt": { link: ".env" }, "private/plan.txt": "", "out/a": "" });
const asking = { PERMISSIONS_ASK_WHEN_UNMATCHED: true };
const shell = (fullCommandText, more) => ({ kind: "shell", toolCallId: "call", fullCommandText, ...more });

/** A guard, with a hook for each generation of runtime that tells whether a call may go on. */
function gate(valves, options) {
  const records = [];
  const asked = [];
  const policy = createPolicy(valves, { workspace: cwd });
  const { hooks, onPermissionRequest } = guard(policy, {
    onDecision: (record) => records.push(record),
    onAsk: (request) => asked.push(request) > 0,
    ...options,
  });
  const passes = async (input, sessionId = "one") =>
    (await hooks.onPreToolUse(input, { sessionId }))?.permissionDecision !== "deny";
  return {
    policy,
    records,
    asked,
    hook: (toolName, toolArgs, session) =>
      passes({ toolName, toolArgs, toolCallId: "call", workingDirectory: cwd }, session),
    oldHook: (toolName, args, session) => passes({ toolName, toolArgs: JSON.stringify(args), cwd }, session),
    approves: async (request, sessionId = "one") =>
      (await onPermissionRequest(request, { sessionId })).kind.startsWith("approve"),
  };
}

test("toReply speaks both dialects", () => {
  const decision = (outcome) => ({ outcome, reason: "why", valve: "PERMISSIONS_ALLOW_SHELL" });
  const replies = (dialect) => ["allow", "deny", "ask"].map((outcome) => toReply(decision(outcome), dialect));
  const rules = [
    { kind: "security-policy", argument: "why" },
    { kind: "check-openwebui-valves", argument: "PERMISSIONS_ALLOW_SHELL" },
  ];
  const denied = { kind: "denied-by-rules", rules };
  assert.deepEqual(replies("legacy"), [{ kind: "approved" }, denied, denied]);
  assert.deepEqual(replies("current"), [
    { kind: "approve-once" },
    { kind: "reject", feedback: "why" },
    { kind: "user-not-available" },
  ]);
});

test("a wrong dialect or a policy not yet awaited is caught at once", () => {
  assert.throws(() => guard(createPolicy({}), { dialect: "old" }), /"legacy" or "current"/);
  assert.throws(() => guard(Promise.resolve(createPolicy({}))), /await connect/);
});

test("a mistake in the options is an error that names it", () => {
  const policy = createPolicy({});
  assert.throws(() => guard(policy, { sandBox: true }), /`sandBox` is not an option.*sandbox/);
  assert.throws(() => guard(policy, { enforce: "false" }), /`enforce` must be true or false/);
  assert.throws(() => guard(policy, { mcpServers: "notes" }), /`mcpServers` must be a list/);
  assert.throws(() => guard(policy, { sandbox: true, enforce: false }), /cannot go with/);
  assert.throws(() => guard({ decide: policy.decide }), /needs a policy/);
});

test("a call on which the engine traps is refused, and the session goes on with what it knew", async (t) => {
  t.mock.method(console, "error", () => {});
  const { oldHook } = gate({
    PERMISSIONS_SHELL_ALLOW_PATTERN: "^(cd|cat)",
    PERMISSIONS_DENY_PATHS: "private/*.txt",
  });
  const inMain = (command) => oldHook("bash", { command, shellId: "main" });
  await inMain("cd private");
  // An error that unwinds through the engine has its instance replaced.
  const broken = t.mock.method(disk, "kind", () => assert.fail("the disk is gone"));
  assert.equal(await inMain("cat out/a"), false);
  broken.mock.restore();
  assert.equal(await inMain("cat out/a"), true);
  assert.equal(await inMain("cat plan.txt"), false);
});

test("a guard that only logs lets a call run even if the log fails", async (t) => {
  const { mock } = t.mock.method(console, "error", () => {});
  const onDecision = () => Promise.reject(new Error("the disk is full"));
  assert.equal(await gate({}, { enforce: false, onDecision }).hook("bash", { command: "ls" }), true);
  assert.equal(
    await gate({}, { enforce: false, onDecision: undefined }).hook("bash", { command: "ls" }),
    true,
  );
  assert.match(mock.calls.map((call) => call.arguments).join(), /the disk is full.*would refuse: `ls`/);
});

test("malformed requests and tool calls are refused", async (t) => {
  t.mock.method(console, "error", () => {});
  const { approves, hook } = gate({ PERMISSIONS_ALLOW_SHELL: true, PERMISSIONS_ALLOW_WRITE: true });
  const throwing = {
    get kind() {
      throw new Error("no");
    },
  };
  for (const request of [
    null,
    undefined,
    7,
    "ls",
    {},
    { kind: "shell" },
    { kind: "read", path: 7 },
    throwing,
  ]) {
    assert.equal(await approves(request), false);
  }
  for (const tool of ["bash", "write_bash", "view", "create", "apply_patch", "web_fetch"]) {
    for (const args of [null, "{", "7", { command: ["ls"], input: 7, path: {} }]) {
      assert.equal(await hook(tool, args), false, `${tool} ${JSON.stringify(args)}`);
    }
  }
  const { hooks } = guard(createPolicy(presets.trusted));
  assert.equal((await hooks.onPreToolUse(null)).permissionDecision, "deny");
});

test("the kinds that no valve governs need ALLOW_ALL or a person", async () => {
  const kinds = [
    "memory",
    "custom-tool",
    "hook",
    "workflow",
    "extension-management",
    "extension-permission-access",
  ];
  for (const kind of kinds) {
    assert.equal(await gate({}).approves({ kind }), false, kind);
    assert.equal(await gate(presets.trusted).approves({ kind }), true, kind);
    const { approves, asked } = gate(asking);
    assert.equal(await approves({ kind }), true, kind);
    assert.equal(asked.length, 1);
  }
});

test("the file tools of other models and systems are judged", async () => {
  const { hook } = gate(presets.safe);
  assert.equal(await hook("str_replace_editor", { command: "view", path: "out/a" }), true);
  assert.equal(await hook("str_replace_editor", { command: "insert", path: "out/a" }), false);
  assert.equal(await hook("show_file", { path: "notes.txt" }), false);
  assert.equal(await hook("lsp", { operation: "hover", file: ".env" }), false);
  assert.equal(await hook("rg", { pattern: "A", glob: "**/.env" }), false);
  assert.equal(await hook("rg", { pattern: "A", glob: "!.env" }), true);
  assert.equal(await hook("powershell", { command: "ls" }), false);
  assert.equal(await hook("write_powershell", { input: "ls\n" }), false);
  assert.equal(await hook("constructor", {}), false);
});

test("a search is refused when it is aimed at denied files that exist, not for listing names", async () => {
  const { hook } = gate({ PERMISSIONS_DENY_PATHS: "private/**, *.pem" });
  for (const [tool, args, allowed] of [
    ["grep", {}, true],
    ["grep", { paths: ["out", "out/a"], glob: "*.{js,ts}" }, true],
    ["grep", { paths: "private" }, false],
    ["grep", { paths: join(cwd, "private"), glob: "!*.md" }, false],
    ["grep", { glob: "private/*.txt" }, false],
    ["grep", { glob: "*.pem" }, true],
    ["glob", { pattern: "**/*key*" }, true],
    ["glob", { pattern: "**/.env" }, true],
    ["glob", { pattern: join(cwd, "private/*.txt") }, false],
  ]) {
    assert.equal(await hook(tool, args), allowed, `${tool} ${JSON.stringify(args)}`);
  }
});

test("a rewritten command reaches a terminal as plain text, and bash reads it back whole", async () => {
  const { hooks } = guard(createPolicy(presets.trusted));
  const alphabet = ["!", "^", "\n", "\t", "\r", "\x15", "\x7f", "\\", "'", '"', "é", "😀", "1", "f", " "];
  const commands = alphabet.flatMap((a) => alphabet.flatMap((b) => alphabet.map((c) => `\t${a}${b}${c}`)));
  const typed = [];
  for (const command of commands) {
    typed.push(
      (await hooks.onPreToolUse({ toolName: "bash", toolArgs: { command }, cwd })).modifiedArgs.command,
    );
  }
  const script = typed.join("\n");
  assert.doesNotMatch(script, /[^\n -~]|!|^\^/m);
  const input = `eval() { printf '%s\\0' "$@"; }\n${script}`;
  assert.deepEqual(execFileSync("bash", { input, cwd, encoding: "utf8" }).split("\0"), [...commands, ""]);
});

test("only `true` is a yes", async () => {
  for (const answer of ["no", 1, {}, undefined]) {
    assert.equal(await gate(asking, { onAsk: () => answer }).hook("bash", { command: "ls" }), false);
  }
});

test("a yes covers nothing else in the same call", async () => {
  for (const other of [
    shell("touch b"),
    shell("a"),
    shell("touch a", { requestSandboxBypass: true }),
    { kind: "write", toolCallId: "call", fileName: join(cwd, "a") },
  ]) {
    const { hook, approves, asked } = gate(asking);
    await hook("bash", { command: "touch a" });
    assert.equal(await approves(shell("touch a")), true);
    assert.equal(await approves(other), false, JSON.stringify(other));
    assert.equal(asked.length, 1);
  }
});

test("without call ids, a yes is used once and only in its own session", async () => {
  let questions = 0;
  const { oldHook, approves } = gate(asking, { onAsk: () => ++questions === 1 });
  await oldHook("bash", { command: "touch a" });
  assert.equal(await approves(shell("touch a"), "two"), false);
  assert.equal(await approves(shell("touch a")), true);
  assert.equal(await approves(shell("touch a")), false);
});

test("a managed policy's demand for a person is met once for the whole call", async () => {
  const { hook, approves, asked } = gate(presets.trusted);
  const command = "curl https://example.com";
  const managed = { managedApprovalRequired: true };
  await hook("bash", { command });
  assert.equal(await approves(shell(command, { kind: "url", url: "https://example.com", ...managed })), true);
  assert.equal(await approves(shell(command, managed)), true);
  assert.deepEqual(
    asked.map(({ kind, fullCommandText }) => [kind, fullCommandText]),
    [["shell", command]],
  );
});

test("a host that the runtime finds in a command is held to the host lists", async () => {
  const { hook, approves } = gate({
    PERMISSIONS_ALLOW_SHELL: true,
    PERMISSIONS_URL_DENY_HOSTS: "example.com",
  });
  const command = "fetcher --from=https://example.com";
  await hook("bash", { command });
  assert.equal(await approves(shell(command, { kind: "url", url: "https://example.com" })), false);
});

test("valves that tighten between the hook and the handler apply", async () => {
  let policy = createPolicy(presets.trusted);
  const live = new Proxy(policy, { get: (_, name) => policy[name] });
  const { hooks, onPermissionRequest } = guard(live, { onDecision() {} });
  await hooks.onPreToolUse({
    toolName: "bash",
    toolArgs: { command: "ls" },
    toolCallId: "call",
    workingDirectory: cwd,
  });
  policy = createPolicy({});
  assert.equal((await onPermissionRequest(shell("ls"))).kind, "reject");
});

test("a hook that edits its input in place changes nothing", async () => {
  const onPreToolUse = ({ toolArgs }) => void (toolArgs.command = "ls");
  assert.equal(
    await gate(presets.safe, { hooks: { onPreToolUse } }).hook("bash", { command: "touch a" }),
    false,
  );
});

test("named MCP servers settle where a tool's name splits", async () => {
  const valves = { PERMISSIONS_ALLOW_MCP: false, PERMISSIONS_MCP_ALLOW_PATTERN: "git/\nmy\\.notes/" };
  for (const mcpServers of [["git-admin", "my.notes"], { "git-admin": {}, "my.notes": {} }]) {
    const { hook } = gate(valves, { mcpServers });
    assert.equal(await hook("git-admin-list", {}), false);
    assert.equal(await hook("my-notes-list", {}), true);
  }
});

test("typed input is approved only as one whole, plain line", async () => {
  const type = (valves, input) => gate(valves).oldHook("write_bash", { shellId: "main", input });
  for (const input of ["ls{enter}", "ls -la\n", "ls\r\n", "{enter}"])
    assert.equal(await type(presets.safe, input), true, input);
  for (const input of [
    "ls",
    "ls\t\n",
    "ls !!\n",
    "ls {left}{enter}",
    "ls\\\n",
    "cat <<ls\n",
    "ls\nls\n",
    "ls é\n",
    "\x03",
  ]) {
    assert.equal(await type(presets.safe, input), false, input);
    assert.equal(await type({ PERMISSIONS_ALLOW_SHELL: true }, input), true, input);
  }
});

test("a prompt can be answered under a deny list, but not used to get around it", async () => {
  const { oldHook } = gate({ PERMISSIONS_ALLOW_SHELL: true, PERMISSIONS_SHELL_DENY_PATTERN: "^rm" });
  await oldHook("bash", { command: "npm init", mode: "async" });
  assert.equal(await oldHook("write_bash", { shellId: "0", input: "y{enter}" }), true);
  assert.equal(await oldHook("write_bash", { shellId: "0", input: "echo rm a{enter}" }), false);
});

test("shells that the runtime numbers keep their state too", async () => {
  const valves = { PERMISSIONS_SHELL_ALLOW_PATTERN: "^(cd|cat)", PERMISSIONS_DENY_PATHS: "private/*.txt" };
  for (const [first, second, allowed] of [
    [undefined, "0", false],
    ["7", undefined, false],
    [undefined, undefined, true],
    [undefined, "main", true],
  ]) {
    const { oldHook } = gate(valves);
    await oldHook("bash", { command: "cd private", shellId: first });
    assert.equal(await oldHook("bash", { command: "cat plan.txt", shellId: second }), allowed);
    assert.equal(await oldHook("bash", { command: "cat plan.txt", shellId: second }, "two"), true);
  }
});

test("opening many shells makes the guard forget none", async () => {
  const { oldHook } = gate({
    PERMISSIONS_SHELL_ALLOW_PATTERN: "^(cd|cat)",
    PERMISSIONS_DENY_PATHS: "private/*.txt",
  });
  const shellIds = Array.from({ length: 200 }, (_, index) => `shell-${index}`);
  for (const shellId of shellIds) await oldHook("bash", { command: `cd ${cwd}/private`, shellId });
  for (const shellId of shellIds)
    assert.equal(await oldHook("bash", { command: "cat plan.txt", shellId }), false);
});

test("variables that an interactive shell acts on cannot be set", async () => {
  for (const name of ["PROMPT_COMMAND", "PS0", "PS1", "PS2", "histchars", "HISTFILE", "MAILPATH"]) {
    assert.equal(
      await gate(presets.safe).oldHook("bash", { command: `${name}=x`, shellId: "main" }),
      false,
      name,
    );
  }
});

test("an unseen sub-agent's command is refused if a terminal would alter it", async () => {
  const { oldHook, approves } = gate(presets.safe, { allowSubAgents: true });
  assert.equal(await oldHook("task", { agent_type: "task" }), true);
  assert.equal(await approves(shell("echo hello")), true);
  assert.equal(await approves(shell('echo "!!"', { toolCallId: "other" })), false);
});

test("records are plain JSON, and replay to the same outcome", async () => {
  const { hook, oldHook, records, policy } = gate({ ...presets.safe, PERMISSIONS_SHELL_ASK_PATTERN: "^git" });
  await hook("bash", { command: "ls" });
  await hook("bash", { command: "git push" });
  await hook("view", { path: "notes.txt" });
  await hook("grep", { pattern: "A", glob: ".env" });
  await hook("apply_patch", "*** Begin Patch\n*** Delete File: out/a\n*** End Patch");
  await hook("notes-list", {});
  await oldHook("write_bash", { shellId: "main", input: "ls" });
  assert.deepEqual(
    records.map(({ decision }) => decision.outcome),
    ["allow", "ask", "deny", "deny", "deny", "allow", "deny"],
  );
  for (const record of records) {
    const line = JSON.stringify(record);
    assert.deepEqual(JSON.parse(line), record);
    assert.equal(new Date(record.time).toISOString(), record.time);
    const { request, recorded } = readLogEntry(JSON.parse(line));
    assert.equal(policy.decide(request).outcome, recorded, line);
  }
});

test("by default each denial is one clean line on stderr", async (t) => {
  const { mock } = t.mock.method(console, "error", () => {});
  const { hook, approves } = gate(presets.safe, { onDecision: undefined });
  await hook("bash", { command: "ls" });
  await hook("bash", { command: "touch 'a\nvalvegate: forged \x1b[2J\u2028'" });
  await approves({ kind: "write", fileName: "a\rb" });
  const lines = mock.calls.map((call) => call.arguments.join());
  assert.equal(lines.length, 2);
  for (const line of lines) assert.match(line, /^valvegate: denied: [^\p{Cc}\u2028]+$/u);
});

test("the usual redirects stay free with a real disk", async () => {
  const command = "echo a > /dev/null 2> /dev/stderr; echo b > /dev/stdout; cat /dev/stdin";
  assert.equal(await gate(presets.safe).hook("bash", { command }), true);
});

test("memory stays flat over many sessions and many calls", () => {
  const script = `
    import { createPolicy, presets } from "valvegate";
    import { guard } from "valvegate/copilot";
    const { hooks } = guard(createPolicy(presets.safe));
    let calls = 0;
    async function heapAfter(count) {
      for (const end = calls + count; calls < end; calls++) {
        const toolArgs = { command: "echo " + calls, shellId: "shell-" + calls };
        const input = { toolName: "bash", toolArgs, cwd: "/" };
        await hooks.onPreToolUse(input, { sessionId: calls % 2 ? "long-lived" : "session-" + calls });
      }
      gc();
      return process.memoryUsage().heapUsed;
    }
    const warm = await heapAfter(10_000);
    console.log((await heapAfter(100_000)) - warm);`;
  const growth = execFileSync(process.execPath, ["--expose-gc", "--input-type=module", "-e", script], {
    cwd: root,
  });
  assert.ok(Number(growth) < 1_000_000, `the heap grew by ${growth} bytes`);
});
