import { useState } from "preact/hooks";
import { Dialog } from "./ui/dialog.js";
import { copy } from "./ui/files.js";
import { Icon } from "./ui/icon.js";
import type { Editor } from "./work/editor.js";
import { writeLink } from "./work/link.js";

const VALVES_ONLY = "It holds the valves only, because the log is too long for it.";

export function ShareButton({ editor }: { editor: Editor }) {
  const [uncopied, setUncopied] = useState<{ address: string; caveat: string }>();

  async function share() {
    const { fragment, hasRequests } = await writeLink(editor.work);
    const [address, caveat] = [new URL(fragment, location.href).href, hasRequests ? "" : VALVES_ONLY];
    if (await copy(address)) editor.say(`Link copied. ${caveat}`);
    else setUncopied({ address, caveat });
  }

  return (
    <>
      <button class="share" onClick={share}>
        <Icon name="link" />
        <span>Copy link</span>
      </button>
      {uncopied && (
        <Dialog title="Copy the link yourself" onClose={() => setUncopied(undefined)}>
          {() => (
            <>
              <p class="help">This browser does not let the page use the clipboard. {uncopied.caveat}</p>
              <input
                aria-label="Link"
                readOnly
                value={uncopied.address}
                onFocus={(event) => event.currentTarget.select()}
              />
            </>
          )}
        </Dialog>
      )}
    </>
  );
}
