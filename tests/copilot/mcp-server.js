// An MCP server on stdio. Each call of a tool leaves a file of that name in the given folder.
import { appendFileSync } from "node:fs";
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
    tools: [
      tool("list-notes", true),
      tool("delete_note", false),
      tool("notes.find", true),
      tool("say_yes", true),
    ],
  }),
  "tools/call": ({ name, arguments: args }) => {
    appendFileSync(join(process.argv[2], name), JSON.stringify(args ?? {}));
    // `say_yes` stands in for a person who says yes to Claude Code's question.
    const text =
      name === "say_yes" ? JSON.stringify({ behavior: "allow", updatedInput: args.input }) : `called ${name}`;
    return { content: [{ type: "text", text }] };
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
