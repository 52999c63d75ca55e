// Files and standard input, and the policy that the options describe.
import { createReadStream } from "node:fs";
import type { Readable } from "node:stream";
import { createPolicy, presets, readValves, type Policy, type Valves } from "valvegate";
import type { Options } from "./options.js";

/** More than the engine takes, so that it is the one to name its limit. */
const MOST_BYTES = 9 << 20;

let isInputTaken = false;

export const nameOf = (path: string): string => (path === "-" ? "standard input" : path);

export function open(path: string): Readable {
  if (path !== "-") return createReadStream(path, { highWaterMark: 1 << 16 });
  if (isInputTaken) throw new Error("it can be read only once, so give the other input as a file");
  isInputTaken = true;
  return process.stdin;
}

export function failure(path: string, error: unknown): Error {
  return new Error(`${nameOf(path)}: ${(error as Error).message}`, { cause: error });
}

export async function readText(path: string): Promise<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let text = "";
  try {
    for await (const chunk of open(path)) {
      text += decoder.decode(chunk, { stream: true });
      if (text.length > MOST_BYTES) return text;
    }
    return text + decoder.decode();
  } catch (error) {
    throw failure(path, error);
  }
}

async function valvesIn(path: string): Promise<Valves> {
  const text = await readText(path);
  try {
    return readValves(text);
  } catch (error) {
    throw failure(path, error);
  }
}

export async function policyFor(options: Options): Promise<Policy> {
  const { valves: file, preset, workspace, home, "user-valves": userFile } = options;
  if ((file === undefined) === (preset === undefined))
    throw new Error("give either --valves FILE or --preset NAME");
  const valves = file === undefined ? new Map(Object.entries(presets)).get(preset!) : await valvesIn(file);
  if (!valves)
    throw new Error(`unknown preset "${preset}"; the presets are ${Object.keys(presets).join(", ")}`);
  return createPolicy(valves, { workspace, home, userValves: userFile && (await valvesIn(userFile)) });
}
