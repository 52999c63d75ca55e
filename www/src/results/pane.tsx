import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Dialect, Policy, Span, TextEntry } from "valvegate";
import { DialogButton } from "../ui/dialog.js";
import { useGradualMap } from "../ui/gradual.js";
import type { Editor } from "../work/editor.js";
import { Refusals } from "./refusals.js";
import { Rows } from "./rows.js";
import { searchFor } from "./search.js";
import { SuggestionForm } from "./suggestion.js";
import { Totals, type Filter } from "./totals.js";
import { verdictOn } from "./verdict.js";

/** A list up to this long is shown whole, so that the browser's own search finds every row. */
const LONGEST_UNPAGED = 500;
const PAGE_ROWS = 50;

interface Props {
  editor: Editor;
  policy: Policy;
  entries: TextEntry[];
  reveal(span: Span): void;
}

export function ResultsPane({ editor, policy, entries, reveal }: Props) {
  const [filter, setFilter] = useState<Filter>();
  const [search, setSearch] = useState("");
  const [dialect, setDialect] = useState<Dialect>("current");
  const isEmpty = entries.length === 0;

  function showAll() {
    setFilter(undefined);
    setSearch("");
  }

  // A filter that was chosen for other requests would hide the new ones.
  useLayoutEffect(showAll, [editor.batch, isEmpty]);

  const found = useMemo(
    () => (search.trim() ? entries.filter(searchFor(search)) : entries),
    [entries, search],
  );
  const total = useMemo(() => found.filter((entry) => !("error" in entry)).length, [found]);
  const { results: verdicts, isPending } = useGradualMap(found, policy, verdictOn);
  const filtered = useMemo(
    () => (filter ? found.filter((_, at) => verdicts[at] && filter.accepts(verdicts[at])) : found),
    [found, filter, filter && verdicts],
  );

  return (
    <section id="results" class="pane" tabIndex={-1} aria-busy={isPending}>
      <div class="pane-head">
        <h2>Decisions</h2>
        <input
          type="search"
          aria-label="Search"
          placeholder="Search for a word"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
        <DialogButton label="Suggest" title="Suggested valves">
          {(close) => <SuggestionForm editor={editor} policy={policy} entries={entries} close={close} />}
        </DialogButton>
      </div>
      <Totals total={total} verdicts={verdicts} chosen={filter} choose={setFilter} />
      <div class="pane-body">
        <Refusals verdicts={verdicts} chosen={filter} choose={setFilter} />
        {/* Another list starts on its first page. */}
        <Rows
          key={JSON.stringify([editor.batch, filter?.id, search])}
          editor={editor}
          policy={policy}
          entries={filtered}
          pageRows={entries.length > LONGEST_UNPAGED ? PAGE_ROWS : LONGEST_UNPAGED}
          dialect={dialect}
          reveal={reveal}
        />
        {isEmpty && <p class="empty">Type a command to see how it is decided.</p>}
        {!isEmpty && filtered.length === 0 && !isPending && (
          <p class="empty">
            Nothing matches. <button onClick={showAll}>Show all</button>
          </p>
        )}
      </div>
      <div class="pane-foot">
        <p>The page has no disk, so it follows no links and looks into no folders.</p>
        <select
          aria-label="Copilot SDK"
          onChange={(event) => setDialect(event.currentTarget.value as Dialect)}
        >
          <option value="current">SDK 0.3+</option>
          <option value="legacy">SDK ≤ 0.2.2</option>
        </select>
      </div>
    </section>
  );
}
