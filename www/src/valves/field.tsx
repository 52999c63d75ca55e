import type { Problem, ValveInfo } from "valvegate";
import { stretches } from "../ui/text.js";
import type { Editor } from "../work/editor.js";
import { Problems } from "./problems.js";
import { isOn, isSet, textOf } from "./values.js";

const PREFIX = "PERMISSIONS_";

/** Lies under the text box: it gives the box its height, and marks each problem's place. */
function Underlay({ text, problems }: { text: string; problems: Problem[] }) {
  const errorsLast = problems.toSorted((one, other) => other.severity.localeCompare(one.severity));
  const spans = errorsLast.map(({ span, severity }) => ({ span, tone: severity }));
  return (
    <div class="underlay" aria-hidden="true">
      {stretches(`${text} `, spans).map(({ text: part, tone }, index) => (
        <span key={index} class={tone}>
          {part}
        </span>
      ))}
    </div>
  );
}

export function Field({
  valve,
  problems,
  editor,
}: {
  valve: ValveInfo;
  problems: Problem[];
  editor: Editor;
}) {
  const { name } = valve;
  const { valves } = editor.work;
  const set = (value: boolean | string) => editor.type(name, { valves: { ...valves, [name]: value } });
  const control = {
    id: name,
    "aria-describedby": `${name}-about`,
    "aria-invalid": problems.some(({ severity }) => severity === "error"),
  };

  return (
    <div class={isSet(valve, valves) ? "field is-set" : "field"}>
      <label for={name}>
        <span>{PREFIX}</span>
        {name.slice(PREFIX.length)}
      </label>
      {valve.type === "switch" ? (
        <input
          {...control}
          type="checkbox"
          checked={isOn(valve, valves)}
          onChange={(event) => set(event.currentTarget.checked)}
        />
      ) : (
        <div class="growing">
          <Underlay text={textOf(valve, valves)} problems={problems} />
          <textarea
            {...control}
            rows={1}
            value={textOf(valve, valves)}
            placeholder={`e.g. ${valve.example}`}
            spellcheck={false}
            autocapitalize="off"
            autocomplete="off"
            onInput={(event) => set(event.currentTarget.value)}
          />
        </div>
      )}
      <div id={`${name}-about`} class="about">
        <p class="help">{valve.description}</p>
        <Problems problems={problems} editor={editor} />
      </div>
    </div>
  );
}
