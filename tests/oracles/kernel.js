// Holds the engine to what real programs do under strace. See docs/testing.md.
// Usage: node tests/oracles/kernel.js PACKAGE_FOLDER [--count N] [--seed N] [--only ROWS] [--command TEXT]...
import { parseArgs } from "node:util";
import { runOracle } from "./kernel/sandbox.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    count: { type: "string", default: "5000" },
    seed: { type: "string", default: "1" },
    seconds: { type: "string" },
    only: { type: "string" },
    command: { type: "string", multiple: true },
    prefix: { type: "string", multiple: true },
    "slow-weight": { type: "string" },
    examples: { type: "string", default: "1" },
  },
});

const { findings, programs, policies, ...counts } = await runOracle({
  packageFolder: positionals[0] ?? "dist",
  count: Number(values.count),
  seed: Number(values.seed),
  seconds: values.seconds && Number(values.seconds),
  only: values.only,
  commands: values.command,
  prefixes: values.prefix,
  slowWeight: values["slow-weight"] && Number(values["slow-weight"]),
});

const groups = new Map();
for (const finding of findings.toSorted((a, b) => a.command.length - b.command.length)) {
  const title = `${finding.kind}, ${finding.program}`;
  groups.set(title, [...(groups.get(title) ?? []), finding]);
}
for (const title of [...groups.keys()].toSorted()) {
  const group = groups.get(title);
  for (const { command, policy, detail, reported, rewritten } of group.slice(0, Number(values.examples))) {
    console.log(`${title} (${group.length}) [${policy}] ${command}  => ${detail}`);
    if (values.command) console.log(`  ran ${rewritten ?? "as it is"}\n  reported ${reported.join(", ")}`);
  }
}
console.log(JSON.stringify({ ...counts, rows: programs.length, policies, findings: findings.length }));
process.exitCode = findings.length > 0 ? 1 : 0;
