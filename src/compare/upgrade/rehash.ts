// Finds the entries that are as they were accepted, though an older scanner gave them another hash. Every format stores
// the names of the hashed fields, so the old hash can be made again from today's raw values.

import { sha256 } from "../../machine/sha256.ts";
import { memo } from "../../memo.ts";
import type { Entry, HookRef, StoredEntry } from "../../model/entry.ts";
import type { ScannedScope, StoredScope } from "../../model/snapshot.ts";
import { canonical } from "../../parsers/canonical.ts";
import type { Finding } from "../../readers/api/finding.ts";
import { safe } from "../../redact/safe.ts";
import { isWeakened } from "../../scan/entries/blocking.ts";
import { isOlder } from "../../scan/entries/scanner-version.ts";
import { idOf } from "../../scan/entries/to-entry.ts";

export interface Rehashed {
  /** Today's form of each old entry that is proved unchanged. */
  same: Map<Entry, Entry>;
  /** Today's entries whose old fields are unchanged, and that have a further hashed field or a switch that weakens them. */
  hashedFurther: Set<Entry>;
}

function placeOf({ source, event }: Entry): string {
  return JSON.stringify([source, event]);
}

/** The id and hash that a finding has when only the named fields are hashed. */
function identityUnder(finding: Finding, names: readonly string[]): string {
  const { file, fields, rawFields = fields } = finding;
  const hash = sha256(canonical(rawFields.without((name) => !names.includes(safe(name)))));
  return idOf(file.context.scope.id, file.source, finding, hash) + hash;
}

export function findRehashed(
  pairs: readonly { old: StoredScope; now: ScannedScope }[],
  findings: ReadonlyMap<Entry, Finding>,
): Rehashed {
  const found: Rehashed = { same: new Map(), hashedFurther: new Set() };
  for (const { old: before, now: after } of pairs) {
    const [oldIds, newIds] = [before, after].map(({ entries }) => new Set(entries.map(({ id }) => id)));
    const waiting = new Map<string, Entry[]>();
    const namesByPlace = new Map<string, Map<string, readonly string[]>>();
    for (const old of before.entries) {
      if (!isOlder(old) || newIds?.has(old.id) || old.type === "script") continue;
      memo(waiting, old.id + old.hash, () => []).push(old);
      memo(namesByPlace, placeOf(old), () => new Map()).set(old.fields.names.join("\0"), old.fields.names);
    }
    for (const now of waiting.size > 0 ? after.entries : []) {
      const finding = findings.get(now);
      if (!finding || oldIds?.has(now.id)) continue;
      for (const names of namesByPlace.get(placeOf(now))?.values() ?? []) {
        const old = waiting.get(identityUnder(finding, names))?.pop();
        if (!old) continue;
        const hasSameFields = now.fields.names.every((name) => old.fields.names.includes(name));
        if (hasSameFields && !isWeakened(old, now)) found.same.set(old, now);
        else found.hashedFurther.add(now);
        break;
      }
    }
  }
  return found;
}

/** Gives a function that puts today's identity in place of the old one, in an entry and among the hooks that reach it. */
export function renameHooks(same: Rehashed["same"]): (old: StoredEntry) => Entry {
  const ids = new Map([...same].map(([old, now]) => [old.id, now.id]));
  const lists = new Map<readonly HookRef[], HookRef[]>();
  const renameAll = (hooks: readonly HookRef[]): HookRef[] =>
    memo(lists, hooks, () => hooks.map((hook) => ({ ...hook, id: ids.get(hook.id) ?? hook.id })));
  return (old) => {
    const now = same.get(old);
    if (now) return { ...old, id: now.id, hash: now.hash, fields: now.fields };
    return old.reachedBy && ids.size > 0 ? { ...old, reachedBy: renameAll(old.reachedBy) } : old;
  };
}
