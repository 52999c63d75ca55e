// The public types. Those of the engine's answers are generated from the Rust, in `wire.ts`.
import type {
  Decision,
  Explanation,
  Finding,
  Fix,
  LogEntry,
  Problem,
  Suggestion,
  Surroundings,
  Totals,
  ValveName,
  Valves,
} from "./wire.js";

export type {
  Action,
  Decision,
  Explanation,
  Finding,
  Fix,
  LogEntry,
  Outcome,
  Problem,
  Rewrite,
  ShellState,
  Span,
  Suggestion,
  TextEntry,
  Totals,
  ValveName,
  Valves,
} from "./wire.js";

/** A Copilot permission request. Fields not listed here are hints, and grant nothing. */
export interface PermissionRequest {
  kind: string;
  /** `shell`: the command. `command` is read when this is missing. */
  fullCommandText?: string;
  command?: string;
  /** `shell`: anything but bash cannot be read. */
  shellType?: string;
  /** `read` */
  path?: string;
  /** `read`: a search tool's call, with globs as for `rg --glob`. `path` is then its first root. */
  search?: { roots: readonly string[]; globs?: readonly string[]; namesOnly?: boolean };
  /** `write` */
  fileName?: string;
  fileEdits?: readonly unknown[];
  /** `read` and `write`: where the runtime found that the path leads. It is judged too. */
  resolvedPath?: string;
  /** `url` */
  url?: string;
  redirectedFrom?: string;
  /** `mcp` */
  serverName?: string;
  toolName?: string;
  /** `extension-env-access` */
  environmentVariables?: readonly string[];
  /** Either of these turns an approval into a question for a person. */
  managedApprovalRequired?: boolean;
  requestSandboxBypass?: boolean;
}

/** Anything may be passed: what is no request is denied with the cause. */
export type RequestLike = PermissionRequest | Record<string, unknown>;

/** `other` is a device, socket or pipe. `unknown` means that the process may not look. */
export type FileKind = "missing" | "file" | "directory" | "link" | "other" | "unknown";

/** The file system. Paths are absolute, and only `list` and `read` follow a link at the path's end. */
export interface Disk {
  /** A path under a file is `missing`. */
  kind(path: string): FileKind;
  linkTarget(path: string): string | undefined;
  /** Calls `visit` for each entry but `.` and `..`. False if the folder cannot be read. */
  list(path: string, visit: (name: string, kind: FileKind) => void): boolean;
  /** A regular file's bytes, unless it is unreadable or longer than `limit`. */
  read(path: string, limit: number): Uint8Array | undefined;
}

export interface Context extends Surroundings {
  /** Lets the engine follow links and look into folders. */
  disk?: Disk;
}

/** Takes a JSON Lines log in chunks, which may end anywhere. */
export interface LogReader {
  /** Gives the findings of the lines that this chunk finishes. */
  read(chunk: Uint8Array | string): Finding[];
  /** Reads a last line that has no line break. */
  end(): Finding[];
}

export interface Replay extends LogReader {
  totals(): Totals;
}

export interface Learner extends LogReader {
  learn(request: RequestLike | LogEntry): void;
  finish(): Suggestion;
}

export interface PolicyOptions {
  /** What relative paths and globs start from. Default: the working directory. */
  workspace?: string;
  /** What `~` means. Default: the home directory. */
  home?: string;
  /** A user's own valves, which can only tighten. */
  userValves?: Valves | string | null;
  /** The file or files that the valves came from. They are protected from writes. */
  valvesFile?: string | readonly string[];
}

export interface Policy {
  /** Never throws. */
  decide(request: RequestLike, context?: Context): Decision;
  /** The same decision, with every action. Never throws. */
  explain(request: RequestLike, context?: Context): Explanation;
  /** The narrowest change to the valves that allows a request, or `null` if none is safe to offer. */
  fixFor(request: RequestLike, context?: Context): Fix | null;
  /** Valves that would have approved the routine work among these requests or log entries. */
  suggest(requests: Iterable<RequestLike | LogEntry>): Suggestion;
  /** The same, for requests that arrive one by one. Starting a learner ends the one before. */
  learner(): Learner;
  /** Decides a log again. Starting a replay ends the one before. */
  replay(): Replay;
  readonly problems: Problem[];
  /** The valves as they were read, without keys that lack the prefix. */
  readonly valves: Valves;
}

/** A row of the engine's table of valves. */
export interface ValveInfo {
  name: ValveName;
  /** `patterns` hold one a line; `globs` and `hosts` split on commas too. */
  type: "switch" | "patterns" | "globs" | "hosts";
  default: boolean | string;
  group: string;
  description: string;
  example: string;
}

export type ValveFormat = "json" | "env" | "python";

/** What `onDecision` gets, and what a decision log holds on each line. */
export interface DecisionRecord {
  /** ISO 8601. */
  time: string;
  request: PermissionRequest;
  decision: Decision;
  /** Whose agent made the request, on a server with several users. */
  user?: string;
}

/** `legacy` is the SDK up to 0.2.2, `current` the SDK from 0.3.0. */
export type Dialect = "legacy" | "current";

/** A function as Open WebUI imports it. */
export interface OpenWebUIFunction {
  id: string;
  name: string;
  meta: { description: string };
  /** The Python source. */
  content: string;
}
