import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

export const outcome = (policy, command) => policy.decide({ kind: "shell", command }).outcome;

/** Waits for what a live policy promises to notice within ten seconds. */
export async function eventually(condition) {
  for (const deadline = Date.now() + 10_000; !condition(); await sleep(10)) {
    assert.ok(Date.now() < deadline, `still false after ten seconds: ${condition}`);
  }
}
