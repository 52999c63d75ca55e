import { readFileSync, readdirSync } from "node:fs";

const folder = new URL("../cases/", import.meta.url);

const prefixed = (valves = {}) =>
  Object.fromEntries(Object.entries(valves).map(([name, value]) => [`PERMISSIONS_${name}`, value]));

/** The project's own cases, one object each. */
export const cases = readdirSync(folder)
  .flatMap((file) => JSON.parse(readFileSync(new URL(file, folder), "utf8")))
  .flatMap((group) =>
    ["allow", "ask", "deny"].flatMap((expect) =>
      (group[expect] ?? []).map((request) => ({
        valves: prefixed(group.valves),
        userValves: prefixed(group.userValves),
        request: typeof request === "string" ? { kind: "shell", fullCommandText: request } : request,
        expect,
      })),
    ),
  );

/** The cases that get another outcome. It uses nothing around it, so that a browser can run it too. */
export function misjudged(createPolicy, list) {
  return list.flatMap(({ valves, userValves, request, expect }) => {
    const policy = createPolicy(valves, { workspace: "/srv/project", home: "/home/agent", userValves });
    const [decision, explanation] = [policy.decide(request), policy.explain(request)];
    const isRight = decision.outcome === expect && explanation.reason === decision.reason;
    return isRight ? [] : [`${JSON.stringify(request)} should be ${expect}: ${decision.reason}`];
  });
}
