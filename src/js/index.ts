// The entry for Node.
import { createRequire } from "node:module";
import { usePlatform } from "./runtime.js";

export * from "./api.js";

// Importing these would also load all that they load lazily, which slows every start.
const load = createRequire(import.meta.url);
const { readFileSync }: typeof import("node:fs") = load("node:fs");
const { homedir }: typeof import("node:os") = load("node:os");
const { resolve }: typeof import("node:path") = load("node:path");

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
