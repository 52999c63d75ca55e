// End to end on both SDKs, judged by what happened on disk and what the model was told.
import assert from "node:assert/strict";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { bash, secret, startAgent } from "./agent.js";

const pattern = (text) => ({ PERMISSIONS_SHELL_ALLOW_PATTERN: text });
const safe = pattern("^(ls|pwd|echo|cat).*");
const writes = { PERMISSIONS_ALLOW_WRITE: true };
const asking = { PERMISSIONS_ASK_WHEN_UNMATCHED: true };
const refused = /denied|rejected/i;

/** An `onAsk` that gives these answers in turn, and keeps the questions. */
function person(...answers) {
  const asked = [];
  return { asked, onAsk: async (request) => answers[asked.push(request) - 1] };
}

const patch = (...lines) => ["apply_patch", ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n")];
const patcher = { model: "gpt-5.1-codex" };
const delegate = (agent_type, { prompt }) => [
  "task",
  { name: "aide", description: "Aid", agent_type, prompt },
];

for (const dialect of ["current", "legacy"]) {
  describe(`the ${dialect} SDK`, { concurrency: 2 }, () => {
    const onLegacy = (...args) => dialect === "legacy" && test(...args);
    const onCurrent = (...args) => dialect === "current" && test(...args);
    let agent;
    before(async () => (agent = await startAgent(dialect)));
    after(() => agent?.stop());

    for (const [valves, command, runs] of [
      [{}, "ls -la", false],
      [{ PERMISSIONS_ALLOW_ALL: true }, "ls -la", true],
      [{ PERMISSIONS_ALLOW_SHELL: true }, "pwd", true],
      [pattern("^ls"), "ls -la", true],
      [pattern("^ls"), "pwd", false],
      [pattern("^(ls|pwd|echo)"), "pwd", true],
      [pattern("^(ls|pwd|echo)"), "git status", false],
    ]) {
      test(`${command} ${runs ? "runs" : "is refused"} under ${JSON.stringify(valves)}`, async () => {
        const project = agent.project(valves);
        const [told] = await project.play([bash(command)]);
        if (runs) assert.ok(told.includes(command === "pwd" ? project.folder : "README.md"), told);
        else assert.ok(told.includes(project.records[0].decision.reason) && /PERMISSIONS_/.test(told), told);
        assert.deepEqual(
          project.records.map(({ decision }) => decision.outcome),
          [runs ? "allow" : "deny"],
        );
      });
    }

    test("a file is read by default", async () => {
      const project = agent.project({});
      const [told] = await project.play([["view", { path: project.path("README.md") }]]);
      assert.match(told, /Welcome aboard/);
      assert.equal(project.records.length, 1);
    });

    test("a chained or substituted command is refused", async () => {
      const project = agent.project(safe);
      const told = await project.play([bash("ls; touch a"), bash('echo "$(touch b)"')]);
      assert.match(told[0], /touch a.*PERMISSIONS_SHELL_ALLOW_PATTERN/);
      assert.match(told[1], /touch b/);
      assert.ok(!project.has("a") && !project.has("b"));
    });

    for (const allowed of [false, true]) {
      test(`a redirect, a new file and an edit with writes ${allowed ? "on" : "off"}`, async () => {
        const project = agent.project({ ...safe, PERMISSIONS_ALLOW_WRITE: allowed });
        const told = await project.play([
          bash("echo hello > a"),
          ["create", { path: project.path("b"), file_text: "hello" }],
          ["edit", { path: project.path("README.md"), old_str: "aboard", new_str: "back" }],
        ]);
        const done = [project.has("a"), project.has("b"), project.read("README.md").includes("back")];
        assert.deepEqual(done, [allowed, allowed, allowed]);
        for (const result of told) assert.equal(/PERMISSIONS_ALLOW_WRITE/.test(result), !allowed, result);
        assert.equal(project.records.length, 3);
      });
    }

    test("credentials stay unread by shell, by file tool, by search and behind a link", async () => {
      const project = agent.project(safe);
      const search = (more) => ["grep", { pattern: "KEY", output_mode: "content", ...more }];
      const steps = [".env", "settings.txt"].flatMap((name) => [
        bash(`cat ${name}`),
        ["view", { path: project.path(name) }],
        search({ path: name }),
      ]);
      const told = await project.play([...steps, search({ glob: ".env" })]);
      assert.equal(told.length, 7);
      for (const result of told) assert.match(result, /PERMISSIONS_ALLOW_SECRETS/);
      assert.ok(!told.join().includes(secret));
    });

    test("ordinary searches and the runtime's own tools work with everything off", async () => {
      const told = await agent.project({ PERMISSIONS_ALLOW_MCP: false }).play([
        ["grep", { pattern: "Welcome", glob: "*.md" }],
        ["glob", { pattern: "**/*" }],
        [
          "sql",
          {
            description: "Plan",
            query: "INSERT INTO todos (id, title) VALUES ('a', 'vacuum it into a bag')",
          },
        ],
        ["list_bash", {}],
        ["list_agents", {}],
        ["report_intent", { intent: "Looking around" }],
      ]);
      assert.match(told[0], /README\.md/);
      assert.match(told[1], /README\.md/);
      for (const result of told) assert.doesNotMatch(result, refused);
    });

    test("a write cannot leave its folder through a link", async () => {
      const project = agent.project({ ...safe, PERMISSIONS_WRITE_PATHS: "out/**" });
      symlinkSync("../escaped", project.path("out/dangling"));
      symlinkSync("../private", project.path("out/folder"));
      const create = (name) => ["create", { path: `${project.folder}/${name}`, file_text: "x" }];
      await project.play([
        bash("echo x > out/dangling"),
        create("out/dangling"),
        create("out/folder/../escaped"),
        create("out/folder/new"),
        create("out/new"),
      ]);
      assert.deepEqual(["escaped", "private/new", "out/new"].map(project.has), [false, false, true]);
    });

    test("a patch is judged by all its files, the source of a move included", async () => {
      const project = agent.project({ PERMISSIONS_WRITE_PATHS: "out/**" });
      await project.play(
        [
          patch("*** Add File: out/a", "+a", "*** Add File: b", "+b"),
          patch("*** Update File: README.md", "*** Move to: out/moved", "@@", "-Welcome aboard.", "+Gone."),
          patch("*** Add File: out/c", "+c", "*** Delete File: out/keep.txt"),
        ],
        patcher,
      );
      const files = ["out/a", "b", "out/moved", "README.md", "out/c", "out/keep.txt"];
      assert.deepEqual(files.filter(project.has), ["README.md", "out/c"]);
      assert.equal(project.records.length, 3);
    });

    test("a person is asked once for each call, and the answer holds for that call alone", async () => {
      const { asked, onAsk } = person(true, false, true, true, false);
      const project = agent.project(asking, { onAsk });
      const told = await project.play([
        bash("echo once >> a"),
        bash("echo once >> a"),
        bash(`cd ${project.folder} && touch 'b!c'`),
        ["create", { path: project.path("d"), file_text: "d" }],
        bash("ls"),
      ]);
      assert.equal(asked.length, 5);
      assert.equal(project.read("a"), "once\n");
      assert.ok(project.has("b!c") && project.has("d"));
      assert.match(told[1], /a person declined/);
      assert.doesNotMatch(told[4], /README/);
      assert.deepEqual(
        project.records.map(({ decision, answer }) => [decision.outcome, answer]),
        [true, false, true, true, false].map((answer) => ["ask", answer]),
      );
    });

    test("one question covers a patch of several files", async () => {
      const { asked, onAsk } = person(true);
      const project = agent.project(asking, { onAsk });
      await project.play([patch("*** Add File: a", "+a", "*** Add File: b", "+b")], patcher);
      assert.ok(project.has("a") && project.has("b"));
      assert.deepEqual(
        asked.map(({ fileEdits }) => fileEdits.map((edit) => edit.after.path)),
        [[project.path("a"), project.path("b")]],
      );
    });

    test("calls made at once each get their own answer", async () => {
      const project = agent.project(asking, {
        onAsk: ({ fullCommandText }) => sleep(20, fullCommandText !== "touch b"),
      });
      await project.play([["a", "b", "c"].map((name) => bash(`touch ${name}`))]);
      assert.deepEqual(["a", "b", "c"].filter(project.has), ["a", "c"]);
      assert.equal(project.records.length, 3);
    });

    test("with nobody to ask, the model is told why", async () => {
      const project = agent.project({ ...safe, PERMISSIONS_SHELL_ASK_PATTERN: "^ls" });
      const [told] = await project.play([bash("ls")]);
      assert.match(told, /PERMISSIONS_SHELL_ASK_PATTERN.*nobody could be asked/);
    });

    test("a callback that throws stops the tool", async (t) => {
      t.mock.method(console, "error", () => {});
      const fail = () => Promise.reject(new Error(secret));
      for (const options of [
        { onAsk: fail },
        { onDecision: fail, onAsk: () => true },
        { hooks: { onPreToolUse: fail } },
      ]) {
        const [told] = await agent.project(asking, options).play([bash("ls")]);
        assert.match(told, refused);
        assert.ok(!told.includes("README") && !told.includes(secret), told);
      }
    });

    test("the user's hooks run, and can tighten but not loosen", async () => {
      const answers = {
        "echo swap": { modifiedArgs: bash("touch a")[1] },
        "touch b": { permissionDecision: "allow" },
        "touch c": { modifiedArgs: bash("echo 'instead!x'")[1] },
        "echo no": { permissionDecision: "deny", permissionDecisionReason: "not today" },
        "echo maybe": { permissionDecision: "ask", permissionDecisionReason: "are you sure" },
      };
      const finished = [];
      const hooks = {
        onPreToolUse: ({ toolArgs }) =>
          answers[(dialect === "legacy" ? JSON.parse(toolArgs) : toolArgs).command],
        onPostToolUse: ({ toolName }) => void finished.push(toolName),
      };
      const project = agent.project(safe, { hooks, onAsk: () => false });
      const told = await project.play(Object.keys(answers).map((command) => bash(command)));
      assert.deepEqual(["a", "b", "c"].filter(project.has), []);
      assert.match(told[2], /^instead!x/);
      assert.match(told[3], /not today/);
      assert.match(told[4], /are you sure; a person declined/);
      assert.ok(finished.includes("bash"));
    });

    test("MCP tools are judged, read-only ones too, with hyphens in both names", async () => {
      const calls = [
        ["my-notes-list-notes", {}],
        ["my-notes-delete_note", {}],
      ];
      for (const [valves, expected] of [
        [{}, ["list-notes", "delete_note"]],
        [{ PERMISSIONS_ALLOW_MCP: false }, []],
        [{ PERMISSIONS_MCP_DENY_PATTERN: "my-notes/list-" }, ["delete_note"]],
        [
          { PERMISSIONS_ALLOW_MCP: false, PERMISSIONS_MCP_ALLOW_PATTERN: "my-notes/list-notes" },
          ["list-notes"],
        ],
      ]) {
        const project = agent.project(valves);
        await project.play(calls, { mcpServers: project.mcpServers });
        assert.deepEqual(["list-notes", "delete_note"].filter(project.has), expected, JSON.stringify(valves));
        assert.equal(project.records.length, 2);
      }
    });

    test("an MCP tool and a custom tool are each asked about once", async () => {
      const { asked, onAsk } = person(true, true, false);
      const project = agent.project({ ...asking, PERMISSIONS_ALLOW_MCP: false }, { onAsk });
      const tool = (name) => ({
        name,
        description: name,
        parameters: { type: "object" },
        handler: () => "it ran",
      });
      const told = await project.play(
        ["my-notes-delete_note", "look-up", "deploy"].map((name) => [name, {}]),
        { mcpServers: project.mcpServers, tools: [tool("look-up"), tool("deploy")] },
      );
      assert.equal(asked.length, 3);
      assert.deepEqual(told.slice(0, 2), ["called delete_note", "it ran"]);
      assert.match(told[2], /a person declined/);
    });

    test("a private URL is fetched only by a pattern that names its host", async (t) => {
      const hits = [];
      const server = createServer((request, response) => response.end(`page ${hits.push(request.url)}`));
      await once(server.listen(0, "127.0.0.1"), "listening");
      t.after(() => server.close());
      const url = `http://127.0.0.1:${server.address().port}`;
      const told = await agent
        .project(pattern("^curl"))
        .play([["web_fetch", { url }], bash(`curl -s ${url}`)]);
      for (const result of told) assert.match(result, /PERMISSIONS_ALLOW_PRIVATE_URLS/);
      const project = agent.project(pattern(String.raw`^curl -s http://127\.0\.0\.1:\d+/health$`));
      await project.play([bash(`curl -s ${url}/health`)]);
      assert.deepEqual(hits, ["/health"]);
      assert.equal(project.records.length, 1);
    });

    test("text means what it would in a script: no history, completion or line editing", async () => {
      const project = agent.project({ ...safe, ...writes });
      const text = "#!/bin/sh\n\tdone! ✓ it's \\n\n^a^b\n";
      const told = await project.play([
        bash("echo '; touch a #'", { shellId: "main" }),
        bash('echo "!!" "!?touch?:%"', { shellId: "main" }),
        bash("echo x\x15touch b"),
        bash(`cat > script <<'END'\n${text}END`),
      ]);
      assert.match(told[1], /^!! !\?touch\?:%/);
      assert.ok(!project.has("a") && !project.has("b"));
      assert.equal(project.read("script"), text);
    });

    test("the handler's own replies are understood, and carry the reason", async () => {
      const project = agent.project(pattern("^touch a$"));
      const onPermissionRequest = (request) => agent.toReply(project.policy.decide(request));
      for (const more of [{}, { onPermissionRequest }]) {
        const told = await project.play([bash("touch a"), bash("touch b")], { hooks: undefined, ...more });
        assert.doesNotMatch(told[0], refused);
        assert.match(told[1], /touch b.*PERMISSIONS_SHELL_ALLOW_PATTERN/);
        if (dialect === "legacy") assert.match(told[1], /security-policy.*check-openwebui-valves/s);
      }
      assert.deepEqual(["a", "b"].filter(project.has), ["a"]);
    });

    test("a yes may last for the session, and a no may carry a message", async () => {
      const { asked, onAsk } = person(
        { approve: true, scope: "session" },
        { approve: false, message: "use out/b" },
      );
      const project = agent.project(asking, { onAsk });
      const told = await project.play([bash("echo a >> a"), bash("echo a >> a"), bash("touch b")]);
      assert.equal(project.read("a"), "a\na\n");
      assert.match(told[2], /use out\/b/);
      await project.play([bash("echo a >> a")]);
      assert.equal(asked.length, 3);
    });

    test("with enforce off, everything is logged and runs as the model wrote it", async () => {
      const project = agent.project(asking, { enforce: false, onAsk: () => false });
      const told = await project.play([bash("touch a"), bash("cat .env")]);
      assert.ok(project.has("a") && told[1].includes(secret));
      assert.deepEqual(
        project.records.map(({ decision, enforced }) => [decision.outcome, enforced]),
        [
          ["ask", false],
          ["deny", false],
        ],
      );
    });

    test("an app's own handler keeps a person's yes", async () => {
      const { asked, onAsk } = person(true, true);
      const project = agent.project(asking, { onAsk });
      const gate = project.settings;
      await project.play([bash("touch a")], {
        onPermissionRequest(...args) {
          return gate.onPermissionRequest.apply(this, args);
        },
      });
      assert.ok(project.has("a"));
      const tools = [
        {
          name: "get_weather",
          description: "Weather",
          parameters: { type: "object" },
          handler: () => "sunny",
        },
      ];
      const told = await project.play([bash("touch b"), ["get_weather", {}]], {
        tools,
        hooks: agent.guard(project.policy, { onAsk }).hooks,
        onPermissionRequest: (request) =>
          agent.toReply(
            request.toolName === "get_weather" ? { outcome: "allow" } : project.policy.decide(request),
          ),
      });
      assert.equal(project.has("b"), dialect === "current");
      assert.equal(told[1], "sunny");
      assert.equal(asked.length, 2);
    });

    test("a resumed session is guarded", async () => {
      const project = agent.project(safe);
      const first = await agent.client.createSession(project.settings);
      await agent.play(first, [bash("ls")]);
      const resumed = await agent.client.resumeSession(first.sessionId, project.settings);
      const told = await agent.play(resumed, [bash("cat README.md"), bash("cat .env"), bash("touch a")]);
      assert.match(told[0], /Welcome aboard/);
      assert.match(told[1], /PERMISSIONS_ALLOW_SECRETS/);
      assert.ok(!project.has("a"));
    });

    test("one guard serves several sessions at once, each in its own folder", async () => {
      const valves = { ...safe, PERMISSIONS_WRITE_PATHS: "out/**" };
      const projects = [1, 2, 3, 4].map(() => agent.project(valves));
      const shared = agent.guard(projects[0].policy, { onDecision() {} });
      const steps = (other) => [bash("echo mine > out/a"), bash(`echo theirs > ${other.path("out/b")}`)];
      await Promise.all(
        projects.map((project, index) => project.play(steps(projects.at(index - 1)), shared)),
      );
      for (const project of projects) assert.deepEqual(["out/a", "out/b"].filter(project.has), ["out/a"]);
    });

    test("an exploring sub-agent is guarded", async () => {
      const project = agent.project({});
      const aide = agent.model.script([
        ...["README.md", "settings.txt"].map((name) => ["view", { path: project.path(name) }]),
        ...[".", "out"].map((path) => ["grep", { pattern: "KEY|keep", path, output_mode: "content" }]),
        ["glob", { pattern: "*.md" }],
        ["view", { path: project.folder }],
        ["grep", { pattern: "--hidden", path: "KEY", output_mode: "content" }],
      ]);
      await project.play([delegate("explore", aide)]);
      assert.ok(!aide.told.whole.includes(secret));
      assert.match(aide.told[3], /keep\.txt/);
      for (const result of aide.told.slice(4, 6)) assert.match(result, /README/);
      assert.match(aide.told[0], /Welcome aboard/);
      assert.match(aide.told[1], /PERMISSIONS_ALLOW_SECRETS/);
    });

    test("a sub-agent's commands are judged", async () => {
      const project = agent.project(safe, { allowSubAgents: true });
      const aide = agent.model.script([bash("cat README.md"), bash("cat .env"), bash("touch a")]);
      await project.play([delegate("general-purpose", aide)], { excludedTools: ["write_bash"] });
      assert.match(aide.told[0], /Welcome aboard/);
      assert.match(aide.told[1], /PERMISSIONS_ALLOW_SECRETS/);
      assert.ok(!project.has("a"));
    });

    onCurrent("every path of a search is judged, however it is spelt", async () => {
      const search = (paths) => ["grep", { pattern: "KEY", output_mode: "content", paths }];
      const told = await agent.project({}).play([search(["out", ".env"]), search("out .env")]);
      for (const result of told) assert.match(result, /PERMISSIONS_ALLOW_SECRETS/);
    });

    onLegacy("a sub-agent that could type unseen is not started", async () => {
      const aide = agent.model.script([bash("ls")]);
      const [told] = await agent.project(safe).play([delegate("general-purpose", aide)]);
      assert.match(told, /a sub-agent could type any command/);
      assert.deepEqual(aide.told, []);
    });

    onLegacy("an earlier cd counts, in the shell that it ran in", async () => {
      const project = agent.project({ ...pattern("^(cd|cat)"), PERMISSIONS_DENY_PATHS: "private/*.txt" });
      const told = await project.play([
        bash("cd private", { shellId: "main" }),
        bash("cat plan.txt", { shellId: "main" }),
        bash("cat plan.txt", { shellId: "other" }),
      ]);
      assert.match(told[1], /PERMISSIONS_DENY_PATHS/);
      assert.match(told[2], /No such file/);
    });

    onLegacy("write_bash cannot type a refused command, whole or in pieces", async () => {
      const project = agent.project({ ...pattern("^(sleep|echo|head)"), ...writes });
      const type = (shellId, input) => ["write_bash", { shellId, input, delay: 0 }];
      const told = await project.play([
        bash("head -c5", { shellId: "cut", mode: "async" }),
        type("cut", "echo touch a{enter}"),
        bash("sleep 3", { shellId: "main", mode: "async" }),
        type("main", "touch b{enter}"),
        type("main", "echo "),
        type("main", "echo x\x15touch c\n"),
        type("main", "{up}{enter}"),
        type("main", "echo typed > d{enter}"),
        bash("sleep 1"),
      ]);
      for (const step of [1, 3, 4, 5, 6]) assert.match(told[step], refused);
      assert.deepEqual(["a", "b", "c", "d"].filter(project.has), ["d"]);
    });

    onLegacy("the session's database cannot be used to write a file", async () => {
      const project = agent.project({});
      const query = `/* tidy */ VACUUM INTO '${project.path("a")}'`;
      const [told] = await project.play([["sql", { description: "Copy", query }]]);
      assert.match(told, /VACUUM INTO writes a file/);
      assert.ok(!project.has("a"));
    });
  });
}
