import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { createPolicy, exportFunction, presets, readValves } from "valvegate";
import { pythonTool, root } from "../../scripts/tools.ts";

/** Loads the source with no server around it, and gives its forms. */
function load(source) {
  const script = `
import json, sys
names = {"__name__": "function_valvegate"}
exec(sys.stdin.read(), names)
function = names["Pipe"]()
print(json.dumps([form.model_json_schema()["properties"] for form in (function.Valves, function.UserValves)]))
sys.stdout.flush()
import os; os._exit(0)`;
  return JSON.parse(execFileSync(pythonTool("python"), ["-c", script], { input: source }));
}

test("the function holds the wasm, and its own settings are no mistaken valves", async () => {
  const { content } = await exportFunction(presets.coding);
  const wasm = gunzipSync(Buffer.from(/PACKED_WASM = """([^"]*)"""/.exec(content)[1], "base64"));
  assert.ok(wasm.equals(readFileSync(join(root, "dist/valvegate.wasm"))));
  assert.doesNotMatch(content, /^requirements:|@(VERSION|VALVES|WASM)@/m);
  const [form, userForm] = load(content);
  assert.ok(Object.values(form).every(({ description }) => description.length > 10));
  assert.deepEqual(
    Object.keys(userForm),
    Object.keys(form).filter((name) => name.startsWith("PERMISSIONS_")),
  );
  const { problems } = createPolicy(presets.coding);
  assert.deepEqual(createPolicy(content).problems, problems);
  for (const filled of [
    { boolean: true, string: "HTTP_PROXY", integer: 5 },
    { boolean: false, string: "", integer: 1 },
  ]) {
    const own = Object.entries(form)
      .filter(([name]) => !(name in userForm))
      .map(([name, { type }]) => [name, filled[type]]);
    assert.deepEqual(createPolicy({ ...presets.coding, ...Object.fromEntries(own) }).problems, problems);
  }
});

test("a valve's text stays as it is, and a misspelt name stays a mistake", async () => {
  const text = '^echo """ \'$&\' @WASM@ é\u2028\\d\n^git merge from main';
  const { content } = await exportFunction({
    PERMISSIONS_SHELL_DENY_PATTERN: text,
    PERMISSIONS_DENY_PATH: "private/",
  });
  assert.doesNotMatch(content, /from main/, "Open WebUI would rewrite it");
  const [form] = load(content);
  assert.equal(form.PERMISSIONS_SHELL_DENY_PATTERN.default, text);
  assert.equal(readValves(content).PERMISSIONS_SHELL_DENY_PATTERN, text);
  assert.equal(form.PERMISSIONS_DENY_PATH.default, "private/");
});
