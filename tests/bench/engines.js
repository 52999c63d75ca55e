// The engines. All but the preset approve the same programs. Nothing is imported until an engine is asked for.
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

export const PROGRAMS = "ls cat grep sed nl head tail find wc echo pwd cd sort git pytest".split(" ");
const PATTERN = `^(${PROGRAMS.join("|")})\\b`;

export const VALVES = { PERMISSIONS_SHELL_ALLOW_PATTERN: PATTERN };

const load = (peers, file) => import(pathToFileURL(`${peers}/node_modules/${file}`).href);

async function bare(chooseValves) {
  const { createPolicy, presets } = await import("../../dist/index.js");
  const policy = createPolicy(chooseValves(presets));
  return (command) => {
    const { outcome, reason } = policy.decide({ kind: "shell", fullCommandText: command });
    return outcome === "allow" && reason.length > 0;
  };
}

/** Each gives a function from a command to whether it is approved, or to a promise of that. */
export const engines = {
  "valvegate, coding": () => bare((presets) => presets.coding),

  "valvegate, one pattern": () => bare(() => VALVES),

  async "tree-sitter"(peers) {
    const { Parser, Language } = await load(peers, "web-tree-sitter/tree-sitter.js");
    await Parser.init();
    const parser = new Parser().setLanguage(
      await Language.load(`${peers}/node_modules/tree-sitter-bash/tree-sitter-bash.wasm`),
    );
    const pattern = new RegExp(PATTERN);
    return (command) => {
      const tree = parser.parse(command);
      const { rootNode } = tree;
      const approves =
        !rootNode.hasError && rootNode.descendantsOfType("command").every((node) => pattern.test(node.text));
      tree.delete();
      return approves;
    };
  },

  async "Gemini CLI"(peers) {
    const core = "@google/gemini-cli-core/dist/src";
    const { PolicyEngine } = await load(peers, `${core}/policy/policy-engine.js`);
    const { buildArgsPatterns } = await load(peers, `${core}/policy/utils.js`);
    const { debugLogger } = await load(peers, `${core}/utils/debugLogger.js`);
    debugLogger.debug = debugLogger.log = () => {};
    const toolName = "run_shell_command";
    const [source] = buildArgsPatterns(undefined, undefined, PATTERN.slice(1));
    const rules = [{ toolName, argsPattern: new RegExp(source), decision: "allow", priority: 1 }];
    const engine = new PolicyEngine({ rules, defaultDecision: "deny" });
    return async (command) =>
      (await engine.check({ name: toolName, args: { command } })).decision === "allow";
  },

  async casbin(peers) {
    const { newEnforcer, newModelFromString } = createRequire(`${peers}/`)("casbin");
    const model = `
      [request_definition]
      r = command
      [policy_definition]
      p = pattern
      [policy_effect]
      e = some(where (p.eft == allow))
      [matchers]
      m = regexMatch(r.command, p.pattern)`;
    const enforcer = await newEnforcer(newModelFromString(model));
    await enforcer.addPolicy(PATTERN);
    return (command) => enforcer.enforceSync(command);
  },
};
