// The entry `valvegate/openwebui`.
export { connect, type ConnectOptions, type LivePolicy } from "./openwebui/connect.js";
export { OpenWebUIError } from "./openwebui/api.js";
