// What a session's long-lived shells may remember. States are only ever merged, never replaced: an
// approved command may fail to start, and a shell may die and come back new under the same id.
import type { Explanation, ShellState } from "../types.js";
import { leavesLinesWhole } from "./terminal.js";

const maxShells = 64;
const maxDirectories = 64;

export interface Shell extends ShellState {
  /** Whether a program that ran in it may take only part of a typed line. */
  mayCutLines: boolean;
}

/** Which shell a tool call uses. */
export interface ShellUse {
  shellId?: string;
  /** Typed input reaches only a shell that is already there. */
  typed?: boolean;
}

// The runtime numbers the shells of calls that name none, and doesn't tell the hook. So a numeric id
// may be any of those shells, and a call with no id may get a shell that was named with a number.
const unnamed = Symbol("unnamed");
const numbered = Symbol("numbered");
type Slot = string | typeof unnamed | typeof numbered;

function merge(a: Shell, b: Shell | undefined): Shell {
  if (!b) return a;
  const directories = [...new Set([...a.directories, ...b.directories])];
  const known = a.directories.length > 0 && b.directories.length > 0 && directories.length <= maxDirectories;
  return {
    directories: known ? directories : [],
    variables: [...new Set([...a.variables, ...b.variables])],
    mayCutLines: a.mayCutLines || b.mayCutLines,
  };
}

export class Shells {
  readonly #states = new Map<Slot, Shell>();

  /** Every state that the shell may be in. */
  before({ shellId }: ShellUse, cwd: string): Shell {
    const slot = this.#slot(shellId);
    const slots: Slot[] = slot === unnamed ? [numbered] : slot === numbered ? [numbered, unnamed] : [slot];
    const fresh: Shell = { directories: [cwd], variables: [], mayCutLines: false };
    return slots.map((each) => this.#states.get(each)).reduce(merge, fresh);
  }

  /** Notes what an approved request leaves behind. */
  after({ shellId, typed }: ShellUse, { shell, actions }: Explanation): void {
    let slot = this.#slot(shellId);
    if (typed && slot === numbered && !this.#states.has(numbered)) slot = unnamed;
    const mayCutLines = actions.some(
      ({ kind, text }) => kind === "other" || (kind === "run" && !leavesLinesWhole(text)),
    );
    const left = { directories: [], variables: [], ...shell, mayCutLines };
    this.#states.set(slot, merge(left, this.#states.get(slot)));
  }

  #slot(shellId: string | undefined): Slot {
    if (shellId === undefined) return unnamed;
    const fits = this.#states.has(shellId) || this.#states.size < maxShells;
    return fits && !/^\d+$/.test(shellId) ? shellId : numbered;
  }
}
