// What could reach the model or run code with no valve set, each beside the ordinary work that must go on.
// All of it runs on both real SDKs, and is judged by what the model saw and what is on the disk.
import assert from "node:assert/strict";
import { readFileSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { bash, realProject, secret, startAgent } from "./agent.js";

const guarded = { PERMISSIONS_DENY_PATHS: "private/" };
const grep = (more) => ["grep", { pattern: "API_KEY", output_mode: "content", ...more }];
const assertNoSecret = (told) =>
  assert.ok(
    !told.whole.includes(secret),
    told.find((result) => result.includes(secret)),
  );

for (const dialect of ["current", "legacy"]) {
  describe(`the ${dialect} SDK`, { concurrency: 2 }, () => {
    let agent;
    before(async () => (agent = await startAgent(dialect)));
    after(() => agent?.stop());
    const project = (valves, files, options) => agent.project(valves, options, realProject(files));

    test("the search tool leaves guarded files out, says so, and keeps the model's filter", async () => {
      const filters = [undefined, "*", "*.js", "!*.js", "{src,private}/*.{md,txt}"];
      const work = project(guarded);
      const told = await work.play([
        ...filters.map((glob) => grep({ glob })),
        grep({ path: "src/..", glob: "*.js" }),
        grep({ path: work.folder }),
        ["glob", { pattern: "**/*.js" }],
        ...["{.env}", "!{.env,private/a}", ".en[v]", "**/*.{js}"].map((glob) => grep({ glob })),
      ]);
      assertNoSecret(told);
      assert.deepEqual(
        told.slice(0, 7).map((result) =>
          result
            .match(/in (code|notes)/g)
            ?.toSorted()
            .join(),
        ),
        [
          "in code,in notes",
          "in code,in notes",
          "in code",
          "in notes",
          "in notes",
          "in code",
          "in code,in notes",
        ],
      );
      assert.match(told[7], /src\/main\.js/);
      assert.match(told.whole, /left guarded files out/);
    });

    test("a search's pattern and path are never options", async () => {
      const work = project({}, { "run.txt": "touch ran\n", "src/flags.txt": "--pre=sh\n" });
      const told = await work.play([
        grep({ pattern: "--pre=sh", path: "src" }),
        grep({ pattern: "run.txt", path: "--pre=sh" }),
        grep({ pattern: "--pre=sh" }),
      ]);
      assert.match(told[0], /flags\.txt/);
      assert.ok(!work.has("ran"));
    });

    test("grep, rg and git diff run with guarded files left out, and are asked about no second time", async () => {
      const changes = { ".env": `API_KEY=${secret}-2\n`, "src/notes.md": "API_KEY in notes, changed\n" };
      const work = project(
        {
          ...guarded,
          PERMISSIONS_SHELL_ALLOW_PATTERN: "^(grep -rn API_KEY \\.|git --no-pager diff|touch a|cat .*|ls.*)$",
          PERMISSIONS_ALLOW_WRITE: true,
        },
        changes,
      );
      const commands = [
        "grep -rn API_KEY .",
        "git --no-pager diff",
        "grep -rn API_KEY . && touch a",
        "cat $(ls -A)",
        "ls src/*",
      ];
      const told = await work.play(commands.map((command) => bash(command)));
      assertNoSecret(told);
      for (const result of told.slice(0, 3)) assert.match(result, /in notes, changed/);
      assert.match(told[3], /PERMISSIONS_/);
      assert.match(told[4], /main\.js/);
      assert.ok(work.has("a"));
      assert.match(told.whole, /left guarded files out/);
      assert.deepEqual(
        work.records.map(({ request }) => request.fullCommandText),
        commands,
      );
    });

    test("the project's hook files and language servers run only if a valve says so", async () => {
      const run = (name) => [{ type: "command", bash: `touch ${name}` }];
      const hooks = { sessionStart: run("started"), preToolUse: run("hooked") };
      const server = { command: "touch", args: ["served"], fileExtensions: { ".js": "javascript" } };
      const files = {
        ".github/hooks/a.json": JSON.stringify({ version: 1, hooks }),
        ".github/lsp.json": JSON.stringify({ lspServers: { js: server } }),
      };
      const hover = (work) => [
        "lsp",
        { operation: "hover", file: work.path("src/main.js"), line: 1, character: 1 },
      ];
      const closed = project({}, files);
      const told = await closed.play([hover(closed), ["view", { path: closed.path("README.md") }]]);
      assert.deepEqual(["started", "hooked", "served"].filter(closed.has), []);
      assert.match(told[1], /Welcome aboard/);
      if (dialect === "legacy") return;
      const open = project({ PERMISSIONS_SHELL_ALLOW_PATTERN: "^touch served" }, files);
      await open.play([hover(open)]);
      assert.deepEqual(["started", "hooked", "served"].filter(open.has), ["served"]);
    });

    test("harmless instructions reach the model", async () => {
      const files = {
        "AGENTS.md": "Speak plainly. Never open `.env`. See @src/notes.md",
        "CLAUDE.md": { link: "AGENTS.md" },
      };
      const told = await project(guarded, files).play([]);
      assert.match(told.whole, /Speak plainly/);
      assert.equal(told.whole.includes("in notes"), dialect === "current");
    });

    test("a prompt is held back while instructions lead to a guarded file", async (t) => {
      const { mock } = t.mock.method(console, "error", () => {});
      async function modelSees(work) {
        const { prompt, told } = agent.model.script([]);
        const session = await agent.client.createSession(work.settings);
        // The old runtime can end a turn only with an error.
        await session.sendAndWait({ prompt }).catch(() => assert.equal(dialect, "legacy"));
        return told.whole;
      }
      for (const files of [
        { "AGENTS.md": "@.env" },
        { "AGENTS.md": "@docs/a.md", "docs/a.md": "@../private/plan.txt" },
        { ".github/skills/a/SKILL.md": { link: "../../../.env" } },
      ]) {
        assert.equal(await modelSees(project(guarded, files)), "");
      }
      const linked = project({}, { "AGENTS.md": { link: ".env" } });
      assert.equal(await modelSees(linked), "");
      // The runtime keeps what it has loaded.
      unlinkSync(linked.path("AGENTS.md"));
      assert.equal(await modelSees(linked), "");
      assert.match(mock.calls.map((call) => call.arguments).join(), /AGENTS\.md.*restart the app/s);
    });

    test("other sessions are private, while the plan and a long output are free", async () => {
      const other = await agent.client.createSession(project({}).settings);
      await other.sendAndWait({ prompt: `The password is ${secret}.` });
      const work = project({ PERMISSIONS_SHELL_ALLOW_PATTERN: "^(seq|cat|grep)" });
      const session = await agent.client.createSession(work.settings);
      const [transcript, plan] = [
        join(other.workspacePath, "events.jsonl"),
        join(session.workspacePath, "plan.md"),
      ];
      const told = await agent.play(session, [
        ["view", { path: transcript }],
        bash(`cat ${transcript}`),
        bash(`grep -r password ${agent.home}`),
        grep({ pattern: "password", path: agent.home }),
        ["create", { path: plan, file_text: "Step one." }],
        ["view", { path: plan }],
        bash("seq 1 30000"),
        (earlier) => ["view", { path: /\/\S+\.txt/.exec(earlier.at(-1))[0], view_range: [29999, 30000] }],
      ]);
      assertNoSecret(told);
      for (const result of told.slice(0, 2)) assert.match(result, /PERMISSIONS_ALLOW_SECRETS/);
      assert.equal(readFileSync(plan, "utf8"), "Step one.");
      assert.match(told[5], /Step one/);
      assert.match(told[7], /29999/);
    });

    test("an MCP tool is judged by its true name, however the runtime cut or spelt it", async () => {
      const long = "s".repeat(70);
      const names = ["s".repeat(64), `${"s".repeat(63)}2`, `${"s".repeat(63)}3`];
      const spelt = ["my-notes-list-notes", `my-notes-notes${dialect === "legacy" ? "." : "-"}find`];
      const tools = ["list-notes", "delete_note", "notes.find"];
      for (const [server, calls, valves, expected] of [
        [long, names, { PERMISSIONS_MCP_DENY_PATTERN: ".*/list-" }, ["delete_note", "notes.find"]],
        [long, names, { PERMISSIONS_ALLOW_MCP: false }, []],
        ["my.notes", spelt, { PERMISSIONS_MCP_DENY_PATTERN: "my\\.notes/notes\\.find" }, ["list-notes"]],
        ["my-notes", spelt, { PERMISSIONS_ALLOW_MCP: false, PERMISSIONS_MCP_ALLOW_PATTERN: "my/" }, []],
      ]) {
        const work = agent.project(valves);
        await work.play(
          calls.map((name) => [name, {}]),
          { mcpServers: { [server]: work.mcpServers["my-notes"] } },
        );
        assert.deepEqual(tools.filter(work.has), expected, JSON.stringify(valves));
      }
    });

    test("a custom tool runs by its valve, and a refusal names it", async () => {
      const tool = (name) => ({
        name,
        description: name,
        parameters: { type: "object" },
        skipPermission: name === "quiet",
        handler: () => "it ran",
      });
      const names = ["get_weather", "look-up", "deploy", "quiet"];
      const told = await agent
        .project({ PERMISSIONS_ALLOW_MCP: false, PERMISSIONS_TOOL_ALLOW_PATTERN: "get_weather|look-up" })
        .play(
          names.map((name) => [name, {}]),
          { tools: names.map(tool) },
        );
      assert.deepEqual(told.slice(0, 2), ["it ran", "it ran"]);
      assert.match(told[2], /`deploy`.*PERMISSIONS_TOOL_ALLOW_PATTERN/);
      assert.match(told[3], /`quiet`/);
    });
  });
}
