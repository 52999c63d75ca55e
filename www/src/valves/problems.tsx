import type { Fix, Problem } from "valvegate";
import { counted, Sentence } from "../ui/text.js";
import type { Editor } from "../work/editor.js";
import { isValve } from "./values.js";

const MOST_SHOWN = 20;

/** A key that is no valve has no field to clear, so it needs another way out. */
const removalOf = (key: string): Fix => ({ title: `Remove ${key}`, valves: { [key]: null } });

export function Problems({ problems, editor }: { problems: Problem[]; editor: Editor }) {
  if (problems.length === 0) return null;

  function apply(fix: Fix, valve: string | null) {
    // The button is about to go, and would take the focus with it.
    (document.getElementById(valve ?? "") ?? document.getElementById("valves"))?.focus();
    editor.applyFix(fix);
  }

  return (
    <ul class="problems">
      {problems.slice(0, MOST_SHOWN).map(({ severity, valve, message, help, fix }, index) => {
        const offered = fix ?? (valve && !isValve(valve) && removalOf(valve));
        return (
          <li key={index} class={`problem ${severity}`} tabIndex={-1}>
            <p>
              <strong>{severity}</strong> <Sentence text={message} />
            </p>
            <p class="help">
              <Sentence text={help} />
            </p>
            {offered && (
              <button class="fix" onClick={() => apply(offered, valve)}>
                {offered.title}
              </button>
            )}
          </li>
        );
      })}
      {problems.length > MOST_SHOWN && (
        <li class="help">and {counted(problems.length - MOST_SHOWN, "more problem")}</li>
      )}
    </ul>
  );
}
