// The entry for Node.
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { usePlatform } from "./runtime.js";

export * from "./api.js";

let compiled: WebAssembly.Module | undefined;

usePlatform({
  module: () =>
    (compiled ??= new WebAssembly.Module(readFileSync(new URL("valvegate.wasm", import.meta.url)))),
  workspace: () => process.cwd(),
  home: homedir,
  absolute: (path) => (path.startsWith("/") ? path : resolve(path)),
  decoder(memory) {
    const bytes = Buffer.from(memory);
    return (start, end) => bytes.toString(undefined, start, end);
  },
});
