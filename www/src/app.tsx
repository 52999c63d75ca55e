import { useMemo, useRef } from "preact/hooks";
import { createPolicy, type Span } from "valvegate";
import { Header } from "./header.js";
import { Notices } from "./notices.js";
import { useEntries } from "./requests/entries.js";
import { RequestsPane, revealSpan } from "./requests/pane.js";
import { ResultsPane } from "./results/pane.js";
import { verdictOn } from "./results/verdict.js";
import { useGradualMap } from "./ui/gradual.js";
import { Toast } from "./ui/toast.js";
import { ValvesPane } from "./valves/pane.js";
import { useEditor } from "./work/editor.js";
import { useKeeper } from "./work/keeper.js";
import type { Opening } from "./work/open.js";

export function App({ opening }: { opening: Opening }) {
  const editor = useEditor(opening.work);
  const keeper = useKeeper(editor, opening);
  const { valves, requests, workspace, home } = editor.work;
  const policy = useMemo(() => createPolicy(valves, { workspace, home }), [valves, workspace, home]);
  const entries = useEntries(requests);
  const verdicts = useGradualMap(entries, policy, verdictOn);
  const box = useRef<HTMLTextAreaElement>(null);
  const reveal = (span: Span, line: number) => revealSpan(box.current!, span, line);

  return (
    <>
      <Header editor={editor} />
      <Notices keeper={keeper} />
      <main>
        <ValvesPane editor={editor} policy={policy} />
        <RequestsPane editor={editor} box={box} entries={entries} verdicts={verdicts.results} />
        <ResultsPane editor={editor} policy={policy} entries={entries} verdicts={verdicts} reveal={reveal} />
      </main>
      <Toast message={editor.message} />
    </>
  );
}
