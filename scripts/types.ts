// Writes src/js/wire.ts from the Rust types. With `--check`, it only fails if that file is out of date.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { format, resolveConfig } from "prettier";
import { root } from "./tools.js";

const filepath = join(root, "src/js/wire.ts");
const args = ["run", "--quiet", "--locked", "--example", "types", "--features", "types"];
const printed = execFileSync("cargo", args, { cwd: root, encoding: "utf8" });
const oneLineComments = printed.replaceAll(/\/\*\*\n \* (.*)\n \*\//g, "/** $1 */");
const source = await format(oneLineComments, { ...(await resolveConfig(filepath)), filepath });

if (!process.argv.includes("--check")) writeFileSync(filepath, source);
else if (readFileSync(filepath, "utf8") !== source)
  throw new Error("src/js/wire.ts is out of date: run `npm run format`");
