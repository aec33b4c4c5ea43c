// Compares each commit with its first parent for `log`, just as `diff C^ C` would.

import { compare, listChanges } from "../compare/compare.ts";
import { pairMoves } from "../compare/moves.ts";
import { redactCommit } from "../evidence/file-history.ts";
import { describeInternalError, UserError } from "../machine/errors.ts";
import { abbreviateCommit } from "../machine/git/commit-ids.ts";
import { isShallowBoundary, type ListedCommit } from "../machine/git/commits.ts";
import { isMissingBlobError } from "../machine/git/objects/object-store.ts";
import { buildFolder, type TreeFolder } from "../machine/git/objects/revision-listing.ts";
import { findChangedSubmodules } from "../machine/git/tree/changed-submodules.ts";
import type { Change } from "../model/change.ts";
import type { LoggedCommit } from "../model/search.ts";
import { ParseCache } from "../parsers/parse-cache.ts";
import { toSafeText } from "../redact/safe.ts";
import { listEntries } from "../scan/entries/order.ts";
import { createRevisionScanner, openListedRevision, type RevisionScannerOptions } from "../scan/revisions/revision.ts";
import { type ScannedPair, scanRevisionPair } from "../scan/revisions/revision-pair.ts";
import type { Scan } from "../scan/scan.ts";
import type { EntryMatcher } from "./matcher.ts";

export interface CommitComparison {
  commit: LoggedCommit;
  /** The scans of the first parent and of the commit. `treeIds` has their git tree ids. */
  old: Scan;
  now: Scan;
  treeIds: { before: string; after: string };
  /** A shallow clone's history ends at this commit, so `changes` is everything that existed by then. */
  isShallowBoundary: boolean;
  warnings: string[];
  annotate: ScannedPair["annotate"];
}

/** A commit that could not be compared, because it or one of its parents could not be read. */
export interface UnreadableCommit {
  id: string;
  failure: string;
  /** The cause is a file that is missing from a partial clone. */
  isBlobMissing: boolean;
}

interface Side {
  /** The commit's id, if this side is a parent. Error messages name it. */
  parent?: string;
  tree: string;
  root: TreeFolder;
}

/** Runs `read`, and adds the parent commit's id to the message of any `UserError` that it throws. */
async function attributeErrorsToParent<T>(id: string | undefined, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof UserError && id !== undefined)
      throw new UserError(`in its parent ${abbreviateCommit(id)}, ${error.message}`, { cause: error });
    throw error;
  }
}

/** Marks the changes that a merge itself made: new entries that no other parent has, and removals that all have. */
function markMergeChanges(changes: Change[], otherParents: Scan[]): Change[] {
  const parentIds = otherParents.map((scan) => new Set(listEntries(scan).map(({ id }) => id)));
  const isMadeByMerge = ({ entry, old, now, isMoved }: Change): boolean =>
    parentIds.every((ids) => ids.has(entry.id) === !now || (isMoved && old && ids.has(old.id)));
  return changes.map((change) => (isMadeByMerge(change) ? { ...change, byMerge: true } : change));
}

/**
 * Yields one result for each commit, even if the commit changed nothing. With a matcher, a result has only the changes
 * whose old or new entry matches.
 */
export async function* compareCommits(
  commits: readonly ListedCommit[],
  revisionOptions: RevisionScannerOptions,
  matcher: EntryMatcher | undefined,
): AsyncIterable<CommitComparison | UnreadableCommit> {
  const options = { parseCache: new ParseCache(), ...revisionOptions };
  const { objects, localMachine: host } = options;
  const scanTree = createRevisionScanner(options);
  const trees = new Map(commits.map(({ id, tree }) => [id, tree]));
  const emptySide: Side = { tree: "", root: buildFolder([]) };
  const openSide = ({ root }: Side) => openListedRevision(root, objects, host);

  function loadSide(id: string): Side {
    const tree = trees.get(id) ?? objects.readObject(`${id}^{tree}`, 0)?.id;
    if (tree === undefined) throw new UserError("its tree is not in this clone");
    return { tree, root: objects.listFiles(tree) };
  }
  const loadParentSide = (parent: string): Promise<Side> =>
    attributeErrorsToParent(parent, () => ({ ...loadSide(parent), parent }));

  /**
   * Scans both sides separately where possible, so that commits can share cached scans. If a submodule changed or a
   * file is missing from the clone, the sides are scanned as a pair, which can handle both cases.
   */
  async function scanSides(base: Side, tip: Side): Promise<Partial<ScannedPair> & Pick<ScannedPair, "old" | "now">> {
    const scanAsPair = () => scanRevisionPair([openSide(base), openSide(tip)], options);
    if (findChangedSubmodules(openSide(base).tree, openSide(tip).tree).length > 0) return scanAsPair();
    try {
      return {
        now: await scanTree(tip.root),
        old: await attributeErrorsToParent(base.parent, () => scanTree(base.root)),
      };
    } catch (error) {
      if (!isMissingBlobError(error)) throw error;
      return scanAsPair().catch((pairError) => Promise.reject(isMissingBlobError(pairError) ? error : pairError));
    }
  }
  async function compareCommit(listedCommit: ListedCommit): Promise<CommitComparison> {
    const {
      id,
      committed,
      parents: [firstParent, ...mergedParents],
    } = listedCommit;
    const [tip, base] = [loadSide(id), firstParent === undefined ? emptySide : await loadParentSide(firstParent)];
    const { old, now, openOptions, verify, annotate = (change: Change) => change } = await scanSides(base, tip);
    const isMatch = (change: Change): boolean =>
      !matcher || Boolean((change.now && matcher(change.now, now)) || (change.old && matcher(change.old, old)));
    const allChanges = old === now ? [] : listChanges(pairMoves(compare(old, now)));
    const warnings = verify?.(allChanges) ?? [];
    let changes = allChanges.filter(isMatch);
    if (changes.length > 0 && mergedParents.length > 0) {
      const otherParents: Scan[] = [];
      for (const parent of mergedParents) {
        const side = await loadParentSide(parent);
        otherParents.push(
          await attributeErrorsToParent(parent, () =>
            openOptions ? openSide(side).reopen(openOptions).scan(options) : scanTree(side.root),
          ),
        );
      }
      changes = markMergeChanges(changes, otherParents);
    }
    const commit = {
      ...redactCommit(listedCommit),
      id,
      committerDate: toSafeText(committed),
      isMerge: mergedParents.length > 0,
      changes,
    };
    const treeIds = { before: base.tree, after: tip.tree };
    return {
      commit,
      old,
      now,
      treeIds,
      isShallowBoundary: isShallowBoundary(objects, listedCommit),
      warnings,
      annotate,
    };
  }
  for (const listedCommit of commits)
    yield await compareCommit(listedCommit).catch((error): UnreadableCommit => {
      const { id } = listedCommit;
      return {
        id,
        isBlobMissing: isMissingBlobError(error),
        failure: `cannot compare commit ${abbreviateCommit(id)}: ${error instanceof UserError ? error.message : describeInternalError(error)}`,
      };
    });
}
