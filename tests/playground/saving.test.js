// No work is lost: not to a link, another tab, Undo, Back or a full storage.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openLog, requestsBox, valveField } from "./browser.js";
import { linkTo } from "./links.js";
import {
  addressAfter,
  button,
  eventually,
  newProfile,
  newTab,
  openSaved,
  playground,
  returningVisitor,
  savedWorks,
  seeRequests,
  seeSaved,
  seeText,
  seeValue,
  visit,
} from "./setup.js";

const LINK = linkTo({ valves: { PERMISSIONS_DENY_PATHS: "theirs/" }, requests: "echo theirs" });
const VALVES_LINK = linkTo({ valves: { PERMISSIONS_DENY_PATHS: "theirs/" } });
const LONG_LOG = `ls ${"a".repeat(300)}\n`.repeat(1000);

const write = (page, text) => addressAfter(page, () => requestsBox(page).fill(text));
const denyPaths = (page) => valveField(page, "DENY_PATHS");

test("Undo does not lead from the visitor's work back into a link", async (t) => {
  const page = await newTab(await returningVisitor(t), LINK);
  await seeText(page, "Your own work is under Saved");
  await openSaved(page, "echo mine");
  await button(page, "Undo").click({ force: true });
  await page.reload();
  await seeRequests(page, "echo mine");
  await seeSaved(page, ["echo mine"]);
});

test("a link that is only viewed saves nothing, and one that is edited is saved beside the rest", async (t) => {
  const linked = await visit(t, LINK);
  const own = await newTab(linked);
  await write(own, "echo mine");
  await seeSaved(linked, ["echo mine"]);
  await write(linked, "echo edited");
  await seeSaved(own, ["echo edited", "echo mine"]);
});

test("opening an older work keeps the newer, and deleting takes a second click elsewhere", async (t) => {
  const page = await newTab(await returningVisitor(t), LINK);
  await write(page, "echo newer");
  await openSaved(page, "echo mine");
  await seeRequests(page, "echo mine");
  await button(page, "Saved").click();
  await button(page, "Delete").dblclick();
  assert.equal(await savedWorks(page).count(), 2);
  await button(page, "Delete").click();
  await button(page, "Delete for good").click();
  await eventually(() => savedWorks(page).locator("code").allTextContents(), ["echo mine"]);
});

test("two tabs that edit the same work both keep theirs, also once they are closed", async (t) => {
  const page = await returningVisitor(t);
  const other = await newTab(page);
  await write(other, "echo other");
  await seeSaved(page, ["echo other", "echo mine"]);
  await requestsBox(page).press("End");
  await requestsBox(page).press("!");
  await page.reload();
  await seeRequests(page, "echo mine!");
  await other.reload();
  await seeRequests(other, "echo other");
  await Promise.all([page.close(), other.close()]);
  await seeSaved(await newTab(page), ["echo mine!", "echo other"]);
});

test("Back and Forward show each work whole, also with a log that is too long for the address", async (t) => {
  const page = await visit(t);
  await addressAfter(page, () => denyPaths(page).fill("mine/"));
  await openLog(page, LONG_LOG);
  for (const [link, requests] of [
    [LINK, "echo theirs"],
    [VALVES_LINK, ""],
  ]) {
    await seeSaved(page, [LONG_LOG.slice(0, 200)]);
    await eventually(() => page.evaluate(() => history.state.key in localStorage), true);
    await page.goto(playground.url + link);
    await seeRequests(page, requests);
    await page.goBack();
    await seeText(page, "1,000 requests");
    await seeValue(denyPaths(page), "mine/");
    await page.goForward();
    await seeRequests(page, requests);
    await seeValue(denyPaths(page), "theirs/");
    await page.goBack();
    await seeValue(denyPaths(page), "mine/");
  }
});

test("a link without requests takes the visitor's own only when asked to", async (t) => {
  const page = await newTab(await returningVisitor(t), VALVES_LINK);
  await seeRequests(page, "");
  await button(page, "Try them on my requests").click();
  await seeRequests(page, "echo mine");
  await seeValue(denyPaths(page), "theirs/");
  await seeSaved(page, ["echo mine", "echo mine"]);
});

