import { useMemo } from "preact/hooks";
import type { Policy, TextEntry } from "valvegate";
import { counted, grouped, Sentence } from "../ui/text.js";
import type { Editor } from "../work/editor.js";

interface Props {
  editor: Editor;
  policy: Policy;
  entries: TextEntry[];
  close(): void;
}

export function SuggestionForm({ editor, policy, entries, close }: Props) {
  const { valves, added, leftOut } = useMemo(
    () => policy.suggest(entries.flatMap((entry) => ("error" in entry ? [] : [entry]))),
    [policy, entries],
  );
  const additions = counted(added.length, "addition");

  function apply() {
    editor.applyFix({ valves, title: `Applied ${additions}` });
    close();
  }

  return (
    <>
      <p class="help">
        {added.length > 0
          ? "These changes would approve the routine work in the box. Read them before you apply them."
          : "There is nothing to suggest, since the valves refuse no routine work in the box."}
      </p>
      <div class="suggestion" tabIndex={0}>
        {added.length > 0 && <h3>{additions}</h3>}
        <ul>
          {added.map(({ valve, line, count }, index) => (
            <li key={index}>
              <span>{grouped(count)}×</span>
              <code>{valves[valve] === true ? valve : line}</code>
              <p class="help">
                {valves[valve] === true ? "This is switched on." : `This is added to ${valve}.`}
              </p>
            </li>
          ))}
        </ul>
        {leftOut.length > 0 && <h3>Left out</h3>}
        <ul>
          {leftOut.map(({ why, examples, count }, index) => (
            <li key={index}>
              <span>{grouped(count)}×</span>
              <p>
                <Sentence text={why} />
              </p>
              {examples.map((example, at) => (
                <code key={at} class="help">
                  {example}
                </code>
              ))}
            </li>
          ))}
        </ul>
      </div>
      <div class="dialog-actions">
        <button class="primary" disabled={added.length === 0} onClick={apply}>
          Apply
        </button>
      </div>
    </>
  );
}
