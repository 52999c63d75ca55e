// valvegate beside other programs: as a hook, on a long log, and on a large folder.
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createPolicy, presets } from "valvegate";
import { disk } from "valvegate/copilot";
import { root } from "../../scripts/tools.ts";
import { scratch } from "../support/scratch.js";
import { shell } from "./corpus.js";
import { VALVES } from "./engines.js";
import { installSafeChains } from "./install.js";
import { elapsed, interleaved, interleavedFigures, timeProcess } from "./timing.js";

const { bin } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const valvegate = [process.execPath, join(root, bin.valvegate)];

export async function hook() {
  const home = scratch({ "project/src/app.ts": "", "empty.cjs": "" });
  const cwd = join(home, "project");
  const input = JSON.stringify({
    session_id: "benchmark",
    hook_event_name: "PreToolUse",
    cwd,
    tool_name: "Bash",
    tool_input: { command: "grep -n TODO src/app.ts | head -5" },
  });
  const time = (words) => timeProcess(words, { cwd, input, env: { HOME: home, CLAUDE_PROJECT_DIR: cwd } });
  const approving = (words) => () => {
    const { stdout, clock, cpu } = time(words);
    if (!stdout.includes('"allow"')) throw new Error(`${words.join(" ")} did not approve: ${stdout}`);
    return { clock, cpu };
  };
  const contenders = {
    "valvegate, coding": approving([...valvegate, "hook", "claude", "--preset", "coding"]),
    "safe-chains": approving([installSafeChains(), "hook", "claude"]),
    "an empty Node script": () => time([process.execPath, join(home, "empty.cjs")]),
  };
  const { clock, cpu } = await interleavedFigures(contenders, 25);
  return { "ms of CPU time for a hook, as a process": cpu, "ms by the clock for that process": clock };
}

/** The least that a replay could do, and quicker than `readline`. */
const PARSE_ONLY = `
  let rest = "";
  for await (const chunk of (await import("node:fs")).createReadStream(process.argv[2], "utf8")) {
    const lines = (rest + chunk).split("\\n");
    rest = lines.pop();
    for (const line of lines) JSON.parse(line);
  }`;
const PEAK_MEMORY = 'process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS / 1000));';

export async function replay(commands) {
  const cwd = scratch({
    "valves.json": JSON.stringify(VALVES),
    "parse.mjs": PARSE_ONLY,
    "peak.cjs": PEAK_MEMORY,
  });
  const line = (_, index) => `${JSON.stringify(shell(commands[index % commands.length]))}\n`;
  const tenth = Array.from({ length: 100_000 }, line).join("");
  appendFileSync(join(cwd, "short.jsonl"), tenth);
  for (let count = 0; count < 10; count++) appendFileSync(join(cwd, "long.jsonl"), tenth);
  const time = (words) => {
    const { stderr, clock, cpu } = timeProcess(words, { cwd, env: { NODE_OPTIONS: "--require ./peak.cjs" } });
    return { clock, cpu, peak: Number(/^peak (.*)/m.exec(stderr)[1]) };
  };
  const replaying = (log) => time([...valvegate, "replay", "--valves", "valves.json", log]);
  const contenders = {
    "read and JSON.parse": () => time([process.execPath, "parse.mjs", "long.jsonl"]),
    replay: () => replaying("long.jsonl"),
  };
  const { clock, cpu, peak } = await interleavedFigures(contenders, 2);
  return {
    "ms for a million lines": clock,
    "ms of CPU time for those lines": cpu,
    "MB at the peak of replay": {
      "100,000 lines": replaying("short.jsonl").peak,
      "a million lines": peak.replay,
    },
  };
}

export async function walk() {
  const file = (_, index) => [`package${index % 50}/module${index % 5000}/file${index}.ts`, ""];
  const workspace = scratch(Object.fromEntries(Array.from({ length: 100_000 }, file)));
  const policy = createPolicy(presets.coding, { workspace });
  const searching = (command) =>
    elapsed(() => {
      const { outcome, reason } = policy.decide(shell(command), { disk });
      if (outcome !== "allow") throw new Error(reason);
    });
  const contenders = {
    find() {
      const { clock, cpu } = timeProcess(["find", workspace], { stdio: ["ignore", "ignore", "pipe"] });
      return Math.min(clock, cpu);
    },
    "deciding grep -r": searching("grep -r TODO ."),
    "deciding rg": searching("rg TODO"),
  };
  return { "ms to walk 100,000 files in 5,000 folders": await interleaved(contenders, 7) };
}
