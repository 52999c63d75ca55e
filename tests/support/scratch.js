import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { root } from "../../scripts/tools.ts";

/** A folder with these files, removed when the process ends. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "valvegate-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** A project outside the checkout, with the package installed from `source`. */
export function project(source, files) {
  const folder = scratch({ "package.json": '{ "private": true, "type": "module" }', ...files });
  execFileSync("npm", ["install", "--silent", source], { cwd: folder });
  return folder;
}

/** A file of the optional data beside the checkout, if it is there. */
export function extraData(path) {
  const file = join(root, "../shared", path);
  return existsSync(file) ? file : undefined;
}
