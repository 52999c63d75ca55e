// Read-only MCP tools reach only the hook, as `server-tool`, and both parts may hold hyphens.
import type { PermissionRequest, Policy } from "../types.js";
import type { GuardOptions } from "./types.js";

const builtInServer = "github-mcp-server";
/** Model providers take no tool name of more than 128 characters. */
const maxServerName = 128;

/** The requests for a tool that may be an MCP tool. All of them must be approved. */
export function mcpRequests(
  toolName: string,
  policy: Policy,
  servers: GuardOptions["mcpServers"] = [],
): PermissionRequest[] {
  const reading = (serverName: string): PermissionRequest => ({ kind: "mcp", serverName, toolName });
  const names: readonly string[] = Array.isArray(servers) ? servers : Object.keys(servers);
  const known = [...names, builtInServer].flatMap((serverName) => {
    const prefix = `${serverName.replace(/[^\w-]/g, "-")}-`;
    if (!toolName.startsWith(prefix)) return [];
    return { ...reading(serverName), toolName: `${serverName}-${toolName.slice(prefix.length)}` };
  });
  if (known.length > 0) return known;

  // With the server unknown, a pattern that matches at any hyphen counts, and a deny pattern first.
  const hyphens = toolName.slice(0, maxServerName).matchAll(/(?<=.)-/g);
  const guesses = Array.from(hyphens, ({ index }) => reading(toolName.slice(0, index)));
  const decisions = guesses.map((guess) => policy.decide(guess));
  const chosen =
    guesses[decisions.findIndex(({ valve }) => valve === "PERMISSIONS_MCP_DENY_PATTERN")] ??
    guesses[decisions.findIndex(({ outcome }) => outcome === "allow")] ??
    guesses[0];
  return chosen ? [chosen] : [];
}
