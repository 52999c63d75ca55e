// The sessions in tests/cases/sessions, whose README gives their format.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readFileSync, readdirSync } from "node:fs";
import { createPolicy } from "valvegate";
import { PLACES, prefixed } from "./cases.js";

const folder = new URL("../cases/sessions/", import.meta.url);

export const sessions = readdirSync(folder)
  .filter((file) => file.endsWith(".json"))
  .flatMap((file) => JSON.parse(readFileSync(new URL(file, folder), "utf8")));

/** Each step as it was sent, with the engine's answer. */
export function play({ valves, userValves, options: own, settings, input, steps }, disk) {
  const options = { ...PLACES, userValves: prefixed(userValves), ...own };
  let [session, state] = [randomUUID()];
  return steps.map((step) => {
    valves = step.valves ?? valves;
    if (step.restart) session = randomUUID();
    const event = { ...step, session, settings, state };
    for (const hook of ["hook", "prompt"]) event[hook] &&= { ...input, ...step[hook] };
    const answer = createPolicy(prefixed(valves), options)[Symbol.for("valvegate.call")](
      "session",
      event,
      disk,
    );
    state = answer.state ?? state;
    return { valves: prefixed(valves), options, event, answer };
  });
}

/** Checks an answer against a map from JSON pointers to what must be there. */
export function assertHolds(answer, expect) {
  for (const [pointer, wanted] of Object.entries(expect)) {
    const found =
      pointer
        .split("/")
        .slice(1)
        .reduce((value, name) => value?.[name], answer) ?? null;
    const text = typeof found === "string" ? found : JSON.stringify(found);
    if (typeof wanted === "string") assert.ok(text.includes(wanted), `${pointer} lacks ${wanted}: ${text}`);
    else assert.deepEqual(found, wanted, `${pointer} in ${JSON.stringify(answer)}`);
  }
}
