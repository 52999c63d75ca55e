// Passes a log to the engine chunk by chunk, so that memory stays flat.
import type { Finding, LogReader } from "valvegate";
import { failure, open } from "./input.js";
import { Progress } from "./output.js";

const SPACE = 0x20;

function logPath(operands: string[]): string {
  if (operands.length > 1) throw new Error("give one log; to join several, pipe them from cat");
  if (operands.length === 0 && process.stdin.isTTY)
    throw new Error("give a log, as a file or on standard input");
  return operands[0] ?? "-";
}

/** Gives the findings in batches. The next chunk is read only when the caller has taken the last batch. */
export async function* readLog(operands: string[], reader: LogReader): AsyncGenerator<Finding[]> {
  const [path, progress] = [logPath(operands), new Progress()];
  let isEmpty = true;
  try {
    for await (const chunk of open(path) as AsyncIterable<Buffer>) {
      isEmpty &&= chunk.every((byte) => byte <= SPACE);
      const findings = reader.read(chunk);
      if (findings.length > 0) {
        progress.clear();
        yield findings;
      }
      progress.add(chunk.length);
    }
    if (isEmpty) throw new Error("the log is empty");
    progress.clear();
    yield reader.end();
  } catch (error) {
    progress.clear();
    throw failure(path, error);
  }
}
