import { exportFunction, exportValves, type ValveFormat, type Valves } from "valvegate";
import { EXIT, JSON_OPTION, type Command } from "./command.js";
import { POLICY_OPTIONS, policyFor } from "./input.js";
import { print, warnAboutErrors } from "./output.js";

const FORMATS = ["json", "env", "python", "openwebui"];

async function functionText(valves: Valves, isForImport: boolean): Promise<string> {
  const exported = await exportFunction(valves);
  return isForImport ? `${JSON.stringify([exported])}\n` : exported.content;
}

export const convert: Command = {
  summary: "Print the valves in another format",
  usage: ["--valves FILE [--format FORMAT]"],
  details:
    "The format openwebui gives the source of a function that guards Open WebUI's Copilot plugin,\n" +
    "and with --json a file for Open WebUI's Import button.\n" +
    "The format python gives fields to paste into a plugin's Valves class.",
  options: {
    format: { value: "FORMAT", help: "json (the default), env, python or openwebui" },
    ...POLICY_OPTIONS,
    ...JSON_OPTION,
  },

  async run({ values, switches, operands }) {
    const { format = "json" } = values;
    if (operands.length > 0) throw new Error("export takes no operands; name the file with --valves");
    if (!FORMATS.includes(format)) throw new Error("the format must be json, env, python or openwebui");
    const [isFunction, isJson] = [format === "openwebui", switches.has("json")];
    if (isJson && format !== "json" && !isFunction) throw new Error("give either --json or --format");
    const policy = await policyFor(values);
    await warnAboutErrors(policy);
    await print(
      isFunction
        ? await functionText(policy.valves, isJson)
        : exportValves(policy.valves, format as ValveFormat),
    );
    return EXIT.ok;
  },
};
