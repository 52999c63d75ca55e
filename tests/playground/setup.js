// One browser for a test file, and a new profile for each test, in which no page may throw.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { presets } from "../../dist/index.js";
import { launchPlayground, requestsBox } from "./browser.js";
import { linkTo } from "./links.js";

const PATIENCE_MS = 20_000;

export const playground = await launchPlayground();
after(() => playground.close());

export async function newProfile(t, options) {
  const profile = await playground.newProfile(options);
  profile.setDefaultTimeout(PATIENCE_MS);
  const errors = [];
  profile.on("weberror", (error) => errors.push(error.error().message));
  profile.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  t.after(async () => {
    await profile.close();
    assert.deepEqual(errors, []);
  });
  return profile;
}

export const visit = async (t, address, options) => playground.open(await newProfile(t, options), address);

export const visitWith = (t, requests, valves = presets.safe, options) =>
  visit(t, linkTo({ valves, requests }), options);

export const newTab = (page, address) => playground.open(page.context(), address);

export async function eventually(read, expected) {
  const deadline = Date.now() + PATIENCE_MS;
  while (Date.now() < deadline && !isDeepStrictEqual(await read(), expected)) await sleep(25);
  assert.deepEqual(await read(), expected);
}

export const rows = (page) => page.locator("[data-outcome]");

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });

export const seeOutcomes = (page, expected) =>
  eventually(() => rows(page).evaluateAll((all) => all.map((row) => row.dataset.outcome)), expected);

export const seeValue = (field, expected) => eventually(() => field.inputValue(), expected);

/** The lines that are in view. */
export const boxText = (page) =>
  requestsBox(page).evaluate((box) =>
    box.querySelector(".cm-placeholder") ? "" : [...box.children].map((line) => line.textContent).join("\n"),
  );

export const seeRequests = (page, expected) => eventually(() => boxText(page), expected);

export const seeText = (scope, text) => scope.getByText(text).first().waitFor();

export async function importText(page, text) {
  await button(page, "Import").click();
  await page.getByLabel("Text to import").fill(text);
  await button(page.getByRole("dialog"), "Import").click();
}

/** A profile with saved work of its own. */
export async function returningVisitor(t) {
  const page = await visit(t);
  await addressAfter(page, () => requestsBox(page).fill("echo mine"));
  return page;
}

export const savedWorks = (page) => page.getByRole("list", { name: "Saved works" }).getByRole("listitem");

/** Each saved work's first request, the latest first. */
export async function seeSaved(page, expected) {
  await button(page, "Saved").click();
  await eventually(() => savedWorks(page).locator("code").allTextContents(), expected);
  await page.keyboard.press("Escape");
}

export async function openSaved(page, text) {
  await button(page, "Saved").click();
  await button(savedWorks(page).filter({ hasText: text }), "Open").click();
}

export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFile(await file.path(), "utf8");
}

/** The address, once an edit has changed it. */
export async function addressAfter(page, edit) {
  const before = page.url();
  await edit();
  await page.waitForURL((address) => address.href !== before);
  return page.url();
}
