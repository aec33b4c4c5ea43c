/** A parsed value as plain JSON, for comparing. */
export function plain(value) {
  if (value instanceof Map) return Object.fromEntries([...value].map(([key, inner]) => [key, plain(inner)]));
  return Array.isArray(value) ? value.map(plain) : typeof value === "bigint" ? Number(value) : value;
}
