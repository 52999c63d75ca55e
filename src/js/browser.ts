// The entry for browsers and web workers.
import { usePlatform } from "./runtime.js";

export * from "./api.js";

const WORKSPACE = "/workspace";
const response = await fetch(new URL("./valvegate.wasm", import.meta.url));
if (!response.ok) throw new Error(`valvegate could not load ${response.url}: status ${response.status}`);
const compiled = await WebAssembly.compile(await response.arrayBuffer());

usePlatform({
  module: () => compiled,
  workspace: () => WORKSPACE,
  home: () => "/home/user",
  absolute: (path) => (path.startsWith("/") ? path : `${WORKSPACE}/${path}`),
  decoder(memory) {
    const decoder = new TextDecoder();
    return (start, end) => decoder.decode(new Uint8Array(memory, start, end - start));
  },
});
