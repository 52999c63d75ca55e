import { useEffect, useMemo, useRef, useState } from "preact/hooks";

/** How long the page may be kept from painting or taking a key. */
const SLICE_MS = 6;
/** More than this never fit into one slice, so trying would only delay the paint. */
const MOST_AT_ONCE = 2000;

export interface Gradual<Result> {
  /** While pending, the later results are still those of the last finished run, or missing. */
  results: Result[];
  isPending: boolean;
}

/** Maps at once what fits into one slice of time, and the rest after the page has painted. */
export function useGradualMap<Item, Context, Result>(
  items: Item[],
  context: Context,
  map: (item: Item, context: Context) => Result,
): Gradual<Result> {
  const finished = useRef<Result[]>([]);
  const [, showFinished] = useState<Result[]>();

  function advance(results: Result[]): Result[] {
    const deadline = performance.now() + SLICE_MS;
    while (results.length < items.length && performance.now() < deadline) {
      results.push(map(items[results.length]!, context));
    }
    return results;
  }

  const results = useMemo(() => (items.length > MOST_AT_ONCE ? [] : advance([])), [items, context]);
  const isPending = results.length < items.length;
  if (!isPending) finished.current = results;

  useEffect(() => {
    if (!isPending) return;
    // Timers in a chain wait 4 ms each, and messages do not.
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener("message", () => {
      if (advance(results).length < items.length) port2.postMessage(null);
      else showFinished(results);
    });
    port1.start();
    port2.postMessage(null);
    return () => port1.close();
  }, [results]);

  return useMemo(() => {
    const stale = finished.current.slice(results.length, items.length);
    return { results: isPending ? results.concat(stale) : results, isPending };
  }, [results, isPending]);
}
