import { printable, readRequests, type Explanation, type Policy, type RequestLike } from "valvegate";
import { policyFor, readText } from "./input.js";
import { EXIT, type Command } from "./options.js";
import { badge, count, describeProblem, json, paint, warnAboutErrors } from "./output.js";

function lint(policy: Policy, asJson: boolean): number {
  const { problems } = policy;
  if (asJson) console.log(json({ problems }, 2));
  else {
    for (const problem of problems) {
      console.log(
        describeProblem(problem, process.stdout) + (problem.fix ? `\n  fix: ${problem.fix.title}` : ""),
      );
    }
    console.log(problems.length > 0 ? count(problems.length, "problem") : "no problems");
  }
  return problems.some((problem) => problem.severity === "error") ? EXIT.failed : EXIT.ok;
}

/** A text that is one JSON request is that request. Any other text is one command. */
function requestIn(text: string): RequestLike {
  const [first, ...others] = /^\s*\{\s*"/.test(text) ? readRequests(text) : [];
  if (first && "error" in first) throw new Error(`the request cannot be read: ${first.error}`);
  return first && others.length === 0 ? first.request : { kind: "shell", fullCommandText: text };
}

function show({ outcome, reason, actions, documentedHandler }: Explanation): void {
  console.log(`${paint(outcome, outcome)}: ${reason}`);
  for (const { outcome: own, kind, text, valve, pattern } of actions) {
    const by = valve ? paint("dim", `  (${valve}${pattern ? `: ${printable(pattern)}` : ""})`) : "";
    console.log(`  ${badge(own)} ${kind.padEnd(5)} ${text}${by}`.trimEnd());
  }
  if (documentedHandler !== outcome) console.log(`The documented handler would ${documentedHandler} this.`);
}

export const check: Command = async (options, operands) => {
  const policy = await policyFor(options);
  if (operands.length === 0) return lint(policy, options.json ?? false);
  // Joining words would lose their quotes, and so decide another command.
  if (operands.length > 1 && operands.some((word) => !/^[\w@%+=:,./-]+$/.test(word))) {
    throw new Error("give the command as one argument, in quotes");
  }
  const text = operands.join(" ");
  const explanation = policy.explain(requestIn(text === "-" ? await readText("-") : text));
  warnAboutErrors(policy);
  if (options.json) console.log(json(explanation, 2));
  else show(explanation);
  return EXIT[explanation.outcome];
};
