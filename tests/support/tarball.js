import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { root } from "../../scripts/tools.ts";
import { scratch } from "./scratch.js";

let packed;

/** The path of the built package, packed once for each process. */
export function tarball() {
  if (packed) return packed;
  const folder = scratch();
  const args = ["pack", "--ignore-scripts", "--silent", "--pack-destination", folder];
  const name = execFileSync("npm", args, { cwd: root, encoding: "utf8" }).trim().split("\n").at(-1);
  return (packed = join(folder, name));
}
