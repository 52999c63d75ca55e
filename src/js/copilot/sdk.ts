// The SDK that the app has installed.
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { replyFor } from "valvegate";
import { fs } from "../builtins.js";
import type { Decision, Dialect } from "../types.js";
import { checkOptions } from "./options.js";
import type { SdkReply } from "./types.js";

const SDK = "@github/copilot-sdk";

/** The manifest is looked up by hand: the SDK's `exports` hide it, and 0.1 cannot be required. */
function findVersion(): string | null {
  const script = process.argv[1];
  const app = script && fs.existsSync(script) ? [fs.realpathSync(script)] : [];
  const manifest = [...app, import.meta.url, resolve("index.js")]
    // A bundler may leave `import.meta.url` undefined.
    .filter(Boolean)
    .flatMap((importer) => createRequire(importer).resolve.paths(SDK) ?? [])
    .map((modules) => join(modules, SDK, "package.json"))
    .find(fs.existsSync);
  return manifest ? String(JSON.parse(fs.readFileSync(manifest, "utf8")).version) : null;
}

let installed: string | null | undefined;

/** `null` when no SDK is in sight, as in a bundled app. */
export function installedVersion(): string | null {
  if (installed === undefined) installed = findVersion();
  return installed;
}

/** The reply to a permission request, for a handler of your own. An `ask` is refused. */
export function toReply(decision: Decision, dialect?: Dialect): SdkReply {
  checkOptions({ dialect });
  // The engine takes a version in place of a dialect.
  return replyFor(decision, dialect ?? (installedVersion() as Dialect));
}
