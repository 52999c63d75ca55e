import { printable, type Decision, type LogEntry, type Outcome, type RequestLike } from "valvegate";
import { policyFor } from "./input.js";
import { readLog } from "./log.js";
import { EXIT, type Command } from "./options.js";
import { Progress, count, json, paint, warnAboutErrors } from "./output.js";

type Finding =
  | { line: number; type: "unreadable"; reason: string }
  | ({
      line: number;
      type: "changed" | "failed";
      subject: string;
      recorded?: Outcome;
      expect?: Outcome;
    } & Decision);

function subjectOf(request: RequestLike): string {
  const { fullCommandText, command, path, fileName, url, toolName, kind } = (request ?? {}) as Record<
    string,
    unknown
  >;
  const subject = [fullCommandText, command, path, fileName, url, toolName, kind].find(
    (text) => typeof text === "string",
  );
  return subject === undefined ? "" : subject.slice(0, 120) + (subject.length > 120 ? "..." : "");
}

function describe(finding: Finding): string {
  if (finding.type === "unreadable")
    return `line ${finding.line}: ${paint("error", "unreadable")}: ${finding.reason}\n`;
  const { line, type, outcome, recorded, expect, subject, reason } = finding;
  const what = type === "failed" ? `expected ${expect}, got` : `changed from ${recorded} to`;
  return `line ${line}: ${what} ${paint(outcome, outcome)}: ${printable(subject)}\n  ${paint("dim", reason)}\n`;
}

export const replay: Command = async (options, operands) => {
  const policy = await policyFor(options);
  warnAboutErrors(policy);
  const totals = { requests: 0, allow: 0, ask: 0, deny: 0, changed: 0, failed: 0, unreadable: 0 };
  const refusals = new Map<string, number>();
  const progress = new Progress();
  // Findings are printed batch by batch, JSON too, so that memory stays flat.
  let [pending, opener] = ["", '{"findings":[\n'];

  function report(finding: Finding): void {
    totals[finding.type]++;
    pending += options.json ? opener + json(finding) : describe(finding);
    opener = ",\n";
  }

  function onEntry({ request, recorded, expect, cwd }: LogEntry, line: number): void {
    const decision = policy.decide(request, cwd === undefined ? undefined : { cwd });
    const { outcome, valve } = decision;
    totals.requests++;
    if (outcome === "allow") totals.allow++;
    else {
      totals[outcome]++;
      refusals.set(valve ?? "no valve", (refusals.get(valve ?? "no valve") ?? 0) + 1);
    }
    if (recorded && recorded !== outcome)
      report({ line, type: "changed", subject: subjectOf(request), recorded, ...decision });
    if (expect && expect !== outcome)
      report({ line, type: "failed", subject: subjectOf(request), expect, ...decision });
  }

  function onBatch(): void {
    if (pending === "") return;
    progress.clear();
    process.stdout.write(pending);
    pending = "";
  }

  await readLog(operands, {
    onEntry,
    onBadLine: (reason, line) => report({ line, type: "unreadable", reason }),
    onBatch,
    progress,
  });
  if (options.json) {
    const summary = json({ ...totals, refusedBy: Object.fromEntries(refusals) });
    console.log(`${opener === ",\n" ? "\n" : opener}],${summary.slice(1)}`);
  } else {
    const { requests, allow, ask, deny, changed, failed, unreadable } = totals;
    console.log(`${count(requests, "request")}: ${allow} allow, ${ask} ask, ${deny} deny`);
    for (const [valve, number] of [...refusals].toSorted((a, b) => b[1] - a[1]))
      console.log(`  ${number} stopped by ${valve}`);
    console.log(
      `${changed} changed, ${count(failed, "unmet expectation")}, ${count(unreadable, "bad line")}`,
    );
  }
  return totals.failed > 0 ? EXIT.failed : totals.unreadable > 0 ? EXIT.usage : EXIT.ok;
};
