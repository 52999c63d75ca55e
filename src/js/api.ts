// What both entries export.
export { presets, valveTable, version } from "./generated/valves.js";
export { exportFunction } from "./function.js";
export { printable, readLogEntry, readRequests, subjectOf } from "./log.js";
export { createPolicy } from "./policy.js";
export * from "./reply.js";
export type * from "./types.js";
export { exportValves, readValves } from "./valves.js";
