import assert from "node:assert/strict";
import { test } from "node:test";
import { presets } from "../../dist/index.js";
import { chooseLog, launchPlayground, openLog, requestsBox, valveField } from "./browser.js";
import {
  boxText,
  button,
  eventually,
  newProfile,
  playground,
  rows,
  seeOutcomes,
  seeText,
  seeValue,
  visit,
  visitWith,
} from "./setup.js";

const bigLog = Array.from(
  { length: 10_000 },
  (_, at) => `${at % 4 ? "ls" : "make"} folder/number-${at}`,
).join("\n");

test("the first screen starts from the coding preset, and the examples cover every kind", async (t) => {
  const page = await visit(t, undefined, { viewport: { width: 1440, height: 1400 } });
  assert.equal(await button(page, "coding").getAttribute("aria-pressed"), "true");
  const row = rows(page).filter({ hasText: "git add -A" });
  assert.equal(await row.getAttribute("data-outcome"), "ask");
  assert.deepEqual(await row.locator("mark").allTextContents(), ["git push"]);
  assert.ok((await row.boundingBox()).y < 400);
  const kinds = (await boxText(page)).match(/(?<="kind": ")[\w-]+/g);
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
  await requestsBox(page).fill("ls\ncat .env");
  await seeOutcomes(page, ["allow", "deny"]);
});

test("commands, JSON and log lines mix, and a bad line spoils only itself", async (t) => {
  const page = await visitWith(t, "");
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
  const selected = await requestsBox(page).evaluate((box) => box.getRootNode().getSelection().toString());
  assert.equal(selected, '{"command": "pwd", "expect": "deny"}');
});

test("the mark is exact after wide characters, and found deep in a long command", async (t) => {
  const page = await visitWith(t, "");
  await requestsBox(page).fill(`echo 😀é; make all\necho ${"long ".repeat(500)}&& reboot now`);
  await eventually(() => rows(page).locator("mark").allTextContents(), ["make all", "reboot now"]);
});

test("a row shows the reply in either dialect", async (t) => {
  const page = await visitWith(t, "");
  await requestsBox(page).fill("make");
  await page.getByRole("button", { name: "reply reject" }).click();
  const reply = async () => JSON.parse(await rows(page).locator("pre").textContent());
  assert.match((await reply()).feedback, /`make` is not allowed/);
  await page.getByLabel("Copilot SDK").selectOption("legacy");
  await eventually(async () => (await reply()).kind, "denied-by-rules");
});

test("a fix allows just its request, keeps the focus, and can be undone and redone", async (t) => {
  const page = await visitWith(t, "");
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
  const page = await visitWith(t, "");
  await requestsBox(page).fill("git status\ngit status\nrm -rf build");
  await button(page, "Suggest").click();
  await seeText(page.getByRole("dialog"), "rm -rf build");
  await button(page, "Apply").click();
  await seeOutcomes(page, ["allow", "allow", "deny"]);
});

test("500 requests are all rows, and 10,000 are counted, paged, filtered and searched", async (t) => {
  const page = await visitWith(t, "");
  await openLog(page, "ls\r\n".repeat(500));
  await eventually(() => rows(page).count(), 500);
  await requestsBox(page).fill(bigLog);
  await seeText(page, "10,000 requests");
  await button(page, "2,500 denied").click();
  await button(page, "Last").click();
  await seeText(rows(page).last(), "number-9996");
  await page.getByLabel("Search").fill("NUMBER-400");
  await seeOutcomes(page, ["deny"]);
  await page.getByLabel("Search").fill("");
  await valveField(page, "SHELL_ALLOW_PATTERN").fill("^(ls|make)");
  await seeText(page, "10,000 allowed");
  await seeText(page, "Nothing matches");
});

test("edits to a big log reach its rows, also through a quote that spans many requests", async (t) => {
  const page = await visitWith(t, "");
  await openLog(page, bigLog.replace("number-100\n", "number-100 # '\n"));
  await requestsBox(page).press("Control+Home");
  await page.keyboard.type("pwd\n\nls ");
  await seeText(page, "10,001 requests");
  await seeText(rows(page).nth(1), "ls make folder/number-0");
  await seeText(rows(page).nth(4), "line 6");
  await page.keyboard.type("'");
  await seeText(page, "9,901 requests");
});

test("a log that is not UTF-8 is refused with what to do, and changes nothing", async (t) => {
  const page = await visitWith(t, "ls");
  await chooseLog(page, Buffer.from('{"command": "make"}', "utf16le"));
  await seeText(page, "Save it as UTF-8");
  await seeOutcomes(page, ["allow"]);
});

test("a double click applies one fix, and not the next row's too", async (t) => {
  const page = await visitWith(t, "make one\nmake two\nmake three");
  await button(page, "3 denied").click();
  await page.locator(".fix").first().dblclick({ delay: 100 });
  await button(page, "3 requests").click();
  await seeOutcomes(page, ["allow", "deny", "deny"]);
});

test("an apostrophe swallows no line, and a command that goes on says so", async (t) => {
  const page = await visitWith(t, "echo it's late\nrm -rf build\necho that's all\necho 'a\nb'");
  await seeOutcomes(page, ["deny", "deny", "deny", "allow"]);
  assert.deepEqual(await page.locator(".line").allTextContents(), [
    "line 1",
    "line 2",
    "line 3",
    "lines 4–5",
  ]);
});

test("a row says when its answer could differ with a disk", async (t) => {
  const guesses = [
    "grep -rn a src",
    "cat *.md",
    "cat $(find src)",
    "cp -r a b",
    "tar -xf a.tar",
    "rm -r out",
  ];
  const certain = ["ls", "cat a.md", "git push", "grep -r a src; cat .env"];
  const page = await visitWith(t, [...guesses, ...certain].join("\n"), presets.coding);
  const noted = rows(page).filter({ hasText: "could differ with a disk" });
  await eventually(() => noted.locator(".subject").allTextContents(), guesses);
  await button(page, "6 could differ").click();
  await eventually(() => rows(page).count(), 6);
});

test("the box marks each offending part, in JSON too, and follows the valves and the keys", async (t) => {
  const json = JSON.stringify({ kind: "shell", fullCommandText: 'echo "é\n"; reboot now' });
  const page = await visitWith(t, `echo 😀; make all\n${json}\nls`);
  const seeMarks = (marks) =>
    eventually(() => requestsBox(page).locator(".offence").allTextContents(), marks);
  await seeMarks(["make all", "reboot now"]);
  await valveField(page, "SHELL_ALLOW_PATTERN").fill("^(echo|make)");
  await seeMarks(["reboot now", "ls"]);
  await requestsBox(page).press("Control+Home");
  await page.keyboard.type("id; ");
  await seeMarks(["id", "reboot now", "ls"]);
  await page.keyboard.press("Tab");
  assert.ok(await page.getByLabel("Search").evaluate((field) => field.matches(":focus")));
});

test("the box marks the end of a long log once that is in view", async (t) => {
  const page = await visitWith(t, "");
  await openLog(page, bigLog);
  await requestsBox(page).press("Control+End");
  await seeText(requestsBox(page).locator(".offence"), "make folder/number-9996");
});

test("only a request that the documented handler would wrongly approve is tagged", async (t) => {
  const page = await visitWith(t, "ls; rm -rf ~\nls\ngit status");
  const tagged = () =>
    rows(page).filter({ hasText: "documented handler" }).locator(".subject").allTextContents();
  await eventually(tagged, ["ls; rm -rf ~"]);
  await button(page, "read-only").click();
  await seeOutcomes(page, ["deny", "allow", "allow"]);
  assert.deepEqual(await tagged(), []);
});

test("a row that asks gives the reply for an absent person only in its details", async (t) => {
  const page = await visitWith(t, "git push", { PERMISSIONS_ASK_WHEN_UNMATCHED: true });
  await seeOutcomes(page, ["ask"]);
  assert.doesNotMatch(await rows(page).textContent(), /user-not-available/);
  await page.getByRole("button", { name: "asks a person" }).click();
  await seeText(rows(page), "user-not-available");
});

test("Suggest says so when it has nothing to add", async (t) => {
  const page = await visitWith(t, "ls");
  await button(page, "Suggest").click();
  await seeText(page.getByRole("dialog"), "There is nothing to suggest");
});
