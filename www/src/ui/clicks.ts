/**
 * The first click of a double click can put another control under the pointer, such as the next row's fix.
 * So the second counts only on the same control, and never on a fix, whose button is reused for the next one.
 */
export function dropStrayClicks(root: HTMLElement): void {
  let first: Element | null = null;

  function check(event: MouseEvent) {
    const control = (event.target as Element).closest("button, summary, label, input");
    const isStray = event.detail > 1 && (control !== first || control?.matches(".fix"));
    if (event.detail === 1) first = control;
    if (!control || !isStray) return;
    event.preventDefault();
    event.stopPropagation();
  }

  root.addEventListener("click", check, { capture: true });
}
