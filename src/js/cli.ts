#!/usr/bin/env node
import { parseArgs } from "node:util";
import { printable, version } from "valvegate";
import { check } from "./cli/check.js";
import { convert } from "./cli/export.js";
import { EXIT, OPTIONS, USAGE, type Command } from "./cli/options.js";
import { playground } from "./cli/playground.js";
import { replay } from "./cli/replay.js";
import { suggest } from "./cli/suggest.js";

const COMMANDS = new Map<string, Command>(
  Object.entries({ check, replay, suggest, export: convert, playground }),
);

async function main(): Promise<number> {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  const [name, ...operands] = positionals;
  if (values.version || values.help || name === "help") {
    console.log(values.version ? version : USAGE);
    return EXIT.ok;
  }
  if (name === undefined) {
    console.error(USAGE);
    return EXIT.usage;
  }
  const command = COMMANDS.get(name);
  if (!command)
    throw new Error(`unknown command "${name}"; the commands are ${[...COMMANDS.keys()].join(", ")}`);
  return command(values, operands);
}

// A reader such as `head` may stop listening. The exit code must still be the result's.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  process.exitCode = await main();
} catch (error) {
  console.error(`valvegate: ${printable((error as Error).message)}`);
  process.exitCode = EXIT.usage;
}
