// Keeps the address and the storage in step with the work, and opens links pasted into the address bar.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Editor } from "./editor.js";
import { examples } from "./examples.js";
import { writeLink } from "./link.js";
import { completed, makeWayFor, openLink, OWN_ADDRESS, type Opening } from "./open.js";
import { forgetSetAside, loadSetAside, saveWork, type Saved } from "./storage.js";
import { isSameWork, type Work } from "./work.js";

/** Browsers refuse to rewrite the address on every keystroke. */
const PAUSE_MS = 150;
/** Saving a big log takes long enough to be felt between two keystrokes. */
const BIG_LOG = { length: 200_000, pauseMs: 1000 };

const STORAGE_NOTICES: Record<Saved, string | undefined> = {
  all: undefined,
  valves: "The log is too big for this browser's storage. A reload keeps your valves, but not the log.",
  nothing: "This browser's storage is full or blocked, so only the address keeps your work.",
};

export type Keeper = ReturnType<typeof useKeeper>;

export function useKeeper(editor: Editor, first: Opening) {
  const { work } = editor;
  const [opening, setOpening] = useState(first);
  const [saved, setSaved] = useState<Saved>("all");
  const [setAside, updateSetAside] = useState(loadSetAside);
  /** What was opened, until it is edited. Work that is only looked at must not replace the visitor's own. */
  const unedited = useRef<Work | undefined>(first.work);

  useLayoutEffect(() => {
    if (unedited.current && !isSameWork(unedited.current, work)) {
      // Another tab may have saved since this one opened.
      makeWayFor(unedited.current);
      updateSetAside(loadSetAside());
      unedited.current = undefined;
    }
    const isEdited = !unedited.current;
    const hasOwnAddress = isEdited || (!opening.isLinkBroken && !isSameWork(work, examples));
    let isSaved = false;
    let isCurrent = true;

    function save() {
      if (isSaved || !hasOwnAddress) return;
      isSaved = true;
      const inTab = saveWork("sessionStorage", work);
      if (isEdited) setSaved(worse(inTab, saveWork("localStorage", work)));
    }

    async function settle() {
      save();
      const address = location.href;
      const { fragment } = await writeLink(work);
      if (isCurrent && location.href === address) history.replaceState(OWN_ADDRESS, "", fragment);
    }

    async function followAddress() {
      clearTimeout(timer);
      save();
      if (!location.hash) return;
      const next = await openLink(work);
      setOpening(next);
      updateSetAside(loadSetAside());
      if (isSameWork(next.work, work)) return;
      unedited.current = next.work;
      editor.replace(next.work, "Opened the link");
    }

    if (hasOwnAddress && history.state !== OWN_ADDRESS) {
      save();
      history.replaceState(OWN_ADDRESS, "");
    }
    const pause = work.requests.length > BIG_LOG.length ? BIG_LOG.pauseMs : PAUSE_MS;
    const timer = hasOwnAddress ? setTimeout(settle, pause) : undefined;
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("pagehide", save, { signal });
    document.addEventListener("visibilitychange", save, { signal });
    addEventListener("hashchange", followAddress, { signal });
    return () => {
      isCurrent = false;
      clearTimeout(timer);
      listening.abort();
    };
  }, [work]);

  const earlier = setAside.find((other) => !isSameWork(other, work));

  function discard() {
    forgetSetAside(earlier!);
    updateSetAside(loadSetAside());
  }

  return {
    linkNotice: opening.notice,
    dismissLinkNotice: () => setOpening({ ...opening, notice: undefined }),
    storageNotice: STORAGE_NOTICES[saved],
    hasWorkSetAside: earlier !== undefined,
    discard,
    restore() {
      discard();
      editor.replace(completed(earlier!), "Restored your work");
    },
  };
}

const worse = (one: Saved, other: Saved): Saved => (one === "all" || other === "nothing" ? other : one);
