// From requests to a final answer: the engine's decision, a person's, and the record of both.
import { isAbsolute } from "node:path";
import { printable } from "valvegate";
import type { Context, Decision, Explanation, Outcome, PermissionRequest, Policy } from "../types.js";
import { existsSync, realpathSync } from "node:fs";
import type { Hinted } from "./terminal.js";
import type { GuardOptions, GuardRecord, Origin } from "./types.js";

export interface Ruling {
  request: PermissionRequest;
  decision: Decision;
  /** Present for a shell that keeps its state. */
  explanation?: Explanation;
}

const strictness: Record<Outcome, number> = { allow: 0, ask: 1, deny: 2 };

export function rule(policy: Policy, { hint, ...request }: Hinted, context: Context): Ruling {
  const explanation = context.shell && policy.explain(request, context);
  const { outcome, reason, valve } = explanation ?? policy.decide(request, context);
  const hinted = hint && outcome !== "allow" ? `${reason} (${hint})` : reason;
  return { request, decision: { outcome, reason: hinted, valve }, explanation };
}

/** The first of the strictest. */
export function strictest(rulings: Ruling[]): Ruling {
  return rulings.reduce((a, b) => (strictness[b.decision.outcome] > strictness[a.decision.outcome] ? b : a));
}

export function amend(decision: Decision, outcome: Outcome, note: string): Decision {
  return { ...decision, outcome, reason: `${decision.reason}; ${note}` };
}

export function log(line: string): void {
  console.error(`valvegate: ${printable(line)}`);
}

/** The cause goes to stderr alone: it may hold what the model should not see. */
export function logError(what: string, error: unknown): void {
  log(`${what}: ${error instanceof Error ? String(error.message) : "no Error was thrown"}`);
}

/** A replay has no disk, so a refused path is recorded with where it led. */
function replayable({ request, decision }: Ruling): PermissionRequest {
  const path = request.path ?? request.fileName;
  if (decision.outcome === "allow" || typeof path !== "string" || !isAbsolute(path)) return request;
  const resolvedPath = existsSync(path) ? realpathSync(path) : path;
  return resolvedPath === path ? request : { resolvedPath, ...request };
}

export async function record(
  { onDecision }: GuardOptions,
  ruling: Ruling,
  { sessionId, cwd }: Origin,
  answer: boolean | undefined,
): Promise<void> {
  if (!onDecision) return;
  const time = new Date().toISOString();
  const entry = { time, request: replayable(ruling), decision: ruling.decision, sessionId, cwd, answer };
  // A copy, as a log would hold it: the callback cannot change what is decided.
  await onDecision(JSON.parse(JSON.stringify(entry)) as GuardRecord);
}

/** `undefined` when nobody could be asked. */
export async function ask(
  { onAsk }: GuardOptions,
  { request, decision }: Ruling,
  origin: Origin,
): Promise<boolean | undefined> {
  try {
    return onAsk && (await onAsk(...structuredClone([request, decision, origin] as const))) === true;
  } catch (error) {
    logError("onAsk failed", error);
    return undefined;
  }
}

export function answered(question: Decision, answer: boolean | undefined): Decision {
  if (answer === undefined) return amend(question, "ask", "nobody could be asked");
  return answer ? amend(question, "allow", "a person agreed") : amend(question, "deny", "a person declined");
}
