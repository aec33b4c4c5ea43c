// MCP and LSP servers: named programs that start with the tool.
import { type Found, isEmpty, lookUp, Table } from "../../formats/value.ts";
import { unlessComment } from "./cosmetic.ts";
import { handler, readMembers, unknownShape } from "./handler.ts";
import type { Results } from "./results.ts";
import type { SettingsFile } from "./site.ts";

/** Tools write these defaults back into their files, which changes nothing. */
function isDefault(server: Table, key: string): boolean {
  const value = server.get(key);
  return isEmpty(value) || (key === "type" && value === "stdio") || (key === "enabled" && value === true);
}

export function readServers(
  file: SettingsFile,
  found: Found | undefined,
  event = "mcpServer",
  matcher?: string,
): Results {
  const keys = [...(file.site.tool.serverKeys ?? []), "command", "args", "headersHelper", "http_headers_helper"];
  return readMembers(file, { when: "start", event }, found, (name, { value, offset }) => {
    const heading = { when: "start", event, name, matcher, keys, type: event.replace("Server", "") } as const;
    if (!(value instanceof Table)) return unknownShape(unlessComment(file, name, value), heading, { value, offset });
    const server = value.without((key) => isDefault(value, key));
    // A server's program is started without a shell, whether or not it has arguments.
    return [handler(file, heading, server.has("command") && !server.has("args") ? server.set("args", []) : server)];
  });
}

/** A reader of the servers under a dotted key. */
export function serversAt(key: string, event?: string): (file: SettingsFile) => Results {
  return (file) => readServers(file, lookUp(file.root, key.split(".")), event);
}

/** The table under `key` or, in a file that is written without that wrapper, the file itself. */
export function wrappedOrBare(file: SettingsFile, key: string): Found {
  return lookUp(file.root, [key]) ?? { value: file.root.without((name) => name === "$schema"), offset: 0 };
}
