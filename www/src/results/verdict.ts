// The little that totals and filters need to know of each request.
import type { Explanation, LogEntry, Outcome, Policy, TextEntry } from "valvegate";

export interface Verdict {
  status: Outcome | "unreadable";
  /** The documented handler answers otherwise. */
  differs?: boolean;
  /** The log recorded another outcome. */
  isChanged?: boolean;
  /** The line expects another outcome. */
  isUnexpected?: boolean;
}

export function verdictOf(
  { recorded, expect }: LogEntry,
  { outcome, documentedHandler }: Explanation,
): Verdict {
  return {
    status: outcome,
    differs: documentedHandler !== outcome,
    isChanged: recorded !== undefined && recorded !== outcome,
    isUnexpected: expect !== undefined && expect !== outcome,
  };
}

export const verdictOn = (entry: TextEntry, policy: Policy): Verdict =>
  "error" in entry ? { status: "unreadable" } : verdictOf(entry, policy.explain(entry.request));

export const PAST_TENSE: Record<Outcome, string> = { allow: "allowed", ask: "asked", deny: "denied" };
