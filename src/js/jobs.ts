// Replaying a log and learning from one, which both take many calls.
import { CallError, type Engine } from "./engine.js";
import { REQUEST_BYTES } from "./generated/valves.js";
import { plain } from "./plain.js";
import { withEngine, type Handle } from "./runtime.js";
import type { Learner, LogReader, Replay } from "./types.js";

type Step = <T>(work: (engine: Engine, slot: number) => T) => T;

/** The engine holds one job of each kind. These are the ones that were started last. */
const jobs = new Map<string, Engine[]>();

function startJob(handle: Handle, kind: string, firstCall: string): Step {
  const job = withEngine(handle, (engine, slot) => {
    engine.call(slot, firstCall, "");
    return [engine];
  });
  jobs.set(kind, job);
  return (work) =>
    withEngine(handle, (engine, slot) => {
      if (jobs.get(kind) !== job)
        throw new CallError(`this ${kind} has ended, since another one was started`);
      if (job[0] !== engine) throw new CallError(`this ${kind} has ended, since the engine failed`);
      return work(engine, slot);
    });
}

function logReader(step: Step, name: string): LogReader {
  const read: LogReader["read"] = (chunk) => step((engine, slot) => engine.call(slot, name, chunk));
  return { read, end: () => read("\n") };
}

export function startReplay(handle: Handle): Replay {
  const step = startJob(handle, "replay", "startReplay");
  return {
    ...logReader(step, "replayLog"),
    totals: () => step((engine, slot) => engine.call(slot, "replayTotals", "")),
  };
}

export function startLearning(handle: Handle): Learner {
  const step = startJob(handle, "learner", "startLearning");
  return {
    ...logReader(step, "learnLog"),
    learn(request) {
      const body = JSON.stringify(plain(request, REQUEST_BYTES));
      step((engine, slot) => engine.call(slot, "learn", body));
    },
    finish: () => step((engine, slot) => engine.call(slot, "suggestion", "")),
  };
}
