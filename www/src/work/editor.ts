// The work, with undo and redo. Opening another work starts afresh, so no step leads from one into another.
import { useMemo, useState } from "preact/hooks";
import type { Fix, Valves } from "valvegate";
import type { Message } from "../ui/toast.js";
import { presetOf } from "../valves/values.js";
import { examples } from "./examples.js";
import type { Work } from "./work.js";

const MOST_STEPS = 50;

type Way = "undo" | "redo";

interface Shown {
  work: Work;
  message?: Message;
  /** The last step dropped something that the visitor made, so the work before it should be kept too. */
  isBranch: boolean;
  /** Goes up whenever all the requests are replaced. */
  batch: number;
}

interface State extends Shown, Record<Way, Work[]> {
  /** Typing on in the same field makes one step. */
  lastField?: string;
  /** The visitor has typed since the last branch, so Undo could drop the only copy. */
  hasTyping?: boolean;
}

export interface Editor extends Shown {
  can: Record<Way, boolean>;
  type(field: string, change: Partial<Work>): void;
  /** Puts other valves or requests in place of all the present ones. */
  replace(change: Partial<Work>, announcement: string): void;
  applyFix(fix: Fix): void;
  open(work: Work): void;
  travel(way: Way): void;
  say(text: string): void;
}

const opened = (work: Work, batch: number): State => ({ work, batch, isBranch: false, undo: [], redo: [] });

function changed(state: State, change: Partial<Work>, field?: string): State {
  const isSameStep = field !== undefined && field === state.lastField;
  const undo = isSameStep ? state.undo : [state.work, ...state.undo].slice(0, MOST_STEPS);
  const work = { ...state.work, ...change };
  const hasTyping = state.hasTyping || field !== undefined;
  return { ...state, work, undo, redo: [], lastField: field, hasTyping, isBranch: false };
}

function replaced(state: State, change: Partial<Work>, text: string): State {
  const { valves, requests } = state.work;
  const hasRequests = change.requests !== undefined;
  const isBranch = hasRequests ? requests !== "" && requests !== examples.requests : !presetOf(valves);
  const batch = state.batch + Number(hasRequests);
  const hasTyping = state.hasTyping && !isBranch;
  return { ...changed(state, change), isBranch, hasTyping, batch, message: { text } };
}

function travelled(state: State, way: Way): State {
  const [work, ...rest] = state[way];
  if (!work) return state;
  const [back, text] = way === "undo" ? (["redo", "Undone"] as const) : (["undo", "Redone"] as const);
  const steps = { [way]: rest, [back]: [state.work, ...state[back]] };
  const isBranch = state.hasTyping ?? false;
  return { ...state, ...steps, work, isBranch, hasTyping: false, lastField: undefined, message: { text } };
}

function fixed(state: State, fix: Fix): State {
  const entries = Object.entries({ ...state.work.valves, ...fix.valves });
  const valves: Valves = Object.fromEntries(entries.filter(([, value]) => value !== null));
  return { ...changed(state, { valves }), message: { text: fix.title } };
}

export function useEditor(first: Work): Editor {
  const [state, setState] = useState(opened(first, 0));
  return useMemo(
    () => ({
      ...state,
      can: { undo: state.undo.length > 0, redo: state.redo.length > 0 },
      type: (field, change) => setState((now) => changed(now, change, field)),
      replace: (change, text) => setState((now) => replaced(now, change, text)),
      applyFix: (fix) => setState((now) => fixed(now, fix)),
      open: (work) => setState((now) => opened(work, now.batch + 1)),
      travel: (way) => setState((now) => travelled(now, way)),
      say: (text) => setState((now) => ({ ...now, message: { text } })),
    }),
    [state],
  );
}
