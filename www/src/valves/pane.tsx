import { presets, valveTable, type Policy, type ValveInfo, type ValveName } from "valvegate";
import { DialogButton } from "../ui/dialog.js";
import { Section } from "../ui/section.js";
import { counted } from "../ui/text.js";
import type { Editor } from "../work/editor.js";
import { ExportForm } from "./export.js";
import { Field } from "./field.js";
import { Folders, unclearFolders } from "./folders.js";
import { ImportForm } from "./import.js";
import { Problems } from "./problems.js";
import { isSet, isValve, presetOf } from "./values.js";

/** The few that most people need. The others fold away, by group. */
const MAIN_NAMES: ValveName[] = [
  "PERMISSIONS_ALLOW_CODING_SHELL",
  "PERMISSIONS_ALLOW_WRITE",
  "PERMISSIONS_ASK_WHEN_UNMATCHED",
  "PERMISSIONS_SHELL_ALLOW_PATTERN",
  "PERMISSIONS_SHELL_DENY_PATTERN",
  "PERMISSIONS_DENY_PATHS",
];
const MAIN = MAIN_NAMES.flatMap((name) => valveTable.filter((valve) => valve.name === name));
const GROUPS = Map.groupBy(
  valveTable.filter((valve) => !MAIN.includes(valve)),
  ({ group }) => group,
);

let lastVisited: HTMLElement | undefined;

function goToNextProblem(): void {
  const problems = [...document.querySelectorAll<HTMLElement>("#valves .problem")];
  const next = problems[problems.indexOf(lastVisited!) + 1] ?? problems[0];
  lastVisited = next;
  next?.closest("details")?.setAttribute("open", "");
  next?.scrollIntoView({ block: "center" });
  next?.focus();
}

function Presets({ editor }: { editor: Editor }) {
  const { valves } = editor.work;
  const chosen = presetOf(valves);
  return (
    <div class="presets">
      <div class="segments" role="group" aria-label="Presets">
        {Object.entries(presets).map(([name, preset]) => (
          <button
            key={name}
            aria-pressed={name === chosen}
            onClick={() => editor.replace({ valves: preset }, `Loaded the preset “${name}”`)}
          >
            {name}
          </button>
        ))}
      </div>
      <p class="help">
        Each setting below is a <b>valve</b>. The <b>coding</b> preset stops mistakes. Only a sandbox stops a
        determined agent.
      </p>
    </div>
  );
}

export function ValvesPane({ editor, policy }: { editor: Editor; policy: Policy }) {
  const { valves, workspace, home } = editor.work;
  const { problems } = policy;
  const unclear = unclearFolders(editor.work).length;
  const hasError = unclear > 0 || problems.some(({ severity }) => severity === "error");
  const problemsOf = ({ name }: ValveInfo) => problems.filter(({ valve }) => valve === name);
  const field = (valve: ValveInfo) => (
    <Field key={valve.name} valve={valve} problems={problemsOf(valve)} editor={editor} />
  );

  return (
    <section id="valves" class="pane" tabIndex={-1}>
      <div class="pane-head">
        <h2>Valves</h2>
        <span aria-live="polite">
          {problems.length + unclear > 0 && (
            <button class={`problem-count ${hasError ? "error" : "warning"}`} onClick={goToNextProblem}>
              {counted(problems.length + unclear, "problem")}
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
        <Presets editor={editor} />
        <Problems problems={problems.filter(({ valve }) => !isValve(valve))} editor={editor} />
        <div class="main-valves">{MAIN.map(field)}</div>
        {[...GROUPS].map(([group, members]) => {
          const set = members.filter((valve) => isSet(valve, valves)).length;
          const note = set > 0 ? `${set} of ${members.length} set` : `${members.length} more`;
          return (
            <Section key={group} title={group} note={note} news={set + members.flatMap(problemsOf).length}>
              {members.map(field)}
            </Section>
          );
        })}
        <Section title="Where the agent runs" news={[workspace, home].filter(Boolean).length + unclear}>
          <Folders editor={editor} />
        </Section>
      </div>
    </section>
  );
}
