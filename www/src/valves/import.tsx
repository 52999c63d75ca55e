import { useState } from "preact/hooks";
import { createPolicy, readValves } from "valvegate";
import { readFile } from "../ui/files.js";
import { counted } from "../ui/text.js";
import type { Editor } from "../work/editor.js";

export function ImportForm({ editor, close }: { editor: Editor; close: () => void }) {
  const [pasted, setPasted] = useState("");
  const [error, setError] = useState<string>();

  async function importFrom(source: string | File) {
    try {
      const valves = readValves(typeof source === "string" ? source : await readFile(source));
      const { length } = createPolicy(valves).problems;
      const caveat = length > 0 ? `, with ${counted(length, "problem")}` : "";
      editor.replace({ valves }, `Imported ${counted(Object.keys(valves).length, "valve")}${caveat}`);
      close();
    } catch (cause) {
      setError((cause as Error).message);
    }
  }

  return (
    <>
      <p class="help">
        Paste JSON, <code>.env</code> lines, Python assignments or pydantic fields, or choose a file. Only
        valves and their misspellings are kept, so tokens are never saved or shared.
      </p>
      <textarea
        aria-label="Text to import"
        placeholder={'PERMISSIONS_SHELL_ALLOW_PATTERN = r"^(ls|pwd|echo|cat).*"'}
        spellcheck={false}
        autocomplete="off"
        onInput={(event) => setPasted(event.currentTarget.value)}
      />
      {error && (
        <p class="problem error" role="alert">
          {error}
        </p>
      )}
      <div class="dialog-actions">
        <input
          type="file"
          aria-label="File to import"
          onChange={({ currentTarget: { files } }) => files?.[0] && importFrom(files[0])}
        />
        <button class="primary" onClick={() => importFrom(pasted)}>
          Import
        </button>
      </div>
    </>
  );
}
