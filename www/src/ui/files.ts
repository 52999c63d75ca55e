// Text into and out of the page.
const MOST_FILE_MIB = 32;

export async function readFile(file: File): Promise<string> {
  if (file.size > MOST_FILE_MIB << 20) {
    throw new Error(`${file.name} is past the page's size limit of ${MOST_FILE_MIB} MiB`);
  }
  const text = await file.text();
  if (text.includes("\0"))
    throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8, and try again.`);
  return text;
}

export function pickFile(onPick: (file: File) => void): void {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.addEventListener("change", () => input.files?.[0] && onPick(input.files[0]));
  input.click();
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** False where the clipboard is refused, or missing as on plain HTTP. */
export async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
