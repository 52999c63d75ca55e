// Calls that the hook let pass. The runtime then asks about most of them again, in its own words, and
// an older one with nothing but their content to tell which call it means.
import { resolve } from "node:path";
import type { Context, PermissionRequest } from "../types.js";
import type { Origin } from "./types.js";

const maxCalls = 64;

export interface Call {
  id?: string;
  origin: Origin;
  context: Context;
  /** What the hook judged. The first stands for the whole call. */
  requests: PermissionRequest[];
  /** The command as the runtime was given it. */
  command?: string;
  /** What a person said to it. */
  answer?: boolean;
}

interface FileEdit {
  before?: { path?: string };
  after?: { path?: string };
}

/** What a request is about, in words that the hook and the runtime share. */
function subjects(request: PermissionRequest, cwd = ""): string[] {
  const { kind, path, fileName, url, toolName, fileEdits } = request;
  if (kind === "url") return [`url ${url}`];
  if (kind === "mcp" || kind === "custom-tool") return [`tool ${toolName}`];
  if (kind !== "read" && kind !== "write") return [];
  const edits = (Array.isArray(fileEdits) ? fileEdits : []) as (FileEdit | null)[];
  const edited = edits.flatMap((edit) => [edit?.before?.path, edit?.after?.path]);
  const paths = [path ?? fileName, ...edited].filter((each) => typeof each === "string");
  return paths.map((each) => `${kind} ${resolve(cwd, each)}`);
}

/** The runtime leaves out a leading `cd` to where it already is. */
function runs({ id, command, context }: Call, asked: unknown): boolean {
  if (typeof asked !== "string" || !command?.endsWith(asked)) return false;
  const bare = (words: string): string => words.replace(/["'\s]/g, "");
  const prefix = bare(command.slice(0, command.length - asked.length));
  return prefix === "" || (id ? /^cd.*&&$/.test(prefix) : prefix === bare(`cd ${context.cwd} &&`));
}

export class Calls {
  #recent: { call: Call; unclaimed: string[] }[] = [];

  add(call: Call): void {
    const unclaimed = call.requests.flatMap((request) => subjects(request, call.context.cwd));
    // A patch lists its first file twice.
    if (call.requests[0]?.fileEdits) unclaimed.shift();
    if (call.requests[0]?.kind !== "mcp") unclaimed.push(`tool ${call.origin.toolName}`);
    if (call.command !== undefined) unclaimed.push("command");
    // Some model providers use the same ids in every turn.
    const others = this.#recent.filter((other) => !call.id || other.call.id !== call.id);
    this.#recent = [{ call, unclaimed }, ...others.slice(0, maxCalls - 1)];
  }

  /** The call that this request repeats. One without an id is claimed once for each of its subjects. */
  claim(request: PermissionRequest & { toolCallId?: string }): Call | undefined {
    for (const { call, unclaimed } of this.#recent) {
      if (call.id && call.id !== request.toolCallId) continue;
      const isCommand = runs(call, request.fullCommandText ?? request.command);
      const wanted = isCommand ? ["command"] : subjects(request, call.context.cwd);
      if (!wanted[0] || !wanted.every((subject) => unclaimed.includes(subject))) continue;
      // A command's URLs are asked about before the command itself.
      const isLast = !isCommand || request.kind === "shell";
      if (!call.id && isLast) unclaimed.splice(unclaimed.indexOf(wanted[0]), 1);
      return call;
    }
    return undefined;
  }
}
