// valvegate beside its peers.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { engines } from "./engines.js";
import { installPeers } from "./install.js";
import { interleaved, perCall } from "./timing.js";

const ROUNDS = 15;

const each = (make) => Object.fromEntries(Object.keys(engines).map((name) => [name, make(name)]));

export async function decisions(commands) {
  const peers = installPeers();
  const ready = {};
  for (const [name, start] of Object.entries(engines)) {
    ready[name] = await start(peers);
    const answers = [await ready[name]("grep -n a b | head"), await ready[name]("make all")];
    if (answers.join() !== "true,false") throw new Error(`${name} is not set up like the others`);
  }
  // Gemini's engine grows with every decision, so it gets an even sample, and only one pass a round.
  const sample = (list) => list.filter((_, index) => index % Math.ceil(list.length / 400) === 0);
  const contender = (list) => (name) =>
    name === "gemini"
      ? perCall(ready[name], sample(list), { isAsync: true, leastMs: 0 })
      : perCall(ready[name], list);
  const short = commands.filter((command) => command.length <= 80);
  return {
    "µs per decision, all commands": await interleaved(each(contender(commands)), ROUNDS),
    "µs per decision, up to 80 characters": await interleaved(each(contender(short)), ROUNDS),
  };
}

export async function startUp() {
  const [script, peers] = [fileURLToPath(new URL("first.js", import.meta.url)), installPeers()];
  const first = (name) => () =>
    Number(execFileSync(process.execPath, [script, name, peers], { encoding: "utf8" }));
  return { "ms from import to first decision": await interleaved(each(first), ROUNDS) };
}
