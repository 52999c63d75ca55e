// The sessions as data, through the package's engine.
import { test } from "node:test";
import { memoryDisk } from "../support/cases.js";
import { assertHolds, play, sessions } from "../support/sessions.js";

for (const session of sessions) {
  test(session.why, () => {
    for (const { event, answer } of play(session, memoryDisk(session.disk)))
      assertHolds(answer, event.expect);
  });
}
