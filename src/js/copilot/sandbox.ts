// What this machine has for the runtime's sandbox.
import { delimiter } from "node:path";
import { printable } from "valvegate";
import { load } from "../builtins.js";
import type { Policy } from "../types.js";
import { callEngine } from "./session.js";

const isLinux = process.platform === "linux";

/** The configuration for a new session. It throws if the SDK or a program is missing. */
export function sandboxConfig(policy: Policy, sdk: object): unknown {
  return callEngine(policy, "sandbox", { sdk, isLinux, path: process.env.PATH?.split(delimiter) ?? [] });
}

/** A container or the kernel's settings may forbid the namespaces that bubblewrap needs. */
export function tryBubblewrap(): void {
  if (!isLinux) return;
  const { spawnSync }: typeof import("node:child_process") = load("node:child_process");
  const args = ["--unshare-user", "--unshare-net", "--ro-bind", "/", "/", "true"];
  const { status, stderr, error } = spawnSync("bwrap", args, { encoding: "utf8" });
  if (status === 0) return;
  throw new Error(`the sandbox cannot start on this machine: ${printable(error?.message ?? stderr.trim())}`);
}
