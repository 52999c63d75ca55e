import type { Editor } from "../work/editor.js";
import type { Work } from "../work/work.js";

const FOLDERS = [
  { key: "workspace", label: "Workspace", fallback: "/workspace" },
  { key: "home", label: "Home folder", fallback: "/home/user" },
] as const;

/** A program would start any other path from its own folder or home, which the page cannot know. */
const WHOLE_PATH = /^$|^(\/|\\\\|[a-z]:[\\/])(.*\S)?$/i;

export const unclearFolders = (work: Work) => FOLDERS.filter(({ key }) => !WHOLE_PATH.test(work[key]));

export function Folders({ editor }: { editor: Editor }) {
  const unclear = unclearFolders(editor.work);
  return (
    <>
      <p class="help">
        Relative paths start in the workspace, and ~ is the home folder. If you leave the workspace empty,
        each record of a log uses its own.
      </p>
      {FOLDERS.map((folder) => {
        const { key, label, fallback } = folder;
        return (
          <div key={key} class="folder">
            <label for={key}>{label}</label>
            <input
              id={key}
              value={editor.work[key]}
              placeholder={fallback}
              aria-invalid={unclear.includes(folder)}
              aria-describedby={`${key}-problem`}
              spellcheck={false}
              autocapitalize="off"
              onInput={(event) => editor.type(key, { [key]: event.currentTarget.value })}
            />
            {unclear.includes(folder) && (
              <p id={`${key}-problem`} class="problem error" tabIndex={-1}>
                <strong>error</strong> The page cannot tell where this is on the agent's machine. Write the
                whole path with no space around it, such as <code>{fallback}</code>.
              </p>
            )}
          </div>
        );
      })}
    </>
  );
}
