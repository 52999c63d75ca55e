import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cached, run } from "../../scripts/tools.ts";

const dependencies = {
  "@google/gemini-cli-core": "0.61.0",
  casbin: "5.51.1",
  "tree-sitter-bash": "0.25.0",
  "web-tree-sitter": "0.25.10",
};

/** The folder that holds the peers, outside the package's own dependencies. */
export function installPeers() {
  return cached(`peers-${Object.values(dependencies).join("-")}`, (folder) => {
    mkdirSync(folder);
    writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, dependencies }));
    run("npm", ["install", "--ignore-scripts", "--loglevel=error"], { cwd: folder });
  });
}

const SAFE_CHAINS = "0.241.2";

/** The path of safe-chains, which is built from its crate on first use. */
export function installSafeChains() {
  const folder = cached(`safe-chains-${SAFE_CHAINS}`, (prefix) =>
    run("cargo", ["install", "--quiet", "--locked", `safe-chains@${SAFE_CHAINS}`, "--root", prefix]),
  );
  return join(folder, "bin/safe-chains");
}
