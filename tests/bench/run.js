// npm run bench -- [CORPUS] [--only PART,...] [--tuning] [--chart FILE]
import { writeFileSync } from "node:fs";
import { cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { extraData } from "../support/scratch.js";
import { chromium, playground, size } from "./browser.js";
import { chart } from "./chart.js";
import { commandsOf, readCorpus } from "./corpus.js";
import { openWebUI } from "./function.js";
import { decide, guarded, short, startUp } from "./peers.js";
import { hook, replay, walk } from "./programs.js";
import { kinds, limits, policies } from "./scaling.js";

const PARTS = {
  decide,
  short,
  guard: guarded,
  import: startUp,
  hook,
  openWebUI,
  replay,
  playground,
  chromium,
  walk,
  size,
  policies,
  kinds,
  limits,
};

function print(title, rows) {
  const [first] = Object.values(rows);
  console.log(`\n${title}`);
  for (const [row, value] of Object.entries(rows)) {
    const ratio = `${(value / first).toFixed(2)}x`;
    console.log(`  ${row.padEnd(44)}${value.toFixed(2).padStart(10)}${ratio.padStart(11)}`);
  }
}

const { values, positionals } = parseArgs({
  options: {
    only: { type: "string", multiple: true, default: Object.keys(PARTS) },
    tuning: { type: "boolean", default: false },
    chart: { type: "string" },
  },
  allowPositionals: true,
});
const names = values.only.flatMap((list) => list.split(","));
const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
if (unknown !== undefined) {
  console.error(`There is no part "${unknown}". The parts are ${Object.keys(PARTS).join(", ")}.`);
  process.exit(2);
}
const corpus = positionals[0] ?? extraData("corpus/agent-commands.jsonl");
const commands = commandsOf(readCorpus(corpus), { isTuning: values.tuning });
if (commands.length === 0) throw new Error("this half of the corpus has no commands");

console.log(
  `Node ${process.version}, ${cpus().length} x ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}`,
);
console.log(`${commands.length} commands from ${corpus ?? "the built-in set"}`);
const results = [];
for (const name of names) {
  try {
    const tables = Object.entries(await PARTS[name](commands));
    for (const [title, rows] of tables) print(title, rows);
    results.push(...tables);
  } catch (error) {
    console.error(`\nThe part "${name}" failed:`, error);
    process.exitCode = 1;
  }
}
const isBesidePeer = ([title, rows]) =>
  Object.keys(rows)[0].startsWith("valvegate") && !title.includes("clock");
if (values.chart) writeFileSync(values.chart, chart(results.filter(isBesidePeer)));
