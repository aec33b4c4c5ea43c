// Reads Cline's MCP servers. A server's connection keys are either at its top level or under `transport`.
import { toCanonicalText } from "../../parsers/common/canonical.ts";
import { isEmpty, lookUp, type Table, toList } from "../../parsers/common/value.ts";
import { mapFindings, markAsPermissions } from "../api/map-findings.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { readNormalizedServers } from "../shared/servers/servers.ts";
import { readSwitches } from "../shared/settings/key-patterns.ts";
import { renderValue } from "../shared/values/render.ts";

/** Keys that Cline updates by itself: tokens, and records of the last login and error. They are not hashed. */
const BOOKKEEPING_KEYS = ["oauth", "oauthClient", "metadata"];
const TRANSPORT_KEYS = ["type", "transportType", "command", "args", "env", "cwd", "url", "headers"];

function getTransportType(server: Table): string {
  const type = server.string("type") ?? server.string("transportType") ?? (server.has("command") ? "stdio" : "sse");
  return type === "streamableHttp" ? "http" : type;
}

/** Converts both layouts to the same table, so that no alarm is raised when Cline migrates from one to the other. */
function flattenTransport(rawServer: Table): Table {
  const transport = rawServer.table("transport");
  const server = rawServer.without(
    (key) =>
      [...BOOKKEEPING_KEYS, "autoApprove"].includes(key) ||
      (transport !== undefined && [...TRANSPORT_KEYS, "transport"].includes(key)),
  );
  for (const [key, value] of transport ?? []) if (!BOOKKEEPING_KEYS.includes(key)) server.set(key, value);
  // Older versions ignore `transport` and use the top-level keys, so those are hashed too if they differ.
  const overridden = rawServer.without((key) => {
    const value = rawServer.get(key) ?? null;
    return (
      !TRANSPORT_KEYS.includes(key) ||
      isEmpty(value) ||
      toCanonicalText(value) === toCanonicalText(server.get(key) ?? null)
    );
  });
  if (overridden.size > 0) server.set("overridden", [overridden, server.get("overridden") ?? null]);
  server.set("type", getTransportType(server)).delete("transportType");
  return server;
}

export function* readMcpSettings(file: SettingsFile): Results {
  yield* mapFindings(readNormalizedServers(file, lookUp(file.root, ["mcpServers"]), flattenTransport), (finding) => {
    const [legacyFields] = toList(finding.fields.get("overridden"));
    if (!legacyFields) return finding;
    const otherFields = finding.otherFields?.without((key) => key === "overridden");
    return { ...finding, otherFields, facts: [`older versions take ${renderValue(legacyFields)} instead`] };
  });
  yield* markAsPermissions(readSwitches(file, ["mcpServers.*.autoApprove.*"]));
}
