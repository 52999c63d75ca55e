import { printable } from "valvegate";
import { EXIT, JSON_OPTION, type Command } from "./command.js";
import { POLICY_OPTIONS, policyFor } from "./input.js";
import { readLog } from "./log.js";
import { count, json, lines, print, warn, warnAboutErrors } from "./output.js";

export const suggest: Command = {
  summary: "Print valves that would have approved a log's routine work",
  usage: ["--valves FILE [LOG]"],
  details: `Prints the valves with their additions as JSON, and says on standard error what it added and left out.
With no LOG, or with -, it reads standard input.`,
  options: { ...POLICY_OPTIONS, ...JSON_OPTION },

  async run({ values, operands }) {
    const policy = await policyFor(values);
    await warnAboutErrors(policy);
    const learner = policy.learner();
    let badLines = 0;
    for await (const findings of readLog(operands, learner)) {
      badLines += findings.length;
      await warn(lines(findings.map(({ line, reason }) => `line ${line}: unreadable: ${reason}`)));
    }
    const { valves, added, leftOut } = learner.finish();
    await print(`${json(valves, 2)}\n`);
    await warn(
      lines([
        ...added.map((one) => `added to ${one.valve} (${count(one.count, "use")}): ${printable(one.line)}`),
        ...leftOut.map(
          (one) =>
            `left out (${count(one.count, "use")}): ${one.why}, as in \`${one.examples.join("`, `")}\``,
        ),
      ]),
    );
    return badLines > 0 ? EXIT.usage : EXIT.ok;
  },
};
