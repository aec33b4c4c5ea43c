// Serializes a parsed value to canonical text, which is what gets hashed and compared.
import { Table, type Value } from "./value.ts";

/** Returns the same text as `JSON.stringify`, but faster for the many short strings that need no escaping. */
export function quoteJson(text: string | null): string {
  return text === null || /[^ !#-[\]-~]/.test(text) ? JSON.stringify(text) : `"${text}"`;
}

/**
 * Returns JSON-like text with sorted keys and no spaces, so that formatting and key order do not affect it.
 * Stored hashes are computed from this text, so changing the format requires raising `SCANNER_VERSION`.
 */
export function toCanonicalText(value: Value): string {
  if (typeof value === "string") return quoteJson(value);
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map(toCanonicalText).join(",")}]`;
  if (!(value instanceof Table)) return `<${value.text}>`;
  let pairs = "";
  for (const key of [...value.keys()].sort())
    pairs += `${pairs && ","}${quoteJson(key)}:${toCanonicalText(value.get(key) ?? null)}`;
  return `{${pairs}}`;
}
