// One session's gate. The hook judges each tool call; the handler checks what the runtime makes of it.
import type { Context, Decision, Dialect, PermissionRequest, Policy } from "../types.js";
import { Calls, type Call } from "./calls.js";
import { installedDialect } from "./dialect.js";
import { disk } from "../disk.js";
import { mcpRequests } from "./mcp.js";
import { remember } from "./recent.js";
import { amend, answered, ask, record, rule, strictest, type Ruling } from "./ruling.js";
import { Shells, type ShellUse } from "./shells.js";
import { unreadable, verbatim } from "./terminal.js";
import { readArgs, requestsFor, text, type Args } from "./tools.js";
import type { GuardOptions, Origin, ToolUse } from "./types.js";

const maxAskedIds = 256;
/** The shells of sub-agents that no hook sees cannot be told apart. */
const unseenShell: ShellUse = { shellId: "\0unseen" };
const noObjection: Decision = { outcome: "allow", reason: "no valve governs this tool", valve: null };

type RuntimeRequest = PermissionRequest & { toolCallId?: string };

/** What the hook's input gives away about the runtime. */
interface Runtime {
  cwd: string;
  /** Commands are typed into an interactive bash that keeps its state. */
  terminal: boolean;
  /** Before SDK 1.0, where a sub-agent's calls reach only the handler. */
  early: boolean;
}

export class Session {
  readonly #calls = new Calls();
  readonly #shells = new Shells();
  readonly #askedIds = new Map<string, true>();
  readonly #policy: Policy;
  readonly #options: GuardOptions;
  readonly #id: string | undefined;
  #runtime: Runtime | undefined;

  constructor(policy: Policy, options: GuardOptions, id: string | undefined) {
    this.#policy = policy;
    this.#options = options;
    this.#id = id;
  }

