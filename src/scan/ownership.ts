// Decides which scope owns an entry that several scopes of one scan have found, so that it is reported once.
//
// 1. A parent folder or subfolder of a project belongs to the scope that scans it, if there is one. A parent that is a
//    scope also owns the folders above it.
// 2. What the user scope reads belongs to the user scope, also when a project is the home folder or is below it.
// 3. A script that a deep user scope reaches belongs to it, unless a folder reaches the script by its own symlink.
// 4. A script that a folder reaches only through the user's hooks belongs to a parent folder that also reaches it, if
//    that parent was scanned first.
// 5. A script that a folder reaches only through hooks that other scopes own (rule 1) belongs to the first parent or
//    subfolder scope that reaches it through some other hook.
//
// The owner can differ between runs that scan different scopes. compare/suppressed-removals.ts and
// compare/inherit-acceptance.ts keep such a move from raising an alarm.
//
// For example, a user's hook `sh ~/a.sh` gives a.sh to the user scope. With `$CLAUDE_PROJECT_DIR/a.sh` or a relative
// path, the file belongs to the project's folder, or to the topmost scanned folder that leads to it.
import type { Script } from "../analysis/base/trace.ts";
import { ancestors, relativeIfInside } from "../machine/paths.ts";
import { memo } from "../memo.ts";
import type { Scope } from "../model/snapshot.ts";
import type { Finding } from "../readers/api/finding.ts";
import type { ScopeScan } from "./entries/scope-scan.ts";
import { computeEntryId, type FindingWithEntry } from "./entries/to-entry.ts";
import type { FollowedScope, OwnedScriptUse } from "./reach/follow-hooks.ts";
import type { HookSet } from "./reach/hook-sets.ts";
import type { FolderOwnerFinder } from "./walker/base-folders.ts";
import type { WalkResult } from "./walker/walker.ts";

type ScriptUses = Map<Script, OwnedScriptUse>;

export interface OwnedScan extends ScopeScan {
  /** The scripts that the scope's hooks reach. Those that another scope owns have an `owner`. */
  scripts: ScriptUses;
}

/** The rules, in the order in which a scan needs them. The first two also spare it from following a hook twice. */
export interface Ownership {
  /** Rule 1, for the walker. */
  findFolderOwner: FolderOwnerFinder;
  /** Rule 2: returns a scope's findings without those from files that the user scope has read in a parent folder. */
  dropUserFiles(scope: Scope, walked: WalkResult): Finding[];
  /**
   * Yields each scan with only the entries that its scope owns. The arguments are not changed. `followed` has the
   * scripts of each deep scope, by scope id.
   */
  assignOwners(scans: Iterable<ScopeScan>, followed: ReadonlyMap<string, FollowedScope>): Iterable<OwnedScan>;
}

/** Decides the owners for one scan. `targets` must list the user scope first. */
export function createOwnership(targets: readonly { scope: Scope; deep: boolean }[], home: string): Ownership {
  const depths = new Map(targets.map(({ scope, deep }) => [scope.id, deep]));
  let userFiles: WalkResult["opened"] | undefined;
  return {
    findFolderOwner(project, folder, deep) {
      // A scope that is not deep cannot take over what only a deep reader finds.
      const isScanned = (id: string): boolean => depths.has(id) && (!deep || depths.get(id) === true);
      if (relativeIfInside(folder, project) === undefined) return isScanned(folder) ? folder : undefined;
      const nearest = ancestors(project).slice(1).find(isScanned);
      return nearest !== undefined && relativeIfInside(folder, nearest) !== undefined ? nearest : undefined;
    },
    dropUserFiles(scope, { findings, opened }) {
      if (scope.kind === "user") userFiles = opened;
      return findings.filter(({ file }) => !file.context.nearby || !userFiles?.has(file.path));
    },
    assignOwners: (scans, followed) => assignOwners(scans, followed, home),
  };
}

