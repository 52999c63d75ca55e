// Joins the editor to the tab's saving, and opens other works: from the list, a link, Back or Forward.
import { useLayoutEffect, useState } from "preact/hooks";
import type { Editor } from "./editor.js";
import { openAddress, type Opening } from "./open.js";
import { Tab } from "./tab.js";

const LOSS_QUESTION =
  "The work on show is not saved whole, and opening another may lose it. Open the other anyway?";

export interface Keeper {
  tab: Tab;
  /** How the work was opened, until the visitor dismisses the notice about that. */
  opening?: Opening;
  dismiss(): void;
  open(opening: Opening): void;
}

export function useKeeper(editor: Editor, first: Opening): Keeper {
  const [, setSaves] = useState(0);
  const tabFor = (opening: Opening) => new Tab(opening, () => setSaves((count) => count + 1));
  const [tab, setTab] = useState(() => tabFor(first));
  const [opening, setOpening] = useState<Opening | undefined>(first);

  function show(next: Opening) {
    setTab(tabFor(next));
    setOpening(next);
    editor.open(next.work);
  }

  function mayLeave(): boolean {
    tab.save();
    return tab.saved === "all" || confirm(LOSS_QUESTION);
  }

  useLayoutEffect(() => {
    if (editor.work !== tab.work) tab.edit(editor.work, editor.isBranch);
  }, [editor.work]);

  useLayoutEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;

    async function followAddress() {
      // Enter in the address bar opens the same address again.
      if (!history.state && location.hash === tab.fragment) return tab.settle();
      if (!mayLeave()) {
        // The address has already moved, so the work gets a new entry after it.
        history.pushState(null, "");
        return tab.settle();
      }
      tab.leave();
      const address = location.href;
      const next = await openAddress();
      if (location.href !== address) return;
      if (!next.error) return show(next);
      tab.stay();
      setOpening(next);
    }

    function holdUnsaved(event: Event) {
      tab.save();
      if (tab.saved !== "all") event.preventDefault();
    }

    addEventListener("popstate", followAddress, { signal });
    addEventListener("storage", ({ key, newValue }) => key && !newValue && tab.reclaim(key), { signal });
    addEventListener("beforeunload", holdUnsaved, { signal });
    // A phone may end a hidden page without a word.
    document.addEventListener("visibilitychange", () => tab.save(), { signal });
    return () => listening.abort();
  }, [tab]);

  return {
    tab,
    opening,
    dismiss: () => setOpening(undefined),
    open(next) {
      if (!mayLeave()) return;
      tab.leave();
      history.pushState({ key: next.key }, "");
      show(next);
      editor.say("Opened the saved work");
    },
  };
}
