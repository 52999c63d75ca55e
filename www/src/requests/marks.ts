// Marks in the Requests box: each line's outcome, and the offending parts. Only what is in view is decided.
import { StateEffect, type Range } from "@codemirror/state";
import { Decoration, ViewPlugin, type EditorView, type ViewUpdate } from "@codemirror/view";
import { subjectOf, type Policy, type Span, type TextEntry } from "valvegate";
import { explain } from "../results/verdict.js";

/** A JSON array can put any number of requests on one line. */
const MOST_ENTRIES = 300;
const MOST_MARKS_EACH = 50;

interface Decided {
  entries: TextEntry[];
  policy: Policy;
}

export const showDecisions = StateEffect.define<Decided>();

/** Finds a span of the subject in its request's text, where JSON may have escaped it. */
function placeIn(text: string, subject: string, { start, end }: Span): Span {
  if (text === subject) return { start, end };
  const quote = text.lastIndexOf(JSON.stringify(subject));
  if (quote < 0) return { start: 0, end: text.length };
  const offset = (index: number) => quote + JSON.stringify(subject.slice(0, index)).length - 1;
  return { start: offset(start), end: offset(end) };
}

function* lineMarks({ state, viewport }: EditorView, { start, end }: Span, status: string) {
  const mark = Decoration.line({ class: `decided ${status}` });
  for (let at = Math.max(start, viewport.from); at <= Math.min(end, viewport.to);) {
    const line = state.doc.lineAt(at);
    yield mark.range(line.from);
    at = line.to + 1;
  }
}

function* entryMarks(view: EditorView, entry: TextEntry, policy: Policy): Iterable<Range<Decoration>> {
  if ("error" in entry) return yield* lineMarks(view, entry.span, "unreadable");
  const { outcome, actions } = explain(entry, policy);
  yield* lineMarks(view, entry.span, outcome);
  if (outcome === "allow") return;
  const [text, subject] = [view.state.sliceDoc(entry.span.start, entry.span.end), subjectOf(entry.request)];
  for (const action of actions.filter((one) => one.outcome !== "allow").slice(0, MOST_MARKS_EACH)) {
    const { start, end } = placeIn(text, subject, action.span);
    const mark = Decoration.mark({
      class: `offence ${action.outcome}`,
      attributes: { title: action.reason },
    });
    if (start < end) yield mark.range(entry.span.start + start, entry.span.start + end);
  }
}

function marksInView(view: EditorView, { entries, policy }: Decided) {
  const { from, to } = view.viewport;
  const inView = entries.filter(({ span }) => span.end >= from && span.start <= to).slice(0, MOST_ENTRIES);
  return Decoration.set(
    inView.flatMap((entry) => [...entryMarks(view, entry, policy)]),
    true,
  );
}

class Marks {
  decorations = Decoration.none;
  #decided?: Decided;

  update({ view, transactions, changes, docChanged, viewportChanged }: ViewUpdate): void {
    const next = transactions.flatMap(({ effects }) => effects).find((effect) => effect.is(showDecisions));
    this.#decided = next?.value ?? this.#decided;
    // After an edit the marks move along, until the text has been read again.
    if (docChanged) this.decorations = this.decorations.map(changes);
    else if (this.#decided && (next || viewportChanged)) this.decorations = marksInView(view, this.#decided);
  }
}

export const marks = ViewPlugin.fromClass(Marks, { decorations: ({ decorations }) => decorations });
