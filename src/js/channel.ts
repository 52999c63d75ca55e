// Writes requests into the engine's memory and reads its answers. `src/wasm.rs` is the other side.
import { MOST_FIELDS, type Engine } from "./engine.js";
import { NOT_TEXT, REQUEST_BYTES, TOO_LONG, Tag, valveTable } from "./generated/valves.js";
import type { Action, Context, Decision, Explanation, Outcome, ValveName } from "./types.js";

const OUTCOMES: readonly Outcome[] = ["allow", "ask", "deny"];
const KINDS: readonly Action["kind"][] = ["run", "read", "write", "fetch", "tool", "other"];
const VALVES: readonly (ValveName | null)[] = [null, ...valveTable.map((valve) => valve.name)];
const encoder = new TextEncoder();

type Loose = Record<string, unknown>;

export class Channel {
  #count = 0;
  #used = 0;
  #capacity = 0;
  #address = 0;
  #input = new Uint8Array();
  #fields = new Uint32Array();
  #decode: (start: number, end: number) => string = () => "";
  /** Reasons that are constants of the engine, by their address. */
  readonly #constants = new Map<number, string>();

  constructor(readonly engine: Engine) {
    this.#reserve(1 << 14);
  }

  #reserve(capacity: number): void {
    this.#address = this.engine.wasm.reserve((this.#capacity = capacity));
    this.#attach();
  }

  /** Views go empty when the memory grows. */
  #attach(): void {
    const { buffer } = this.engine.memory;
    this.#input = new Uint8Array(buffer, this.#address, this.#capacity);
    this.#fields = new Uint32Array(buffer, this.engine.fieldsAddress, 2 * MOST_FIELDS);
    this.#decode = this.engine.platform.decoder(buffer);
  }

  #put(tag: number, value: unknown): void {
    if (value === undefined || value === null || value === false) return;
    const isFull = this.#count === MOST_FIELDS || this.#used > 4 * REQUEST_BYTES;
    const length =
      typeof value !== "string"
        ? NOT_TEXT
        : isFull || value.length > REQUEST_BYTES
          ? TOO_LONG
          : this.#write(value);
    // With no room left, the last field says that the request as a whole is too long.
    const at = 2 * (this.#count === MOST_FIELDS ? this.#count - 1 : this.#count++);
    this.#fields[at] = isFull ? Tag.kind : tag;
    this.#fields[at + 1] = isFull ? TOO_LONG : length;
  }

  #write(text: string): number {
    const start = this.#used;
    if (start + 3 * text.length > this.#capacity) this.#reserve(2 * (start + 3 * text.length));
    const input = this.#input;
    let length = 0;
    // For a few ASCII characters, a loop is quicker than a call into the encoder.
    if (text.length < 24) {
      for (let code; length < text.length && (code = text.charCodeAt(length)) < 128; length++)
        input[start + length] = code;
    }
    if (length < text.length)
      length = encoder.encodeInto(text, start === 0 ? input : input.subarray(start)).written;
    this.#used += length;
    return length;
  }

  #putAll(tag: number, values: unknown): void {
    if (!Array.isArray(values))
      return this.#put(tag, values === undefined || values === null ? values : true);
    for (const value of values.slice(0, MOST_FIELDS)) this.#put(tag, value ?? true);
  }

  /** Gives the number of fields. It throws whatever the request's own getters throw. */
  send(request: unknown, context?: Context): number {
    this.#count = this.#used = 0;
    if (this.#input.length === 0) this.#attach();
    if (typeof request === "object" && request !== null) this.#putRequest(request as Loose);
    this.engine.disk = context?.disk;
    if (context) this.#putContext(context);
    return this.#count;
  }

  #putRequest(request: Loose): void {
    const { kind, fullCommandText, command, url, path, fileName, serverName, toolName } = request;
    // The long text goes first, where the encoder needs no new view. Most fields are absent, and cost no call.
    if (fullCommandText !== undefined) this.#put(Tag.fullCommandText, fullCommandText);
    if (command !== undefined) this.#put(Tag.command, command);
    if (url !== undefined) this.#put(Tag.url, url);
    if (path !== undefined) this.#put(Tag.path, path);
    if (fileName !== undefined) this.#put(Tag.fileName, fileName);
    if (serverName !== undefined) this.#put(Tag.serverName, serverName);
    if (toolName !== undefined) this.#put(Tag.toolName, toolName);
    if (kind === "shell") this.#put(Tag.shellKind, true);
    else this.#put(Tag.kind, kind);
    const { shellType, glob, redirectedFrom, resolvedPath, managedApprovalRequired, requestSandboxBypass } =
      request;
    if (shellType !== undefined) this.#put(Tag.shellType, shellType);
    if (glob !== undefined) this.#put(Tag.glob, glob);
    if (redirectedFrom !== undefined) this.#put(Tag.redirectedFrom, redirectedFrom);
    if (resolvedPath !== undefined) this.#put(Tag.otherPath, resolvedPath);
    if (managedApprovalRequired !== undefined)
      this.#put(Tag.managedApprovalRequired, managedApprovalRequired);
    if (requestSandboxBypass !== undefined) this.#put(Tag.requestSandboxBypass, requestSandboxBypass);
    const { fileEdits, environmentVariables } = request;
    if (environmentVariables) this.#putAll(Tag.environmentVariable, environmentVariables);
    if (fileEdits) this.#putAll(Tag.otherPath, Array.isArray(fileEdits) ? editedPaths(fileEdits) : true);
  }

  #putContext({ cwd, disk, shell }: Context): void {
    if (cwd) this.#put(Tag.cwd, this.engine.platform.absolute(cwd));
    if (disk) this.#put(Tag.disk, true);
    if (!shell) return;
    this.#put(Tag.shell, true);
    this.#putAll(Tag.directory, shell.directories);
    this.#putAll(Tag.variable, shell.variables);
  }

  #text(): string {
    const start = this.#fields[0]!;
    return this.#decode(start, start + this.#fields[1]!);
  }

  decision(packed: number): Decision {
    if (this.#input.length === 0) this.#attach();
    let reason = packed & 1 ? this.#constants.get(this.#fields[0]!) : this.#text();
    if (reason === undefined) this.#constants.set(this.#fields[0]!, (reason = this.#text()));
    return { outcome: OUTCOMES[(packed >> 1) & 3]!, reason, valve: VALVES[packed >> 3] ?? null };
  }

  explanation(): Explanation {
    if (this.#input.length === 0) this.#attach();
    const lines = this.#text().split("\n");
    const numbers = new Uint32Array(this.#input.buffer, this.#fields[2], this.#fields[3]);
    const actions: Action[] = [];
    for (let at = 2, line = 1; at < numbers.length; at += 4, line += 3) {
      actions.push({
        kind: KINDS[numbers[at + 1]!]!,
        text: lines[line + 1]!,
        span: { start: numbers[at + 2]!, end: numbers[at + 3]! },
        outcome: OUTCOMES[numbers[at]! & 3]!,
        reason: lines[line]!,
        valve: VALVES[numbers[at]! >> 2] ?? null,
        pattern: lines[line + 2] || null,
      });
    }
    return {
      outcome: OUTCOMES[numbers[0]! & 3]!,
      reason: lines[0]!,
      valve: VALVES[numbers[0]! >> 2] ?? null,
      actions,
      documentedHandler: numbers[1] === 0 ? "allow" : "deny",
    };
  }
}

function editedPaths(edits: unknown[]): unknown[] {
  const sides = (edits.slice(0, MOST_FIELDS) as (Loose | null)[]).flatMap((edit) => [
    edit?.before,
    edit?.after,
  ]);
  return sides.filter(Boolean).map((side) => (side as Loose).path);
}
