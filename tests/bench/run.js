// npm run bench -- [CORPUS] [--only PART,...] [--chart FILE]
import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { chart } from "./chart.js";
import { halves, readCorpus } from "./corpus.js";
import { browser, commandLine, size } from "./interfaces.js";
import { decisions, startUp } from "./peers.js";
import { kinds, limits, policies } from "./scaling.js";

const PARTS = { decisions, startUp, size, policies, kinds, commandLine, browser, limits };
const { values, positionals } = parseArgs({
  options: { only: { type: "string" }, chart: { type: "string" } },
  allowPositionals: true,
});
const { heldOut } = halves(readCorpus(positionals[0]));

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0].model}, ${heldOut.length} commands`);
const results = {};
for (const name of values.only?.split(",") ?? Object.keys(PARTS)) {
  if (!Object.hasOwn(PARTS, name)) throw new Error(`the parts are ${Object.keys(PARTS).join(", ")}`);
  for (const [title, rows] of Object.entries(await PARTS[name](heldOut))) {
    results[title] = rows;
    const [first] = Object.values(rows);
    console.log(`\n${title}`);
    for (const [row, value] of Object.entries(rows)) {
      console.log(
        `  ${row.padEnd(44)}${value.toFixed(2).padStart(10)}${`${(value / first).toFixed(2)}x`.padStart(11)}`,
      );
    }
  }
}
if (values.chart)
  writeFileSync(values.chart, chart(Object.entries(results).filter(([, rows]) => "casbin" in rows)));
