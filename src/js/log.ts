// Requests as people keep them: in logs, in tests and in pasted text.
import { withEngine } from "./runtime.js";
import type { LogEntry, Outcome, RequestLike, TextEntry } from "./types.js";

type Loose = Record<string, unknown>;

const isObject = (value: unknown): value is Loose =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function outcome(value: unknown, field: string): Outcome {
  const word = typeof value === "string" ? value.trim().toLowerCase() : value;
  if (word === "allow" || word === "ask" || word === "deny") return word;
  throw new Error(`\`${field}\` must be "allow", "ask" or "deny"`);
}

function requestIn(value: Loose): RequestLike {
  if (value.kind !== undefined) return value;
  const command = value.fullCommandText ?? value.command;
  if (typeof command === "string") return { kind: "shell", fullCommandText: command };
  throw new Error("it has no `kind`, `command` or `request`");
}

/** One line of a log: a request, `{ "command": ... }` or a decision record. Throws if it is none of them. */
export function readLogEntry(value: unknown): LogEntry {
  if (!isObject(value)) throw new Error("it is not a JSON object");
  const { request, decision, expect } = value;
  const isRecorded = isObject(decision) && request !== undefined;
  // A record keeps its request as it was, even a malformed one.
  const entry: LogEntry = {
    request: isRecorded ? (request as RequestLike) : requestIn(isObject(request) ? request : value),
  };
  if (isObject(decision)) entry.recorded = outcome(decision.outcome, "decision.outcome");
  if (expect !== undefined && expect !== null) entry.expect = outcome(expect, "expect");
  if (typeof value.cwd === "string") entry.cwd = value.cwd;
  if (typeof value.answer === "boolean") entry.answer = value.answer;
  return entry;
}

function jsonEntries(json: string): (LogEntry | { error: string })[] {
  try {
    return [JSON.parse(json)].flat().map(readLogEntry);
  } catch (error) {
    return [{ error: error instanceof SyntaxError ? "it is not valid JSON" : (error as Error).message }];
  }
}

/**
 * The requests in a pasted text: commands (one a line, unless a quote or a here-document goes on), JSON
 * requests and decision records. Spans are for the text with `\n` line ends, as a text box holds it.
 */
export function readRequests(pasted: string): TextEntry[] {
  const text = pasted.replace(/\r\n?/g, "\n");
  const pieces = withEngine(({ wasm }) => wasm.split(text));
  const entries: TextEntry[] = [];
  for (let at = 0; at < pieces.length; at += 4) {
    const span = { start: pieces[at]!, end: pieces[at + 1]! };
    const line = pieces[at + 2]!;
    const piece = text.slice(span.start, span.end);
    if (!pieces[at + 3]) entries.push({ line, span, request: { kind: "shell", fullCommandText: piece } });
    else for (const entry of jsonEntries(piece)) entries.push({ line, span, ...entry });
  }
  return entries;
}

/** The text on one line, with control characters escaped, so that it can forge no log or terminal output. */
export function printable(text: string): string {
  return withEngine(({ wasm }) => wasm.printable(String(text)));
}
