// Node's file system, as the engine's four calls.
import type { Dirent, Stats } from "node:fs";
import { fs } from "./builtins.js";
import type { Disk, FileKind } from "./types.js";

const NOT_THERE = new Set(["ENOTDIR", "ENAMETOOLONG"]);

function kindOf(file: Stats | Dirent): FileKind {
  if (file.isFile()) return "file";
  if (file.isDirectory()) return "directory";
  return file.isSymbolicLink() ? "link" : "other";
}

function attempt<T>(call: () => T): T | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}

/** The real file system, as `context.disk`. */
export const disk: Disk = {
  kind(path) {
    try {
      const file = fs.lstatSync(path, { throwIfNoEntry: false });
      return file ? kindOf(file) : "missing";
    } catch (error) {
      return NOT_THERE.has((error as NodeJS.ErrnoException).code ?? "") ? "missing" : "unknown";
    }
  },

  linkTarget: (path) => attempt(() => fs.readlinkSync(path)),

  list(path, visit) {
    const entries = attempt(() => fs.readdirSync(path, { withFileTypes: true }));
    for (const entry of entries ?? []) visit(entry.name, kindOf(entry));
    return entries !== undefined;
  },

  read: (path, limit) =>
    attempt(() => {
      const file = fs.statSync(path, { throwIfNoEntry: false });
      // Opening a pipe would wait for its writer.
      const bytes = file?.isFile() && file.size <= limit ? fs.readFileSync(path) : undefined;
      return bytes && bytes.length <= limit ? bytes : undefined;
    }),
};
