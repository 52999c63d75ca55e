// The guard's API, and as much of the SDK's as it needs, so that it depends on no version of it.
import type { Decision, DecisionRecord, Dialect, PermissionRequest } from "../types.js";

/** A reply in the dialect found at run time. No one type is accepted by both SDKs. */
export type SdkReply = any;

export interface Invocation {
  sessionId: string;
}

/** What the pre-tool hook is told. */
export interface ToolUse {
  toolName: string;
  /** An object, JSON text, or the bare text of a patch. */
  toolArgs: unknown;
  toolCallId?: string;
  /** From SDK 1.0. */
  workingDirectory?: string;
  /** Before SDK 1.0. */
  cwd?: string;
}

export interface HookOutput {
  permissionDecision?: "allow" | "deny" | "ask";
  permissionDecisionReason?: string;
  modifiedArgs?: unknown;
  additionalContext?: string;
  suppressOutput?: boolean;
}

export type Hooks = object & {
  onPreToolUse?(input: ToolUse, invocation: Invocation): Promise<HookOutput | void> | HookOutput | void;
};

/** Where a request came from. The tool is known unless the hook never saw the call. */
export interface Origin {
  sessionId?: string;
  cwd?: string;
  toolName?: string;
  toolArgs?: unknown;
}

export interface GuardRecord extends DecisionRecord, Pick<Origin, "sessionId" | "cwd"> {
  /** What the person said, if one was asked. */
  answer?: boolean;
}

export interface GuardOptions<H extends Hooks = Hooks> {
  /** Asks a person. Only `true` approves. Without it, an `ask` is refused. */
  onAsk?(request: PermissionRequest, decision: Decision, origin: Origin): boolean | Promise<boolean>;
  /** Gets each decision before the tool runs, in place of the log of denials on stderr. */
  onDecision?(record: GuardRecord): unknown;
  /** Your own hooks. `onPreToolUse` runs first, and the arguments that it leaves are judged. */
  hooks?: H;
  /** The session's MCP servers: their names, or the object given to `createSession`. */
  mcpServers?: readonly string[] | Record<string, unknown>;
  /** Lets sub-agents start before SDK 1.0, where no hook sees them. Exclude `write_bash` if you do. */
  allowSubAgents?: boolean;
  /** Default: that of the installed SDK. */
  dialect?: Dialect;
}

export interface Guard<H extends Hooks = Hooks> {
  onPermissionRequest: (request: PermissionRequest, invocation?: Invocation) => Promise<SdkReply>;
  hooks: Omit<H, "onPreToolUse"> & {
    onPreToolUse: (input: ToolUse, invocation?: Invocation) => Promise<HookOutput | undefined>;
  };
}
