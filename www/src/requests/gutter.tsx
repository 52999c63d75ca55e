import type { RefObject } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { TextEntry } from "valvegate";
import type { Verdict } from "../results/verdict.js";

/** In pixels, as in the style sheet. */
export const LINE_HEIGHT = 22;

interface Props {
  box: RefObject<HTMLTextAreaElement | null>;
  entries: TextEntry[];
  verdicts: Verdict[];
}

/** The line number and outcome of each request in view. */
export function Gutter({ box, entries, verdicts }: Props) {
  const [top, setTop] = useState(0);
  useEffect(() => {
    const element = box.current!;
    const follow = () => setTop(element.scrollTop);
    element.addEventListener("scroll", follow);
    return () => element.removeEventListener("scroll", follow);
  }, [box]);

  const lastLine = (top + Math.max(screen.height, innerHeight)) / LINE_HEIGHT + 1;
  const marks = new Map<number, string | undefined>();
  const first = entries.findIndex(({ line }) => line * LINE_HEIGHT >= top - LINE_HEIGHT);
  for (let index = first; (entries[index]?.line ?? Infinity) <= lastLine; index++) {
    const { line } = entries[index]!;
    const status = verdicts[index]?.status;
    // The requests of a JSON array share a line, which has a colour only if they agree.
    marks.set(line, marks.has(line) && marks.get(line) !== status ? undefined : status);
  }

  return (
    <div class="gutter" aria-hidden="true">
      {[...marks].map(([line, status]) => (
        <div key={line} class={status} style={{ top: `${(line - 1) * LINE_HEIGHT - top}px` }}>
          {line}
        </div>
      ))}
    </div>
  );
}
