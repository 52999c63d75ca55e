// The entry for browsers and web workers.
import { usePlatform } from "./runtime.js";

export * from "./api.js";

async function download(url: URL): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`valvegate could not load ${response.url}: status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

const wasm = await download(new URL("./valvegate.wasm", import.meta.url));
const compiled = await WebAssembly.compile(wasm);

usePlatform({
  module: () => compiled,
  functionParts: async () => [await download(new URL("./function.txt", import.meta.url)), wasm],
  process: () => ({ cwd: "/workspace", home: "/home/user", temp: null }),
  decoder(memory) {
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    return (start, end) => decoder.decode(new Uint8Array(memory, start, end - start));
  },
});
