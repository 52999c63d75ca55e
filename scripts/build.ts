// Builds dist/. `--js` skips the Rust, `--quick` hardly optimises it,
// and `--names` keeps function names in the wasm for a profiler.
import { buildJavaScript } from "./build/javascript.js";
import { buildWasm } from "./build/wasm.js";

if (!process.argv.includes("--js")) await buildWasm(process.argv.includes("--quick"));
await buildJavaScript();
