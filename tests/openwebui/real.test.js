// Live valves from a real Open WebUI.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { inspect, promisify } from "node:util";
import { createPolicy, exportValves, readValves, valveTable } from "valvegate";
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
    const manual = readFileSync(join(root, "docs/live-valves.md"), "utf8");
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

  test("an export without stored valves says where to get them, and that export is read", async () => {
    await server.install("exported", plugin(fields));
    await server.setValves("exported", { PERMISSIONS_ALLOW_SHELL: true, GH_TOKEN: "plugin-secret" });
    const own = async (route) =>
      JSON.stringify(JSON.parse(await server.get(route)).filter(({ id }) => id === "exported"));
    const bare = await own("functions/export");
    assert.throws(() => readValves(bare), /no stored valves.*export\?include_valves=true/);
    assert.deepEqual(readValves(await own("functions/export?include_valves=true")), {
      PERMISSIONS_ALLOW_MCP: false,
      PERMISSIONS_ALLOW_SHELL: true,
      PERMISSIONS_SHELL_ALLOW_PATTERN: "^(ls|pwd)",
    });
  });

  test("a default_factory is read from the source, and denies if it is computed", async (t) => {
    const made = (code) =>
      `${fields}\nPERMISSIONS_SHELL_DENY_PATTERN: str = Field(default_factory=lambda: ${code})`;
    await server.install("literal", plugin(made('"^pwd"')));
    const literal = await follow(t, "literal");
    assert.deepEqual([outcome(literal, "ls"), outcome(literal, "pwd")], ["allow", "deny"]);

    await server.install("computed", plugin(made('"^PWD".lower()')));
    const computed = await follow(t, "computed", { interval: 100 });
    assert.equal(outcome(computed, "ls"), "deny");
    assert.match(computed.problems[0].message, /computed by the plugin/);
    await server.setValves("computed", { PERMISSIONS_SHELL_DENY_PATTERN: "^pwd" });
    await eventually(() => outcome(computed, "ls") === "allow");
  });

  test("a 403 for an API key names the setting that causes it", async (t) => {
    await server.install("keys", plugin(fields));
    await assert.rejects(follow(t, "keys", { token: await keyThatIsOff() }), /API keys are not enabled/);
    await server.configure({
      ENABLE_API_KEYS: true,
      ENABLE_API_KEYS_ENDPOINT_RESTRICTIONS: true,
      API_KEYS_ALLOWED_ENDPOINTS: "/api/models",
    });
    const token = await server.newApiKey();
    await assert.rejects(follow(t, "keys", { token }), /restricted.*\/api\/v1\/functions\/id\/keys/);
    await server.configure({ API_KEYS_ALLOWED_ENDPOINTS: "/api/v1/functions/id/keys" });
    assert.equal(outcome(await follow(t, "keys", { token }), "ls"), "allow");
  });

  async function keyThatIsOff() {
    await server.configure({ ENABLE_API_KEYS: true });
    const key = await server.newApiKey();
    await server.configure({ ENABLE_API_KEYS: false });
    return key;
  }

  test("valves that a new secret key makes unreadable stay in force until they are saved again", async (t) => {
    await server.configure({ ENABLE_API_KEYS: true, ENABLE_API_KEYS_ENDPOINT_RESTRICTIONS: false });
    await server.install("rekeyed", plugin(fields));
    await server.setValves("rekeyed", { PERMISSIONS_SHELL_ALLOW_PATTERN: "^date" });
    const live = await follow(t, "rekeyed", { token: await server.newApiKey(), interval: 100, onError() {} });
    await server.restartWithKey("another key for a server that lives for one test");
    await eventually(() => live.error?.code === "lost-valves");
    assert.deepEqual([outcome(live, "date"), outcome(live, "ls")], ["allow", "deny"]);
    assert.match(live.problems[0].message, /came back empty/);
    await server.setValves("rekeyed", { PERMISSIONS_SHELL_ALLOW_PATTERN: "^ls" });
    await eventually(() => outcome(live, "ls") === "allow" && !live.error);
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
