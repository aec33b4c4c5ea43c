// Reads servers that are written as a list, in which each server has a `name` field.
import { type LocatedValue, Table } from "../../../parsers/common/value.ts";
import type { SettingsFile } from "../../api/read-context.ts";
import type { Results } from "../../api/results.ts";
import { reportUnknownShape } from "../hooks/handler.ts";
import { readServers } from "./servers.ts";

export function readServer(file: SettingsFile, name: string, server: Table, event?: string): Results {
  const { offset } = server;
  return readServers(file, { value: Table.at(offset).set(name, server), offset }, event);
}

/** Also accepts an object of servers by name. Two list items with the same name become two entries. */
export function* readServerList(
  file: SettingsFile,
  found: LocatedValue | undefined,
  read: (file: SettingsFile, name: string, server: Table) => Results = readServer,
): Results {
  if (!found) return;
  const { value: servers, offset } = found;
  const members = servers instanceof Table ? servers : [servers].flat().map((item) => [undefined, item] as const);
  for (const [key, value] of members) {
    if (value instanceof Table) {
      const server = value.without((name) => name === "name");
      yield* read(file, key ?? value.string("name") ?? "unnamed", server);
    } else yield* reportUnknownShape(file, { when: "start", event: "mcpServer", name: key }, { value, offset });
  }
}
