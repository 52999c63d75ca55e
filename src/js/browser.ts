// The entry for browsers and web workers.
import { usePlatform } from "./runtime.js";

export * from "./api.js";

const response = await fetch(new URL("./valvegate.wasm", import.meta.url));
if (!response.ok) throw new Error(`valvegate could not load ${response.url}: status ${response.status}`);
const compiled = await WebAssembly.compile(await response.arrayBuffer());

usePlatform({
  module: () => compiled,
  process: () => ({ cwd: "/workspace", home: "/home/user", temp: null }),
  decoder(memory) {
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    return (start, end) => decoder.decode(new Uint8Array(memory, start, end - start));
  },
});
