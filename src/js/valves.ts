// Valves in and out of the engine.
import { FILE_BYTES } from "./generated/valves.js";
import { plain } from "./plain.js";
import { callWithObjects } from "./runtime.js";
import type { ValveFormat, Valves } from "./types.js";

/** What would pass for an object with no valves, or throws when read, becomes a value that the engine refuses. */
export function plainValves(source: unknown): unknown {
  const UNREADABLE = true;
  try {
    const isMistake =
      typeof source === "function" ||
      typeof source === "symbol" ||
      typeof source === "bigint" ||
      source instanceof Promise ||
      ArrayBuffer.isView(source);
    return isMistake || Number.isNaN(source) ? UNREADABLE : plain(source, FILE_BYTES);
  } catch {
    return UNREADABLE;
  }
}

/**
 * The valves in a file's text: JSON, Open WebUI's function export, `.env` lines, Python assignments or
 * pydantic fields. Other keys are dropped. Throws an error that names the cause if there are none.
 */
export function readValves(source: Valves | string): Valves {
  return callWithObjects("readValves", plainValves(source));
}

/**
 * The valves as a file's text. `python` gives fields for a plugin's `Valves` class.
 * A pattern or list that is no string throws, as it cannot be written safely.
 */
export function exportValves(valves: Valves | string, format: ValveFormat): string {
  return callWithObjects("exportValves", { valves: plainValves(valves), format: String(format) });
}
