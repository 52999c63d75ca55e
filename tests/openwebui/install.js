// Installs Open WebUI without its machine-learning libraries.
import { join } from "node:path";
import { cached, python as basePython, run } from "../../scripts/tools.ts";

const version = "0.12.4";

/** The Python to run, and the folder that holds the `open_webui` package. */
export function installOpenWebUI() {
  const paths = (folder) => ({ python: join(folder, "venv/bin/python"), site: join(folder, "site") });
  return paths(
    cached(`open-webui-${version}`, (folder) => {
      const { python, site } = paths(folder);
      run(basePython(), ["-m", "venv", join(folder, "venv")]);
      run(python, ["-m", "pip", "install", "-q", "uv"]);
      const install = ["-m", "uv", "pip", "install", "-q", "--python", python];
      run(python, [...install, "--no-deps", "--target", site, `open-webui==${version}`]);
      run(python, [...install, "--compile-bytecode", "-r", join(site, "requirements-slim.txt")]);
    }),
  );
}
