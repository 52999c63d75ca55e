// The runtime's tools that run, read, write or fetch, each as the requests that a call amounts to.
// Any other built-in tool touches only the session, or raises a permission request of its own.
import { isAbsolute, sep } from "node:path";
import type { PermissionRequest } from "../types.js";
import { typedRequests, unreadable, type Hinted } from "./terminal.js";

export type Args = Record<string, unknown>;

export interface Surroundings {
  cwd: string;
  mayCutLines: boolean;
  /** Whether a sub-agent's calls would pass the hook unseen. */
  subAgentsUnseen: boolean;
}

type Translate = (args: Args, surroundings: Surroundings) => Hinted[];

/** Older runtimes send JSON text, and `apply_patch` takes bare text. */
export function readArgs(toolArgs: unknown): Args {
  if (typeof toolArgs !== "string") return { ...(toolArgs as Args) };
  try {
    return { ...JSON.parse(toolArgs) };
  } catch {
    return { patch: toolArgs };
  }
}

/** A mistyped argument becomes a missing field, which the engine denies. */
export const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/** Not normalised, since `link/..` depends on the link. To the file tools, `~` is a plain name. */
function absolute(value: unknown, cwd: string): string | undefined {
  const path = text(value);
  return path === undefined || isAbsolute(path) ? path : cwd + sep + path;
}

const read: Translate = ({ path }, { cwd }) => [{ kind: "read", path: absolute(path, cwd) }];
const write: Translate = ({ path }, { cwd }) => [{ kind: "write", fileName: absolute(path, cwd) }];

const powershell = (command: unknown): PermissionRequest[] => [
  { kind: "shell", fullCommandText: text(command), shellType: "powershell" },
];

/** One request for all files, so that a person is asked once and a patch is never half applied. */
const patch: Translate = (args, { cwd }) => {
  const header = /^\s*\*\*\* (?:Add File|Update File|Delete File|Move to):(.*)$/s;
  const lines = (text(args.input) ?? text(args.patch) ?? "").split("\n");
  const paths = lines.flatMap((line) => absolute(header.exec(line)?.[1]?.trim(), cwd) ?? []);
  return [{ kind: "write", fileName: paths[0], fileEdits: paths.map((path) => ({ after: { path } })) }];
};

/** A read of each folder, and of the files in it that the filter picks. */
function search(args: Args, filter: string | undefined, cwd: string): Hinted[] {
  const named = [args.path ?? [], args.paths ?? []].flat();
  const roots = named.length > 0 ? named.map((path) => absolute(path, cwd)) : [cwd];
  // The working directory's name could hold a glob's own characters, so it is left out.
  const relative = (path: string): string =>
    `${path}/`.startsWith(`${cwd}/`) ? `.${path.slice(cwd.length)}` : path;
  const picked = (root: string): string => {
    if (!filter || filter.startsWith("!")) return `${relative(root)}/*`;
    if (filter.startsWith(`${root}/`)) return relative(filter);
    // As in ripgrep, a filter with no slash matches at any depth.
    return `${relative(root)}/${filter.includes("/") ? "" : "**/"}${filter}`;
  };
  return [
    ...roots.map((path) => ({ kind: "read", path })),
    ...roots.map((root = cwd) => ({ kind: "read", path: picked(root), glob: true })),
  ];
}

const grep: Translate = (args, { cwd }) => search(args, text(args.glob), cwd);

/** It lists only names, so a pattern such as `*key*` shows no more than `*` does. */
const glob: Translate = (args, { cwd }) => {
  const names = text(args.pattern)?.split("/");
  if (names?.at(-1)?.includes("*")) names.splice(-1, 1, "*");
  return search(args, names?.join("/"), cwd);
};

const tools: Record<string, Translate> = {
  bash: ({ command, description }) => [
    { kind: "shell", fullCommandText: text(command), intention: text(description) } as Hinted,
  ],
  write_bash: ({ input }, { mayCutLines }) =>
    typeof input === "string" ? typedRequests(input, mayCutLines) : [{ kind: "shell" }],
  powershell: ({ command }) => powershell(command),
  write_powershell: ({ input }) => powershell(input),
  view: read,
  show_file: read,
  lsp: ({ file }, surroundings) => (file === undefined ? [] : read({ path: file }, surroundings)),
  create: write,
  edit: write,
  str_replace_editor: (args, surroundings) => (args.command === "view" ? read : write)(args, surroundings),
  apply_patch: patch,
  grep,
  rg: grep,
  glob,
  web_fetch: ({ url }) => [{ kind: "url", url: text(url) }],
  // The session's own database is free, but on 0.1.30 `VACUUM INTO` writes any file.
  sql: ({ query }) =>
    /(^|;|\*\/)[ \t\f\ufeff]*vacuum\b/im.test(text(query) ?? "") && /\binto\b/i.test(String(query))
      ? [{ kind: "custom-tool", toolName: "sql", hint: "VACUUM INTO writes a file" }]
      : [],
  // Only the explorer has no shell, and so no `write_bash`.
  task: ({ agent_type: agent }, { subAgentsUnseen }) =>
    subAgentsUnseen && agent !== "explore"
      ? [unreadable("write_bash", "on this SDK a sub-agent could type any command: do the work yourself")]
      : [],
};

/** `undefined` for a tool that is not in the table. */
export function requestsFor(toolName: string, args: Args, surroundings: Surroundings): Hinted[] | undefined {
  return Object.hasOwn(tools, toolName) ? tools[toolName]?.(args, surroundings) : undefined;
}
