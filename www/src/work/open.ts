// Which work the page shows: this tab's, a link's, the saved one or the examples.
import { examples } from "./examples.js";
import { readLink } from "./link.js";
import { loadSetAside, loadWork, setAside } from "./storage.js";
import { isSameWork, type StoredWork, type Work } from "./work.js";

export interface Opening {
  work: Work;
  notice?: string;
  /** The address holds a link that did not open, and keeps it until the work changes. */
  isLinkBroken?: boolean;
}

/** Marks a history entry whose fragment the page wrote. The tab's saved work is never older than that. */
export const OWN_ADDRESS = "valvegate";

export const completed = (work: StoredWork): Work => ({ requests: "", ...work });

/** Sets the saved work aside, unless it is this work. */
export function makeWayFor(work: Work): void {
  const saved = loadWork("localStorage");
  if (saved && !isSameWork(completed(saved), work)) setAside(saved);
}

/** Opens the link in the address in place of `own`, which stays if the link is broken. */
export async function openLink(own: Work): Promise<Opening> {
  const linked = await readLink(location.hash);
  if (typeof linked === "string") {
    return { work: own, notice: `${linked} Your own work is untouched.`, isLinkBroken: true };
  }
  const work = { requests: own.requests, ...linked };
  makeWayFor(work);
  if (linked.requests !== undefined) return { work };
  return { work, notice: "This link holds valves only, because its log was too long to share." };
}

export async function openWork(): Promise<Opening> {
  const [visit] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  // A reload that begins just as the address is rewritten loses the mark.
  const isSameTab = history.state === OWN_ADDRESS || visit?.type === "reload";
  const inTab = isSameTab && loadWork("sessionStorage");
  if (inTab) return { work: completed(inTab) };
  const own = completed(loadWork("localStorage") ?? loadSetAside()[0] ?? examples);
  return location.hash ? openLink(own) : { work: own };
}
