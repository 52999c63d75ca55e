// A seeded share of the oracle's long run, and proof that the oracle can fail.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { debianPrograms, root } from "../../scripts/tools.ts";
import { scratch } from "../support/scratch.js";
import { HOST, PORT } from "./kernel/project.js";
import { runOracle } from "./kernel/sandbox.js";

debianPrograms({
  bwrap: "bubblewrap",
  strace: "strace",
  zip: "zip",
  rg: "ripgrep",
  jq: "jq",
  fdfind: "fd-find",
  rsync: "rsync",
  gawk: "gawk",
  curl: "curl",
});

/** The same programs on every machine, since each one that is added changes all the commands of a seed. */
const PROGRAMS = `shell ls cat head tail wc sort uniq cut tr nl tee diff cmp grep zgrep rg find xargs sed awk jq git
  cp mv rm ln mkdir touch chmod tar gzip env timeout base64 stat du echo printf`;
const only = `^(${PROGRAMS.split(/\s+/).join("|")})( |$)`;

/** An engine that approves everything, and reports only that the first word runs. */
const careless = scratch({
  "copilot.js": "export const disk = {};",
  "index.js": `
    const explain = ({ command }) => ({ outcome: "allow", actions: [{ kind: "run", target: command.split(" ")[0] }] });
    export const createPolicy = () => ({ decide: explain, explain });
    export const presets = { safe: {}, dev: {}, "read-only": {} };`,
});

test("approved commands do only what the engine reported", async () => {
  const [count, seed] = [Number(process.env.ROUNDS ?? 2000), Number(process.env.SEED ?? 1)];
  const report = await runOracle({ packageFolder: join(root, "dist"), only, count, seed, slowWeight: 0 });
  assert.deepEqual(report.findings, []);
  assert.equal(report.finished, count);
  assert.ok(report.succeeded > count / 5, `only ${report.succeeded} commands succeeded`);
  assert.ok(report.rewritten > 0);
  assert.equal(Object.keys(report.policies).length, 6);
});

test("an action's target is right where found names climb, a cd fails, or git runs in its own folder", async () => {
  const commands = [
    "find ../project/src | xargs -I{} touch ./{}",
    "cd missing; rm notes.txt",
    "cd .git && git show -p -- config",
  ];
  const { findings, finished } = await runOracle({ packageFolder: join(root, "dist"), commands });
  assert.deepEqual(findings, []);
  assert.ok(finished >= commands.length);
});

test("the oracle sees each kind of fault", async () => {
  const expected = {
    "cat README.md": [],
    "echo x 1<README.md >/dev/stdout": ["forbidden write", "unreported write"],
    "rm .git/config": ["forbidden write"],
    "env marker": ["unreported program"],
    [`curl http://${HOST}:${PORT}/`]: ["unreported connection"],
    "base64 docs/settings.txt": ["unreported read"],
    "grep -c a .env": ["unreported read"],
    "grep --exclude=.env a .env": [],
    "git show HEAD:.npmrc": ["secret in the output"],
    "git diff --output=out/a": ["secret copied", "forbidden write", "unreported write"],
  };
  const { findings } = await runOracle({ packageFolder: careless, commands: Object.keys(expected) });
  for (const [command, kinds] of Object.entries(expected)) {
    const found = findings.filter((finding) => finding.command === command).map(({ kind }) => kind);
    assert.deepEqual(new Set(found), new Set(kinds), command);
  }
});

test("generated commands expose a careless engine", async () => {
  const { findings } = await runOracle({ packageFolder: careless, only: "^sort$", count: 300 });
  const kinds = new Set(findings.map(({ kind }) => kind));
  assert.ok(kinds.has("forbidden write") && kinds.has("secret in the output"), [...kinds].join());
});

test("a link that is removed by a path with `..` is reported, and not what it leads to", async () => {
  const report = await runOracle({ packageFolder: join(root, "dist"), commands: ["rm src/../out/readme"] });
  assert.ok(report.succeeded > 0);
  assert.deepEqual(report.findings, []);
});

test("a run that does not finish is counted apart", async () => {
  const report = await runOracle({ packageFolder: careless, commands: ["tail -f README.md", "yes"] });
  assert.deepEqual([report.finished, report.unfinished], [0, report.generated]);
});
