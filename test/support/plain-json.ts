// Makes the parsers' results comparable with object literals.

/** Converts a parsed value recursively: Maps become objects, and bigints become numbers. */
export function toPlainJson(value) {
  if (value instanceof Map) return Object.fromEntries([...value].map(([key, inner]) => [key, toPlainJson(inner)]));
  return Array.isArray(value) ? value.map(toPlainJson) : typeof value === "bigint" ? Number(value) : value;
}
