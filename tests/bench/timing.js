/**
 * Runs every contender once a round. Gives each one's best round, since noise only ever adds time, and one
 * contender's garbage is often collected in the next one's turn.
 */
export async function interleaved(contenders, rounds) {
  const entries = Object.entries(contenders).map(([name, measure]) => ({ name, measure, results: [] }));
  for (let round = -1; round < rounds; round++) {
    for (const { measure, results } of entries) {
      const result = await measure();
      if (round >= 0) results.push(result);
    }
  }
  return Object.fromEntries(entries.map(({ name, results }) => [name, Math.min(...results)]));
}

/** Microseconds for each input. Each contender gets a loop of its own, so that none shares a call site. */
export function perCall(work, inputs, { isAsync = false, leastMs = 40 } = {}) {
  const body = `let kept; for (const input of inputs) kept = ${isAsync ? "await " : ""}work(input); return kept;`;
  const loop = new (isAsync ? (async () => {}).constructor : Function)("work", "inputs", body);
  return async () => {
    const start = performance.now();
    let calls = 0;
    do {
      await loop(work, inputs);
      calls += inputs.length;
    } while (performance.now() - start < leastMs);
    return ((performance.now() - start) * 1000) / calls;
  };
}

/** Milliseconds that a function takes. */
export const elapsed = (work) => () => {
  const start = performance.now();
  work();
  return performance.now() - start;
};
