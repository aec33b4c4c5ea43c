// What differs between what is remembered and what is there.
import { compareEntries, type Entry, type Seen } from "../entries/entry.ts";
import { type Safe, safe, safePath } from "../entries/safe.ts";
import type { Scan, ScannedScope } from "../entries/scan.ts";
import { memo } from "../memo.ts";
import type { Baseline, Remembered } from "./baseline.ts";

export interface Change {
  change: "ADDED" | "REMOVED" | "CHANGED";
  /** The new entry, or the old one when it is removed. */
  entry: Entry;
  now?: Seen;
  old?: Remembered;
  /** For CHANGED: the names of what differs. */
  differs?: Safe[];
  /** For ADDED: another folder in which the very same entry is accepted. */
  acceptedIn?: Safe;
}

export interface ScopeDiff {
  scanned: ScannedScope;
  changes: Change[];
  same: [Remembered, Seen][];
  /** Remembered entries that this run could not have seen. */
  unseen: Remembered[];
}

export function compare(baseline: Baseline, scan: Scan): ScopeDiff[] {
  const diffs = scan.scopes.map((scanned) =>
    compareScope(baseline.get(scanned.scope.id)?.entries ?? [], scanned, scan),
  );
  markTwins(baseline, diffs);
  return diffs;
}

export function changesOf(diffs: ScopeDiff[]): Change[] {
  return diffs.flatMap(({ changes }) => changes).sort((a, b) => compareEntries(a.entry, b.entry));
}

/** Pairs off the entries that have the same key, in order, and gives those that are left on each side. */
function pairBy(
  key: (entry: Entry) => string,
  olds: Remembered[],
  nows: Seen[],
  pairs: [Remembered, Seen][],
): [Remembered[], Seen[]] {
  if (olds.length === 0 || nows.length === 0) return [olds, nows];
  const waiting = new Map<string, Remembered[]>();
  for (const old of olds.toReversed()) memo(waiting, key(old.entry), () => []).push(old);
  const left = nows.filter((now) => {
    const old = waiting.get(key(now.entry))?.pop();
    if (old) pairs.push([old, now]);
    return !old;
  });
  return [[...waiting.values()].flat(), left];
}

const PAIRINGS: readonly ((entry: Entry) => unknown[])[] = [
  ({ hash }) => [hash],
  ({ matcher, name, line }) => [matcher, name, line],
  ({ matcher, name }) => [matcher === "*" ? null : matcher, name],
];

function compareScope(remembered: Remembered[], scanned: ScannedScope, scan: Scan): ScopeDiff {
  const same: [Remembered, Seen][] = [];
  const changed: [Remembered, Seen][] = [];
  let [olds, nows] = pairBy(({ id, hash }) => id + hash, remembered, scanned.seen, same);
  const outOfDepth = olds.filter(({ entry }) => entry.deep && !scanned.deep);
  olds = olds.filter(({ entry }) => !entry.deep || scanned.deep).sort((a, b) => compareEntries(a.entry, b.entry));
  for (const pairing of PAIRINGS) {
    [olds, nows] = pairBy((entry) => JSON.stringify([entry.source, entry.event, pairing(entry)]), olds, nows, changed);
  }
  const hidden = hiddenAmong(olds, scan.blind, scanned.ceded);
  const changes: Change[] = [
    ...nows.map((now): Change => ({ change: "ADDED", entry: now.entry, now })),
    ...changed.map(
      ([old, now]): Change => ({ change: "CHANGED", entry: now.entry, now, old, differs: differences(old, now) }),
    ),
    ...olds.filter((old) => !hidden.has(old)).map((old): Change => ({ change: "REMOVED", entry: old.entry, old })),
  ];
  return { scanned, changes, same, unseen: [...outOfDepth, ...hidden] };
}

/** The source and each folder above it. */
function withFolders(source: string): string[] {
  const names = source.split("/");
  return names.flatMap((_name, index) => [
    names.slice(0, index + 1).join("/"),
    `${names.slice(0, index + 1).join("/")}/`,
  ]);
}

/** The entries that are in an unreadable source, or were reached through one, at any remove. */
function hiddenAmong(olds: Remembered[], blind: Set<string>, ceded: Set<string>): Set<Remembered> {
  const hidden = new Set(olds.filter(({ entry }) => entry.type === "script" && ceded.has(entry.source)));
  if (blind.size === 0) return hidden;
  const dependents = new Map<string, Remembered[]>();
  for (const old of olds) {
    const sources = [...withFolders(old.entry.source), ...old.via.flatMap(withFolders)];
    for (const source of sources) memo(dependents, source, () => []).push(old);
  }
  const queue = new Set(blind);
  for (const source of queue) {
    for (const old of dependents.get(source) ?? []) {
      // An unreadable file's own earlier entry is not among what it hides.
      if (old.entry.event === "unreadable" && old.entry.source === source) continue;
      hidden.add(old);
      if (old.entry.type === "script") queue.add(old.entry.source);
    }
  }
  return hidden;
}

function differences(old: Remembered, now: Seen): Safe[] {
  const before = new Map(old.fields);
  const after = new Map(now.fields());
  const fields = [...new Set([...after.keys(), ...before.keys()])].filter(
    (name) => before.get(name) !== after.get(name),
  );
  const labels = (["matcher", "name"] as const).filter((label) => old.entry[label] !== now.entry[label]);
  const hiddenLabel =
    old.entry.hash === now.entry.hash && labels.length === 0 ? [now.entry.matcher ? "matcher" : "name"] : [];
  return [...fields.sort(), ...[...labels, ...hiddenLabel].map((label) => safe(label))];
}

function markTwins(baseline: Baseline, diffs: ScopeDiff[]): void {
  const added = diffs.flatMap(({ scanned, changes }) =>
    scanned.scope.kind === "folder" ? changes.filter(({ change }) => change === "ADDED") : [],
  );
  if (added.length === 0) return;
  const byHash = new Map<string, Map<string, Set<string>>>();
  for (const { scope, entries } of baseline.values()) {
    if (scope.kind !== "folder") continue;
    for (const { entry } of entries)
      memo(
        memo(byHash, entry.hash, () => new Map()),
        scope.id,
        () => new Set(),
      ).add(entry.id);
  }
  for (const change of added) {
    for (const [folder, ids] of byHash.get(change.entry.hash) ?? []) {
      if (!ids.has(change.now?.idIn(folder) ?? "") || ids.has(change.entry.id)) continue;
      change.acceptedIn = safePath(folder);
      break;
    }
  }
}
