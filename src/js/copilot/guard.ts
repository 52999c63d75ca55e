// The two callbacks that the SDK gets. Neither may throw: a hook that throws lets the tool run.
import { printable, replyFor } from "valvegate";
import type { Decision, Policy } from "../types.js";
import { checkDialect } from "./dialect.js";
import { remember } from "./recent.js";
import { log, logError } from "./ruling.js";
import { Session } from "./session.js";
import type { Guard, GuardOptions, HookOutput, Hooks, Invocation, ToolUse } from "./types.js";

/** The SDK doesn't say when a session is gone, so the least recently active are forgotten. */
const maxSessions = 1000;

function failure(error: unknown): Decision {
  try {
    logError("denied after an error", error);
  } catch {
    // The denial stands even if it cannot be logged.
  }
  return { outcome: "deny", reason: "the permission check failed", valve: null };
}

/** What to spread into `createSession` or `resumeSession`. One guard may serve many sessions. */
export function guard<H extends Hooks = Hooks>(policy: Policy, options: GuardOptions<H> = {}): Guard<H> {
  if (typeof policy?.decide !== "function") {
    throw new TypeError("guard needs a policy, from createPolicy() or await connect()");
  }
  checkDialect(options.dialect);
  const sessions = new Map<string | undefined, Session>();

  function sessionOf(invocation: Invocation | undefined): Session {
    const id = invocation?.sessionId;
    const session = sessions.get(id) ?? new Session(policy, options, id);
    remember(sessions, id, session, maxSessions);
    return session;
  }

  function logged(decision: Decision): Decision {
    if (decision.outcome !== "allow" && !options.onDecision) log(`denied: ${decision.reason}`);
    return decision;
  }

  const refuse = ({ reason }: Decision): HookOutput => ({
    permissionDecision: "deny",
    permissionDecisionReason: reason,
  });

  async function checkToolUse(use: ToolUse, invocation?: Invocation): Promise<HookOutput | undefined> {
    // The user's hook gets a copy: the runtime would never learn of a change made in place.
    const own = (await options.hooks?.onPreToolUse?.(structuredClone(use), invocation as Invocation)) ?? {};
    const { permissionDecision, permissionDecisionReason, ...output } = own as HookOutput;
    if (permissionDecision === "deny") return own as HookOutput;
    const question =
      permissionDecision === "ask" ? printable(permissionDecisionReason ?? "a hook asks") : undefined;
    const toolArgs = output.modifiedArgs ?? use.toolArgs;
    const { decision, modifiedArgs } = await sessionOf(invocation).toolUse({ ...use, toolArgs }, question);
    if (logged(decision).outcome !== "allow") return refuse(decision);
    // Never "allow", which would skip the handler.
    if (modifiedArgs) output.modifiedArgs = modifiedArgs;
    return Object.keys(output).length > 0 ? output : undefined;
  }

  return {
    async onPermissionRequest(request, invocation) {
      const session = sessionOf(invocation);
      const decision = await session
        .permissionRequest(request ?? {})
        .then(logged)
        .catch(failure);
      return replyFor(decision, session.dialect);
    },
    hooks: {
      ...(options.hooks as H),
      onPreToolUse: (use, invocation) =>
        checkToolUse(use, invocation).catch((error) => refuse(failure(error))),
    },
  };
}
