import { useState } from "preact/hooks";
import { exportFunction, exportValves, type ValveFormat, type Valves } from "valvegate";
import { copy, download } from "../ui/files.js";
import { Sentence } from "../ui/text.js";

const FORMATS = [
  { id: "json", label: "JSON", file: "valves.json", use: "For createPolicy and the command line." },
  { id: "env", label: ".env", file: "valves.env", use: "For an environment file." },
  { id: "python", label: "Python", file: "valves.py", use: "Fields to paste into a plugin's Valves class." },
] as const;

function tryToExport(valves: Valves, format: ValveFormat): string | Error {
  try {
    return exportValves(valves, format);
  } catch (error) {
    return error as Error;
  }
}

function FunctionExport({ valves }: { valves: Valves }) {
  const [error, setError] = useState<string>();

  async function save() {
    try {
      download("valvegate.json", JSON.stringify([await exportFunction(valves)]));
      setError(undefined);
    } catch (cause) {
      setError((cause as Error).message);
    }
  }

  return (
    <section class="function">
      <h3>For Open WebUI</h3>
      <div class="dialog-actions">
        <p class="help">
          One function guards the Copilot plugin, with these valves as its defaults. Import it under Admin
          Panel › Functions, and switch it on.
        </p>
        <button class="primary" onClick={save}>
          Download the function
        </button>
      </div>
      {error && (
        <p class="problem error" role="alert">
          The function could not be made: <Sentence text={error} />
        </p>
      )}
    </section>
  );
}

export function ExportForm({ valves }: { valves: Valves }) {
  const [format, setFormat] = useState<(typeof FORMATS)[number]>(FORMATS[0]);
  const [copied, setCopied] = useState<{ text: string; isDone: boolean }>();
  const text = tryToExport(valves, format.id);

  return (
    <>
      <div class="segments" role="group" aria-label="Format">
        {FORMATS.map((other) => (
          <button key={other.id} aria-pressed={other === format} onClick={() => setFormat(other)}>
            {other.label}
          </button>
        ))}
      </div>
      {typeof text === "string" ? (
        <>
          <textarea aria-label="Exported text" readOnly wrap="off" value={text} />
          <div class="dialog-actions">
            <p class="help" aria-live="polite">
              {copied?.text !== text ? format.use : copied.isDone ? "Copied." : "The clipboard is blocked."}
            </p>
            <button onClick={() => download(format.file, text)}>Download</button>
            <button class="primary" onClick={async () => setCopied({ text, isDone: await copy(text) })}>
              Copy
            </button>
          </div>
        </>
      ) : (
        <p class="problem error" role="alert">
          Fix this first: <Sentence text={text.message} />
        </p>
      )}
      <FunctionExport valves={valves} />
    </>
  );
}
