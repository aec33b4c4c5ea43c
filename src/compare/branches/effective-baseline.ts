// src/compare/branches/ implements `accept --repo`, which keeps a baseline for each branch so that switching branches
// raises no alarm. This file chooses the baseline that a checkout is compared with. local-entries.ts and rollback.ts
// have the exceptions, and update-baseline.ts stores what is accepted.
import { join, normalize, relativeIfInside } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import type { Baseline, BranchBaseline, BranchFolder } from "../../model/baseline.ts";
import type { Change } from "../../model/change.ts";
import type { Entry, ScannedEntry, StoredEntry } from "../../model/entry.ts";
import type { Safe } from "../../model/safe.ts";
import type {
  ScannedScope,
  ScannedSnapshot,
  ScopeSnapshot,
  StoredScope,
  StoredSnapshot,
} from "../../model/snapshot.ts";
import { sourceOf } from "../../readers/api/read-context.ts";
import { safePath } from "../../redact/safe.ts";
import { compareEntries } from "../../scan/entries/order.ts";
import { pathFrom } from "../../scan/entries/sources.ts";
import { scopesById } from "../../scan/scopes.ts";
import type { Compare } from "../compare.ts";
import { byPlace, type ScannedCheckout, statesFor } from "./checkouts.ts";
import { borrowedIn, localAmong } from "./local.ts";
import { isRollback } from "./rollback.ts";

/**
 * Returns the baseline to compare the scan with. For each checkout, it has one whole branch baseline plus the entries
 * that are local to the checkout. All other scopes are as stored.
 *
 * For example, `main` was accepted with hook A and `feature` with hook B. A new branch or worktree is quiet if it has
 * just A, or just B. Baselines are never mixed, so one with both A and B, or with A and B's script, raises an alarm.
 */
export function effectiveBaseline(
  baseline: Baseline,
  visits: readonly ScannedCheckout[],
  scan: ScannedSnapshot,
  compare: Compare,
): StoredSnapshot {
  const scopes = scopesById(baseline);
  // The user's scopes are included only for their gaps, which can hide a folder's entries.
  const users = scan.scopes.filter(({ scope }) => scope.kind !== "folder").map((one) => ({ ...one, entries: [] }));
  for (const visit of visits) {
    const states = statesFor(baseline.repositories, visit.checkout) ?? [];
    for (const one of states.length > 0 ? choose(visit, states, scopes, users, compare) : [])
      scopes.set(one.scope.id, one);
  }
  return { scopes: [...scopes.values()] };
}

/**
 * Chooses a baseline that the checkout matches completely, unless that match is a rollback. Failing that, chooses the
 * current branch's baseline or, if the branch has none, the one with the fewest changes.
 */
function choose(
  visit: ScannedCheckout,
  states: BranchBaseline[],
  known: Map<string, StoredScope>,
  users: ScannedScope[],
  compare: Compare,
): StoredScope[] {
  const { tree, checkout, scopes } = visit;
  const owns = scopes.flatMap(({ scope }) => known.get(scope.id) ?? []);
  const local = new Set([...owns, ...scopes].flatMap(({ entries }) => [...localAmong(visit, entries)]));
  const places = new Map(states.map((state) => [state, byPlace(state.folders)]));
  const folderIn = (state: BranchBaseline, { scope }: ScopeSnapshot) =>
    places.get(state)?.get(relativeIfInside(tree.root, scope.id));
  const inAllStates = new Map(scopes.map((after) => [after, states.flatMap((state) => folderIn(state, after) ?? [])]));
  const inMain = new Map(scopes.map((after) => [after, acceptedInMain(visit, known, after)]));
  const fromState = (state: BranchBaseline): StoredScope[] =>
    scopes.flatMap((after) => {
      const own = known.get(after.scope.id);
      const folders = inAllStates.get(after) ?? [];
      // A branch baseline that never scanned this folder does not show that it was empty, so another one's is used.
      const folder = folderIn(state, after) ?? folders[0];
      if (!folder) return own ?? [];
      const shared = movedHere(visit, folder, after);
      const scripts = new Set(shared.filter(({ type }) => type === "script").map(placeOf));
      const kept = (own?.entries ?? []).filter((entry) => local.has(entry) && !scripts.has(placeOf(entry)));
      const lent = [...(inMain.get(after) ?? [])].flatMap(([now, accepted]) =>
        local.has(now) && !scripts.has(placeOf(now)) ? [accepted] : [],
      );
      const entries = [...shared, ...withBorrowed(visit, kept, folders, after, lent)].sort(compareEntries);
      return { scope: after.scope, entries, coverage: folder.coverage };
    });
  // Entries that were accepted here before `accept --repo` remain a candidate until the next accept here.
  const hasOwn = owns.length > 0 && owns.every(({ coverage }) => !coverage.isInStates);
  const ofBranch = states.find(({ branch }) => branch === checkout.branch());
  const weighed: { before: StoredScope[]; changes: Change[] }[] = [];
  // The current branch's baseline, if there is one, is tried first.
  for (const state of [...states, ...(hasOwn ? [undefined] : [])]) {
    const before = state ? fromState(state) : owns;
    const diffs = compare({ scopes: before }, { scopes: [...users, ...scopes] });
    const changes = diffs.flatMap((diff) => diff.changes).filter(({ entry }) => !local.has(entry));
    const [first] = weighed;
    if (changes.length === 0 && !(ofBranch && first && isRollback(visit, ofBranch, before, first.changes)))
      return before;
    weighed.push({ before, changes });
  }
  if (!ofBranch) weighed.sort((a, b) => a.changes.length - b.changes.length);
  return weighed[0]?.before ?? owns;
}

