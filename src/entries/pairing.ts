// Which of a scope's entries are the same as before, and which are the changed forms of others.
import { memo } from "../memo.ts";
import { DIGEST_LENGTH, type Entry, type Identity } from "../model/entry.ts";
import type { Rules } from "../model/rules.ts";
import type { ScopeSnapshot } from "../model/snapshot.ts";
import type { Pair, Paired } from "./held-back.ts";
import { compareEntries } from "./order.ts";
import { skippedBy } from "./skipping.ts";

/** An old entry is compared with what its own rules make of the new one. */
export function hashedBy(rules: Rules, entry: Entry): Identity {
  return entry.formerly?.[rules] ?? entry;
}

/** Entries with the same key pair up. */
type Key = (entry: Entry, identity: Identity) => string;

const IDENTICAL: Key = (_entry, { id, hash }) => id + hash;

/** What makes one entry the changed form of another, the surest first. */
const PAIRINGS: readonly Key[] = [
  ({ source, event }, { hash }) => JSON.stringify([source, event, hash]),
  ({ source, event, matcher, name, line, condition, outline }) =>
    JSON.stringify([source, event, matcher, name, line, condition, outline?.slice(-DIGEST_LENGTH)]),
  ({ source, event, matcher, name, line, condition }) =>
    JSON.stringify([source, event, matcher, name, line, condition]),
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

export function pairOff(before: ScopeSnapshot | undefined, after: ScopeSnapshot): Paired {
  const remembered = before?.entries ?? [];
  const { deep, retired = [], applied = [] } = after.coverage;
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
  // When today's hash is the old one, all that has been added since is harmless by today's rules.
  [olds, nows] = pairBy(({ id, hash }) => id + hash, olds, nows, same);
  [olds] = pairBy(IDENTICAL, olds, retired, []);
  const outOfDepth = olds.filter((old) => old.deep && !deep);
  olds = olds.filter((old) => !old.deep || deep).sort(compareEntries);
  nows = withoutParts(nows, same);
  const tightened = nows.filter(({ quietWhen }) => quietWhen === "added");
  nows = nows.filter(({ quietWhen }) => quietWhen !== "added");
  for (const pairing of PAIRINGS) [olds, nows] = pairBy(pairing, olds, nows, changed);
  [olds, nows] = pairMoved(olds, nows, same, changed);
  const isSkipped = skippedBy(applied);
  const missing = olds.filter((old) => old.quietWhen !== "removed" && !isSkipped(old));
  return { before, after, same, changed, added: nows, missing, tightened, outOfDepth };
}

/** Earlier rules had one entry for a whole table of approvals. While that is the same, so is each of its parts. */
function withoutParts(nows: Entry[], same: Pair[]): Entry[] {
  if (!nows.some(({ quietWhen, formerly }) => quietWhen && formerly)) return nows;
  const wholes = new Map(same.map(([old]) => [old.id + old.hash, old]));
  return nows.filter((now) => {
    const former = Object.values((now.quietWhen && now.formerly) ?? {});
    const old = former.map(({ id, hash }) => wholes.get(id + hash)).find(Boolean);
    if (old) same.push([old, now]);
    return !old;
  });
}

/** A script in a link's store is the one that was at the same path but for one folder's name. */
function pairMoved(olds: Entry[], nows: Entry[], same: Pair[], changed: Pair[]): [Entry[], Entry[]] {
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
    const equal = candidates.find((old) => old.hash === hashedBy(old.rules, now).hash);
    const old = equal ?? candidates[0];
    if (!old) continue;
    (equal ? same : changed).push([old, now]);
    paired.add(old).add(now);
  }
  return [olds.filter((old) => !paired.has(old)), nows.filter((now) => !paired.has(now))];
}
