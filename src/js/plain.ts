// A caller's value as data that the engine can take, whatever it holds.
import { CallError } from "./engine.js";
import { REQUEST_BYTES, REQUEST_FIELDS } from "./generated/valves.js";

/** The engine reads nothing deeper than a path in a log entry's `request.fileEdits`. */
const DEPTH = 6;
const MOST_VALUES = 65_536;

/** Inherited fields count too, such as a class's getters, but not its methods or what every object has. */
function fieldNames(object: Record<string, unknown>): string[] {
  const own = Object.getOwnPropertyNames(object);
  const parent = Object.getPrototypeOf(object);
  if (parent === Object.prototype || parent === null || Object.getPrototypeOf(parent) === null) return own;
  return [...own, ...fieldNames(parent).filter((name) => typeof object[name] !== "function")];
}

/**
 * A copy that JSON could hold. Anything else becomes `{}`, which no field takes, and so does what lies too deep.
 * Just enough of a string longer than `limit` is kept to be refused for its size.
 */
export function plain(value: unknown, limit: number, depth = 0, copied = { values: 0 }): unknown {
  if (++copied.values > MOST_VALUES) throw new CallError("it is past the limit of 65,536 values");
  if (typeof value === "string") return value.length > limit ? value.slice(0, limit + 1) : value;
  if (value === undefined || value === null) return null;
  if (typeof value === "boolean" || Number.isFinite(value)) return value;
  if (typeof value !== "object" || depth === DEPTH || ArrayBuffer.isView(value)) return {};
  if (Array.isArray(value)) return Array.from(value, (item) => plain(item, limit, depth + 1, copied));
  const fields = (value instanceof Map ? Object.fromEntries(value) : value) as Record<string, unknown>;
  const copy: Record<string, unknown> = {};
  for (const name of fieldNames(fields))
    if (name !== "__proto__") copy[name] = plain(fields[name], limit, depth + 1, copied);
  return copy;
}

/** The fields of a request that the engine reads. */
export function plainRequest(request: unknown): unknown {
  const copy: Record<string, unknown> = {};
  if (!isObject(request)) return copy;
  for (const name of fieldNames(request))
    if (REQUEST_FIELDS.has(name)) copy[name] = plain(request[name], REQUEST_BYTES);
  return copy;
}

/** The command of a shell request in which the engine would read nothing else. */
export function bareCommand(request: unknown): unknown {
  if (!isObject(request) || request.kind !== "shell") return undefined;
  let fields = 0;
  for (const name of fieldNames(request)) if (REQUEST_FIELDS.has(name)) fields++;
  return fields === 2 ? (request.fullCommandText ?? request.command) : undefined;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
