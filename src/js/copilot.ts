// The entry `valvegate/copilot`.
export { toReply } from "./copilot/sdk.js";
export { disk } from "./disk.js";
export { guard } from "./copilot/guard.js";
export type { Answer, Guard, GuardOptions, GuardRecord, Origin } from "./copilot/types.js";
