// The requests in the box. Reading a big log takes too long to do on every keystroke.
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { readRequests, type TextEntry } from "valvegate";

/** A text up to this long is read whole at once. */
const QUICK_LENGTH = 100_000;
const PAUSE_MS = 600;

interface Reading {
  text: string;
  entries: TextEntry[];
  /** A quote can reach far past the edited lines, so a patched reading holds only until typing pauses. */
  isPatched?: boolean;
}

const readWhole = (text: string): Reading => ({ text, entries: readRequests(text) });

/** The greatest length up to `most` for which two texts agree. Comparing slices beats a loop over characters. */
function agreedLength(most: number, agree: (from: number, to: number) => boolean): number {
  let length = 0;
  for (let step = 1 << 16; step > 0; step >>= 4) {
    while (length + step <= most && agree(length, length + step)) length += step;
  }
  return length;
}

const moved = (entry: TextEntry, characters: number, lines: number): TextEntry => ({
  ...entry,
  line: entry.line + lines,
  lastLine: entry.lastLine + lines,
  span: { start: entry.span.start + characters, end: entry.span.end + characters },
});

const lineBreaks = (text: string): number => text.split("\n").length - 1;

/** Reads again only the requests around the edit. */
function patched({ text: old, entries }: Reading, text: string): Reading {
  const shorter = Math.min(old.length, text.length);
  const head = agreedLength(shorter, (from, to) => old.slice(from, to) === text.slice(from, to));
  const fromEnd = (whole: string, from: number, to: number) =>
    whole.slice(whole.length - to, whole.length - from);
  const tail = agreedLength(shorter - head, (from, to) => fromEnd(old, from, to) === fromEnd(text, from, to));

  const first = entries.findLast(({ span }) => span.end < head);
  const start = first?.span.start ?? 0;
  const nextStart = (past: number) => entries.find(({ span }) => span.start > past)?.span.start ?? old.length;
  // The request after the edit is read too, since it may have joined the edited line.
  const end = nextStart(nextStart(old.length - tail));
  const growth = text.length - old.length;
  const edited = text.slice(start, end + growth);
  if (edited.length > QUICK_LENGTH) return readWhole(text);

  const addedLines = lineBreaks(edited) - lineBreaks(old.slice(start, end));
  const before = entries.filter(({ span }) => span.start < start);
  const within = readRequests(edited).map((entry) => moved(entry, start, (first?.line ?? 1) - 1));
  const after = entries
    .filter(({ span }) => span.start >= end)
    .map((entry) => moved(entry, growth, addedLines));
  return { text, entries: before.concat(within, after), isPatched: true };
}

export function useEntries(text: string): TextEntry[] {
  const last = useRef<Reading | undefined>(undefined);
  const [checked, setChecked] = useState<Reading>();
  const reading = useMemo(() => {
    if (checked?.text === text) return checked;
    return last.current && text.length > QUICK_LENGTH ? patched(last.current, text) : readWhole(text);
  }, [text, checked]);
  last.current = reading;

  useEffect(() => {
    if (!reading.isPatched) return;
    const timer = setTimeout(() => setChecked(readWhole(reading.text)), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [reading]);

  return reading.entries;
}
