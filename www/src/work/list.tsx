// The saved works, to open or delete.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { printable, valveTable } from "valvegate";
import { counted } from "../ui/text.js";
import { isSet, presetOf } from "../valves/values.js";
import type { Keeper } from "./keeper.js";
import { openSaved } from "./open.js";
import { deleteWork, savedWorks, type SavedWork } from "./storage.js";
import type { StoredWork } from "./work.js";

const PREVIEW_LENGTH = 200;
const times = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "medium" });

function summaryOf({ valves, requests }: StoredWork): string {
  const preset = presetOf(valves);
  const set = valveTable.filter((valve) => isSet(valve, valves)).length;
  const lines = requests?.match(/^.+/gm)?.length ?? 0;
  return [
    preset ? `The ${preset} preset` : `${counted(set, "valve")} set`,
    requests === undefined ? "saved without its requests" : counted(lines, "line"),
  ].join(", ");
}

/** The first line that is no comment. */
const previewOf = ({ requests }: StoredWork): string =>
  printable(requests?.match(/^[^#\n].*/m)?.[0].slice(0, PREVIEW_LENGTH) ?? "");

/** What tells two works with the same requests apart. The texts come first, since they differ most often. */
function settingsOf({ valves, workspace, home }: StoredWork): string {
  const settings = Object.entries({ ...(presetOf(valves) ? {} : valves), workspace, home })
    .filter(([, value]) => value !== "")
    .toSorted(([, one], [, other]) => Number(one === true) - Number(other === true))
    .map(
      ([name, value]) =>
        name.replace(/^PERMISSIONS_/, "") + (value === true ? "" : `: ${JSON.stringify(value)}`),
    );
  return printable(settings.join(", ").slice(0, PREVIEW_LENGTH));
}

interface ItemProps {
  saved: SavedWork;
  isOpen: boolean;
  open(): void;
  remove(): void;
}

function Item({ saved: { key, time, work }, isOpen, open, remove }: ItemProps) {
  const [isDoomed, setDoomed] = useState(false);
  const about = { "aria-describedby": key };
  return (
    <li aria-current={isOpen}>
      <div id={key}>
        <b>{summaryOf(work)}</b>
        <span class="help">{time ? times.format(time) : "From release 0.1.0"}</span>
        <span class="help settings">{settingsOf(work)}</span>
        <code>{previewOf(work)}</code>
      </div>
      {isOpen ? (
        <span class="tag allow">open here</span>
      ) : (
        <>
          <button {...about} class={isDoomed ? "danger" : undefined} onClick={isDoomed ? remove : open}>
            {isDoomed ? "Delete for good" : "Open"}
          </button>
          <button {...about} onClick={() => setDoomed(!isDoomed)}>
            {isDoomed ? "Keep" : "Delete"}
          </button>
        </>
      )}
    </li>
  );
}

export function SavedList({ keeper, close }: { keeper: Keeper; close(): void }) {
  const { tab } = keeper;
  const [works, setWorks] = useState<SavedWork[]>([]);
  const list = useRef<HTMLUListElement>(null);

  function refresh() {
    tab.settle();
    setWorks(savedWorks());
  }

  useLayoutEffect(() => {
    const follow = () => setWorks(savedWorks());
    refresh();
    addEventListener("storage", follow);
    return () => removeEventListener("storage", follow);
  }, []);

  function open(saved: SavedWork) {
    keeper.open(openSaved(saved));
    close();
  }

  function remove({ key }: SavedWork) {
    list.current!.focus();
    deleteWork(key);
    // There may be room now for what did not fit.
    refresh();
  }

  return (
    <>
      <p class="help">
        Each work that you edit is saved in this browser, and stays until you delete it. Opening one leaves
        the others as they are.
      </p>
      {tab.saved !== "all" && (
        <p class="problem warning">
          The work on show is not saved whole. Delete something here to make room before you open another.
        </p>
      )}
      <ul class="works" ref={list} tabIndex={-1} aria-label="Saved works">
        {works.map((saved) => (
          <Item
            key={saved.key}
            saved={saved}
            isOpen={saved.key === tab.key}
            open={() => open(saved)}
            remove={() => remove(saved)}
          />
        ))}
      </ul>
      {works.length === 0 && <p class="empty">Nothing is saved yet.</p>}
    </>
  );
}
