// Decides whether an entry's hash covers a value that is never shown, such as a redacted password. Anyone who sees such
// a hash with the rest of the entry could test guesses at the value.

import type { Entry, ScannedEntry } from "../../model/entry.ts";
import { Table, type Value } from "../../parsers/common/value.ts";
import type { Finding } from "../../readers/api/finding.ts";
import { NOT_SHOWN_WORDS, renderValue } from "../../readers/shared/values/render.ts";
import { REDACTED, redact } from "../../redact/redact.ts";
import { asScanned } from "./as-scanned.ts";
import { isFromOlderScanner } from "./scanner-version.ts";

/** The hashed fields whose values an entry's line shows. */
export const FIELDS_SHOWN_IN_LINE: ReadonlySet<string> = new Set(
  "command args url prompt path exec bash powershell commandWindows windows linux osx script value contents".split(" "),
);

/** Whether the text has a placeholder where a value was redacted or left out. */
export function hasPlaceholder(text: string | null | undefined): boolean {
  return typeof text === "string" && (text.includes(REDACTED) || text.includes(NOT_SHOWN_WORDS));
}

function entryHasPlaceholder(entry: Entry): boolean {
  const { line, event, matcher, name, condition, envAndHeaders } = entry;
  const { fullLine = line, facts } = asScanned(entry) ?? {};
  return (
    envAndHeaders !== undefined ||
    [fullLine, event, matcher, name, condition].some(hasPlaceholder) ||
    facts?.some(hasPlaceholder) === true
  );
}

/** Computes `hasHiddenValue` for an entry that has just been made from this finding. */
export function findingHidesValue(finding: Finding, entry: ScannedEntry): boolean {
  const { type, text, fields, holdsOnlyValues, mayBeSecret } = finding;
  if (type === "script") return holdsOnlyValues === true || mayBeSecret === true;
  if (entry.hasSubstitutedValues || entryHasPlaceholder(entry)) return true;
  const isInText = (value: Value): boolean =>
    Array.isArray(value) ? value.every(isInText) : typeof value === "string" && text.includes(value);
  return fields.hasAny((name) => {
    const value = fields.get(name) ?? null;
    if (name === "type" || isInText(value)) return false;
    const rendered = renderValue(Table.at(0).set(name, value));
    return hasPlaceholder(redact(rendered));
  });
}

/** Older scanners did not record this. In their entries, any part that the line leaves out counts as a hidden value. */
export function hasHiddenValue(entry: Entry): boolean {
  if (entry.hasHiddenValue || !isFromOlderScanner(entry) || entry.type === "script")
    return entry.hasHiddenValue === true;
  const isOutsideLine = (name: string): boolean => name !== "type" && name !== "if" && !FIELDS_SHOWN_IN_LINE.has(name);
  return entryHasPlaceholder(entry) || entry.isLineTruncated || entry.fields.names.some(isOutsideLine);
}
