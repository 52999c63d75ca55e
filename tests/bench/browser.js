// The engine in a browser: its download, its decisions beside Node's, and the playground.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { root } from "../../scripts/tools.ts";
import { launchPlayground } from "../playground/browser.js";
import { shell } from "./corpus.js";
import { measurePlayground } from "./playground.js";
import { interleaved, slices } from "./timing.js";

const dist = join(root, "dist");
/** Only an isolated page has a clock that is finer than a tenth of a millisecond. */
const ISOLATED = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

export function size() {
  const kilobytes = (name) => gzipSync(readFileSync(join(dist, name))).length / 1000;
  const [wasm, script] = ["valvegate.wasm", "browser.js"].map(kilobytes);
  return { "kB gzipped": { "the engine's download": wasm + script, "of which wasm": wasm } };
}

/** Runs in both hosts. Gives a measure of each slice's share of the microseconds for a decision. */
async function prepare([entry, json]) {
  const { createPolicy, presets } = await import(entry);
  const [policy, groups] = [createPolicy(presets.coding), JSON.parse(json)];
  const count = groups.flat().length;
  return () =>
    groups.map((requests) => {
      const start = performance.now();
      for (const request of requests) policy.decide(request);
      return ((performance.now() - start) * 1000) / count;
    });
}

export async function chromium(commands) {
  const json = JSON.stringify(slices(commands.map(shell)));
  const site = await launchPlayground("dist");
  try {
    const page = await (await site.newProfile()).newPage();
    await page.route(site.url, (route) => route.fulfill({ headers: ISOLATED, contentType: "text/html" }));
    await page.goto(site.url);
    const inPage = await page.evaluateHandle(
      `(${prepare})(${JSON.stringify([`${site.url}browser.js`, json])})`,
    );
    const contenders = {
      Node: await prepare([pathToFileURL(join(dist, "index.js")).href, json]),
      Chromium: () => inPage.evaluate((measure) => measure()),
    };
    return { "µs for decide under coding, by host": await interleaved(contenders, 60) };
  } finally {
    await site.close();
  }
}

export async function playground(commands) {
  const { requests, valve } = await measurePlayground(commands);
  const rows = (pick) => ({
    "in Requests, median": pick(requests).median,
    "in Requests, worst": pick(requests).worst,
    "in a valve, median": pick(valve).median,
    "in a valve, worst": pick(valve).worst,
  });
  return {
    "ms from key to paint, with 10,000 requests": rows((times) => times),
    "ms of that which the page itself computes": rows(({ cpu }) => cpu),
    "ms until all of them are counted again": rows(({ totals }) => totals),
  };
}
