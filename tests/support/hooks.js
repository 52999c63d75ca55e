// The hook events in tests/cases/hooks, whose README gives their format.
import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { createPolicy } from "valvegate";
import { PLACES, prefixed } from "./cases.js";

const FOLDER = new URL("../cases/hooks/", import.meta.url);
const files = readdirSync(FOLDER).filter((name) => name.endsWith(".json"));
const GROUPS = Object.fromEntries(
  files.map((name) => [basename(name, ".json"), JSON.parse(readFileSync(new URL(name, FOLDER), "utf8"))]),
);

export function toolCall(agent, tool, args) {
  const { format } = GROUPS[agent][0];
  return { [format.tool]: tool, [format.args]: args };
}

/** What the reply must hold, by pointers from its top. */
function expected({ reply, decision: decided }, decision, others) {
  const wanted = Object.entries({ [decided]: decision === "silent" ? null : decision, ...others });
  return Object.fromEntries(wanted.map(([pointer, value]) => [reply + pointer, value]));
}

function callsOf(agent, group, first) {
  return ["allow", "ask", "deny", "silent"].flatMap((decision) =>
    (group[decision] ?? []).map(([tool, args, expect]) => ({
      why: `${agent}: ${group.why}`,
      valves: prefixed(group.valves),
      options: { ...PLACES, ...first.options },
      disk: first.disk,
      event: {
        ...first.host,
        ...group.host,
        agent,
        event: { ...first.event, ...group.event, ...toolCall(agent, tool, args) },
      },
      expect: expected(first.format, decision, expect),
    })),
  );
}

export const hookCalls = Object.entries(GROUPS).flatMap(([agent, groups]) =>
  groups.flatMap((group) => callsOf(agent, group, groups[0])),
);

export function answerHook({ valves, options, event }, disk) {
  return createPolicy(valves, options)[Symbol.for("valvegate.call")]("hook", event, disk);
}
