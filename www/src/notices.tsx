import { useMemo } from "preact/hooks";
import type { Editor } from "./work/editor.js";
import type { Keeper } from "./work/keeper.js";
import { savedWorks } from "./work/storage.js";
import type { Saved } from "./work/tab.js";

const STORAGE_NOTICES: Record<Saved, string | undefined> = {
  all: undefined,
  valves:
    "The requests are too big for this browser's storage, so only your valves are saved. To make room, delete something under Saved.",
  nothing:
    "This browser's storage is full or blocked, so only the address keeps your work, without a long log.",
};

function LinkNotice({ editor, keeper }: { editor: Editor; keeper: Keeper }) {
  const { link, error } = keeper.opening ?? {};
  const [own] = useMemo(() => (link ? savedWorks() : []), [keeper.opening]);
  if (!error && link !== "valves" && !own) return null;

  function bringRequests() {
    editor.replace({ requests: own!.work.requests }, "Copied the requests of your latest work");
    keeper.dismiss();
  }

  return (
    <div class="notice" role={error ? "alert" : "status"}>
      <p>
        {error && `${error} Your own work is untouched.`}
        {link === "whole" && "This work came from a link."}
        {link === "valves" && "This link holds valves only, because its log was too long to share."}
        {own && " Your own work is under Saved."}
      </p>
      {link === "valves" && own?.work.requests && (
        <button onClick={bringRequests}>Try them on my requests</button>
      )}
      <button onClick={keeper.dismiss}>Dismiss</button>
    </div>
  );
}

export function Notices({ editor, keeper }: { editor: Editor; keeper: Keeper }) {
  const storageNotice = STORAGE_NOTICES[keeper.tab.saved];
  return (
    <div class="notices">
      <LinkNotice editor={editor} keeper={keeper} />
      {storageNotice && (
        <div class="notice" role="status">
          <p>{storageNotice}</p>
        </div>
      )}
    </div>
  );
}
