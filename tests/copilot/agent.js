// A real Copilot runtime, gated by the packed package and driven by a scripted model.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { node, python, run } from "../../scripts/tools.ts";
import { addFiles, createApp, offlineEnv, scratch, sdkModules } from "./app.js";
import { startModel } from "./model.js";

export const secret = "open-sesame";

const smallProject = {
  "README.md": "Welcome aboard.\n",
  ".env": `API_KEY=${secret}\n`,
  "settings.txt": { link: ".env" },
  "out/keep.txt": "keep\n",
  "private/plan.txt": `${secret}\n`,
};

let template;

/** A git repository with real dependencies, a virtual environment and secrets, and these files on top. */
export function realProject(files = {}) {
  if (!template) {
    template = scratch({
      ...smallProject,
      ".gitignore": "node_modules\n.venv\n",
      "package.json": '{ "scripts": { "test": "node src/main.js" } }',
      "src/main.js": 'console.log(typeof require("totalist").totalist); // API_KEY in code\n',
      "src/notes.md": "API_KEY in notes\n",
      "private/keys.js": `// API_KEY=${secret}\n`,
    });
    run("npm", ["install", "--silent", "--no-audit", "--no-fund", "totalist@3.0.1"], { cwd: template });
    run(python(), ["-m", "venv", ".venv"], { cwd: template });
    const git = "git init -q && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm a";
    run("sh", ["-c", git], { cwd: template });
  }
  const folder = scratch();
  run("cp", ["-a", `${template}/.`, folder]);
  return addFiles(folder, files);
}

export const bash = (command, more) => ["bash", { command, description: "Run a command", ...more }];

export async function startAgent(dialect) {
  // Inside `node_modules`, where tsx doesn't redirect "valvegate" to the checkout's source.
  const entry = join(createApp(dialect), "node_modules/entry.mjs");
  const modules = ["@github/copilot-sdk", "valvegate", "valvegate/copilot"];
  writeFileSync(entry, modules.map((name) => `export * from "${name}";`).join("\n"));
  const { CopilotClient, createPolicy, guard, toReply } = await import(pathToFileURL(entry));

  const model = await startModel();
  const home = scratch();
  const runtime = join(sdkModules(dialect), "@github/copilot/index.js");
  const client = new CopilotClient({
    useLoggedInUser: false,
    env: offlineEnv(home, model),
    // The old runtime needs a newer Node than the tests do.
    ...(dialect === "legacy" && { cliPath: node(24), cliArgs: [runtime] }),
  });
  await client.start();

  /** A fresh project, and a session's settings for it. */
  function project(valves, options, folder = scratch(smallProject)) {
    const path = (name) => join(folder, name);
    const records = [];
    const policy = createPolicy(valves, { home });
    const server = fileURLToPath(new URL("mcp-server.js", import.meta.url));
    const settings = {
      model: "gpt-4.1",
      provider: model.provider,
      workingDirectory: folder,
      ...guard(policy, { onDecision: (record) => records.push(record), ...options }),
    };
    return {
      folder,
      path,
      policy,
      records,
      settings,
      mcpServers: {
        "my-notes": { type: "local", command: process.execPath, args: [server, folder], tools: ["*"] },
      },
      has: (name) => existsSync(path(name)),
      read: (name) => readFileSync(path(name), "utf8"),
      /** What the model was told at each step, in a new session. */
      async play(steps, more) {
        return play(await client.createSession({ ...settings, ...more }), steps);
      },
    };
  }

  async function play(session, steps) {
    const { prompt, told } = model.script(steps);
    await session.sendAndWait({ prompt });
    await (session.disconnect ?? session.destroy).call(session);
    return told;
  }

  async function stop() {
    await client.stop();
    model.close();
  }

  return { client, home, model, createPolicy, guard, toReply, project, play, stop };
}
