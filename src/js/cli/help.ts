import type { Command } from "./command.js";

const EXIT_CODES = "Exit codes: 0 allowed or passed, 1 denied or failed, 2 usage or unreadable input, 3 ask.";

function columns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([first]) => first.length));
  return rows.map(([first, second]) => `  ${first.padEnd(width)}  ${second}`).join("\n");
}

export function overview(commands: Map<string, Command>): string {
  return [
    "Usage: valvegate COMMAND [OPTIONS]",
    `Commands:\n${columns([...commands].map(([name, { summary }]) => [name, summary]))}`,
    "valvegate COMMAND --help shows a command's options, and valvegate --version shows the version.",
    EXIT_CODES,
  ].join("\n\n");
}

export function commandHelp(name: string, { usage, details, options }: Command): string {
  const rows = Object.entries(options).map(([option, { value = "", help }]): [string, string] => [
    `--${option} ${value}`.trimEnd(),
    help,
  ]);
  return [
    `Usage: ${usage.map((form) => `valvegate ${name} ${form}`).join("\n       ")}`,
    details,
    `Options:\n${columns(rows)}`,
    EXIT_CODES,
  ].join("\n\n");
}
