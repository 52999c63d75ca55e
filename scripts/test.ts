// Runs every check and test on what `npm install` has just built.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { TARGET, rustEnvironment } from "./build/toolchain.js";
import { condaForge, debianPrograms, python, pythonTool, root, run, succeeds } from "./tools.js";

// Without the root's `paths`, tests that import "valvegate" get the built package.
const env = { ...process.env, PYTHON: python(), TSX_TSCONFIG_PATH: join(root, "tests/tsconfig.json") };
const step = (program: string, args: string[], stepEnv: NodeJS.ProcessEnv = env): void => {
  console.log(`\n> ${program} ${args.join(" ")}`);
  run(program, args, { env: stepEnv, stdio: "inherit" });
};
const tool = (name: string, ...args: string[]): void => step(join("node_modules/.bin", name), args);
const STRICT = ["--", "--deny", "warnings"];

step("cargo", ["fmt", "--all", "--check"]);
step("cargo", ["fmt", "--check", "--manifest-path", "tests/fuzz/Cargo.toml"]);
step("cargo", [
  "clippy",
  "--locked",
  "--manifest-path",
  "tests/fuzz/Cargo.toml",
  "--target-dir",
  "target",
  ...STRICT,
]);
step("cargo", ["clippy", "--locked", "--workspace", "--all-targets", ...STRICT]);
step(
  "cargo",
  ["clippy", "--locked", "--lib", "--target", TARGET, "--target-dir", "target/wasm", ...STRICT],
  rustEnvironment(),
);
tool("prettier", "--check", ".");
tool("oxlint", "--deny-warnings");
tool("tsc");
step(pythonTool("ruff"), ["format", "--check"]);
step(pythonTool("ruff"), ["check"]);
step(pythonTool("mypy"), []);
tool("tsx", "scripts/types.ts", "--check");
tool("tsx", "scripts/valves-doc.ts", "--check");
debianPrograms({
  gawk: "gawk",
  "original-awk": "original-awk",
  busybox: "busybox",
  rg: "ripgrep",
  zip: "zip",
});
const hasValgrind = succeeds("valgrind", ["--version"]);
const VALGRIND = hasValgrind ? "valgrind" : join(condaForge("valgrind", ["valgrind"]), "valgrind");
step("cargo", ["test", "--locked", "--test", "engine"], { ...env, VALGRIND });

const suites = readdirSync(join(root, "tests"), { recursive: true, encoding: "utf8" }).filter((name) =>
  name.endsWith(".test.js"),
);
const files = suites.toSorted().map((name) => join("tests", name));
step(process.execPath, [
  "--import",
  "tsx",
  "--test",
  "--test-concurrency=1",
  "--test-reporter=spec",
  ...files,
]);
