// A decision in the words of Copilot's SDK. Each dialect fails on the other's replies.
import { call } from "./runtime.js";
import type { Decision, Dialect } from "./types.js";

/** The replies of the SDK up to 0.2.2. */
export type LegacyReply =
  { kind: "approved" } | { kind: "denied-by-rules"; rules: { kind: string; argument: string | null }[] };

/** The replies of the SDK from 0.3.0. */
export type CurrentReply =
  { kind: "approve-once" } | { kind: "reject"; feedback: string } | { kind: "user-not-available" };

export type Reply<D extends Dialect = Dialect> = { legacy: LegacyReply; current: CurrentReply }[D];

/** The reply to a permission request. An `ask` that nobody has answered is a refusal. */
export function replyFor<D extends Dialect>({ outcome, reason, valve }: Decision, dialect: D): Reply<D> {
  return call("reply", { decision: { outcome, reason, valve }, dialect });
}
