// One reading of a server. The engine says what the replies mean, and gives back only valves.
import { createPolicy } from "valvegate";
import type { Problem, Valves } from "../types.js";
import type { FunctionApi } from "./api.js";

export interface Snapshot {
  valves: Valves;
  userValves: Valves;
  problems: Problem[];
  /** Why the stored values in force are those of an earlier reading. */
  loss: string | null;
  wantsFunction: boolean;
  memory: unknown;
}

/** What the next reading is compared with. */
export interface History {
  memory?: unknown;
  followsFailure?: boolean;
}

let engine: object | undefined;

const follow = (reading: object): Snapshot =>
  Reflect.get((engine ??= createPolicy()), Symbol.for("valvegate.call"))("followServer", reading);

export async function takeSnapshot(
  admin: FunctionApi,
  user: FunctionApi | undefined,
  history: History,
  signal: AbortSignal,
): Promise<Snapshot> {
  const [schema, { values: stored, time }, own] = await Promise.all([
    admin.schema(signal),
    admin.stored("valves", signal),
    user?.stored("valves/user", signal),
  ]);
  const reading = { ...history, schema, stored, time, own: own?.values };
  const snapshot = follow(reading);
  return snapshot.wantsFunction ? follow({ ...reading, function: await admin.function(signal) }) : snapshot;
}
