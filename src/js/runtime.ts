// The engine that all policies of a thread share.
import { Channel } from "./channel.js";
import { Engine, type Platform } from "./engine.js";

let host: Platform;
let current: Channel | undefined;

export function usePlatform(platform: Platform): void {
  host = platform;
}

export function channel(): Channel {
  return (current ??= new Channel(new Engine(host)));
}

/** After a trap, the instance's memory is in no known state. The next call gets a new one. */
export function discardEngine(): void {
  current = undefined;
}

export function withEngine<T>(work: (engine: Engine) => T): T {
  try {
    return work(channel().engine);
  } catch (error) {
    // The engine's own errors are strings.
    if (typeof error === "string") throw new Error(error, { cause: error });
    discardEngine();
    throw error;
  }
}
