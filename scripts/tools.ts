// Programs that the build and the tests need, installed on first use into the user's cache.
import { execFileSync, spawnSync, type ExecFileSyncOptions } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root: string = fileURLToPath(new URL("..", import.meta.url));

/** Output goes to stderr, so that `npm pack --json` stays JSON. */
export function run(program: string, args: string[], options: ExecFileSyncOptions = {}): void {
  execFileSync(program, args, { cwd: root, stdio: ["ignore", 2, 2], ...options });
}

export function succeeds(program: string, args: string[]): boolean {
  return spawnSync(program, args, { cwd: root, stdio: "ignore" }).status === 0;
}

/** A folder in the cache, filled by `install` unless an earlier run finished doing so. */
export function cached(name: string, install: (folder: string) => void): string {
  const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "valvegate");
  const folder = join(cache, name);
  const stamp = join(folder, ".installed");
  if (!existsSync(stamp)) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(cache, { recursive: true });
    install(folder);
    writeFileSync(stamp, "");
  }
  return folder;
}

/** The `bin` folder of an environment with these conda-forge packages. */
export function condaForge(name: string, packages: string[]): string {
  const folder = cached(name, (prefix) => {
    if (!succeeds("micromamba", ["--version"])) {
      throw new Error(`micromamba is needed to install ${packages.join(" and ")}, and is not on the PATH`);
    }
    run("micromamba", ["create", "-q", "-y", "-p", prefix, "-c", "conda-forge", ...packages]);
  });
  return join(folder, "bin");
}

/** The path of a Node of this major version. */
export function node(major: number): string {
  if (process.versions.node.startsWith(`${major}.`)) return process.execPath;
  return join(condaForge(`node-${major}`, [`nodejs=${major}`]), "node");
}

/** Installs the Debian package of each of these programs that is missing. Only root can, so others must have them. */
export function debianPrograms(packages: Record<string, string>): void {
  const missing = Object.entries(packages).filter(([program]) => !succeeds("which", [program]));
  if (missing.length === 0 || process.getuid?.() !== 0) return;
  run("apt-get", ["update", "-qq"]);
  run("apt-get", ["install", "-y", "-qq", ...missing.map(([, name]) => name)]);
}

/** The path of Chromium: `$CHROMIUM`, one on the PATH, or Debian's. */
export function chromium(): string {
  const find = (): string | undefined =>
    ["chromium", "chromium-browser", "google-chrome"]
      .map((name) => spawnSync("which", [name], { encoding: "utf8" }).stdout.trim())
      .find(Boolean);
  if (!process.env.CHROMIUM && !find()) debianPrograms({ chromium: "chromium" });
  const path = process.env.CHROMIUM ?? find();
  if (!path) throw new Error("the browser tests need Chromium: install it, or set CHROMIUM to its path");
  return path;
}

/** Installs what the Copilot runtime's sandbox needs, if it is missing and this user may. */
export function sandboxPrograms(): void {
  debianPrograms({ bwrap: "bubblewrap", slirp4netns: "slirp4netns", iptables: "iptables" });
}

/** The path of a Python 3.11, whose `re` defines what a pattern means. */
export function python(): string {
  const isRight = (name: string): boolean =>
    succeeds(name, ["-c", "import sys; sys.exit(sys.version_info[:2] != (3, 11))"]);
  return (
    ["python3", "python3.11"].find(isRight) ?? join(condaForge("python-3.11", ["python=3.11"]), "python")
  );
}

const PYTHON_PACKAGES = ["wasmtime==51.0.0", "ruff==0.17.8", "mypy==2.5.0", "pydantic==2.12.5"];

/** The path of `python`, `ruff` or `mypy` in an environment that has wasmtime and pydantic. */
export function pythonTool(name: string): string {
  const folder = cached(`python-${PYTHON_PACKAGES.join("-").replaceAll("==", "-")}`, (prefix) => {
    run(python(), ["-m", "venv", prefix]);
    run(join(prefix, "bin/pip"), ["install", "--quiet", "--disable-pip-version-check", ...PYTHON_PACKAGES]);
  });
  return join(folder, "bin", name);
}
