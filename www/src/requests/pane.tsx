import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Span, TextEntry } from "valvegate";
import type { Verdict } from "../results/verdict.js";
import { pickFile, readFile } from "../ui/files.js";
import type { Editor } from "../work/editor.js";
import { examples } from "../work/examples.js";
import { withPlainLineEnds } from "../work/work.js";
import { Gutter, LINE_HEIGHT } from "./gutter.js";

interface Props {
  editor: Editor;
  box: RefObject<HTMLTextAreaElement | null>;
  entries: TextEntry[];
  verdicts: Verdict[];
}

export function revealSpan(box: HTMLTextAreaElement, { start, end }: Span, line: number): void {
  box.setSelectionRange(start, end);
  box.focus();
  box.scrollTo(0, line * LINE_HEIGHT - box.clientHeight / 2);
}

export function RequestsPane({ editor, box, entries, verdicts }: Props) {
  const { requests } = editor.work;
  // Reading or writing the value of a box that holds a big log is slow, so it is not a controlled input.
  const inBox = useRef("");
  useLayoutEffect(() => {
    if (inBox.current !== requests) box.current!.value = inBox.current = requests;
  }, [requests]);

  useLayoutEffect(() => {
    // Chromium's autofill listens on the document, and copies the whole log whenever the caret moves.
    box.current!.addEventListener("selectionchange", (event) => event.stopPropagation());
  }, [box]);

  async function open(file: File) {
    try {
      editor.replace({ requests: withPlainLineEnds(await readFile(file)) }, `Opened ${file.name}`);
    } catch (error) {
      editor.say((error as Error).message);
    }
  }

  function drop(event: DragEvent) {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    void open(file);
  }

  return (
    <section id="requests" class="pane" tabIndex={-1}>
      <div class="pane-head">
        <h2>
          <label for="requests-box">Requests</label>
        </h2>
        <button onClick={() => pickFile(open)}>Open log</button>
        <button onClick={() => editor.replace({ requests: examples.requests }, "Loaded the examples")}>
          Examples
        </button>
        <button onClick={() => editor.replace({ requests: "" }, "Cleared the box")}>Clear</button>
      </div>
      {/* A form of its own, or the browser's autofill copies the whole log for each key in any other field. */}
      <form class="editor">
        <Gutter box={box} entries={entries} verdicts={verdicts} />
        <textarea
          id="requests-box"
          ref={box}
          aria-describedby="requests-help"
          placeholder="git status && npm test"
          wrap="off"
          spellcheck={false}
          autocapitalize="off"
          autocomplete="off"
          onDrop={drop}
          onInput={({ currentTarget }) => {
            inBox.current = currentTarget.value;
            editor.type("requests", { requests: inBox.current });
          }}
        />
      </form>
      <p id="requests-help" class="pane-foot">
        Commands, JSON and decision logs, in any mix. Nothing is run.
      </p>
    </section>
  );
}
