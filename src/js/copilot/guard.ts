// The callbacks that the SDK gets. No hook may throw: the SDK would let the tool or the prompt through.
import { replyFor } from "valvegate";
import type { Dialect, PermissionRequest, Policy } from "../types.js";
import { checkOptions } from "./options.js";
import { sandboxConfig, tryBubblewrap } from "./sandbox.js";
import { installedVersion } from "./sdk.js";
import { CALL, logError, Session, type SdkSession } from "./session.js";
import type { Guard, GuardOptions, Hooks, Invocation, Prompt, SdkReply, ToolUse } from "./types.js";

/** The SDK doesn't say when a session is gone, so the least recently active are forgotten. */
const MOST_SESSIONS = 1000;

// The replies for when the engine cannot give one.
const reason = "the permission check failed";
const REFUSED_CALL = { permissionDecision: "deny", permissionDecisionReason: reason } as const;
const REFUSED_PROMPT = { decision: "block", reason, modifiedPrompt: {} };

function logFailure(error: unknown): void {
  try {
    logError("denied after an error", error);
  } catch {
    // The denial stands even if it cannot be logged.
  }
}

/** What the engine is told about every session of a guard. */
function settingsFor(options: GuardOptions, hasOwnHandler: boolean): object {
  const servers = options.mcpServers ?? [];
  return {
    mcpServers: Array.isArray(servers) ? servers : Object.keys(servers),
    skillDirectories: options.skillDirectories ?? [],
    runtimeHomes: process.env.COPILOT_HOME ? [process.env.COPILOT_HOME] : [],
    allowSubAgents: options.allowSubAgents ?? false,
    isWindows: process.platform === "win32",
    canAsk: Boolean(options.onAsk),
    keepsRecords: Boolean(options.onDecision),
    onlyLogs: options.enforce === false,
    hasSandbox: options.sandbox ?? false,
    hasOwnHandler,
  };
}

/** What to spread into `createSession` or `resumeSession`. One guard may serve many sessions. */
export function guard<H extends Hooks = Hooks>(policy: Policy, options: GuardOptions<H> = {}): Guard<H> {
  if (!(CALL in Object(policy))) {
    throw new TypeError("guard needs a policy, from createPolicy() or await connect()");
  }
  checkOptions(options);
  const sdk = { version: installedVersion(), dialect: options.dialect };
  if (options.sandbox) {
    sandboxConfig(policy, sdk);
    tryBubblewrap();
  }

  const sessions = new Map<string | undefined, Session>();
  let newest: Session | undefined;
  let settings: object | undefined;
  /** An app that takes only `hooks` answers the permission requests itself. */
  let isHandlerTaken = options.sandbox ?? false;

  function sessionOf(invocation: Invocation | undefined): Session {
    const sessionId = invocation?.sessionId;
    settings ??= settingsFor(options, !isHandlerTaken);
    const session = sessions.get(sessionId) ?? new Session(policy, options, { ...settings, sdk, sessionId });
    if (session !== newest) {
      sessions.delete(sessionId);
      sessions.set(sessionId, (newest = session));
      if (sessions.size > MOST_SESSIONS) sessions.delete(sessions.keys().next().value);
    }
    return session;
  }

  async function onPreToolUse(use: ToolUse, invocation?: Invocation): Promise<SdkReply> {
    try {
      const { toolName, toolArgs, toolCallId, workingDirectory, cwd } = use;
      const hook = { toolName, toolArgs, toolCallId, workingDirectory, cwd };
      // The app's hook gets a copy: the runtime would never learn of a change made in place.
      const own =
        options.hooks?.onPreToolUse && (await options.hooks.onPreToolUse(structuredClone(use), invocation!));
      const reply = sessionOf(invocation).run({ hook, own });
      return reply instanceof Promise ? await reply : reply;
    } catch (error) {
      logFailure(error);
      return { ...REFUSED_CALL };
    }
  }

  async function onUserPromptSubmitted(input: Prompt, invocation?: Invocation): Promise<SdkReply> {
    try {
      const session = sessionOf(invocation);
      // The session may have been resumed on another client.
      session.sdk = undefined;
      const reply = await session.run({
        prompt: { workingDirectory: input.workingDirectory, cwd: input.cwd },
      });
      if (reply) return reply;
    } catch (error) {
      logFailure(error);
      return { ...REFUSED_PROMPT };
    }
    return options.hooks?.onUserPromptSubmitted?.(input, invocation!);
  }

  async function onPermissionRequest(
    this: unknown,
    request: PermissionRequest,
    invocation?: Invocation,
  ): Promise<SdkReply> {
    try {
      const session = sessionOf(invocation);
      if ("rpc" in Object(this)) session.sdk = this as SdkSession;
      return await session.run({ request, sessionFolder: session.sdk?.workspacePath });
    } catch (error) {
      logFailure(error);
      return replyFor({ outcome: "deny", reason, valve: null }, sdk.dialect ?? (sdk.version as Dialect));
    }
  }

  const gate: Guard<H> = {
    get onPermissionRequest() {
      isHandlerTaken = true;
      return onPermissionRequest;
    },
    hooks: { ...(options.hooks as H), onPreToolUse, onUserPromptSubmitted },
    ...(options.enforce !== false && { enableFileHooks: false }),
  };
  // It is worked out when the guard is spread, from the valves of that moment.
  const config = { enumerable: true, get: () => sandboxConfig(policy, sdk) };
  return options.sandbox ? Object.defineProperty(gate, "sandboxConfig", config) : gate;
}
