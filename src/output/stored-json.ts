// Prepares stored JSON, such as latest.json or the journal, for the `report` command to print.

import { memo } from "../memo.ts";
import { escapeInvisible, redactAgain } from "../redact/safe.ts";

/** The keys whose values are paths or names. These are redacted as paths, in which a random-looking name is kept. */
const PATH_KEYS = new Set([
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
  "host",
  "path",
  "file",
]);

/**
 * Formats JSON that was read from a stored file. Every string is redacted again with the current rules, and invisible
 * characters are escaped, because the file may be from an older release or may have been edited.
 */
export function formatStoredJson(value: unknown, indent = 2): string {
  const redactedTexts = new Map<string, string>();
  const redactValue = (key: string, item: unknown): unknown => {
    if (Array.isArray(item) && PATH_KEYS.has(key)) return item.map((path) => redactValue(key, path));
    if (typeof item !== "string") return item;
    return PATH_KEYS.has(key) ? redactAgain(item, "path") : memo(redactedTexts, item, () => redactAgain(item));
  };
  const toUnicodeEscape = (codeUnit: string): string => `\\u${codeUnit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const json = JSON.stringify(value, redactValue, indent);
  return `${escapeInvisible(json, (char) => (char === "\n" ? char : char.split("").map(toUnicodeEscape).join("")))}\n`;
}
