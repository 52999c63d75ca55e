// The Messages API on loopback, in front of the scripted model.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const blocksOf = (content) => (typeof content === "string" ? [{ type: "text", text: content }] : content);

function asChatMessage(role, block) {
  return block.type === "tool_result"
    ? { role: "tool", tool_call_id: block.tool_use_id, content: block.content }
    : { role, content: block.text ?? JSON.stringify(block) };
}

function asBlock({ id, function: { name, arguments: input } }) {
  return [
    { type: "tool_use", id, name, input: {} },
    { type: "input_json_delta", partial_json: input },
  ];
}

function events(model, { content, tool_calls: calls }) {
  const text = [
    { type: "text", text: "" },
    { type: "text_delta", text: content },
  ];
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: `msg_${crypto.randomUUID()}`, type: "message", role: "assistant", model, usage };
  return [
    { type: "message_start", message: { ...message, content: [] } },
    ...(calls?.map(asBlock) ?? [text]).flatMap(([block, delta], index) => [
      { type: "content_block_start", index, content_block: block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: calls ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

export async function startMessagesApi({ provider }) {
  const server = createServer(async (request, response) => {
    if (!/\/v1\/messages(\?|$)/.test(request.url)) return response.writeHead(404).end();
    const { model, messages, system = [], tools = [] } = await json(request);
    // A request without tools, such as for a title, is no step of a script.
    const heard = tools.length > 0 ? [{ role: "system", content: system }, ...messages] : [];
    const chat = heard.flatMap(({ role, content }) =>
      blocksOf(content).map((one) => asChatMessage(role, one)),
    );
    const options = { method: "POST", body: JSON.stringify({ messages: chat }) };
    const { choices } = await (await fetch(`${provider.baseUrl}/chat/completions`, options)).json();
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of events(model, choices[0].message))
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
