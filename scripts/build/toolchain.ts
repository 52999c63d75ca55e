// A Rust that can build for wasm.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter } from "node:path";
import { condaForge, succeeds } from "../tools.js";

export const TARGET = "wasm32-unknown-unknown";
const FALLBACK_VERSION = "1.96.0";

function hasTarget(): boolean {
  const query = ["--print", "target-libdir", "--target", TARGET];
  return succeeds("rustc", query) && existsSync(execFileSync("rustc", query, { encoding: "utf8" }).trim());
}

/** The environment to run cargo in. Where rustup cannot add the target, conda-forge's Rust is used. */
export function rustEnvironment(): NodeJS.ProcessEnv {
  if (hasTarget() || (succeeds("rustup", ["target", "add", TARGET]) && hasTarget())) return process.env;
  const bin = condaForge(`rust-${FALLBACK_VERSION}`, [
    `rust=${FALLBACK_VERSION}`,
    `rust-std-${TARGET}=${FALLBACK_VERSION}`,
  ]);
  return { ...process.env, PATH: bin + delimiter + process.env.PATH };
}
