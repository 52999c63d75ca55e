// A real Copilot agent behind valvegate. It needs no account: a script on loopback plays the model.
//   npm install --no-save @github/copilot-sdk && node examples/guarded-agent.js
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { CopilotClient } from "@github/copilot-sdk";
import { createPolicy, presets } from "valvegate";
import { guard } from "valvegate/copilot";

const commands = ["cat notes.txt", "ls; rm notes.txt", "echo gone > notes.txt", "cat .env"];

// The model asks for one command after another, and prints what it is told.
const model = createServer(async (request, response) => {
  const { messages, stream } = await json(request);
  const results = messages.filter(({ role }) => role === "tool");
  if (results.length > 0) console.log(`$ ${commands[results.length - 1]}\n${results.at(-1).content}\n`);
  const command = commands[results.length];
  const bash = { name: "bash", arguments: JSON.stringify({ command, description: "Try a command" }) };
  const call = { index: 0, id: `call_${results.length}`, type: "function", function: bash };
  const message = { role: "assistant", ...(command ? { tool_calls: [call] } : { content: "Done." }) };
  const choice = { index: 0, message, delta: message, finish_reason: command ? "tool_calls" : "stop" };
  const body = JSON.stringify({ choices: [choice] });
  response.setHeader("content-type", stream ? "text/event-stream" : "application/json");
  response.end(stream ? `data: ${body}\n\ndata: [DONE]\n\n` : body);
});
await once(model.listen(0, "127.0.0.1"), "listening");

const folder = mkdtempSync(join(tmpdir(), "valvegate-example-"));
writeFileSync(join(folder, "notes.txt"), "Water the plants.");
writeFileSync(join(folder, ".env"), "API_KEY=example");

const env = { PATH: process.env.PATH, HOME: folder, COPILOT_HOME: folder, COPILOT_OFFLINE: "true" };
const client = new CopilotClient({ useLoggedInUser: false, env });
const session = await client.createSession({
  model: "gpt-4.1",
  provider: { type: "openai", baseUrl: `http://127.0.0.1:${model.address().port}/v1` },
  workingDirectory: folder,
  ...guard(createPolicy(presets.safe)),
});
await session.sendAndWait({ prompt: "Tidy up my notes." });

await client.stop();
model.close();
rmSync(folder, { recursive: true });
