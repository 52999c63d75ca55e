// A user with a scratch home and a project, who runs the built program.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/tools.ts";
import { addFiles, scratch } from "../copilot/app.js";

export const program = join(root, "dist/valvegate.cjs");
export const SETTINGS = { claude: ".claude/settings.json", copilot: ".copilot/hooks/valvegate.json" };

/** The names of `files` start in the home, which holds the project. */
export function createUser(files = {}) {
  const home = join(scratch(), "Jo O'Neil $x");
  addFiles(home, { "project/.git/HEAD": "", ...files });
  const path = (name) => join(home, name);
  const options = { cwd: path("project"), env: { PATH: process.env.PATH, HOME: home }, encoding: "utf8" };
  const read = (name) => readFileSync(path(name), "utf8");
  return {
    home,
    path,
    read,
    options,
    has: (name) => existsSync(path(name)),
    run: (args, more, file = program) =>
      spawnSync(process.execPath, [file, ...args], { ...options, ...more }),
    /** The command that is in the agent's settings. */
    installed(agent) {
      const { hooks } = JSON.parse(read(SETTINGS[agent]).trim());
      return agent === "claude" ? hooks.PreToolUse.at(-1).hooks[0].command : hooks.preToolUse.at(-1).bash;
    },
  };
}
