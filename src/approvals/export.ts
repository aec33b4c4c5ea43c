// Chooses which of a folder's accepted entries `export` may share. An approval's key is a hash of the whole entry, so
// a reader who also has the redacted line could test guesses at a password. Therefore an entry is exported only if the
// reader could read its file anyway.
//
// The same entries always give the same text, and `accept --approved` keeps each approval's reviewer and note. So one
// member's export leaves the others' lines in the committed file unchanged. A pending change is not exported. On
// Windows, a file that git converted to CRLF is exported in its LF form.

import { findIgnoredPaths, listCrlfConvertedFiles, listTrackedFiles } from "../machine/git/checkout.ts";
import { ObjectStore } from "../machine/git/objects/object-store.ts";
import { withGitProcesses } from "../machine/git/process/sync-process.ts";
import { openRepository, resolveDiffSides } from "../machine/git/revisions.ts";
import type { LocalMachine } from "../machine/local-machine.ts";
import type { Machine } from "../machine/machine.ts";
import { basename, dirname, join, normalize, relativeIfInside, resolveExistingPrefix } from "../machine/paths.ts";
import { createWorkTreeFinder } from "../machine/work-tree.ts";
import { memo } from "../memo.ts";
import type { Approval, Approvals, Wording } from "../model/approvals.ts";
import type { ScopeDiff } from "../model/change.ts";
import type { Acceptance, Entry } from "../model/entry.ts";
import type { Scope } from "../model/snapshot.ts";
import { asScanned } from "../scan/entries/as-scanned.ts";
import { openRevision } from "../scan/revisions/revision.ts";
import type { Scan } from "../scan/scan.ts";
import { findLfVariants } from "./line-endings.ts";
import { createPortablePaths, isInGitFolder } from "./portable-paths.ts";
import { buildWording, mapWording } from "./wording.ts";

/**
 * Why an accepted entry is not exported:
 * - `outside`, `git`: its file is outside the folder, or inside `.git`.
 * - `ignored`: git ignores its file, or the file is an untracked one such as `settings.local.json`.
 * - `filled`: values from another file were substituted into its command.
 * - `uncommitted`: a scan of HEAD does not find it.
 * - `changed`: it is no longer in the file, and the baseline stores too little to describe it.
 */
export type ExclusionReason = "outside" | "git" | "ignored" | "filled" | "uncommitted" | "changed";

export interface BuiltApprovals extends Approvals {
  /** The number of entries that were left out for each reason. */
  leftOut: Map<ExclusionReason, number>;
}

/**
 * Returns the real paths that git ignores, or that are named like `settings.local.json` and not tracked. A path in a
 * submodule is checked in the submodule, and the submodule's own path is checked in the repository around it.
 */
function findPrivatePaths(machine: Machine, root: string, paths: readonly string[]): Set<string> {
  const findWorkTree = createWorkTreeFinder(machine);
  const pathsByRepository = new Map<string, [repoPath: string, path: string][]>();
  for (const path of new Set(paths)) {
    for (let current = path; relativeIfInside(root, current); ) {
      const top = findWorkTree(dirname(current))?.root;
      if (top === undefined) break;
      memo(pathsByRepository, top, () => []).push([relativeIfInside(top, current) ?? "", path]);
      current = top;
    }
  }
  const untrackedLocal = new Set(paths.filter((path) => basename(path).includes(".local.")));
  const ignored = [...pathsByRepository].flatMap(([top, repoPaths]) => {
    // This throws if git cannot read the repository. Otherwise a failure would look as if nothing were ignored.
    openRepository(top);
    for (const repoPath of repoPaths.some(([, path]) => untrackedLocal.has(path)) ? listTrackedFiles(top) : [])
      untrackedLocal.delete(join(top, repoPath));
    const ignoredPaths = findIgnoredPaths(top, [...new Set(repoPaths.map(([repoPath]) => repoPath))]);
    return repoPaths.flatMap(([repoPath, path]) => (ignoredPaths.has(repoPath) ? [path] : []));
  });
  return new Set([...untrackedLocal, ...ignored]);
}

/** Lists a scope's accepted entries. For a pending change, that is the old entry and not the new one. */
function listAcceptedEntries(
  { unchanged, changes, suppressedRemovals }: ScopeDiff,
  lfVariants: Map<Entry, Entry>,
): [Entry, Acceptance | undefined][] {
  const oldEntries = [...changes.flatMap(({ old }) => old ?? []), ...suppressedRemovals];
  return [...unchanged, ...oldEntries.map((old) => [old, old] as const)].map(([old, now]) => [
    lfVariants.get(now) ?? now,
    old.accepted,
  ]);
}

function scanHead(localMachine: LocalMachine, root: string, deep: boolean): Promise<Scan> {
  const { before: tree } = resolveDiffSides(root, ["HEAD"]);
  return withGitProcesses((converse) =>
    openRevision(tree, new ObjectStore(converse, root), localMachine).scan({ deep, keepsFinding: () => true }),
  );
}

