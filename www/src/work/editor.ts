// The work, with undo and redo.
import { useMemo, useState } from "preact/hooks";
import type { Fix, Valves } from "valvegate";
import type { Message } from "../ui/toast.js";
import type { Work } from "./work.js";

const MOST_STEPS = 50;

type Way = "undo" | "redo";

interface State extends Record<Way, Work[]> {
  work: Work;
  /** Typing on in the same field makes one step. */
  lastField?: string;
  message?: Message;
}

export interface Editor {
  work: Work;
  message?: Message;
  can: Record<Way, boolean>;
  type(field: string, change: Partial<Work>): void;
  /** A change made at one stroke, which is announced. */
  replace(change: Partial<Work>, announcement: string): void;
  applyFix(fix: Fix): void;
  travel(way: Way): void;
  say(text: string): void;
}

function changed(state: State, change: Partial<Work>, field?: string): State {
  const isSameStep = field !== undefined && field === state.lastField;
  const undo = isSameStep ? state.undo : [state.work, ...state.undo].slice(0, MOST_STEPS);
  return { ...state, work: { ...state.work, ...change }, undo, redo: [], lastField: field };
}

function travelled(state: State, way: Way): State {
  const [work, ...rest] = state[way];
  if (!work) return state;
  const [back, text] = way === "undo" ? (["redo", "Undone"] as const) : (["undo", "Redone"] as const);
  const steps = { [way]: rest, [back]: [state.work, ...state[back]] };
  return { ...state, ...steps, work, lastField: undefined, message: { text } };
}

const merged = (valves: Valves, fix: Fix): Valves =>
  Object.fromEntries(Object.entries({ ...valves, ...fix.valves }).filter(([, value]) => value !== null));

export function useEditor(first: Work): Editor {
  const [state, setState] = useState<State>({ work: first, undo: [], redo: [] });
  return useMemo(() => {
    const replace: Editor["replace"] = (change, text) =>
      setState((now) => ({ ...changed(now, change), message: { text } }));
    return {
      work: state.work,
      message: state.message,
      can: { undo: state.undo.length > 0, redo: state.redo.length > 0 },
      type: (field, change) => setState((now) => changed(now, change, field)),
      replace,
      applyFix: (fix) => replace({ valves: merged(state.work.valves, fix) }, fix.title),
      travel: (way) => setState((now) => travelled(now, way)),
      say: (text) => setState((now) => ({ ...now, message: { text } })),
    };
  }, [state]);
}
