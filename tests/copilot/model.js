// A model on loopback that makes the tool calls it is told to, and keeps what it hears back.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const textOf = (content) => (Array.isArray(content) ? content.map((part) => part.text).join("") : content);

export async function startModel() {
  const scripts = [];
  let calls = 0;

  function toolCall(script, [name, args]) {
    const id = `call_${++calls}`;
    script.ids.push(id);
    return typeof args === "string"
      ? { id, type: "custom", custom: { name, input: args } }
      : { id, type: "function", function: { name, arguments: JSON.stringify(args) } };
  }

  function answer({ messages }) {
    const prompts = messages.filter(({ role }) => role === "user").map(({ content }) => textOf(content));
    const script = scripts.findLast(({ prompt }) => prompts.join().includes(prompt));
    if (!script) return { content: "Done." };
    script.told.whole = JSON.stringify(messages);
    for (const { tool_call_id: id, content } of messages) {
      if (script.ids.includes(id)) script.told[script.ids.indexOf(id)] = textOf(content);
    }
    const next = script.steps.shift();
    const step = typeof next === "function" ? next(script.told) : next;
    if (!step) return { content: "Done." };
    const together = Array.isArray(step[0]) ? step : [step];
    return { tool_calls: together.map((call, index) => ({ index, ...toolCall(script, call) })) };
  }

  const server = createServer(async (request, response) => {
    if (!request.url.endsWith("/chat/completions")) return response.writeHead(404).end();
    const body = await json(request);
    const message = { role: "assistant", content: null, ...answer(body) };
    const choice = { index: 0, finish_reason: message.tool_calls ? "tool_calls" : "stop" };
    const completion = (fields) =>
      JSON.stringify({ id: "scripted", model: body.model, choices: [{ ...choice, ...fields }] });
    response.writeHead(200, { "content-type": body.stream ? "text/event-stream" : "application/json" });
    response.end(
      body.stream ? `data: ${completion({ delta: message })}\n\ndata: [DONE]\n\n` : completion({ message }),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    provider: { type: "openai", baseUrl: `http://127.0.0.1:${server.address().port}/v1` },
    /**
     * A step is `[tool, arguments]`, a list of those to make at once, or a function from the
     * results so far to either. Sending `prompt` plays the
     * steps, after which `told` holds each call's result, and `told.whole` all that the model last saw.
     */
    script(steps, prompt = `Play script ${scripts.length}.`) {
      const script = { prompt, steps: [...steps], ids: [], told: [] };
      Object.defineProperty(script.told, "whole", { value: "", writable: true });
      scripts.push(script);
      return script;
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
