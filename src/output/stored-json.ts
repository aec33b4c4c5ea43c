// Prepares stored JSON, such as latest.json or the journal, for the `report` command to print.

import { memo } from "../memo.ts";
import { escapeHidden, redactedAgain } from "../redact/safe.ts";

/** The keys whose values are paths or names. These are redacted as paths, in which a random-looking name is kept. */
const PATHS = new Set([
  "source",
  "scope",
  "scopes",
  "pending",
  "gone",
  "unsearched",
  "hostname",
  "acceptedIn",
  "error",
  "version",
  "sets",
  "files",
  "added",
  "changed",
  "removed",
]);

/**
 * Formats JSON that was read from a stored file. Every string is redacted again with the current rules, and invisible
 * characters are escaped, because the file may be from an older release or may have been edited.
 */
export function formatStoredJson(value: unknown, indent = 2): string {
  const texts = new Map<string, string>();
  const redacted = (key: string, inner: unknown): unknown => {
    if (Array.isArray(inner) && PATHS.has(key)) return inner.map((path) => redacted(key, path));
    if (typeof inner !== "string") return inner;
    return PATHS.has(key) ? redactedAgain(inner, "path") : memo(texts, inner, () => redactedAgain(inner));
  };
  const unit = (half: string): string => `\\u${half.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const json = JSON.stringify(value, redacted, indent);
  return `${escapeHidden(json, (char) => (char === "\n" ? char : char.split("").map(unit).join("")))}\n`;
}
