// Serves the built playground from a sub-path on loopback, and opens it in Chromium.
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { chromium as launcher } from "playwright-core";
import sirv from "sirv";
import { chromium, root } from "../../scripts/tools.ts";

const SUB_PATH = "/some/where";

export async function launchPlayground(folder = "www") {
  const files = sirv(join(root, folder), { dev: true });
  const server = createServer((request, response) => {
    if (!request.url.startsWith(`${SUB_PATH}/`)) return response.writeHead(404).end();
    request.url = request.url.slice(SUB_PATH.length);
    files(request, response);
  });
  const browser = await launcher.launch({ executablePath: chromium() });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}${SUB_PATH}/`;

  return {
    url,
    /** A browser profile with empty storage. */
    newProfile: (options) => browser.newContext({ viewport: { width: 1440, height: 900 }, ...options }),
    async open(profile, address = url) {
      const page = await profile.newPage();
      await page.goto(new URL(address, url).href);
      await requestsBox(page).waitFor();
      return page;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

export const requestsBox = (page) => page.getByRole("textbox", { name: "Requests" });

export const valveField = (page, name) => page.getByLabel(`PERMISSIONS_${name}`);

/** Unfolds the valves that most people do not need, and the folders. */
export const unfold = (page) =>
  page.locator("#valves details").evaluateAll((all) => all.forEach((section) => (section.open = true)));

export async function chooseLog(page, buffer) {
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByRole("button", { name: "Open log" }).click(),
  ]);
  await chooser.setFiles({ name: "log.jsonl", mimeType: "text/plain", buffer });
}

/** Opens a log as a file, which is much quicker than having Chromium type it. */
export async function openLog(page, text) {
  await chooseLog(page, Buffer.from(text));
  await page.getByText("Opened log.jsonl").waitFor();
  await page.locator("#results[aria-busy=false]").waitFor();
}
