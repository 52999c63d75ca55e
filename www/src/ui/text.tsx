// Words and marked-up text. Everything is rendered as text nodes.
import type { Span } from "valvegate";

const numbers = new Intl.NumberFormat("en");

export const grouped = (count: number): string => numbers.format(count);

export const counted = (count: number, noun: string): string =>
  `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/** For where room is short. */
export const withoutPrefix = (text: string): string => text.replaceAll(" PERMISSIONS_", " ");

/** The engine's sentences put code in backticks. */
export function Sentence({ text }: { text: string }) {
  const parts = text.split(/(?<=^|\s)`(.+?)`(?=[\s:;,.]|$)/);
  return <>{parts.map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

export interface Stretch<Tone> {
  text: string;
  tone?: Tone;
}

/** Cuts a text where its tone changes. Where spans overlap, the later one wins. */
export function stretches<Tone>(text: string, spans: { span: Span; tone: Tone }[]): Stretch<Tone>[] {
  // oxlint-disable-next-line unicorn/no-new-array -- Array.from is many times slower on a long text
  const tones = new Array<Tone | undefined>(text.length);
  for (const { span, tone } of spans) tones.fill(tone, Math.max(span.start, 0), Math.max(span.end, 0));
  const found: Stretch<Tone>[] = [];
  for (let start = 0, end = 1; start < text.length; end++) {
    if (end < text.length && tones[end] === tones[start]) continue;
    found.push({ text: text.slice(start, end), tone: tones[start] });
    start = end;
  }
  return found;
}
