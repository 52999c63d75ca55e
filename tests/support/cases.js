// The cases as one object each. Their format is in tests/cases/README.md.
import { readFileSync, readdirSync } from "node:fs";
import { extraData } from "./scratch.js";

const folder = new URL("../cases/", import.meta.url);
export const PLACES = { workspace: "/srv/project", home: "/home/agent" };

const fullName = (name) => name && `PERMISSIONS_${name}`;
export const prefixed = (valves = {}) =>
  typeof valves === "string"
    ? valves
    : Object.fromEntries(Object.entries(valves).map(([name, value]) => [fullName(name), value]));

function caseOf(group, expect, item) {
  const { request, valve, reason } = { ...group, ...(item?.request ? item : { request: item }) };
  return {
    valves: prefixed(group.valves),
    options: { ...PLACES, userValves: prefixed(group.userValves), ...group.options },
    context: group.context,
    disk: group.disk,
    request: typeof request === "string" ? { kind: "shell", fullCommandText: request } : request,
    expect,
    valve: fullName(valve),
    reason,
  };
}

export const cases = readdirSync(folder)
  .filter((file) => file.endsWith(".json"))
  .flatMap((file) => JSON.parse(readFileSync(new URL(file, folder), "utf8")))
  .flatMap((group) =>
    ["allow", "ask", "deny"].flatMap((expect) =>
      (group[expect] ?? []).map((item) => caseOf(group, expect, item)),
    ),
  );

function extraCases(name) {
  const file = extraData(`cases/${name}.jsonl`);
  const lines = file && readFileSync(file, "utf8").trim().split("\n").map(JSON.parse);
  return lines?.map(({ valves, userValves, options, request, expect }) => ({
    valves,
    options: { ...PLACES, userValves, ...options },
    request,
    expect,
  }));
}

/** The lists from beside the checkout are undefined when they are not there. */
export const caseLists = {
  "the project's cases": cases,
  "the model-labelled decisions": extraCases("decisions"),
  "the model-labelled effects": extraCases("effects"),
};

// The next two use nothing else around them, so that a browser can run them too.

/** A group's `disk` as `context.disk`. */
export function memoryDisk(files) {
  const root = new Map();
  for (const [path, file] of Object.entries(files).toSorted(([a], [b]) => a.length - b.length)) {
    const names = path.split("/").filter(Boolean);
    const last = names.pop();
    const parent = names.reduce((at, name) => at.get(name) ?? at.set(name, new Map()).get(name), root);
    parent.set(last, file === null || typeof file === "string" || file.link ? file : new Map());
  }
  const UNKNOWN = Symbol("unknown");

  function find(path, followsLast) {
    const ahead = path.split("/").filter(Boolean);
    let [trail, links] = [[root], 0];
    while (ahead.length > 0) {
      const [name, at] = [ahead.shift(), trail.at(-1)];
      if (!(at instanceof Map)) return at === null ? UNKNOWN : undefined;
      const next = at.get(name);
      if (name === "..") trail = trail.length > 1 ? trail.slice(0, -1) : trail;
      else if (typeof next === "object" && next?.link && (followsLast || ahead.length > 0)) {
        if (++links > 40) return UNKNOWN;
        if (next.link.startsWith("/")) trail = [root];
        ahead.unshift(...next.link.split("/").filter(Boolean));
      } else if (name !== ".") trail.push(next);
    }
    return trail.at(-1);
  }

  function kindOf(file) {
    if (file === undefined || file === UNKNOWN) return file ? "unknown" : "missing";
    return typeof file === "string" ? "file" : file?.link ? "link" : "directory";
  }

  return {
    kind: (path) => kindOf(find(path, false)),
    linkTarget: (path) => (kindOf(find(path, false)) === "link" ? find(path, false).link : undefined),
    list(path, visit) {
      const found = find(path, true);
      if (found instanceof Map)
        for (const name of [...found.keys()].toSorted()) visit(name, kindOf(found.get(name)));
      return found instanceof Map;
    },
    read(path, limit) {
      const found = find(path, true);
      const bytes = typeof found === "string" ? new TextEncoder().encode(found) : undefined;
      return bytes?.length <= limit ? bytes : undefined;
    },
  };
}

/** What is wrong with each case that fails. */
export function misjudged(createPolicy, list) {
  return list.flatMap(({ valves, options, context, disk, request, expect, valve, reason = "" }) => {
    const policy = createPolicy(valves, options);
    const whole = { ...context, disk: disk && memoryDisk(disk) };
    // With no context, a bare command takes the shortcut. With an empty one, it takes the general call.
    const decision = policy.decide(request, context || disk ? whole : undefined);
    const faults = {
      [`should be ${expect}`]: decision.outcome !== expect,
      [`should be decided by ${valve}`]: valve !== undefined && decision.valve !== valve,
      [`should say "${reason}"`]: !decision.reason.includes(reason),
      "differs in the general call":
        JSON.stringify(policy.decide(request, whole)) !== JSON.stringify(decision),
      "differs in explain": policy.explain(request, whole).reason !== decision.reason,
    };
    return Object.keys(faults)
      .filter((fault) => faults[fault])
      .map((fault) => `${JSON.stringify(request)} ${fault}: ${decision.reason}`);
  });
}
