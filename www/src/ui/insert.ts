/**
 * Chromium types a text from dictation or automation line by line, with a layout and an event for each,
 * which takes minutes for a log. This puts it in at once, as a paste does.
 */
export function insertLinesAtOnce(event: InputEvent): void {
  const { target: box, inputType, data } = event;
  if (!(box instanceof HTMLTextAreaElement) || box.readOnly) return;
  if (inputType !== "insertText" || !data?.trim().includes("\n")) return;
  event.preventDefault();
  box.setRangeText(data, box.selectionStart, box.selectionEnd, "end");
  box.dispatchEvent(new InputEvent("input", { bubbles: true, inputType }));
}
