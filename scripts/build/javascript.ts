// The package's JavaScript and types, and the playground.
import { build, type BuildOptions } from "esbuild";
import { chmodSync, cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "../tools.js";
import { buildFunction } from "./function.js";
import { buildPlayground } from "./playground.js";
import { wasmFile } from "./wasm.js";

const dist = join(root, "dist");
const ENTRIES = ["index", "copilot", "openwebui"].map((name) => `src/js/${name}.ts`);
const PUBLIC_TYPES = /^(?!.*(cli|bin|builtins|call|engine|jobs|plain|runtime|browser)\b)/;

const common: BuildOptions = {
  absWorkingDir: root,
  bundle: true,
  format: "esm",
  target: "es2022",
  logLevel: "warning",
};
const forNode: BuildOptions = {
  ...common,
  platform: "node",
  external: ["valvegate"],

  tsconfigRaw: {},
};
const asCommonJs: BuildOptions = {
  ...forNode,
  format: "cjs",
  outdir: dist,
  outExtension: { ".js": ".cjs" },
  define: { "import.meta.url": "moduleUrl" },
  banner: { js: '"use strict";\nconst moduleUrl = require("node:url").pathToFileURL(__filename).href;' },
};

async function buildLibrary(): Promise<void> {
  await build({ ...forNode, entryPoints: ENTRIES, outdir: dist });
  await build({ ...common, entryPoints: ["src/js/browser.ts"], outdir: dist, minify: true });
  await build({ ...forNode, entryPoints: ["src/js/cli.ts"], outdir: dist, mainFields: ["module", "main"] });
  await build({ ...asCommonJs, entryPoints: ENTRIES });
  await build({
    ...asCommonJs,
    entryPoints: { valvegate: "src/js/bin.ts" },
    external: [],
    alias: { valvegate: "./src/js/index.ts" },
  });
  for (const name of ["cli.js", "valvegate.cjs"]) chmodSync(join(dist, name), 0o755);
}

/** CommonJS needs the same declarations in a folder that says it is CommonJS. */
function buildTypes(): void {
  const staged = join(root, "target/types");
  rmSync(staged, { recursive: true, force: true });
  const options = [
    "--noEmit",
    "false",
    "--declaration",
    "--emitDeclarationOnly",
    "--noCheck",
    "--outDir",
    staged,
    "--rootDir",
    root,
  ];
  run(process.execPath, [join(root, "node_modules/typescript/bin/tsc"), ...options]);
  for (const folder of ["types", "types/cjs"]) {
    const filter = (path: string): boolean => PUBLIC_TYPES.test(path.slice(staged.length));
    cpSync(join(staged, "src/js"), join(dist, folder), { recursive: true, filter });
  }
  writeFileSync(join(dist, "types/cjs/package.json"), '{ "type": "commonjs" }\n');
}

export async function buildJavaScript(): Promise<void> {
  mkdirSync(dist, { recursive: true });
  cpSync(wasmFile, join(dist, "valvegate.wasm"));
  buildFunction();
  await buildLibrary();
  buildTypes();
  await buildPlayground();
}
