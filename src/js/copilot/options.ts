// A mistake in the guard's options could leave a protection off, so each is an error.
import { printable } from "valvegate";
import type { GuardOptions } from "./types.js";

type Check = [wanted: string, isRight: (value: unknown) => boolean];

const isNames = (value: unknown): boolean =>
  Array.isArray(value) && value.every((name) => typeof name === "string");
const isRecord = (value: unknown): boolean => typeof value === "object" && !Array.isArray(value);

const CALLBACK: Check = ["a function", (value) => typeof value === "function"];
const SWITCH: Check = ["true or false", (value) => typeof value === "boolean"];
const CHECKS: Record<keyof GuardOptions, Check> = {
  onAsk: CALLBACK,
  onDecision: CALLBACK,
  hooks: ["an object", isRecord],
  mcpServers: ["a list of names or an object", (value) => isNames(value) || isRecord(value)],
  skillDirectories: ["a list of paths", isNames],
  sandbox: SWITCH,
  enforce: SWITCH,
  allowSubAgents: SWITCH,
  dialect: ['"legacy" or "current"', (value) => value === "legacy" || value === "current"],
};

export function checkOptions(options: GuardOptions): void {
  if (!options || !isRecord(options)) throw new TypeError("the options of guard must be an object");
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(CHECKS, name)) {
      const known = Object.keys(CHECKS).join(", ");
      throw new TypeError(`\`${printable(name)}\` is not an option of guard; the options are ${known}`);
    }
    const [wanted, isRight] = CHECKS[name as keyof GuardOptions];
    if (value !== undefined && value !== null && !isRight(value)) {
      throw new TypeError(`the option \`${name}\` must be ${wanted}`);
    }
  }
  if (options.sandbox && options.enforce === false) {
    throw new TypeError("a sandbox refuses things, so `sandbox: true` cannot go with `enforce: false`");
  }
}
