import type { EditorView } from "@codemirror/view";
import { useMemo, useRef } from "preact/hooks";
import { createPolicy, type Span } from "valvegate";
import { Header } from "./header.js";
import { Notices } from "./notices.js";
import { revealSpan } from "./requests/box.js";
import { useEntries } from "./requests/entries.js";
import { RequestsPane } from "./requests/pane.js";
import { ResultsPane } from "./results/pane.js";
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
  const view = useRef<EditorView>(null);
  const reveal = (span: Span) => revealSpan(view.current!, span);

  return (
    <>
      <Header editor={editor} keeper={keeper} />
      <Notices editor={editor} keeper={keeper} />
      <main>
        <ValvesPane editor={editor} policy={policy} />
        <RequestsPane editor={editor} policy={policy} entries={entries} view={view} />
        <ResultsPane editor={editor} policy={policy} entries={entries} reveal={reveal} />
      </main>
      <Toast message={editor.message} />
    </>
  );
}
