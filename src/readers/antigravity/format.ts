// Parses JSON as Antigravity does: known keys match in any letter case, and the last duplicate wins.
import { Table, type Value } from "../../parsers/value.ts";
import type { Format, Reading } from "../api/tool.ts";
import { JSON_FILE } from "../shared/formats/formats.ts";

const KEYS = [
  ...["SessionStart", "PreToolUse", "PostToolUse", "PreInvocation", "PostInvocation", "Stop"],
  ...["enabled", "hooks", "matcher", "type", "command", "prompt", "timeout"],
  ...["mcpServers", "args", "env", "cwd", "serverUrl", "url", "headers", "disabled"],
  ...["builtin", "sidecars", "entries", "inherits", "path", "statusLine", "title", "toolPermission"],
];
const BY_CAPITALS = new Map(KEYS.map((key) => [key.toUpperCase(), key]));

/** Normalizes the case of known keys. If two keys collide, the original is returned too, so neither hides the other. */
function readingsOf(reading: Reading): Reading[] {
  let haveMet = false;
  const respelled = (value: Value): Value => {
    if (!(value instanceof Table)) return Array.isArray(value) ? value.map(respelled) : value;
    const table = Table.at(value.offset);
    for (const [written, inner] of [...value].sort(([a], [b]) => value.offsetOf(a) - value.offsetOf(b))) {
      // Lowercasing first makes the Kelvin sign (U+212A) match `k`, as it does in Antigravity.
      const key = BY_CAPITALS.get(written.toLowerCase().toUpperCase()) ?? written;
      haveMet ||= table.has(key);
      table.put(key, key === "env" || key === "headers" ? inner : respelled(inner), value.offsetOf(written));
    }
    return table;
  };
  const first = { ...reading, value: reading.value && respelled(reading.value) };
  return haveMet ? [first, reading] : [first];
}

export const ANY_CASE_JSON: Format = { read: (bytes) => JSON_FILE.read(bytes).flatMap(readingsOf) };
