// One instance of the wasm module. `src/wasm.rs` is the other side.
import { instantiate, type Exports } from "./generated/glue.js";
import { REQUEST_BYTES, valveTable } from "./generated/valves.js";
import type { Decision, Disk, FileKind, Outcome, ValveName } from "./types.js";
import type { Process } from "./wire.js";

/** What differs between Node and browsers. */
export interface Platform {
  module(): WebAssembly.Module;
  /** The bytes of the Open WebUI function's template, and of the wasm. */
  functionParts(): Promise<[Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>]>;
  process(): Process;
  /** A function that decodes a range of these bytes as UTF-8. */
  decoder(memory: ArrayBuffer): (start: number, end: number) => string;
}

/** The engine has refused a call, and is still sound. */
export class CallError extends Error {}

const OUTCOMES: readonly Outcome[] = ["allow", "ask", "deny"];
const VALVES: readonly (ValveName | null)[] = [null, ...valveTable.map((valve) => valve.name)];
const KINDS: Record<FileKind, number> = { missing: 0, file: 1, directory: 2, link: 3, other: 4, unknown: 5 };
/** The most bytes of UTF-8 that one UTF-16 unit takes. */
const UNIT_BYTES = 3;
const encoder = new TextEncoder();

export class Engine {
  readonly #wasm: Exports;
  readonly #memory: WebAssembly.Memory;
  readonly #answerAddress: number;
  /** The disk of the call that is being made. */
  #disk: Disk | undefined;
  #inputAddress = 0;
  #inputBytes = 0;
  #input = new Uint8Array();
  #answerPlace = new Uint32Array();
  #decode: (start: number, end: number) => string = () => "";
  /** Reasons that are constants of the module, by their address. */
  readonly #constants = new Map<number, string>();

  constructor(readonly platform: Platform) {
    this.#wasm = instantiate(this.#diskImports());
    this.#memory = this.#wasm.initSync({ module: platform.module() }).memory;
    this.#answerAddress = this.#wasm.answer_place();
    this.#makeRoom(1 << 13);
  }

  /** A call with JavaScript's own values both ways. */
  callWithObjects<T>(slot: number, name: string, body: unknown): T {
    const out: unknown[] = [];
    if (this.#wasm.call_with_objects(slot, name, body, out)) return out[0] as T;
    throw new CallError(String(out[0]));
  }

  /** A call with JSON both ways. The body is JSON text, or the bytes of a log. */
  call<T>(slot: number, name: string, body: string | Uint8Array, disk?: Disk): T {
    this.#makeRoom(UNIT_BYTES * (name.length + body.length));
    let { written } = encoder.encodeInto(typeof body === "string" ? name + body : name, this.#input);
    if (typeof body !== "string") {
      this.#input.set(body, written);
      written += body.length;
    }
    this.#disk = disk;
    if (this.#wasm.call(slot, Boolean(disk), name.length, written - name.length))
      return JSON.parse(this.#answer());
    throw new CallError(this.#answer());
  }

  decideCommand(slot: number, command: string): Decision {
    // Just enough of a huge command is sent to be refused for its size.
    const text = command.length > REQUEST_BYTES ? command.slice(0, REQUEST_BYTES + 1) : command;
    this.#makeRoom(UNIT_BYTES * text.length);
    const packed = this.#wasm.decide_command(slot, encoder.encodeInto(text, this.#input).written);
    const reason = packed & 1 ? this.#constantAnswer() : this.#answer();
    return { outcome: OUTCOMES[(packed >> 1) & 3]!, reason, valve: VALVES[packed >> 3] ?? null };
  }

  #makeRoom(bytes: number): void {
    if (bytes <= this.#inputBytes) return this.#refreshViews();
    this.#inputBytes = Math.max(bytes, 2 * this.#inputBytes);
    this.#inputAddress = this.#wasm.reserve(this.#inputBytes);
    this.#makeViews();
  }

  /** Views go empty when the memory grows. */
  #refreshViews(): void {
    if (this.#input.length === 0) this.#makeViews();
  }

  #makeViews(): void {
    const { buffer } = this.#memory;
    this.#input = new Uint8Array(buffer, this.#inputAddress, this.#inputBytes);
    this.#answerPlace = new Uint32Array(buffer, this.#answerAddress, 2);
    this.#decode = this.platform.decoder(buffer);
  }

  #text(address: number, bytes: number): string {
    this.#refreshViews();
    return this.#decode(address >>> 0, (address >>> 0) + bytes);
  }

  #answer(): string {
    this.#refreshViews();
    return this.#text(this.#answerPlace[0]!, this.#answerPlace[1]!);
  }

  #constantAnswer(): string {
    this.#refreshViews();
    const address = this.#answerPlace[0]!;
    let text = this.#constants.get(address);
    if (text === undefined) this.#constants.set(address, (text = this.#answer()));
    return text;
  }

  #answerForDisk(answer: string | Uint8Array | undefined): boolean {
    if (answer === undefined) return false;
    const bytes = typeof answer === "string" ? encoder.encode(answer) : answer;
    const address = this.#wasm.reserve_disk_answer(bytes.length);
    new Uint8Array(this.#memory.buffer, address, bytes.length).set(bytes);
    return true;
  }

  #diskImports(): WebAssembly.ModuleImports {
    const code = (kind: FileKind): number => KINDS[kind] ?? KINDS.unknown;
    return {
      kind: (path: number, bytes: number) => code(this.#disk!.kind(this.#text(path, bytes))),
      link_target: (path: number, bytes: number) =>
        this.#answerForDisk(this.#disk!.linkTarget(this.#text(path, bytes))),
      list: (path: number, bytes: number) => {
        let listing = "";
        const add = (name: string, kind: FileKind): void => void (listing += `${code(kind)}${name}/`);
        return this.#disk!.list(this.#text(path, bytes), add) && this.#answerForDisk(listing);
      },
      read_file: (path: number, bytes: number, limit: number) =>
        this.#answerForDisk(this.#disk!.read(this.#text(path, bytes), limit >>> 0)),
    };
  }
}
