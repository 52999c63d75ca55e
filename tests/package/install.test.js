// The tarball, used as people use it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { chromium as playwright } from "playwright-core";
import sirv from "sirv";
import { chromium, node, root } from "../../scripts/tools.ts";
import { caseLists, memoryDisk, misjudged } from "../support/cases.js";
import { project } from "../support/scratch.js";
import { tarball } from "../support/tarball.js";

const DECIDE = 'createPolicy(presets.safe).decide({ kind: "shell", command: "ls; id" })';
const REASON = "`id` is not allowed by PERMISSIONS_SHELL_ALLOW_PATTERN";
const REPORT = `console.log(${DECIDE}.reason, typeof guard, typeof connect);`;
const IMPORTS = `import { createPolicy, presets } from "valvegate";
  import { guard } from "valvegate/copilot";
  import { connect } from "valvegate/openwebui";`;
const TYPED = `${IMPORTS}
  const outcome: "allow" | "ask" | "deny" = ${DECIDE}.outcome;
  // @ts-expect-error A pattern is a string.
  createPolicy({ PERMISSIONS_SHELL_ALLOW_PATTERN: true });`;
const BROWSER_FILE = "/node_modules/valvegate/dist/browser.js";

const folder = project(tarball(), {
  "esm.js": IMPORTS + REPORT,
  "common.cjs": IMPORTS.replaceAll(/import (.*) from (.*);/g, "const $1 = require($2);") + REPORT,
  "typed.mts": TYPED,
  "typed.cts": TYPED,
  "plain.html": `<script type="module">import * as api from "${BROWSER_FILE}"; window.api = api;</script>`,
  "worker.js": `import { createPolicy, presets } from "${BROWSER_FILE}"; postMessage(${DECIDE}.reason);`,
  "index.html": '<script type="module" src="/main.js"></script>',
  "main.js": `import { createPolicy, presets } from "valvegate"; document.title = ${DECIDE}.reason;`,
});
const installed = join(folder, "node_modules/valvegate");
const run = (program, args) => execFileSync(program, args, { cwd: folder, encoding: "utf8" });
const tool = (name, ...args) => run(join(root, "node_modules/.bin", name), args);

async function withPage(t, served) {
  const server = createServer(sirv(served, { dev: true })).listen(0, "127.0.0.1");
  await once(server, "listening");
  const browser = await playwright.launch({ executablePath: chromium() });
  t.after(() => Promise.all([browser.close(), server.close()]));
  return browser.newPage({ baseURL: `http://127.0.0.1:${server.address().port}` });
}

for (const major of [20, 22, 24]) {
  test(`import, require and the command line on Node ${major}`, () => {
    for (const file of ["esm.js", "common.cjs"])
      assert.equal(run(node(major), [file]), `${REASON} function function\n`);
    assert.match(
      run(node(major), ["node_modules/.bin/valvegate", "check", "--preset", "safe", "ls"]),
      /^allow/,
    );
  });
}

test("the types hold for import and require", () => {
  assert.equal(tool("tsc", "--noEmit", "--strict", "--module", "nodenext", "typed.mts", "typed.cts"), "");
});

test("publint and attw find nothing", () => {
  assert.match(tool("publint", "run", "--strict", tarball()), /All good/);
  assert.match(tool("attw", tarball()), /No problems found/);
});

test("it ships only what users need, with one small engine", () => {
  assert.deepEqual(readdirSync(installed).toSorted(), [
    "CHANGELOG.md",
    "LICENSE",
    "README.md",
    "dist",
    "package.json",
  ]);
  assert.deepEqual(
    readdirSync(join(folder, "node_modules")).filter((name) => name[0] !== "."),
    ["valvegate"],
  );
  const files = readdirSync(installed, { recursive: true }).filter((name) => /\.\w+$/.test(name));
  const read = (name) => readFileSync(join(installed, name));
  assert.deepEqual(
    files.filter((name) => name.endsWith(".wasm")),
    ["dist/valvegate.wasm"],
  );
  assert.deepEqual(
    files.filter((name) => read(name).includes(root) || read(name).includes(`${homedir()}/.`)),
    [],
  );
  // This ceiling is just above today's size, and only keeps the download from growing unnoticed.
  assert.ok(
    gzipSync(read("dist/valvegate.wasm")).length + gzipSync(read("dist/browser.js")).length <= 740_000,
  );
});

test("every case passes from a plain module script, and a web worker decides", async (t) => {
  const page = await withPage(t, folder);
  await page.goto("/plain.html");
  await page.waitForFunction("window.api");
  const cases = JSON.stringify(Object.values(caseLists).flatMap((list) => list ?? []));
  await page.addScriptTag({ content: `${memoryDisk}\n${misjudged}` });
  assert.deepEqual(await page.evaluate(`misjudged(api.createPolicy, ${cases})`), []);
  const inWorker = () =>
    new Promise((resolve) =>
      new Worker("/worker.js", { type: "module" }).addEventListener("message", ({ data }) => resolve(data)),
    );
  assert.equal(await page.evaluate(inWorker), REASON);
});

test("a Vite build works with no configuration", async (t) => {
  tool("vite", "build", "--logLevel", "error");
  const page = await withPage(t, join(folder, "dist"));
  await page.goto("/");
  await page.waitForFunction("document.title");
  assert.equal(await page.title(), REASON);
});
