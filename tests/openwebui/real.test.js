// Live valves from a real Open WebUI.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { inspect, promisify } from "node:util";
import { createPolicy, exportValves, valveTable } from "valvegate";
import { guard } from "valvegate/copilot";
import { connect } from "valvegate/openwebui";
import { root } from "../../scripts/tools.ts";
import { startOpenWebUI } from "./server.js";
import { eventually, outcome } from "./support.js";

/** A plugin whose `Valves` and `UserValves` hold these fields, pasted at the class's indentation. */
function plugin(fields, userFields = "") {
  const indent = (text) => text.replace(/^/gm, " ".repeat(8));
  return `from pydantic import BaseModel, Field


class Pipe:
    class Valves(BaseModel):
        GH_TOKEN: str = Field(default="")
${indent(fields)}

    class UserValves(BaseModel):
        SHOW_THINKING: bool = True
${indent(userFields)}

    def __init__(self):
        self.valves = self.Valves()

    def pipe(self, body):
        return ""
`;
}

const fields = `PERMISSIONS_SHELL_ALLOW_PATTERN: str = Field(default=r"^(ls|pwd)")
PERMISSIONS_ALLOW_SHELL: bool = False
PERMISSIONS_ALLOW_MCP: bool = False`;
const userFields = `${fields}
PERMISSIONS_SHELL_DENY_PATTERN: str = ""`;

describe("a real Open WebUI", { timeout: 900_000 }, () => {
  let server;
  before(async () => (server = await startOpenWebUI()));
  after(() => server?.stop());

  async function follow(t, functionId, options) {
    const live = await connect({ url: server.url, token: server.token, functionId, ...options });
    t.after(() => live.close());
    return live;
  }

  test("stored values lie over the plugin's defaults, and a guard follows a change", async (t) => {
    await server.install("following", plugin(fields));
    const live = await follow(t, "following");
    const { onPermissionRequest } = guard(live, { onDecision() {} });
    const reply = async () => (await onPermissionRequest({ kind: "shell", command: "date" })).kind;
    assert.deepEqual([outcome(live, "pwd"), await reply()], ["allow", "reject"]);

    await server.setValves("following", {
      PERMISSIONS_SHELL_ALLOW_PATTERN: "^date",
      GH_TOKEN: "plugin-secret",
    });
    await eventually(() => outcome(live, "pwd") === "deny");
    assert.equal(await reply(), "approve-once");
    assert.equal(live.decide({ kind: "mcp", serverName: "a", toolName: "b" }).outcome, "deny");
    assert.deepEqual(live.problems, []);
    assert.doesNotMatch(inspect(live, { depth: 9, getters: true }), /plugin-secret|GH_TOKEN/);
  });

  test("a value that is cleared goes back to the plugin's default", async (t) => {
    await server.install("clearing", plugin(fields));
    await server.setValves("clearing", { PERMISSIONS_SHELL_ALLOW_PATTERN: "^(date" });
    const live = await follow(t, "clearing", { interval: 100 });
    assert.equal(live.problems[0].valve, "PERMISSIONS_SHELL_ALLOW_PATTERN");
    assert.equal(outcome(live, "ls"), "deny");
    await server.setValves("clearing", { PERMISSIONS_SHELL_ALLOW_PATTERN: null });
    await eventually(() => outcome(live, "ls") === "allow");
  });

  test("a user's valves tighten, and what they leave unset is the admin's", async (t) => {
    await server.install("users", plugin(fields, userFields));
    await server.setValves("users", { PERMISSIONS_SHELL_ALLOW_PATTERN: "^(date|pwd)" });
    const live = await follow(t, "users", { userToken: server.userToken, interval: 100 });
    assert.equal(outcome(live, "pwd"), "allow");
    await server.setUserValves("users", {
      PERMISSIONS_ALLOW_SHELL: true,
      PERMISSIONS_SHELL_DENY_PATTERN: "^pwd",
    });
    await eventually(() => outcome(live, "pwd") === "deny");
    assert.deepEqual([outcome(live, "date"), outcome(live, "whoami")], ["allow", "deny"]);
  });

  test("a plugin with no permission valves is reported", async (t) => {
    await server.install("bare", plugin(""));
    const live = await follow(t, "bare");
    assert.match(live.problems[0].message, /declares no permission valves/);
    assert.equal(outcome(live, "ls"), "deny");
  });

  test("a bad token, a user's token and an unknown function each reject clearly", async (t) => {
    await server.install("errors", plugin(fields));
    await assert.rejects(follow(t, "errors", { token: "wrong" }), { code: "bad-token" });
    await assert.rejects(follow(t, "errors", { token: "sk-wrong" }), { code: "bad-token" });
    await assert.rejects(follow(t, "errors", { token: server.userToken }), /must be an admin's/);
    await assert.rejects(follow(t, "errors", { userToken: "wrong" }), /refused `userToken`/);
    await assert.rejects(follow(t, "missing"), {
      code: "unknown-function",
      message: /no function "missing"/,
    });
  });

  const awkward = {
    PERMISSIONS_ALLOW_MCP: false,
    PERMISSIONS_SHELL_ALLOW_PATTERN: "^git commit -m \".*\"$\n^echo 'é\\d'\\\\",
    PERMISSIONS_DENY_PATHS: 'a\\ b, """',
  };
  for (const [id, valves] of Object.entries({ defaults: {}, awkward })) {
    test(`exported Python fields load in a plugin and give the same valves: ${id}`, async (t) => {
      await server.install(id, plugin(exportValves(valves, "python")));
      const defaults = Object.fromEntries(valveTable.map((valve) => [valve.name, valve.default]));
      const live = await follow(t, id);
      assert.deepEqual({ ...defaults, ...live.valves }, { ...defaults, ...valves });
      assert.deepEqual(live.problems, createPolicy(valves).problems);

      const examples = valveTable.map(({ name, type, example }) => [name, type === "switch" || example]);
      assert.deepEqual(
        await server.setValves(id, Object.fromEntries(examples)),
        Object.fromEntries(examples),
      );
    });
  }

  test("the manual's samples run, and end by themselves", async () => {
    await server.install("github_copilot_sdk", plugin(fields, userFields));
    const manual = readFileSync(join(root, "docs/openwebui.md"), "utf8");
    const env = { OPENWEBUI_URL: server.url, OPENWEBUI_TOKEN: server.token, USER_TOKEN: server.userToken };
    const outputs = [];
    for (const [, sample] of manual.matchAll(/^```js\n(.*?)^```/gms)) {
      const args = ["--input-type=module", "-e", sample];
      outputs.push((await promisify(execFile)(process.execPath, args, { cwd: root, env })).stdout);
    }
    assert.equal(outputs.length, 2);
    assert.equal(outputs[0], "allow\n");
    assert.match(outputs[1], /PERMISSIONS_SHELL_ALLOW_PATTERN: str = Field\(/);
  });

  test("when the server goes away, the last valves stay and that is reported", async (t) => {
    await server.install("outage", plugin(fields));
    const errors = [];
    const live = await follow(t, "outage", { interval: 100, onError: (error) => errors.push(error.code) });
    await server.stop();
    await eventually(() => live.error);
    assert.deepEqual(errors, ["unreachable"]);
    assert.equal(outcome(live, "ls"), "allow");
    assert.match(live.problems[0].message, /cannot reach Open WebUI/);
  });
});