test("what a preset or Clear replaces outlasts a reload, and trying presets adds nothing", async (t) => {
  const page = await returningVisitor(t);
  await denyPaths(page).fill("mine/");
  for (const name of ["safe", "dev", "read-only", "Clear"]) await button(page, name).click();
  await page.reload();
  await seeSaved(page, ["", "echo mine", "echo mine"]);
  await openSaved(page, "4 valves set");
  await seeValue(denyPaths(page), "mine/");
});

test("typing that is undone outlasts a reload", async (t) => {
  const page = await returningVisitor(t);
  await button(page, "Undo").click();
  await page.reload();
  await openSaved(page, "echo mine");
  await seeRequests(page, "echo mine");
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
  await write(page, "echo mine");
  await seeText(page, "full or blocked");
  await page.reload();
  await seeRequests(page, "echo mine");
});

test("a full storage keeps the older work and the new valves, and the log once there is room", async (t) => {
  const page = await visit(t);
  await page.evaluate(() => localStorage.setItem("filler", "x".repeat((5 << 20) - 30_000)));
  await denyPaths(page).fill("mine/");
  await openLog(page, `pwd\nls ${"a".repeat(20_000)}`);
  await openLog(page, `id\nls ${"b".repeat(20_000)}`);
  await seeText(page, "too big for this browser's storage");
  await seeSaved(page, ["", "pwd"]);
  await button(page, "Saved").click();
  await button(page, "Delete").click();
  await button(page, "Delete for good").click();
  await eventually(() => page.getByText("too big for").count(), 0);
  const other = await newTab(page);
  await seeValue(denyPaths(other), "mine/");
  await seeSaved(other, ["id"]);
});

test("typing that is undone after a later step outlasts a reload", async (t) => {
  const page = await returningVisitor(t);
  await addressAfter(page, () => button(page, "safe").click());
  await button(page, "Undo").click();
  await button(page, "Undo").click();
  await page.reload();
  await openSaved(page, "echo mine");
  await seeRequests(page, "echo mine");
});

test("what a paste over the whole box replaces outlasts a reload", async (t) => {
  const page = await returningVisitor(t);
  await page.context().grantPermissions(["clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText("echo pasted"));
  await requestsBox(page).press("ControlOrMeta+a");
  await addressAfter(page, () => requestsBox(page).press("ControlOrMeta+v"));
  await page.reload();
  await seeSaved(page, ["echo pasted", "echo mine"]);
});

test("Back shows an edit that came just before a link", async (t) => {
  const page = await returningVisitor(t);
  await denyPaths(page).evaluate((field, link) => {
    field.value = "mine/";
    field.dispatchEvent(new Event("input", { bubbles: true }));
    setTimeout(() => (location.hash = link));
  }, LINK);
  await seeRequests(page, "echo theirs");
  await page.goBack();
  await seeRequests(page, "echo mine");
  await seeValue(denyPaths(page), "mine/");
});

test("a work that is not saved whole gives way to a link or a saved work only after a yes", async (t) => {
  const page = await returningVisitor(t);
  await page.evaluate(() => localStorage.setItem("filler", "x".repeat((5 << 20) - 30_000)));
  await openLog(page, LONG_LOG);
  await seeText(page, "too big for this browser's storage");
  const answering = (answer, step) =>
    Promise.all([page.waitForEvent("dialog").then((one) => one[answer]()), step()]);
  const followLink = () => page.evaluate((link) => (location.hash = link), LINK);
  await answering("dismiss", followLink);
  await answering("dismiss", () => openSaved(page, "echo mine"));
  await seeText(page, "1,000 requests");
  await answering("accept", followLink);
  await seeRequests(page, "echo theirs");
});

test("saved works that differ only in a valve can be told apart", async (t) => {
  const page = await returningVisitor(t);
  await denyPaths(page).fill("mine/");
  await button(page, "safe").click();
  await openSaved(page, 'DENY_PATHS: "mine/"');
  await seeValue(denyPaths(page), "mine/");
});
