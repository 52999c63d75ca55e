// Node's own modules. Importing them would also load all that they load lazily, which slows every start.
import { createRequire } from "node:module";

export const load: NodeJS.Require = createRequire(process.execPath);

export const fs: typeof import("node:fs") = load("node:fs");
export const os: typeof import("node:os") = load("node:os");
