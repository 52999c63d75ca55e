// What a real server cannot be made to do on demand, played by a mock.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { inspect, promisify } from "node:util";
import { connect } from "valvegate/openwebui";
import { root } from "../../scripts/tools.ts";
import { eventually, outcome } from "./support.js";

const token = "token-to-keep-secret";
const schema = {
  properties: {
    PERMISSIONS_ALLOW_SHELL: { default: true },
    PERMISSIONS_SHELL_DENY_PATTERN: { default: "" },
  },
};

/** Serves `stored` under a sub-path, unless `fault` is set to answer instead. */
async function mockServer(t) {
  const mock = { stored: { PERMISSIONS_SHELL_DENY_PATTERN: "^rm" }, fault: undefined, requests: 0 };
  const server = createServer((request, response) => {
    mock.requests++;
    const route = "/chat/api/v1/functions/id/copilot/valves";
    if (request.url === `${route}/spec`) response.end(JSON.stringify(schema));
    else if (request.url !== route) response.writeHead(404).end();
    else if (mock.fault) mock.fault(response, request);
    else response.end(JSON.stringify(mock.stored));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  mock.options = { url: `http://127.0.0.1:${server.address().port}/chat/`, token, functionId: "copilot" };
  mock.connect = async (options) => {
    const live = await connect({ ...mock.options, interval: 10, ...options });
    t.after(() => live.close());
    return live;
  };
  return mock;
}

const echo = (status) => (response, request) => response.writeHead(status).end(request.headers.authorization);

for (const [name, code, fault] of [
  ["a revoked token", "bad-token", echo(401)],
  ["a server error", "bad-reply", echo(500)],
  ["a page that is not JSON", "bad-reply", echo(200)],
  ["an empty reply", "bad-reply", (response) => response.end()],
  ["null", "bad-reply", (response) => response.end("null")],
  ["a list", "bad-reply", (response) => response.end("[]")],
  ["a redirect", "bad-reply", (response) => response.writeHead(302, { location: `/${token}` }).end()],
  ["a dropped connection", "unreachable", (response) => response.destroy()],
  ["a reply that never ends", "unreachable", (response) => response.write("{")],
]) {
  test(`${name} rejects at first, and later leaves the last valves in force`, async (t) => {
    const mock = await mockServer(t);
    const errors = [];
    const options = { timeout: 1000, onError: (error) => errors.push(error) };
    const live = await mock.connect(options);

    mock.fault = fault;
    await assert.rejects(mock.connect(options), { name: "OpenWebUIError", code });
    await eventually(() => live.error);
    assert.deepEqual([outcome(live, "ls"), outcome(live, "rm a")], ["allow", "deny"]);
    assert.deepEqual(
      errors.map((error) => error.code),
      [code],
    );
    assert.ok(!inspect([errors, live], { depth: 9, getters: true, showHidden: true }).includes(token));

    Object.assign(mock, { fault: undefined, stored: { PERMISSIONS_ALLOW_SHELL: false } });
    await eventually(() => outcome(live, "ls") === "deny");
    assert.deepEqual([live.error, live.problems], [null, []]);
  });
}

test("valves that come back empty with no sign of a save are kept, and that is said once", async (t) => {
  const mock = await mockServer(t);
  const errors = [];
  const live = await mock.connect({ onError: (error) => errors.push(error.code) });
  mock.stored = {};
  await eventually(() => mock.requests > 20);
  assert.deepEqual([errors, outcome(live, "rm a")], [["lost-valves"], "deny"]);
  mock.stored = { GH_TOKEN: "saved again" };
  await eventually(() => outcome(live, "rm a") === "allow" && !live.error);
});

test("bad options reject before any request, without quoting a secret", async (t) => {
  const mock = await mockServer(t);
  for (const options of [
    { token: undefined },
    { token: `${token}\nmore` },
    { userToken: "" },
    { url: "localhost:3000" },
    { url: mock.options.url.replace("//", `//admin:${token}@`) },
    { functionId: ".." },
    { functionId: undefined },
    { interval: 0 },
    { timeout: Infinity },
    { userToken: token, userValves: {} },
  ]) {
    await assert.rejects(
      mock.connect(options),
      (error) => error.name === "OpenWebUIError" && !inspect(error).includes(token),
    );
  }
  assert.equal(mock.requests, 0);
});

test("an outage is logged once, on one line", async (t) => {
  const { mock: log } = t.mock.method(console, "error", () => {});
  const mock = await mockServer(t);
  await mock.connect();
  mock.fault = echo(503);
  await eventually(() => mock.requests > 20);
  assert.equal(log.callCount(), 1);
  assert.match(log.calls[0].arguments[0], /^valvegate: keeping the last valves: .* answered HTTP 503$/);
});

test("onChange fires for the permission valves alone, and may throw", async (t) => {
  t.mock.method(console, "error", () => {});
  const mock = await mockServer(t);
  const onChange = t.mock.fn(() => Promise.reject(new Error("broken")));
  const live = await mock.connect({ onChange });
  mock.stored = { ...mock.stored, GH_TOKEN: "other" };
  await eventually(() => mock.requests > 10);
  for (const program of ["ls", "pwd"]) {
    mock.stored = { PERMISSIONS_SHELL_DENY_PATTERN: program };
    await eventually(() => outcome(live, program) === "deny");
  }
  assert.equal(onChange.mock.callCount(), 2);
});

test("a stored valve that the plugin no longer shows is reported", async (t) => {
  const mock = await mockServer(t);
  mock.stored = { PERMISSIONS_ALLOW_WRITE: true };
  const { problems } = await mock.connect();
  assert.deepEqual(
    problems.map(({ valve }) => valve),
    ["PERMISSIONS_ALLOW_WRITE"],
  );
});

test("the options of createPolicy apply", async (t) => {
  const mock = await mockServer(t);
  const live = await mock.connect({
    workspace: "/srv/app",
    userValves: { PERMISSIONS_DENY_PATHS: "docs/*.md" },
  });
  assert.equal(live.explain({ kind: "read", path: "/srv/app/docs/a.md" }).outcome, "deny");
});

test("close ends the polling, even in the middle of a reading, and keeps the valves", async (t) => {
  const mock = await mockServer(t);
  const live = await mock.connect();
  const hanging = await new Promise((resolve) => (mock.fault = resolve));
  live.close();
  await once(hanging, "close");
  await sleep(50);
  const { requests } = mock;
  await sleep(100);
  assert.deepEqual([mock.requests, live.error, outcome(live, "ls")], [requests, null, "allow"]);
});

test("a policy that is never closed lets the process end", async (t) => {
  const { options } = await mockServer(t);
  const script = `require("valvegate/openwebui").connect(${JSON.stringify(options)}).then(() => console.log("read"))`;
  const args = ["--input-type=commonjs", "-e", script];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: root, timeout: 30_000 });
  assert.equal(stdout, "read\n");
});
