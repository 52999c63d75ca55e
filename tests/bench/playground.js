// The time from a keystroke to the paint that shows its decisions, with 10,000 requests on the page.
// Alone: node --import tsx tests/bench/playground.js [COMMANDS.jsonl]
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { launchPlayground, openLog, requestsBox, valveField } from "../playground/browser.js";

const REQUESTS = 10_000;
const BUILT_IN = [
  "ls -la src",
  "grep -rn 'def main' . | head -20",
  "cd build && make test 2>&1 | tail -5",
  "cat <<'EOF' > notes.md\n# Notes\nEOF",
  'echo "on $(git branch --show-current)"',
];

/** Runs in the page. A message posted from an animation frame arrives once that frame is painted. */
function timeNextKey() {
  const afterPaint = () =>
    new Promise((resolve) =>
      requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.addEventListener("message", resolve);
        port1.start();
        port2.postMessage(null);
      }),
    );
  const next = (type) =>
    new Promise((resolve) => addEventListener(type, resolve, { once: true, capture: true }));
  const key = next("keydown").then((event) => (console.timeStamp("key"), event));
  globalThis.keyTimes = Promise.all([key, next("input")]).then(async ([{ timeStamp }]) => {
    await afterPaint();
    console.timeStamp("painted");
    const painted = performance.now() - timeStamp;
    while (document.querySelector("[aria-busy=true]")) await afterPaint();
    return { painted, totalled: performance.now() - timeStamp };
  });
}

/** A trace also has the clock of the page's own thread, which stands still while other programs run. */
function cpuTimes(trace) {
  const stamps = (message) =>
    JSON.parse(trace).traceEvents.filter(
      ({ name, args }) => name === "TimeStamp" && args.data.message === message,
    );
  const keys = stamps("key");
  return stamps("painted").map(({ tts }, index) => (tts - keys[index].tts) / 1000);
}

function summary(times) {
  const sorted = times.toSorted((one, other) => one - other);
  return { median: Math.round(sorted[sorted.length >> 1]), worst: Math.round(sorted.at(-1)) };
}

async function timeTyping(page, field, text) {
  await field.focus();
  await page.keyboard.press("Control+Home");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Control+Home");
  await page.waitForTimeout(2000);
  const [times, browser] = [[], page.context().browser()];
  await browser.startTracing(page, { categories: ["devtools.timeline"] });
  for (const key of text) {
    await page.evaluate(timeNextKey);
    await page.keyboard.press(key);
    times.push(await page.evaluate(() => globalThis.keyTimes));
  }
  return {
    ...summary(times.map(({ painted }) => painted)),
    cpu: summary(cpuTimes(await browser.stopTracing())),
    totals: summary(times.map(({ totalled }) => totalled)),
  };
}

/**
 * Milliseconds for keys typed into the Requests box and into a valve's field. `median` and `worst` run until
 * the rows are painted. Those under `cpu` are the page's own share of that, and those under `totals` run until
 * every request has been counted again.
 */
export async function measurePlayground(commands = BUILT_IN) {
  const line = (_, index) => JSON.stringify({ command: commands[index % commands.length] });
  const playground = await launchPlayground();
  try {
    const page = await playground.open(await playground.newProfile());
    await openLog(page, Array.from({ length: REQUESTS }, line).join("\n"));
    return {
      requests: await timeTyping(page, requestsBox(page), "git status; rm -r build"),
      valve: await timeTyping(page, valveField(page, "SHELL_ALLOW_PATTERN"), "^grep|^git log|^sed -n"),
    };
  } finally {
    await playground.close();
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const lines = process.argv[2] && readFileSync(process.argv[2], "utf8").trim().split("\n");
  console.log(await measurePlayground(lines?.map((line) => JSON.parse(line).command)));
}
