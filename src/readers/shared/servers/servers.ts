// Reads MCP and LSP servers: named programs or URLs that a tool starts or connects to at start-up.

import { isEmpty, type LocatedValue, lookUp, Table, toStringList } from "../../../parsers/common/value.ts";
import { type SettingsFile, withContext } from "../../api/read-context.ts";
import type { Results } from "../../api/results.ts";
import { readConfigVariables } from "../env/config-variables.ts";
import { addEnvFileReads } from "../env/env-file.ts";
import { createHandlerFinding, readMembers, reportUnknownShape } from "../hooks/handler.ts";
import { isComment } from "../values/ignored-fields.ts";

/** Tools write these defaults back into their files, which must not count as a change. */
function isDefault(server: Table, key: string): boolean {
  const value = server.get(key);
  return isEmpty(value) || (key === "type" && value === "stdio") || (key === "enabled" && value === true);
}

/** Reads an object of servers by name. `event` is `mcpServer` or `lspServer`. */
export function readServers(
  file: SettingsFile,
  found: LocatedValue | undefined,
  event = "mcpServer",
  matcher?: string,
): Results {
  const keys = [...(file.context.tool.serverKeys ?? []), "command", "args", "headersHelper", "http_headers_helper"];
  return readMembers(file, { when: "start", event }, found, (name, { value, offset }) => {
    const header = { when: "start", event, name, matcher, keys, type: event.replace("Server", "") } as const;
    if (isComment(file, name, value)) return [];
    if (!(value instanceof Table)) return reportUnknownShape(file, header, { value, offset });
    const server = value.without((key) => isDefault(value, key));
    // A server is always started without a shell. An `args` key, even an empty one, marks a command as such.
    if (server.has("command") && !server.has("args")) server.set("args", []);
    const cwd = server.string("cwd");
    return [
      ...addEnvFileReads(createHandlerFinding(file, header, server), toStringList(server.get("envFile"))),
      ...readConfigVariables(
        cwd ? withContext(file, { cwds: [cwd] }) : file,
        server.table("env") ?? server.table("environment"),
      ),
    ];
  });
}

/** Reads servers with tool-specific keys. `normalize` converts each to the usual keys, or returns undefined to skip. */
export function readNormalizedServers(
  file: SettingsFile,
  found: LocatedValue | undefined,
  normalize: (server: Table) => Table | undefined,
  event?: string,
): Results {
  if (!(found?.value instanceof Table)) return readServers(file, found, event);
  const servers = found.value.copy();
  for (const [name, original] of found.value) {
    const server = original instanceof Table ? normalize(original) : original;
    if (server === undefined) servers.delete(name);
    else servers.set(name, server);
  }
  return readServers(file, { ...found, value: servers }, event);
}

/** Returns a read function for the servers under a dotted key. */
export function createServerReader(key: string, event?: string): (file: SettingsFile) => Results {
  return (file) => readServers(file, lookUp(file.root, key.split(".")), event);
}

/** Returns the value under `key` or, if the file omits that wrapper, the whole file apart from `$schema`. */
export function lookUpKeyOrRoot(file: SettingsFile, key: string): LocatedValue {
  return lookUp(file.root, [key]) ?? { value: file.root.without((name) => name === "$schema"), offset: 0 };
}
