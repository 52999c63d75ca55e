import { exportValves, type ValveFormat } from "valvegate";
import { EXIT, JSON_OPTION, type Command } from "./command.js";
import { POLICY_OPTIONS, policyFor } from "./input.js";
import { print, warnAboutErrors } from "./output.js";

export const convert: Command = {
  summary: "Print the valves in another format",
  usage: ["--valves FILE [--format FORMAT]"],
  details: "The format python gives fields to paste into a plugin's Valves class.",
  options: {
    format: { value: "FORMAT", help: "json (the default), env or python" },
    ...POLICY_OPTIONS,
    ...JSON_OPTION,
  },

  async run({ values, switches, operands }) {
    const { format = "json" } = values;
    if (operands.length > 0) throw new Error("export takes no operands; name the file with --valves");
    if (switches.has("json") && format !== "json") throw new Error("give either --json or --format");
    const policy = await policyFor(values);
    await warnAboutErrors(policy);
    await print(exportValves(policy.valves, format as ValveFormat));
    return EXIT.ok;
  },
};
