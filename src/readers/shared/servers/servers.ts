// MCP and LSP servers: named programs that start with the tool.

import { type Found, isEmpty, lookUp, stringsOf, Table } from "../../../parsers/value.ts";
import type { SettingsFile } from "../../api/read-context.ts";
import type { Results } from "../../api/results.ts";
import { withEnvFiles } from "../env/env-file.ts";
import { handler, readMembers, unknownShape } from "../hooks/handler.ts";
import { isComment } from "../values/ignored-fields.ts";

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
  const keys = [...(file.context.tool.serverKeys ?? []), "command", "args", "headersHelper", "http_headers_helper"];
  return readMembers(file, { when: "start", event }, found, (name, { value, offset }) => {
    const heading = { when: "start", event, name, matcher, keys, type: event.replace("Server", "") } as const;
    if (isComment(file, name, value)) return [];
    if (!(value instanceof Table)) return unknownShape(file, heading, { value, offset });
    const server = value.without((key) => isDefault(value, key));
    // A server's program is started without a shell, whether or not it has arguments.
    if (server.has("command") && !server.has("args")) server.set("args", []);
    return withEnvFiles(handler(file, heading, server), stringsOf(server.get("envFile")));
  });
}

/** For a tool that spells its servers in a way of its own: each as `respell` gives it, and none for which it gives nothing. */
export function readRespelled(
  file: SettingsFile,
  found: Found | undefined,
  respell: (server: Table) => Table | undefined,
  event?: string,
): Results {
  if (!(found?.value instanceof Table)) return readServers(file, found, event);
  const servers = found.value.copy();
  for (const [name, written] of found.value) {
    const server = written instanceof Table ? respell(written) : written;
    if (server === undefined) servers.delete(name);
    else servers.set(name, server);
  }
  return readServers(file, { ...found, value: servers }, event);
}

/** A reader of the servers under a dotted key. */
export function serversAt(key: string, event?: string): (file: SettingsFile) => Results {
  return (file) => readServers(file, lookUp(file.root, key.split(".")), event);
}

/** The table under `key` or, in a file that is written without that wrapper, the file itself. */
export function wrappedOrBare(file: SettingsFile, key: string): Found {
  return lookUp(file.root, [key]) ?? { value: file.root.without((name) => name === "$schema"), offset: 0 };
}
