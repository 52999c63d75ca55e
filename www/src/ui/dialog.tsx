import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "./icon.js";

interface Props {
  label: string;
  title: string;
  /** Called only while the dialog is open, so that nothing typed into it outlives it. */
  children: (close: () => void) => ComponentChildren;
}

/** A button and the modal dialog that it opens. */
export function DialogButton({ label, title, children }: Props) {
  const [isOpen, setOpen] = useState(false);
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), [isOpen]);

  function close() {
    dialog.current?.close();
    setOpen(false);
  }

  return (
    <>
      <button aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {label}
      </button>
      {isOpen && (
        <dialog ref={dialog} aria-labelledby="dialog-title" onClose={() => setOpen(false)}>
          <h2 id="dialog-title">{title}</h2>
          {children(close)}
          <button class="icon-button close" title="Close" onClick={close}>
            <Icon name="close" />
          </button>
        </dialog>
      )}
    </>
  );
}
