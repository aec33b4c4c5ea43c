import { Table, type Value } from "./value.ts";

/** As `JSON.stringify` gives it, which is slow to start for the many short texts that need no escape. */
export function quoted(text: string | null): string {
  return text === null || /[^ !#-[\]-~]/.test(text) ? JSON.stringify(text) : `"${text}"`;
}

/**
 * JSON with sorted keys and no spaces: equal values give equal text, and different values never do.
 * Stored hashes are made from this text, so changing it needs new rules.
 */
export function canonical(value: Value): string {
  if (typeof value === "string") return quoted(value);
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (!(value instanceof Table)) return `<${value.text}>`;
  let pairs = "";
  for (const key of [...value.keys()].sort())
    pairs += `${pairs && ","}${quoted(key)}:${canonical(value.get(key) ?? null)}`;
  return `{${pairs}}`;
}
