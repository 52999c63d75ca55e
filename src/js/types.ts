import type { ValveName, ValveValues } from "./generated/valves.js";

export type { ValveName };

export type Outcome = "allow" | "ask" | "deny";

/** Valves by name. `null` means the default. Keys without the `PERMISSIONS_` prefix are ignored. */
export type Valves = ValveValues & { [other: string]: unknown };

/** A range of UTF-16 code units, ready for `text.slice(start, end)`. */
export interface Span {
  start: number;
  end: number;
}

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

export interface Decision {
  outcome: Outcome;
  /** One plain line, free of control characters. */
  reason: string;
  /** The valve that decided, or `null` when none did, as with a malformed request. */
  valve: ValveName | null;
}

/** One thing that a request would do, with its own decision. */
export interface Action extends Decision {
  kind: "run" | "read" | "write" | "fetch" | "tool" | "other";
  /** The command, path, URL or tool, on one line and shortened when long. */
  text: string;
  /** Its place in the request's text: the command, path, URL or tool name. */
  span: Span;
  /** The pattern line, glob or host entry that matched. */
  pattern: string | null;
}

/** What a shell that lives on between calls may remember. */
export interface ShellState {
  /** The directories that it may be in. Empty when that is not known. */
  directories: string[];
  /** The variables that earlier commands set. */
  variables: string[];
}

export interface Explanation extends Decision {
  actions: Action[];
  /** What the documented Python handler answers. */
  documentedHandler: "allow" | "deny";
  /** The shell's state after this request. Present when the context had a `shell`. */
  shell?: ShellState;
}

/** The file system, for a caller that wants symbolic links followed. Paths are absolute. */
export interface Disk {
  /** Where a path really leads. It may hold `..`, and may not exist yet. */
  resolve(path: string): string;
  isDirectory(path: string): boolean;
}

/** What the caller knows about one request's surroundings. */
export interface Context {
  /** Where relative paths start. It is also the workspace of a policy that was given none. */
  cwd?: string;
  disk?: Disk;
  /** For a shell that keeps its state. Start with `{ directories: [cwd], variables: [] }`. */
  shell?: ShellState;
}

/** A change to the valves. */
export interface Fix {
  title: string;
  /** The whole new value of each valve that changes. `null` removes the key. */
  valves: Valves;
}

export interface Problem {
  severity: "error" | "warning";
  /** The key as it was given, upper-cased, or `null` for a problem with the whole text. */
  valve: string | null;
  message: string;
  help: string;
  /** The place in that valve's value. */
  span: Span;
  fix: Fix | null;
  /** True when the problem is in the user's own valves. */
  user: boolean;
}

export interface Suggestion {
  /** The policy's valves with the additions. */
  valves: Valves;
  added: { valve: ValveName; line: string; count: number }[];
  leftOut: { why: string; example: string; count: number }[];
}

export interface Learner {
  learn(request: RequestLike): void;
  finish(): Suggestion;
}

export interface PolicyOptions {
  /** What relative paths and globs start from. Default: the working directory. */
  workspace?: string;
  /** What `~` means. Default: the home directory. */
  home?: string;
  /** A user's own valves, which can only tighten. */
  userValves?: Valves | string | null;
}

export interface Policy {
  /** Never throws. */
  decide(request: RequestLike, context?: Context): Decision;
  /** The same decision, with every action. Never throws. */
  explain(request: RequestLike, context?: Context): Explanation;
  /** The narrowest change to the valves that allows a request, or `null` if none is safe to offer. */
  fixFor(request: RequestLike): Fix | null;
  /** Valves that would have approved the routine work among these requests. */
  suggest(requests: Iterable<RequestLike>): Suggestion;
  /** The same, for requests that arrive one by one. Starting a learner ends the one before. */
  learner(): Learner;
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
}

/** A request from a log or from pasted text. */
export interface LogEntry {
  request: RequestLike;
  /** The outcome that a decision record holds. */
  recorded?: Outcome;
  /** The outcome that the line demands. */
  expect?: Outcome;
  /** From a record: the session's directory, and what a person answered. */
  cwd?: string;
  answer?: boolean;
}

/** One request of a pasted text, or why that part is no request. Lines count from 1. */
export type TextEntry = { line: number; span: Span } & (LogEntry | { error: string });

/** `legacy` is the SDK up to 0.2.2, `current` the SDK from 0.3.0. */
export type Dialect = "legacy" | "current";
