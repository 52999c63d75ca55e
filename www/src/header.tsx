import { version } from "valvegate";
import { ShareButton } from "./share.js";
import { DialogButton } from "./ui/dialog.js";
import { Icon } from "./ui/icon.js";
import { ThemeButton } from "./ui/theme.js";
import type { Editor } from "./work/editor.js";
import type { Keeper } from "./work/keeper.js";
import { SavedList } from "./work/list.js";

const PANES = { requests: "Requests", results: "Decisions", valves: "Valves" };

function goTo(paneId: string): void {
  const pane = document.getElementById(paneId)!;
  pane.focus({ preventScroll: true });
  pane.scrollIntoView();
}

export function Header({ editor, keeper }: { editor: Editor; keeper: Keeper }) {
  return (
    <header class="masthead">
      <h1>
        <Icon name="valve" />
        valvegate <span>playground</span>
      </h1>
      <p class="tagline">See what your valves let a coding agent do, program by program.</p>
      {/* Buttons, because a link to an anchor would replace the work in the fragment. */}
      <nav aria-label="Panes">
        {Object.entries(PANES).map(([id, title]) => (
          <button key={id} onClick={() => goTo(id)}>
            {title}
          </button>
        ))}
      </nav>
      <span class="version">v{version}</span>
      {(["undo", "redo"] as const).map((way) => (
        <button
          key={way}
          class="icon-button"
          title={way === "undo" ? "Undo" : "Redo"}
          aria-disabled={!editor.can[way]}
          onClick={() => editor.travel(way)}
        >
          <Icon name={way} />
        </button>
      ))}
      <ThemeButton />
      <DialogButton label="Saved" title="Saved work">
        {(close) => <SavedList keeper={keeper} close={close} />}
      </DialogButton>
      <ShareButton editor={editor} />
    </header>
  );
}
