// Requests as people keep them: in logs, in tests and in pasted text.
import { REQUEST_BYTES } from "./generated/valves.js";
import { plain, plainRequest } from "./plain.js";
import { call, callWithObjects } from "./runtime.js";
import type { LogEntry, RequestLike, TextEntry } from "./types.js";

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
