// The rows, in pages when there are many.
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Dialect, Fix, Policy, Span, TextEntry } from "valvegate";
import { useGradualMap } from "../ui/gradual.js";
import type { Editor } from "../work/editor.js";
import { Pager } from "./pager.js";
import { Row, UnreadableRow } from "./row.js";
import { contextOf } from "./verdict.js";

interface Props {
  editor: Editor;
  policy: Policy;
  entries: TextEntry[];
  pageRows: number;
  dialect: Dialect;
  reveal(span: Span): void;
}

function fixFor(entry: TextEntry, policy: Policy): Fix | null {
  if ("error" in entry || policy.decide(entry.request, contextOf(entry)).outcome === "allow") return null;
  return policy.fixFor(entry.request, contextOf(entry));
}

const offerFor = (entry: TextEntry, policy: Policy) => ({ line: entry.line, fix: fixFor(entry, policy) });

export function Rows({ editor, policy, entries, pageRows, dialect, reveal }: Props) {
  const [turned, setTurned] = useState<{ page: number }>();
  const top = useRef<HTMLDivElement>(null);
  const page = Math.min(turned?.page ?? 0, Math.max(Math.ceil(entries.length / pageRows) - 1, 0));
  const start = page * pageRows;
  const shown = useMemo(() => entries.slice(start, start + pageRows), [entries, start, pageRows]);
  const offers = useGradualMap(shown, policy, offerFor).results;

  useLayoutEffect(() => {
    if (turned) top.current!.scrollIntoView({ block: "nearest" });
  }, [turned]);

  function applyFixFor(entry: TextEntry) {
    // The fix on show may be a keystroke behind the valves.
    const fix = fixFor(entry, policy);
    if (fix) editor.applyFix(fix);
  }

  return (
    <div>
      <div ref={top} />
      <Pager page={page} pageRows={pageRows} rows={entries.length} turnTo={(to) => setTurned({ page: to })} />
      <ol class="rows" aria-label="Decisions">
        {shown.map((entry, at) =>
          "error" in entry ? (
            <UnreadableRow key={start + at} entry={entry} text={editor.work.requests} reveal={reveal} />
          ) : (
            <Row
              key={start + at}
              entry={entry}
              policy={policy}
              dialect={dialect}
              fix={offers[at]?.line === entry.line ? offers[at].fix : null}
              applyFix={() => applyFixFor(entry)}
              reveal={reveal}
            />
          ),
        )}
      </ol>
    </div>
  );
}
