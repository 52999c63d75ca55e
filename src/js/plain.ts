// A caller's value as data that the engine can take, whatever it holds.
import { CallError } from "./engine.js";

/** The engine reads nothing deeper than a path in a log entry's `request.fileEdits`. */
const DEPTH = 6;
const MOST_VALUES = 65_536;

/** Inherited fields count too, such as a class's getters, but not its methods or what every object has. */
function fieldNames(object: Record<string, unknown>): string[] {
  const own = Object.getOwnPropertyNames(object).filter((name) => name !== "__proto__");
  const parent = Object.getPrototypeOf(object);
  if (parent === null || Object.getPrototypeOf(parent) === null) return own;
  return [...own, ...fieldNames(parent).filter((name) => typeof object[name] !== "function")];
}

/**
 * A copy that JSON could hold. Anything else becomes `{}`, which no field takes, and so does what lies too deep.
 * Just enough of a string longer than `limit` is kept to be refused for its size.
 */
export function plain(whole: unknown, limit: number): unknown {
  let values = 0;

  function copy(value: unknown, depth: number): unknown {
    if (++values > MOST_VALUES) throw new CallError("it is past the limit of 65,536 values");
    if (typeof value === "string") return value.length > limit ? value.slice(0, limit + 1) : value;
    if (value === undefined || value === null) return null;
    if (typeof value === "boolean" || Number.isFinite(value)) return value;
    if (typeof value !== "object" || depth === DEPTH || ArrayBuffer.isView(value)) return {};
    if (Array.isArray(value)) return Array.from(value, (item) => copy(item, depth + 1));
    const object: Record<string, unknown> = {};
    const fields = (value instanceof Map ? Object.fromEntries(value) : value) as Record<string, unknown>;
    for (const key of fieldNames(fields)) object[key] = copy(fields[key], depth + 1);
    return object;
  }

  return copy(whole, 0);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
