// Keeps the saved list and the address in step with the work that this tab shows.
import { writeLink } from "./link.js";
import type { AddressState, Opening } from "./open.js";
import { putBack, saveWork, setTabKey } from "./storage.js";
import { withoutRequests, type Work } from "./work.js";

/** Browsers refuse to rewrite the address on every keystroke. */
const PAUSE_MS = 150;
/** Saving a big log takes long enough to be felt between two keystrokes. */
const BIG_LOG = { length: 200_000, pauseMs: 1000 };

/** How much of the work the storage took. */
export type Saved = "all" | "valves" | "nothing";

export class Tab {
  work: Work;
  /** The saved version that the next save replaces. */
  key?: string;
  /** The fragment that was last written to the address. */
  fragment?: string;
  saved: Saved = "all";
  #hasEdits = false;
  #hasLeft = false;
  #timer?: ReturnType<typeof setTimeout>;
  readonly #onSave: () => void;

  constructor({ work, key, error }: Opening, onSave: () => void) {
    this.work = work;
    this.key = key;
    this.#onSave = onSave;
    setTabKey(key);
    if (key && !error) void this.#writeAddress();
  }

  /** With `isBranch`, the work so far stays in the list, and the edited one is saved beside it. */
  edit(work: Work, isBranch: boolean): void {
    if (isBranch) {
      this.save();
      this.key = undefined;
    }
    this.work = work;
    this.#hasEdits = true;
    clearTimeout(this.#timer);
    const pause = work.requests.length > BIG_LOG.length ? BIG_LOG.pauseMs : PAUSE_MS;
    this.#timer = setTimeout(() => this.settle(), pause);
  }

  save(): void {
    if (!this.#hasEdits) return;
    const whole = saveWork(this.work, this.key);
    // A version that has the requests is never given up for one that lacks them.
    const lesser = this.saved === "all" ? undefined : this.key;
    this.key = whole ?? saveWork(withoutRequests(this.work), lesser);
    this.#report(whole !== undefined, this.key !== undefined);
  }

  /** Saves, and brings the address up to date. What is only looked at leaves the address alone. */
  settle(): void {
    this.save();
    if (this.key || this.#hasEdits) void this.#writeAddress();
  }

  /** Another tab has edited or deleted the version that this one shows. Both tabs keep their work. */
  reclaim(key: string): void {
    if (key !== this.key) return;
    const isWhole = putBack(key, this.work);
    this.#report(isWhole, isWhole || putBack(key, withoutRequests(this.work)));
  }

  /** Saves, and leaves the address to whatever is opened next. */
  leave(): void {
    clearTimeout(this.#timer);
    this.save();
    setTabKey(undefined);
    this.#hasLeft = true;
  }

  /** Nothing else was opened after all. */
  stay(): void {
    setTabKey(this.#wholeKey);
    this.#hasLeft = false;
  }

  get #wholeKey(): string | undefined {
    return this.saved === "all" ? this.key : undefined;
  }

  #report(isWhole: boolean, hasValves: boolean): void {
    this.saved = isWhole ? "all" : hasValves ? "valves" : "nothing";
    // What did not fit is tried again at the next chance.
    this.#hasEdits = !isWhole;
    setTabKey(this.#wholeKey);
    this.#onSave();
  }

  async #writeAddress(): Promise<void> {
    const { work } = this;
    const { fragment } = await writeLink(work);
    if (this.#hasLeft || work !== this.work) return;
    const state: AddressState = { key: this.#wholeKey };
    history.replaceState(state, "", fragment);
    this.fragment = fragment;
  }
}
