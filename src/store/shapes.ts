// The type of, and the test for, a parsed JSON object whose fields have not been validated yet.

export type Stored = Record<string, unknown>;

export function isObject(value: unknown): value is Stored {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
