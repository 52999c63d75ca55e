import { presets, valveTable, type Policy } from "valvegate";
import { DialogButton } from "../ui/dialog.js";
import { counted } from "../ui/text.js";
import type { Editor } from "../work/editor.js";
import { ExportForm } from "./export.js";
import { Field } from "./field.js";
import { ImportForm } from "./import.js";
import { Problems } from "./problems.js";
import { showSame } from "./values.js";

const GROUPS = [...new Set(valveTable.map(({ group }) => group))];
const NAMES = new Set<string | null>(valveTable.map(({ name }) => name));
const FOLDERS = [
  { key: "workspace", label: "Workspace", fallback: "/workspace" },
  { key: "home", label: "Home folder", fallback: "/home/user" },
] as const;

function goToNextProblem(): void {
  const problems = [...document.querySelectorAll<HTMLElement>(".problem")];
  const isBelow = (problem: HTMLElement) => problem.getBoundingClientRect().top > innerHeight * 0.75;
  const next = problems.find(isBelow) ?? problems[0];
  next?.scrollIntoView({ block: "center" });
  next?.focus();
}

export function ValvesPane({ editor, policy }: { editor: Editor; policy: Policy }) {
  const { valves } = editor.work;
  const { problems } = policy;
  const severity = problems.some((problem) => problem.severity === "error") ? "error" : "warning";

  return (
    <section id="valves" class="pane" tabIndex={-1}>
      <div class="pane-head">
        <h2>Valves</h2>
        <span aria-live="polite">
          {problems.length > 0 && (
            <button class={`problem-count ${severity}`} onClick={goToNextProblem}>
              {counted(problems.length, "problem")}
            </button>
          )}
        </span>
        <DialogButton label="Import" title="Import valves">
          {(close) => <ImportForm editor={editor} close={close} />}
        </DialogButton>
        <DialogButton label="Export" title="Export valves">
          {() => <ExportForm valves={valves} />}
        </DialogButton>
      </div>
      <div class="pane-body">
        <fieldset>
          <legend>Presets</legend>
          <div class="segments">
            {Object.entries(presets).map(([name, preset]) => (
              <button
                key={name}
                aria-pressed={showSame(valves, preset)}
                onClick={() => editor.replace({ valves: preset }, `Loaded the preset “${name}”`)}
              >
                {name}
              </button>
            ))}
          </div>
        </fieldset>
        <Problems problems={problems.filter(({ valve }) => !NAMES.has(valve))} editor={editor} />
        {GROUPS.map((group) => (
          <fieldset key={group}>
            <legend>{group}</legend>
            {valveTable
              .filter((valve) => valve.group === group)
              .map((valve) => (
                <Field
                  key={valve.name}
                  valve={valve}
                  problems={problems.filter((problem) => problem.valve === valve.name)}
                  editor={editor}
                />
              ))}
          </fieldset>
        ))}
        <fieldset>
          <legend>Where the agent runs</legend>
          <p class="help">Relative paths start in the workspace, and ~ is the home folder.</p>
          {FOLDERS.map(({ key, label, fallback }) => (
            <label key={key} class="folder">
              {label}
              <input
                value={editor.work[key]}
                placeholder={fallback}
                spellcheck={false}
                autocapitalize="off"
                onInput={(event) => editor.type(key, { [key]: event.currentTarget.value })}
              />
            </label>
          ))}
        </fieldset>
      </div>
    </section>
  );
}
