// A JSON Lines log, read as a stream.
import { readLogEntry, type LogEntry } from "valvegate";
import { failure, nameOf, open } from "./input.js";
import type { Progress } from "./output.js";

/** Room for the longest request with every character escaped. The rest of a longer line is dropped. */
const LONGEST_LINE = 8 << 20;

export interface LogReader {
  onEntry(entry: LogEntry, line: number): void;
  onBadLine(cause: string, line: number): void;
  /** Called after each batch of lines. */
  onBatch?(): void;
  progress: Progress;
}

function parse(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    // The parser's own message quotes the line, which may hold a token.
    if (line.length >= LONGEST_LINE) throw new Error("it is past the limit of 8 MiB for a line");
    if (line.includes("\0")) throw new Error("it holds NUL bytes, as UTF-16 does");
    if (line.includes("\r")) throw new Error("its lines end in a lone CR, and must end in LF or CRLF");
    throw new Error(
      /^[[{]$/.test(line)
        ? "a log has each JSON object on one line, with no array around them"
        : "it is not valid JSON",
    );
  }
}

export async function readLog(operands: string[], reader: LogReader): Promise<void> {
  const [path = "-"] = operands;
  if (operands.length > 1) throw new Error("give one log; to join several, pipe them from cat");
  if (operands.length === 0 && process.stdin.isTTY)
    throw new Error("give a log, as a file or on standard input");
  let [lines, entries, unfinished] = [0, 0, ""];

  function readLine(text: string): void {
    lines++;
    const line = text.trim();
    if (line === "") return;
    entries++;
    let entry: LogEntry;
    try {
      entry = readLogEntry(parse(line));
    } catch (error) {
      return reader.onBadLine((error as Error).message, lines);
    }
    reader.onEntry(entry, lines);
  }

  try {
    for await (const chunk of open(path).setEncoding("utf8") as AsyncIterable<string>) {
      const pieces = chunk.split("\n");
      pieces[0] = unfinished.length < LONGEST_LINE ? unfinished + pieces[0] : unfinished;
      unfinished = pieces.pop()!;
      for (const piece of pieces) readLine(piece);
      reader.onBatch?.();
      reader.progress.update(lines);
    }
  } catch (error) {
    throw failure(path, error);
  } finally {
    reader.progress.clear();
  }
  readLine(unfinished);
  reader.onBatch?.();
  if (entries === 0) throw new Error(`${nameOf(path)}: the log is empty`);
}
