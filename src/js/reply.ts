// A decision in the words of Copilot's SDK. Each dialect fails on the other's replies.
import type { Decision, Dialect } from "./types.js";

/** The replies of the SDK up to 0.2.2. */
export type LegacyReply =
  { kind: "approved" } | { kind: "denied-by-rules"; rules: { kind: string; argument: string | null }[] };

/** The replies of the SDK from 0.3.0. */
export type CurrentReply =
  { kind: "approve-once" } | { kind: "reject"; feedback: string } | { kind: "user-not-available" };

export type Reply<D extends Dialect = Dialect> = { legacy: LegacyReply; current: CurrentReply }[D];

function legacyReply({ outcome, reason, valve }: Decision): LegacyReply {
  if (outcome === "allow") return { kind: "approved" };
  return {
    kind: "denied-by-rules",
    rules: [
      { kind: "security-policy", argument: reason },
      { kind: "check-openwebui-valves", argument: valve },
    ],
  };
}

function currentReply({ outcome, reason }: Decision): CurrentReply {
  if (outcome === "allow") return { kind: "approve-once" };
  return outcome === "ask" ? { kind: "user-not-available" } : { kind: "reject", feedback: reason };
}

/** The reply to a permission request. An `ask` that nobody has answered is a refusal. */
export function replyFor<D extends Dialect>(decision: Decision, dialect: D): Reply<D> {
  return (dialect === "legacy" ? legacyReply(decision) : currentReply(decision)) as Reply<D>;
}
