import type { EditorView } from "@codemirror/view";
import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Policy, TextEntry } from "valvegate";
import { pickFile, readFile } from "../ui/files.js";
import type { Editor } from "../work/editor.js";
import { examples } from "../work/examples.js";
import { withPlainLineEnds } from "../work/work.js";
import { boxState, createBox } from "./box.js";
import { showDecisions } from "./marks.js";

interface Props {
  editor: Editor;
  policy: Policy;
  entries: TextEntry[];
  view: RefObject<EditorView | null>;
}

export function RequestsPane({ editor, policy, entries, view }: Props) {
  const { requests } = editor.work;
  const host = useRef<HTMLDivElement>(null);
  const inBox = useRef<string | undefined>(undefined);

  function onType(text: string) {
    inBox.current = text;
    editor.type("requests", { requests: text });
  }

  function onPasteOverAll(text: string) {
    inBox.current = text;
    editor.replace({ requests: text }, "Replaced the requests");
  }

  async function onFile(file: File) {
    try {
      editor.replace({ requests: withPlainLineEnds(await readFile(file)) }, `Opened ${file.name}`);
    } catch (error) {
      editor.say((error as Error).message);
    }
  }

  useLayoutEffect(() => {
    view.current ??= createBox(host.current!);
    if (inBox.current !== requests)
      view.current.setState(boxState(requests, { onType, onPasteOverAll, onFile }));
    inBox.current = requests;
    view.current.dispatch({ effects: showDecisions.of({ entries, policy }) });
  }, [entries, policy]);

  return (
    <section id="requests" class="pane" tabIndex={-1}>
      <div class="pane-head">
        <h2>Requests</h2>
        <button onClick={() => pickFile(onFile)}>Open log</button>
        <button onClick={() => editor.replace({ requests: examples.requests }, "Loaded the examples")}>
          Examples
        </button>
        <button onClick={() => editor.replace({ requests: "" }, "Cleared the box")}>Clear</button>
      </div>
      <div class="editor" ref={host} />
      <p class="pane-foot">Commands, JSON and decision logs. Nothing is run.</p>
    </section>
  );
}