function placeOf({ source, name }: Entry): string {
  return JSON.stringify([source, name]);
}

/**
 * For a linked worktree: finds the scripts, and the entries read from the main checkout, that the main checkout has
 * accepted. Returns a map from each scanned entry to an accepted copy of it.
 */
function acceptedInMain(
  visit: ScannedCheckout,
  known: Map<string, StoredScope>,
  after: ScannedScope,
): Map<ScannedEntry, StoredEntry> {
  const { root, main } = visit.tree;
  if (main === undefined) return new Map();
  const [isBorrowed, inRoot, inMain] = [
    borrowedIn(visit),
    pathFrom(visit.machine, root),
    pathFrom(visit.machine, main),
  ];
  const mains = [main, normalize(join(main, relativeIfInside(root, after.scope.id) ?? ""))].flatMap(
    (id) => known.get(id)?.entries ?? [],
  );
  const olds = new Map(mains.map((old) => [`${old.key} ${inMain(old.source) ?? old.source}`, old]));
  return new Map(
    after.entries.flatMap((now): [ScannedEntry, StoredEntry][] => {
      const old = olds.get(`${now.key} ${inRoot(now.source) ?? inMain(now.source) ?? now.source}`);
      return old && (now.type === "script" || isBorrowed(now)) ? [[now, { ...now, accepted: old.accepted }]] : [];
    }),
  );
}

/**
 * Combines a worktree's local entries with those that it inherits from the main checkout. The main checkout may itself
 * be on any accepted branch, so the other entries read from there count as accepted if one branch baseline has them
 * all.
 */
function withBorrowed(
  visit: ScannedCheckout,
  own: StoredEntry[],
  folders: BranchFolder[],
  after: ScannedScope,
  lent: StoredEntry[],
): StoredEntry[] {
  const isBorrowed = borrowedIn(visit);
  const nameOf = (entry: Entry): string => (entry.type === "script" ? placeOf(entry) : entry.id);
  const names = new Set(lent.map(nameOf));
  const local = own.filter((entry) => !names.has(nameOf(entry)));
  const borrowed = after.entries.filter((entry) => isBorrowed(entry) && !names.has(entry.id));
  const others = [...lent, ...local.filter((entry) => !isBorrowed(entry))];
  if (borrowed.length === 0) return others;
  const accepted = folders
    .map(({ entries }) => new Map(entries.map((old) => [old.key, old.accepted])))
    .find((byKey) => borrowed.every(({ key }) => byKey.has(key)));
  return accepted
    ? [...others, ...borrowed.map((now) => ({ ...now, accepted: accepted.get(now.key) }))]
    : [...lent, ...local];
}

/**
 * Rewrites the entries of a branch baseline as if they had been accepted in this checkout. An id depends on the
 * checkout's path, so entries are matched by key. One without a match only has its paths rewritten.
 */
function movedHere(
  { machine, tree }: ScannedCheckout,
  { root, entries }: BranchFolder,
  after: ScannedScope,
): StoredEntry[] {
  if (root === tree.root) return entries;
  const inOld = pathFrom(machine, root);
  const moved = (source: Safe): Safe => {
    const path = inOld(source);
    return path === undefined ? source : safePath(join(sourceOf(machine, tree.root), path));
  };
  const waiting = new Map<string, Entry[]>();
  for (const now of after.entries) memo(waiting, `${now.key} ${now.source}`, () => []).push(now);
  const sources = new Set(entries.map(({ source }) => source));
  const here = new Set(after.entries.map(({ source }) => source));
  return entries.flatMap((old): StoredEntry[] => {
    // The source may also be unchanged, since a hook can name a file in the other checkout by its absolute path.
    const now = waiting.get(`${old.key} ${moved(old.source)}`)?.pop() ?? waiting.get(`${old.key} ${old.source}`)?.pop();
    if (now) return [{ ...now, accepted: old.accepted }];
    // A script that only the user's hooks reach may be run in just one checkout, so it is not missing from this one.
    if (!here.has(moved(old.source)) && old.reachedBy?.every(({ source }) => !sources.has(source))) return [];
    const reachedBy = old.reachedBy?.map((hook) => ({ ...hook, source: moved(hook.source) }));
    return [
      {
        ...old,
        scope: safePath(after.scope.id),
        source: moved(old.source),
        via: old.via.map(moved),
        nearbyFolder: old.nearbyFolder && moved(old.nearbyFolder),
        reachedBy,
      },
    ];
  });
}
