// The refusals, grouped by program and cause. Each group is a filter.
import { useMemo, useState } from "preact/hooks";
import { Icon } from "../ui/icon.js";
import { Section } from "../ui/section.js";
import { counted, grouped, Sentence, withoutPrefix } from "../ui/text.js";
import type { Filter, FilterProps } from "./totals.js";
import type { Refusal, Verdict } from "./verdict.js";

const FIRST_GROUPS = 5;
const MORE_GROUPS = 50;
/** A shorter list can be taken in without them, so they start folded. */
const LONG_LIST = 40;

interface Group extends Filter, Refusal {
  status: Verdict["status"];
  count: number;
}

const idOf = ({ status, refusal }: Verdict) => refusal && `${status}\n${refusal.program}\n${refusal.cause}`;

function groupsOf(verdicts: Verdict[]): Group[] {
  const groups = new Map<string, Group>();
  for (const verdict of verdicts) {
    const { status, refusal } = verdict;
    if (!refusal) continue;
    const id = idOf(verdict)!;
    if (!groups.has(id))
      groups.set(id, { ...refusal, id, status, count: 0, accepts: (one) => idOf(one) === id });
    groups.get(id)!.count++;
  }
  return [...groups.values()].toSorted((one, other) => other.count - one.count);
}

export function Refusals({ verdicts, chosen, choose }: FilterProps) {
  const groups = useMemo(() => groupsOf(verdicts), [verdicts]);
  const [most, setMost] = useState(FIRST_GROUPS);
  if (groups.length === 0) return null;

  return (
    <Section
      title="Refused most"
      note={counted(groups.length, "group")}
      news={Number(verdicts.length > LONG_LIST)}
    >
      <div class="refusals" role="group" aria-label="Refusals by program and cause">
        {groups.slice(0, most).map((group) => (
          <button
            key={group.id}
            class={group.status}
            style={{ "--share": group.count / groups[0]!.count }}
            aria-pressed={group.id === chosen?.id}
            onClick={() => choose(group.id === chosen?.id ? undefined : group)}
          >
            <b>{grouped(group.count)}</b> <Icon name={group.status} />
            <span class="unseen">{group.status} </span>
            <span>
              {group.program && <code>{group.program}</code>} <Sentence text={withoutPrefix(group.cause)} />
            </span>
          </button>
        ))}
        {groups.length > FIRST_GROUPS && (
          <button
            class="more"
            onClick={() => setMost(most < groups.length ? most + MORE_GROUPS : FIRST_GROUPS)}
          >
            {most < groups.length ? "Show more" : "Show fewer"}
          </button>
        )}
      </div>
    </Section>
  );
}
