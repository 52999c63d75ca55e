// The Open WebUI function, under wasmtime.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { exportFunction, presets } from "valvegate";
import { pythonTool, root } from "../../scripts/tools.ts";
import { scratch } from "../support/scratch.js";

export async function openWebUI(commands) {
  const input = JSON.stringify({ source: (await exportFunction(presets.coding)).content, commands });
  const script = join(root, "tests/bench/function.py");
  return JSON.parse(
    execFileSync(pythonTool("python"), [script], { input, cwd: scratch(), encoding: "utf8" }),
  );
}
