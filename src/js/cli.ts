#!/usr/bin/env node
import { printable, version } from "valvegate";
import { check } from "./cli/check.js";
import { EXIT, asksForHelp, parse, type Command } from "./cli/command.js";
import { convert } from "./cli/export.js";
import { commandHelp, overview } from "./cli/help.js";
import { hook } from "./cli/hook.js";
import { print, warn } from "./cli/output.js";
import { playground } from "./cli/playground.js";
import { replay } from "./cli/replay.js";
import { suggest } from "./cli/suggest.js";

const COMMANDS = new Map<string, Command>(
  Object.entries({ check, replay, suggest, export: convert, hook, playground }),
);

function commandNamed(name: string): Command {
  const command = COMMANDS.get(name);
  if (command) return command;
  const names = [...COMMANDS.keys()].join(", ");
  throw new Error(`unknown command "${name}"; the first argument must be one of ${names}`);
}

/** Exit code 0 also means "allowed", so help and the version only give it when nothing else was asked. */
async function show(text: string, isAlone: boolean): Promise<number> {
  await (isAlone ? print : warn)(`${text}\n`);
  return isAlone ? EXIT.ok : EXIT.usage;
}

async function main([name, ...args]: string[]): Promise<number> {
  if (name === undefined) return show(overview(COMMANDS), false);
  if (name === "-v" || name === "--version") return show(version, args.length === 0);
  if (name === "help" || asksForHelp(name)) {
    const [topic] = args;
    return show(topic ? commandHelp(topic, commandNamed(topic)) : overview(COMMANDS), args.length <= 1);
  }
  const command = commandNamed(name);
  if (args.length === 1 && asksForHelp(args[0])) return show(commandHelp(name, command), true);
  return command.run(parse(name, command, args));
}

try {
  process.exitCode = await main(process.argv.slice(2));
} catch (error) {
  process.exitCode = EXIT.usage;
  await warn(`valvegate: ${printable((error as Error).message)}\n`).catch(() => {});
}
