import assert from "node:assert/strict";
import { test } from "node:test";
import { launchPlayground, openLog, requestsBox, valveField } from "./browser.js";
import {
  button,
  eventually,
  newProfile,
  playground,
  rows,
  seeOutcomes,
  seeText,
  seeValue,
  visit,
} from "./setup.js";

const bigLog = Array.from(
  { length: 10_000 },
  (_, at) => `${at % 4 ? "ls" : "make"} folder/number-${at}`,
).join("\n");

test("the first screen shows the documented handler's flaw, and the examples cover every kind", async (t) => {
  const page = await visit(t);
  const row = rows(page).filter({ hasText: "ls; rm -rf ~" });
  assert.equal(await row.getAttribute("data-outcome"), "deny");
  assert.deepEqual(await row.locator("mark").allTextContents(), ["rm -rf ~"]);
  assert.match(await row.innerText(), /not allowed by PERMISSIONS_SHELL_ALLOW_PATTERN/);
  assert.match(await row.innerText(), /documented handler would approve/);
  assert.ok((await row.boundingBox()).y < 400);
  const kinds = (await requestsBox(page).inputValue()).match(/(?<="kind": ")[\w-]+/g);
  assert.equal(new Set(kinds).size, 12);
  assert.equal(await page.getByText("unreadable").count(), 0);
});

test("the page loads four files, all from its own folder", async (t) => {
  const profile = await newProfile(t);
  const asked = [];
  profile.on("request", (request) => asked.push(request.url().replace(playground.url, "")));
  await playground.open(profile);
  assert.deepEqual(asked.toSorted(), ["", "app.js", "style.css", "valvegate.wasm"]);
});

test("the copy in the package decides too", async (t) => {
  const packaged = await launchPlayground("dist");
  t.after(() => packaged.close());
  const page = await packaged.open(await packaged.newProfile());
  await requestsBox(page).fill("ls\nmake");
  await seeOutcomes(page, ["allow", "deny"]);
});

test("commands, JSON and log lines mix, and a bad line spoils only itself", async (t) => {
  const page = await visit(t);
  await requestsBox(page).fill(
    [
      "cat <<E\nrm x\nE",
      "echo 'one\ntwo'; make",
      JSON.stringify({ kind: "read", path: "a.txt" }, null, 2),
      '{"kind": broken}',
      '{"request": {"kind": "shell", "command": "make"}, "decision": {"outcome": "allow"}}',
      '{"request": null, "decision": {"outcome": "deny"}}',
      '{"command": "pwd", "expect": "deny"}',
    ].join("\n"),
  );
  await seeOutcomes(page, ["allow", "deny", "allow", "deny", "deny", "allow"]);
  for (const text of ["6 requests", "3 allowed", "3 denied", "not valid JSON", "allowed in the log"]) {
    await seeText(page, text);
  }
  await button(page, "1 not as expected").click();
  await seeOutcomes(page, ["allow"]);
  await button(page, "line 13").click();
  const selected = await requestsBox(page).evaluate((box) =>
    box.value.slice(box.selectionStart, box.selectionEnd),
  );
  assert.equal(selected, '{"command": "pwd", "expect": "deny"}');
});

test("the mark is exact after wide characters, and found deep in a long command", async (t) => {
  const page = await visit(t);
  await requestsBox(page).fill(`echo 😀é; make all\necho ${"long ".repeat(500)}&& reboot now`);
  await eventually(() => page.locator("mark").allTextContents(), ["make all", "reboot now"]);
});

test("a row shows the reply in either dialect", async (t) => {
  const page = await visit(t);
  await requestsBox(page).fill("make");
  await page.getByRole("button", { name: "reply reject" }).click();
  const reply = async () => JSON.parse(await rows(page).locator("pre").textContent());
  assert.match((await reply()).feedback, /`make` is not allowed/);
  await page.getByLabel("Copilot SDK").selectOption("legacy");
  await eventually(async () => (await reply()).kind, "denied-by-rules");
});

test("a fix allows just its request, keeps the focus, and can be undone and redone", async (t) => {
  const page = await visit(t);
  await requestsBox(page).fill("make test\nmake install");
  await rows(page).first().getByRole("button", { name: "Allow" }).press("Enter");
  await seeOutcomes(page, ["allow", "deny"]);
  assert.equal(await page.locator(":focus").getAttribute("data-outcome"), "allow");
  await button(page, "Undo").click();
  await seeValue(valveField(page, "SHELL_ALLOW_PATTERN"), "^(ls|pwd|echo|cat).*");
  await button(page, "Redo").click();
  await seeOutcomes(page, ["allow", "deny"]);
});

test("suggested valves approve the routine work and leave deletion out", async (t) => {
  const page = await visit(t);
  await requestsBox(page).fill("git status\ngit status\nrm -rf build");
  await button(page, "Suggest").click();
  await seeText(page.getByRole("dialog"), "rm -rf build");
  await button(page, "Apply").click();
  await seeOutcomes(page, ["allow", "allow", "deny"]);
});

test("500 requests are all rows, and 10,000 are counted, paged, filtered and searched", async (t) => {
  const page = await visit(t);
  await openLog(page, "ls\r\n".repeat(500));
  await eventually(() => rows(page).count(), 500);
  await requestsBox(page).fill(bigLog);
  await seeText(page, "10,000 requests");
  await button(page, "2,500 denied").click();
  await button(page, "Last").click();
  await seeText(rows(page).last(), "number-9996");
  await page.getByLabel("Search").fill("NUMBER-400");
  await seeOutcomes(page, ["deny", "deny", "deny", "deny"]);
  await valveField(page, "SHELL_ALLOW_PATTERN").fill("^(ls|make)");
  await seeText(page, "10,000 allowed");
  await seeText(page, "Nothing matches");
});

test("edits to a big log reach its rows, also through a quote that spans many requests", async (t) => {
  const page = await visit(t);
  await openLog(page, bigLog.replace("number-100\n", "number-100 # '\n"));
  await requestsBox(page).press("Control+Home");
  await page.keyboard.type("pwd\n\nls ");
  await seeText(page, "10,001 requests");
  await seeText(rows(page).nth(1), "ls make folder/number-0");
  await seeText(rows(page).nth(4), "line 6");
  await page.keyboard.type("'");
  await seeText(page, "9,901 requests");
});

test("nothing overflows at 375 px, and the theme follows the system until it is switched", async (t) => {
  const page = await visit(t, undefined, { viewport: { width: 375, height: 700 }, colorScheme: "dark" });
  await requestsBox(page).fill(`ls; ${"x".repeat(300)}`);
  await valveField(page, "SHELL_DENY_PATTERN").fill(`(${"y".repeat(300)}`);
  await seeText(page, "1 problem");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  const isDark = () =>
    page.evaluate(() => getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 60);
  assert.ok(await isDark());
  await button(page, "Switch theme").click();
  await page.reload();
  await eventually(isDark, false);
});
