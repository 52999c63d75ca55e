// Requests as people keep them: in logs, in tests and in pasted text.
import { CallError, type Engine } from "./engine.js";
import { REQUEST_BYTES } from "./generated/valves.js";
import { plain, plainRequest } from "./plain.js";
import { call, callWithObjects, withEngine, type Handle } from "./runtime.js";
import type { Learner, LogEntry, LogReader, Replay, RequestLike, TextEntry } from "./types.js";

/** One parsed line of a log: a request, `{ "command": ... }` or a decision record. Throws if it is none of them. */
export function readLogEntry(value: unknown): LogEntry {
  return call("readLogEntry", plain(value, REQUEST_BYTES));
}

/**
 * The requests in a pasted text: commands (one a line, unless a quote or a here-document goes on), JSON
 * requests and decision records. Spans are for the text with `\n` line ends, as a text box holds it.
 */
export function readRequests(pasted: string): TextEntry[] {
  return call("readRequests", String(pasted));
}

/** The text on one line, with control characters escaped, so that it can forge no log or terminal output. */
export function printable(text: string): string {
  return callWithObjects("printable", String(text));
}

/** The request's command, path, URL or tool. The spans of its actions count from the start of this text. */
export function subjectOf(request: RequestLike): string {
  return call("subject", { request: plainRequest(request) });
}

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
