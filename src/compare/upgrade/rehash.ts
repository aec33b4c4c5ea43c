// Finds the entries that are unchanged although an older scanner gave them another hash.
//
// Every baseline format stores the names of the hashed fields, so the old hash can be recomputed from the current raw
// values. For example, an older scanner hashed `command` and `_comment`, and the current one ignores `_comment`. If
// hashing both fields again yields the stored hash, the hook has not been edited.

import { sha256 } from "../../machine/sha256.ts";
import { memo } from "../../memo.ts";
import type { Entry, HookRef, ScannedEntry, StoredEntry } from "../../model/entry.ts";
import type { ScannedScope, StoredScope } from "../../model/snapshot.ts";
import { toCanonicalText } from "../../parsers/common/canonical.ts";
import type { Finding } from "../../readers/api/finding.ts";
import { toSafeText } from "../../redact/safe.ts";
import { isWeakened } from "../../scan/entries/blocking.ts";
import { isFromOlderScanner } from "../../scan/entries/scanner-version.ts";
import { computeEntryId } from "../../scan/entries/to-entry.ts";

export interface RehashResult {
  /** Maps each old entry that is proved unchanged to its scanned counterpart. */
  unchanged: Map<StoredEntry, ScannedEntry>;
  /** Scanned entries whose old fields are unchanged, but that now hash another field or have a weakening switch. */
  withNewFields: Set<ScannedEntry>;
}

function toEventKey({ source, event }: { source: string; event: string }): string {
  return JSON.stringify([source, event]);
}

/** Returns the id and hash, joined, that the finding would have if only the named fields were hashed. */
function computeIdentityWithFields(finding: Finding, names: readonly string[]): string {
  const { file, fields, rawFields = fields, rawEvent: event = finding.event, rawName: name = finding.name } = finding;
  const hash = sha256(toCanonicalText(rawFields.without((name) => !names.includes(toSafeText(name)))));
  return computeEntryId(file.context.scope.id, file.source, { ...finding, event, name }, hash) + hash;
}

export function findRehashed(
  pairs: readonly { old: StoredScope; now: ScannedScope }[],
  findings: ReadonlyMap<Entry, Finding>,
): RehashResult {
  const result: RehashResult = { unchanged: new Map(), withNewFields: new Set() };
  for (const { old: before, now: after } of pairs) {
    const [oldIds, newIds] = [before, after].map(({ entries }) => new Set(entries.map(({ id }) => id)));
    const oldByIdentity = new Map<string, StoredEntry[]>();
    const fieldNamesByEvent = new Map<string, Map<string, readonly string[]>>();
    for (const old of before.entries) {
      if (!isFromOlderScanner(old) || newIds?.has(old.id) || old.type === "script") continue;
      memo(oldByIdentity, old.id + old.hash, () => []).push(old);
      memo(fieldNamesByEvent, toEventKey(old), () => new Map()).set(old.fields.names.join("\0"), old.fields.names);
    }
    for (const now of oldByIdentity.size > 0 ? after.entries : []) {
      const finding = findings.get(now);
      if (!finding || oldIds?.has(now.id)) continue;
      for (const names of fieldNamesByEvent
        .get(toEventKey({ ...now, event: finding.rawEvent ?? now.event }))
        ?.values() ?? []) {
        const old = oldByIdentity.get(computeIdentityWithFields(finding, names))?.pop();
        if (!old) continue;
        const hasSameFields = now.fields.names.every((name) => old.fields.names.includes(name));
        if (hasSameFields && !isWeakened(old, now)) result.unchanged.set(old, now);
        else result.withNewFields.add(now);
        break;
      }
    }
  }
  return result;
}

/** Returns a function that gives an old entry its current id and hash, and updates the ids in its `reachedBy`. */
export function createIdUpdater(unchanged: RehashResult["unchanged"]): (old: StoredEntry) => StoredEntry {
  const ids = new Map([...unchanged].map(([old, now]) => [old.id, now.id]));
  const lists = new Map<readonly HookRef[], HookRef[]>();
  const updateHookIds = (hooks: readonly HookRef[]): HookRef[] =>
    memo(lists, hooks, () => hooks.map((hook) => ({ ...hook, id: ids.get(hook.id) ?? hook.id })));
  return (old) => {
    const now = unchanged.get(old);
    if (now) return { ...old, id: now.id, event: now.event, hash: now.hash, fields: now.fields };
    return old.reachedBy && ids.size > 0 ? { ...old, reachedBy: updateHookIds(old.reachedBy) } : old;
  };
}
