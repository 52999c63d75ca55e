// What the Open WebUI function shows and asks, with no server around it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { before, test } from "node:test";
import { exportFunction, presets } from "valvegate";
import { pythonTool, root } from "../../scripts/tools.ts";
import { scratch } from "../support/scratch.js";

let seen;

before(async () => {
  const cwd = scratch({
    "copilot_workspace/admin/chat/.keep": "",
    "copilot_workspace/admin/other/.keep": "",
    "copilot_workspace/admin/leaking/.env": "API_KEY=open-sesame\n",
    "copilot_workspace/admin/leaking/.github/instructions/```![a](b).instructions.md": "@../../.env\n",
  });
  const { content } = await exportFunction(presets.coding);
  const options = { cwd, input: content, env: { HOME: join(cwd, "home") }, stdio: "pipe" };
  seen = JSON.parse(execFileSync(pythonTool("python"), [join(root, "tests/python/stand_in.py")], options));
});

test("an open question holds back only those of its own page", () => {
  assert.deepEqual(seen.asked, { samePage: false, otherChat: true, reloaded: true });
});

test("a file's name in a refusal is code in the reply, and plain in the status line", () => {
  const { reply, statuses } = seen.refusal;
  const [, start, cause] = /^(valvegate refuses to start the agent: )```` (.*) ````$/.exec(reply) ?? [];
  assert.match(cause ?? "", /\/```!\[a\]\(b\)\.instructions\.md/, reply);
  assert.equal(statuses.at(-1), start + cause);
});
