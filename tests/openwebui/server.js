// A real Open WebUI on loopback, with an admin and an ordinary user.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { installOpenWebUI } from "./install.js";

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** `settings` are more environment variables, and `modules` is a folder that Python also imports from. */
export async function startOpenWebUI({ version, settings, modules } = {}) {
  const { python, site } = installOpenWebUI(version);
  const data = mkdtempSync(join(tmpdir(), "valvegate-"));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const env = {
    PATH: process.env.PATH,
    HOME: data,
    PYTHONPATH: modules ? `${site}:${modules}` : site,
    DATA_DIR: data,
    WEBUI_SECRET_KEY: "a key for a server that lives for one test",
    ENABLE_VALVE_ENCRYPTION: "true",
    USE_SLIM_DOCKER: "true",
    OFFLINE_MODE: "true",
    ENABLE_VERSION_UPDATE_CHECK: "false",
    ENABLE_OLLAMA_API: "false",
    ENABLE_OPENAI_API: "false",
    ...settings,
  };
  const serve = ["-c", "from open_webui import app; app()", "serve", "--host", "127.0.0.1", "--port", port];
  let server, exited;
  process.on("exit", () => server.kill("SIGKILL"));

  async function start() {
    server = spawn(python, serve, { cwd: data, env, stdio: ["ignore", "pipe", "pipe"] });
    exited = once(server, "exit");
    let log = "";
    for (const output of [server.stdout, server.stderr]) {
      output.on("data", (text) => (log = (log + text).slice(-4000)));
      if (process.env.SHOW_SERVER_LOG) output.pipe(process.stderr);
    }
    while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
      if (server.exitCode !== null) throw new Error(`Open WebUI did not start:\n${log}`);
      await sleep(250);
    }
  }

  async function kill() {
    server.kill("SIGKILL");
    await exited;
  }

  await start();

  async function post(route, body, token) {
    const headers = {
      "content-type": "application/json",
      ...(token && { authorization: `Bearer ${token}` }),
    };
    const response = await fetch(`${url}/api/v1/${route}`, {
      method: "POST",
      headers,
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${route}: ${response.status} ${await response.text()}`);
    return response.json();
  }

  const account = (name) => ({ name, email: `${name}@example.com`, password: "A-test-password-1" });
  let { token } = await post("auths/signup", account("admin"));
  const { token: userToken } = await post("auths/add", { ...account("user"), role: "user" }, token);

  return {
    url,
    token,
    userToken,
    /** Its working directory and its home. */
    folder: data,
    post,
    addUser: async (name) => (await post("auths/add", { ...account(name), role: "user" }, token)).token,
    async restart() {
      await kill();
      await start();
    },
    async install(id, content) {
      await post("functions/create", { id, name: id, content, meta: {} }, token);
      await post(`functions/id/${id}/toggle`, {}, token);
    },
    setValves: (id, valves) => post(`functions/id/${id}/valves/update`, valves, token),
    setUserValves: (id, valves) => post(`functions/id/${id}/valves/user/update`, valves, userToken),
    async get(route) {
      const headers = { authorization: `Bearer ${token}` };
      return (await fetch(`${url}/api/v1/${route}`, { headers })).text();
    },
    async configure(changes) {
      await post(
        "auths/admin/config",
        { ...JSON.parse(await this.get("auths/admin/config")), ...changes },
        token,
      );
    },
    newApiKey: async () => (await post("auths/api_key", {}, token)).api_key,
    /** Sessions end with the old key, and API keys do not. */
    async restartWithKey(key) {
      await kill();
      env.WEBUI_SECRET_KEY = key;
      await start();
      ({ token } = await post("auths/signin", account("admin")));
      this.token = token;
    },
    async stop() {
      await kill();
      rmSync(data, { recursive: true, force: true });
    },
  };
}
