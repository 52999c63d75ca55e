// The playground: servable from www/, and flat in dist/, where it shares the package's wasm file.
import { build } from "esbuild";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { root } from "../tools.js";

const dist = join(root, "dist");
const www = join(root, "www");

export async function buildPlayground(): Promise<void> {
  await build({
    absWorkingDir: root,
    entryPoints: ["www/src/main.tsx"],
    outfile: join(www, "app.js"),
    alias: { valvegate: "./dist/browser.js" },
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    logLevel: "warning",
  });
  for (const file of ["valvegate.wasm", "function.txt"]) cpSync(join(dist, file), join(www, file));
  for (const file of ["index.html", "style.css", "app.js"]) cpSync(join(www, file), join(dist, file));
}
