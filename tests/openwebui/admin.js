// An admin's way through Open WebUI 0.12 in Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { chromium as launcher } from "playwright-core";
import { chromium, root } from "../../scripts/tools.ts";

async function importFunction(page) {
  const command = [
    join(root, "dist/cli.js"),
    "export",
    "--format",
    "openwebui",
    "--preset",
    "coding",
    "--json",
  ];
  const buffer = execFileSync(process.execPath, command, { maxBuffer: 1 << 24 });
  await page
    .locator("#documents-import-input")
    .setInputFiles({ name: "valvegate.json", mimeType: "application/json", buffer });
  await page.getByRole("button", { name: "Confirm" }).click();
  await page.getByText("Functions imported successfully").waitFor();
  await page.getByPlaceholder("Search Functions").fill("valvegate");
  await page.getByText("small", { exact: true }).first().waitFor({ state: "hidden" });
  await Promise.all([page.waitForResponse(/valvegate\/toggle/), page.getByRole("switch").click()]);
}

async function setValve(page, title, value) {
  await page.getByRole("button", { name: "Valves" }).click();
  const field = page
    .getByRole("dialog")
    .locator("div", { has: page.getByText(title) })
    .filter({ hasText: "Default" })
    .last();
  await field.getByRole("button", { name: "Default" }).click();
  await page.getByRole("dialog").getByRole("textbox").fill(value);
  await Promise.all([
    page.waitForResponse(/valves\/update/),
    page.getByRole("button", { name: "Save" }).click(),
  ]);
}

// Set SCREENSHOT=docs/openwebui.png to renew the manual's picture.
export async function importAndAnswer({ server, model, records }, t) {
  await fetch(`${server.url}/api/v1/functions/id/valvegate/delete`, {
    method: "DELETE",
    headers: { authorization: `Bearer ${server.token}` },
  });
  // A title's prompt quotes the message, and would use up the model's script.
  const ui = { showChangelog: false, title: { auto: false }, autoTags: false, autoFollowUps: false };
  await server.post("users/user/settings/update", { ui }, server.token);
  const browser = await launcher.launch({ executablePath: chromium() });
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1100, height: 720 } });
  page.setDefaultTimeout(200_000);
  await page.addInitScript((token) => localStorage.setItem("token", token), server.token);
  await page.goto(`${server.url}/admin/functions`);
  await importFunction(page);
  await setValve(page, "Permissions Shell Deny Pattern", "^git push");

  const prompt = "Push my changes, then make a folder for the release.";
  const commands = ["git push origin main", `python3 -c "import os; os.mkdir('release')"`];
  const { told } = model.script(
    commands.map((command) => ["bash", { command, description: "Run a command" }]),
    prompt,
  );
  await page.goto(`${server.url}/?model=small`);
  await page.locator("#chat-input").fill(prompt);
  await page.keyboard.press("Enter");
  await page.getByText("Allow the agent to do this?").waitFor();
  await page.getByText(commands[1]).last().waitFor();
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT, animations: "disabled" });
  await page.getByRole("button", { name: "Confirm" }).click();
  await page.getByText("Done.").first().waitFor();
  assert.match(told[0], /PERMISSIONS_SHELL_DENY_PATTERN/);
  assert.ok(existsSync(join(records().findLast(({ answer }) => answer).cwd, "release")));
}
