// The package's other entries are bundled apart from the engine, and reach it through a policy.
import type { Disk, Policy } from "./types.js";

export const CALL: unique symbol = Symbol.for("valvegate.call");

/** Makes a call of `src/api`, with JSON both ways. It throws the cause of a failure. */
export function callEngine<T>(policy: Policy, name: string, body?: unknown, disk?: Disk): T {
  return Reflect.get(policy, CALL)(name, body, disk);
}
