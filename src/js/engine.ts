// One instance of the wasm module, replaced whole if it ever traps.
import { instantiate, type Exports } from "./generated/glue.js";
import type { Disk } from "./types.js";

/** What differs between Node and browsers. */
export interface Platform {
  module(): WebAssembly.Module;
  workspace(): string;
  home(): string;
  /** Makes a path absolute. */
  absolute(path: string): string;
  /** A function that decodes a range of these bytes as UTF-8. */
  decoder(memory: ArrayBuffer): (start: number, end: number) => string;
}

/** Valves that the engine holds in compiled form, and can compile again. */
export interface Source {
  /** What `readValves` gave for the admin and for the user, as JSON. */
  valves: string;
  userValves: string;
  workspace: string;
  isWorkspaceAssumed: boolean;
  home: string;
  /** Where it was compiled last. It is still there while that slot of the engine holds it. */
  slot: number;
}

/** Policies take turns in this many slots, so none needs `free()` and memory stays flat. */
const SLOTS = 128;
export const MOST_FIELDS = 4096;

export class Engine {
  readonly wasm: Exports;
  readonly memory: WebAssembly.Memory;
  readonly fieldsAddress: number;
  /** The disk of the request that is being decided. */
  disk: Disk | undefined;
  readonly #owners: (Source | undefined)[] = [];
  #nextSlot = 0;

  constructor(readonly platform: Platform) {
    this.wasm = instantiate();
    this.memory = this.wasm.initSync({ module: platform.module() }).memory;
    this.fieldsAddress = this.wasm.start(
      MOST_FIELDS,
      (path: string) => this.disk?.resolve(path),
      (path: string) => this.disk?.isDirectory(path),
    );
  }

  slotOf(source: Source): number {
    if (this.#owners[source.slot] !== source) {
      const slot = this.#nextSlot++ % SLOTS;
      const { valves, userValves, workspace, isWorkspaceAssumed, home } = source;
      this.wasm.compile(slot, valves, userValves, workspace, isWorkspaceAssumed, home);
      this.#owners[slot] = source;
      source.slot = slot;
    }
    return source.slot;
  }
}
