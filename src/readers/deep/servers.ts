// MCP servers, and the LSP servers and monitors of plugins: named programs that start with the tool.
import { type Found, isEmpty, lookUp, Table } from "../../formats/value.ts";
import { addHandler, addUnknown, membersOf } from "../handler.ts";
import type { SettingsFile } from "../reader.ts";

/** Tools write these defaults back into their files, which changes nothing. */
function isDefault(server: Table, key: string): boolean {
  const value = server.get(key);
  return isEmpty(value) || (key === "type" && value === "stdio") || (key === "enabled" && value === true);
}

export function addServers(file: SettingsFile, found: Found | undefined, event = "mcpServer", matcher?: string): void {
  for (const [name, { value, offset }] of membersOf(file, { when: "start", event }, found)) {
    const heading = { when: "start", event, name, matcher, type: event.replace("Server", "") } as const;
    if (!(value instanceof Table)) addUnknown(file, heading, { value, offset });
    else {
      const server = value.without((key) => isDefault(value, key));
      // A server's program is started without a shell, whether or not it has arguments.
      addHandler(file, heading, server.has("command") && !server.has("args") ? server.set("args", []) : server);
    }
  }
}

/** A reader of the servers under a dotted key. */
export function serversAt(key: string): (file: SettingsFile) => void {
  return (file) => addServers(file, lookUp(file.root, key.split(".")));
}

/** The table under `key` or, in a file that is written without that wrapper, the file itself. */
export function wrappedOrBare(file: SettingsFile, key: string): Found {
  return lookUp(file.root, [key]) ?? { value: file.root.without((name) => name === "$schema"), offset: 0 };
}
