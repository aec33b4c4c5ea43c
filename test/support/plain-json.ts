// Makes the parsers' results comparable with object literals.

/** Converts a parsed value recursively: Maps become objects, and bigints become numbers. */
export function plain(value) {
  if (value instanceof Map) return Object.fromEntries([...value].map(([key, inner]) => [key, plain(inner)]));
  return Array.isArray(value) ? value.map(plain) : typeof value === "bigint" ? Number(value) : value;
}
