// The engine through the command line and in a browser.
import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { root } from "../../scripts/tools.ts";
import { launchPlayground } from "../playground/browser.js";
import { scratch } from "../support/scratch.js";
import { VALVES } from "./engines.js";
import { measurePlayground } from "./playground.js";
import { elapsed, interleaved } from "./timing.js";

const dist = join(root, "dist");

export function size() {
  const kilobytes = (name) => gzipSync(readFileSync(join(dist, name))).length / 1000;
  const [wasm, script] = ["valvegate.wasm", "browser.js"].map(kilobytes);
  return { "kB gzipped": { "the engine's download": wasm + script, "of which wasm": wasm } };
}

/** The least that a replay could do, and quicker than `readline`. */
const PARSE_ONLY = `
  let rest = "";
  for await (const chunk of (await import("node:fs")).createReadStream(process.argv[1], "utf8")) {
    const lines = (rest + chunk).split("\\n");
    rest = lines.pop();
    for (const line of lines) JSON.parse(line);
  }`;
const PEAK_MEMORY =
  'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS/1000))';

export async function commandLine(commands) {
  const cwd = scratch({ "valves.json": JSON.stringify(VALVES) });
  const batch = Array.from(
    { length: 10_000 },
    (_, index) =>
      `${JSON.stringify({ kind: "shell", fullCommandText: commands[index % commands.length] })}\n`,
  ).join("");
  for (let count = 0; count < 100; count++) appendFileSync(join(cwd, "long.jsonl"), batch);
  appendFileSync(join(cwd, "short.jsonl"), batch.repeat(10));
  const node = (...args) => {
    const result = spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
    if (result.status !== 0) throw new Error(result.stderr);
    return result;
  };
  const cli = (command, operand) => [join(dist, "cli.js"), command, "--valves", "valves.json", operand];
  const timed = (...args) => elapsed(() => node(...args));
  const peak = (log) =>
    Number(
      node("--import", PEAK_MEMORY, ...cli("replay", log))
        .stderr.trim()
        .split("\n")
        .at(-1),
    );
  return {
    "ms for a million lines": await interleaved(
      {
        "read and JSON.parse": timed("--input-type=module", "-e", PARSE_ONLY, "long.jsonl"),
        replay: timed(...cli("replay", "long.jsonl")),
      },
      3,
    ),
    "MB at the peak of replay": {
      "100,000 lines": peak("short.jsonl"),
      "a million lines": peak("long.jsonl"),
    },
    "ms for a process": await interleaved(
      {
        "an empty script": timed("--input-type=module", "-e", ""),
        check: timed(...cli("check", "ls -la | wc -l")),
      },
      11,
    ),
  };
}

async function timeInPage([valves, commands]) {
  const start = performance.now();
  const { decide } = (await import(new URL("browser.js", location.href))).createPolicy(valves);
  decide({ kind: "shell", fullCommandText: "ls" });
  const first = performance.now() - start;
  const requests = Array.from({ length: 100_000 }, (_, index) => ({
    kind: "shell",
    fullCommandText: commands[index % commands.length],
  }));
  const rounds = Array.from({ length: 7 }, () => {
    const roundStart = performance.now();
    for (const request of requests) decide(request);
    return (performance.now() - roundStart) / 100;
  });
  return {
    "µs per decision": rounds.toSorted((a, b) => a - b)[3],
    "ms from import to first decision": first,
  };
}

export async function browser(commands) {
  const site = await launchPlayground("dist");
  const page = await (await site.newProfile()).newPage();
  await page.goto(`${site.url}style.css`);
  const engine = await page
    .evaluate(`(${timeInPage})(${JSON.stringify([VALVES, commands])})`)
    .finally(site.close);
  const { requests, valve } = await measurePlayground(commands);
  return {
    "The engine in Chromium": engine,
    "ms from keystroke to paint, 10,000 requests": {
      "in Requests, median": requests.median,
      "in Requests, worst": requests.worst,
      "in a valve, median": valve.median,
      "in a valve, worst": valve.worst,
    },
  };
}
