import { exportValves, type ValveFormat } from "valvegate";
import { policyFor } from "./input.js";
import { EXIT, type Command } from "./options.js";
import { warnAboutErrors } from "./output.js";

export const convert: Command = async (options, operands) => {
  if (operands.length > 0) throw new Error("export takes no operands; name the file with --valves");
  const policy = await policyFor(options);
  warnAboutErrors(policy);
  process.stdout.write(exportValves(policy.valves, (options.format ?? "json") as ValveFormat));
  return EXIT.ok;
};
