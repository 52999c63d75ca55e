// The entry `valvegate/copilot`.
export { toReply } from "./copilot/dialect.js";
export { disk } from "./disk.js";
export { guard } from "./copilot/guard.js";
export type { Guard, GuardOptions, GuardRecord, Origin } from "./copilot/types.js";
