// What differs between two snapshots. It depends on nothing else, and changes neither.
import { memo } from "../memo.ts";
import type { Change, ScopeDiff } from "../model/change.ts";
import { DIGEST_LENGTH, type Entry, type Fields, type Identity } from "../model/entry.ts";
import type { Rules } from "../model/rules.ts";
import type { Safe } from "../model/safe.ts";
import type { ScopeSnapshot, Snapshot } from "../model/snapshot.ts";
import { holdBack, type Pair, type Paired } from "./held-back.ts";
import { compareEntries } from "./order.ts";
import { safe } from "./safe.ts";
import { scopesById } from "./scopes.ts";

/** One for each scope of `after`. The other scopes of `before` were not looked at, and so do not differ. */
export function compare(before: Snapshot, after: Snapshot): ScopeDiff[] {
  const earlier = scopesById(before);
  const paired = after.scopes.map((scope) => pairOff(earlier.get(scope.scope.id), scope));
  reopenLimits(paired);
  const held = holdBack(paired);
  return paired.map(({ before: known, after, same, changed, added, missing, outOfDepth }) => {
    // A variable's folder that was never accepted may be one that no earlier tool had.
    const { rules } = (known ?? (after.scope.kind === "moved" ? earlier.get("user") : undefined) ?? after).coverage;
    const changes: Change[] = [
      ...added.map(
        (now): Change => ({
          change: "ADDED",
          entry: now,
          now,
          newlyWatched: (now.since ?? rules) > rules || undefined,
        }),
      ),
      ...changed.map(
        ([old, now]): Change => ({ change: "CHANGED", entry: now, now, old, differs: differences(old, now) }),
      ),
      ...missing.filter((old) => !held.has(old)).map((old): Change => ({ change: "REMOVED", entry: old, old })),
    ];
    return { after, changes, same, unseen: [...outOfDepth, ...missing.flatMap((old) => held.get(old) ?? [])] };
  });
}

export function changesOf(diffs: ScopeDiff[]): Change[] {
  return diffs.flatMap(({ changes }) => changes).sort((a, b) => compareEntries(a.entry, b.entry));
}

/** An old entry is compared with what its own rules make of the new one. */
function hashedBy(rules: Rules, entry: Entry): Identity {
  return entry.formerly?.[rules] ?? entry;
}

/** Entries with the same key pair up. */
type Key = (entry: Entry, identity: Identity) => string;

const IDENTICAL: Key = (_entry, { id, hash }) => id + hash;

/** What makes one entry the changed form of another, the surest first. */
const PAIRINGS: readonly Key[] = [
  ({ source, event }, { hash }) => JSON.stringify([source, event, hash]),
  ({ source, event, matcher, name, line }) => JSON.stringify([source, event, matcher, name, line]),
  ({ source, event, matcher, name }) => JSON.stringify([source, event, matcher === "*" ? null : matcher, name]),
];

/** Pairs entries off in order, and gives those that are left on each side. */
function pairBy(key: Key, olds: Entry[], nows: Entry[], pairs: Pair[]): [Entry[], Entry[]] {
  if (olds.length === 0 || nows.length === 0) return [olds, nows];
  const byRules = new Map<Rules, Map<string, Entry[]>>();
  for (const old of olds.toReversed()) {
    const waiting = memo(byRules, old.rules, () => new Map<string, Entry[]>());
    memo(waiting, key(old, old), () => []).push(old);
  }
  let left = nows;
  for (const [rules, waiting] of byRules) {
    left = left.filter((now) => {
      const old = rules < (now.retired ?? rules + 1) && waiting.get(key(now, hashedBy(rules, now)))?.pop();
      if (old) pairs.push([old, now]);
      return !old;
    });
  }
  return [[...byRules.values()].flatMap((waiting) => [...waiting.values()].flat()), left];
}

function pairOff(before: ScopeSnapshot | undefined, after: ScopeSnapshot): Paired {
  const remembered = before?.entries ?? [];
  const { deep, retired = [] } = after.coverage;
  const same: Pair[] = [];
  const changed: Pair[] = [];
  // Both sides are in order, so when nothing has changed this pairs them all.
  for (const now of after.entries) {
    const old = remembered[same.length];
    if (!old) break;
    const { id, hash } = hashedBy(old.rules, now);
    if (id !== old.id || hash !== old.hash) break;
    same.push([old, now]);
  }
  let [olds, nows] = pairBy(IDENTICAL, remembered.slice(same.length), after.entries.slice(same.length), same);
  [olds] = pairBy(IDENTICAL, olds, retired, []);
  const outOfDepth = olds.filter((old) => old.deep && !deep);
  olds = olds.filter((old) => !old.deep || deep).sort(compareEntries);
  for (const pairing of PAIRINGS) [olds, nows] = pairBy(pairing, olds, nows, changed);
  return { before, after, same, changed, added: nows, missing: olds, outOfDepth };
}

/** A limit is accepted for the hooks that had hit it. When it cuts another short as well, it is CHANGED. */
function reopenLimits(scopes: Paired[]): void {
  const limits = new Set(
    scopes
      .flatMap(({ after }) => after.coverage.gaps ?? [])
      .flatMap(({ id, hides }) => (hides === "reach" ? [id] : [])),
  );
  if (limits.size === 0) return;
  const newIds = new Map(scopes.flatMap(({ same }) => same.map(([old, now]) => [old.id, now.id])));
  const hasGrown = ([old, now]: Pair): boolean => {
    if (!limits.has(now.id) || !old.reachedBy) return false;
    const accepted = new Set(old.reachedBy.map(({ id }) => newIds.get(id) ?? id));
    return now.reachedBy?.some(({ id }) => !accepted.has(id)) ?? false;
  };
  for (const scope of scopes) {
    scope.changed.push(...scope.same.filter(hasGrown));
    scope.same = scope.same.filter((pair) => !hasGrown(pair));
  }
}

function byName({ names, digests }: Fields): Map<Safe, string> {
  return new Map(names.map((name, index) => [name, digests.slice(index * DIGEST_LENGTH, (index + 1) * DIGEST_LENGTH)]));
}

function differences(old: Entry, now: Entry): Safe[] {
  const { id, fields, hash } = hashedBy(old.rules, now);
  if (id === old.id) return [safe("hooks")];
  const [before, after] = [byName(old.fields), byName(fields)];
  const names = [...new Set([...after.keys(), ...before.keys()])].filter(
    (name) => before.get(name) !== after.get(name),
  );
  const labels = (["matcher", "name"] as const).filter((label) => old[label] !== now[label]);
  const hiddenLabel = old.hash === hash && labels.length === 0 ? [now.matcher ? "matcher" : "name"] : [];
  return [...names.sort(), ...[...labels, ...hiddenLabel].map((label) => safe(label))];
}
