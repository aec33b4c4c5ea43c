// Reads format 1 of baseline.json, which is never written. Fields that it lacks get the values that its release implied.

import { memo } from "../memo.ts";
import type { Baseline } from "../model/baseline.ts";
import { DIGEST_LENGTH, type HookRef } from "../model/entry.ts";
import { decodings } from "../parsers/decode.ts";
import { parseJsonc } from "../parsers/jsonc/parser.ts";
import { redactedAgain, safe } from "../redact/safe.ts";
import type { Stored } from "./shapes.ts";
import { hex, list, newTexts, object, readAcceptance, readEntry, readReacher, readScopes, readVia } from "./stored.ts";

export function readFormat1({ scopes }: Stored): Baseline {
  const texts = newTexts();
  const read = readScopes(scopes, (_stored, all, scope) => {
    // Format 1 does not record which entries a gap hid. If the scope has a gap, any entry may have been hidden.
    const held = all.some(({ type }) => type === "unreadable") || undefined;
    // Format 1 repeats a hook for every script that the hook reaches. Share one object for each hook.
    const hooks = new Map<unknown, HookRef>();
    const readHook = (hook: unknown): HookRef =>
      memo(hooks, object(hook, "reachedBy").id, () => readReacher(hook, texts));
    const entries = all.map((stored) => {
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
  return { scopes: read, repositories: [], roots: [] };
}

/** Matches a JSON string and, if the string is a key, the colon after it. */
const STRING = /("(?:[^"\\\n]|\\.)*")(\s*:)?/g;

/**
 * Applies the current redaction rules to the strings in a format 1 file, for a backup copy. Everything else is kept, so
 * the earlier release can still use the copy. This works on damaged JSON too. Other formats are returned unchanged.
 */
export function redactFormat1(bytes: Buffer): Buffer {
  const [text] = decodings(bytes);
  if (!/"version":\s*1\b/.test(text)) return bytes;
  let name = "";
  const redacted = text.replace(STRING, (all, quoted: string, colon?: string) => {
    if (colon) name = quoted.slice(1, -1);
    if (colon || name === "id" || name === "hash") return all;
    const { value } = parseJsonc(quoted);
    if (typeof value !== "string") return all;
    const shown = redactedAgain(value, name === "source" || name === "via" ? "path" : undefined);
    return shown === value ? all : JSON.stringify(shown);
  });
  return redacted === text ? bytes : Buffer.from(redacted);
}
