// The sessions as data, through the package's engine.
import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryDisk } from "../support/cases.js";
import { play, sessions } from "../support/sessions.js";

for (const session of sessions) {
  test(session.why, () => {
    for (const { event, answer } of play(session, memoryDisk(session.disk))) {
      for (const [pointer, wanted] of Object.entries(event.expect)) {
        const found =
          pointer
            .split("/")
            .slice(1)
            .reduce((value, name) => value?.[name], answer) ?? null;
        const text = typeof found === "string" ? found : JSON.stringify(found);
        if (typeof wanted === "string")
          assert.ok(text.includes(wanted), `${pointer} lacks ${wanted}: ${text}`);
        else assert.deepEqual(found, wanted, `${pointer} in ${JSON.stringify(answer)}`);
      }
    }
  });
}