function* assignOwners(
  scans: Iterable<ScopeScan>,
  followed: ReadonlyMap<string, FollowedScope>,
  home: string,
): Iterable<OwnedScan> {
  const scripts = new Map<string, ScriptUses>();
  for (const [id, { scope, uses, scopeHooks }] of followed) {
    const copy: ScriptUses = new Map(
      [...uses].map(([script, use]) => [script, { ...use, hookSets: new Set(use.hookSets) }]),
    );
    if (scope.kind === "folder") {
      const parents = ancestors(id).flatMap((folder) => scripts.get(folder) ?? []);
      assignToUserOrParent(copy, scopeHooks, scripts.get("user"), parents);
    }
    scripts.set(id, copy);
  }
  for (const [id, uses] of scripts) assignToOwnerOfHooks(id, uses, scripts);

  // Rule 2, for when the home folder is a project: drop the entries that the user scope already has.
  const userEntryIds = new Set<string>();
  const isInUserScope = ({ finding, entry }: FindingWithEntry): boolean =>
    userEntryIds.has(computeEntryId("user", finding.file.source, finding, entry.hash));
  for (const scan of scans) {
    const { kind, id } = scan.scope;
    const found = scan.found.filter(
      (item) => isListed(item, scan) && !isInOtherScopesFolder(item) && !(id === home && isInUserScope(item)),
    );
    if (kind === "user") for (const { entry } of found) userEntryIds.add(entry.id);
    yield { ...scan, found, scripts: scripts.get(id) ?? new Map() };
  }
}

/** False for findings that only feed the analysis, such as deep ones in a scope that is not deep. */
function isListed({ finding, entry }: FindingWithEntry, { deep }: ScopeScan): boolean {
  return !finding.isUnlisted && (deep || !entry.deep);
}

/** Rule 1. */
function isInOtherScopesFolder({ finding }: FindingWithEntry): boolean {
  return finding.file.context.nearby?.isOwnedByOtherScope === true;
}

/**
 * Rules 3 and 4: sets `owner` on a folder's scripts that belong to the user scope or a parent folder, and adds their
 * hooks to that owner. `parents` lists the nearest folder first.
 */
function assignToUserOrParent(
  uses: ScriptUses,
  scopeHooks: ReadonlySet<FindingWithEntry>,
  user: ScriptUses | undefined,
  parents: ScriptUses[],
): void {
  const cache = new Map<HookSet, boolean>();
  const hasScopeHook = (set: HookSet): boolean =>
    memo(cache, set, () => set.hooks.some((hook) => scopeHooks.has(hook)));
  for (const [script, use] of uses) {
    const candidates = parents.length === 0 || [...use.hookSets].some(hasScopeHook) ? [user] : [user, ...parents];
    const owner = candidates.map((other) => other?.get(script)).find((other) => other && !other.owner);
    if (!owner || isReachedByOwnLink(script, use, owner)) continue;
    use.owner = owner;
    // The owner's entry lists this folder's hooks too. It does not get this folder's names for the file, because those
    // are hashed, and a project must not be able to change another scope's entry.
    for (const set of use.hookSets) owner.hookSets.add(set);
  }
}

/** A folder keeps a script that it reaches through its own symlink, since the link could be pointed at another file. */
function isReachedByOwnLink(script: Script, use: OwnedScriptUse, owner: OwnedScriptUse): boolean {
  if (script.kind === "npm script") return false;
  return [...use.names].some(([name, { path }]) => path !== script.real && !owner.names.has(name));
}

/** Rule 5, for the scripts of the scope `id`. */
function assignToOwnerOfHooks(id: string, uses: ScriptUses, scripts: ReadonlyMap<string, ScriptUses>): void {
  const hasOnlyForeignHooks = ({ hookSets }: OwnedScriptUse): boolean =>
    [...hookSets].every(({ hooks }) => hooks.every(isInOtherScopesFolder));
  let related: ScriptUses[] | undefined;
  for (const [script, use] of uses) {
    if (use.owner || !hasOnlyForeignHooks(use)) continue;
    related ??= [...scripts].flatMap(([otherId, otherUses]) =>
      (relativeIfInside(id, otherId) ?? relativeIfInside(otherId, id)) ? [otherUses] : [],
    );
    use.owner = related
      .map((other) => other.get(script))
      .find((other) => other && !other.owner && !hasOnlyForeignHooks(other));
  }
}
