import { useMemo, useRef, useState } from "preact/hooks";
import type { Dialect, Fix, Policy, Span, TextEntry } from "valvegate";
import { DialogButton } from "../ui/dialog.js";
import { useGradualMap, type Gradual } from "../ui/gradual.js";
import { grouped } from "../ui/text.js";
import type { Editor } from "../work/editor.js";
import { Row, UnreadableRow } from "./row.js";
import { SuggestionForm } from "./suggestion.js";
import { Totals, type Filter } from "./totals.js";
import type { Verdict } from "./verdict.js";

/** A list up to this long is shown whole, so that the browser's own search finds every row. */
const LONGEST_UNPAGED = 500;
const PAGE_ROWS = 50;

interface Props {
  editor: Editor;
  policy: Policy;
  entries: TextEntry[];
  verdicts: Gradual<Verdict>;
  reveal(span: Span, line: number): void;
}

const fixFor = (entry: TextEntry, policy: Policy): Fix | null =>
  "error" in entry || policy.decide(entry.request).outcome === "allow" ? null : policy.fixFor(entry.request);

const mentions = (entry: TextEntry, lowerCase: string): boolean =>
  Object.values("error" in entry ? [entry.error] : (entry.request ?? {})).some(
    (value) => typeof value === "string" && value.toLowerCase().includes(lowerCase),
  );

export function ResultsPane({ editor, policy, entries, verdicts, reveal }: Props) {
  const [filter, setFilter] = useState<Filter>();
  const [search, setSearch] = useState("");
  const [dialect, setDialect] = useState<Dialect>("current");
  const [wantedPage, setPage] = useState(0);
  const list = useRef<HTMLDivElement>(null);

  const total = useMemo(() => entries.filter((entry) => !("error" in entry)).length, [entries]);
  const filtered = useMemo(
    () =>
      filter
        ? entries.filter((_, at) => verdicts.results[at] && filter.accepts(verdicts.results[at]))
        : entries,
    [entries, filter, filter && verdicts],
  );
  const found = useMemo(() => {
    const lowerCase = search.toLowerCase();
    return search ? filtered.filter((entry) => mentions(entry, lowerCase)) : filtered;
  }, [filtered, search]);

  const pageRows = entries.length > LONGEST_UNPAGED ? PAGE_ROWS : LONGEST_UNPAGED;
  const pages = Math.max(Math.ceil(found.length / pageRows), 1);
  const page = Math.min(wantedPage, pages - 1);
  const start = page * pageRows;
  const shown = useMemo(() => found.slice(start, start + pageRows), [found, start, pageRows]);
  const fixes = useGradualMap(shown, policy, fixFor).results;

  function turnTo(next: number) {
    setPage(Math.max(next, 0));
    list.current!.scrollTop = 0;
  }

  function applyFixFor(entry: TextEntry) {
    // The fix on show may be a keystroke behind the valves.
    const fix = fixFor(entry, policy);
    if (fix) editor.applyFix(fix);
  }

  return (
    <section id="results" class="pane" tabIndex={-1} aria-busy={verdicts.isPending}>
      <div class="pane-head">
        <h2>Decisions</h2>
        <input
          type="search"
          aria-label="Search"
          placeholder="Search"
          value={search}
          onInput={(event) => {
            setSearch(event.currentTarget.value);
            turnTo(0);
          }}
        />
        <select
          aria-label="Copilot SDK"
          onChange={(event) => setDialect(event.currentTarget.value as Dialect)}
        >
          <option value="current">SDK 0.3+</option>
          <option value="legacy">SDK ≤ 0.2.2</option>
        </select>
        <DialogButton label="Suggest" title="Suggested valves">
          {(close) => <SuggestionForm editor={editor} policy={policy} entries={entries} close={close} />}
        </DialogButton>
      </div>
      <Totals
        total={total}
        verdicts={verdicts.results}
        chosen={filter}
        choose={(next) => {
          setFilter(next);
          turnTo(0);
        }}
      />
      <div class="pane-body" ref={list}>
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
                fix={fixes[at]}
                applyFix={() => applyFixFor(entry)}
                reveal={reveal}
              />
            ),
          )}
        </ol>
        {shown.length === 0 && (
          <p class="empty">
            {entries.length > 0 ? "Nothing matches the filter." : "Type a command to see how it is decided."}
          </p>
        )}
      </div>
      {pages > 1 ? (
        <nav class="pane-foot pager" aria-label="Pages">
          <span aria-live="polite">
            {grouped(start + 1)}–{grouped(start + shown.length)} of {grouped(found.length)}
          </span>
          {Object.entries({ First: 0, Previous: page - 1, Next: page + 1, Last: pages - 1 }).map(
            ([label, to]) => (
              <button
                key={label}
                aria-disabled={to === page || to < 0 || to >= pages}
                onClick={() => turnTo(to)}
              >
                {label}
              </button>
            ),
          )}
        </nav>
      ) : (
        <p class="pane-foot">
          The <dfn>documented handler</dfn> is the usual Python recipe: it matches only a command's start.
        </p>
      )}
    </section>
  );
}
