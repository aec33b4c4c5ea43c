// Pairs a scope's old entries with its new ones, to find which are unchanged, changed, added or missing.
//
// Entries with the same id and hash are unchanged. Duplicates count, so a second copy of a hook is ADDED. The entries
// that remain are paired as CHANGED within one source and event (see `EDIT_KEYS`). The rest are added or missing.
import { memo } from "../memo.ts";
import { DIGEST_LENGTH, type Entry, type ScannedEntry, type StoredEntry } from "../model/entry.ts";
import type { ScannedScope, StoredScope } from "../model/snapshot.ts";
import { getPlainKey, isWeakened } from "../scan/entries/blocking.ts";
import { compareEntries } from "../scan/entries/order.ts";
import { createEntrySkipFilter } from "../scan/skip-patterns.ts";
import { createTightenedFilter, isRule } from "./rules.ts";
import type { EntryPair, PairedScope } from "./suppressed-removals.ts";

/** Returns a string that is equal for an old and a new entry if they should be paired. */
export type PairingKey = (entry: Entry) => string;

/** The entries on each side that have no partner yet. */
type Unpaired = [oldEntries: StoredEntry[], newEntries: ScannedEntry[]];

const IDENTITY_KEY: PairingKey = ({ id, hash }) => id + hash;

/** The ways to recognise a new entry as an edit of an old one. They are tried in order, the most reliable first. */
const EDIT_KEYS: readonly PairingKey[] = [
  ({ source, event, hash }) => JSON.stringify([source, event, hash]),
  ({ source, event, matcher, name, line, condition, chunkDigests }) =>
    JSON.stringify([source, event, matcher, name, line, condition, chunkDigests?.slice(-DIGEST_LENGTH)]),
  ({ source, event, matcher, name, line, condition }) =>
    JSON.stringify([source, event, matcher, name, line, condition]),
  ({ source, event, matcher, name, line }) => JSON.stringify([source, event, matcher, name, line]),
  ({ source, event, matcher, name }) => JSON.stringify([source, event, matcher === "*" ? null : matcher, name]),
];

/** Pairs entries that have the same key, in order, and appends them to `pairs`. Returns the entries left over. */
export function pairBy(
  key: PairingKey,
  oldEntries: StoredEntry[],
  newEntries: ScannedEntry[],
  pairs: EntryPair[],
): Unpaired {
  if (oldEntries.length === 0 || newEntries.length === 0) return [oldEntries, newEntries];
  const oldByKey = new Map<string, StoredEntry[]>();
  for (const old of oldEntries.toReversed()) memo(oldByKey, key(old), () => []).push(old);
  const unpaired = newEntries.filter((now) => {
    const old = oldByKey.get(key(now))?.pop();
    if (old) pairs.push([old, now]);
    return !old;
  });
  return [[...oldByKey.values()].flat(), unpaired];
}

