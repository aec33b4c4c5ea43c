// Parses JSON as Antigravity does: known keys match in any letter case, and the last duplicate wins.
import { Table, type Value } from "../../parsers/common/value.ts";
import type { Format, Interpretation } from "../api/tool.ts";
import { JSON_FILE } from "../shared/formats/formats.ts";

const KNOWN_KEYS = [
  ...["SessionStart", "PreToolUse", "PostToolUse", "PreInvocation", "PostInvocation", "Stop"],
  ...["enabled", "hooks", "matcher", "type", "command", "prompt", "timeout"],
  ...["mcpServers", "args", "env", "cwd", "serverUrl", "url", "headers", "disabled"],
  ...["builtin", "sidecars", "entries", "inherits", "path", "statusLine", "title", "toolPermission"],
];
const KEYS_BY_UPPERCASE = new Map(KNOWN_KEYS.map((key) => [key.toUpperCase(), key]));

/** Normalizes the case of known keys. If two keys collide, the original is returned too, so neither hides the other. */
function interpretKeyCase(original: Interpretation): Interpretation[] {
  let hasCollision = false;
  const normalizeKeys = (value: Value): Value => {
    if (!(value instanceof Table)) return Array.isArray(value) ? value.map(normalizeKeys) : value;
    const table = Table.at(value.offset);
    for (const [rawKey, inner] of [...value].sort(([a], [b]) => value.getKeyOffset(a) - value.getKeyOffset(b))) {
      // Lowercasing first makes the Kelvin sign (U+212A) match `k`, as it does in Antigravity.
      const key = KEYS_BY_UPPERCASE.get(rawKey.toLowerCase().toUpperCase()) ?? rawKey;
      hasCollision ||= table.has(key);
      table.put(key, key === "env" || key === "headers" ? inner : normalizeKeys(inner), value.getKeyOffset(rawKey));
    }
    return table;
  };
  const normalized = { ...original, value: original.value && normalizeKeys(original.value) };
  return hasCollision ? [normalized, original] : [normalized];
}

export const CASE_INSENSITIVE_JSON: Format = { read: (bytes) => JSON_FILE.read(bytes).flatMap(interpretKeyCase) };
