// Format 1, which is read and never written. What it did not store is filled in as its release would have had it.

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
    // It does not say which entries a gap hid, so beside one any of them may have been.
    const held = all.some(({ type }) => type === "unreadable") || undefined;
    // It spells a hook out for every script that it reaches.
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

/** A JSON string, and the colon after it if it is a key. */
const STRING = /("(?:[^"\\\n]|\\.)*")(\s*:)?/g;

/**
 * The file with its texts redacted by today's rules, and otherwise as it is, so that its own release can still use it.
 * It works on a damaged file too. A file in another format is given back unchanged.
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
