import assert from "node:assert/strict";
import { test } from "node:test";
import { openLog, requestsBox, valveField } from "./browser.js";
import { contentOf, linkTo } from "./links.js";
import {
  addressAfter,
  button,
  newProfile,
  playground,
  rows,
  seeOutcomes,
  seeText,
  seeValue,
  visit,
} from "./setup.js";

// What the first release wrote. People keep links for years: add cases, but never change these two.
const FIRST_LINK =
  "#v1=eJxVjU1qwkAYhq8yvN0Onf3spAYUYgyOUApi-IhfVRqTcb4xXYi9RLeF3sILeBNPIkGldfv-PM8eLVUtC-weeTIZDZ0bjjNXuEGSpkUvTcevRd6bTpNJBov5ch2VRIo7mdXzkiL0w-u6H73ksO9UCT-2_SR762ADBwsjoTXkvfFh3VJko5VZNRs2tCBTN5EFB43A2x1LFFj8qdWTWobT8fTL6vzzPatLiupO8RXVz5vFNfy6gTQ-m_Ahnkr-Z4ZGJ-ySuxiHCyWnXKg";
const FIRST_SAVED = String.raw`{"valves":{"PERMISSIONS_SHELL_ALLOW_PATTERN":"^git status\n^cat","PERMISSIONS_ALLOW_MCP":false,"PERMISSIONS_DENY_PATHS":"/srv/app/private/, /home/ada/notes"},"requests":"git status # größe ✓\ncat private/plan.md\ncat ~/notes","workspace":"/srv/app","home":"/home/ada"}`;

async function seeFirstWork(page) {
  await seeValue(requestsBox(page), "git status # größe ✓\ncat private/plan.md\ncat ~/notes");
  await seeOutcomes(page, ["allow", "deny", "deny"]);
  assert.equal(await valveField(page, "ALLOW_MCP").isChecked(), false);
}

/** A profile with saved work of its own. */
async function returningVisitor(t) {
  const page = await visit(t);
  await addressAfter(page, () => requestsBox(page).fill("echo mine"));
  return page;
}

const newTab = (page, address) => playground.open(page.context(), address);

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

test("the address and the copied link carry the work to someone else", async (t) => {
  const page = await visit(t, undefined, { permissions: ["clipboard-read", "clipboard-write"] });
  await addressAfter(page, () => valveField(page, "ALLOW_WRITE").check());
  const address = await addressAfter(page, () => requestsBox(page).fill("echo 😀 > a\nmake"));
  await button(page, "Copy link").click();
  await seeText(page, "Link copied");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), address);
  await seeOutcomes(await visit(t, address), ["allow", "deny"]);
});

test("a reload right after a keystroke keeps each tab's own work", async (t) => {
  const page = await returningVisitor(t);
  const other = await newTab(page);
  await addressAfter(other, () => requestsBox(other).fill("echo other"));
  await requestsBox(page).press("!");
  await page.reload();
  await seeValue(requestsBox(page), "echo mine!");
  await other.reload();
  await seeValue(requestsBox(other), "echo other");
});

test("a big log stays out of the link and survives a reload", async (t) => {
  const page = await visit(t);
  const address = await addressAfter(page, () => openLog(page, `ls ${"a".repeat(300)}\n`.repeat(1000)));
  assert.equal(contentOf(address).requests, undefined);
  await page.reload();
  await seeText(page, "1,000 requests");
  await seeText(await visit(t, address), "valves only");
});

test("the visitor's work outlasts two links and an edit to one", async (t) => {
  const page = await returningVisitor(t);
  await seeFirstWork(await newTab(page, FIRST_LINK));
  const second = await newTab(page, linkTo({ valves: {}, requests: "pwd" }));
  await addressAfter(second, () => requestsBox(second).fill("pwd -P"));
  await second.reload();
  await button(second, "Restore my work").click();
  await seeValue(requestsBox(second), "echo mine");
});

test("editing a link does not overwrite what another tab saved meanwhile", async (t) => {
  const linked = await visit(t, FIRST_LINK);
  const own = await newTab(linked);
  await addressAfter(own, () => requestsBox(own).fill("echo mine"));
  await requestsBox(linked).fill("pwd");
  await button(linked, "Restore my work").click();
  await seeValue(requestsBox(linked), "echo mine");
});

test("a link pasted over the address opens, and Back returns", async (t) => {
  const page = await returningVisitor(t);
  await page.goto(playground.url + FIRST_LINK);
  await seeFirstWork(page);
  await page.goBack();
  await seeValue(requestsBox(page), "echo mine");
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
    await seeValue(requestsBox(tab), "echo mine");
    await tab.close();
  }
});

test("with storage blocked, the page says so and the address keeps the work", async (t) => {
  const profile = await newProfile(t);
  await profile.addInitScript(() => {
    for (const place of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, place, {
        get() {
          throw new DOMException("blocked", "SecurityError");
        },
      });
    }
  });
  const page = await playground.open(profile);
  await addressAfter(page, () => requestsBox(page).fill("echo mine"));
  await seeText(page, "full or blocked");
  await page.reload();
  await seeValue(requestsBox(page), "echo mine");
});

test("with storage nearly full, the valves are kept without the log", async (t) => {
  const page = await visit(t);
  await page.evaluate(() => localStorage.setItem("filler", "x".repeat((5 << 20) - 10_000)));
  await valveField(page, "WRITE_PATHS").fill("out/");
  await openLog(page, `ls ${"a".repeat(20_000)}`);
  await seeText(page, "too big for this browser's storage");
  await seeValue(valveField(await newTab(page), "WRITE_PATHS"), "out/");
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
  assert.equal(await page.locator("body img, body script").count(), 0);
  assert.equal(await page.title(), "valvegate playground");
  const shown = await rows(page).last().textContent();
  assert.ok(!shown.includes("\u202E") && !shown.includes("\u001B"), shown);
});
