// Noise only ever adds time, so contenders take short turns and each one's best turn counts.
import { spawnSync } from "node:child_process";

/** So few inputs are timed at once that some turns run undisturbed, even on a busy machine. */
const SLICE = 100;

/** Runs every contender once a round, after one round to warm up. Gives each one's results. */
async function takeTurns(contenders, rounds) {
  const results = mapValues(contenders, () => []);
  for (let round = -1; round < rounds; round++) {
    for (const [name, measure] of Object.entries(contenders)) {
      const result = await measure();
      if (round >= 0) results[name].push(result);
    }
  }
  return results;
}

export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)]));

/** A measure gives a number, or one for each slice of its inputs. The best of each slice are added up. */
export async function interleaved(contenders, rounds) {
  return mapValues(await takeTurns(contenders, rounds), (results) => {
    const turns = results.map((result) => [result].flat());
    return turns[0].reduce((sum, _, slice) => sum + Math.min(...turns.map((turn) => turn[slice])), 0);
  });
}

/** The same for measures that give several named figures. The result has a table for each name. */
export async function interleavedFigures(contenders, rounds) {
  const results = await takeTurns(contenders, rounds);
  const best = (figure) => mapValues(results, (turns) => Math.min(...turns.map((turn) => turn[figure])));
  return mapValues(Object.values(results)[0][0], (_, figure) => best(figure));
}

/**
 * Milliseconds for work that never waits. The clock also counts other programs, and the CPU time also counts
 * V8's helper threads, so the lesser of the two is closer.
 */
export const elapsed = (work) => async () => {
  const [usage, start] = [process.cpuUsage(), performance.now()];
  await work();
  const [clock, { user, system }] = [performance.now() - start, process.cpuUsage(usage)];
  return Math.min(clock, (user + system) / 1000);
};

export const slices = (inputs) =>
  Array.from({ length: Math.ceil(inputs.length / SLICE) }, (_, index) =>
    inputs.slice(index * SLICE, (index + 1) * SLICE),
  );

/** Microseconds for each input. Each contender gets a loop of its own, so that none shares a call site. */
export function perCall(work, inputs, { isAsync = false } = {}) {
  const body = `let kept; for (const input of inputs) kept = ${isAsync ? "await " : ""}work(input); return kept;`;
  const loop = new (isAsync ? (async () => {}).constructor : Function)("work", "inputs", body);
  const turns = slices(inputs).map((slice) => elapsed(() => loop(work, slice)));
  return async () => {
    const shares = [];
    for (const turn of turns) shares.push(((await turn()) * 1000) / inputs.length);
    return shares;
  };
}

/** Runs a program to its end, with no variable that slows Node's start. Gives its output and milliseconds. */
export function timeProcess(words, { env, ...options } = {}) {
  const script = 'TIMEFORMAT="%3R %3U %3S"; time "$@"';
  const { status, stdout, stderr } = spawnSync("bash", ["-c", script, "bash", ...words], {
    ...options,
    env: { PATH: process.env.PATH, ...env },
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(`${words.join(" ")} failed: ${stderr}`);
  const [clock, user, system] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
  return { stdout, stderr, clock: 1000 * clock, cpu: 1000 * (user + system) };
}
