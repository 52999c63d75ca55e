// Passes one session's events to the engine, and does what each step asks for. `src/session` is the other side.
import { printable } from "valvegate";
import { disk } from "../disk.js";
import type { Decision, Disk, PermissionRequest, Policy } from "../types.js";
import type { GuardOptions, GuardRecord, Origin, SdkReply, ToolUse } from "./types.js";

export const CALL: unique symbol = Symbol.for("valvegate.call");

type Callable = Policy & { [CALL](name: string, body: unknown, disk: Disk): unknown };

export function callEngine(policy: Policy, name: string, body: unknown): unknown {
  return (policy as Callable)[CALL](name, body, disk);
}

interface Step {
  need?: "settings" | "tools" | "call" | "sandbox" | "answer";
  question?: { request: PermissionRequest; decision: Decision; origin: Origin };
  sandbox?: unknown;
  reply?: SdkReply;
  record?: Omit<GuardRecord, "time">;
  log?: string;
  state?: unknown;
}

type Event = Record<string, unknown>;

/** The SDK's session, which is `this` in the permission handler. */
export interface SdkSession {
  workspacePath?: string;
  /** Before SDK 1.0. */
  getMessages(): Promise<{ type: string; data: { toolCallId?: string } }[]>;
  rpc: {
    tools: { getCurrentMetadata(): Promise<{ tools: unknown[] | null }> };
    options: { update(options: { sandboxConfig: unknown }): Promise<{ success: boolean }> };
  };
}

function log(line: string): void {
  console.error(`valvegate: ${line}`);
}

/** The cause goes to stderr alone: it may hold what the model should not see. */
export function logError(what: string, error: unknown): void {
  log(`${what}: ${error instanceof Error ? printable(String(error.message)) : "no Error was thrown"}`);
}

export class Session {
  /** Known from the first permission request of a turn. */
  sdk: SdkSession | undefined;
  /** Guards share an engine, and two of them may be given the same session id. */
  readonly #name = Math.random().toString(36).slice(2);
  /** What the engine needs to go on with the session after it has been replaced. */
  #state: unknown;

  constructor(
    readonly policy: Policy,
    readonly options: GuardOptions,
    readonly settings: object,
  ) {}

  /** The reply to the SDK. It throws if the call must be refused. */
  run(event: Event): SdkReply | Promise<SdkReply> {
    event.session = this.#name;
    if (this.sdk) event.canReachRuntime = true;
    const step = callEngine(this.policy, "session", event) as Step;
    this.#state = step.state ?? this.#state;
    if (step.need === "settings") return this.run({ ...event, settings: this.settings, state: this.#state });
    if (step.need) return this.#supply(step, event).then((more) => this.run({ ...event, ...more }));
    if (step.log) log(step.log);
    return step.record ? this.#record(step.record).then(() => step.reply) : step.reply;
  }

  async #supply({ need, question, sandbox }: Step, { request }: Event): Promise<Event> {
    if (need === "answer") return { wasAsked: true, answer: await this.#ask(question!) };
    if (need === "tools") return { tools: (await this.sdk!.rpc.tools.getCurrentMetadata()).tools ?? [] };
    if (need === "call") return { call: await this.#startOf(request as ToolUse) };
    const { success } = await this.sdk!.rpc.options.update({ sandboxConfig: sandbox });
    if (!success) throw new Error("the runtime did not take the sandbox's configuration");
    return { isSandboxSet: true };
  }

  async #startOf({ toolCallId }: ToolUse): Promise<unknown> {
    const starts = (await this.sdk!.getMessages()).filter(({ type }) => type === "tool.execution_start");
    return starts.findLast(({ data }) => data.toolCallId === toolCallId)?.data ?? false;
  }

  async #ask({ request, decision, origin }: NonNullable<Step["question"]>): Promise<unknown> {
    try {
      return (await this.options.onAsk?.(request, decision, origin)) ?? false;
    } catch (error) {
      logError("onAsk failed", error);
      return null;
    }
  }

  async #record(record: Omit<GuardRecord, "time">): Promise<void> {
    try {
      await this.options.onDecision?.({ time: new Date().toISOString(), ...record });
    } catch (error) {
      if (record.enforced !== false) throw error;
      logError("onDecision failed", error);
    }
  }
}
