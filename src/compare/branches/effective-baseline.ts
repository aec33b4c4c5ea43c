// src/compare/branches/ implements `accept --repo`, which keeps a baseline for each branch so that switching branches
// raises no alarm. This file chooses the baseline that a checkout is compared with. local-entries.ts and rollback.ts
// have the exceptions, and update-baseline.ts stores what is accepted. "Branch baselines" in docs/internals.md lists
// the rules.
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
import { toSourceName } from "../../readers/api/read-context.ts";
import { toSafePath } from "../../redact/safe.ts";
import { compareEntries } from "../../scan/entries/order.ts";
import { createSourceRelativizer } from "../../scan/entries/sources.ts";
import { indexScopesById } from "../../scan/scopes.ts";
import type { Compare } from "../compare.ts";
import { indexByRelativePath, listBranchBaselines, type ScannedCheckout } from "./checkouts.ts";
import { createMainCheckoutFilter, findLocalEntries } from "./local-entries.ts";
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
  checkouts: readonly ScannedCheckout[],
  scan: ScannedSnapshot,
  compare: Compare,
): StoredSnapshot {
  const scopes = indexScopesById(baseline);
  // The user's scopes are included only for their gaps, which can hide a folder's entries.
  const userScopes = scan.scopes
    .filter(({ scope }) => scope.kind !== "folder")
    .map((scopeSnapshot) => ({ ...scopeSnapshot, entries: [] }));
  for (const scanned of checkouts) {
    const branchBaselines = listBranchBaselines(baseline.repositories, scanned.checkout) ?? [];
    for (const scopeSnapshot of branchBaselines.length > 0
      ? chooseBaseline(scanned, branchBaselines, scopes, userScopes, compare)
      : [])
      scopes.set(scopeSnapshot.scope.id, scopeSnapshot);
  }
  return { scopes: [...scopes.values()] };
}

/**
 * Chooses a baseline that the checkout matches completely, unless that match is a rollback. Failing that, chooses the
 * current branch's baseline or, if the branch has none, the one with the fewest changes.
 */
function chooseBaseline(
  scanned: ScannedCheckout,
  branchBaselines: BranchBaseline[],
  storedScopes: Map<string, StoredScope>,
  userScopes: ScannedScope[],
  compare: Compare,
): StoredScope[] {
  const { tree, checkout, scopes } = scanned;
  const storedHere = scopes.flatMap(({ scope }) => storedScopes.get(scope.id) ?? []);
  const local = new Set([...storedHere, ...scopes].flatMap(({ entries }) => [...findLocalEntries(scanned, entries)]));
  const foldersByBranch = new Map(
    branchBaselines.map((branchBaseline) => [branchBaseline, indexByRelativePath(branchBaseline.folders)]),
  );
  const findFolder = (branchBaseline: BranchBaseline, { scope }: ScopeSnapshot) =>
    foldersByBranch.get(branchBaseline)?.get(relativeIfInside(tree.root, scope.id));
  const foldersByScope = new Map(
    scopes.map((after) => [
      after,
      branchBaselines.flatMap((branchBaseline) => findFolder(branchBaseline, after) ?? []),
    ]),
  );
  const inheritedByScope = new Map(scopes.map((after) => [after, findAcceptedInMain(scanned, storedScopes, after)]));
  const buildScopes = (branchBaseline: BranchBaseline): StoredScope[] =>
    scopes.flatMap((after) => {
      const stored = storedScopes.get(after.scope.id);
      const folders = foldersByScope.get(after) ?? [];
      // A branch baseline that never scanned this folder does not show that it was empty, so another one's is used.
      const folder = findFolder(branchBaseline, after) ?? folders[0];
      if (!folder) return stored ?? [];
      const branchEntries = relocateEntries(scanned, folder, after);
      const scripts = new Set(branchEntries.filter(({ type }) => type === "script").map(toScriptKey));
      const localEntries = (stored?.entries ?? []).filter(
        (entry) => local.has(entry) && !scripts.has(toScriptKey(entry)),
      );
      const inherited = [...(inheritedByScope.get(after) ?? [])].flatMap(([now, accepted]) =>
        local.has(now) && !scripts.has(toScriptKey(now)) ? [accepted] : [],
      );
      const entries = [...branchEntries, ...addEntriesFromMain(scanned, localEntries, folders, after, inherited)].sort(
        compareEntries,
      );
      return { scope: after.scope, entries, coverage: folder.coverage };
    });
  // Entries that were accepted here before `accept --repo` remain a candidate until the next accept here.
  const predatesBranchBaselines =
    storedHere.length > 0 && storedHere.every(({ coverage }) => !coverage.usesBranchBaselines);
  const currentBaseline = branchBaselines.find(({ branch }) => branch === checkout.branch());
  const candidates: { before: StoredScope[]; changes: Change[] }[] = [];
  // The current branch's baseline, if there is one, is tried first.
  for (const branchBaseline of [...branchBaselines, ...(predatesBranchBaselines ? [undefined] : [])]) {
    const before = branchBaseline ? buildScopes(branchBaseline) : storedHere;
    const diffs = compare({ scopes: before }, { scopes: [...userScopes, ...scopes] });
    const changes = diffs.flatMap((diff) => diff.changes).filter(({ entry }) => !local.has(entry));
    const [first] = candidates;
    if (
      changes.length === 0 &&
      !(currentBaseline && first && isRollback(scanned, currentBaseline, before, first.changes))
    )
      return before;
    candidates.push({ before, changes });
  }
  if (!currentBaseline) candidates.sort((a, b) => a.changes.length - b.changes.length);
  return candidates[0]?.before ?? storedHere;
}

