// Valves in and out of the engine.
import { FILE_BYTES, VALVE_BYTES } from "./generated/valves.js";
import { withEngine } from "./runtime.js";
import type { ValveFormat, Valves } from "./types.js";

/** Data that the engine can take. Just enough of a huge string is kept to be refused for its size. */
function plain(value: unknown, isNested = false): unknown {
  if (typeof value === "string") return value.slice(0, VALVE_BYTES + 1).toWellFormed();
  if (value === undefined || value === null) return null;
  if (typeof value === "boolean" || Number.isFinite(value)) return value;
  return Array.isArray(value) && !isNested && value.length < 10_000
    ? Array.from(value, (item) => plain(item, true))
    : {};
}

/** The valves, or a string that says why they cannot be read. */
export function tryToRead(source: unknown): Valves | string {
  try {
    if (typeof source === "string")
      return withEngine(({ wasm }) => wasm.readValves(source.slice(0, FILE_BYTES + 1)));
    if (
      typeof source !== "object" ||
      Array.isArray(source) ||
      source instanceof Promise ||
      ArrayBuffer.isView(source)
    ) {
      return "the valves must be an object, or the text of a valves file";
    }
    const entries = source instanceof Map ? [...source] : Object.entries(source ?? {});
    const object = Object.fromEntries(
      entries.map(([key, value]) => [String(key).toWellFormed(), plain(value)]),
    );
    return withEngine(({ wasm }) => wasm.pickValves(JSON.stringify(object)));
  } catch {
    return "reading the valves threw an error";
  }
}

/**
 * The valves in a file's text: JSON, Open WebUI's function export, `.env` lines, Python assignments or
 * pydantic fields. Other keys are dropped. Throws an error that names the cause if there are none.
 */
export function readValves(source: Valves | string): Valves {
  const valves = tryToRead(source);
  if (typeof valves === "string") throw new Error(valves);
  return valves;
}

/**
 * The valves as a file's text. `python` gives fields for a plugin's `Valves` class.
 * Misspelt names are left out, and a pattern or list that is no string throws, as it cannot be written safely.
 */
export function exportValves(valves: Valves | string, format: ValveFormat): string {
  const read = readValves(valves);
  return withEngine(({ wasm }) => wasm.exportValves(JSON.stringify(read), String(format)));
}
