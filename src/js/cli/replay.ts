import type { Finding, Totals } from "valvegate";
import { EXIT, JSON_OPTION, type Command } from "./command.js";
import { POLICY_OPTIONS, policyFor } from "./input.js";
import { readLog } from "./log.js";
import { count, json, lines, paint, print, warnAboutErrors } from "./output.js";

const NO_VALVE = "no valve";

/** Findings are printed as they come, so each format is written in pieces. */
interface Format {
  finding(finding: Finding, isFirst: boolean): string;
  totals(totals: Totals, hasFindings: boolean): string;
}

const asText: Format = {
  finding(finding) {
    const { line, reason } = finding;
    if (finding.type === "unreadable") return `line ${line}: ${paint("error", "unreadable")}: ${reason}\n`;
    const what =
      finding.type === "failed" ? `expected ${finding.expect}, got` : `changed from ${finding.recorded} to`;
    return `line ${line}: ${what} ${paint(finding.outcome, finding.outcome)}: ${finding.subject}\n  ${paint("dim", reason)}\n`;
  },
  totals: ({ requests, allow, ask, deny, changed, failed, unreadable, refusedBy }) =>
    lines([
      `${count(requests, "request")}: ${allow} allow, ${ask} ask, ${deny} deny`,
      ...refusedBy
        .toSorted((a, b) => b[1] - a[1])
        .map(([valve, number]) => `  ${number} stopped by ${valve ?? NO_VALVE}`),
      `${changed} changed, ${count(failed, "unmet expectation")}, ${count(unreadable, "bad line")}`,
    ]),
};

const OPENING = '{"findings":[';
const asJson: Format = {
  finding: (finding, isFirst) => `${isFirst ? OPENING : ","}\n${json(finding)}`,
  totals(totals, hasFindings) {
    const refusedBy = Object.fromEntries(
      totals.refusedBy.map(([valve, number]) => [valve ?? NO_VALVE, number]),
    );
    return `${hasFindings ? "" : OPENING}\n],${json({ ...totals, refusedBy }).slice(1)}\n`;
  },
};

export const replay: Command = {
  summary: "Decide each line of a log, and list what changed or failed",
  usage: ["--valves FILE [LOG]"],
  details: `Each line of LOG is a decision record, a request, or {"command": "ls", "expect": "allow"}.
It fails if an expect is not met. With no LOG, or with -, it reads standard input.`,
  options: { ...POLICY_OPTIONS, ...JSON_OPTION },

  async run({ values, switches, operands }) {
    const policy = await policyFor(values);
    await warnAboutErrors(policy);
    const [format, reader] = [switches.has("json") ? asJson : asText, policy.replay()];
    let printed = 0;
    for await (const findings of readLog(operands, reader))
      await print(findings.map((finding) => format.finding(finding, printed++ === 0)).join(""));
    const totals = reader.totals();
    await print(format.totals(totals, printed > 0));
    return totals.failed > 0 ? EXIT.failed : totals.unreadable > 0 ? EXIT.usage : EXIT.ok;
  },
};
