import type { TextEntry } from "valvegate";

/** A hyphen joins, so that `rm` is not found in `--rm` or `rm-old`. */
const WORD = String.raw`[\p{L}\p{N}_-]`;
const SYNTAX = /[$()*+./?[\\\]^{|}]/g;
/** What a request asks for, without the hints that come with it. */
const FIELDS = ["kind", "fullCommandText", "command", "path", "fileName", "url", "serverName", "toolName"];

/** Finds the text as whole words, in any letter case. */
export function searchFor(text: string): (entry: TextEntry) => boolean {
  const phrase = text.trim().replace(SYNTAX, "\\$&").replace(/\s+/g, "\\s+");
  const boundary = `(?:(?<!${WORD})|(?!${WORD}))`;
  const pattern = new RegExp(boundary + phrase + boundary, "iu");
  const has = (value: unknown) => typeof value === "string" && pattern.test(value);
  return (entry) =>
    "error" in entry
      ? has(entry.error)
      : FIELDS.some((field) => has((entry.request as Record<string, unknown> | null)?.[field]));
}
