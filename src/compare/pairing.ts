// Pairs a scope's old entries with its new ones, to find which are unchanged, changed, added or missing.
import { memo } from "../memo.ts";
import { DIGEST_LENGTH, type Entry, type ScannedEntry, type StoredEntry } from "../model/entry.ts";
import type { ScannedScope, StoredScope } from "../model/snapshot.ts";
import { isWeakened, plainKeyOf } from "../scan/entries/blocking.ts";
import { compareEntries } from "../scan/entries/order.ts";
import { skippedBy } from "../scan/skip-patterns.ts";
import type { Pair, Paired } from "./suppressed-removals.ts";

/** Returns a string that is equal for an old and a new entry if they should be paired. */
type Key = (entry: Entry) => string;

/** The entries on each side that have no partner yet. */
type Unpaired = [olds: StoredEntry[], nows: ScannedEntry[]];

const IDENTICAL: Key = ({ id, hash }) => id + hash;

/** The ways to recognise a new entry as an edit of an old one. They are tried in order, the most reliable first. */
const PAIRINGS: readonly Key[] = [
  ({ source, event, hash }) => JSON.stringify([source, event, hash]),
  ({ source, event, matcher, name, line, condition, outline }) =>
    JSON.stringify([source, event, matcher, name, line, condition, outline?.slice(-DIGEST_LENGTH)]),
  ({ source, event, matcher, name, line, condition }) =>
    JSON.stringify([source, event, matcher, name, line, condition]),
  ({ source, event, matcher, name, line }) => JSON.stringify([source, event, matcher, name, line]),
  ({ source, event, matcher, name }) => JSON.stringify([source, event, matcher === "*" ? null : matcher, name]),
];

/** Pairs entries that have the same key, in order, and appends them to `pairs`. Returns the entries left over. */
function pairBy(key: Key, olds: StoredEntry[], nows: ScannedEntry[], pairs: Pair[]): Unpaired {
  if (olds.length === 0 || nows.length === 0) return [olds, nows];
  const waiting = new Map<string, Entry[]>();
  for (const old of olds.toReversed()) memo(waiting, key(old), () => []).push(old);
  const left = nows.filter((now) => {
    const old = waiting.get(key(now))?.pop();
    if (old) pairs.push([old, now]);
    return !old;
  });
  return [[...waiting.values()].flat(), left];
}

export function pairOff(before: StoredScope | undefined, after: ScannedScope): Paired {
  const remembered = before?.entries ?? [];
  const { deep, applied = [] } = after.coverage;
  const same: Pair[] = [];
  const changed: Pair[] = [];
  // Fast path: both lists are sorted, so if nothing has changed this loop pairs every entry.
  for (const now of after.entries) {
    const old = remembered[same.length];
    if (old?.id !== now.id || old.hash !== now.hash) break;
    same.push([old, now]);
  }
  let [olds, nows] = pairBy(IDENTICAL, remembered.slice(same.length), after.entries.slice(same.length), same);
  const outOfDepth = olds.filter((old) => old.deep && !deep);
  olds = olds.filter((old) => !old.deep || deep).sort(compareEntries);

  [olds, nows] = pairSwitched(olds, nows, same, changed);
  const tightened = nows.filter(({ quietWhen }) => quietWhen === "added");
  nows = nows.filter(({ quietWhen }) => quietWhen !== "added");
  for (const pairing of PAIRINGS) [olds, nows] = pairBy(pairing, olds, nows, changed);
  [olds, nows] = pairMoved(olds, nows, same, changed);
  const isSkipped = skippedBy(applied);
  const missing = olds.filter((old) => old.quietWhen !== "removed" && !isSkipped(old));
  return { before, after, same, changed, added: nows, missing, tightened, outOfDepth };
}

/** Pairs hooks that differ only in their blocking switches. A hook that blocks no less than before is unchanged. */
function pairSwitched(olds: StoredEntry[], nows: ScannedEntry[], same: Pair[], changed: Pair[]): Unpaired {
  const hasSwitches = ({ blocking }: Entry): boolean => blocking !== undefined;
  if (!olds.some(hasSwitches) && !nows.some(hasSwitches)) return [olds, nows];
  const switched = new Set([...olds, ...nows].filter(hasSwitches).map(plainKeyOf));
  // Other entries are keyed by id and hash. That has already failed to pair them, so they stay unpaired.
  const key: Key = (entry) =>
    switched.has(plainKeyOf(entry)) ? `${plainKeyOf(entry)} ${entry.source}` : IDENTICAL(entry);
  const pairs: Pair[] = [];
  const left = pairBy(key, olds, nows, pairs);
  for (const pair of pairs) (isWeakened(...pair) ? changed : same).push(pair);
  return left;
}

/**
 * Pairs a script in a package store with an old script whose path differs in one folder name. A rebuild moves
 * `/nix/store/aaa-tool/lib.sh` to `/nix/store/bbb-tool/lib.sh`, which is no change if the contents are the same.
 */
function pairMoved(olds: StoredEntry[], nows: ScannedEntry[], same: Pair[], changed: Pair[]): Unpaired {
  if (!nows.some(({ isInStore }) => isInStore)) return [olds, nows];
  const patternsOf = ({ source, name }: Entry): string[] => {
    const names = source.split("/");
    return names.slice(1).map((_name, index) => JSON.stringify([names.with(index, ""), name]));
  };
  const waiting = new Map<string, Entry[]>();
  for (const old of olds)
    if (old.type === "script") for (const pattern of patternsOf(old)) memo(waiting, pattern, () => []).push(old);
  const paired = new Set<Entry>();
  for (const now of nows.filter(({ isInStore }) => isInStore)) {
    const candidates = patternsOf(now)
      .flatMap((pattern) => waiting.get(pattern)?.slice(0, 100) ?? [])
      .filter((old) => !paired.has(old));
    const equal = candidates.find((old) => old.hash === now.hash);
    const old = equal ?? candidates[0];
    if (!old) continue;
    (equal ? same : changed).push([old, now]);
    paired.add(old).add(now);
  }
  return [olds.filter((old) => !paired.has(old)), nows.filter((now) => !paired.has(now))];
}