function getSortKey({ source, event, matcher, name, line, key }: Approval): string {
  return [source, event, matcher, name, line, key].join("\0");
}

/**
 * Builds the approvals for a folder. `diffs` compare the baseline with every scope that may have entries in the folder.
 * The scan must have kept the finding of every entry.
 */
export async function buildApprovals(
  machine: LocalMachine,
  scan: Scan,
  diffs: readonly ScopeDiff[],
  folder: string,
): Promise<BuiltApprovals> {
  const { getRoot, getProjectPath, getPlaceholderReplacer } = createPortablePaths(machine);
  const root = createWorkTreeFinder(machine)(folder)?.root;
  const deep = diffs.some(({ after }) => after.coverage.deep);
  const head = root === undefined ? undefined : await scanHead(machine, root, deep);
  const committed = new Map(head?.scopes.flatMap(({ entries }) => entries.map((entry) => [entry.key, entry])));
  const describe = (entry: Entry): Wording | undefined => {
    const committedEntry = committed.get(entry.key);
    // If the entry has since been edited on disk, only HEAD still has its full text.
    return head && committedEntry && !scan.raw.findings.has(entry)
      ? buildWording(committedEntry, head)
      : buildWording(entry, scan);
  };
  let converted: Set<string> | undefined;
  const lfVariants = await findLfVariants(scan, (path) => {
    converted ??= new Set(
      root === undefined ? [] : listCrlfConvertedFiles(root).map((repoPath) => join(root, repoPath)),
    );
    return converted.has(machine.files.real(path) ?? path);
  });
  const candidates = diffs.flatMap((diff) => {
    const { scope } = diff.after;
    const isScopeOutside = relativeIfInside(folder, scope.id) === undefined;
    return listAcceptedEntries(diff, lfVariants).flatMap(([entry, accepted]) => {
      const source = getProjectPath(scope, entry);
      const path = source && normalize(join(getRoot(scope), source));
      if (isScopeOutside && relativeIfInside(folder, path ?? "") === undefined) return [];
      const filePaths = path ? [path, ...(entry.files ?? []).map(({ name }) => join(path, name))] : [];
      return [
        {
          scope,
          entry,
          accepted,
          source,
          filePaths,
          realPaths: filePaths.map((filePath) => resolveExistingPrefix(machine, filePath)),
        },
      ];
    });
  });
  const privatePaths = findPrivatePaths(
    machine,
    root ?? folder,
    candidates.flatMap(({ realPaths }) => realPaths),
  );
  const leftOut = new Map<ExclusionReason, number>();
  const findExclusionReason = ({
    entry,
    filePaths,
    realPaths,
  }: (typeof candidates)[number]): ExclusionReason | undefined => {
    const paths = [...filePaths, ...realPaths];
    if (paths.some((path) => isInGitFolder(relativeIfInside(root ?? folder, path) ?? ""))) return "git";
    if (paths.length === 0 || paths.some((path) => relativeIfInside(folder, path) === undefined)) return "outside";
    if (realPaths.some((path) => privatePaths.has(path))) return "ignored";
    if (asScanned(entry)?.hasSubstitutedValues) return "filled";
    if (!entry.key) return "changed";
    return root !== undefined && !committed.has(entry.key) ? "uncommitted" : undefined;
  };
  // Several scopes may read the same file. Export a hook as many times as it appears in any one scope, not the sum.
  const byKey = new Map<string, Map<Scope, Approval[]>>();
  for (const candidate of candidates) {
    const { scope, entry, accepted, source } = candidate;
    const { key, tool, when } = entry;
    const exclusion = findExclusionReason(candidate);
    const wording = exclusion ? undefined : describe(entry);
    if (!wording) {
      const reason = exclusion ?? "changed";
      leftOut.set(reason, (leftOut.get(reason) ?? 0) + 1);
    }
    if (!wording || !source || !key) continue;
    const insertPlaceholders = getPlaceholderReplacer(scope);
    const acceptance = accepted && {
      by: accepted.by,
      at: accepted.at,
      note: accepted.note && insertPlaceholders(accepted.note),
    };
    const byScope = memo(byKey, key, () => new Map<Scope, Approval[]>());
    memo(byScope, scope, () => []).push({
      key,
      source,
      tool,
      when,
      ...mapWording(wording, insertPlaceholders),
      accepted: acceptance,
    });
  }
  const entries = [...byKey.values()].flatMap(
    (byScope) => [...byScope.values()].sort((a, b) => b.length - a.length)[0] ?? [],
  );
  entries.sort((a, b) => Number(getSortKey(a) > getSortKey(b)) - Number(getSortKey(a) < getSortKey(b)));
  return { deep, entries, leftOut };
}
