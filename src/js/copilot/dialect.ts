// Which replies the installed SDK takes.
import { existsSync, realpathSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { replyFor } from "valvegate";
import type { Decision, Dialect } from "../types.js";
import type { SdkReply } from "./types.js";

const sdk = "@github/copilot-sdk";

/** The manifest is looked up by hand: the SDK's `exports` hide it, and 0.1 cannot be required. */
function findDialect(): Dialect | null {
  const app = process.argv[1] && existsSync(process.argv[1]) ? [realpathSync(process.argv[1])] : [];
  const manifest = [...app, import.meta.url, resolve("index.js")]
    // A bundler may leave `import.meta.url` undefined.
    .filter(Boolean)
    .flatMap((importer) => createRequire(importer).resolve.paths(sdk) ?? [])
    .map((modules) => join(modules, sdk, "package.json"))
    .find(existsSync);
  if (!manifest) return null;
  return /^0\.[12]\./.test(JSON.parse(readFileSync(manifest, "utf8")).version) ? "legacy" : "current";
}

let installed: Dialect | null | undefined;

/** `null` when no SDK is in sight, as in a bundled app. */
export function installedDialect(): Dialect | null {
  if (installed === undefined) installed = findDialect();
  return installed;
}

export function checkDialect(dialect: Dialect | undefined): void {
  if (dialect !== undefined && dialect !== "legacy" && dialect !== "current") {
    throw new TypeError('the dialect must be "legacy" or "current"');
  }
}

/** The reply to a permission request, for a handler of your own. An `ask` is refused. */
export function toReply(decision: Decision, dialect?: Dialect): SdkReply {
  checkDialect(dialect);
  return replyFor(decision, dialect ?? installedDialect() ?? "current");
}
