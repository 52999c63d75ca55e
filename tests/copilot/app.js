// An app outside the checkout, with the packed package and one of the SDKs installed.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { cached, run } from "../../scripts/tools.ts";
import { tarball } from "../support/tarball.js";

export const sdks = {
  current: ["@github/copilot-sdk@1.0.34"],
  legacy: ["@github/copilot-sdk@0.1.30", "@github/copilot@0.0.420"],
};

export function install(folder, packages) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), '{ "private": true, "type": "module" }');
  run("npm", ["install", "--silent", "--no-audit", "--no-fund", ...packages], { cwd: folder });
}

/** The `node_modules` that holds an SDK. It is too big to install for each test. */
export function sdkModules(dialect) {
  const name = sdks[dialect][0].replace("@github/", "").replace("@", "-");
  return join(
    cached(name, (folder) => install(folder, sdks[dialect])),
    "node_modules",
  );
}

/** A folder that is removed when the process ends, with these files in it. */
export function scratch(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "valvegate-")));
  scratchFolders.push(folder);
  return addFiles(folder, files);
}

/** A file's value is its content, or `{ link: target }`. */
export function addFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    if (typeof content === "object") symlinkSync(content.link, path);
    else writeFileSync(path, content);
  }
  return folder;
}

const scratchFolders = [];
process.on("exit", () =>
  scratchFolders.forEach((folder) => rmSync(folder, { recursive: true, force: true })),
);

export function createApp(dialect) {
  const app = scratch();
  install(app, [tarball()]);
  mkdirSync(join(app, "node_modules/@github"));
  symlinkSync(
    join(sdkModules(dialect), "@github/copilot-sdk"),
    join(app, "node_modules/@github/copilot-sdk"),
  );
  return app;
}

/** The environment of a runtime that has no account, and talks only to the scripted model. */
export function offlineEnv(home, model) {
  return {
    PATH: process.env.PATH,
    HOME: home,
    COPILOT_HOME: home,
    COPILOT_OFFLINE: "true",
    // The sub-agents of 0.1.30 ignore the session's provider.
    COPILOT_API_URL: model.provider.baseUrl,
    GITHUB_COPILOT_API_TOKEN: "scripted",
  };
}
