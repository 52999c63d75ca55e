// Starts the worker inside bubblewrap. The engine runs there too, so it sees the same disk as the commands.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, lstatSync, readlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { HOME, HOST, PROJECT, TOOLS, WRITABLE } from "./project.js";

const CHECKOUT = fileURLToPath(new URL("../../..", import.meta.url));
const SCRATCH_BYTES = String(256 << 20);
/** Nothing listens here. It keeps every client's default address on the sandbox's own loopback. */
const PROXY = "http://127.0.0.1:9";

/** Only programs and their data come from the machine: none of its sockets, homes or settings. */
function systemMounts() {
  const settings = "alternatives ld.so.cache magic manpath.config groff java-17-openjdk maven";
  const paths = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib64",
    ...settings.split(" ").map((name) => `/etc/${name}`),
  ];
  return paths
    .filter(existsSync)
    .flatMap((path) =>
      lstatSync(path).isSymbolicLink() ? ["--symlink", readlinkSync(path), path] : ["--ro-bind", path, path],
    );
}

const FILES = {
  "/etc/passwd": `agent:x:1000:1000::${HOME}:/bin/bash\n`,
  "/etc/group": "agent:x:1000:\n",
  "/etc/hosts": `127.0.0.1 localhost oracle ${HOST}\n`,
  "/etc/nsswitch.conf": "passwd: files\ngroup: files\nhosts: files\n",
};

function environment(prefixes) {
  const folders = [
    TOOLS,
    ...prefixes.map((prefix) => join(prefix, "bin")),
    "/usr/local/bin",
    "/usr/bin",
    "/bin",
  ];
  const proxies = { http_proxy: PROXY, https_proxy: PROXY, all_proxy: PROXY, no_proxy: HOST };
  return { PATH: folders.join(":"), HOME, USER: "agent", ...proxies };
}

function bubblewrapArguments({ packageFolder, prefixes }) {
  const fromCheckout = [
    "tests/oracles/kernel",
    "src/programs/table",
    "node_modules/smol-toml",
    "package.json",
  ];
  return [
    "--unshare-all --unshare-user --uid 1000 --gid 1000 --hostname oracle --cap-drop ALL".split(" "),
    "--die-with-parent --new-session --clearenv --proc /proc --remount-ro /proc --dev /dev".split(" "),
    systemMounts(),
    [...WRITABLE, "/run"].map((path) => ["--size", SCRATCH_BYTES, "--tmpfs", path]),
    prefixes.map((prefix) => ["--ro-bind", prefix, prefix]),
    fromCheckout.map((path) => ["--ro-bind", join(CHECKOUT, path), join("/opt", path)]),
    ["--ro-bind", resolve(packageFolder), "/opt/dist"],
    ["--ro-bind", process.execPath, `${TOOLS}/node`, "--symlink", "/bin/true", `${TOOLS}/marker`],
    Object.keys(FILES).map((path, index) => ["--ro-bind-data", String(3 + index), path]),
    Object.entries(environment(prefixes)).map((variable) => ["--setenv", ...variable]),
    ["--dir", PROJECT, "--remount-ro", "/"],
  ].flat(2);
}

/**
 * Runs `count` approved commands, or else the given `commands`, and gives the worker's report.
 * `only` is a regular expression for the rows to try. `prefixes` are folders with more programs in their `bin`.
 */
export async function runOracle({ packageFolder, prefixes = [], ...job }) {
  const contents = Object.values(FILES);
  const worker = ["node", "/opt/tests/oracles/kernel/worker.js", JSON.stringify(job)];
  const sandbox = spawn("bwrap", [...bubblewrapArguments({ packageFolder, prefixes }), ...worker], {
    stdio: ["ignore", "pipe", "inherit", ...contents.map(() => "pipe")],
  });
  contents.forEach((content, index) => sandbox.stdio[3 + index].end(content));
  const [report, [status]] = await Promise.all([text(sandbox.stdout), once(sandbox, "exit")]);
  if (status !== 0) throw new Error(`the oracle's sandbox ended with status ${status}`);
  return JSON.parse(report);
}
