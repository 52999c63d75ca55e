import type { parseArgs } from "node:util";

export const OPTIONS = {
  valves: { type: "string" },
  preset: { type: "string" },
  "user-valves": { type: "string" },
  workspace: { type: "string" },
  home: { type: "string" },
  format: { type: "string" },
  port: { type: "string" },
  json: { type: "boolean" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "v" },
} as const;

export type Options = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>["values"];

/** Gives the exit code. Whatever it throws is a usage error. */
export type Command = (options: Options, operands: string[]) => Promise<number>;

export const EXIT = { ok: 0, allow: 0, failed: 1, deny: 1, usage: 2, ask: 3 } as const;

export const USAGE = `Usage: valvegate COMMAND [OPTIONS]

Commands:
  check --valves FILE 'COMMAND'  Decide a shell command or a JSON request, and say why
  check --valves FILE            Lint the valves
  replay --valves FILE LOG       Decide each line of a JSON Lines log, and list what changed or failed
  suggest --valves FILE LOG      Print valves that would have approved the log's routine work
  export --valves FILE           Print the valves in another format
  playground                     Serve the playground on this machine

Options:
  --valves FILE       JSON, an Open WebUI export, .env lines or Python
  --preset NAME       In place of --valves: safe, dev, read-only or trusted
  --user-valves FILE  A user's own valves, which can only tighten
  --workspace DIR     Where relative paths start (default: here)
  --home DIR          What ~ means (default: your home)
  --format FORMAT     For export: json (default), env or python
  --port PORT         For playground (default: 7483, or a free one)
  --json              Print JSON
  -h, --help          Show this help
  -v, --version       Show the version

A FILE, COMMAND or LOG of - is standard input, and so is a missing LOG.
Exit codes: 0 allowed or passed, 1 denied or failed, 2 usage or unreadable input, 3 ask.`;
