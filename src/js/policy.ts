import type { Channel } from "./channel.js";
import type { Source } from "./engine.js";
import { channel, discardEngine, withEngine } from "./runtime.js";
import type {
  Context,
  Decision,
  Explanation,
  Learner,
  Policy,
  PolicyOptions,
  Problem,
  Suggestion,
  Valves,
} from "./types.js";
import { tryToRead } from "./valves.js";

type Call<T> = (open: Channel, slot: number, fields: number, context?: Context) => T;

/** The engine's buffers hold one request. A getter or a disk could start another. */
let isBusy = false;

/** Runs one call on a request, and turns every way in which it can fail into a cause. */
function ask<T>(
  source: Source,
  request: unknown,
  context: Context | undefined,
  call: Call<T>,
  fail: (cause: string) => T,
): T {
  if (isBusy) return fail("it was made while another was being decided");
  let isSent = true;
  isBusy = true;
  try {
    const open = channel();
    const slot = open.engine.slotOf(source);
    isSent = false;
    const fields = open.send(request, context);
    isSent = true;
    return call(open, slot, fields, context);
  } catch (error) {
    if (isSent || error instanceof RangeError || error instanceof WebAssembly.RuntimeError) discardEngine();
    return fail(isSent ? "the engine failed on it" : "reading its fields threw an error");
  } finally {
    isBusy = false;
  }
}

const denial = (cause: string): Decision => ({
  outcome: "deny",
  reason: `the request is denied: ${cause}`,
  valve: null,
});
const unexplained = (cause: string): Explanation => ({
  ...denial(cause),
  actions: [],
  documentedHandler: "deny",
});

const decide: Call<Decision> = (open, slot, fields) => open.decision(open.engine.wasm.decide(slot, fields));

const explain: Call<Explanation> = (open, slot, fields, context) => {
  open.engine.wasm.explain(slot, fields);
  const explanation = open.explanation();
  if (context?.shell) explanation.shell = open.engine.wasm.shell();
  return explanation;
};

/** The engine holds one learner at a time. */
let learning: object | undefined;

function learner(source: Source): Learner {
  const finish = (): Suggestion => withEngine((engine) => engine.wasm.suggestion(engine.slotOf(source)));
  const learn: Call<void> = (open, slot, fields) => open.engine.wasm.learn(slot, fields);
  const own = (learning = { engine: channel().engine });
  const checked = <T>(result: () => T): T => {
    if (learning !== own || channel().engine !== own.engine)
      throw new Error("this learner has ended, since another one was started");
    return result();
  };
  finish();
  return {
    learn: (request) => checked(() => ask(source, request, undefined, learn, () => {})),
    finish: () => checked(finish),
  };
}

/**
 * Compiles valves, given as an object or as the text of a valves file. It never throws: what is wrong with
 * them is in `problems`, and valves that cannot be read at all deny every request.
 */
export function createPolicy(valves: Valves | string = {}, options?: PolicyOptions | null): Policy {
  const { platform } = channel().engine;
  const read = tryToRead(valves);
  const source: Source = {
    valves: JSON.stringify(read),
    userValves: JSON.stringify(options?.userValves ? tryToRead(options.userValves) : {}),
    workspace: platform.absolute(String(options?.workspace || platform.workspace())),
    isWorkspaceAssumed: !options?.workspace,
    home: platform.absolute(String(options?.home || platform.home())),
    slot: 0,
  };
  let problems: Problem[] | undefined;
  return {
    decide: (request, context) =>
      ask(source, request, typeof context === "object" ? context : undefined, decide, denial),
    explain: (request, context) =>
      ask(source, request, typeof context === "object" ? context : undefined, explain, unexplained),
    fixFor: (request) =>
      ask(
        source,
        request,
        undefined,
        (open, slot, fields) => open.engine.wasm.fix(slot, fields),
        () => null,
      ),
    suggest(requests) {
      const { learn, finish } = learner(source);
      for (const request of requests) learn(request);
      return finish();
    },
    learner: () => learner(source),
    get problems(): Problem[] {
      return (problems ??= withEngine((engine): Problem[] => engine.wasm.problems(engine.slotOf(source))));
    },
    valves: Object.freeze(typeof read === "string" ? {} : read),
  };
}
