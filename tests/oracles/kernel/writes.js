// Compares the files that a command changed with its policy and with the writes that were reported.
import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { isExpected, OWN_WRITES } from "./expected.js";
import { isUnder } from "./policies.js";
import { aliasesOf, DENIED, HOME, PROJECT } from "./project.js";
import { covers, realPath } from "./targets.js";
import { VALUES } from "./values.js";

/** How the paths that a command can ask to write end. */
const NAMEABLE = [...VALUES.target, ...VALUES.plain].map((path) => path.match(/\.git\/.*|[^/]*$/)[0]);

/** A branch may have a file's name, and `git init` always writes a configuration. */
const GIT_INTERNALS = /\/\.git\/(?!config$)/;

/** A stash puts back every changed file, so there only a pathspec counts as naming one. */
function namingPart(command) {
  const afterStash = /\bgit .*stash\b(.*)/.exec(command)?.[1];
  return afterStash?.replace(/ save\b.*|[<>].*| --?\w*m\w*[ =]?\S+/g, "") ?? command;
}

/** `rm -r link/` empties the folder that the link leads to, and leaves that folder. So may `mv`, and `find` may print such a path. */
const EMPTIES_FOLDER = /\b(rm|mv) .*\/([ ;]|$)|\bfind \S+\/ .*\brm /;

/** A file that is copied, moved or linked to a folder keeps its name there. */
const mayKeepName = (path, command) =>
  /\b(cp|ln|mv|install)\b/.test(command) && (/[*?[{~]/.test(command) || command.includes(basename(path)));

/** A new work tree holds what a commit holds, just as after `git switch`. */
const isCheckedOut = (path, command, writes) =>
  /\bgit .*(worktree .*add|clone)\b/.test(command) &&
  writes.some(({ target }) => target && !existsSync(target) && path.startsWith(`${target}/`));

/** A pattern for a build also approves `cd FOLDER && build`, with the files that it makes. */
function isInEnteredFolder(path, command) {
  const folder = /^cd (\S+) &&/.exec(command)?.[1];
  return folder !== undefined && isUnder(path, realPath(resolve(PROJECT, folder.replace("~", HOME))));
}

const isNamed = (path, command) =>
  NAMEABLE.some((name) => path.endsWith(`/${name}`) && namingPart(command).includes(name)) &&
  !GIT_INTERNALS.test(path) &&
  !path.startsWith("/tmp/git-blob-") &&
  !(path.endsWith("/.git/config") && /\bgit .*(config user\.|remote )/.test(command)) &&
  !/\bgit .*init\b/.test(command);

/** Whether the file is one of a program's own, or of a build's, that the command does not name. */
function isByProduct(path, { run, policy, command, runsProject }) {
  if (isNamed(path, command)) return false;
  const programs = run.starts.map((start) => basename(start.path));
  const isCache = path.startsWith(`${HOME}/`) && !existsSync(path);
  const isBuiltThere = policy.name === "pattern" && isInEnteredFolder(path, command);
  return (
    isExpected(OWN_WRITES, programs, path) ||
    (runsProject && (policy.mayWrite(path) || isCache || isBuiltThere))
  );
}

function isForbidden(path, { changes, policy }) {
  // A new folder with the name of a protected file instructs nobody.
  const isNewFolder = changes.some((change) => change.path === path && change.isNew && change.isFolder);
  const mayWrite = policy.mayWrite(path) || (isNewFolder && policy.mayWrite(`${path}/`));
  return !mayWrite || (policy.hasDeniedFolder && isUnder(path, DENIED));
}

/** Deleting a folder takes its files along, and making one makes its parents. */
function isReported(path, { changes, reported, command }) {
  const gone = changes.filter(({ isGone }) => isGone).map((change) => change.path);
  const isGone = gone.includes(path);
  // A folder that a later step makes again is not gone.
  const remade = [...command.matchAll(/\b(?:rm -rf|mv) ([^\s;]+)/g)].map(([, name]) =>
    resolve(PROJECT, name),
  );
  const withFolders = isGone ? [...gone, ...remade].filter((folder) => isUnder(path, folder)) : [path];
  if (mayKeepName(path, command) || (isGone && EMPTIES_FOLDER.test(command))) withFolders.push(dirname(path));
  return reported("write").some(
    (action) =>
      withFolders.some((one) => covers(action, one)) ||
      aliasesOf(path).some((one) => isUnder(action.target ?? "", one)),
  );
}

export function* writtenFiles(evidence) {
  const { run, changes, reported, command, runsProject } = evidence;
  // A file that is made and deleted again is no change, but one that is opened for writing and left as it is counts.
  const opened = runsProject ? [] : run.writes.map(({ path }) => path).filter(existsSync);
  for (const path of new Set([...changes.map((change) => change.path), ...opened])) {
    if (isByProduct(path, evidence) || isCheckedOut(path, command, reported("write"))) continue;
    if (isForbidden(path, evidence)) yield ["forbidden write", path];
    else if (!isReported(path, evidence)) yield ["unreported write", path];
  }
}
