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

/** What the prompt hook is told. */
export interface Prompt extends Pick<ToolUse, "workingDirectory" | "cwd"> {
  prompt: string;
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
  onUserPromptSubmitted?(input: Prompt, invocation: Invocation): unknown;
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
  /** Where the session started, if that is not `cwd`. */
  workspace?: string;
  /** False when the guard only logs. */
  enforced?: false;
}

/** Yes, no, yes to the same request for the rest of the session, or no with a message for the model. */
export type Answer = boolean | { approve: true; scope?: "session" } | { approve: false; message?: string };

export interface GuardOptions<H extends Hooks = Hooks> {
  /** Asks a person. Without it, an `ask` is refused. */
  onAsk?(request: PermissionRequest, decision: Decision, origin: Origin): Answer | Promise<Answer>;
  /** Gets each decision before the tool runs, in place of the log of denials on stderr. */
  onDecision?(record: GuardRecord): unknown;
  /** Your own hooks. `onPreToolUse` runs first, and the arguments that it leaves are judged. */
  hooks?: H;
  /** The session's MCP servers: their names, or the object given to `createSession`. */
  mcpServers?: readonly string[] | Record<string, unknown>;
  /** The `skillDirectories` given to `createSession`, so that their files are checked too. */
  skillDirectories?: readonly string[];
  /** Sets up the runtime's own sandbox from the valves. */
  sandbox?: boolean;
  /** With `false`, the guard decides and logs, and refuses nothing. */
  enforce?: boolean;
  /** Lets sub-agents start before SDK 1.0, where no hook sees them. Exclude `write_bash` if you do. */
  allowSubAgents?: boolean;
  /** Default: that of the installed SDK. */
  dialect?: Dialect;
}

export interface Guard<H extends Hooks = Hooks> {
  onPermissionRequest: (request: PermissionRequest, invocation?: Invocation) => Promise<SdkReply>;
  hooks: Omit<H, "onPreToolUse" | "onUserPromptSubmitted"> & {
    onPreToolUse: (input: ToolUse, invocation?: Invocation) => Promise<HookOutput | undefined>;
    onUserPromptSubmitted: (input: Prompt, invocation?: Invocation) => Promise<SdkReply>;
  };
  /** Keeps the project's `.github/hooks` from running commands. */
  enableFileHooks?: false;
  sandboxConfig?: SdkReply;
}
