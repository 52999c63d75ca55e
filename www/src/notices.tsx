import type { Keeper } from "./work/keeper.js";

export function Notices({ keeper }: { keeper: Keeper }) {
  return (
    <div class="notices">
      {keeper.linkNotice && (
        <div class="notice" role="alert">
          <p>{keeper.linkNotice}</p>
          <button onClick={keeper.dismissLinkNotice}>Dismiss</button>
        </div>
      )}
      {keeper.hasWorkSetAside && (
        <div class="notice" role="status">
          <p>Your earlier work was set aside, and is kept in this browser.</p>
          <button onClick={keeper.restore}>Restore my work</button>
          <button onClick={keeper.discard}>Discard it</button>
        </div>
      )}
      {keeper.storageNotice && (
        <div class="notice" role="status">
          <p>{keeper.storageNotice}</p>
        </div>
      )}
    </div>
  );
}
