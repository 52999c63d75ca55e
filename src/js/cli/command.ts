// What a command is, and how its arguments are read.
import { load } from "../builtins.js";

export const EXIT = { ok: 0, allow: 0, failed: 1, deny: 1, usage: 2, ask: 3 } as const;

export interface Option {
  /** What the help calls its value. A switch has none. */
  value?: string;
  help: string;
}

export interface Arguments {
  /** The options that take a value. */
  values: Partial<Record<string, string>>;
  switches: Set<string>;
  operands: string[];
}

export interface Command {
  summary: string;
  /** How it is called, after its name. */
  usage: string[];
  details: string;
  options: Record<string, Option>;
  /** The operands are a shell command's words, which may look like options. */
  takesCommand?: boolean;
  /** Gives the exit code. Whatever it throws is a usage error. */
  run(args: Arguments): Promise<number>;
}

export const JSON_OPTION: Record<string, Option> = { json: { help: "Print JSON" } };

export const QUOTE_THE_COMMAND = "give the command as one argument, in quotes";

export const asksForHelp = (word: string | undefined): boolean => word === "-h" || word === "--help";

function tokenize({ options }: Command, args: string[]) {
  const { parseArgs }: typeof import("node:util") = load("node:util");
  const types = Object.entries(options).map(
    ([name, { value }]) => [name, { type: value ? "string" : "boolean" }] as const,
  );
  return parseArgs({ args, options: Object.fromEntries(types), strict: false, tokens: true }).tokens;
}

function checkValue(name: string, option: Option, value: string | undefined, isInline?: boolean): void {
  if (!option.value && value !== undefined) throw new Error(`--${name} takes no value`);
  if (option.value && (!value || (!isInline && value.startsWith("--"))))
    throw new Error(`--${name} needs a value, as in --${name} ${option.value}`);
}

export function parse(name: string, command: Command, args: string[]): Arguments {
  const { values, switches, operands }: Arguments = { values: {}, switches: new Set(), operands: [] };
  let hasLateOption = false;
  for (const token of tokenize(command, args)) {
    if (token.kind === "positional") operands.push(token.value);
    if (token.kind !== "option") continue;
    hasLateOption ||= operands.length > 0;
    const option = Object.hasOwn(command.options, token.name) ? command.options[token.name] : undefined;
    if (!option) {
      const help = command.takesCommand && hasLateOption ? QUOTE_THE_COMMAND : `see valvegate ${name} --help`;
      const fault = asksForHelp(token.rawName) ? "takes no other arguments" : `is not an option of ${name}`;
      throw new Error(`${token.rawName} ${fault}; ${help}`);
    }
    checkValue(token.name, option, token.value, token.inlineValue);
    if (token.name in values) throw new Error(`--${token.name} is given twice`);
    if (option.value) values[token.name] = token.value;
    else switches.add(token.name);
  }
  // In `check gh pr list --json`, the option may be the command's own.
  if (command.takesCommand && hasLateOption && operands.length > 1) throw new Error(QUOTE_THE_COMMAND);
  if (command.takesCommand && operands.length === 0 && args.at(-1) === "--")
    throw new Error("the command is empty");
  return { values, switches, operands };
}
