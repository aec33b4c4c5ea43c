import { Table, type Value } from "./value.ts";

/**
 * JSON with sorted keys and no spaces: equal values give equal text, and different values never do.
 * Stored hashes are made from this text, so changing it needs a new baseline version.
 */
export function canonical(value: Value): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (!(value instanceof Table)) return `<${value.text}>`;
  let pairs = "";
  for (const key of [...value.keys()].sort())
    pairs += `${pairs && ","}${JSON.stringify(key)}:${canonical(value.get(key) ?? null)}`;
  return `{${pairs}}`;
}
