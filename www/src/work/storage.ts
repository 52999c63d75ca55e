// The list of saved works. Each has a key of its own, so that no tab ever writes over another's.
import { parseWork, type StoredWork } from "./work.js";

/** The time of saving follows, and then a random name that a work keeps from one version to the next. */
const WORK_PREFIX = "valvegate.v2.work.";
/** The key of the work that this tab shows, for a reload. */
const TAB = "valvegate.v2.tab";
const FIRST_RELEASE = { work: "valvegate.v1.work", setAside: "valvegate.v1.set-aside" };

/** By name, because even looking at a blocked storage throws. */
type Place = "localStorage" | "sessionStorage";

export interface SavedWork {
  key: string;
  /** Release 0.1.0 kept no time. */
  time?: Date;
  work: StoredWork;
}

function attempt<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}

const read = (place: Place, key: string): string | undefined =>
  attempt(() => window[place].getItem(key)) ?? undefined;

/** `undefined` removes the key. False when the storage is full or blocked. */
function write(place: Place, key: string, json: string | undefined): boolean {
  const change = () =>
    json === undefined ? window[place].removeItem(key) : window[place].setItem(key, json);
  return attempt(() => change() ?? true) ?? false;
}

export const load = <T>(place: Place, key: string, parse: (value: unknown) => T): T | undefined =>
  attempt(() => parse(JSON.parse(read(place, key)!)));

export const store = (place: Place, key: string, value: unknown): boolean =>
  write(place, key, JSON.stringify(value));

const nameOf = (key: string): string => key.slice(key.lastIndexOf(".") + 1);

const newKey = (time: number, earlier?: string): string =>
  `${WORK_PREFIX}${time}.${earlier ? nameOf(earlier) : Math.random().toString(36).slice(2)}`;

const timeOf = (key: string): number => Number.parseInt(key.slice(WORK_PREFIX.length));

/** The latest first. */
export const savedKeys = (): string[] =>
  (attempt(() => Object.keys(localStorage)) ?? [])
    .filter((key) => key.startsWith(WORK_PREFIX))
    .toSorted((one, other) => timeOf(other) - timeOf(one));

function loadWork(key: string): SavedWork | undefined {
  const work = load("localStorage", key, parseWork);
  return work && { key, work, time: timeOf(key) > 0 ? new Date(timeOf(key)) : undefined };
}

/** The version under this key, or else the latest one that has replaced it. */
export function followWork(key: string): SavedWork | undefined {
  const keys = savedKeys().filter((other) => nameOf(other) === nameOf(key));
  return loadWork(keys.includes(key) ? key : (keys[0] ?? key));
}

export const savedWorks = (): SavedWork[] => savedKeys().flatMap((key) => loadWork(key) ?? []);

/** Equal works get equal texts. */
const jsonOf = ({ valves, requests, workspace, home }: StoredWork): string =>
  JSON.stringify({
    valves: Object.fromEntries(Object.entries(valves).toSorted()),
    requests,
    workspace,
    home,
  });

/**
 * Saves a work under a new key, in place of its earlier version and of its equals. They make room first,
 * since a big log would not fit twice, and come back if the work does not fit.
 */
export function saveWork(work: StoredWork, earlier?: string): string | undefined {
  const [key, json] = [newKey(Date.now(), earlier), jsonOf(work)];
  const replaced = savedKeys()
    .map((other) => [other, read("localStorage", other)] as const)
    .filter(([other, text]) => other === earlier || text === json);
  for (const [other] of replaced) deleteWork(other);
  if (write("localStorage", key, json)) return key;
  for (const [other, text] of replaced) write("localStorage", other, text);
  return undefined;
}

export const putBack = (key: string, work: StoredWork): boolean => write("localStorage", key, jsonOf(work));

export const deleteWork = (key: string): boolean => write("localStorage", key, undefined);

export const tabKey = (): string | undefined => read("sessionStorage", TAB);

export const setTabKey = (key?: string): boolean => write("sessionStorage", TAB, key);

/** Moves the works under a key of release 0.1.0 into the list. What does not fit stays where it is. */
function adopt(place: Place, oldKey: string, firstTime: number): string | undefined {
  const value = load(place, oldKey, (found) => found);
  if (value === undefined) return undefined;
  write(place, oldKey, undefined);
  const works = [value].flat();
  const keys = works.map((work, at) => {
    const json = JSON.stringify(work);
    const key = savedKeys().find((other) => read("localStorage", other) === json) ?? newKey(firstTime - at);
    return write("localStorage", key, json) ? key : undefined;
  });
  const left = works.filter((_, at) => !keys[at]);
  if (left.length > 0) store(place, oldKey, Array.isArray(value) ? left : value);
  return keys[0];
}

/** Their times are below zero, and only keep them in order. */
export function adoptFirstRelease(): void {
  adopt("localStorage", FIRST_RELEASE.work, -1);
  adopt("localStorage", FIRST_RELEASE.setAside, -3);
  const inTab = adopt("sessionStorage", FIRST_RELEASE.work, -2);
  if (inTab) setTabKey(inTab);
}

/** What release 0.1.0 saved last, where a full storage kept it out of the list. */
export const firstReleaseWork = (): StoredWork | undefined =>
  load("localStorage", FIRST_RELEASE.work, parseWork);
