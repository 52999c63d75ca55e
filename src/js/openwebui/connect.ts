// A policy that follows a server. Open WebUI pushes nothing to API clients, so it is polled.
import { createPolicy } from "valvegate";
import type { Policy, PolicyOptions, Problem } from "../types.js";
import { FunctionApi, OpenWebUIError } from "./api.js";
import { takeSnapshot, type History, type Snapshot } from "./snapshot.js";

export interface ConnectOptions extends PolicyOptions {
  /** Where Open WebUI is served, with its sub-path if it has one. */
  url: string | URL;
  /** An admin's token or API key. */
  token: string;
  functionId: string;
  /** A user's token. Their own valves are followed too, in place of `userValves`. */
  userToken?: string;
  /** Milliseconds between readings. Default: 3000. */
  interval?: number;
  /** Milliseconds that a reading may take. Default: 5000. */
  timeout?: number;
  /** Called after the valves have changed. */
  onChange?(policy: LivePolicy): unknown;
  /** Called when readings start to fail, or fail in a new way. Default: a line on stderr. */
  onError?(error: OpenWebUIError): unknown;
}

export interface LivePolicy extends Policy {
  /** Why the last reading failed, or `null`. The valves read before it stay in force. */
  readonly error: OpenWebUIError | null;
  /** Stops following the server. The policy goes on deciding with its last valves. */
  close(): void;
}

function warning(message: string, help: string): Problem {
  return {
    severity: "warning",
    valve: null,
    message,
    help,
    span: { start: 0, end: 0 },
    fix: null,
    user: false,
  };
}

const valvesOf = ({ valves, userValves }: Snapshot): string => JSON.stringify([valves, userValves]);

/** A callback that fails must not end the polling, nor the process. */
async function notify(name: string, callback: () => unknown): Promise<void> {
  try {
    await callback();
  } catch {
    console.error(`valvegate: the ${name} callback failed`);
  }
}

function logOutage({ message }: OpenWebUIError): void {
  console.error(`valvegate: keeping the last valves: ${message}`);
}

/** Reads a function's valves from Open WebUI, and keeps following them. */
export async function connect(options: ConnectOptions): Promise<LivePolicy> {
  const { url, token, functionId, userToken, workspace, home, userValves } = options;
  const { interval = 3000, timeout = 5000, onChange, onError = logOutage } = options;
  if (![interval, timeout].every((time) => time > 0 && time < 2 ** 31)) {
    throw new OpenWebUIError("bad-options", "`interval` and `timeout` must be positive milliseconds");
  }
  if (userToken !== undefined && userValves) {
    throw new OpenWebUIError("bad-options", "give `userToken` or `userValves`, not both");
  }
  const admin = new FunctionApi(url, functionId, token, "token");
  const user = userToken === undefined ? undefined : new FunctionApi(url, functionId, userToken, "userToken");

  let reading: AbortController;
  async function read(history: History): Promise<Snapshot> {
    const controller = (reading = new AbortController());
    const deadline = setTimeout(() => controller.abort(), timeout);
    try {
      return await takeSnapshot(admin, user, history, controller.signal);
    } finally {
      clearTimeout(deadline);
      // One request failing leaves the others open.
      controller.abort();
    }
  }

  const compile = (next: Snapshot): Policy =>
    createPolicy(next.valves, { workspace, home, userValves: user ? next.userValves : userValves });

  let snapshot = await read({});
  let policy = compile(snapshot);
  let error: OpenWebUIError | null = null;
  let closed = false;
  let timer: ReturnType<typeof setTimeout>;

  async function poll(): Promise<void> {
    const followsFailure = error !== null && error.code !== "lost-valves";
    const result = await read({ memory: snapshot.memory, followsFailure }).catch(
      (failure: OpenWebUIError) => failure,
    );
    if (closed) return;
    schedule();
    if (result instanceof Error) return report(result);
    const hasChanged = valvesOf(result) !== valvesOf(snapshot);
    snapshot = result;
    if (hasChanged) policy = compile(snapshot);
    await report(snapshot.loss ? new OpenWebUIError("lost-valves", snapshot.loss) : null);
    if (hasChanged) await notify("onChange", () => onChange?.(live));
  }

  async function report(failure: OpenWebUIError | null): Promise<void> {
    const isNews = failure?.code !== error?.code;
    error = failure;
    if (failure && isNews) await notify("onError", () => onError(failure));
  }

  function schedule(): void {
    timer = setTimeout(poll, interval);
    // A browser's timer is a number.
    timer.unref?.();
  }

  const live: LivePolicy = {
    decide: (request, context) => policy.decide(request, context),
    explain: (request, context) => policy.explain(request, context),
    fixFor: (request, context) => policy.fixFor(request, context),
    suggest: (requests) => policy.suggest(requests),
    learner: () => policy.learner(),
    replay: () => policy.replay(),
    [Symbol.for("valvegate.call")]: (...call: unknown[]) =>
      Reflect.get(policy, Symbol.for("valvegate.call"))(...call),
    get valves() {
      return policy.valves;
    },
    get problems() {
      const outage = error ? [warning(error.message, "the last valves read stay in force")] : [];
      return [...outage, ...snapshot.problems, ...policy.problems];
    },
    get error() {
      return error;
    },
    close() {
      closed = true;
      clearTimeout(timer);
      reading.abort();
    },
  };
  schedule();
  return live;
}
