// Reads format 1 of baseline.json, which is never written. Missing fields get the values that its release implied.

import { memo } from "../memo.ts";
import type { Baseline } from "../model/baseline.ts";
import { DIGEST_LENGTH, type HookRef } from "../model/entry.ts";
import { decodings } from "../parsers/common/decode.ts";
import { parseJsonc } from "../parsers/jsonc/parser.ts";
import { redactedAgain, safe } from "../redact/safe.ts";
import { hex, list, newTexts, object, readAcceptance, readEntry, readHookRef, readScopes, readVia } from "./decode.ts";
import type { JsonObject } from "./json-object.ts";

export function readFormat1({ scopes }: JsonObject): Baseline {
  const texts = newTexts();
  const decodedScopes = readScopes(scopes, (_stored, storedEntries, scope) => {
    // Format 1 does not record which entries a gap hid. If the scope has a gap, any entry may have been hidden.
    const held = storedEntries.some(({ type }) => type === "unreadable") || undefined;
    // Format 1 repeats a hook for every script that the hook reaches. Share one object for each hook.
    const hooks = new Map<unknown, HookRef>();
    const readHook = (hook: unknown): HookRef =>
      memo(hooks, object(hook, "reachedBy").id, () => readHookRef(hook, texts));
    const entries = storedEntries.map((stored) => {
      const { tool, via = [], reachedBy, accepted } = stored;
      const pairs = list(stored.fields, "an entry's fields").map((pair) => list(pair, "a field"));
      return readEntry(stored, texts, {
        scope,
        noun: tool === "vscode-tasks" ? safe("task") : undefined,
        via: readVia(via, texts),
        reachedBy: reachedBy === undefined ? undefined : list(reachedBy, "reachedBy").map(readHook),
        fields: {
          names: pairs.map(([name]) => texts.label(name, "a field")),
          digests: pairs.map(([, digest]) => hex(digest, "a field", DIGEST_LENGTH)).join(""),
        },
        accepted: accepted === undefined ? undefined : readAcceptance(accepted, texts),
        scanner: 1,
        held,
      });
    });
    return { scanner: 1, entries };
  });
  return { scopes: decodedScopes, repositories: [], roots: [] };
}

/** Matches a JSON string and, if the string is a key, the colon after it. */
const JSON_STRING = /("(?:[^"\\\n]|\\.)*")(\s*:)?/g;

/**
 * Applies the current redaction rules to the strings in a format 1 file, for a backup copy. Everything else is kept, so
 * the earlier release can still use the copy. This works on damaged JSON too. Other formats are returned unchanged.
 */
export function redactFormat1(bytes: Buffer): Buffer {
  const [text] = decodings(bytes);
  if (!/"version":\s*1\b/.test(text)) return bytes;
  let key = "";
  const redacted = text.replace(JSON_STRING, (storedEntries, quoted: string, colon?: string) => {
    if (colon) key = quoted.slice(1, -1);
    if (colon || key === "id" || key === "hash") return storedEntries;
    const { value } = parseJsonc(quoted);
    if (typeof value !== "string") return storedEntries;
    const redactedValue = redactedAgain(value, key === "source" || key === "via" ? "path" : undefined);
    return redactedValue === value ? storedEntries : JSON.stringify(redactedValue);
  });
  return redacted === text ? bytes : Buffer.from(redacted);
}