function toScriptKey({ source, name }: Entry): string {
  return JSON.stringify([source, name]);
}

/**
 * For a linked worktree: finds the scripts, and the entries read from the main checkout, that the main checkout has
 * accepted. Returns a map from each scanned entry to an accepted copy of it.
 */
function findAcceptedInMain(
  scanned: ScannedCheckout,
  storedScopes: Map<string, StoredScope>,
  after: ScannedScope,
): Map<ScannedEntry, StoredEntry> {
  const { root, main } = scanned.tree;
  if (main === undefined) return new Map();
  const [isFromMain, relativeToRoot, relativeToMain] = [
    createMainCheckoutFilter(scanned),
    createSourceRelativizer(scanned.machine, root),
    createSourceRelativizer(scanned.machine, main),
  ];
  const mainEntries = [main, normalize(join(main, relativeIfInside(root, after.scope.id) ?? ""))].flatMap(
    (id) => storedScopes.get(id)?.entries ?? [],
  );
  const mainByKey = new Map(mainEntries.map((old) => [`${old.key} ${relativeToMain(old.source) ?? old.source}`, old]));
  return new Map(
    after.entries.flatMap((now): [ScannedEntry, StoredEntry][] => {
      const old = mainByKey.get(`${now.key} ${relativeToRoot(now.source) ?? relativeToMain(now.source) ?? now.source}`);
      return old && (now.type === "script" || isFromMain(now)) ? [[now, { ...now, accepted: old.accepted }]] : [];
    }),
  );
}

/**
 * Combines a worktree's local entries with those inherited from the main checkout. That checkout may be on any accepted
 * branch, so the other entries read from it count as accepted if one branch baseline has them all.
 */
function addEntriesFromMain(
  scanned: ScannedCheckout,
  localEntries: StoredEntry[],
  folders: BranchFolder[],
  after: ScannedScope,
  inherited: StoredEntry[],
): StoredEntry[] {
  const isFromMain = createMainCheckoutFilter(scanned);
  const identify = (entry: Entry): string => (entry.type === "script" ? toScriptKey(entry) : entry.id);
  const inheritedIds = new Set(inherited.map(identify));
  const local = localEntries.filter((entry) => !inheritedIds.has(identify(entry)));
  const fromMain = after.entries.filter((entry) => isFromMain(entry) && !inheritedIds.has(entry.id));
  const others = [...inherited, ...local.filter((entry) => !isFromMain(entry))];
  if (fromMain.length === 0) return others;
  const accepted = folders
    .map(({ entries }) => new Map(entries.map((old) => [old.key, old.accepted])))
    .find((byKey) => fromMain.every(({ key }) => byKey.has(key)));
  return accepted
    ? [...others, ...fromMain.map((now) => ({ ...now, accepted: accepted.get(now.key) }))]
    : [...inherited, ...local];
}

/**
 * Rewrites the entries of a branch baseline as if they had been accepted in this checkout. An id depends on the
 * checkout's path, so entries are matched by key. One without a match only has its paths rewritten.
 */
function relocateEntries(
  { machine, tree }: ScannedCheckout,
  { root, entries }: BranchFolder,
  after: ScannedScope,
): StoredEntry[] {
  if (root === tree.root) return entries;
  const relativeToOldRoot = createSourceRelativizer(machine, root);
  const relocate = (source: Safe): Safe => {
    const path = relativeToOldRoot(source);
    return path === undefined ? source : toSafePath(join(toSourceName(machine, tree.root), path));
  };
  const scannedByKey = new Map<string, ScannedEntry[]>();
  for (const now of after.entries) memo(scannedByKey, `${now.key} ${now.source}`, () => []).push(now);
  const sources = new Set(entries.map(({ source }) => source));
  const scannedSources = new Set(after.entries.map(({ source }) => source));
  return entries.flatMap((old): StoredEntry[] => {
    // The source may also be unchanged, since a hook can name a file in the other checkout by its absolute path.
    const now =
      scannedByKey.get(`${old.key} ${relocate(old.source)}`)?.pop() ??
      scannedByKey.get(`${old.key} ${old.source}`)?.pop();
    if (now) return [{ ...now, accepted: old.accepted }];
    // A script that only the user's hooks reach may be run in just one checkout, so it is not missing from this one.
    if (!scannedSources.has(relocate(old.source)) && old.reachedBy?.every(({ source }) => !sources.has(source)))
      return [];
    const reachedBy = old.reachedBy?.map((hook) => ({ ...hook, source: relocate(hook.source) }));
    return [
      {
        ...old,
        scope: toSafePath(after.scope.id),
        source: relocate(old.source),
        via: old.via.map(relocate),
        nearbyFolder: old.nearbyFolder && relocate(old.nearbyFolder),
        reachedBy,
      },
    ];
  });
}
