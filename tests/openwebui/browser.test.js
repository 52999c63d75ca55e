// Live valves in a page, with no bundler.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { chromium as launcher } from "playwright-core";
import sirv from "sirv";
import { chromium, root } from "../../scripts/tools.ts";

test("a page follows a server's valves", async (t) => {
  const route = "/api/v1/functions/id/copilot/valves";
  const replies = {
    "/page": '<!doctype html><script type="importmap">{ "imports": { "valvegate": "/browser.js" } }</script>',
    [`${route}/spec`]: '{ "properties": { "PERMISSIONS_ALLOW_SHELL": { "default": true } } }',
    [route]: "{}",
  };
  const server = createServer(
    sirv(join(root, "dist"), { onNoMatch: (request, response) => response.end(replies[request.url]) }),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const browser = await launcher.launch({ executablePath: chromium() });
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/page`);

  const first = await page.evaluate(async () => {
    const { connect } = await import("/openwebui.js");
    const live = await connect({ url: location.origin, token: "token", functionId: "copilot", interval: 20 });
    globalThis.outcome = () => live.decide({ kind: "shell", command: "ls" }).outcome;
    return globalThis.outcome();
  });
  assert.equal(first, "allow");
  replies[route] = '{ "PERMISSIONS_ALLOW_SHELL": false }';
  await page.waitForFunction(() => globalThis.outcome() === "deny");
});
