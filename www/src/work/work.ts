// Everything on the page derives from this one value.
import { readValves, type Valves } from "valvegate";

export interface Work {
  valves: Valves;
  requests: string;
  /** Empty means the engine's default. */
  workspace: string;
  home: string;
}

/** A link or a full storage may leave the requests out. */
export type StoredWork = Omit<Work, "requests"> & { requests?: string };

/** A text box holds `\n` only, and spans must count the same way. */
export const withPlainLineEnds = (text: string): string => text.replace(/\r\n?/g, "\n");

/** Reads the JSON of format 1, which anyone may have written. Throws if it is anything else. */
export function parseWork(value: unknown): StoredWork {
  const { valves, requests, workspace = "", home = "" } = value as Record<string, unknown>;
  const isText = typeof workspace === "string" && typeof home === "string";
  if (typeof valves !== "object" || !isText || (requests !== undefined && typeof requests !== "string")) {
    throw new TypeError("this is no playground work");
  }
  const work = { valves: readValves(valves as Valves), workspace, home };
  return requests === undefined ? work : { ...work, requests: withPlainLineEnds(requests) };
}

export const completed = (work: StoredWork): Work => ({ requests: "", ...work });

export const withoutRequests = (work: Work): StoredWork => ({ ...work, requests: undefined });
