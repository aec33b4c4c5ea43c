// Validates and decodes the parts that all baseline formats share. The file may have been tampered with, or redacted by
// an older release, so the type of every value is checked and every text is redacted again. In this file, `what`
// describes a value for the error message, as in "an entry's id".

import { memo } from "../memo.ts";
import { type Acceptance, type HookRef, ID_LENGTH, type StoredEntry, WHENS } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import type { Coverage, StoredScope } from "../model/snapshot.ts";
import type { TextKind } from "../redact/redact.ts";
import { MAX_SAFE_PATH_LENGTH, storedToSafeText, TRUNCATION_MARK, toSafePath } from "../redact/safe.ts";
import { parseScopeId } from "../scan/scopes.ts";
import { isJsonObject, type JsonObject } from "./json-object.ts";

export const MAX_NOTE_LENGTH = 1000;

/** Stored data has the wrong shape. The message names the wrong part but never quotes it, as it may hold a secret. */
export class MalformedDataError extends Error {}

export function throwMalformed(what: string): never {
  throw new MalformedDataError(`${what} is missing or has the wrong shape`);
}

export function expectObject(value: unknown, what: string): JsonObject {
  return isJsonObject(value) ? value : throwMalformed(what);
}

export function expectArray(value: unknown, what: string): unknown[] {
  return Array.isArray(value) ? value : throwMalformed(what);
}

export function expectBoolean(value: unknown, what: string): boolean {
  return typeof value === "boolean" ? value : throwMalformed(what);
}

export function expectHex(value: unknown, what: string, length: number): string {
  return typeof value === "string" && value.length === length && !/[^0-9a-f]/.test(value)
    ? value
    : throwMalformed(what);
}

/** Functions that decode a stored string as `Safe` text. They cache their results, since most strings occur often. */
export type TextDecoders = Record<"label" | "path" | "note", (value: unknown, what: string) => Safe>;

export function createTextDecoders(): TextDecoders {
  const createDecoder = (length?: number, kind?: TextKind) => {
    const decoded = new Map<unknown, Safe>();
    return (value: unknown, what: string): Safe =>
      decoded.get(value) ??
      memo(decoded, value, () =>
        typeof value === "string" ? storedToSafeText(value, length, kind) : throwMalformed(what),
      );
  };
  return {
    label: createDecoder(),
    path: createDecoder(MAX_SAFE_PATH_LENGTH, "path"),
    note: createDecoder(MAX_NOTE_LENGTH),
  };
}

export function readHookRef(value: unknown, { label, path }: TextDecoders): HookRef {
  const { id, event, source } = expectObject(value, "reachedBy");
  return {
    id: expectHex(id, "reachedBy", ID_LENGTH),
    event: label(event, "reachedBy"),
    source: path(source, "reachedBy"),
  };
}

export function readVia(value: unknown, { path }: TextDecoders): Safe[] {
  return expectArray(value, "via").map((source) => path(source, "via"));
}

export function readAcceptance(value: unknown, texts: TextDecoders): Acceptance {
  const { at, by, note } = expectObject(value, "accepted");
  return {
    at: texts.label(at, "accepted"),
    by: texts.label(by, "accepted"),
    note: note === undefined ? note : texts.note(note, "a note"),
  };
}

/** Decodes an entry. The caller decodes `formatFields`, which each format stores in its own way. */
export function readEntry(
  stored: JsonObject,
  texts: TextDecoders,
  formatFields: Pick<
    StoredEntry,
    "scope" | "key" | "noun" | "via" | "reachedBy" | "scannerVersion" | "isHiddenByGap" | "fields" | "accepted"
  >,
): StoredEntry {
  const { label, path } = texts;
  const line = typeof stored.line === "string" ? storedToSafeText(stored.line) : throwMalformed("an entry's line");
  const [firstVia] = formatFields.via;
  return {
    id: expectHex(stored.id, "an entry's id", ID_LENGTH),
    key: formatFields.key,
    scope: formatFields.scope,
    tool: label(stored.tool, "an entry's tool"),
    source: path(stored.source, "an entry's source"),
    when: WHENS.find((when) => when === stored.when) ?? throwMalformed("an entry's `when`"),
    event: label(stored.event, "an entry's event"),
    matcher: stored.matcher === null ? null : label(stored.matcher, "an entry's matcher"),
    name: stored.name === null ? null : label(stored.name, "an entry's name"),
    noun: formatFields.noun,
    type: label(stored.type, "an entry's type"),
    hash: expectHex(stored.hash, "an entry's hash", 64),
    line,
    // These two fields are not stored. They are derived from the end of the line and from the first item of `via`.
    isLineTruncated: line.endsWith(TRUNCATION_MARK),
    nearbyFolder: !formatFields.reachedBy && firstVia?.endsWith("/") ? firstVia : undefined,
    deep: expectBoolean(stored.deep, "an entry's `deep`"),
    fields: formatFields.fields,
    via: formatFields.via,
    reachedBy: formatFields.reachedBy,
    notes:
      stored.notes === undefined ? undefined : expectArray(stored.notes, "notes").map((note) => label(note, "notes")),
    scannerVersion: formatFields.scannerVersion,
    accepted: formatFields.accepted,
    isHiddenByGap: formatFields.isHiddenByGap,
  };
}

/** Decodes a list of scopes, and refuses duplicate ids. `readScope` decodes the parts that differ between formats. */
export function readScopes(
  value: unknown,
  readScope: (
    stored: JsonObject,
    entries: JsonObject[],
    scope: Safe,
  ) => Pick<Coverage, "scannerVersion" | "userGapIds" | "skip" | "usesBranchBaselines"> & { entries: StoredEntry[] },
): StoredScope[] {
  const ids = new Set<string>();
  return expectArray(value, "the list of scopes").map((item): StoredScope => {
    const stored = expectObject(item, "a scope");
    const { id } = stored;
    const scope =
      (typeof id === "string" && !ids.has(id) ? parseScopeId(id) : undefined) ?? throwMalformed("a scope's id");
    ids.add(scope.id);
    const storedEntries = expectArray(stored.entries, "a scope's entries").map((entry) =>
      expectObject(entry, "an entry"),
    );
    const { entries, ...coverage } = readScope(stored, storedEntries, toSafePath(scope.id));
    return { scope, entries, coverage: { deep: expectBoolean(stored.deep, "a scope's `deep`"), ...coverage } };
  });
}
