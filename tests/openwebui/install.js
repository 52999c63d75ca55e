// Installs Open WebUI without its machine-learning libraries, and the Python SDKs of Copilot.
import { join } from "node:path";
import { cached, python as basePython, pythonTool, run } from "../../scripts/tools.ts";

const NEWEST = "0.12.4";

/** What each release needs in order to start: a file of its wheel, and what that file leaves out. */
const REQUIREMENTS = {
  "0.12.4": ["requirements-slim.txt"],
  "0.8.12": [
    "requirements-min.txt",
    ..."azure-identity azure-storage-blob google-cloud-storage boto3 ddgs fpdf2 ftfy ldap3".split(" "),
    ..."markdown python-mimeparse pytz tiktoken validators".split(" "),
  ],
};

const paths = (folder) => ({ python: join(folder, "venv/bin/python"), site: join(folder, "site") });

function pipInstall(python, ...args) {
  run(python, ["-m", "uv", "pip", "install", "-q", "--python", python, ...args]);
}

/** The Python to run, and the folder that holds the `open_webui` package. */
export function installOpenWebUI(version = NEWEST) {
  return paths(
    cached(`open-webui-${version}`, (folder) => {
      const { python, site } = paths(folder);
      const [file, ...others] = REQUIREMENTS[version];
      run(basePython(), ["-m", "venv", join(folder, "venv")]);
      run(python, ["-m", "pip", "install", "-q", "uv"]);
      pipInstall(python, "--no-deps", "--target", site, `open-webui==${version}`);
      pipInstall(python, "--compile-bytecode", "-r", join(site, file), ...others);
    }),
  );
}

/** A folder for `PYTHONPATH` with that release of the SDK. The servers have what it depends on. */
export function installPythonSdk(version) {
  return cached(`python-copilot-sdk-${version}`, (folder) => {
    const only = ["--no-deps", "--compile-bytecode", "--target", folder];
    pipInstall(installOpenWebUI().python, ...only, `github-copilot-sdk==${version}`);
  });
}

/** The runtime that SDK 1.x would download. */
export function installRuntime() {
  const name = `@github/copilot-${process.platform}-${process.arch}`;
  const folder = cached("copilot-runtime-1.0.102", (prefix) => {
    run("npm", ["install", "--silent", "--prefix", prefix, `${name}@1.0.102`]);
  });
  return join(folder, "node_modules", name, "copilot");
}

/** A folder with wasmtime's wheel, from which the function can install it with no network. */
export function wasmtimeWheel() {
  return cached("wasmtime-wheel-51.0.0", (folder) => {
    run(pythonTool("pip"), ["download", "--quiet", "--no-deps", "--dest", folder, "wasmtime==51.0.0"]);
  });
}
