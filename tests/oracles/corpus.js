// Holds the reader to `bash -n`, which parses and runs nothing, and shows what each preset approves.
// Usage: node tests/oracles/corpus.js CORPUS [--list]
import { spawnSync } from "node:child_process";
import { createPolicy, presets } from "valvegate";
import { readCorpus } from "../bench/corpus.js";

const commands = readCorpus(process.argv[2]).map(({ command }) => command);
const list = (label, command, reason = "") =>
  process.argv.includes("--list") && console.log(label, JSON.stringify(command.slice(0, 160)), reason);
const decide = (policy, command) => policy.decide({ kind: "shell", command });
const share = (part, whole) => `${part} of ${whole} (${((100 * part) / whole).toFixed(2)}%)`;

const open = createPolicy({ ...presets.trusted, PERMISSIONS_SHELL_DENY_PATTERN: "^no-such-program" });
const counts = { valid: 0, refused: 0, unread: 0, accepted: 0 };
for (const command of commands) {
  const { status, stderr } = spawnSync("bash", ["-n"], { input: command, encoding: "utf8" });
  // A faulty `[[ ]]` is reported with status 0, and a here-document without an end is only a warning.
  const isValid = status === 0 && stderr.split("\n").every((line) => !line || line.includes("warning:"));
  const { outcome, reason } = decide(open, command);
  counts.valid += isValid;
  if (isValid === (outcome === "allow")) continue;
  counts[isValid ? "refused" : "accepted"]++;
  counts.unread += reason.includes("cannot be checked");
  list(isValid ? "refused" : "accepted", command, reason.split("`").at(-1));
}
console.log(
  `valid but refused: ${share(counts.refused, counts.valid)}, ${counts.unread} of them by the reader`,
);
console.log(`invalid but accepted: ${counts.accepted} of ${commands.length - counts.valid}`);

for (const [name, valves] of Object.entries(presets)) {
  const policy = createPolicy(valves);
  const refusals = commands
    .map((command) => [command, decide(policy, command)])
    .filter(([, { outcome }]) => outcome !== "allow");
  console.log(`${name} approves ${share(commands.length - refusals.length, commands.length)}`);
  if (name !== "read-only") continue;
  const causes = new Map();
  for (const [command, { reason }] of refusals) {
    const why = reason.split("`").at(-1);
    const program = why.includes("write") ? command.match(/\S+/)[0] : reason.match(/[^`\s]+/)[0];
    const cause = (why.includes(":") ? "" : program) + why;
    causes.set(cause, [...(causes.get(cause) ?? []), command]);
  }
  const sorted = [...causes].toSorted((a, b) => b[1].length - a[1].length);
  for (const [cause, examples] of sorted.slice(0, 5)) console.log(`  ${examples.length} ${cause}`);
  for (const [cause, examples] of sorted.slice(5)) list(`  ${examples.length} ${cause}`, examples.at(-1));
}
process.exitCode = counts.accepted > 0 ? 1 : 0;
