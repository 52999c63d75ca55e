// The hook events as data, through the package's engine.
import { test } from "node:test";
import { memoryDisk } from "../support/cases.js";
import { answerHook, hookCalls } from "../support/hooks.js";
import { assertHolds } from "../support/sessions.js";

for (const call of hookCalls) {
  const { event } = call.event;
  test(`${call.why}: ${JSON.stringify(Object.values(event).slice(-2))}`, () => {
    const reply = answerHook(call, memoryDisk(call.disk));
    assertHolds(reply, call.expect);
  });
}
