// Antigravity's JSON. Its parser matches the keys that it knows in any letter case, and the last of them wins.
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

/** Where two spellings of a key meet, the file is also given as it is written, so that neither hides the other. */
function readingsOf(reading: Reading): Reading[] {
  let haveMet = false;
  const respelled = (value: Value): Value => {
    if (!(value instanceof Table)) return Array.isArray(value) ? value.map(respelled) : value;
    const table = Table.at(value.offset);
    for (const [written, inner] of [...value].sort(([a], [b]) => value.offsetOf(a) - value.offsetOf(b))) {
      // By way of small letters, since the Kelvin sign is a `k` too.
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
