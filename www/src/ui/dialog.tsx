import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "./icon.js";

interface Props {
  title: string;
  /** Called only while the dialog is open, so that nothing typed into it outlives it. */
  children: (close: () => void) => ComponentChildren;
}

export function Dialog({ title, children, onClose }: Props & { onClose(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current!.showModal(), []);

  function close() {
    dialog.current?.close();
    onClose();
  }

  return (
    <dialog ref={dialog} aria-labelledby="dialog-title" onClose={onClose}>
      <h2 id="dialog-title">{title}</h2>
      {children(close)}
      <button class="icon-button close" title="Close" onClick={close}>
        <Icon name="close" />
      </button>
    </dialog>
  );
}

/** A button and the modal dialog that it opens. */
export function DialogButton({ label, ...dialog }: Props & { label: ComponentChildren }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {label}
      </button>
      {isOpen && <Dialog {...dialog} onClose={() => setOpen(false)} />}
    </>
  );
}
