import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

let packed;

/** The path of the built package, packed once for each process. */
export function tarball() {
  if (packed) return packed;
  const folder = mkdtempSync(join(tmpdir(), "valvegate-pack-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  const cwd = fileURLToPath(new URL("../..", import.meta.url));
  const args = ["pack", "--ignore-scripts", "--silent", "--pack-destination", folder];
  const name = execFileSync("npm", args, { cwd, encoding: "utf8" }).trim().split("\n").at(-1);
  return (packed = join(folder, name));
}
