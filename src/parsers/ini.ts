// Parses `key = value` files as npm parses .npmrc. Section headers are ignored, so a key under one counts too.

import { MAX_TABLES, type Parsed, Table, TOO_MANY_VALUES } from "./common/value.ts";
import { parseJsonc } from "./jsonc/parser.ts";

/** Maps each key to all its values. A lone CR also ends a line. */
export function parseIni(text: string): Parsed {
  const table = new Table();
  let count = 0;
  for (const { 0: line, index: offset } of text.matchAll(/[^\r\n]+/g)) {
    const sign = line.indexOf("=");
    const key = sign === -1 ? "" : decodeField(line.slice(0, sign)).replace(/\[\]$/, "");
    if (key === "") continue;
    if (++count > MAX_TABLES) return { value: table, problems: [{ cause: TOO_MANY_VALUES, offset, fatal: true }] };
    table.append(key, decodeField(line.slice(sign + 1)), offset);
  }
  return { value: table, problems: [] };
}

/** Decodes a key or a value. It is a JSON string, perhaps inside single quotes, or plain text up to a comment. */
function decodeField(raw: string): string {
  const text = raw.trim();
  const quote = text.charAt(0);
  if (!["'", '"'].includes(quote) || !text.endsWith(quote))
    return text.replace(/\\([\\;#])|[;#].*/gs, (_, escaped = "") => escaped).trim();
  const json = quote === "'" ? text.slice(1, -1) : text;
  const { value, problems } = parseJsonc(json);
  return typeof value === "string" && problems.length === 0 ? value : json;
}
