// The Open WebUI function that guards the Copilot plugin. The build joins its source from `src/python`.
import { version } from "./generated/valves.js";
import { platform } from "./runtime.js";
import type { OpenWebUIFunction, Valves } from "./types.js";
import { exportValves } from "./valves.js";

/** Editors slow down on one very long line. */
const LINE_BYTES = 3 << 10;

async function packed(wasm: Uint8Array<ArrayBuffer>): Promise<string> {
  const stream = new Blob([wasm]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  let lines = "";
  for (let start = 0; start < bytes.length; start += LINE_BYTES) {
    lines += `${btoa(String.fromCharCode(...bytes.subarray(start, start + LINE_BYTES)))}\n`;
  }
  return lines;
}

/**
 * The function for Open WebUI, with the engine inside and these valves as its defaults. `content` is its source.
 * Open WebUI's Import button takes a file that holds `JSON.stringify([thisObject])`.
 */
export async function exportFunction(valves: Valves | string): Promise<OpenWebUIFunction> {
  const fields = exportValves(valves, "python").replace(/(^|\n)(?!$)/g, "$1    ");
  const [template, wasm] = await platform.functionParts();
  const parts: Record<string, string> = { VERSION: version, VALVES: fields, WASM: await packed(wasm) };
  const source = new TextDecoder().decode(template);
  const content = source.replace(/@(VERSION|VALVES|WASM)@/g, (_, name: string) => parts[name]!);
  const description = /^description: (.*)/m.exec(source)![1]!;
  return { id: "valvegate", name: "valvegate", meta: { description }, content };
}
