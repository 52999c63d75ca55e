// Which work the page shows: this tab's, a link's, the latest saved one or the examples.
import { examples } from "./examples.js";
import { readLink } from "./link.js";
import {
  adoptFirstRelease,
  firstReleaseWork,
  followWork,
  savedKeys,
  tabKey,
  type SavedWork,
} from "./storage.js";
import { completed, type Work } from "./work.js";

export interface Opening {
  work: Work;
  /** Its place in the saved list. A link and the examples have none until they are edited. */
  key?: string;
  /** Why the link in the address did not open. */
  error?: string;
  link?: "whole" | "valves";
}

/** What the page keeps in each entry of the tab's history. */
export interface AddressState {
  key?: string;
}

export const openSaved = ({ key, work }: SavedWork): Opening => ({ key, work: completed(work) });

function openKey(key: unknown): Opening | undefined {
  const saved = typeof key === "string" ? followWork(key) : undefined;
  return saved && openSaved(saved);
}

function openLatest(): Opening {
  for (const key of savedKeys()) {
    const opening = openKey(key);
    if (opening) return opening;
  }
  const first = firstReleaseWork();
  return { work: first ? completed(first) : examples };
}

/** The work that this entry of the history stands for. For a broken link, it is the latest one. */
export async function openAddress(): Promise<Opening> {
  const saved = openKey((history.state as AddressState | null)?.key);
  if (saved || !location.hash) return saved ?? openLatest();
  const linked = await readLink(location.hash);
  if (typeof linked === "string") return { ...openLatest(), error: linked };
  return { work: completed(linked), link: linked.requests === undefined ? "valves" : "whole" };
}

export async function openWork(): Promise<Opening> {
  adoptFirstRelease();
  const [visit] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  // The address follows the work only after a pause, so it may be a few keys behind.
  return (visit?.type === "reload" && openKey(tabKey())) || openAddress();
}