  get dialect(): Dialect {
    if (this.#options.dialect) return this.#options.dialect;
    if (this.#runtime?.early === false) return "current";
    return installedDialect() ?? (this.#runtime ? "legacy" : "current");
  }

  /** Judges a tool call. `question` is why the user's own hook wants a person asked, if it does. */
  async toolUse(use: ToolUse, question?: string): Promise<{ decision: Decision; modifiedArgs?: Args }> {
    const { toolName, toolArgs, toolCallId: id } = use;
    const cwd = use.workingDirectory ?? use.cwd ?? process.cwd();
    const { terminal, early } = (this.#runtime = { cwd, terminal: !id, early: !use.workingDirectory });
    if (id) this.#askedIds.delete(id);
    else this.#askedIds.clear();

    const args = readArgs(toolArgs);
    const shellUse = { shellId: text(args.shellId), typed: toolName === "write_bash" };
    const inShell = shellUse.typed || (terminal && toolName === "bash");
    const shell = inShell ? this.#shells.before(shellUse, cwd) : undefined;
    const requests =
      requestsFor(toolName, args, {
        cwd,
        mayCutLines: shell?.mayCutLines ?? false,
        subAgentsUnseen: early && !this.#options.allowSubAgents,
      }) ?? this.#mcpRequests(toolName);

    const context: Context = { cwd, disk, shell };
    const origin: Origin = { sessionId: this.#id, cwd, toolName, toolArgs };
    const rulings = requests.map((request) => rule(this.#policy, request, context));
    const ruling = rulings.length > 0 ? strictest(rulings) : undefined;
    let decision = ruling?.decision ?? noObjection;
    if (question !== undefined && decision.outcome === "allow") {
      decision = { outcome: "ask", reason: question, valve: null };
    }
    let answer: boolean | undefined;
    if (decision.outcome === "ask") {
      const request = rulings[0]?.request ?? { kind: "hook", toolName };
      answer = await this.#ask({ request, decision }, origin, id);
      decision = answered(decision, answer);
    }
    if (ruling) await record(this.#options, ruling, origin, answer);
    if (decision.outcome !== "allow") return { decision };

    for (const { explanation } of rulings) if (explanation) this.#shells.after(shellUse, explanation);
    const given = toolName === "bash" ? text(args.command) : undefined;
    const command = terminal && given ? verbatim(given) : given;
    const judged = rulings.map(({ request }) => request);
    this.#calls.add({
      id,
      origin: { ...origin, toolArgs: undefined },
      context,
      requests: judged,
      command,
      answer,
    });
    return { decision, modifiedArgs: command === given ? undefined : { ...args, command } };
  }

  /** Judges a request of the runtime's. It is recorded unless the hook's record already tells all. */
  async permissionRequest(request: RuntimeRequest): Promise<Decision> {
    const call = this.#calls.claim(request);
    const ruling = call ? this.#ruleAgain(request, call) : this.#ruleUnseen(request);
    const origin = call?.origin ?? { sessionId: this.#id, cwd: this.#runtime?.cwd };
    let { decision } = ruling;
    // A yes to the call is no yes to leaving the sandbox.
    const agreed = call?.answer && decision.outcome === "ask" && !request.requestSandboxBypass;
    if (agreed) decision = answered(decision, true);
    if (decision.outcome === "allow" && call?.requests.length) return decision;

    let answer = agreed ? call?.answer : undefined;
    if (decision.outcome === "ask") {
      if (call?.answer !== undefined || this.#askedIds.has(request.toolCallId ?? "")) {
        decision = amend(decision, "deny", "a person was already asked about this tool call");
      } else {
        answer = await this.#ask(ruling, origin, request.toolCallId);
        decision = answered(decision, answer);
        if (call) call.answer = answer;
      }
    }
    await record(this.#options, ruling, origin, answer);
    if (!call && decision.outcome === "allow" && ruling.explanation) {
      this.#shells.after(unseenShell, ruling.explanation);
    }
    return decision;
  }

  #mcpRequests(toolName: string): PermissionRequest[] {
    // Up to SDK 0.2.2 every MCP call reaches the handler, which is told the server's name.
    if (this.#runtime?.early && this.dialect === "legacy") return [];
    return mcpRequests(toolName, this.#policy, this.#options.mcpServers);
  }

  #ask(ruling: Ruling, origin: Origin, id: string | undefined): Promise<boolean | undefined> {
    if (id && this.#options.onAsk) remember(this.#askedIds, id, true, maxAskedIds);
    return ask(this.#options, ruling, origin);
  }

  /** The valves or the disk may have changed since the hook, and the runtime adds flags and paths. */
  #ruleAgain(request: RuntimeRequest, { requests: [whole], context, command }: Call): Ruling {
    const judge = (each: PermissionRequest): Ruling => rule(this.#policy, each, context);
    const isToolRequest = request.kind === "mcp" || request.kind === "custom-tool";
    if (!whole || isToolRequest) return judge(request);
    const again = judge({ ...request, ...whole });
    if (request.kind === "shell") return again;
    const part = judge(request);
    // Whether a command may reach a private host depends on the pattern that approved the command.
    if (command !== undefined && part.decision.valve === "PERMISSIONS_ALLOW_PRIVATE_URLS") return again;
    return strictest([again, part]);
  }

  #ruleUnseen(request: RuntimeRequest): Ruling {
    const { cwd, terminal } = this.#runtime ?? {};
    const command = request.fullCommandText;
    if (!cwd || !terminal || request.kind !== "shell" || typeof command !== "string") {
      return rule(this.#policy, request, { cwd, disk });
    }
    const context = { cwd, disk, shell: this.#shells.before(unseenShell, cwd) };
    const hint = "a terminal would alter its tabs, `!` or special characters";
    const requests = verbatim(command) === command ? [request] : [request, unreadable(command, hint)];
    return strictest(requests.map((each) => rule(this.#policy, each, context)));
  }
}
