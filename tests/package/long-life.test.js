import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Worker } from "node:worker_threads";
import { createPolicy, presets } from "valvegate";

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");
const shell = (fullCommandText) => ({ kind: "shell", fullCommandText });

/** Megabytes of heap and wasm memory that the work adds once it is warm. No finaliser gets a turn to run. */
function growth(t, count, work) {
  const after = (from, to) => {
    for (let index = from; index < to; index++) work(index);
    collect();
    const { heapUsed, external } = process.memoryUsage();
    return (heapUsed + external) / 1e6;
  };
  const warm = after(0, count / 10);
  const added = after(count / 10, count + count / 10) - warm;
  t.diagnostic(`${added.toFixed(2)} MB`);
  return added;
}

test("memory stays flat over two million decisions", (t) => {
  const policy = createPolicy(presets.dev);
  const decide = (index) =>
    policy[index % 16 ? "decide" : "explain"](
      shell(`a=${index}; cat f$a | ${index % 2 ? "grep" : "tool"} ${index}`),
    );
  assert.ok(growth(t, 2e6, decide) < 2);
});

test("memory stays flat over 5,000 policies, and an old one still works", (t) => {
  const first = createPolicy(presets.safe);
  const create = (index) => {
    const policy = createPolicy({
      PERMISSIONS_SHELL_ALLOW_PATTERN: `^tool${index} \\w{1,50}$`,
      PERMISSIONS_DENY_PATHS: `d${index}/`,
    });
    assert.equal(policy.decide(shell(`tool${index} a`)).outcome, "allow");
  };
  assert.ok(growth(t, 5000, create) < 2);
  assert.deepEqual(
    ["ls", "tool4999 a"].map((command) => first.decide(shell(command)).outcome),
    ["allow", "deny"],
  );
});

test("worker threads decide side by side", async () => {
  const source = `
    const { parentPort, workerData } = require("node:worker_threads");
    const policy = require("valvegate").createPolicy({ PERMISSIONS_SHELL_ALLOW_PATTERN: "^tool" + workerData });
    const allows = (index) => policy.decide({ kind: "shell", command: "tool" + (index % 4) }).outcome === "allow";
    parentPort.postMessage(Array.from({ length: 40000 }, (_, index) => allows(index) === (index % 4 === workerData)).every(Boolean));`;
  const answers = [0, 1, 2, 3].map((workerData) =>
    once(new Worker(source, { eval: true, workerData }), "message"),
  );
  assert.deepEqual((await Promise.all(answers)).flat(), [true, true, true, true]);
});
