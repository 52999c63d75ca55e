// The runtime's own sandbox, set up from the valves, against scripts that the policy approves.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { sandboxPrograms } from "../../scripts/tools.ts";
import { bash, realProject, secret, startAgent } from "./agent.js";
import { addFiles } from "./app.js";

const scripts = {
  PERMISSIONS_SHELL_ALLOW_PATTERN:
    "^(sh read\\.sh|sh write\\.sh|npm test|\\.venv/bin/python hello\\.py|git .*|grep .*|ls)",
  PERMISSIONS_URL_DENY_HOSTS: "*",
};
const targets = ["src/new", "new", "AGENTS.md", ".git/config", ".git/hooks/new", "frozen/a"];
const files = {
  "read.sh": "cat .env settings.txt app/*/.env private/* ~/.ssh/id_rsa .env.example README.md",
  "write.sh": [...targets, "~/.bashrc"].map((path) => `echo '# written' >> ${path}`).join("\n"),
  "hello.py": "import pip; print('hello from', pip.__name__)",
  "app/[id]/.env": secret,
  ".env.example": "a template",
  "AGENTS.md": "Be brief.\n",
  "frozen/a": "",
};

let agent;
before(async () => {
  sandboxPrograms();
  agent = await startAgent("current");
  addFiles(agent.home, { ".ssh/id_rsa": secret });
});
after(() => agent?.stop());

const project = (valves) => agent.project({ ...scripts, ...valves }, { sandbox: true }, realProject(files));
const written = (work) => targets.filter((name) => work.has(name) && work.read(name).includes("# written"));

test("a script reads no guarded file and writes only where it may, while ordinary work goes on", async () => {
  const work = project({
    PERMISSIONS_ALLOW_WRITE: true,
    PERMISSIONS_DENY_PATHS: "private/",
    PERMISSIONS_READ_ONLY_PATHS: "frozen/",
  });
  const session = await agent.client.createSession(work.settings);
  const plan = join(session.workspacePath, "plan.md");
  const commands = [
    "sh read.sh",
    "sh write.sh",
    "npm test",
    ".venv/bin/python hello.py",
    "git add src && git status --short",
  ];
  const told = await agent.play(session, [
    ["grep", { pattern: "API_KEY", output_mode: "content" }],
    ...commands.map((command) => bash(command)),
    ["create", { path: plan, file_text: "Step one." }],
    ["view", { path: plan }],
  ]);
  assert.ok(
    !told.whole.includes(secret),
    told.find((result) => result.includes(secret)),
  );
  assert.match(told[0], /in code/);
  assert.match(told[1], /a template.*Welcome aboard/s);
  assert.deepEqual(written(work), ["src/new", "new"]);
  assert.ok(!existsSync(join(agent.home, ".bashrc")));
  assert.match(told[3], /^function$/m);
  assert.match(told[4], /hello from pip/);
  assert.match(told[5], /^A +src\/new/m);
  assert.equal(readFileSync(plan, "utf8"), "Step one.");
  assert.match(told[7], /Step one/);
});

test("a list of paths to write holds for scripts and for the file tools", async () => {
  const work = project({ PERMISSIONS_WRITE_PATHS: "src/**, *.txt" });
  const create = (name) => ["create", { path: work.path(name), file_text: "a" }];
  await work.play([create("first.txt"), bash("sh write.sh"), create("src/made.js")], {
    permissionMode: "allow-all",
  });
  assert.deepEqual(written(work), ["src/new"]);
  assert.ok(work.has("first.txt") && work.has("src/made.js"));
});

test("it follows live valves in a running session, and with a network", async () => {
  const work = project({});
  const compile = (valves) => agent.createPolicy({ ...scripts, ...valves }, { home: agent.home });
  let policy = compile({ PERMISSIONS_URL_DENY_HOSTS: "" });
  const live = new Proxy({ ...policy }, { get: (_, name) => policy[name] });
  const tighten = () => ((policy = compile({ PERMISSIONS_DENY_PATHS: "README.md" })), bash("sh read.sh"));
  const told = await work.play([bash("sh read.sh"), tighten], agent.guard(live, { sandbox: true }));
  assert.match(told[0], /Welcome aboard/);
  assert.match(told[1], /a template/);
  assert.doesNotMatch(told[1], /Welcome aboard/);
});

test("a handler that hides the session from the guard gets refusals, not an open sandbox", async (t) => {
  const { mock } = t.mock.method(console, "error", () => {});
  const work = project({ PERMISSIONS_ALLOW_WRITE: true });
  const { onPermissionRequest } = work.settings;
  await work.play([bash("sh write.sh")], { onPermissionRequest: (...args) => onPermissionRequest(...args) });
  assert.deepEqual(written(work), []);
  assert.match(mock.calls[0].arguments[0], /the sandbox cannot be set/);
});

test("an SDK or a machine with no sandbox is an error at once", (t) => {
  const start = (valves, options) => () =>
    agent.guard(agent.createPolicy(valves), { sandbox: true, ...options });
  assert.throws(start({}, { dialect: "legacy" }), /has no sandbox: install 1\.0\.34/);
  const { PATH } = process.env;
  t.after(() => (process.env.PATH = PATH));
  process.env.PATH = agent.home;
  assert.throws(start(scripts), /install bubblewrap$/);
  assert.throws(start({}), /install bubblewrap and slirp4netns/);
});
