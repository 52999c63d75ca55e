import { lstatSync, readlinkSync, statSync } from "node:fs";
import { isAbsolute, join, parse, sep } from "node:path";
import type { Disk } from "../types.js";

/** Linux gives up on a path after this many links. */
const maxLinks = 40;

function linkTarget(path: string): string | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined;
  } catch {
    return undefined;
  }
}

/** The real file system, as `context.disk`. */
export const disk: Disk = {
  // `realpath` fails on a file that is yet to be written, and so on a dangling link to one.
  resolve(path) {
    const ahead: string[] = [];
    let reached = "";
    const follow = (target: string): void => {
      const { root } = parse(target);
      if (isAbsolute(target)) reached = root;
      ahead.push(...target.slice(root.length).split(sep).toReversed());
    };
    follow(path);
    for (let links = 0, name; (name = ahead.pop()) !== undefined;) {
      const next = join(reached, name);
      const target = linkTarget(next);
      if (target !== undefined && ++links <= maxLinks) follow(target);
      else reached = next;
    }
    return reached;
  },

  isDirectory(path) {
    try {
      return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
    } catch {
      return false;
    }
  },
};
