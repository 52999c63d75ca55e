import type { WriteStream } from "node:tty";
import { printable, type Outcome, type Policy, type Problem } from "valvegate";
import { callEngine } from "../call.js";

const COLOURS = { allow: 32, ask: 33, deny: 31, warning: 33, error: 31, dim: 2 } as const;

/** Waits until the text is taken, so that a slow reader does not make it pile up in memory. */
function write(stream: WriteStream, name: string, text: string): Promise<void> {
  // The callback gets the same error.
  if (stream.listenerCount("error") === 0) stream.on("error", () => {});
  return new Promise((resolve, reject) => {
    stream.write(text, (error?: NodeJS.ErrnoException | null) => {
      // A reader such as `head` may stop listening. The exit code must still be the result's.
      if (!error || error.code === "EPIPE" || error.code === "ERR_STREAM_DESTROYED") resolve();
      else reject(new Error(`${name} cannot be written: ${error.message}`));
    });
  });
}

export const print = (text: string): Promise<void> => write(process.stdout, "standard output", text);
export const warn = (text: string): Promise<void> => write(process.stderr, "standard error", text);
export const lines = (texts: string[]): string => texts.map((text) => `${text}\n`).join("");

/** Colour only on a terminal that wants it. */
export function paint(
  style: keyof typeof COLOURS,
  text: string,
  stream: WriteStream = process.stdout,
): string {
  return stream.isTTY && stream.hasColors() ? `\x1b[${COLOURS[style]}m${text}\x1b[0m` : text;
}

export const badge = (outcome: Outcome): string => paint(outcome, outcome.padEnd(5));

export const count = (number: number, noun: string): string =>
  `${String(number).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${number === 1 ? "" : "s"}`;

/** JSON.stringify leaves some control characters raw, and a terminal would act on them. */
export function json(value: unknown, indent?: number): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, null, indent).replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, escape);
}

export function describeProblem(
  { severity, valve, message, help, user }: Problem,
  stream: WriteStream,
): string {
  const where = valve === null || message.startsWith(valve) ? "" : `${printable(valve)}: `;
  return `${paint(severity, severity, stream)}: ${user ? "user valves: " : ""}${where}${message}\n  help: ${help}`;
}

/** A decision made with broken valves should not look like the intended one. Gives whether there are errors. */
export async function warnAboutErrors(policy: Policy): Promise<boolean> {
  const errors = callEngine<Problem[]>(policy, "errors");
  if (errors.length > 0) await warn(lines(errors.map((error) => describeProblem(error, process.stderr))));
  return errors.length > 0;
}

/** A line on a terminal's stderr that says how far a long run is. */
export class Progress {
  #next = Date.now() + 500;
  #isShown = false;
  #bytes = 0;

  add(bytes: number): void {
    this.#bytes += bytes;
    if (!process.stderr.isTTY || Date.now() < this.#next) return;
    process.stderr.write(`\r${(this.#bytes / 1e6).toFixed(1)} MB of the log read`);
    [this.#next, this.#isShown] = [Date.now() + 200, true];
  }

  clear(): void {
    if (this.#isShown) process.stderr.write("\r\x1b[K");
    this.#isShown = false;
  }
}
