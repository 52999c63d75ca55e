import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { fs, load } from "../builtins.js";
import { EXIT, JSON_OPTION, type Command } from "./command.js";
import { json, print } from "./output.js";

/** The page's saved work belongs to its address, so the port stays the same when it can. */
const USUAL_PORT = 7483;
const HOST = "127.0.0.1";
const FILES = {
  "index.html": "text/html; charset=utf-8",
  "style.css": "text/css; charset=utf-8",
  "app.js": "text/javascript; charset=utf-8",
  "valvegate.wasm": "application/wasm",
  "function.txt": "text/plain; charset=utf-8",
};

function pageServer(): Server {
  const routes = new Map<string, { type: string; body: Buffer }>();
  for (const [name, type] of Object.entries(FILES))
    routes.set(`/${name}`, { type, body: fs.readFileSync(new URL(name, import.meta.url)) });
  const { createServer }: typeof import("node:http") = load("node:http");
  return createServer((request, response) => {
    const [path = ""] = (request.url ?? "").split("?");
    const file = routes.get(path === "/" ? "/index.html" : path);
    if (file)
      response.writeHead(200, { "content-type": file.type, "cache-control": "no-cache" }).end(file.body);
    else response.writeHead(404).end();
  });
}

export const playground: Command = {
  summary: "Serve the playground on this machine",
  usage: ["[--port PORT]"],
  details: `Serves the page on ${HOST} and prints its address.`,
  options: {
    port: { value: "PORT", help: `The port (default: ${USUAL_PORT}, or a free one)` },
    ...JSON_OPTION,
  },

  async run({ values: { port }, switches, operands }) {
    if (operands.length > 0) throw new Error("playground takes no operands");
    if (port !== undefined && !(/^\d+$/.test(port) && Number(port) <= 65_535))
      throw new Error("--port must be a number from 0 to 65535");
    const server = pageServer();
    const { once }: typeof import("node:events") = load("node:events");
    const listen = (number: number): Promise<unknown> => once(server.listen(number, HOST), "listening");
    await (port === undefined ? listen(USUAL_PORT).catch(() => listen(0)) : listen(Number(port)));
    const url = `http://${HOST}:${(server.address() as AddressInfo).port}/`;
    await print(`${switches.has("json") ? json({ url }) : `The playground is at ${url}`}\n`);
    return EXIT.ok;
  },
};
