// An MCP server on stdio. Each call of a tool leaves a file of that name in the given folder.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const tool = (name, readOnlyHint) => ({
  name,
  description: name,
  inputSchema: { type: "object", properties: {} },
  annotations: { readOnlyHint },
});

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "notes", version: "1.0.0" },
  }),
  "tools/list": () => ({
    tools: [tool("list-notes", true), tool("delete_note", false), tool("notes.find", true)],
  }),
  "tools/call": ({ name }) => {
    writeFileSync(join(process.argv[2], name), "");
    return { content: [{ type: "text", text: `called ${name}` }] };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const reply = methods[method]
    ? { result: methods[method](params) }
    : { error: { code: -32601, message: "no such method" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
}