export function pairEntries(before: StoredScope | undefined, after: ScannedScope): PairedScope {
  const stored = before?.entries ?? [];
  const { deep, appliedSkips = [] } = after.coverage;
  const unchanged: EntryPair[] = [];
  const changed: EntryPair[] = [];
  // Fast path: both lists are sorted, so if nothing has changed this loop pairs every entry.
  for (const now of after.entries) {
    const old = stored[unchanged.length];
    if (old?.id !== now.id || old.hash !== now.hash) break;
    unchanged.push([old, now]);
  }
  let [oldEntries, newEntries] = pairBy(
    IDENTITY_KEY,
    stored.slice(unchanged.length),
    after.entries.slice(unchanged.length),
    unchanged,
  );
  const deepOnly = oldEntries.filter((old) => old.deep && !deep);
  oldEntries = oldEntries.filter((old) => !old.deep || deep).sort(compareEntries);

  [oldEntries, newEntries] = pairBlockingVariants(oldEntries, newEntries, unchanged, changed);
  const addedRestrictions = newEntries.filter(({ quietWhen }) => quietWhen === "added");
  newEntries = newEntries.filter(({ quietWhen }) => quietWhen !== "added");
  const addedRules = newEntries.filter(isRule);
  newEntries = newEntries.filter((now) => !isRule(now));
  const isTightened = createTightenedFilter(addedRestrictions);
  const removedRules = oldEntries.filter((old) => isRule(old) && !isTightened(old));
  oldEntries = oldEntries.filter((old) => !isRule(old));
  for (const editKey of EDIT_KEYS) [oldEntries, newEntries] = pairBy(editKey, oldEntries, newEntries, changed);
  [oldEntries, newEntries] = pairPackageStoreScripts(oldEntries, newEntries, unchanged, changed);
  const isSkipped = createEntrySkipFilter(appliedSkips);
  const missing = [...oldEntries, ...removedRules].filter((old) => old.quietWhen !== "removed" && !isSkipped(old));
  const added = [...newEntries, ...addedRules];
  return { before, after, unchanged, changed, added, missing, addedRestrictions, deepOnly };
}

/** Pairs hooks that differ only in their blocking switches. A hook that blocks no less than before is unchanged. */
function pairBlockingVariants(
  oldEntries: StoredEntry[],
  newEntries: ScannedEntry[],
  unchanged: EntryPair[],
  changed: EntryPair[],
): Unpaired {
  const hasSwitches = ({ blocking }: Entry): boolean => blocking !== undefined;
  if (!oldEntries.some(hasSwitches) && !newEntries.some(hasSwitches)) return [oldEntries, newEntries];
  const keysWithSwitches = new Set([...oldEntries, ...newEntries].filter(hasSwitches).map(getPlainKey));
  // Other entries are keyed by id and hash. That has already failed to pair them, so they stay unpaired.
  const key: PairingKey = (entry) =>
    keysWithSwitches.has(getPlainKey(entry)) ? `${getPlainKey(entry)} ${entry.source}` : IDENTITY_KEY(entry);
  const pairs: EntryPair[] = [];
  const unpaired = pairBy(key, oldEntries, newEntries, pairs);
  for (const pair of pairs) (isWeakened(...pair) ? changed : unchanged).push(pair);
  return unpaired;
}

/**
 * Pairs a script in a package store with an old script whose path differs in one folder name. A rebuild moves
 * `/nix/store/aaa-tool/lib.sh` to `/nix/store/bbb-tool/lib.sh`, which is no change if the contents are the same.
 */
function pairPackageStoreScripts(
  oldEntries: StoredEntry[],
  newEntries: ScannedEntry[],
  unchanged: EntryPair[],
  changed: EntryPair[],
): Unpaired {
  if (!newEntries.some(({ isInPackageStore }) => isInPackageStore)) return [oldEntries, newEntries];
  const listPathPatterns = ({ source, name }: Entry): string[] => {
    const names = source.split("/");
    return names.slice(1).map((_name, index) => JSON.stringify([names.with(index, ""), name]));
  };
  const oldByKey = new Map<string, StoredEntry[]>();
  for (const old of oldEntries)
    if (old.type === "script") for (const pattern of listPathPatterns(old)) memo(oldByKey, pattern, () => []).push(old);
  const paired = new Set<Entry>();
  for (const now of newEntries.filter(({ isInPackageStore }) => isInPackageStore)) {
    const candidates = listPathPatterns(now)
      .flatMap((pattern) => oldByKey.get(pattern)?.slice(0, 100) ?? [])
      .filter((old) => !paired.has(old));
    const identical = candidates.find((old) => old.hash === now.hash);
    const old = identical ?? candidates[0];
    if (!old) continue;
    (identical ? unchanged : changed).push([old, now]);
    paired.add(old).add(now);
  }
  return [oldEntries.filter((old) => !paired.has(old)), newEntries.filter((now) => !paired.has(now))];
}
