// A real Open WebUI with the exported function, a Copilot pipe, a scripted model and people who chat.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { io } from "socket.io-client";
import { startModel } from "../copilot/model.js";
import { scratch } from "../support/scratch.js";
import { installPythonSdk, installRuntime, wasmtimeWheel } from "./install.js";
import { startOpenWebUI } from "./server.js";

export const SERVER_SECRET = "the-server's-own-secret";

export function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

/** Someone with a browser's socket. */
async function person(server, model, token) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const { id } = await (await fetch(`${server.url}/api/v1/auths/`, { headers })).json();
  const socket = io(server.url, {
    path: "/ws/socket.io",
    transports: ["websocket"],
    auth: { token },
    forceNew: true,
  });
  await once(socket, "connect");
  await socket.emitWithAck("user-join", { auth: { token } });

  async function post(route, body) {
    const response = await fetch(`${server.url}/api/${route}`, {
      method: "POST",
      headers,
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${route}: ${response.status} ${await response.text()}`);
    return response.json();
  }

  /** Resolves when the reply is whole. An `answer` of `undefined` leaves a question open. */
  function listen(messageId, seen, answer) {
    return new Promise((resolve) => {
      socket.on("events", function listener({ message_id, data: { type, data } }, reply) {
        if (message_id !== messageId) return;
        if (type === "execute") reply("en-US");
        if (type === "status") seen.statuses.push(data.description);
        if (type === "confirmation") seen.questions.push(data.message);
        if (type === "confirmation" && answer !== undefined) Promise.resolve(answer).then(reply);
        if (type === "chat:completion" || type === "chat:message:error") seen.reply += JSON.stringify(data);
        if (type === "chat:message:error" || (type === "chat:completion" && (data.done || data.error))) {
          socket.off("events", listener);
          resolve();
        }
      });
    });
  }

  /** Has the model make these tool calls in a chat. */
  async function play(chatId, steps, { answer, pipe = "small", stream = false } = {}) {
    const { prompt, told } = model.script(steps);
    const [messageId, seen] = [randomUUID(), { told, statuses: [], questions: [], reply: "" }];
    // The server forgets a socket that stays silent.
    socket.emit("heartbeat", {});
    const done = listen(messageId, seen, answer);
    const messages = [{ role: "user", content: prompt }];
    await post("chat/completions", {
      model: pipe,
      messages,
      stream,
      chat_id: chatId,
      id: messageId,
      session_id: socket.id,
    });
    await done;
    return seen;
  }

  return {
    id,
    token,
    socket,
    async chat(chatId) {
      chatId ??= (await post("v1/chats/new", { chat: { history: { messages: {} } } })).id;
      const workspace = join(server.folder, "copilot_workspace", id, chatId);
      return { id: chatId, workspace, play: (steps, options) => play(chatId, steps, options) };
    },
    /** The same with no chat and no browser, through the API or one of its background tasks. */
    async call(steps, route = "chat/completions", more = {}) {
      const { prompt, told } = model.script(steps);
      const reply = await post(route, {
        model: "small",
        messages: [{ role: "user", content: prompt }],
        ...more,
      });
      return { told, reply: JSON.stringify(reply) };
    },
  };
}

/** It has no SDK until `useSdk`, and cannot install wasmtime until `offerWasmtime`. */
export async function startSite(version) {
  const folder = scratch({ "wheels/.keep": "", "data/.keep": "" });
  const [data, modules] = [join(folder, "data"), join(folder, "sdk")];
  const model = await startModel();
  const settings = {
    DATA_DIR: data,
    OFFLINE_MODE: "false",
    HF_HUB_OFFLINE: "1",
    PIP_OPTIONS: `--no-index --find-links ${join(folder, "wheels")}`,
    COPILOT_OFFLINE: "true",
    COPILOT_PROVIDER_BASE_URL: model.provider.baseUrl,
    // The sub-agents of SDK 0.1.30 ignore the session's provider.
    COPILOT_API_URL: model.provider.baseUrl,
    GITHUB_COPILOT_API_TOKEN: "scripted",
    COPILOT_MODEL: "gpt-4.1",
    REDIS_SENTINEL_NOTE: SERVER_SECRET,
    // The runtimes unpack themselves once.
    XDG_CACHE_HOME: join(dirname(wasmtimeWheel()), "unpacked-runtimes"),
  };
  const server = await startOpenWebUI({ version, settings, modules });
  const people = [server.token, server.userToken, await server.addUser("other")];
  const [admin, user, other] = await Promise.all(people.map((token) => person(server, model, token)));
  const log = join(data, "valvegate/decisions.jsonl");
  let pipeValves;

  return {
    server,
    model,
    data,
    log,
    admin,
    user,
    other,
    records: () =>
      readFileSync(log, "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    offerWasmtime: () => cpSync(wasmtimeWheel(), join(folder, "wheels"), { recursive: true }),
    /** Installs a pipe, and lets every user chat with its model. */
    async addPipe(id, source, modelId = id, valves = {}) {
      await server.install(id, source);
      await server.setValves(id, valves);
      const access_grants = [{ principal_type: "user", principal_id: "*", permission: "read" }];
      await server.post(
        "models/create",
        { id: modelId, name: modelId, meta: {}, params: {}, access_grants },
        server.token,
      );
      await this.listModels();
    },
    listModels: () => server.get("models?refresh=true"),
    async useSdk(sdk) {
      rmSync(modules, { force: true });
      symlinkSync(installPythonSdk(sdk), modules);
      pipeValves = { SDK: sdk, RUNTIME: installRuntime(), MODEL_URL: model.provider.baseUrl };
      await server.setValves("small", pipeValves);
    },
    keepSessions: (KEEPS_SESSIONS) => server.setValves("small", { ...pipeValves, KEEPS_SESSIONS }),
    async stop() {
      for (const { socket } of [admin, user, other]) socket.close();
      await server.stop();
      model.close();
    },
  };
}

export const smallPipe = readFileSync(new URL("pipe.py", import.meta.url), "utf8");
