import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { openLog, requestsBox, valveField } from "./browser.js";
import { contentOf, linkTo } from "./links.js";
import {
  addressAfter,
  button,
  newProfile,
  newTab,
  openSaved,
  playground,
  returningVisitor,
  rows,
  seeOutcomes,
  seeRequests,
  seeSaved,
  seeText,
  seeValue,
  visit,
} from "./setup.js";

// What the first release wrote. People keep links for years: add cases, but never change these two.
const FIRST_LINK =
  "#v1=eJxVjU1qwkAYhq8yvN0Onf3spAYUYgyOUApi-IhfVRqTcb4xXYi9RLeF3sILeBNPIkGldfv-PM8eLVUtC-weeTIZDZ0bjjNXuEGSpkUvTcevRd6bTpNJBov5ch2VRIo7mdXzkiL0w-u6H73ksO9UCT-2_SR762ADBwsjoTXkvfFh3VJko5VZNRs2tCBTN5EFB43A2x1LFFj8qdWTWobT8fTL6vzzPatLiupO8RXVz5vFNfy6gTQ-m_Ahnkr-Z4ZGJ-ySuxiHCyWnXKg";
const FIRST_SAVED = String.raw`{"valves":{"PERMISSIONS_SHELL_ALLOW_PATTERN":"^git status\n^cat","PERMISSIONS_ALLOW_MCP":false,"PERMISSIONS_DENY_PATHS":"/srv/app/private/, /home/ada/notes"},"requests":"git status # größe ✓\ncat private/plan.md\ncat ~/notes","workspace":"/srv/app","home":"/home/ada"}`;

async function seeFirstWork(page) {
  await seeRequests(page, "git status # größe ✓\ncat private/plan.md\ncat ~/notes");
  await seeOutcomes(page, ["allow", "deny", "deny"]);
  assert.equal(await valveField(page, "ALLOW_MCP").isChecked(), false);
}

test("a version 1 link opens", async (t) => {
  await seeFirstWork(await visit(t, FIRST_LINK));
});

test("version 1 saved work opens, also when it was set aside", async (t) => {
  const stored = { "valvegate.v1.work": FIRST_SAVED, "valvegate.v1.set-aside": `[${FIRST_SAVED}]` };
  for (const [name, value] of Object.entries(stored)) {
    const origins = [{ origin: new URL(playground.url).origin, localStorage: [{ name, value }] }];
    await seeFirstWork(await visit(t, undefined, { storageState: { cookies: [], origins } }));
  }
});

// The page of release 0.1.0 wrote these in Chromium.
const written = JSON.parse(readFileSync(new URL("written-by-0.1.0.json", import.meta.url), "utf8"));

async function seeWrittenValves(page) {
  await seeValue(valveField(page, "SHELL_ALLOW_PATTERN"), "^(ls|pwd|echo|cat|grep|git status|npm test).*");
  await seeValue(valveField(page, "WRITE_PATHS"), "out/");
  await seeValue(valveField(page, "URL_DENY_HOSTS"), "example.org");
  assert.equal(await valveField(page, "ALLOW_MCP").isChecked(), false);
  await seeValue(page.getByLabel("Workspace"), "/srv/app");
  await seeValue(page.getByLabel("Home folder"), "/home/dev");
}

test("the links that 0.1.0 wrote open whole", async (t) => {
  const page = await visit(t, written.link);
  await seeWrittenValves(page);
  await seeOutcomes(page, ["allow", "allow", "deny"]);
  await seeText(requestsBox(page), "git status # größe ✓");
  await seeWrittenValves(await visit(t, written.valvesOnlyLink));
});

test("all that 0.1.0 saved is in the list, once, and a tab that was open keeps its work", async (t) => {
  const page = await visit(t);
  await page.evaluate((stored) => {
    Object.assign(localStorage, stored.localStorage);
    Object.assign(sessionStorage, stored.sessionStorage);
  }, written);
  await page.reload();
  await seeRequests(page, "echo third");
  await seeWrittenValves(page);
  assert.equal(await page.evaluate(() => document.documentElement.style.colorScheme), "dark");
  const other = await newTab(page);
  await seeSaved(other, ["echo third", "echo second", "echo first"]);
  await openSaved(other, "echo second");
  await seeValue(valveField(other, "SHELL_DENY_PATTERN"), "^rm\\b\n^sudo");
});

test("with no clipboard, the link is shown and not said to be copied", async (t) => {
  const profile = await newProfile(t);
  await profile.addInitScript(() => delete Navigator.prototype.clipboard);
  const page = await playground.open(profile);
  await button(page, "Copy link").click();
  const address = await page.getByRole("textbox", { name: "Link" }).inputValue();
  assert.equal(contentOf(address).valves.PERMISSIONS_ALLOW_CODING_SHELL, true);
  assert.equal(await page.getByText("Link copied").count(), 0);
});

test("the address and the copied link carry the work to someone else", async (t) => {
  const page = await visit(t, undefined, { permissions: ["clipboard-read", "clipboard-write"] });
  await addressAfter(page, () => valveField(page, "ASK_WHEN_UNMATCHED").uncheck());
  const address = await addressAfter(page, () => requestsBox(page).fill("echo 😀 > a\ngit push"));
  await button(page, "Copy link").click();
  await seeText(page, "Link copied");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), address);
  await seeOutcomes(await visit(t, address), ["allow", "deny"]);
});

test("a big log stays out of the link and survives a reload", async (t) => {
  const page = await visit(t);
  const address = await addressAfter(page, () => openLog(page, `ls ${"a".repeat(300)}\n`.repeat(1000)));
  assert.equal(contentOf(address).requests, undefined);
  await page.reload();
  await seeText(page, "1,000 requests");
  await seeText(await visit(t, address), "valves only");
});

test("a link that cannot be opened says why, and harms nothing", async (t) => {
  const page = await returningVisitor(t);
  const links = [
    ["#v2=abc", "needs a newer release"],
    [FIRST_LINK.slice(0, -9), "cannot be read"],
    ["#%zz", "cannot be read"],
    [linkTo({ valves: {}, requests: 5 }), "cannot be read"],
    [linkTo({ valves: {}, requests: " ".repeat(9 << 20) }), "cannot be read"],
  ];
  for (const [link, message] of links) {
    const tab = await newTab(page, link);
    await seeText(tab.getByRole("alert"), message);
    await seeRequests(tab, "echo mine");
    await tab.close();
  }
  await page.goto(`${playground.url}#v2=abc`);
  await seeText(page.getByRole("alert"), "needs a newer release");
  await addressAfter(page, () => requestsBox(page).fill("echo still mine"));
  await seeSaved(page, ["echo still mine"]);
});

test("markup and control characters in a link stay text", async (t) => {
  const markup = '<img src=x onerror="document.title=1"></textarea><script>document.title=1</script>';
  const page = await visit(
    t,
    linkTo({
      valves: { PERMISSIONS_SHELL_ALLOW_PATTERN: `(${markup}`, [`PERMISSIONS_${markup}`]: true },
      requests: [`make '${markup}'`, JSON.stringify({ kind: markup }), "ls \u202Egnp.sh \u001B[2J"].join(
        "\n",
      ),
      workspace: markup,
    }),
  );
  await page.getByRole("button", { name: "reply" }).first().click();
  await seeText(rows(page).first(), markup);
  assert.equal(await page.locator("body img[src], body script").count(), 0);
  assert.equal(await page.title(), "valvegate playground");
  const shown = await rows(page).last().textContent();
  assert.ok(!shown.includes("\u202E") && !shown.includes("\u001B"), shown);
});
