// Open WebUI's routes for a function's valves. No error repeats what the server or `fetch` said,
// since either may quote the token.
import { printable } from "valvegate";

export type JsonObject = Record<string, unknown>;

export class OpenWebUIError extends Error {
  override name = "OpenWebUIError";
  readonly code:
    "bad-options" | "bad-token" | "unknown-function" | "unreachable" | "bad-reply" | "lost-valves";

  constructor(code: OpenWebUIError["code"], message: string) {
    super(printable(message));
    this.code = code;
  }
}

const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function serverUrl(url: string | URL): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username || parsed.password) {
    throw new OpenWebUIError("bad-options", "`url` must be an http(s) address with no password in it");
  }
  return parsed.origin + parsed.pathname.replace(/\/+$/, "");
}

/** One function on one server, as one user sees it. */
export class FunctionApi {
  readonly #server: string;
  readonly #functionId: string;
  readonly #path: string;
  readonly #token: string;
  readonly #tokenName: string;

  constructor(url: string | URL, functionId: string, token: string, tokenName: "token" | "userToken") {
    if (typeof functionId !== "string" || /^\.*$/.test(functionId)) {
      throw new OpenWebUIError("bad-options", "`functionId` must be the id of a function in Open WebUI");
    }
    if (typeof token !== "string" || !/^[!-~]+$/.test(token.trim())) {
      throw new OpenWebUIError(
        "bad-token",
        `\`${tokenName}\` is missing, or holds characters that no token has`,
      );
    }
    this.#server = serverUrl(url);
    this.#functionId = functionId;
    this.#path = `/api/v1/functions/id/${encodeURIComponent(functionId)}`;
    this.#token = token.trim();
    this.#tokenName = tokenName;
  }

  /** The JSON schema of the function's valves. It is `null` for a function that has none. */
  async schema(signal: AbortSignal): Promise<JsonObject> {
    return this.#object((await this.#get("/valves/spec", signal)).json ?? {});
  }

  /** Stored values. Here `null` is the server's database failing, and must not pass for "none". */
  async stored(
    route: "valves" | "valves/user",
    signal: AbortSignal,
  ): Promise<{ values: JsonObject; time?: number }> {
    const { json, date } = await this.#get(`/${route}`, signal);
    const time = Math.floor(Date.parse(date) / 1000);
    return { values: this.#object(json), time: time >= 0 ? time : undefined };
  }

  /** The function with its source, or `{}` if the server refuses it, as it does a restricted API key. */
  async function(signal: AbortSignal): Promise<JsonObject> {
    try {
      return this.#object((await this.#get("", signal)).json);
    } catch (error) {
      if ((error as OpenWebUIError).code === "unreachable") throw error;
      return {};
    }
  }

  #object(reply: unknown): JsonObject {
    if (isObject(reply)) return reply;
    throw new OpenWebUIError("bad-reply", `${this.#server} answered, but not with valves`);
  }

  async #get(route: string, signal: AbortSignal): Promise<{ json: unknown; date: string }> {
    const url = this.#server + this.#path + route;
    const headers = { authorization: `Bearer ${this.#token}` };
    let response: Response, body: string;
    try {
      response = await fetch(url, { headers, signal, redirect: "manual", cache: "no-store" });
      body = await response.text();
    } catch (error) {
      const code = (error as { cause?: { code?: unknown } }).cause?.code;
      const why = signal.aborted ? "no answer in time" : typeof code === "string" ? code : "network error";
      throw new OpenWebUIError("unreachable", `cannot reach Open WebUI at ${this.#server} (${why})`);
    }
    if (!response.ok) throw this.#refusal(response.status, body);
    try {
      return { json: JSON.parse(body), date: response.headers.get("date") ?? "" };
    } catch {
      throw new OpenWebUIError("bad-reply", `${this.#server} did not answer with JSON: is it Open WebUI?`);
    }
  }

  #refusal(status: number, body: string): OpenWebUIError {
    const server = `Open WebUI at ${this.#server}`;
    // An unknown function is a 401 too, and only the words differ.
    if (status === 404 || (status === 401 && /could not find/i.test(body))) {
      return new OpenWebUIError("unknown-function", `${server} has no function "${this.#functionId}"`);
    }
    // A wrong or expired key is a 401, so a key that gets a 403 is kept out by a setting.
    if (status === 403 && this.#token.startsWith("sk-")) {
      const cause = /not enabled/i.test(body)
        ? "API keys are not enabled for its owner"
        : `the API key is restricted to other endpoints; allow ${this.#path} in the admin settings`;
      return new OpenWebUIError("bad-token", `${server} refused \`${this.#tokenName}\` (HTTP 403): ${cause}`);
    }
    if (status === 401 || status === 403) {
      const whose = this.#tokenName === "token" ? "an admin's" : "an active user's";
      const message = `${server} refused \`${this.#tokenName}\` (HTTP ${status}): it must be ${whose}, and not expired`;
      return new OpenWebUIError("bad-token", message);
    }
    // A browser shows a redirect as status 0.
    const what = status < 400 ? "with a redirect: give its final address" : `HTTP ${status}`;
    return new OpenWebUIError("bad-reply", `${server} answered ${what}`);
  }
}
