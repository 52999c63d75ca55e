// The engine that all policies of a thread share.
import { CallError, Engine, type Platform } from "./engine.js";
import type { PolicySource } from "./wire.js";
import type { Valves } from "./types.js";

/** Policies take turns in this many slots, so none needs `free()` and memory stays flat. */
const SLOTS = 128;

/** A policy that the engine can compile again. */
export interface Handle {
  source: PolicySource;
  /** Where it was compiled last. It is still there while it owns that slot. */
  slot: number;
  valves: Valves;
}

export let platform: Platform;
let current: Engine | undefined;
let owners: Handle[] = [];
let nextSlot = 0;
/** The engine makes one call at a time, and a disk could start another. */
let isBusy = false;

export function usePlatform(chosen: Platform): void {
  platform = chosen;
}

function compile(engine: Engine, handle: Handle): void {
  const slot = nextSlot++ % SLOTS;
  handle.valves = engine.callWithObjects(slot, "compile", handle.source);
  handle.slot = slot;
  owners[slot] = handle;
}

/** Runs `work` with the policy, if there is one, compiled in `slot`. */
export function withEngine<T>(handle: Handle | undefined, work: (engine: Engine, slot: number) => T): T {
  if (isBusy) throw new CallError("it was made while another was being decided");
  isBusy = true;
  try {
    current ??= new Engine(platform);
    if (handle && owners[handle.slot] !== handle) compile(current, handle);
    return work(current, handle?.slot ?? 0);
  } catch (error) {
    // After a trap, the instance's memory is in no known state. The next call gets a new one.
    if (!(error instanceof CallError)) {
      current = undefined;
      owners = [];
    }
    throw error;
  } finally {
    isBusy = false;
  }
}

/** A call that needs no policy, with JSON both ways. */
export function call<T>(name: string, body: unknown): T {
  const json = JSON.stringify(body);
  return withEngine(undefined, (engine) => engine.call(0, name, json));
}

/** A call that needs no policy, with JavaScript's own values. */
export function callWithObjects<T>(name: string, body: unknown): T {
  return withEngine(undefined, (engine) => engine.callWithObjects(0, name, body));
}
