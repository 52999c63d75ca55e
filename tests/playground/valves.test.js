import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { exportFunction, presets, readValves, valveTable } from "../../dist/index.js";
import { requestsBox, unfold, valveField } from "./browser.js";
import {
  addressAfter,
  button,
  download,
  eventually,
  importText,
  seeOutcomes,
  seeText,
  seeValue,
  visit,
  visitWith,
} from "./setup.js";
import { contentOf } from "./links.js";

test("every valve has a field with its name and its description", async (t) => {
  const page = await visit(t);
  await unfold(page);
  for (const { name, type, description } of valveTable) {
    const field = page.getByRole(type === "switch" ? "checkbox" : "textbox", { name, exact: true });
    const about = await field.evaluate((element) => element.ariaDescribedByElements[0].textContent);
    assert.ok(about.startsWith(description), name);
  }
});

test("fields, presets and the workspace change the decisions", async (t) => {
  const page = await visitWith(t, "");
  await unfold(page);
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

test("six valves are in view, and the others unfold when they are set", async (t) => {
  const page = await visit(t);
  const inView = () => page.locator(".field label").filter({ visible: true }).count();
  assert.equal(await inView(), 6);
  await importText(page, "PERMISSIONS_URL_DENY_HOSTS=example.org");
  await valveField(page, "URL_DENY_HOSTS").fill("");
  assert.equal(await inView(), 9);
});

test("a misspelt valve survives an import, a reload and an export, until it is renamed", async (t) => {
  const page = await visitWith(t, "cat private/a\ncat a");
  await importText(page, '{"PERMISIONS_DENY_PATHS": ["private/", "b"], "permissions_allow_shell": "Yes"}');
  await seeText(page, "Imported 2 valves, with 1 problem");
  await page.reload();
  await seeOutcomes(page, ["deny", "deny"]);
  await button(page, "Export").click();
  for (const format of ["JSON", ".env", "Python"]) {
    await button(page, format).click();
    const said = page.getByRole("dialog").locator("textarea, [role=alert]");
    assert.match(await said.evaluate((one) => one.value ?? one.textContent), /PERMISIONS_DENY_PATHS/);
  }
  await page.keyboard.press("Escape");
  await page.locator(".problem .fix").click();
  await seeValue(valveField(page, "DENY_PATHS"), "private/\nb");
  await seeOutcomes(page, ["deny", "allow"]);
});

test("no fix of a problem widens access or drops a value", async (t) => {
  const requests = 'sudo id\nrm -r a\n{"kind": "url", "url": "https://example.net"}';
  const closed = { PERMISSIONS_URL_ALLOW_HOSTS: "example.com" };
  const page = await visitWith(t, requests);
  for (const [valves, kept] of [
    [{ ...closed, PERMISSIONS_ALLOW_URL: true }, []],
    [
      {
        ...closed,
        PERMISSIONS_ALLOW_SHELL: true,
        PERMISSIONS_SHELL_BLOCK_PATTERN: "^sudo",
        PERMISSIONS_SHELL_DENY_PATTERN: "^rm",
      },
      ["^sudo", "^rm"],
    ],
    [{ PERMISSIONS_URL_ALLOW_HOSTS: "example.com example.org" }, ["example.com", "example.org"]],
  ]) {
    await importText(page, JSON.stringify(valves));
    await page.locator(".problem .fix").first().click();
    await eventually(() => page.locator(".problem.error").count(), 0);
    await seeOutcomes(page, ["deny", "deny", "deny"]);
    const fields = await page.locator(".field textarea").evaluateAll((all) => all.map(({ value }) => value));
    for (const value of kept) assert.ok(fields.join().includes(value), value);
  }
});

test("a double click mends one problem", async (t) => {
  const page = await visitWith(t, "", { PERMISSIONS_DENY_PATH: "a", PERMISSIONS_READ_PATH: "b" });
  await page.locator(".problem .fix").first().dblclick({ delay: 100 });
  await seeText(page, "1 problem");
  assert.equal(await page.locator(".problem").count(), 1);
});

test("a folder that is no whole path is a problem", async (t) => {
  const page = await visit(t);
  await unfold(page);
  for (const label of ["Workspace", "Home folder"]) {
    for (const [path, count] of [
      ["~/proj", 1],
      ["C:\\proj", 0],
      ["srv/app", 1],
      ["/srv/app ", 1],
      ["/srv/app", 0],
    ]) {
      await page.getByLabel(label).fill(path);
      await eventually(() => button(page, "1 problem").count(), count);
    }
  }
});

test("Open WebUI's export without stored valves is refused, and a call's arguments are read", async (t) => {
  const content =
    "class Pipe:\n    class Valves(BaseModel):\n        PERMISSIONS_ALLOW_ALL: bool = Field(default=False)\n";
  const page = await visit(t);
  await importText(page, JSON.stringify([{ id: "copilot", name: "Copilot", type: "pipe", content }]));
  assert.match(await page.getByRole("alert").textContent(), /no stored valves.*include_valves=true/);
  await page.keyboard.press("Escape");
  await importText(page, "Valves(PERMISSIONS_ALLOW_WRITE=True,)");
  await seeText(page, "Imported 1 valve");
  assert.ok(await valveField(page, "ALLOW_WRITE").isChecked());
});

test("the Open WebUI function is the package's own, for the valves on show", async (t) => {
  const page = await visit(t);
  await valveField(page, "DENY_PATHS").fill("private/");
  await button(page, "Export").click();
  const [{ content }] = JSON.parse(await download(page, "Download the function"));
  const expected = await exportFunction({ ...presets.coding, PERMISSIONS_DENY_PATHS: "private/" });
  // Each platform compresses the engine in its own way.
  const PACKED = /H4sI[\w+/=\n]+/;
  assert.equal(content.replace(PACKED, ""), expected.content.replace(PACKED, ""));
  const wasm = gunzipSync(Buffer.from(PACKED.exec(content)[0], "base64"));
  assert.ok(wasm.equals(readFileSync(new URL("../../dist/valvegate.wasm", import.meta.url))));
});

test("an import keeps no token anywhere, and can be undone", async (t) => {
  const page = await visit(t);
  const address = await addressAfter(page, () =>
    importText(
      page,
      'GH_TOKEN = "not-for-sharing"\nPERMISSIONS_API_TOKEN = "not-for-sharing"\nPERMISSIONS_SHELL_ALLOW_PATTERN = r"^make\\b"',
    ),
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
  await seeValue(valveField(page, "SHELL_ALLOW_PATTERN"), "");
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
    const text = await download(page, "Download");
    assert.equal(text, await page.getByLabel("Exported text").inputValue());
    assert.equal(readValves(text).PERMISSIONS_SHELL_ALLOW_PATTERN, pattern);
  }
});
