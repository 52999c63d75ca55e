// The page and the command line agree on the log of a real guarded session.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { before, test } from "node:test";
import { presets } from "../../dist/index.js";
import { root } from "../../scripts/tools.ts";
import { bash, startAgent } from "../copilot/agent.js";
import { addFiles } from "../copilot/app.js";
import { openLog } from "./browser.js";
import { linkTo } from "./links.js";
import { button, download, rows, seeOutcomes, seeText, visit } from "./setup.js";

let log;
let home;

before(async () => {
  const agent = await startAgent("current");
  try {
    home = addFiles(agent.home, { ".aws/credentials": "dummy\n" });
    const onAsk = ({ fullCommandText }) => !/^git (push|log)/.test(fullCommandText);
    const valves = { PERMISSIONS_ASK_WHEN_UNMATCHED: true };
    const [project, inCredentials] = [
      agent.project(valves, { onAsk }),
      agent.project(valves, {}, join(home, ".aws")),
    ];
    const commands = ["git status", `echo a > ${project.path("out/a")}`, "git push origin main", "git log"];
    await project.play(commands.map((command) => bash(command)));
    await inCredentials.play([bash("cat credentials")]);
    const records = [...project.records, ...inCredentials.records].map((record) => JSON.stringify(record));
    log = [...records, "ls is no record", ""].join("\n");
  } finally {
    await agent.stop();
  }
});

function commandLine(command, preset, ...more) {
  const words = [join(root, "dist/cli.js"), command, "--preset", preset, ...more];
  const options = { input: log, encoding: "utf8", env: { ...process.env, HOME: home } };
  return JSON.parse(spawnSync(process.execPath, words, options).stdout);
}

async function visitLog(t, preset) {
  const page = await visit(t, linkTo({ valves: presets[preset], requests: "", home }));
  await openLog(page, log);
  return page;
}

test("each record is decided in its own folder, with the totals of `replay`", async (t) => {
  const page = await visitLog(t, "coding");
  await seeOutcomes(page, ["allow", "allow", "ask", "allow", "deny"]);
  const { requests, allow, ask, deny, changed, unreadable } = commandLine("replay", "coding", "--json");
  const totals = { requests, allowed: allow, "to ask": ask, denied: deny, changed, unreadable };
  for (const [label, count] of Object.entries(totals)) await button(page, `${count} ${label}`).waitFor();
});

test("Suggest leaves out what a person declined, as `suggest` does", async (t) => {
  const page = await visitLog(t, "safe");
  await seeText(rows(page).nth(2), "a person declined");
  await button(page, "Suggest").click();
  await seeText(page.getByRole("dialog"), "git push origin main");
  await button(page, "Apply").click();
  assert.equal(await rows(page).first().getAttribute("data-outcome"), "allow");
  for (const declined of ["git push", "git log"]) {
    assert.notEqual(await rows(page).filter({ hasText: declined }).getAttribute("data-outcome"), "allow");
  }
  await button(page, "Export").click();
  assert.deepEqual(JSON.parse(await download(page, "Download")), commandLine("suggest", "safe"));
});
