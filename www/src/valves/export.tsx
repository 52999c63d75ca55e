import { useState } from "preact/hooks";
import { exportValves, type ValveFormat, type Valves } from "valvegate";
import { copy, download } from "../ui/files.js";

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
          Fix this first: {text.message}
        </p>
      )}
    </>
  );
}
