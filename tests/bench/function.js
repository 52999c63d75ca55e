// The Open WebUI function, under wasmtime.
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { exportFunction, presets } from "valvegate";
import { pythonTool, root } from "../../scripts/tools.ts";
import { scratch } from "../support/scratch.js";
import { projectFor } from "./corpus.js";

export async function openWebUI(commands) {
  const server = scratch();
  const workspace = join(server, "copilot_workspace/user/chat");
  cpSync(projectFor(commands).folder, workspace, { recursive: true });
  const input = JSON.stringify({
    source: (await exportFunction(presets.coding)).content,
    commands,
    workspace,
  });
  const script = join(root, "tests/bench/function.py");
  return JSON.parse(execFileSync(pythonTool("python"), [script], { input, cwd: server, encoding: "utf8" }));
}
