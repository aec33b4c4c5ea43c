// Reads format 1 of baseline.json, which is never written. Missing fields get the values that its release implied.

import { memo } from "../memo.ts";
import type { Baseline } from "../model/baseline.ts";
import { DIGEST_LENGTH, type HookRef } from "../model/entry.ts";
import { decodeAllWays } from "../parsers/common/decode.ts";
import { parseJsonc } from "../parsers/jsonc/parser.ts";
import { redactAgain, toSafeText } from "../redact/safe.ts";
import {
  createTextDecoders,
  expectArray,
  expectHex,
  expectObject,
  readAcceptance,
  readEntry,
  readHookRef,
  readScopes,
  readVia,
} from "./decode.ts";
import type { JsonObject } from "./json-object.ts";

export function readFormat1({ scopes }: JsonObject): Baseline {
  const texts = createTextDecoders();
  const decodedScopes = readScopes(scopes, (_stored, storedEntries, scope) => {
    // Format 1 does not record which entries a gap hid. If the scope has a gap, any entry may have been hidden.
    const isHiddenByGap = storedEntries.some(({ type }) => type === "unreadable") || undefined;
    // Format 1 repeats a hook for every script that the hook reaches. Share one object for each hook.
    const hooks = new Map<unknown, HookRef>();
    const readHook = (hook: unknown): HookRef =>
      memo(hooks, expectObject(hook, "reachedBy").id, () => readHookRef(hook, texts));
    const entries = storedEntries.map((stored) => {
      const { tool, via = [], reachedBy, accepted } = stored;
      const pairs = expectArray(stored.fields, "an entry's fields").map((pair) => expectArray(pair, "a field"));
      return readEntry(stored, texts, {
        scope,
        noun: tool === "vscode-tasks" ? toSafeText("task") : undefined,
        via: readVia(via, texts),
        reachedBy: reachedBy === undefined ? undefined : expectArray(reachedBy, "reachedBy").map(readHook),
        fields: {
          names: pairs.map(([name]) => texts.label(name, "a field")),
          digests: pairs.map(([, digest]) => expectHex(digest, "a field", DIGEST_LENGTH)).join(""),
        },
        accepted: accepted === undefined ? undefined : readAcceptance(accepted, texts),
        scannerVersion: 1,
        isHiddenByGap,
      });
    });
    return { scannerVersion: 1, entries };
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
  const [text] = decodeAllWays(bytes);
  if (!/"version":\s*1\b/.test(text)) return bytes;
  let key = "";
  const redacted = text.replace(JSON_STRING, (match, quoted: string, colon?: string) => {
    if (colon) key = quoted.slice(1, -1);
    if (colon || key === "id" || key === "hash") return match;
    const { value } = parseJsonc(quoted);
    if (typeof value !== "string") return match;
    const redactedValue = redactAgain(value, key === "source" || key === "via" ? "path" : undefined);
    return redactedValue === value ? match : JSON.stringify(redactedValue);
  });
  return redacted === text ? bytes : Buffer.from(redacted);
}
