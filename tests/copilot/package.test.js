// The packed adapter as an app meets it: SDK detection, types, the example and the manual's samples.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { copyFileSync, cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { node, root, sandboxPrograms } from "../../scripts/tools.ts";
import { bash } from "./agent.js";
import { createApp, offlineEnv, scratch } from "./app.js";
import { startModel } from "./model.js";

const execute = promisify(execFile);
const apps = { current: createApp("current"), legacy: createApp("legacy") };
const approvals = { current: "approve-once", legacy: "approved" };

const printApproval = 'console.log(toReply({ outcome: "allow" }).kind)';
const scripts = {
  "main.mjs": `import { toReply } from "valvegate/copilot"; ${printApproval}`,
  "main.cjs": `const { toReply } = require("valvegate/copilot"); ${printApproval}`,
};

async function approvalIn(app, script) {
  writeFileSync(join(app, script), scripts[script]);
  return (await execute(process.execPath, [join(app, script)], { cwd: scratch() })).stdout.trim();
}

for (const [dialect, app] of Object.entries(apps)) {
  test(`the ${dialect} SDK is found by import and by require, from any directory`, async () => {
    for (const script in scripts) assert.equal(await approvalIn(app, script), approvals[dialect]);
  });

  test(`the guard's types fit the ${dialect} SDK`, async () => {
    const source = `
      import { CopilotClient, type SessionConfig } from "@github/copilot-sdk";
      import { createPolicy } from "valvegate";
      import { disk, guard, toReply } from "valvegate/copilot";
      import { connect } from "valvegate/openwebui";
      declare const hooks: NonNullable<SessionConfig["hooks"]>;
      const client = new CopilotClient();
      const policy = createPolicy({});
      await client.createSession({ ...guard(policy) });
      await client.resumeSession("id", guard(await connect({ url: "", token: "", functionId: "" }), { hooks }));
      await client.createSession({ ...guard(policy, { hooks: { onSessionEnd: () => {} } }) });
      await client.createSession({
        ...guard(policy, {
          onAsk: async ({ kind }, { reason }, { sessionId }) => Boolean(kind && reason && sessionId),
          onDecision: ({ decision }) => decision.outcome,
          hooks: { onPreToolUse: ({ toolName }) => (toolName ? { permissionDecision: "ask" } : undefined) },
        }),
      });
      await client.createSession({ onPermissionRequest: (request) => toReply(policy.decide(request, { disk })) });
      guard(policy, { onAsk: () => ({ approve: true, scope: "session" }), sandbox: true });
      // @ts-expect-error
      guard(policy, { onAsk: () => "yes" });`;
    writeFileSync(join(app, "types.ts"), source);
    const options = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022"];
    const tsc = execute(join(root, "node_modules/.bin/tsc"), [...options, "types.ts"], { cwd: app });
    assert.equal((await tsc.catch((failure) => failure)).stdout, "");
  });
}

test("the dialect changes after 0.2.2, and the app's own SDK wins over a hoisted one", async () => {
  const sdk = (version) => JSON.stringify({ version });
  const manifest = "node_modules/@github/copilot-sdk/package.json";
  for (const [own, hoisted, dialect] of [
    ["0.2.2", "1.0.0", "legacy"],
    ["0.3.0", "0.1.30", "current"],
    ["0.10.0", "0.1.30", "current"],
  ]) {
    const workspace = scratch({ [manifest]: sdk(hoisted), [`app/${manifest}`]: sdk(own) });
    const installed = "node_modules/valvegate";
    cpSync(join(apps.current, installed), join(workspace, installed), { recursive: true });
    assert.equal(await approvalIn(join(workspace, "app"), "main.mjs"), approvals[dialect]);
  }
});

test("the example runs one command and refuses three", async () => {
  const example = join(apps.current, "guarded-agent.js");
  copyFileSync(join(root, "examples/guarded-agent.js"), example);
  const { stdout, stderr } = await execute(process.execPath, [example]);
  assert.match(stdout, /Water the plants/);
  assert.doesNotMatch(stdout, /API_KEY=/);
  assert.equal(stderr.match(/^valvegate: denied: /gm).length, 3);
});

const manual = ["README.md", "docs/copilot.md"]
  .map((page) => readFileSync(join(root, page), "utf8"))
  .join("");
const samples = Array.from(manual.matchAll(/^```js\n(.*?)^```/gms), ([, code]) => code);

for (const [index, sample] of samples.entries()) {
  test(`sample ${index + 1} of the manual guards an agent`, async (t) => {
    const model = await startModel();
    t.after(() => model.close());
    if (sample.includes("sandbox")) sandboxPrograms();
    const { prompt, told } = model.script([bash("cat notes.txt"), bash("node -e 0 && touch a")], "notes");
    // Later samples continue the first: they are given its names, and their session is put to work.
    const setUp = `
      import { CopilotClient } from "@github/copilot-sdk";
      import { createPolicy, presets } from "valvegate";
      import { guard } from "valvegate/copilot";
      const { createSession } = CopilotClient.prototype;
      CopilotClient.prototype.createSession = function (settings) {
        return createSession.call(this, { model: "gpt-4.1", ...settings, provider: ${JSON.stringify(model.provider)} });
      };
      Object.assign(globalThis, { guard, policy: createPolicy(presets.safe), client: new CopilotClient() });`;
    const finish = `await session.sendAndWait({ prompt: "${prompt}" }); await client.stop();`;
    const [setUpFile, file] = ["set-up.js", "sample.js"].map((name) => join(apps.current, name));
    writeFileSync(setUpFile, setUp);
    writeFileSync(file, sample.includes("new CopilotClient") ? sample : sample + finish);

    const cwd = scratch({ "notes.txt": "Water the plants." });
    const running = execute(node(24), ["--import", setUpFile, file], {
      cwd,
      env: offlineEnv(scratch(), model),
    });
    running.child.stdin.end();
    await running;
    assert.match(told[0], /Water the plants/);
    assert.match(told[1], /PERMISSIONS_(SHELL_ALLOW_PATTERN|ALLOW_CODING_SHELL)/);
    assert.ok(!existsSync(join(cwd, "a")));
  });
}
