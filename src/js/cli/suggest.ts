import { printable } from "valvegate";
import { policyFor } from "./input.js";
import { readLog } from "./log.js";
import { EXIT, type Command } from "./options.js";
import { Progress, count, json, warnAboutErrors } from "./output.js";

export const suggest: Command = async (options, operands) => {
  const policy = await policyFor(options);
  warnAboutErrors(policy);
  const [learner, progress] = [policy.learner(), new Progress()];
  let [requests, refusedByPerson] = [0, 0];
  await readLog(operands, {
    onEntry({ request, expect, answer }) {
      requests++;
      if (answer === false || (expect && expect !== "allow")) refusedByPerson++;
      else learner.learn(request);
    },
    onBadLine(cause, line) {
      progress.clear();
      console.error(`line ${line}: unreadable: ${cause}`);
    },
    progress,
  });
  if (requests === 0) throw new Error("the log holds no request");
  const { valves, added, leftOut } = learner.finish();
  console.log(json(valves, 2));
  for (const { valve, line, count: uses } of added)
    console.error(`added to ${valve} (${count(uses, "use")}): ${printable(line)}`);
  for (const { why, example, count: uses } of leftOut)
    console.error(`left out (${count(uses, "use")}): ${why}, as in \`${example}\``);
  if (refusedByPerson > 0)
    console.error(`left out (${count(refusedByPerson, "use")}): a person or an \`expect\` said no`);
  return EXIT.ok;
};
