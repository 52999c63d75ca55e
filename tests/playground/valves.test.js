import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { presets, readValves, valveTable } from "../../dist/index.js";
import { requestsBox, valveField } from "./browser.js";
import {
  addressAfter,
  button,
  eventually,
  importText,
  seeOutcomes,
  seeText,
  seeValue,
  visit,
} from "./setup.js";
import { contentOf } from "./links.js";

test("every valve has a field with its name and its description", async (t) => {
  const page = await visit(t);
  for (const { name, type, description } of valveTable) {
    const field = page.getByRole(type === "switch" ? "checkbox" : "textbox", { name, exact: true });
    const about = await field.evaluate((element) => element.ariaDescribedByElements[0].textContent);
    assert.ok(about.startsWith(description), name);
  }
});

test("fields, presets and the workspace change the decisions", async (t) => {
  const page = await visit(t);
  await requestsBox(page).fill("git status\necho x > /srv/app/out/a");
  await seeOutcomes(page, ["deny", "deny"]);
  await button(page, "dev").click();
  await valveField(page, "WRITE_PATHS").fill("out/");
  await seeOutcomes(page, ["allow", "deny"]);
  await valveField(page, "ASK_WHEN_UNMATCHED").press("Space");
  await seeOutcomes(page, ["allow", "ask"]);
  await page.getByLabel("Workspace").fill("/srv/app");
  await seeOutcomes(page, ["allow", "allow"]);
});

test("a broken pattern is marked in place and fixed in one click", async (t) => {
  const page = await visit(t);
  const field = valveField(page, "SHELL_ALLOW_PATTERN");
  await field.fill("^ls\n^git (status|log");
  await eventually(() => field.getAttribute("aria-invalid"), "true");
  assert.deepEqual(await page.locator(".underlay .error").allTextContents(), ["("]);
  await page.locator(".problem").getByRole("button").click();
  await seeValue(field, "^ls\n^git (status|log)");
  assert.equal(await page.locator(".problem").count(), 0);
});

test("misspelt and mistyped valves survive a reload, with their fixes", async (t) => {
  const page = await visit(t);
  await importText(
    page,
    '{"PERMISSIONS_ALOW_WRITE": true, "PERMISSIONS_DENY_PATHS": ["a", "b"], "permissions_allow_secrets": "Yes"}',
  );
  await page.reload();
  await seeText(page, "did you mean PERMISSIONS_ALLOW_WRITE?");
  assert.ok(await valveField(page, "ALLOW_SECRETS").isChecked());
  await button(page, "Export").click();
  await button(page, "Python").click();
  await seeText(page.getByRole("dialog"), "must be a string");
  await page.keyboard.press("Escape");
  await page.locator(".problem").getByRole("button").last().click();
  await page.locator(".problem").getByRole("button").click();
  await seeValue(valveField(page, "DENY_PATHS"), "a\nb");
  assert.ok(await valveField(page, "ALLOW_WRITE").isChecked());
});

test("an import keeps no token anywhere, and can be undone", async (t) => {
  const page = await visit(t);
  const address = await addressAfter(page, () =>
    importText(page, 'GH_TOKEN = "not-for-sharing"\nPERMISSIONS_SHELL_ALLOW_PATTERN = r"^make\\b"'),
  );
  await seeValue(valveField(page, "SHELL_ALLOW_PATTERN"), "^make\\b");
  const kept = await page.evaluate(() => [
    { ...localStorage },
    { ...sessionStorage },
    document.body.innerHTML,
    [...document.querySelectorAll("textarea")].map((box) => box.value),
  ]);
  assert.doesNotMatch(JSON.stringify([kept, contentOf(address)]), /not-for-sharing|GH_TOKEN/);
  await button(page, "Undo").click();
  await seeValue(valveField(page, "SHELL_ALLOW_PATTERN"), presets.safe.PERMISSIONS_SHELL_ALLOW_PATTERN);
});

test("text without valves is refused with the cause, and a file is read", async (t) => {
  const page = await visit(t);
  await importText(page, "hello");
  await seeText(page.getByRole("alert"), "no valves found");
  const buffer = Buffer.from("\uFEFFPERMISSIONS_WRITE_PATHS=src/**\r\n");
  await page.getByLabel("File to import").setInputFiles({ name: ".env", mimeType: "text/plain", buffer });
  await seeValue(valveField(page, "WRITE_PATHS"), "src/**");
});

test("each export reads back as the same valves", async (t) => {
  const page = await visit(t);
  const pattern = "^git commit -m \".*\"$\n^echo '\\d'";
  await valveField(page, "SHELL_ALLOW_PATTERN").fill(pattern);
  await button(page, "Export").click();
  for (const format of ["JSON", ".env", "Python"]) {
    await button(page, format).click();
    const [file] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
    const text = await readFile(await file.path(), "utf8");
    assert.equal(text, await page.getByLabel("Exported text").inputValue());
    assert.equal(readValves(text).PERMISSIONS_SHELL_ALLOW_PATTERN, pattern);
  }
});
