// Saved work. The keys carry the format's version, so that no release overwrites what it cannot read.
import { isSameWork, parseWork, type StoredWork, type Work } from "./work.js";

const WORK = "valvegate.v1.work";
const SET_ASIDE = "valvegate.v1.set-aside";
const MOST_SET_ASIDE = 10;

/** By name, because even looking at a blocked storage throws. */
type Place = "localStorage" | "sessionStorage";

export function load<T>(place: Place, key: string, parse: (value: unknown) => T): T | undefined {
  try {
    const json = window[place].getItem(key);
    return json === null ? undefined : parse(JSON.parse(json));
  } catch {
    return undefined;
  }
}

/** `undefined` removes the key. False when the storage is full or blocked. */
export function store(place: Place, key: string, value: unknown): boolean {
  try {
    if (value === undefined) window[place].removeItem(key);
    else window[place].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export type Saved = "all" | "valves" | "nothing";

export const loadWork = (place: Place): StoredWork | undefined => load(place, WORK, parseWork);

export function saveWork(place: Place, work: Work): Saved {
  if (store(place, WORK, work)) return "all";
  return store(place, WORK, { ...work, requests: undefined }) ? "valves" : "nothing";
}

/** Work that links have displaced, the latest first. */
export const loadSetAside = (): StoredWork[] =>
  load("localStorage", SET_ASIDE, (list) => (list as unknown[]).map(parseWork)) ?? [];

const setAsideWithout = (work: StoredWork): StoredWork[] =>
  loadSetAside().filter((other) => !isSameWork(other, work));

/** Moves the saved work instead of copying it, since a big log would not fit twice. */
export function setAside(saved: StoredWork): void {
  store("localStorage", WORK, undefined);
  const list = [saved, ...setAsideWithout(saved)].slice(0, MOST_SET_ASIDE);
  if (!store("localStorage", SET_ASIDE, list)) store("localStorage", WORK, saved);
}

export function forgetSetAside(work: StoredWork): void {
  store("localStorage", SET_ASIDE, setAsideWithout(work));
}
