// The totals, each of which is also a filter.
import { useMemo } from "preact/hooks";
import { Icon } from "../ui/icon.js";
import { counted, grouped } from "../ui/text.js";
import type { Verdict } from "./verdict.js";

export interface Filter {
  id: string;
  accepts(verdict: Verdict): boolean | undefined;
}

export interface FilterProps {
  verdicts: Verdict[];
  chosen?: Filter;
  choose(filter?: Filter): void;
}

interface Total extends Filter {
  label: string;
  icon?: Parameters<typeof Icon>[0]["name"];
}

const OUTCOMES: Total[] = [
  { id: "allow", icon: "allow", label: "allowed", accepts: ({ status }) => status === "allow" },
  { id: "ask", icon: "ask", label: "to ask", accepts: ({ status }) => status === "ask" },
  { id: "deny", icon: "deny", label: "denied", accepts: ({ status }) => status === "deny" },
];
const FINDINGS: Total[] = [
  { id: "changed", label: "changed", accepts: ({ isChanged }) => isChanged },
  { id: "unexpected", label: "not as expected", accepts: ({ isUnexpected }) => isUnexpected },
  {
    id: "unreadable",
    icon: "unreadable",
    label: "unreadable",
    accepts: ({ status }) => status === "unreadable",
  },
  { id: "differs", icon: "differs", label: "unlike handler", accepts: ({ differs }) => differs },
  { id: "disk", icon: "disk", label: "could differ", accepts: ({ needsDisk }) => needsDisk },
];

export function Totals({ total, verdicts, chosen, choose }: FilterProps & { total: number }) {
  const counts = useMemo(
    () =>
      new Map([...OUTCOMES, ...FINDINGS].map((filter) => [filter, verdicts.filter(filter.accepts).length])),
    [verdicts],
  );
  const shown = [...OUTCOMES, ...FINDINGS.filter((filter) => counts.get(filter) || filter === chosen)];

  return (
    <div class="totals">
      <div class="filters" role="group" aria-label="Totals and filters" aria-live="polite" aria-atomic="true">
        <button aria-pressed={!chosen} onClick={() => choose()}>
          {counted(total, "request")}
        </button>
        {shown.map((filter) => (
          <button
            key={filter.id}
            class={filter.id}
            aria-pressed={filter === chosen}
            onClick={() => choose(filter === chosen ? undefined : filter)}
          >
            {filter.icon && <Icon name={filter.icon} />}
            <b>{grouped(counts.get(filter)!)}</b> {filter.label}
          </button>
        ))}
      </div>
      <div class="shares" aria-hidden="true">
        {OUTCOMES.map((filter) => (
          <span key={filter.id} class={filter.id} style={{ flexGrow: counts.get(filter) }} />
        ))}
      </div>
    </div>
  );
}
