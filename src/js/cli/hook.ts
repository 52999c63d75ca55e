import { printable } from "valvegate";
import { EXIT, type Command } from "./command.js";
import { answerEvent, isAgent } from "./hook-event.js";
import { install, uninstall } from "./hook-install.js";
import { POLICY_OPTIONS } from "./input.js";
import { print } from "./output.js";

export const hook: Command = {
  summary: "Apply the valves in GitHub Copilot CLI or Claude Code",
  usage: [
    "copilot|claude --install [--preset NAME | --valves FILE]",
    "copilot|claude --uninstall",
    "copilot|claude [--preset NAME | --valves FILE]",
  ],
  details: `Adds a pre-tool hook to your settings for the agent, or takes it out. With neither option it is that hook:
it reads one event on standard input, and prints allow, ask or deny. It prints nothing for what is merely allowed
by default, so that the agent's own rules apply. A reply has exit code 0, and any failure refuses with code 2.`,
  options: {
    install: { help: "Add the hook, with the preset coding unless you choose other valves" },
    uninstall: { help: "Take the hook out" },
    valves: { value: "FILE", help: "The valves: JSON, .env lines or Python. It is read at each call" },
    preset: POLICY_OPTIONS.preset!,
  },

  async run({ values, switches, operands: [agent, ...others] }) {
    if (!isAgent(agent) || others.length > 0) throw new Error("name one agent: copilot or claude");
    if (switches.has("uninstall") && switches.size + Object.keys(values).length > 1)
      throw new Error("--uninstall takes no other options");
    if (switches.size === 0) await answerEvent(agent, values);
    else
      await print(
        `${printable(switches.has("install") ? await install(agent, values) : uninstall(agent))}\n`,
      );
    return EXIT.ok;
  },
};
