import { once } from "node:events";
import { readFile } from "node:fs/promises";
import type { AddressInfo } from "node:net";
import { EXIT, type Command } from "./options.js";
import { json } from "./output.js";

/** The page's saved work belongs to its address, so the port stays the same when it can. */
const USUAL_PORT = 7483;
const HOST = "127.0.0.1";
const FILES = {
  "index.html": "text/html; charset=utf-8",
  "style.css": "text/css; charset=utf-8",
  "app.js": "text/javascript; charset=utf-8",
  "valvegate.wasm": "application/wasm",
};

export const playground: Command = async (options) => {
  const routes = new Map<string, { type: string; body: Buffer }>();
  for (const [name, type] of Object.entries(FILES)) {
    routes.set(`/${name}`, { type, body: await readFile(new URL(name, import.meta.url)) });
  }
  const { createServer } = await import("node:http");
  const server = createServer((request, response) => {
    const [path = ""] = (request.url ?? "").split("?");
    const file = routes.get(path === "/" ? "/index.html" : path);
    if (file)
      response.writeHead(200, { "content-type": file.type, "cache-control": "no-cache" }).end(file.body);
    else response.writeHead(404).end();
  });
  const listen = (port: number): Promise<unknown> => once(server.listen(port, HOST), "listening");
  if (options.port === undefined) await listen(USUAL_PORT).catch(() => listen(0));
  else await listen(Number(options.port));
  const url = `http://${HOST}:${(server.address() as AddressInfo).port}/`;
  console.log(options.json ? json({ url }) : `The playground is at ${url}`);
  return EXIT.ok;
};
