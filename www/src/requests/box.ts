// The Requests box, which is a CodeMirror editor.
import { history, historyKeymap, standardKeymap } from "@codemirror/commands";
import { EditorState, type Extension, type Transaction } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import type { Span } from "valvegate";
import { marks } from "./marks.js";

/** The page's style sheet does not reach into the box, but its variables do. */
const theme = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "12.5px/22px var(--mono)", fontVariantLigatures: "none", scrollbarWidth: "thin" },
  ".cm-content": { caretColor: "var(--ink) !important", padding: "10px 0" },
  ".cm-gutters": { background: "var(--surface)", border: "0", color: "var(--faint)", fontSize: "11px" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "36px", padding: "0 7px" },
  ".cm-line": { padding: "0 10px 0 11px" },
  ".cm-placeholder": { color: "var(--faint)" },
  ".allow": { "--tone": "var(--green)" },
  ".ask": { "--tone": "var(--amber)" },
  ".deny": { "--tone": "var(--red)" },
  ".unreadable": { "--tone": "var(--faint)", color: "var(--faint)" },
  ".decided": { background: "linear-gradient(var(--tone) 0 0) left / 3px 100% no-repeat" },
  ".offence": {
    background: "color-mix(in srgb, var(--tone) 11%, transparent)",
    color: "var(--tone)",
    textDecoration: "underline 1.5px",
    textUnderlineOffset: "4px",
  },
});

export interface BoxEvents {
  onType(text: string): void;
  onPasteOverAll(text: string): void;
  onFile(file: File): void;
}

/**
 * Chromium types a text from dictation or automation line by line, which takes minutes for a log. Over marked
 * text it also writes inline styles, which the page's security policy forbids.
 */
function insertAtOnce({ inputType, data: insert }: InputEvent, view: EditorView): boolean {
  // CodeMirror may not have heard of the latest selection yet. Only Chromium's shadow roots tell theirs.
  const selection = (view.root as Partial<Document>).getSelection?.();
  if (inputType !== "insertText" || !insert || !selection?.rangeCount) return false;
  const range = selection.getRangeAt(0);
  if (range.collapsed && !insert.includes("\n")) return false;
  const from = view.posAtDOM(range.startContainer, range.startOffset);
  // Selecting all of the box from outside can end in the gap that stands for the lines out of view.
  const endsInGap = range.endContainer === view.contentDOM.querySelector(".cm-gap:last-child");
  const to = endsInGap ? view.state.doc.length : view.posAtDOM(range.endContainer, range.endOffset);
  const changes = view.state.changes({ from, to, insert });
  view.dispatch({
    changes,
    selection: { anchor: changes.mapPos(to, 1) },
    userEvent: "input.type",
    scrollIntoView: true,
  });
  return true;
}

function pastesOverAll(transaction: Transaction): boolean {
  const { doc, selection } = transaction.startState;
  const { from, to, empty } = selection.main;
  return transaction.isUserEvent("input.paste") && !empty && to - from === doc.length;
}

function listeners({ onType, onPasteOverAll, onFile }: BoxEvents): Extension {
  return [
    EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      const report = transactions.some(pastesOverAll) ? onPasteOverAll : onType;
      if (docChanged) report(state.doc.toString());
    }),
    EditorView.domEventHandlers({
      drop({ dataTransfer }) {
        const file = dataTransfer?.files[0];
        if (file) onFile(file);
        return file !== undefined;
      },
      beforeinput: insertAtOnce,
    }),
  ];
}

export const boxState = (doc: string, events: BoxEvents): EditorState =>
  EditorState.create({
    doc,
    extensions: [
      EditorView.contentAttributes.of({ "aria-label": "Requests" }),
      placeholder("git status && npm test"),
      lineNumbers(),
      highlightSpecialChars(),
      history(),
      keymap.of([...standardKeymap, ...historyKeymap]),
      theme,
      marks,
      listeners(events),
    ],
  });

/** In a shadow root CodeMirror needs no inline style sheet, which the page's security policy forbids. */
export const createBox = (host: HTMLElement): EditorView =>
  new EditorView({ parent: host.attachShadow({ mode: "open" }) });

export function revealSpan(view: EditorView, { start, end }: Span): void {
  view.dispatch({
    selection: { anchor: end, head: start },
    effects: EditorView.scrollIntoView(start, { y: "center" }),
  });
  view.focus();
}
