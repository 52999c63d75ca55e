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
    () => policy.suggest(entries.flatMap((entry) => ("error" in entry ? [] : [entry.request]))),
    [policy, entries],
  );
  const additions = counted(added.length, "addition");

  function apply() {
    editor.replace({ valves }, `Applied ${additions}`);
    close();
  }

  return (
    <>
      <p class="help">
        Lines that would approve the routine work in the box. Read them before you apply them.
      </p>
      <div class="suggestion" tabIndex={0}>
        <h3>{additions}</h3>
        <ul>
          {added.map(({ valve, line, count }, index) => (
            <li key={index}>
              <span>{grouped(count)}×</span>
              <code>{line}</code>
              <p class="help">{valve}</p>
            </li>
          ))}
        </ul>
        {leftOut.length > 0 && <h3>Left out</h3>}
        <ul>
          {leftOut.map(({ why, example, count }, index) => (
            <li key={index}>
              <span>{grouped(count)}×</span>
              <code>{example}</code>
              <p class="help">
                <Sentence text={why} />
              </p>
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
